//! Puzzles with random times and quarrels. A quarrel is kept only if the puzzle stays solvable.

use rand::Rng;
use rand::seq::index::sample;
use rand_chacha::ChaCha8Rng;

use super::puzzle::{Ban, Kind, Kinds, MAX_VALUE, Puzzle, Relation};
use super::{format, solver};
use crate::family::OptionKind::Integer;
use crate::family::{Built, Generator, GeneratorInfo, GeneratorOption, OptionValues, Rules};

/// Quarrels tried for each one that is wanted.
const TRIES: usize = 4;

pub(super) static GENERATOR: GeneratorInfo = GeneratorInfo {
    about: "Print a .river file",
    options: &[
        GeneratorOption::new("travellers", Integer(3, 16), "How many are to cross").default("6"),
        GeneratorOption::new("boat", Integer(2, 4), "Seats in the boat").default("2"),
        GeneratorOption::new(
            "bans",
            Integer(0, 255),
            "The most pairs that may not be left together without some third traveller",
        )
        .default("3"),
        GeneratorOption::new(
            "slowest",
            Integer(1, MAX_VALUE as u64),
            "The longest that a traveller may take to cross",
        )
        .default("20"),
    ],
    build,
};

fn build(values: &OptionValues, _: &Rules) -> Built {
    Ok(Box::new(Options {
        travellers: values.get("travellers"),
        boat: values.get("boat"),
        bans: values.get("bans"),
        slowest: values.get("slowest"),
    }))
}

pub(super) struct Options {
    pub(super) travellers: u8,
    pub(super) boat: u32,
    pub(super) bans: u8,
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
