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
    by_cell: Vec<List<N>>,
}

#[derive(Clone, Debug, Default)]
struct List<const N: usize> {
    patterns: Vec<Pattern<N>>,
    /// Each pattern's boxes [folded](Bitboard::folded), which rules most out at one word each.
    folds: Vec<u64>,
}

impl<const N: usize> List<N> {
    fn bytes(&self) -> usize {
        self.patterns.capacity() * size_of::<Pattern<N>>()
            + self.folds.capacity() * size_of::<u64>()
    }
}

impl<const N: usize> Patterns<N> {
    pub(super) fn new(cells: usize) -> Self {
        Self {
            by_cell: vec![List::default(); cells],
        }
    }

    /// Returns the bytes by which the lists grew.
    pub(super) fn add(&mut self, pattern: &Pattern<N>) -> usize {
        let mut grown = 0;
        for cell in pattern.boxes {
            let list = &mut self.by_cell[cell.index()];
            let before = list.bytes();
            let List { patterns, folds } = list;
            patterns.retain(|old| {
                !(pattern.boxes.is_subset(&old.boxes) && old.reach.is_subset(&pattern.reach))
            });
            patterns.truncate(PATTERNS_A_CELL - 1);
            patterns.insert(patterns.len() / 2, *pattern);
            folds.clear();
            folds.extend(patterns.iter().map(|pattern| pattern.boxes.folded()));
            grown += list.bytes() - before;
        }
        grown
    }

    #[inline(always)]
    pub(super) fn matches(&mut self, boxes: &Bitboard<N>, player: Cell, moved: Cell) -> bool {
        let List { patterns, folds } = &mut self.by_cell[moved.index()];
        let lacking = !boxes.folded();
        for (at, (fold, pattern)) in folds.iter().zip(&*patterns).enumerate() {
            if fold & lacking == 0
                && pattern.boxes.is_subset(boxes)
                && pattern.reach.contains(player)
            {
                patterns.swap(at, at / 2);
                folds.swap(at, at / 2);
                return true;
            }
        }
        false
    }
}
