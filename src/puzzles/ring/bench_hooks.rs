//! What benches/ measures.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::board::{Board, Kind};
use super::generate::{Clues, Recipe};
use crate::family::{Goal, Instance, Outcome, Request};
use crate::search::Budget;

/// A square board.
pub struct Sample(Board);

impl Sample {
    /// A generated board; `kind` is `path` or `cycle`.
    pub fn planted(kind: &str, side: usize, hole_percent: f64) -> Self {
        let recipe = Recipe {
            hole_percent,
            ..Recipe::new(Board::full(Kind::named(kind), side, side))
        };
        Self::of(&recipe)
    }

    /// A generated Zip that starts from as many waypoints as it has rows.
    pub fn zip(side: usize, unique: bool) -> Self {
        Self::of(&Recipe {
            unique,
            clues: Some(Clues {
                waypoints: side,
                walls: 0,
            }),
            ..Recipe::new(Board::full(Kind::Path, side, side))
        })
    }

    fn of(recipe: &Recipe) -> Self {
        Self(recipe.board(&mut ChaCha8Rng::seed_from_u64(1)).unwrap())
    }

    /// Proves that there is exactly one solution.
    pub fn prove_unique(&self) {
        let request = Request::new("auto", Goal::Unique);
        let outcome = self.0.solve(&request, &Budget::default());
        assert!(matches!(
            outcome,
            Ok(Outcome::Uniqueness { another: None, .. })
        ));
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
