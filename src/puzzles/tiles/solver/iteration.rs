//! One iteration of iterative deepening: a depth-first search up to a threshold.
//!
//! Whether a move stays within the threshold cannot be predicted, and each lookup may miss the
//! cache. So nodes are whole states, which need no undoing, and a batch of them is taken off the
//! stack at once. Its moves pass through one flat loop for each view of the tables, which keeps or
//! drops them without a branch, so that their lookups overlap.

use super::patterns::{Digit, MAX_CELLS, Patterns};
use super::view::View;
use crate::bitboard::Direction;
use crate::puzzles::tiles::board::{BLANK, Board, blank};
use crate::search::{Limit, Meter};

/// The nodes that are expanded together. More of them stray farther from the depth-first order.
const BATCH: usize = 64;
/// A board has at most itself and its reflection.
const MAX_VIEWS: usize = 2;
/// The end of the trail.
const NO_LINK: u32 = u32::MAX;

/// A search whose size of node is hidden.
pub(super) trait Iteration {
    /// Starts again from the board's start, to look for a solution of at most `threshold` moves.
    fn restart(&mut self, threshold: usize);

    fn advance(&mut self, meter: &mut Meter) -> Result<Advance, Limit>;
}

pub(super) enum Advance {
    /// So many nodes were expanded.
    Expanded(u64),
    Solved(Vec<Direction>),
    /// No solution is within the threshold.
    Exhausted,
}

/// The search of `board` on the smallest nodes that hold it. It takes the best bound of `views`.
pub(super) fn iteration<'a>(
    board: &'a Board,
    patterns: &'a Patterns,
    views: &[View],
) -> Box<dyn Iteration + 'a> {
    macro_rules! sized {
        ($cells:literal, $groups:literal) => {
            Box::new(DepthFirst::<$cells, $groups>::new(board, patterns, views))
        };
    }
    match (board.shape.cells(), patterns.bases.len()) {
        (..=16, ..=4) => sized!(16, 4),
        (..=32, ..=8) => sized!(32, 8),
        (..=16, _) => sized!(16, 16),
        _ => sized!(64, 64),
    }
}

/// A state, on a board of up to `CELLS` cells whose tiles form up to `GROUPS` groups.
#[derive(Clone, Copy)]
struct Node<const CELLS: usize, const GROUPS: usize> {
    /// For each view, the index of each group's entry in the tables.
    entries: [[u32; GROUPS]; MAX_VIEWS],
    tiles: [u8; CELLS],
    arrival: Move,
}

/// A move, with what it makes of its node's bounds.
#[derive(Clone, Copy, Default)]
struct Move {
    /// The place of the node that it is made from: in the batch at first, and then in the trail.
    parent: u32,
    /// Moves from the start, this one included.
    depth: u16,
    bounds: [u16; MAX_VIEWS],
    /// The blank's cell after the move, and before it.
    blank: u8,
    vacated: u8,
}

/// How one view of the board indexes the tables.
struct Lookup<const CELLS: usize> {
    /// The group of each tile.
    groups: [u8; CELLS],
    /// What each tile on each cell adds to the index of its group's entry.
    terms: [[u32; CELLS]; CELLS],
}

impl<const CELLS: usize> Lookup<CELLS> {
    fn new(patterns: &Patterns, view: &View) -> Self {
        let digit = |tile: usize| -> Digit { patterns.digits[usize::from(view.homes[tile])] };
        let term = |tile, cell: usize| u32::from(view.cells[cell]) << digit(tile).shift;
        Self {
            groups: std::array::from_fn(|tile| digit(tile).group),
            terms: std::array::from_fn(|tile| std::array::from_fn(|cell| term(tile, cell))),
        }
    }

    /// The group of the `tile` that `step` slides, and what is added to the index of its entry.
    /// Remainders spare the bounds checks.
    #[inline]
    fn change(&self, tile: u8, step: &Move) -> (usize, u32) {
        let tile = usize::from(tile) % CELLS;
        let term = |cell: u8| self.terms[tile][usize::from(cell) % CELLS];
        let change = term(step.vacated).wrapping_sub(term(step.blank));
        (self.groups[tile].into(), change)
    }
}

struct DepthFirst<'a, const CELLS: usize, const GROUPS: usize> {
    board: &'a Board,
    table: &'a [u8],
    lookups: Vec<Lookup<CELLS>>,
    /// Where the blank may go next, and how many cells those are, by its cell and its cell before.
    /// At the start those two are the same.
    onward: Vec<[([u8; 4], u8); CELLS]>,
    root: Node<CELLS, GROUPS>,
    threshold: usize,
    stack: Vec<Node<CELLS, GROUPS>>,
    batch: Vec<Node<CELLS, GROUPS>>,
    moves: Box<[Move; 4 * BATCH]>,
    /// The parent and the blank's cell of each expanded node that a node on the stack may descend
    /// from. Parents never fall along the stack, so this is a stack too.
    trail: Vec<(u32, u8)>,
}

