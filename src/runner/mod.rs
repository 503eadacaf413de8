//! Scheduling, limits, the journal, external solvers and shards.

mod batch;
#[cfg(feature = "bench-hooks")]
pub mod bench_hooks;
mod check;
mod contender;
mod crosscheck;
mod execute;
pub(crate) mod external;
mod journal;
mod merge;
mod ordered;
mod pending;
mod planned_file;
mod progress;
mod queue;
mod replay;
mod resources;
mod session;
mod slurm;
mod stored;
#[cfg(test)]
mod tests;
mod totals;

pub(crate) use contender::Contender;
pub(crate) use execute::{Limits, Run};
pub(crate) use merge::merge;
pub(crate) use ordered::{Feed, map_in_order};
pub(crate) use replay::{Replayed, replay_all};
pub(crate) use resources::{Threads, default_memory_limit};
pub(crate) use session::{Destination, Order, Session};
pub(crate) use slurm::Submission;
pub(crate) use stored::Stored;
pub(crate) use totals::Tally;
