//! The commands that make a corpus, describe its instances, or choose among them.

pub(super) mod analyze;
pub(super) mod generate;
pub(super) mod rate;
pub(super) mod select;
