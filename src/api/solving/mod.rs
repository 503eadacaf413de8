//! Calls that run solvers: on puzzles in memory, on a corpus, on a contest's input, and to tune them.

pub(super) mod judge;
pub(super) mod run;
pub(super) mod solve;
pub(super) mod tune;
