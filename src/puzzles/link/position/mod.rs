//! A board in play: removing pairs, and letting tiles fall.

mod pair_finder;

use super::board::{Board, Cell, EMPTY, Kind, Pair};
use super::occupancy::Occupancy;
pub(super) use pair_finder::PairFinder;

/// What stands round a board without a border.
const WALL: Kind = Kind::MAX;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tile {
    /// As [`Board::dense_kinds`] numbers them.
    pub(super) kind: Kind,
    /// Its place in [`Board::kinds`], where it started.
    pub(super) origin: u32,
}

const GAP: Tile = Tile {
    kind: EMPTY,
    origin: NONE,
};

#[derive(Clone, Debug)]
pub(super) struct Position {
    /// Column by column, the border included, so that falling is one copy.
    tiles: Vec<Tile>,
    stride: usize,
    /// No tile of a column stands above this row.
    tops: Vec<u16>,
    /// How many tiles of each kind remain, and how many in all.
    counts: Vec<u32>,
    remaining: usize,
    occupancy: Occupancy,
    gravity: bool,
    /// Whether tiles may hang over gaps. They fall with the first removal.
    is_fresh: bool,
}

impl Position {
    /// Generously, what a position and a [`PairFinder`] hold for each cell.
    pub(super) const CELL_BYTES: usize = 80;

    pub(super) fn new(board: &Board) -> Self {
        let (kinds, stride) = (board.dense_kinds(), board.height() + 2);
        let outside = Tile {
            kind: if board.border { EMPTY } else { WALL },
            ..GAP
        };
        let mut position = Self {
            tiles: vec![outside; stride * (board.width + 2)],
            stride,
            tops: vec![1; board.width + 1],
            counts: vec![0; kinds.iter().max().map_or(0, |&most| most as usize + 1)],
            remaining: kinds.iter().filter(|&&kind| kind != EMPTY).count(),
            occupancy: Occupancy::new(board),
            gravity: board.gravity,
            is_fresh: true,
        };
        for (origin, kind) in (0..).zip(kinds) {
            let at = position.index(board.cell(origin as usize));
            position.tiles[at] = Tile { kind, origin };
            position.counts[kind as usize] += 1;
        }
        position
    }

    #[inline]
    fn index(&self, cell: Cell) -> usize {
        usize::from(cell.column) * self.stride + usize::from(cell.row)
    }

    pub(super) fn width(&self) -> usize {
        self.tops.len() - 1
    }

    #[inline]
    pub(super) fn tile(&self, cell: Cell) -> Tile {
        self.tiles[self.index(cell)]
    }

    /// The kind now on `cell`, as the starting `board` numbers it.
    pub(super) fn kind_on(&self, cell: Cell, board: &Board) -> Kind {
        match self.tile(cell) {
            Tile { kind: EMPTY, .. } => EMPTY,
            tile => board.kinds[tile.origin as usize],
        }
    }

    pub(super) fn occupancy(&self) -> &Occupancy {
        &self.occupancy
    }

    pub(super) fn remaining(&self) -> usize {
        self.remaining
    }

    pub(super) fn count(&self, kind: Kind) -> u32 {
        self.counts[kind as usize]
    }

    /// The highest tile of a column, under gravity and after the first removal.
    pub(super) fn top(&self, column: u16) -> Cell {
        let row = self.tops[usize::from(column)];
        Cell { row, column }
    }

    /// Takes two tiles away, and returns them, the upper first.
    pub(super) fn remove(&mut self, [a, b]: Pair) -> [Tile; 2] {
        // Taking the upper tile first leaves the lower where it was.
        let removed = [a.min(b), a.max(b)].map(|cell| self.take(cell));
        if std::mem::take(&mut self.is_fresh) && self.gravity {
            (1..=self.width()).for_each(|column| self.settle(column));
        }
        removed
    }

    #[inline]
    fn take(&mut self, cell: Cell) -> Tile {
        let (at, tile) = (self.index(cell), self.tile(cell));
        let mut vacated = cell;
        if self.gravity && !self.is_fresh {
            vacated = self.top(cell.column);
            self.tops[usize::from(cell.column)] += 1;
        }
        let top = self.index(vacated);
        self.tiles.copy_within(top..at, top + 1);
        self.tiles[top] = GAP;
        self.occupancy.flip(vacated);
        self.counts[tile.kind as usize] -= 1;
        self.remaining -= 1;
        tile
    }

    /// Undoes the latest [`Self::remove`] under gravity, unless that was the first.
    pub(super) fn put_back(&mut self, [a, b]: Pair, [upper, lower]: [Tile; 2]) {
        for (cell, tile) in [(a.max(b), lower), (a.min(b), upper)] {
            self.tops[usize::from(cell.column)] -= 1;
            let filled = self.top(cell.column);
            let (top, at) = (self.index(filled), self.index(cell));
            self.tiles.copy_within(top + 1..=at, top);
            self.tiles[at] = tile;
            self.occupancy.flip(filled);
            self.counts[tile.kind as usize] += 1;
            self.remaining += 1;
        }
    }

    fn settle(&mut self, column: usize) {
        let (start, mut top) = (column * self.stride, self.stride - 1);
        for row in (1..self.stride - 1).rev() {
            if self.tiles[start + row].kind != EMPTY {
                top -= 1;
                self.tiles.swap(start + row, start + top);
                if row != top {
                    self.occupancy.flip(Cell::new(row, column));
                    self.occupancy.flip(Cell::new(top, column));
                }
            }
        }
        self.tops[column] = top as u16;
    }
}
