//! Scheduling, limits, the journal, external solvers and shards.

#[cfg(feature = "bench-hooks")]
pub mod bench_hooks;
pub(crate) mod external;
