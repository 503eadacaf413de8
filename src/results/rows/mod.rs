//! The rows of `runs.csv` and `trace.csv`, and how they are written and read.

mod faults;
pub(super) mod read;
pub(super) mod row;
pub(super) mod run_set;
pub(super) mod summary;
#[cfg(test)]
mod tests;
pub(super) mod trace;
pub(super) mod write;
