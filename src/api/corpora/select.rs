//! Choosing puzzles from a corpus, by their shape, their difficulty and their rows in a results
//! folder.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::rate::{Read, listed, measure};
use crate::api::puzzle::read::Input;
use crate::api::{Cancel, Error, Puzzle, ReadOptions, Value};
use crate::family::{Family, Fingerprint, Registry};
use crate::results::{Manifest, Row, Status, read_rows};
use crate::runner::Feed;

/// The one column that comes from the puzzle, and not from a results folder.
const DIFFICULTY: &str = "difficulty";
/// The columns of `runs.csv` that hold no number.
const TEXT_COLUMNS: [&str; 11] = [
    "file",
    "title",
    "family",
    "fingerprint",
    "algo",
    "goal",
    "status",
    "verdict",
    "answer",
    "detail",
    "found_by",
];

/// Which puzzles to choose. The fields are the flags of `puzzlemill select`.
///
/// A column is `difficulty`, or with `results` any column of `runs.csv` that holds numbers; `true`
/// counts as 1. A puzzle is chosen if one of its rows meets every condition, and an empty cell
/// meets none.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SelectOptions {
    /// How the puzzles are read. The family and rules of `results` fill in what it leaves out.
    pub read: ReadOptions,
    /// Keep only the first puzzle of each [shape](Puzzle::shape), wherever its player stands.
    pub distinct: bool,
    /// A results folder, whose rows are matched to puzzles by fingerprint.
    pub results: Option<PathBuf>,
    /// The statuses to keep; if there are none, all.
    pub statuses: Vec<Status>,
    /// Columns, each with its least value.
    pub min: Vec<(String, f64)>,
    /// Columns, each with its greatest value.
    pub max: Vec<(String, f64)>,
    /// The column to sort by, least first. A puzzle with several rows goes by the least of them.
    pub sort: Option<String>,
    /// Sort the greatest first.
    pub reverse: bool,
    /// The most puzzles to choose, after sorting.
    pub limit: Option<usize>,
    /// In a [file of Sokoban levels](Registry::select_file), keep only each level's best solution in
    /// moves and its best in pushes.
    pub best: bool,
    /// The puzzles to rate at once. The default is the cores.
    pub jobs: Option<usize>,
    /// Stops the work from another thread.
    pub cancel: Cancel,
}

/// A puzzle that meets the conditions.
struct Chosen {
    puzzle: Puzzle,
    /// Its value in the column to sort by.
    key: Option<f64>,
    /// Under `distinct`, what its repeats share.
    identity: Option<Fingerprint>,
}

impl Registry {
    /// Gives `visit` the chosen puzzles of these files and folders, perhaps on another thread, until
    /// it breaks. An invalid instance arrives as an error, and costs no other.
    ///
    /// # Errors
    ///
    /// If an option is wrong, a path or the results cannot be read, or it is cancelled.
    pub fn select(
        &self,
        paths: &[impl AsRef<Path>],
        options: &SelectOptions,
        visit: impl FnMut(Result<Puzzle, Error>) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        self.select_from(&self.selection_input(paths, options)?, options, visit)
    }

    pub(crate) fn selection_input(
        &self,
        paths: &[impl AsRef<Path>],
        options: &SelectOptions,
    ) -> Result<Input, Error> {
        options.check()?;
        self.input(paths, &options.read_options())
    }

    pub(crate) fn select_from(
        &self,
        input: &Input,
        options: &SelectOptions,
        visit: impl FnMut(Result<Puzzle, Error>) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        let families = input.corpus.files.iter().filter_map(|file| file.family);
        options.select(families, |feed| input.puzzles(feed), visit)
    }

    /// As [`select`](Self::select), among puzzles that are in memory.
    ///
    /// # Errors
    ///
    /// If an option is wrong, the results cannot be read, or it is cancelled.
    pub fn select_puzzles(
        &self,
        puzzles: &[Puzzle],
        options: &SelectOptions,
        visit: impl FnMut(Result<Puzzle, Error>) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        options.check()?;
        let families = puzzles.iter().map(|puzzle| puzzle.family);
        options.select(families, |feed| listed(puzzles, feed), visit)
    }
}

impl SelectOptions {
    /// Chooses among what `produce` feeds, which is of these `families`.
    fn select(
        &self,
        families: impl Iterator<Item = &'static dyn Family>,
        produce: impl FnOnce(&mut Feed<Read>),
        mut visit: impl FnMut(Read) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        let mut unrated = families.filter(|family| family.difficulty_measure().is_none());
        if self.uses_difficulty()
            && let Some(family) = unrated.next()
        {
            let name = family.name();
            return Err(Error::invalid(format_args!(
                "{name} has no measure of difficulty"
            )));
        }
        let rows = self.results.as_deref().map(|dir| self.matching_rows(dir));
        let rows = rows.transpose().map_err(Error::from_internal)?;
        let limit = self.limit.unwrap_or(usize::MAX);
        if limit == 0 {
            return Ok(());
        }

        let choose = |read| measure(read, |puzzle| self.choose(puzzle, rows.as_ref()));
        let (mut seen, mut held, mut passed_on) = (HashSet::new(), Vec::new(), 0);
        let mut flow = ControlFlow::Continue(());
        self.cancel
            .map_in_order(self.jobs, produce, choose, |chosen| {
                match chosen {
                    Err(error) => flow = visit(Err(error)),
                    Ok(None) => {}
                    Ok(Some(chosen)) if chosen.identity.is_some_and(|it| !seen.insert(it)) => {}
                    Ok(Some(chosen)) if self.sort.is_some() => {
                        held.push(chosen);
                        // Memory then grows with the limit, not with the corpus.
                        if held.len() / 2 >= limit {
                            self.keep_first(&mut held, limit);
                        }
                    }
                    Ok(Some(chosen)) => {
                        (flow, passed_on) = (visit(Ok(chosen.puzzle)), passed_on + 1);
                        if passed_on == limit {
                            return ControlFlow::Break(());
                        }
                    }
                }
                flow
            })?;
        if flow.is_continue() {
            self.keep_first(&mut held, limit);
            let _ = held
                .into_iter()
                .try_for_each(|chosen| visit(Ok(chosen.puzzle)));
        }
        Ok(())
    }
}

