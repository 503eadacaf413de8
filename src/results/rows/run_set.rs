//! A set of runs, at a bit each.

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use crate::results::{Plan, Row};

/// A variant's position, a repeat, and an instance's index divided by 64.
type WordKey = (usize, u32, u64);

/// The runs that have a row. A run is identified by its file, index, variant and repeat.
#[derive(Default)]
pub(crate) struct RunSet {
    /// The position of each variant: the plan's in its order, and then any other that a row has named.
    algos: FxHashMap<String, usize>,
    /// The words are kept in a map, since a damaged row may name any index.
    by_file: FxHashMap<String, FxHashMap<WordKey, u64>>,
}

impl RunSet {
    pub(crate) fn new(plan: &Plan) -> Self {
        Self {
            algos: plan.algos.iter().cloned().zip(0..).collect(),
            by_file: FxHashMap::default(),
        }
    }

    /// Adds the run of `row`, and returns whether it is new.
    pub(crate) fn insert(&mut self, row: &Row) -> bool {
        // Bad input has one row, which names no variant and stands in for the first.
        let known = match row.algo.is_empty() && !self.algos.is_empty() {
            true => Some(0),
            false => self.algos.get(&row.algo).copied(),
        };
        let variant = known.unwrap_or_else(|| {
            let next = self.algos.len();
            self.algos.insert(row.algo.clone(), next);
            next
        });
        let words = match self.by_file.get_mut(&row.file) {
            Some(words) => words,
            None => self.by_file.entry(row.file.clone()).or_default(),
        };
        let (key, bit) = place(row.index, variant, row.repeat);
        let word = words.entry(key).or_default();
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }

    /// Adds the run of `row`, which has to be new.
    pub(crate) fn insert_new(&mut self, row: &Row) -> Result<()> {
        ensure!(self.insert(row), "{} has two rows", row.run_name());
        Ok(())
    }

    /// Whether the run of `row`, which names its variant, is among these.
    pub(crate) fn has(&self, row: &Row) -> bool {
        let variant = self.algos.get(&row.algo).copied();
        variant.is_some_and(|variant| self.contains(&row.file, row.index, variant, row.repeat))
    }

    /// `variant` is a position in the plan's variants, and `repeat` counts from 1.
    pub(crate) fn contains(&self, file: &str, index: u64, variant: usize, repeat: u32) -> bool {
        let (key, bit) = place(index, variant, repeat);
        let word = self.by_file.get(file).and_then(|words| words.get(&key));
        word.is_some_and(|word| word & bit != 0)
    }
}

fn place(index: u64, variant: usize, repeat: u32) -> (WordKey, u64) {
    ((variant, repeat, index / 64), 1 << (index % 64))
}
