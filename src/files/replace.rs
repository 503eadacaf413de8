//! Replaces a file so that a failure or a kill leaves the old one or the new one, never a part.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// Has `write` fill a file called `draft`, a name that no other writer may be using, and renames it
/// to `path`. After an error the draft is gone.
pub(crate) fn replace_through<E: From<io::Error>>(
    path: &Path,
    draft: &Path,
    write: impl FnOnce(File) -> Result<(), E>,
) -> Result<(), E> {
    let attempt = || {
        write(File::create(draft)?)?;
        Ok(fs::rename(draft, path)?)
    };
    attempt().inspect_err(|_| _ = fs::remove_file(draft))
}

/// A name for a draft of `path` where no lock keeps other writers out. Machines may share the
/// folder, so a process's number would not be unique.
pub(crate) fn unique_draft(path: &Path) -> PathBuf {
    path.with_extension(format!("{:016x}.partial", rand::random::<u64>()))
}
