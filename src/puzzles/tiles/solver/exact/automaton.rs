//! A finite automaton that forbids a depth-first search the sequences of moves that another sequence
//! makes needless (Taylor and Korf, "Pruning duplicate nodes in depth-first search", 1993).
//!
//! Sequences from one cell are ordered by length and then alphabetically. One is forbidden if an
//! earlier one from the same cell leaves the tiles as it does. This is sound: the first of the
//! shortest solutions contains no forbidden sequence, since putting the earlier one in its place
//! would give an earlier solution.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::layouts::MAX_CELLS;
use crate::bitboard::Direction;
use crate::puzzles::tiles::board::Shape;
use crate::search::{Budget, Limit, SharedTable, TableSpec};

/// A [`Sequence`] holds no more steps.
const MAX_LENGTH: usize = 15;
/// About the most bytes that building takes for each sequence from one cell, and that the automaton
/// takes for each sequence in all.
const SCRATCH_BYTES: usize = 256;
const KEPT_BYTES: usize = 2;

/// Steps of the blank, two bits each, the last lowest, below a leading 1.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sequence(u32);

impl Sequence {
    const EMPTY: Self = Self(1);

    fn len(self) -> u32 {
        self.0.ilog2() / 2
    }

    fn then(self, step: Direction) -> Self {
        Self(self.0 << 2 | step.index() as u32)
    }

    fn steps(self) -> impl DoubleEndedIterator<Item = Direction> {
        (0..self.len())
            .rev()
            .map(move |at| Direction::ALL[(self.0 >> (2 * at)) as usize % 4])
    }

    fn without_first(self) -> Self {
        let lead = 1 << (2 * self.len() - 2);
        Self(lead | (self.0 % lead))
    }
}

/// For each state, the state after each step, or [`Self::FORBIDDEN`].
pub(super) struct Automaton(pub(super) Vec<[u32; 4]>);

/// How long the sequences are that an automaton knows, and how many of them there are at most.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub(super) length: usize,
    sequences: usize,
}

impl Reach {
    /// The longest sequences of which there are at most `most`, but at least those of two steps.
    pub(super) fn within(shape: Shape, most: usize) -> Self {
        let (mut reach, cells) = (
            Self {
                length: 2,
                sequences: 0,
            },
            0..shape.cells(),
        );
        // The sequences that undo no step, by the cell that they end on and the way back from it.
        let mut counts = vec![[1; 4]; shape.cells()];
        let mut sequences = 0;
        for length in 2..=MAX_LENGTH {
            let before = counts.clone();
            for (cell, (step, to)) in cells
                .clone()
                .flat_map(|at| shape.neighbours(at).map(move |it| (at, it)))
            {
                let others = shape.neighbours(cell).filter(|&(back, _)| back != step);
                let count: usize = others.map(|(back, _)| before[cell][back.index()]).sum();
                counts[to][step.opposite().index()] = count;
                sequences += count;
            }
            if sequences > most {
                break;
            }
            reach = Self { length, sequences };
        }
        reach
    }

    pub(super) fn bytes(self) -> usize {
        self.sequences * KEPT_BYTES
    }

    /// What one thread needs while it builds.
    fn scratch_bytes(self, shape: Shape) -> usize {
        self.sequences / shape.cells() * SCRATCH_BYTES
    }
}

impl Automaton {
    pub(super) const FORBIDDEN: u32 = 0;

    /// The state before any step, with the blank on `cell`.
    pub(super) fn start(cell: usize) -> u32 {
        cell as u32 + 1
    }

    /// Forbids only the step that undoes the last, and costs next to nothing to set up.
    pub(super) fn plain(shape: Shape) -> Self {
        let undone = |(step, _): (Direction, _)| Sequence::EMPTY.then(step).then(step.opposite());
        let forbidden = |cell| shape.neighbours(cell).map(undone).collect();
        Self::forbidding(shape, &Vec::from_iter((0..shape.cells()).map(forbidden)))
    }

