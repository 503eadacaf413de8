//! How far the player has to walk.

use crate::bitboard::{Bitboard, Cell, Direction};
use crate::puzzles::sokoban::solver::board::Board;

/// The distance of a cell that a walk has not reached.
pub(super) const UNREACHED: u32 = u32::MAX;
/// Up to this many words, a step of all cells at once is faster than a queue of single cells.
const LOCKSTEP_WORDS: usize = 8;

/// Breadth-first search over cells, with a queue.
pub(super) struct CellWalker {
    distances: Vec<u32>,
    queue: Vec<Cell>,
}

impl CellWalker {
    pub(super) fn new(cells: usize) -> Self {
        Self {
            distances: vec![UNREACHED; cells],
            queue: Vec::new(),
        }
    }

    /// Walks within `free` from the nearest of `origins`. It stops at the first cell, nearest first,
    /// for which `is_enough` holds, given the cell and its distance.
    pub(super) fn walk<const N: usize>(
        &mut self,
        board: &Board<N>,
        free: &Bitboard<N>,
        origins: impl IntoIterator<Item = Cell>,
        mut is_enough: impl FnMut(Cell, u32) -> bool,
    ) {
        for cell in self.queue.drain(..) {
            self.distances[cell.index()] = UNREACHED;
        }
        for origin in origins {
            self.distances[origin.index()] = 0;
            self.queue.push(origin);
        }
        let mut next = 0;
        while let Some(&cell) = self.queue.get(next) {
            let distance = self.distance(cell);
            if is_enough(cell, distance) {
                return;
            }
            for direction in Direction::ALL {
                let neighbour = board.step(cell, direction);
                if free.contains(neighbour) && self.distance(neighbour) == UNREACHED {
                    self.distances[neighbour.index()] = distance + 1;
                    self.queue.push(neighbour);
                }
            }
            next += 1;
        }
    }

    /// The steps to `cell` in the last walk, or [`UNREACHED`].
    #[inline]
    pub(super) fn distance(&self, cell: Cell) -> u32 {
        self.distances[cell.index()]
    }
}

/// Breadth-first search by whichever method is faster on this size of board.
pub(super) struct Walker<const N: usize> {
    /// On a small board: for each number of steps, the cells that are no further away.
    within: Vec<Bitboard<N>>,
    cells: CellWalker,
}

impl<const N: usize> Walker<N> {
    pub(super) fn new(board: &Board<N>) -> Self {
        Self {
            within: Vec::new(),
            cells: CellWalker::new(board.cells()),
        }
    }

    /// The cells of `free` that can be walked to from one of `origins`.
    #[inline]
    pub(super) fn walk(
        &mut self,
        board: &Board<N>,
        free: &Bitboard<N>,
        origins: Bitboard<N>,
    ) -> Bitboard<N> {
        if const { N > LOCKSTEP_WORDS } {
            self.cells.walk(board, free, origins, |_, _| false);
            return self.cells.queue.iter().copied().collect();
        }
        self.within.clear();
        let mut reach = origins;
        loop {
            self.within.push(reach);
            let grown = (reach | board.beside(&reach)) & *free;
            if grown == reach {
                return reach;
            }
            reach = grown;
        }
    }

    /// The steps to `cell`, which the last walk must have reached.
    #[inline]
    pub(super) fn distance(&self, cell: Cell) -> u32 {
        if const { N > LOCKSTEP_WORDS } {
            return self.cells.distance(cell);
        }
        self.within.partition_point(|cells| !cells.contains(cell)) as u32
    }
}
