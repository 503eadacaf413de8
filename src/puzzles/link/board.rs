//! A board of tiles and the rules it is played under.

use std::fmt;

use rustc_hash::FxHashMap;

use crate::family::{Fingerprint, Fingerprinter};

/// The longest side of a board that is to be cleared.
pub(super) const MAX_BOARD_SIDE: usize = 255;
/// The longest side of a grid that is only asked about pairs.
pub(super) const MAX_GRID_SIDE: usize = 2_000;

/// Tiles of one kind are equal.
pub(super) type Kind = u32;
pub(super) const EMPTY: Kind = 0;

/// Counts from 1, so the border is rows and columns 0, and those just past the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Cell {
    pub(super) row: u16,
    pub(super) column: u16,
}

impl Cell {
    pub(super) fn new(row: usize, column: usize) -> Self {
        Self {
            row: row as u16,
            column: column as u16,
        }
    }

    pub(super) fn distance(self, other: Self) -> u16 {
        self.row.abs_diff(other.row) + self.column.abs_diff(other.column)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.column)
    }
}

/// Two tiles to remove, where they stand at that moment.
pub(super) type Pair = [Cell; 2];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Board {
    pub(super) width: usize,
    /// Row by row.
    pub(super) kinds: Vec<Kind>,
    /// What kinds 1, 2... are called. Without names they go by their numbers.
    pub(super) names: Vec<String>,
    /// Whether a line may pass just outside the board.
    pub(super) border: bool,
    pub(super) gravity: bool,
}

impl Board {
    pub(super) fn height(&self) -> usize {
        self.kinds.len() / self.width
    }

    pub(super) fn cell(&self, index: usize) -> Cell {
        Cell::new(index / self.width + 1, index % self.width + 1)
    }

    pub(super) fn index(&self, cell: Cell) -> usize {
        (usize::from(cell.row) - 1) * self.width + usize::from(cell.column) - 1
    }

    /// The cell at `row` and `column`, if that is on the board.
    pub(super) fn locate(&self, row: usize, column: usize) -> Option<Cell> {
        ((1..=self.height()).contains(&row) && (1..=self.width).contains(&column))
            .then(|| Cell::new(row, column))
    }

    pub(super) fn kind(&self, cell: Cell) -> Kind {
        self.kinds[self.index(cell)]
    }

    pub(super) fn name(&self, kind: Kind) -> String {
        match kind.checked_sub(1).map(|at| self.names.get(at as usize)) {
            None => ".".to_owned(),
            Some(None) => kind.to_string(),
            Some(Some(name)) => name.clone(),
        }
    }

    /// [`Self::kinds`] numbered 1, 2... in the order in which they first appear.
    pub(super) fn dense_kinds(&self) -> Vec<Kind> {
        let mut numbers = FxHashMap::with_capacity_and_hasher(64, Default::default());
        numbers.insert(EMPTY, EMPTY);
        let dense = self.kinds.iter().map(|&kind| {
            let next = numbers.len() as Kind;
            *numbers.entry(kind).or_insert(next)
        });
        dense.collect()
    }

    /// Names decide nothing, so they are left out.
    pub(super) fn identity(&self) -> Fingerprint {
        self.feed(Fingerprinter::new("link")).finish()
    }

    pub(super) fn feed(&self, print: Fingerprinter) -> Fingerprinter {
        print
            .number(self.width as u64)
            .number(self.border.into())
            .number(self.gravity.into())
            .numbers(self.dense_kinds().into_iter().map(u64::from))
    }
}
