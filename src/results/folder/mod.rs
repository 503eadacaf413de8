//! The right to write a results folder.

pub(super) mod logs;

use std::fs::{self, File, TryLockError};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};

use crate::files::replace_through;
use crate::results::{MANIFEST_FILE, Manifest, RUNS_FILE, TRACE_FILE};

/// Its own file, because the others are replaced by renaming, which would shed a lock.
const LOCK_FILE: &str = ".lock";
/// While a batch goes on: the earlier rows of the runs that it is to do again.
pub(crate) const CARRIED_FILE: &str = ".carried.csv";
/// Whatever a report may write at the top of a folder.
const REPORT_NAMES: [&str; 7] = [
    "report.html",
    "summary.csv",
    "ranking.csv",
    "pairs.csv",
    "seeds.csv",
    "pairs",
    "plots",
];
const DATED_FOLDERS: &str = "results/runs";

/// A results folder that no other process writes. The system frees it however this process ends.
pub(crate) struct Folder {
    path: PathBuf,
    lock: File,
}

impl Folder {
    /// Takes the folder at `path`, making it if need be.
    pub(crate) fn lock(path: &Path) -> Result<Self> {
        let cannot_write = || format!("cannot write the results folder {}", path.display());
        fs::create_dir_all(path).with_context(cannot_write)?;
        let mut options = File::options();
        // Windows cannot lock a file that is open only for appending.
        options.read(true).append(true).create(true);
        let lock = options.open(path.join(LOCK_FILE));
        let lock = lock.with_context(cannot_write)?;
        ensure!(
            !is_taken(&lock.try_lock()),
            "{} is locked: another process is writing it",
            path.display()
        );
        Ok(Self {
            path: path.to_owned(),
            lock,
        })
    }

    /// A folder named after the time, in UTC.
    pub(crate) fn dated() -> PathBuf {
        let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let name = now.replace('T', "-").replace([':', 'Z'], "");
        format!("{DATED_FOLDERS}/{name}").into()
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

    /// Fails if writing results into `dir` could overwrite a file, be it ours or the user's.
    /// `advice` ends the message.
    pub(crate) fn ensure_unused(dir: &Path, advice: &str) -> Result<()> {
        let shown = dir.display();
        let exists = |name: &&str| dir.join(name).symlink_metadata().is_ok();
        let mut written = [MANIFEST_FILE, RUNS_FILE, TRACE_FILE]
            .into_iter()
            .chain(REPORT_NAMES);
        match written.find(exists) {
            None => Ok(()),
            Some(_) if Manifest::load(dir).is_ok() => bail!(
                "{shown} already holds results, which are never overwritten; choose another --out{advice}"
            ),
            Some(name) => bail!(
                "{shown} already holds results or other files that are never overwritten, such as {name}; choose another --out"
            ),
        }
    }

    /// Removes what a run that came to nothing has made, and the folder if that is all it holds.
    pub(crate) fn discard(self) {
        // Our lock is empty. A file of that name with something in it is somebody else's.
        let is_ours = self.lock.metadata().is_ok_and(|lock| lock.len() == 0);
        let lock = is_ours.then_some(LOCK_FILE);
        for file in [RUNS_FILE, TRACE_FILE, MANIFEST_FILE]
            .into_iter()
            .chain(lock)
        {
            let _ = fs::remove_file(self.path.join(file));
        }
        // On Windows, a removed file may stay in its folder for as long as it is open.
        drop(self.lock);
        let _ = fs::remove_dir(&self.path);
    }
}

/// Whether another process holds a lock. Any other failure means that the file system has no locks,
/// which each says in its own way: NFS without its lock daemon by `ENOLCK`, Lustre by `ENOSYS`.
fn is_taken(attempt: &Result<(), TryLockError>) -> bool {
    matches!(attempt, Err(TryLockError::WouldBlock))
}

/// Writes `path` so that a failure or a kill leaves the old file or the new one, never a part.
pub(crate) fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
) -> Result<()> {
    // No file of the user's has such a name, and the next write removes one that a kill has left.
    let name = path.file_name().unwrap_or_default().display();
    let draft = path.with_file_name(format!(".{name}.puzzlemill-draft"));
    let written = replace_through(path, &draft, |file| -> Result<()> {
        let mut file = BufWriter::with_capacity(64 << 10, file);
        write(&mut file)?;
        Ok(file.flush()?)
    });
    written.with_context(|| format!("cannot write {}", path.display()))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_without_locks_refuses_no_run() {
        for code in [libc::ENOLCK, libc::ENOSYS, libc::EOPNOTSUPP] {
            let error = std::io::Error::from_raw_os_error(code);
            assert!(!is_taken(&Err(TryLockError::Error(error))));
        }
        assert!(is_taken(&Err(TryLockError::WouldBlock)));
    }
}
