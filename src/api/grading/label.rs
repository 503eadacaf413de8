//! The distance to go and the best moves, for puzzles of every family that is played step by step.

use std::ops::ControlFlow;

use crate::api::corpora::rate::measure;
use crate::api::{Cancel, Distance, Error, LabelOptions, Puzzle};
use crate::family::{Playable, SearchLimits};
use crate::runner::Feed;

/// What is known of a puzzle's start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PuzzleLabel {
    /// The distance to go.
    pub distance: Distance,
    /// Every move that starts a shortest solution, in the family's notation.
    pub best: Vec<String>,
}

impl PuzzleLabel {
    const UNDECIDED: Self = Self {
        distance: Distance::Undecided,
        best: Vec::new(),
    };

    fn of(game: &dyn Playable, dead_only: bool, limits: &SearchLimits) -> Self {
        let found = game.label(dead_only, limits);
        found.map_or(Self::UNDECIDED, |(distance, best)| Self { distance, best })
    }
}

/// Labels puzzles of Sokoban, tiles, maze, jugs and river, in parallel. `progress` is told of each
/// further number of finished ones. For many states of one Sokoban level,
/// [`sokoban::label`](crate::sokoban::label()) is far quicker.
///
/// # Errors
///
/// If a puzzle is of another family, or if it is cancelled.
pub fn label(
    puzzles: &[Puzzle],
    options: &LabelOptions,
    cancel: &Cancel,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<Vec<PuzzleLabel>, Error> {
    if let Some(other) = puzzles.iter().find(|it| it.instance().game().is_none()) {
        return Err(Error::invalid(format_args!(
            "{} has no labels; sokoban, tiles, maze, jugs and river have",
            other.family()
        )));
    }
    let jobs = options.jobs_for(puzzles.len());
    let mut labels = vec![Ok(PuzzleLabel::UNDECIDED); puzzles.len()];
    let mut open: Vec<_> = (0..puzzles.len()).collect();
    for (limits, is_last) in options.limits(jobs, cancel).rounds() {
        let waiting = std::mem::take(&mut open);
        let places = |feed: &mut Feed<usize>| {
            let _ = waiting.iter().try_for_each(|&place| feed(place, 0));
        };
        let label_one = |place: usize| {
            let label = measure(Ok(puzzles[place].clone()), |puzzle| {
                let game = puzzle.instance().game().expect("each has been checked");
                PuzzleLabel::of(game, options.dead_only, &limits.within(options.time_limit))
            });
            (place, label)
        };
        cancel.map_in_order(Some(jobs), places, label_one, |(place, label)| {
            match !is_last && label == Ok(PuzzleLabel::UNDECIDED) {
                true => open.push(place),
                false => progress(1),
            }
            labels[place] = label;
            ControlFlow::Continue(())
        })?;
    }
    labels.into_iter().collect()
}
