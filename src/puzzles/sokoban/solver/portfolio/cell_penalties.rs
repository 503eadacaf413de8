//! Guided local search (Voudouris and Tsang, 1999) over the cells of the board. A cell that searches
//! keep leaving wrong grows dearer, until one of them mends it first.

use crate::bitboard::{Bitboard, Cell};

const MAX_PENALTY: u8 = 31;

/// For each cell, what it costs to leave it unlike the board aimed at.
#[derive(Clone, Debug, Default)]
pub(super) struct CellPenalties(Vec<u8>);

impl CellPenalties {
    pub(super) const NONE: &'static Self = &Self(Vec::new());

    /// Makes each cell of `wrong` dearer.
    pub(super) fn raise<const N: usize>(&mut self, wrong: &Bitboard<N>) {
        for cell in *wrong {
            self.0.resize(self.0.len().max(cell.index() + 1), 0);
            self.0[cell.index()] = MAX_PENALTY.min(self.0[cell.index()] + 1);
        }
    }

    /// Forgets a part of what has been learnt.
    pub(super) fn decay(&mut self) {
        self.0.iter_mut().for_each(|it| *it = *it * 3 / 4);
    }

    /// What a box on `cell` costs, from 0 up. It is less on a cell where the board aimed at has one.
    pub(super) fn of_box(&self, cell: Cell, is_target: bool) -> u8 {
        let penalty = self.0.get(cell.index()).copied().unwrap_or(0);
        match is_target {
            true => MAX_PENALTY - penalty,
            false => MAX_PENALTY + penalty,
        }
    }
}
