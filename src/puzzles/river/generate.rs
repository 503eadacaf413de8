//! Puzzles with random times and quarrels. A quarrel is kept only if the puzzle stays solvable.

use rand::Rng;
use rand::seq::index::sample;
use rand_chacha::ChaCha8Rng;

use super::puzzle::{Ban, Kind, Kinds, MAX_VALUE, Puzzle, Relation};
use super::{format, solver};
use crate::family::Generator;

/// Quarrels tried for each one that is wanted.
const TRIES: usize = 4;

#[derive(clap::Args)]
pub(super) struct Options {
    /// How many are to cross
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u8).range(3..=16))]
    pub(super) travellers: u8,
    /// Seats in the boat
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u32).range(2..=4))]
    pub(super) boat: u32,
    /// The most pairs that may not be left together without some third traveller
    #[arg(long, default_value_t = 3)]
    pub(super) bans: u8,
    /// The longest that a traveller may take to cross
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_VALUE)))]
    pub(super) slowest: u32,
}

impl Options {
    pub(super) fn puzzle(&self, random: &mut ChaCha8Rng) -> Puzzle {
        let traveller = |at: u8| Kind {
            name: char::from(b'A' + at).to_string(),
            count: 1,
            rows: true,
            time: random.random_range(1..=self.slowest),
            weight: 1,
        };
        let mut puzzle = Puzzle {
            kinds: (0..self.travellers).map(traveller).collect(),
            seats: self.boat,
            load: None,
            bans: Vec::new(),
        };
        for _ in 0..usize::from(self.bans) * TRIES {
            let three = sample(random, self.travellers.into(), 3);
            let [these, those, unless] = [0, 1, 2].map(|at| Kinds(1 << three.index(at)));
            let ban = Ban {
                these,
                relation: Relation::With,
                those,
                unless,
            };
            if puzzle.bans.len() < self.bans.into() && !puzzle.bans.contains(&ban) {
                puzzle.bans.push(ban);
                if !solver::is_solvable(&puzzle) {
                    puzzle.bans.pop();
                }
            }
        }
        puzzle
    }
}

impl Generator for Options {
    fn instance(&self, number: u64, random: &mut ChaCha8Rng) -> Result<String, String> {
        let puzzle = format::print(&self.puzzle(random));
        Ok(format!("title: river {number}\n{puzzle}\n"))
    }
}
