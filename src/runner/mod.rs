//! Scheduling, limits, the journal, external solvers and shards.

mod batch;
#[cfg(feature = "bench-hooks")]
pub mod bench_hooks;
mod carried;
mod check;
mod contender;
mod crosscheck;
mod earlier;
mod execute;
mod experiment;
pub(crate) mod external;
mod journal;
mod merge;
mod options;
mod ordered;
mod pending;
mod plan_file;
mod planned_file;
mod progress;
mod queue;
mod resources;
mod sbatch;
mod session;
mod slurm;
mod starts;
#[cfg(test)]
mod tests;
mod toml_file;
mod totals;
mod units;

pub(crate) use contender::Contender;
pub(crate) use execute::{Limits, Run};
pub(crate) use experiment::Experiment;
pub(crate) use merge::merge;
pub use options::RunOptions;
pub(crate) use ordered::{Feed, map_in_order};
pub use resources::Threads;
pub(crate) use resources::default_memory_limit;
pub(crate) use sbatch::sbatch_options;
pub(crate) use session::{Destination, Session};
pub(crate) use slurm::Submission;
pub(crate) use starts::Starts;
pub(crate) use totals::Tally;
pub(crate) use units::{MAX_NUMBER, likely_mistake, parse_bytes, parse_duration};
