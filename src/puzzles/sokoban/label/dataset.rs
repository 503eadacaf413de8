//! A table of labelled states to learn from: those on a shortest solution of each level, and some
//! that lie off it.

use std::collections::HashSet;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::labeller::Limits;
use super::{Label, LevelLabeller, in_parallel};
use crate::bitboard::Direction;
use crate::family::{Cancel, Error, LabelOptions};
use crate::puzzles::sokoban::grids::{Plane, wall_byte};
use crate::puzzles::sokoban::level::Level;
use crate::puzzles::sokoban::verify::step;
use crate::search::Limit;

/// The most steps of a random walk away from a known state. Longer walks end dead more often.
const LONGEST_WALK: usize = 8;
/// After so many walks in a row to states that are known, a level is taken to have no others.
const MAX_REPEATS: usize = 256;
/// For so many such walks they start on the solution, and then from any state so far.
const REPEATS_NEAR_PATH: usize = 16;

/// Which states [`dataset`] takes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DatasetOptions {
    /// How many states of each level to add that are not on its solution. Short random walks from
    /// the solution find them. A tiny level may have fewer.
    pub off_path: usize,
    /// The same seed and levels give the same states on any machine.
    pub seed: u64,
    /// The limits. Under `dead_only` there is no solution to follow, so walks begin at the start.
    pub labels: LabelOptions,
}

/// Labelled states, level by level: first a shortest solution from the start to the end, and then
/// the states off it. Where a level is dead or undecided, its start stands for the solution.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Dataset {
    /// The rows of each grid. Smaller levels are filled up with wall, below and to the right.
    pub rows: usize,
    /// The columns of each grid.
    pub columns: usize,
    /// The grids one after another, as [`Grids`](crate::sokoban::Grids) takes them.
    pub cells: Vec<u8>,
    /// For each state, the place of its level, from 0.
    pub levels: Vec<usize>,
    /// For each state, its label.
    pub labels: Vec<Label>,
}

/// The labelled states of `levels`, in an encoding of [`Grids`](crate::sokoban::Grids). `progress`
/// is told of each further number of finished levels.
///
/// # Errors
///
/// If there is no such encoding, or if it is cancelled.
pub fn dataset(
    levels: &[Level],
    encoding: &str,
    options: &DatasetOptions,
    cancel: &Cancel,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<Dataset, Error> {
    let (wall, jobs) = (wall_byte(encoding)?, options.labels.jobs_for(levels.len()));
    let limits = Limits::new(&options.labels, jobs, cancel);
    let most = |side: fn(&Level) -> usize| levels.iter().map(side).max().unwrap_or(0);
    let (rows, columns) = (most(Level::height), most(Level::width));
    let mut parts = vec![(Vec::new(), Vec::new()); levels.len()];
    in_parallel(jobs, &mut parts, |number, (cells, labels)| {
        let mut random = ChaCha8Rng::seed_from_u64(options.seed);
        random.set_stream(number as u64);
        let sampled = sample(&levels[number], options.off_path, &mut random, &limits);
        let states;
        (states, *labels) = sampled.map_err(|_| Error::cancelled())?;
        cells.resize(states.len() * rows * columns, wall);
        for (padded, state) in cells.chunks_mut(rows * columns).zip(states) {
            let grid = state.to_grid(encoding, Plane::Joined)?;
            for (padded, row) in padded.chunks_mut(columns).zip(grid.chunks(state.width)) {
                padded[..row.len()].copy_from_slice(row);
            }
        }
        progress(1);
        Ok(())
    })?;
    let mut table = Dataset {
        rows,
        columns,
        ..Dataset::default()
    };
    for (number, (cells, labels)) in parts.into_iter().enumerate() {
        table.cells.extend(cells);
        table.labels.extend(labels);
        table.levels.resize(table.labels.len(), number);
    }
    Ok(table)
}

/// The states of one level, and their labels.
fn sample(
    level: &Level,
    off_path: usize,
    random: &mut ChaCha8Rng,
    limits: &Limits,
) -> Result<(Vec<Level>, Vec<Label>), Limit> {
    let (mut labeller, mut now) = (LevelLabeller::new(level), level.clone());
    let (mut states, mut labels) = (Vec::new(), Vec::new());
    loop {
        let label = labeller.label_all(std::slice::from_ref(&now), limits)?[0];
        states.push(now.clone());
        labels.push(label);
        let Some(way) = Direction::ALL.iter().find(|way| label.best[way.index()]) else {
            break;
        };
        step(&mut now, *way).expect("a best move is legal");
    }
    let (on_path, mut repeats) = (states.len(), 0);
    let mut seen: HashSet<_> = states.iter().map(Level::plain).collect();
    while states.len() - on_path < off_path && repeats < MAX_REPEATS {
        if limits.search.cancel.is_cancelled() {
            return Err(Limit::Interrupted);
        }
        let starts = if repeats < REPEATS_NEAR_PATH {
            &states[..on_path]
        } else {
            &states
        };
        let mut now = starts.choose(random).expect("there is the start").clone();
        for _ in 0..random.random_range(1..=LONGEST_WALK) {
            // A step that is blocked does nothing.
            let _ = step(&mut now, Direction::ALL[random.random_range(0..4)]);
        }
        repeats += 1;
        if seen.insert(now.plain()) {
            states.push(now);
            repeats = 0;
        }
    }
    labels.extend(labeller.label_all(&states[on_path..], limits)?);
    Ok((states, labels))
}
