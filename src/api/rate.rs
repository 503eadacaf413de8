//! The shape and the difficulty of every puzzle of a corpus.

use std::ops::ControlFlow;
use std::path::Path;

use super::{Cancel, Error, Puzzle, ReadOptions};
use crate::corpus::{Item, catch_panic};
use crate::family::{Fingerprint, Instance, Registry};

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
        let rate = |item| {
            measure(item, |puzzle| Rating {
                shape: puzzle.shape(),
                difficulty: puzzle.difficulty(),
                puzzle,
            })
        };
        Cancel::default().map_in_order(jobs, |feed| input.stream(feed), rate, visit)
    }
}

/// Applies `work` to the puzzle of `item`. Invalid input or a panic costs only that item.
pub(super) fn measure<T>(item: Item, work: impl FnOnce(Puzzle) -> T) -> Result<T, Error> {
    let puzzle = Puzzle::from_item(item)?;
    catch_panic(|| work(puzzle.clone())).map_err(|panic| {
        Error::invalid(format_args!(
            "{}: rating instance {} {panic}",
            puzzle.file(),
            puzzle.index()
        ))
    })
}

/// What repeats of an instance have in common: its shape, or in a family without one its fingerprint.
pub(super) fn identity(instance: &dyn Instance) -> Fingerprint {
    instance.shape().unwrap_or_else(|| instance.fingerprint())
}
