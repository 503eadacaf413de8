//! What benches/ measures.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::board::{Board, Kind};
use super::generate::{Ends, Recipe};
use crate::family::{Goal, Instance, Outcome, Request};
use crate::search::Budget;

/// A square board.
pub struct Sample(Board);

impl Sample {
    /// A generated board; `kind` is `path` or `cycle`.
    pub fn planted(kind: &str, side: usize, hole_percent: f64) -> Self {
        let recipe = Recipe {
            grid: Board::full(Kind::named(kind), side, side),
            hole_percent,
            ends: Ends::Free,
            unique: false,
        };
        Self(recipe.board(&mut ChaCha8Rng::seed_from_u64(1)))
    }

    /// Finds a solution with the variant named.
    pub fn solve(&self, algorithm: &str) {
        let outcome = self
            .0
            .solve(&Request::new(algorithm, Goal::Any), &Budget::default());
        assert!(matches!(outcome, Ok(Outcome::Solved { .. })));
    }

    /// Counts the solutions.
    pub fn count(&self, threads: usize) {
        let budget = Budget::default().with_threads(threads);
        let outcome = self.0.solve(&Request::new("auto", Goal::Count), &budget);
        assert!(matches!(outcome, Ok(Outcome::Counted { .. })));
    }
}
