//! A parallel batch puzzle solver and benchmark harness that checks every answer.
//!
//! A [`Registry`] does all that the `puzzlemill` command does:
//!
//! ```
//! use puzzlemill::{Goal, ReadOptions, Registry, SolveOptions};
//!
//! let registry = Registry::built_in();
//! let level = registry.parse("#######\n#@ $ .#\n#######", &ReadOptions::default())?;
//! let row = registry.solver(&SolveOptions::new(Goal::MinMoves))?.solve(&level)?;
//! assert_eq!((row.answer.as_str(), row.optimal), ("rRR", Some(true)));
//! # Ok::<(), puzzlemill::Error>(())
//! ```
//!
//! Add a [`CustomVariant`] or a [`CustomPuzzle`] to it, and [`Registry::main`] is the whole command
//! with your solver or your puzzle in it. See `examples/own_variant.rs` and `examples/own_family.rs`.
//!
//! The searches also work alone. Say where a puzzle starts, when it is solved and what can be done:
//!
//! ```
//! use puzzlemill::search::{Budget, Cost, Problem, bfs};
//!
//! /// Reach a number from 1 by doubling and by adding one.
//! struct Reach(u32);
//!
//! impl Problem for Reach {
//!     type State = u32;
//!     type Move = &'static str;
//!
//!     fn start(&self) -> u32 {
//!         1
//!     }
//!
//!     fn is_goal(&self, &number: &u32) -> bool {
//!         number == self.0
//!     }
//!
//!     fn successors(&self, &number: &u32, mut emit: impl FnMut(&'static str, u32, Cost)) {
//!         if number < self.0 {
//!             emit("*2", number * 2, 1);
//!             emit("+1", number + 1, 1);
//!         }
//!     }
//! }
//!
//! let budget = Budget::default().with_time_limit(std::time::Duration::from_secs(10));
//! let path = bfs(&Reach(100), &budget)?.expect("every number can be reached");
//! assert_eq!(path.moves.join(" "), "*2 +1 *2 *2 *2 +1 *2 *2");
//! # Ok::<(), puzzlemill::search::Limit>(())
//! ```
//!
//! [`search`] lists the other searches, and `examples/hanoi.rs` runs them all on one puzzle.
//! [`link`] and [`war_chess`] hold the rules of those two games, and [`sokoban`] lets a bound or
//! a pruning rule of your own guide the searches on a level.

mod api;
mod bitboard;
mod cli;
mod corpus;
mod family;
mod files;
mod hamilton;
mod os;
mod puzzles;
mod report;
mod results;
mod runner;
pub mod search;
mod tune;
mod verify;

pub use api::{Analysis, AnalyzeOptions};
pub use api::{
    Cancel, Claim, CustomPuzzle, CustomVariant, Error, ErrorKind, GenerateOptions, Puzzle, Rating,
    ReadOptions, RunSummary, SelectOptions, Snapshot, SolveOptions, Solver, TuneOptions, Tuned,
    Value, Verification,
};
pub use api::{
    CaseFault, Changes, CollectionFormat, DiffOptions, JudgeOptions, Ranked, Report, ReportOptions,
};
pub use api::{Distance, LabelOptions, PuzzleLabel, VerifyOptions, label, split, verify_many};
pub use api::{Exploration, ExploreEvent, ExploreOptions};
pub use family::{Goal, Reason, Registry, Rejection, Request, Sizes};
pub use puzzles::link::api as link;
pub use puzzles::sokoban::api as sokoban;
pub use puzzles::war_chess::api as war_chess;
pub use report::{Grouping, Measure, TableFormat};
pub use results::{Row, Status, Verdict};
pub use runner::{RunOptions, Threads};

/// The examples of the manual are tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

/// Internals that benches/ measures and that models are trained on. No part of the API.
#[cfg(feature = "bench-hooks")]
#[doc(hidden)]
pub mod bench_hooks {
    pub use crate::puzzles::grid::bench_hooks as grid;
    pub use crate::puzzles::link::bench_hooks as link;
    pub use crate::puzzles::maze::bench_hooks as maze;
    pub use crate::puzzles::ring::bench_hooks as ring;
    pub use crate::puzzles::sokoban::bench_hooks as sokoban;
    pub use crate::puzzles::war_chess::bench_hooks as war_chess;
    pub use crate::runner::bench_hooks as runner;
    pub use crate::search::bench_hooks as search;
}