impl<'a, const CELLS: usize, const GROUPS: usize> DepthFirst<'a, CELLS, GROUPS> {
    fn new(board: &'a Board, patterns: &'a Patterns, views: &[View]) -> Self {
        const { assert!(CELLS <= MAX_CELLS) };
        let lookup = |view| Lookup::<CELLS>::new(patterns, view);
        let lookups: Vec<_> = views.iter().map(lookup).collect();
        let start = blank(&board.start) as u8;
        let mut root = Node {
            entries: [[0; GROUPS]; MAX_VIEWS],
            tiles: std::array::from_fn(|cell| board.start.get(cell).map_or(0, |&tile| tile as u8)),
            arrival: Move {
                parent: NO_LINK,
                blank: start,
                vacated: start,
                ..Move::default()
            },
        };
        for (view, lookup) in lookups.iter().enumerate() {
            let entries = &mut root.entries[view][..patterns.bases.len()];
            (entries.iter_mut().zip(&patterns.bases)).for_each(|(at, &base)| *at = base as u32);
            for (cell, &tile) in board.start.iter().enumerate().filter(|at| *at.1 != BLANK) {
                let tile = usize::from(tile);
                entries[usize::from(lookup.groups[tile])] += lookup.terms[tile][cell];
            }
            let moves = entries.iter().map(|&at| patterns.moves[at as usize]);
            root.arrival.bounds[view] = moves.map(u16::from).sum();
        }
        let mut onward = vec![[([0; 4], 0); CELLS]; board.start.len()];
        for (cell, onward) in onward.iter_mut().enumerate() {
            let around = || board.shape.neighbours(cell).map(|(_, to)| to);
            for back in around().chain([cell]) {
                let (cells, count) = &mut onward[back];
                for to in around().filter(|&to| to != back) {
                    cells[usize::from(*count)] = to as u8;
                    *count += 1;
                }
            }
        }
        Self {
            board,
            table: &patterns.moves,
            lookups,
            onward,
            root,
            threshold: 0,
            stack: Vec::new(),
            batch: Vec::new(),
            moves: Box::new([Move::default(); 4 * BATCH]),
            trail: Vec::new(),
        }
    }

    /// The steps from the start to the node whose arrival is `last`.
    fn steps_to(&self, last: Move) -> Vec<Direction> {
        let before = |&(parent, _): &(u32, u8)| self.trail.get(parent as usize).copied();
        let back = std::iter::successors(Some((last.parent, last.blank)), before);
        let cells: Vec<usize> = back.map(|(_, cell)| cell.into()).collect();
        let step = |pair: &[usize]| {
            let mut steps = self.board.shape.neighbours(pair[1]);
            steps.find_map(|(step, to)| (to == pair[0]).then_some(step))
        };
        cells.windows(2).rev().filter_map(step).collect()
    }

    /// Keeps those of the first `count` moves that a view finds within the threshold, and returns
    /// how many they are.
    #[inline]
    fn filter(&mut self, view: usize, count: usize) -> usize {
        let (lookup, batch, table) = (&self.lookups[view], &self.batch[..], self.table);
        let (moves, threshold, mut kept) = (&mut *self.moves, self.threshold, 0);
        for step in &mut moves[..count] {
            let node = &batch[step.parent as usize];
            let (group, change) = lookup.change(node.tiles[usize::from(step.blank) % CELLS], step);
            let entry = node.entries[view][group % GROUPS];
            let [old, new] = [entry, entry.wrapping_add(change)].map(|at| table[at as usize]);
            step.bounds[view] = step.bounds[view] + u16::from(new) - u16::from(old);
        }
        for at in 0..count {
            let step = moves[at];
            moves[kept] = step;
            kept += usize::from(usize::from(step.depth + step.bounds[view]) <= threshold);
        }
        kept
    }
}

impl<const CELLS: usize, const GROUPS: usize> Iteration for DepthFirst<'_, CELLS, GROUPS> {
    fn restart(&mut self, threshold: usize) {
        self.threshold = threshold;
        self.stack.clear();
        let mut bounds = self.root.arrival.bounds.into_iter();
        if bounds.all(|bound| usize::from(bound) <= threshold) {
            self.stack.push(self.root);
        }
    }

    fn advance(&mut self, meter: &mut Meter) -> Result<Advance, Limit> {
        let Some(top) = self.stack.last() else {
            return Ok(Advance::Exhausted);
        };
        let first_link = top.arrival.parent.wrapping_add(1);
        self.trail.truncate(first_link as usize);
        let rest = self.stack.len().saturating_sub(BATCH);
        self.batch.clear();
        self.batch.extend_from_slice(&self.stack[rest..]);
        self.stack.truncate(rest);
        debug_assert!((self.batch).is_sorted_by_key(|node| node.arrival.parent.wrapping_add(1)));

        let mut count = 0;
        for (parent, &Node { arrival, .. }) in (0..).zip(&self.batch) {
            // Only a group that is home has an entry of zero.
            if arrival.bounds[0] == 0 {
                return Ok(Advance::Solved(self.steps_to(arrival)));
            }
            meter.expand()?;
            self.trail.push((arrival.parent, arrival.blank));
            let onward = &self.onward[usize::from(arrival.blank)];
            let (cells, many) = onward[usize::from(arrival.vacated) % CELLS];
            for (slot, blank) in self.moves[count..count + 4].iter_mut().zip(cells) {
                *slot = Move {
                    parent,
                    depth: arrival.depth + 1,
                    bounds: arrival.bounds,
                    blank,
                    vacated: arrival.blank,
                };
            }
            count += usize::from(many);
        }
        meter.generate(count);
        count = self.filter(0, count);
        if self.lookups.len() > 1 {
            count = self.filter(1, count);
        }

        let kept = &self.moves[..count];
        (self.stack).extend(kept.iter().map(|step| self.batch[step.parent as usize]));
        for (node, step) in self.stack[rest..].iter_mut().zip(kept) {
            let tile = std::mem::take(&mut node.tiles[usize::from(step.blank) % CELLS]);
            node.tiles[usize::from(step.vacated) % CELLS] = tile;
            for (entries, lookup) in node.entries.iter_mut().zip(&self.lookups) {
                let (group, change) = lookup.change(tile, step);
                entries[group % GROUPS] = entries[group % GROUPS].wrapping_add(change);
            }
            node.arrival = *step;
            node.arrival.parent += first_link;
        }
        Ok(Advance::Expanded(self.batch.len() as u64))
    }
}
