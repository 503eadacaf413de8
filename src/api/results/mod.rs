//! Calls that read results folders.

pub(super) mod diff;
pub(super) mod merge;
pub(super) mod report;
pub(super) mod row;