    /// The automaton from up to so many `sequences`, which is set up once for each `series`.
    pub(super) fn shared(
        shape: Shape,
        sequences: usize,
        series: usize,
        budget: &Budget,
    ) -> Result<SharedTable<'_, Self>, Limit> {
        let reach = Reach::within(shape, sequences);
        let spec = TableSpec {
            name: format!("tiles: {shape:?}, {} steps", reach.length),
            series,
            bytes: reach.bytes(),
            scratch_bytes: budget.threads().min(shape.cells()) * reach.scratch_bytes(shape),
        };
        budget.shared_table(spec, |budget| Self::new(shape, reach.length, budget))
    }

    pub(super) fn new(shape: Shape, length: usize, budget: &Budget) -> Result<Self, Limit> {
        let mut found = vec![Vec::new(); shape.cells()];
        budget.share_out(
            true,
            found.iter_mut().enumerate(),
            || (),
            |(), (cell, found)| {
                *found = needless(shape, cell, length, budget)?;
                Ok(())
            },
        )?;
        // A sequence that ends in a needless one is forbidden with it.
        let sets: Vec<FxHashSet<_>> = found
            .iter()
            .map(|it| it.iter().copied().collect())
            .collect();
        for (cell, found) in found.iter_mut().enumerate() {
            found.retain(|sequence| {
                let mut around = shape.neighbours(cell);
                let next = around.find(|&(step, _)| Some(step) == sequence.steps().next());
                next.is_some_and(|(_, next)| !sets[next].contains(&sequence.without_first()))
            });
        }
        Ok(Self::forbidding(shape, &found))
    }

    /// The automaton that finds the `forbidden` sequences from each cell, none of which contains
    /// another (Aho and Corasick, "Efficient string matching", 1975).
    fn forbidding(shape: Shape, forbidden: &[Vec<Sequence>]) -> Self {
        const UNSET: u32 = u32::MAX;
        let mut states = vec![[UNSET; 4]; 1 + shape.cells()];
        for (cell, sequence) in (0..)
            .zip(forbidden)
            .flat_map(|(at, all)| all.iter().map(move |it| (at, it)))
        {
            let (mut state, mut steps) = (Self::start(cell) as usize, sequence.steps());
            let last = steps.next_back().expect("the empty sequence is needed");
            for step in steps {
                if states[state][step.index()] == UNSET {
                    states[state][step.index()] = states.len() as u32;
                    states.push([UNSET; 4]);
                }
                state = states[state][step.index()] as usize;
            }
            states[state][last.index()] = Self::FORBIDDEN;
        }
        // Each state waits here with where each step leads once its first step is forgotten.
        let after_one = |cell| {
            let mut next = [Self::FORBIDDEN; 4];
            (shape.neighbours(cell)).for_each(|(step, to)| next[step.index()] = Self::start(to));
            (Self::start(cell), next)
        };
        let mut queue: VecDeque<_> = (0..shape.cells()).map(after_one).collect();
        let mut longer = VecDeque::new();
        while let Some((state, shorter)) = queue.pop_front().or_else(|| {
            let (state, shorter): (u32, u32) = longer.pop_front()?;
            Some((state, states[shorter as usize]))
        }) {
            for (next, shorter) in states[state as usize].iter_mut().zip(shorter) {
                match *next {
                    UNSET => *next = shorter,
                    Self::FORBIDDEN => {}
                    own => longer.push_back((own, shorter)),
                }
            }
        }
        states.shrink_to_fit();
        Self(states)
    }
}

/// The sequences from `cell`, of up to `length` steps, that are needless though they would not be
/// without their last step.
fn needless(
    shape: Shape,
    cell: usize,
    length: usize,
    budget: &Budget,
) -> Result<Vec<Sequence>, Limit> {
    let start: [u8; MAX_CELLS] = std::array::from_fn(|cell| cell as u8);
    let (mut layer, mut needless) = (vec![(Sequence::EMPTY, cell as u8, start)], Vec::new());
    // Only sequences whose lengths have the same parity can end alike.
    let (mut seen, mut meter) = (
        [FxHashSet::from_iter([start]), FxHashSet::default()],
        budget.meter(),
    );
    for depth in 1..=length {
        let mut next = Vec::new();
        for (sequence, blank, tiles) in layer {
            meter.pulse()?;
            for (step, to) in shape.neighbours(blank.into()) {
                let mut tiles = tiles;
                tiles.swap(blank.into(), to);
                if !seen[depth % 2].insert(tiles) {
                    needless.push(sequence.then(step));
                } else if depth < length {
                    next.push((sequence.then(step), to as u8, tiles));
                }
            }
        }
        layer = next;
    }
    Ok(needless)
}
