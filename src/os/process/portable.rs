//! Without process groups, only the program itself is stopped, and nothing is measured.

use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use super::Resources;

pub(crate) fn is_executable(path: &Path) -> bool {
    path.is_file()
        || path
            .with_extension(std::env::consts::EXE_EXTENSION)
            .is_file()
}

pub(crate) struct Group(Child);

impl Group {
    pub(crate) fn spawn(mut command: Command) -> io::Result<Self> {
        command.spawn().map(Self)
    }

    pub(crate) fn ends_within(&mut self, time: Duration) -> bool {
        std::thread::sleep(time);
        !matches!(self.0.try_wait(), Ok(None))
    }

    pub(crate) fn measure_peak_bytes(&mut self) -> u64 {
        0
    }

    pub(crate) fn take_resources(&mut self) -> Resources {
        Resources::default()
    }

    pub(crate) fn finish(mut self) -> io::Result<(ExitStatus, Resources)> {
        self.0.kill()?;
        Ok((self.0.wait()?, Resources::default()))
    }
}
