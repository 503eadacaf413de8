//! Searches that know no puzzle.

#[cfg(feature = "bench-hooks")]
pub mod bench_hooks;
mod budget;
mod memory;
mod problem;

pub(crate) use budget::Meter;
pub use budget::{Budget, Limit, Usage};
pub(crate) use memory::Account;
pub use problem::{Cost, Problem};
