//! Puzzles whose goal is where a random walk from the start ends.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::format;
use super::puzzle::{Amount, MAX_AMOUNT, MAX_JUGS, Puzzle};
use super::solver::Pouring;
use crate::family::Generator;
use crate::search::Problem;

#[derive(clap::Args)]
pub(super) struct Options {
    /// How many jugs
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(2..=MAX_JUGS as i64))]
    pub(super) jugs: u8,
    /// The most that a jug may hold
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_AMOUNT)))]
    pub(super) capacity: Amount,
    /// Allow filling and emptying, and start with every jug empty instead of the largest full
    #[arg(long)]
    pub(super) tap: bool,
    /// The most steps from the start to the goal
    #[arg(long, default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub(super) steps: u32,
}

impl Options {
    pub(super) fn puzzle(&self, random: &mut ChaCha8Rng) -> Puzzle {
        let jugs = usize::from(self.jugs);
        let mut puzzle = Puzzle {
            capacities: (0..jugs)
                .map(|_| random.random_range(1..=self.capacity))
                .collect(),
            start: vec![0; jugs],
            goal: vec![None; jugs],
            tap: self.tap,
        };
        puzzle.capacities.sort_unstable_by(|a, b| b.cmp(a));
        if !self.tap {
            puzzle.start[0] = puzzle.capacities[0];
        }
        let pouring = Pouring::<MAX_JUGS>(&puzzle);
        let mut held = pouring.start();
        // A walk that never returns to a state gets far from the start.
        let mut seen = std::collections::HashSet::from([held]);
        for _ in 0..self.steps {
            let mut onward = Vec::new();
            pouring.successors(&held, |_, next, _| onward.push(next));
            onward.retain(|next| !seen.contains(next));
            let Some(&next) = onward.choose(random) else {
                break;
            };
            seen.insert(next);
            held = next;
        }
        puzzle.goal = held[..jugs].iter().copied().map(Some).collect();
        puzzle
    }
}

impl Generator for Options {
    fn instance(&self, number: u64, random: &mut ChaCha8Rng) -> Result<String, String> {
        let puzzle = format::print(&self.puzzle(random));
        Ok(format!("title: jugs {number}\n{puzzle}\n"))
    }
}
