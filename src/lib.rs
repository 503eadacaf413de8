//! A parallel batch puzzle solver and benchmark harness that checks every answer.

mod cli;
mod corpus;
mod grid;
mod os;
mod puzzles;
mod report;
mod results;
mod runner;
pub mod search;

#[doc(hidden)]
pub use cli::main as run_command_line;
pub use puzzles::link::api as link;
pub use puzzles::war_chess::api as war_chess;

/// Internals that benches/ measures. No part of the API.
#[cfg(feature = "bench-hooks")]
#[doc(hidden)]
pub mod bench_hooks {
    pub use crate::puzzles::link::bench_hooks as link;
    pub use crate::puzzles::maze::bench_hooks as maze;
    pub use crate::puzzles::ring::bench_hooks as ring;
    pub use crate::puzzles::scenario::bench_hooks as grid;
    pub use crate::puzzles::sokoban::bench_hooks as sokoban;
    pub use crate::puzzles::war_chess::bench_hooks as war_chess;
    pub use crate::runner::bench_hooks as runner;
    pub use crate::search::bench_hooks as search;
}
