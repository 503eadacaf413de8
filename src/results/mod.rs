//! The results folder: its rows, its manifest, and how they are written and read.

mod answers;
mod folder;
mod manifest;
mod reopen;
mod rows;

pub(crate) use crate::files::{MANIFEST_FILE, RUNS_FILE, TRACE_FILE, guard, unguard};
pub(crate) use answers::{Answer, Answers};
pub(crate) use folder::logs::{Logs, log_name};
pub(crate) use folder::replace_file;
pub(crate) use folder::{CARRIED_FILE, Folder};
pub(crate) use manifest::indices::Indices;
pub(crate) use manifest::inputs::Inputs;
pub(crate) use manifest::plan::{Plan, Shard, solver_digest};
pub(crate) use manifest::{LeftOut, Manifest, Settings};
pub(crate) use reopen::Reopener;
pub(crate) use rows::read::{Rows, read_rows};
pub(crate) use rows::row::COLUMNS;
pub use rows::row::{Row, Status, Verdict};
pub(crate) use rows::run_set::RunSet;
pub(crate) use rows::summary::Summary;
pub(crate) use rows::trace::{TraceFile, TracePoint, gather_trace, read_trace};
pub(crate) use rows::write::{RowEncoder, header, write_rows, write_rows_to};
