//! How the tables see a board. It is reflected so that the goal's blank lies toward the top left,
//! which lets goals that are mirror images share their tables.
//!
//! A square board can also be reflected in its diagonal. It is as far from the goal as before, but
//! its tiles fall into other groups, so it often has the higher bound. The idea is from Culberson
//! and Schaeffer, "Pattern databases" (1998).

use crate::bitboard::Direction;
use crate::puzzles::tiles::board::{Board, Shape, blank};

#[derive(Clone, Copy)]
pub(super) struct View {
    shape: Shape,
    /// Whether rows and columns are exchanged.
    is_mirrored: bool,
    /// Whether the rows, and the columns, are then put in reverse order.
    is_reversed: [bool; 2],
    /// Where the goal's blank appears.
    pub(super) hole: usize,
}

impl View {
    /// The plain view, and then the mirrored one if `mirror` asks for it and the board is square.
    pub(super) fn all(board: &Board, mirror: bool) -> Vec<Self> {
        let has_mirror = mirror && board.shape.width == board.shape.height;
        let mirrored = has_mirror.then(|| Self::new(board, true));
        [Self::new(board, false)]
            .into_iter()
            .chain(mirrored)
            .collect()
    }

    fn new(board: &Board, is_mirrored: bool) -> Self {
        let (shape, hole) = (board.shape, blank(&board.goal));
        let mut view = Self {
            shape,
            is_mirrored,
            is_reversed: [false; 2],
            hole,
        };
        let (row, column) = shape.row_column(view.cell(hole));
        // A blank in the middle row goes to the right, since that part of the row belongs to the
        // first half of a partition.
        let is_middle = 2 * row + 1 == shape.height;
        let turns = match is_middle {
            true => 2 * column + 1 < shape.width,
            false => 2 * column >= shape.width,
        };
        view.is_reversed = [2 * row >= shape.height, turns];
        view.hole = view.cell(hole);
        view
    }

    /// Where `cell` appears.
    pub(super) fn cell(self, cell: usize) -> usize {
        let (Shape { width, height }, (row, column)) = (self.shape, self.shape.row_column(cell));
        let (row, column) = match self.is_mirrored {
            true => (column, row),
            false => (row, column),
        };
        let along = |at, len: usize, axis: usize| match self.is_reversed[axis] {
            true => len - 1 - at,
            false => at,
        };
        along(row, height, 0) * width + along(column, width, 1)
    }

    /// Which way `step` appears to go.
    pub(super) fn step(self, step: Direction) -> Direction {
        // The low bit of an index is the sense, and the high bit the axis.
        let index = step.index() ^ (2 * usize::from(self.is_mirrored));
        Direction::ALL[index ^ usize::from(self.is_reversed[index / 2])]
    }
}
