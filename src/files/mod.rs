//! What the readers of a corpus and the writers of results both have to know about our files.

mod archive;
mod checked;
mod guard;
mod packed;
pub(crate) mod paths;
pub(crate) mod records;
mod replace;

pub(crate) use archive::{Archive, Seekable};
pub(crate) use checked::{read_checked, write_checked};
pub(crate) use guard::{guard, unguard};
pub(crate) use packed::{
    Input, check_unpacked_size, has_extension, is_compressed, is_file, open, open_stored,
    outer_extension, packed_extensions, read_whole, size, unpack, unpacked_name,
};
pub(crate) use replace::{replace_through, unique_draft};

/// The two files by which a results folder is known.
pub(crate) const RUNS_FILE: &str = "runs.csv";
pub(crate) const MANIFEST_FILE: &str = "run.toml";
/// Each improvement in the answer or the bound of a run.
pub(crate) const TRACE_FILE: &str = "trace.csv";
