//! What benches/ measures, and what `examples/fit_shares.rs` learns from.

use std::ops::ControlFlow;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::formats;
use super::generate::Recipe;
use super::level::Level;
use super::solver::kernels;
pub use super::solver::kernels::{KeptTable, STRATEGIES};
use crate::family::{Goal, Instance, Outcome, Request, Rules, Source};
use crate::search::Budget;

/// Generated levels, the same on every run.
pub struct Levels(Vec<Level>);

/// A step of the search on the start of a level. It returns a count, to keep it from being
/// optimised away.
pub type Kernel = Box<dyn Fn() -> usize>;

impl Levels {
    /// Square levels that need four pushes a box.
    pub fn generate(count: usize, side: u16, boxes: u16) -> Self {
        let recipe = Recipe {
            width: side,
            height: side,
            boxes,
            min_pushes: Some(4 * boxes),
        };
        let mut random = ChaCha8Rng::seed_from_u64(1);
        Self(
            (0..count)
                .map(|_| recipe.level(&mut random).expect("modest options"))
                .collect(),
        )
    }

    /// The levels as one XSB file.
    pub fn text(&self) -> String {
        self.0.iter().map(|level| level.plain() + "\n").collect()
    }

    /// For each level: the player's reach, and every push from it.
    pub fn kernels(&self) -> (Vec<Kernel>, Vec<Kernel>) {
        self.0.iter().map(kernels::of).unzip()
    }

    /// Solves and verifies every level, and returns the moves in all.
    pub fn solve(&self, algorithm: &str, goal: &str) -> u64 {
        let request = Request::new(algorithm, goal.parse::<Goal>().expect("a goal"));
        let moves = |level: &Level| match level.solve(&request, &Budget::default()) {
            Ok(Outcome::Solved { answer, .. }) => level.verify(&answer).ok()?.moves,
            _ => None,
        };
        self.0
            .iter()
            .map(|level| moves(level).expect("a solution"))
            .sum()
    }
}

/// Passes on each level of an XSB file, or `None` for one that is not valid.
fn for_each_level(text: String, mut take: impl FnMut(Option<&Level>)) {
    let mut source = Source::new("", std::io::Cursor::new(text));
    let ending = formats::read(&mut source, &Rules::default(), |record| {
        take(record.level.as_ref().ok());
        ControlFlow::Continue(())
    });
    ending.expect("text in memory can be read");
}

/// The number of levels in an XSB file.
pub fn read(text: String) -> usize {
    let mut levels = 0;
    for_each_level(text, |level| levels += usize::from(level.is_some()));
    levels
}

/// For each level of an XSB file, the traits from which the strategies' shares follow.
pub fn traits(text: String) -> Vec<Option<Vec<f64>>> {
    let mut all = Vec::new();
    for_each_level(text, |level| all.push(level.and_then(kernels::traits)));
    all
}
