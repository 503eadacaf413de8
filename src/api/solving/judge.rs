//! A contest's input to exactly its output.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use crate::api::{Cancel, Error};
use crate::corpus::{CorpusFile, Item, Reader, catch_panic};
use crate::family::{Registry, Source};
use crate::results::Status;
use crate::runner::Feed;

/// How a contest's input is judged.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct JudgeOptions {
    /// What messages call the input. The default is `input`.
    pub name: Option<String>,
    /// Cases at once. The default is the cores.
    pub jobs: Option<usize>,
    /// Stops the work from another thread.
    pub cancel: Cancel,
}

/// Why a case has no output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CaseFault {
    /// [`Status::Invalid`], or [`Status::Crashed`].
    pub status: Status,
    /// The cause, with the line of bad input.
    pub detail: String,
}

impl Registry {
    /// Does what `puzzlemill judge` does: reads `input` in the contest format of `family`, and gives
    /// `visit` the output of each case in order, perhaps on another thread, until it breaks.
    ///
    /// # Errors
    ///
    /// If the family has no contest, if an option is wrong, or if it is cancelled.
    pub fn judge(
        &self,
        family: &str,
        input: impl Read + 'static,
        options: &JudgeOptions,
        visit: impl FnMut(Result<String, CaseFault>) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        let family = self.family(family).map_err(Error::invalid)?;
        let Some(extension) = family.contest_extension() else {
            return Err(Error::invalid(format_args!(
                "{} has no contest format",
                family.name()
            )));
        };
        // Whatever the input is called, it is in the contest's format.
        let path = Path::new("input").with_extension(extension);
        let name = options.name.clone().unwrap_or("input".into());
        let file = Arc::new(CorpusFile::new(name, path, Some(family)));
        let read = |feed: &mut Feed<Item>| {
            let mut sink = |item: Item| {
                let bytes = item.bytes;
                feed(item, bytes)
            };
            let _ = Reader::default().read_stream(
                &file,
                family,
                input,
                Source::without_companions,
                &mut sink,
            );
        };
        options
            .cancel
            .map_in_order(options.jobs, read, judge, visit)
    }
}

fn judge(item: Item) -> Result<String, CaseFault> {
    let instance = item
        .instance()
        .map_err(|(status, detail)| CaseFault { status, detail })?;
    catch_panic(|| instance.judge().unwrap_or_default()).map_err(|panic| CaseFault {
        status: Status::Crashed,
        detail: format!("{}: case {} {panic}", item.file.label, item.index),
    })
}
