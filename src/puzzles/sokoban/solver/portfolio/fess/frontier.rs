//! Moves that wait to be played, filed in the cells of a feature space.
//!
//! Every other turn goes to the best cell and the rest go round all of them, so a promising line
//! that is secretly dead costs half the time at worst.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::score::Score;
use super::tree::NodeId;
use crate::puzzles::sokoban::solver::board::Step;
use crate::search::{Account, Limit};

/// A move with the score of the position that it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    pub(super) score: Score,
    pub(super) step: Step,
    /// The box leaves the board on arrival.
    pub(super) vanishes: bool,
}

/// Ordered as a cell plays them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Waiting {
    /// The moves on its path that no advisor named.
    pub(super) weight: u16,
    pub(super) candidate: Candidate,
    pub(super) parent: NodeId,
    /// The last of its parent's moves to be filed so far; more must be generated after it.
    pub(super) calls_for_more: bool,
}

#[derive(Debug, Default)]
pub(super) struct Frontier {
    /// No cell is empty.
    cells: BTreeMap<Score, BinaryHeap<Reverse<Waiting>>>,
    rover: Score,
    turn: u64,
}

impl Frontier {
    pub(super) fn file(
        &mut self,
        cell: Score,
        moves: impl Iterator<Item = Waiting>,
        memory: &mut Account,
    ) -> Result<(), Limit> {
        let (count, _) = moves.size_hint();
        if count == 0 {
            return Ok(());
        }
        let heap = self.cells.entry(cell).or_default();
        if heap.capacity() - heap.len() < count {
            let more = count.max(heap.len() / 2);
            memory.take((heap.len() + more - heap.capacity()) * size_of::<Waiting>())?;
            heap.reserve_exact(more);
        }
        moves.for_each(|waiting| heap.push(Reverse(waiting)));
        Ok(())
    }

    /// The cell whose turn it is.
    pub(super) fn next_cell(&mut self) -> Option<Score> {
        let best = *self.cells.first_key_value()?.0;
        self.turn += 1;
        if self.turn.is_multiple_of(2) {
            return Some(best);
        }
        let mut worse = self.cells.range((
            std::ops::Bound::Excluded(self.rover),
            std::ops::Bound::Unbounded,
        ));
        self.rover = worse.next().map_or(best, |(&cell, _)| cell);
        Some(self.rover)
    }

    pub(super) fn take(&mut self, cell: Score, memory: &mut Account) -> Option<Waiting> {
        let heap = self.cells.get_mut(&cell)?;
        let Reverse(waiting) = heap.pop()?;
        if heap.is_empty() {
            memory.give_back(heap.capacity() * size_of::<Waiting>());
            self.cells.remove(&cell);
        }
        Some(waiting)
    }
}
