//! Where `--keep-logs` puts what an external solver printed.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xxhash_rust::xxh3::xxh3_64;

use crate::results::Row;

const LOGS_FOLDER: &str = "logs";
/// How much of a file's name, and of a variant's, goes into the name of a log.
const NAME_CHARS: usize = 40;

/// The path of a run's log within its results folder, which only an external solver's run has.
///
/// It is ASCII that needs no escaping in a link and is a file name on every system. The hash keeps
/// apart the runs that the readable part does not.
pub(crate) fn log_name(file: &str, index: u64, algo: &str, repeat: u32) -> String {
    let plain = |name: &str| -> String {
        let kept = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
        name.chars().take(NAME_CHARS).map(kept).collect()
    };
    let hash = xxh3_64(format!("{file}\n{algo}").as_bytes());
    let (file, algo) = (plain(file.rsplit('/').next().unwrap_or(file)), plain(algo));
    format!("{LOGS_FOLDER}/{file}-{index}-{algo}-{repeat}-{hash:016x}.txt")
}

/// The logs of a results folder.
#[derive(Clone, Copy)]
pub(crate) struct Logs<'a> {
    /// `None` if it has none.
    dir: Option<&'a Path>,
}

impl<'a> Logs<'a> {
    pub(crate) fn of(dir: &'a Path) -> Self {
        Self {
            dir: dir.join(LOGS_FOLDER).is_dir().then_some(dir),
        }
    }

    /// Stores `text` in the results folder `dir` as the log of the run of `row`.
    pub(crate) fn write(dir: &Path, row: &Row, text: impl AsRef<[u8]>) -> Result<()> {
        fs::create_dir_all(dir.join(LOGS_FOLDER))
            .and_then(|()| fs::write(path(dir, row), text))
            .context("cannot write the log")
    }

    /// Copies the log of the run of `row`, if there is one, into the results folder `out`.
    pub(crate) fn copy_to(&self, out: &Path, row: &Row) -> Result<()> {
        match (self.dir.map(|dir| path(dir, row))).filter(|log| log.is_file()) {
            Some(log) => Self::write(out, row, fs::read(log)?),
            None => Ok(()),
        }
    }
}

fn path(dir: &Path, row: &Row) -> PathBuf {
    dir.join(log_name(&row.file, row.index, &row.algo, row.repeat))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_plain_and_tells_apart_runs_that_are_spelt_alike() {
        let name = log_name("../my levels/a?.xsb", 3, "x:w=1.5", 2);
        assert!(name.starts_with("logs/a__xsb-3-x_w_1_5-2-"), "{name}");
        assert_ne!(name, log_name("other/a?.xsb", 3, "x:w=1.5", 2));
        assert_ne!(name, log_name("../my levels/a?.xsb", 3, "x:w=1_5", 2));
    }
}
