//! The results folder: its rows, its manifest, and how they are written and read.

mod folder;
mod guard;
mod manifest;
mod plan;
mod read;
mod row;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use folder::{Folder, replace_file};
pub(crate) use guard::{guard, unguard};
pub(crate) use manifest::{Manifest, Settings};
pub(crate) use plan::{Plan, Shard};
pub(crate) use read::{Rows, read_rows};
pub(crate) use row::{Row, Status, Verdict};
pub(crate) use write::{RowEncoder, header};

pub(crate) const RUNS_FILE: &str = "runs.csv";
pub(crate) const MANIFEST_FILE: &str = "run.toml";
