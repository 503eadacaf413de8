//! The runs that a folder already holds, at a bit each.

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

use crate::results::{Plan, Row};

/// The runs of a plan that have a row.
#[derive(Default)]
pub(super) struct Done {
    algos: Vec<String>,
    repeats: u32,
    /// Words of 64 runs by their position, since a damaged row may name any index.
    by_file: FxHashMap<String, FxHashMap<u64, u64>>,
}

impl Done {
    pub(super) fn new(plan: &Plan) -> Self {
        Self {
            algos: plan.algos.clone(),
            repeats: plan.repeats,
            by_file: FxHashMap::default(),
        }
    }

    /// Notes the run of `row`, which has to be one of the plan's and new.
    pub(super) fn add(&mut self, row: &Row) -> Result<()> {
        let name = || {
            format!(
                "{} #{} ({}, repeat {})",
                row.file, row.index, row.algo, row.repeat
            )
        };
        let series = self
            .series_of(row)
            .with_context(|| format!("the row of {} is no part of the plan", name()))?;
        let (word, bit) = self.place(row.index, series);
        let words = match self.by_file.get_mut(&row.file) {
            Some(words) => words,
            None => self.by_file.entry(row.file.clone()).or_default(),
        };
        let word = words.entry(word).or_default();
        ensure!(*word & bit == 0, "{} has two rows", name());
        *word |= bit;
        Ok(())
    }

    /// Series are numbered by repeat, then by variant. What is no instance has only the first.
    fn series_of(&self, row: &Row) -> Option<usize> {
        if row.algo.is_empty() {
            return Some(0);
        }
        let variant = self.algos.iter().position(|algo| *algo == row.algo)?;
        let repeat = row
            .repeat
            .checked_sub(1)
            .filter(|&repeat| repeat < self.repeats)?;
        Some(repeat as usize * self.algos.len() + variant)
    }

    pub(super) fn contains(&self, file: &str, index: u64, series: usize) -> bool {
        let (word, bit) = self.place(index, series);
        let word = self.by_file.get(file).and_then(|words| words.get(&word));
        word.is_some_and(|word| word & bit != 0)
    }

    fn place(&self, index: u64, series: usize) -> (u64, u64) {
        let runs = self.algos.len() as u64 * u64::from(self.repeats);
        let run = index.wrapping_mul(runs).wrapping_add(series as u64);
        (run / 64, 1 << (run % 64))
    }
}
