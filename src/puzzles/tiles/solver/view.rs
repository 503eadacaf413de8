//! A second look at the same tables. A square board that is reflected in a diagonal, with its tiles
//! renamed to match, is as far from the goal as before, provided that the goal's blank lies on that
//! diagonal. Its tiles fall into other groups, so it often has the higher bound.

use super::patterns::MAX_CELLS;
use crate::puzzles::tiles::board::{BLANK, Board, Shape, Tile, blank};

/// The board as the tables are to see it.
pub(super) struct View {
    /// By cell: where it appears.
    pub(super) cells: [u8; MAX_CELLS],
    /// By tile: what it appears as.
    pub(super) tiles: [Tile; MAX_CELLS],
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
        let (mut cells, mut tiles) = ([0; MAX_CELLS], [BLANK; MAX_CELLS]);
        for (cell, &tile) in board.goal.iter().enumerate() {
            cells[cell] = image(cell) as u8;
            tiles[usize::from(tile)] = board.goal[image(cell)];
        }
        Self { cells, tiles }
    }
}
