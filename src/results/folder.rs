//! The right to write a results folder.

use std::fs::{self, File, TryLockError};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};

use super::{MANIFEST_FILE, RUNS_FILE};

/// Its own file, because the others are replaced by renaming, which would shed a lock.
const LOCK_FILE: &str = ".lock";
const DATED_FOLDERS: &str = "results/runs";

/// A results folder that no other process writes. The system frees it however this process ends.
pub(crate) struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Takes the folder at `path`, making it if need be.
    pub(crate) fn lock(path: &Path) -> Result<Self> {
        let cannot_write = || format!("cannot write the results folder {}", path.display());
        fs::create_dir_all(path).with_context(cannot_write)?;
        let lock = File::create(path.join(LOCK_FILE)).with_context(cannot_write)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                bail!(
                    "{} is locked: another process is writing it",
                    path.display()
                )
            }
            // Some cluster file systems are mounted without locks.
            Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => {
                Err(error).with_context(cannot_write)
            }
            _ => Ok(Self {
                path: path.to_owned(),
                _lock: lock,
            }),
        }
    }

    /// A folder named after the time, in UTC.
    pub(crate) fn dated() -> PathBuf {
        let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        Path::new(DATED_FOLDERS).join(now.replace('T', "-").replace([':', 'Z'], ""))
    }

    /// Makes a dated folder, with a number after the date if another run has that.
    pub(crate) fn create_dated() -> Result<PathBuf> {
        let cannot_write =
            || format!("cannot make a folder under {DATED_FOLDERS}; choose one with --out");
        fs::create_dir_all(DATED_FOLDERS).with_context(cannot_write)?;
        let first = Self::dated();
        let mut path = first.clone();
        for attempt in 2.. {
            match fs::create_dir(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    path = format!("{}-{attempt}", first.display()).into();
                }
                made => {
                    made.with_context(cannot_write)?;
                    break;
                }
            }
        }
        Ok(path)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether writing results into `dir` would overwrite others.
    pub(crate) fn holds_results(dir: &Path) -> bool {
        let files = [MANIFEST_FILE, RUNS_FILE, "summary.csv", "report.html"];
        files.iter().any(|file| dir.join(file).exists())
    }

    /// Removes what a run that came to nothing has made, and the folder if that is all it holds.
    pub(crate) fn discard(self) {
        for file in [RUNS_FILE, MANIFEST_FILE, LOCK_FILE] {
            let _ = fs::remove_file(self.path.join(file));
        }
        let _ = fs::remove_dir(&self.path);
    }
}

/// Writes `path` so that a failure or a kill leaves the old file or the new one, never a part.
pub(crate) fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
) -> Result<()> {
    let draft = path.with_extension("draft");
    let attempt = || -> Result<()> {
        let mut file = BufWriter::with_capacity(64 << 10, File::create(&draft)?);
        write(&mut file)?;
        file.flush()?;
        drop(file);
        Ok(fs::rename(&draft, path)?)
    };
    attempt().with_context(|| {
        let _ = fs::remove_file(&draft);
        format!("cannot write {}", path.display())
    })
}
