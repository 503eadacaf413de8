//! The shape and the difficulty of every puzzle of a corpus.

use std::ops::ControlFlow;
use std::path::Path;

use crate::api::puzzle::read::Input;
use crate::api::{Cancel, Error, Puzzle, ReadOptions};
use crate::corpus::catch_panic;
use crate::family::Registry;
use crate::runner::Feed;

/// A puzzle with its measures.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rating {
    /// The puzzle that was rated.
    pub puzzle: Puzzle,
    /// Its [`Puzzle::shape`].
    pub shape: Option<String>,
    /// Its [`Puzzle::difficulty`].
    pub difficulty: Option<f64>,
}

impl Registry {
    /// Rates the puzzles that [`read`](Self::read) streams, `jobs` at once or on every core.
    /// `visit` sees them in order, perhaps on another thread, until it breaks.
    ///
    /// # Errors
    ///
    /// If an option is wrong or a path does not exist.
    pub fn rate(
        &self,
        paths: &[impl AsRef<Path>],
        options: &ReadOptions,
        jobs: Option<usize>,
        visit: impl FnMut(Result<Rating, Error>) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        let input = self.input(paths, options)?;
        rate_all(|feed| input.puzzles(feed), jobs, visit)
    }

    /// As [`rate`](Self::rate), for puzzles that are in memory.
    ///
    /// # Errors
    ///
    /// If `jobs` is out of range.
    pub fn rate_puzzles(
        &self,
        puzzles: &[Puzzle],
        jobs: Option<usize>,
        visit: impl FnMut(Result<Rating, Error>) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        rate_all(|feed| listed(puzzles, feed), jobs, visit)
    }
}

/// A puzzle, or the fault that stands in its place.
pub(crate) type Read = Result<Puzzle, Error>;

impl Input {
    pub(crate) fn puzzles(&self, feed: &mut Feed<Read>) {
        self.stream(&mut |item, bytes| feed(Puzzle::from_item(item), bytes));
    }
}

/// Feeds puzzles that are in memory, as [`Input::puzzles`] does those of files.
pub(crate) fn listed(puzzles: &[Puzzle], feed: &mut Feed<Read>) {
    let _ = puzzles.iter().try_for_each(|it| feed(Ok(it.clone()), 0));
}

fn rate_all(
    produce: impl FnOnce(&mut Feed<Read>),
    jobs: Option<usize>,
    visit: impl FnMut(Result<Rating, Error>) -> ControlFlow<()> + Send,
) -> Result<(), Error> {
    let rate = |puzzle| {
        measure(puzzle, |puzzle| Rating {
            shape: puzzle.shape(),
            difficulty: puzzle.difficulty(),
            puzzle,
        })
    };
    Cancel::default().map_in_order(jobs, produce, rate, visit)
}

/// Applies `work` to a puzzle. Invalid input or a panic costs only that one.
pub(crate) fn measure<T>(puzzle: Read, work: impl FnOnce(Puzzle) -> T) -> Result<T, Error> {
    let puzzle = puzzle?;
    catch_panic(|| work(puzzle.clone())).map_err(|panic| {
        Error::invalid(format_args!(
            "{}: the work on instance {} {panic}",
            puzzle.file(),
            puzzle.index()
        ))
    })
}
