//! The commands that search, and `algos`, which lists the searches.

pub(super) mod algos;
pub(super) mod explore;
pub(super) mod judge;
pub(super) mod run;
pub(super) mod solve;
pub(super) mod submit;
pub(super) mod tune;
