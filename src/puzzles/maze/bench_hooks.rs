//! What benches/ measures.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::board::Board;
use super::generate::{Recipe, Style};
use crate::family::{Goal, Instance, Outcome, Request};
use crate::search::Budget;

/// A generated case.
pub struct Case(Board);

impl Case {
    /// A square maze with the given share of walls strewn at random, or of corridors for `None`.
    pub fn generated(side: u16, walls: Option<f64>) -> Self {
        let recipe = Recipe {
            rows: side,
            columns: side,
            style: walls.map_or(Style::Corridors, |_| Style::Random),
            walls: walls.unwrap_or_default(),
            transporters: 0.02,
            slack: 0,
        };
        Self((recipe.board(&mut ChaCha8Rng::seed_from_u64(1))).expect("a solvable maze"))
    }

    /// The least time.
    pub fn solve(&self, algorithm: &str, threads: usize) -> usize {
        let budget = Budget::default().with_threads(threads);
        match (self.0).solve(&Request::new(algorithm, Goal::MinCost), &budget) {
            Ok(Outcome::Solved { answer, .. }) => answer.len(),
            other => panic!("{other:?}"),
        }
    }
}
