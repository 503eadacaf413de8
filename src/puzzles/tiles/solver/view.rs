//! A second look at the same tables. A square board that is reflected in a diagonal, with its tiles
//! renamed to match, is as far from the goal as before, provided that the goal's blank lies on that
//! diagonal. Its tiles fall into other groups, so it often has the higher bound. The idea is
//! from Culberson and Schaeffer, "Pattern databases" (1998).

use super::patterns::MAX_CELLS;
use crate::puzzles::tiles::board::{Board, Shape, blank};

/// The board as the tables are to see it.
pub(super) struct View {
    /// Where each cell appears.
    pub(super) cells: [u8; MAX_CELLS],
    /// Where the home of each tile appears.
    pub(super) homes: [u8; MAX_CELLS],
}

impl View {
    pub(super) fn plain(board: &Board) -> Self {
        Self::through(board, |cell| cell)
    }

    pub(super) fn mirrored(board: &Board) -> Option<Self> {
        let (Shape { width, height }, last) = (board.shape, board.shape.cells() - 1);
        let falling = |cell: usize| cell % width * width + cell / width;
        let hole = blank(&board.goal);
        match falling(hole) {
            _ if width != height => None,
            image if image == hole => Some(Self::through(board, falling)),
            image if last - image == hole => Some(Self::through(board, |c| last - falling(c))),
            _ => None,
        }
    }

    fn through(board: &Board, image: impl Fn(usize) -> usize) -> Self {
        let (mut cells, mut homes) = ([0; MAX_CELLS], [0; MAX_CELLS]);
        for (cell, &tile) in board.goal.iter().enumerate() {
            cells[cell] = image(cell) as u8;
            homes[usize::from(tile)] = image(cell) as u8;
        }
        Self { cells, homes }
    }
}
