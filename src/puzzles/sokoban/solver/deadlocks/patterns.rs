//! Learnt deadlocks.
//!
//! More boxes never help. So once a few boxes are proved dead with the player in some region, every
//! position that holds those boxes, with the player there, is dead as well.

use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::Board;

/// How many patterns a cell keeps. More catch more, and slow every move onto the cell.
const PATTERNS_A_CELL: usize = 96;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pattern<const N: usize> {
    pub(super) boxes: Bitboard<N>,
    pub(super) reach: Bitboard<N>,
}

impl<const N: usize> Pattern<N> {
    /// Some of a position's boxes, where the player has `reach` among all of them.
    #[inline(always)]
    pub(super) fn new(board: &Board<N>, boxes: Bitboard<N>, reach: &Bitboard<N>) -> Self {
        Self {
            boxes,
            reach: board.flood(*reach, &(board.floor - boxes)),
        }
    }
}

/// For each cell, the patterns with a box on it, the most useful first. A position can come to match
/// a pattern only by a move onto one of its cells.
#[derive(Debug)]
pub(super) struct Patterns<const N: usize> {
    by_cell: Vec<Vec<Pattern<N>>>,
}

impl<const N: usize> Patterns<N> {
    pub(super) fn new(cells: usize) -> Self {
        Self {
            by_cell: vec![Vec::new(); cells],
        }
    }

    /// Returns the bytes by which the lists grew.
    pub(super) fn add(&mut self, pattern: &Pattern<N>) -> usize {
        let mut grown = 0;
        for cell in pattern.boxes {
            let list = &mut self.by_cell[cell.index()];
            let before = list.capacity();
            list.retain(|old| {
                !(pattern.boxes.is_subset(&old.boxes) && old.reach.is_subset(&pattern.reach))
            });
            list.truncate(PATTERNS_A_CELL - 1);
            list.insert(list.len() / 2, *pattern);
            grown += list.capacity() - before;
        }
        grown * size_of::<Pattern<N>>()
    }

    #[inline(always)]
    pub(super) fn matches(&mut self, boxes: &Bitboard<N>, player: Cell, moved: Cell) -> bool {
        let list = &mut self.by_cell[moved.index()];
        for (at, pattern) in list.iter().enumerate() {
            if pattern.boxes.is_subset(boxes) && pattern.reach.contains(player) {
                list.swap(at, at / 2);
                return true;
            }
        }
        false
    }
}
