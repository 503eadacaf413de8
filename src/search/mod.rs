//! Searches that know no puzzle.
//!
//! Implement [`Problem`] and pass it, with a [`Budget`], to any search. Each returns a [`Path`],
//! or `None` as a proof that no goal can be reached, or the [`Limit`] that stopped it.
//!
//! | Search | Its path | Threads | Uses [`Problem::bound`] |
//! |---|---|---|---|
//! | [`bfs`] | has the fewest moves | one | no |
//! | [`par_bfs`] | has the fewest moves | all | no |
//! | [`astar`] | has the least cost | one | yes |
//! | [`weighted_astar`] | costs at most `weight` times the least | one | yes |
//! | [`greedy`] | is any path | one | yes |
//! | [`memo_dfs`] | is any path | all | yes |
//!
//! [`layers`] counts the states at each depth. On one thread every search repeats exactly.
//! Where a problem is also [`Ranked`], [`ranked_bfs`] and [`ranked_layers`] work on bitmaps.
//!
//! States must be `'static`, because large tables are freed on another thread so that a search
//! returns on time.

#[cfg(feature = "bench-hooks")]
pub mod bench_hooks;
mod best_first;
mod bfs;
mod budget;
mod budgeted_vec;
mod executor;
#[cfg(test)]
mod faults;
mod history;
mod luby;
mod memo;
mod memo_dfs;
mod memory;
mod meter;
mod open_list;
mod par_bfs;
mod path;
mod problem;
mod progress;
mod ranked;
mod ranked_bfs;
mod reclaim;
mod round_robin;
mod shared_table;
mod store;
mod team;
#[cfg(test)]
mod tests;
mod work_pool;

pub(crate) use best_first::watched_astar;
pub use best_first::{astar, greedy, weighted_astar};
pub use bfs::bfs;
pub use budget::{Budget, Limit, Usage};
pub(crate) use budgeted_vec::{Arena, BudgetedVec};
pub(crate) use executor::Executor;
pub(crate) use luby::luby;
pub(crate) use memo::Memo;
pub use memo_dfs::memo_dfs;
pub use memory::Account;
pub use meter::Meter;
pub use par_bfs::{layers, par_bfs};
pub use path::{Found, Path};
pub use problem::{Cost, Problem};
pub(crate) use progress::Progress;
pub use ranked::Ranked;
pub use ranked_bfs::{ranked_bfs, ranked_layers};
pub(crate) use reclaim::{discard, discard_vec, finish_freeing};
pub(crate) use round_robin::RoundRobinQueue;
pub(crate) use shared_table::{SharedTable, TableSpec};