/// The fingerprints that have a row which meets the conditions, each with the value to sort it by.
type MatchingRows = HashMap<u128, Option<f64>>;

impl SelectOptions {
    fn columns(&self) -> impl Iterator<Item = &str> {
        let bounded = self.min.iter().chain(&self.max).map(|(column, _)| column);
        bounded.chain(&self.sort).map(String::as_str)
    }

    fn uses_difficulty(&self) -> bool {
        self.columns().any(|column| column == DIFFICULTY)
    }

    fn check(&self) -> Result<(), Error> {
        let stored = Row::columns().iter().copied();
        let stored: Vec<_> = stored
            .filter(|column| !TEXT_COLUMNS.contains(column))
            .collect();
        let mut columns = self.columns().filter(|&column| column != DIFFICULTY);
        let mistake = if let Some(column) = self
            .columns()
            .find(|it| *it != DIFFICULTY && !stored.contains(it))
        {
            let known = stored.join(", ");
            format!("there is no column of numbers `{column}`; there are {DIFFICULTY}, {known}")
        } else if let (None, Some(column)) = (&self.results, columns.next()) {
            format!("the column `{column}` needs --results")
        } else if self.results.is_none() && !self.statuses.is_empty() {
            "--status needs --results".to_owned()
        } else if self.reverse && self.sort.is_none() {
            "--reverse needs --sort".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::invalid(mistake))
    }

    /// A fingerprint covers the rules, so the puzzles have to be read as the run read them.
    fn read_options(&self) -> ReadOptions {
        let mut read = self.read.clone();
        if let Some(Ok(manifest)) = self.results.as_deref().map(Manifest::load) {
            read.family = read.family.or(manifest.plan.family);
            read.column = read.column.or(manifest.plan.column);
            read.title_column = read.title_column.or(manifest.plan.title_column);
            read.rules.splice(..0, manifest.plan.rules);
        }
        read
    }

    fn matching_rows(&self, dir: &Path) -> anyhow::Result<MatchingRows> {
        let (mut rows, mut row) = (read_rows(dir)?, Row::default());
        let mut matching = MatchingRows::new();
        while rows.read_into(&mut row)? {
            let cell = |column: &str| (column != DIFFICULTY).then(|| number(&row, column));
            if (self.statuses.is_empty() || self.statuses.contains(&row.status))
                && self.is_within_bounds(cell)
                && let Ok(fingerprint) = u128::from_str_radix(&row.fingerprint, 16)
            {
                let key = self.sort.as_deref().and_then(cell).flatten();
                let least = matching.entry(fingerprint).or_default();
                *least = [*least, key].into_iter().flatten().reduce(f64::min);
            }
        }
        Ok(matching)
    }

    /// `cell` gives the value in a column, or `None` for a column that is not to be checked now.
    fn is_within_bounds(&self, cell: impl Fn(&str) -> Option<Option<f64>>) -> bool {
        let meets = |bounds: &[(String, f64)], holds: fn(&f64, &f64) -> bool| {
            bounds.iter().all(|(column, bound)| {
                cell(column).is_none_or(|value| value.is_some_and(|value| holds(&value, bound)))
            })
        };
        meets(&self.min, f64::ge) && meets(&self.max, f64::le)
    }

    fn choose(&self, puzzle: Puzzle, rows: Option<&MatchingRows>) -> Option<Chosen> {
        let instance = puzzle.instance();
        let mut key = match rows {
            Some(rows) => *rows.get(&instance.fingerprint().0)?,
            None => None,
        };
        if self.uses_difficulty() {
            let difficulty = instance.difficulty();
            let cell = |column: &str| (column == DIFFICULTY).then_some(difficulty);
            if !self.is_within_bounds(cell) {
                return None;
            }
            key = self.sort.as_deref().and_then(cell).unwrap_or(key);
        }
        Some(Chosen {
            identity: self.distinct.then(|| instance.identity()),
            key,
            puzzle,
        })
    }

    /// Sorts `chosen` and cuts it to `limit`. Equals keep the corpus's order, and empty cells go last.
    fn keep_first(&self, chosen: &mut Vec<Chosen>, limit: usize) {
        tiny_sort::stable::sort_by(chosen, |a, b| match (a.key, b.key) {
            (Some(a), Some(b)) if self.reverse => b.total_cmp(&a),
            (Some(a), Some(b)) => a.total_cmp(&b),
            (a, b) => a.is_none().cmp(&b.is_none()),
        });
        chosen.truncate(limit);
    }
}

fn number(row: &Row, column: &str) -> Option<f64> {
    match row.get(column)? {
        Value::Bool(flag) => Some(flag.into()),
        Value::Int(number) => Some(number as f64),
        Value::Float(number) => Some(number),
        Value::Text(digits) => digits.parse().ok(),
    }
}
