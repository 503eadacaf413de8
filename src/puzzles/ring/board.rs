//! A grid with holes, and the kind of line that must fill it.

use crate::bitboard::Direction;
use crate::family::{Fingerprint, Fingerprinter};

/// The most rows, and the most columns.
pub(super) const MAX_SIDE: usize = 512;

/// A cell's position, row by row from the top left.
pub(super) type Cell = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Path,
    Cycle,
}

impl Kind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Path => "path",
            Self::Cycle => "cycle",
        }
    }

    /// The kind that a value of the `kind` rule names.
    pub(super) fn named(name: &str) -> Self {
        if name == Self::Cycle.name() {
            Self::Cycle
        } else {
            Self::Path
        }
    }
}

/// Has at least one open cell. `start` and `end` are different open cells, and a cycle has no `end`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Board {
    pub(super) kind: Kind,
    pub(super) width: usize,
    pub(super) open: Vec<bool>,
    pub(super) start: Option<Cell>,
    pub(super) end: Option<Cell>,
}

impl Board {
    /// A board with no holes and no fixed ends.
    pub(super) fn full(kind: Kind, width: usize, height: usize) -> Self {
        Self {
            kind,
            width,
            open: vec![true; width * height],
            start: None,
            end: None,
        }
    }

    pub(super) fn height(&self) -> usize {
        self.open.len() / self.width
    }

    pub(super) fn open_cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.open.len()).filter(|&cell| self.open[cell])
    }

    /// The cell one step away, open or not.
    #[inline]
    pub(super) fn step(&self, cell: Cell, direction: Direction) -> Option<Cell> {
        match direction {
            Direction::Up => cell.checked_sub(self.width),
            Direction::Down => Some(cell + self.width).filter(|&next| next < self.open.len()),
            Direction::Left => (!cell.is_multiple_of(self.width)).then(|| cell - 1),
            Direction::Right => Some(cell + 1).filter(|next| !next.is_multiple_of(self.width)),
        }
    }

    /// The step from a cell to a neighbour of it.
    pub(super) fn direction(&self, from: Cell, to: Cell) -> Direction {
        match (from.abs_diff(to) == self.width, from < to) {
            (true, false) => Direction::Up,
            (true, true) => Direction::Down,
            (false, false) => Direction::Left,
            (false, true) => Direction::Right,
        }
    }

    pub(super) fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        Direction::ALL
            .into_iter()
            .filter_map(move |direction| self.step(cell, direction))
            .filter(|&next| self.open[next])
    }

    /// 0 or 1, as on a chessboard. Every step changes it.
    pub(super) fn colour(&self, cell: Cell) -> usize {
        (cell / self.width + cell % self.width) % 2
    }

    /// The cells at which the line has to end.
    pub(super) fn fixed_ends(&self) -> impl Iterator<Item = Cell> {
        let ends = self.start.into_iter().chain(self.end);
        ends.filter(|_| self.kind == Kind::Path)
    }

    pub(super) fn is_fixed_end(&self, cell: Cell) -> bool {
        self.fixed_ends().any(|end| end == cell)
    }

    /// `row,column`, from 1.
    pub(super) fn place(&self, cell: Cell) -> String {
        format!("{},{}", cell / self.width + 1, cell % self.width + 1)
    }

    /// A solution in the family's notation. `line` may run either way and, for a cycle, from any cell.
    pub(super) fn notation(&self, mut line: Vec<Cell>) -> String {
        if self.kind == Kind::Cycle {
            let first = line.iter().position(|&cell| Some(cell) == self.start);
            line.rotate_left(first.unwrap_or(0));
            line.push(line[0]);
        } else if line.last() == self.start.as_ref() || line.first() == self.end.as_ref() {
            line.reverse();
        }
        let steps = line.windows(2).map(|pair| self.direction(pair[0], pair[1]));
        let letters: String = steps.map(Direction::letter).collect();
        format!("{}:{letters}", self.place(line[0]))
    }

    pub(super) fn fingerprint(&self) -> Fingerprint {
        let mark = |cell: Option<Cell>| cell.map_or(0, |cell| cell as u64 + 1);
        let open: Vec<u8> = self.open.iter().map(|&open| u8::from(open)).collect();
        Fingerprinter::new("ring")
            .bytes(self.kind.name().as_bytes())
            .number(self.width as u64)
            .bytes(&open)
            .number(mark(self.start))
            .number(mark(self.end))
            .finish()
    }
}
