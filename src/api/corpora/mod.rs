//! Calls that make a corpus, describe its puzzles, or choose among them.

pub(super) mod analyze;
pub(super) mod collection;
pub(super) mod generate;
pub(super) mod rate;
pub(super) mod select;
pub(super) mod split;
