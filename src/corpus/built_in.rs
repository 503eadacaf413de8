//! The corpus that is compiled into the binary.

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use tempfile::TempDir;

static CORPORA: Dir = include_dir!("$CARGO_MANIFEST_DIR/corpora");

/// The folder that rows name, as if the run were made in a clone of the repository.
pub(crate) const LABEL: &str = "corpora";

/// Writes the corpus out, because readers look for maps and known answers on disk.
pub(crate) fn unpack() -> Result<TempDir> {
    let unpacked = tempfile::tempdir().and_then(|dir| CORPORA.extract(dir.path()).map(|()| dir));
    unpacked.context("cannot unpack the built-in corpus into the temporary folder")
}
