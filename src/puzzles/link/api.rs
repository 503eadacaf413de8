//! Link boards (Lianliankan, Shisen-Sho): two equal tiles can be removed when a line of at most
//! three straight segments joins them through empty cells.
//!
//! ```
//! use puzzlemill::link::Board;
//! use puzzlemill::search::Budget;
//!
//! let mut board = Board::new(&[[1, 2, 1], [3, 2, 3]])?;
//!
//! // The line between the 1s passes over the top of the board.
//! let line = board.line((1, 1), (1, 3));
//! assert_eq!(line, Some(vec![(1, 1), (0, 1), (0, 3), (1, 3)]));
//! assert!(!board.clone().with_border(false).can_remove((1, 1), (1, 3)));
//!
//! let clearance = board.solve(&Budget::default())?.expect("it can be cleared");
//! for (first, second) in clearance {
//!     assert!(board.remove(first, second));
//! }
//! assert!(board.is_clear());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt;
use std::ops::ControlFlow;

use super::board::{self, EMPTY, MAX_GRID_SIDE, Pair};
use super::formats::boards;
use super::position::{PairFinder, Position};
use super::solver::{self, Switches};
use crate::search::{Budget, Limit};

/// A row and a column, from 1 at the top left. A line's corner on the border has row or column 0,
/// or one past the last.
pub type Cell = (usize, usize);

/// Why some rows are not a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are no cells, or more than 2,000 rows or columns.
    #[error("a board has from 1 to {MAX_GRID_SIDE} rows and columns")]
    Size,
    /// This row, counted from 1, is not as long as the first.
    #[error("row {0} is not as long as the first")]
    Ragged(usize),
}

/// A board in play. It prints as a `.link` file.
#[derive(Clone, Debug)]
pub struct Board {
    /// What `position` started from.
    start: board::Board,
    position: Position,
}

impl Board {
    /// A board with a border and no gravity. Equal numbers are equal tiles, and 0 is an empty cell.
    ///
    /// # Errors
    ///
    /// If the rows differ in length, or the size is out of range.
    pub fn new(rows: &[impl AsRef<[u32]>]) -> Result<Self, Error> {
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        if width == 0 || width.max(rows.len()) > MAX_GRID_SIDE {
            return Err(Error::Size);
        }
        if let Some(at) = rows.iter().position(|row| row.as_ref().len() != width) {
            return Err(Error::Ragged(at + 1));
        }
        Ok(Self::starting_from(board::Board {
            width,
            kinds: rows.iter().flat_map(AsRef::as_ref).copied().collect(),
            names: Vec::new(),
            border: true,
            gravity: false,
        }))
    }

    /// Sets whether a line may pass just outside the board.
    #[must_use]
    pub fn with_border(self, border: bool) -> Self {
        Self::starting_from(board::Board {
            border,
            ..self.now()
        })
    }

    /// Sets whether tiles fall after each removal.
    #[must_use]
    pub fn with_gravity(self, gravity: bool) -> Self {
        Self::starting_from(board::Board {
            gravity,
            ..self.now()
        })
    }

    /// The tile now on `cell`; `None` if that is empty or off the board.
    pub fn tile(&self, (row, column): Cell) -> Option<u32> {
        let cell = self.start.locate(row, column)?;
        Some(self.position.kind_on(cell, &self.start)).filter(|&kind| kind != EMPTY)
    }

    /// Whether no tile is left.
    pub fn is_clear(&self) -> bool {
        self.position.remaining() == 0
    }

    /// Whether the cells hold two equal tiles that a line joins.
    pub fn can_remove(&self, first: Cell, second: Cell) -> bool {
        self.removable(first, second).is_some()
    }

    /// The shortest line that removes two tiles, as its ends and corners in order. Of equally short
    /// lines it is one with the fewest corners.
    pub fn line(&self, first: Cell, second: Cell) -> Option<Vec<Cell>> {
        let line = self
            .position
            .occupancy()
            .shortest_line(self.removable(first, second)?)?;
        Some(line.into_iter().map(outward).collect())
    }

    /// Every pair that can be removed now, row by row. Some may spoil the board; the first pair of
    /// [`Self::solve`] is a hint that does not.
    pub fn pairs(&self) -> Vec<(Cell, Cell)> {
        let mut pairs = Vec::new();
        _ = PairFinder::default().for_each(&self.position, 0, |[a, b]| {
            pairs.push((outward(a.min(b)), outward(a.max(b))));
            ControlFlow::Continue(())
        });
        pairs.sort_unstable();
        pairs
    }

    /// Removes two tiles if the rules allow it, and says whether they did.
    pub fn remove(&mut self, first: Cell, second: Cell) -> bool {
        let pair = self.removable(first, second);
        pair.map(|pair| self.position.remove(pair)).is_some()
    }

    /// The pairs that clear the board, each as the board then stands, or `None` as a proof that
    /// nothing does.
    ///
    /// # Errors
    ///
    /// The limit of `budget` that was reached first.
    pub fn solve(&self, budget: &Budget) -> Result<Option<Vec<(Cell, Cell)>>, Limit> {
        let pairs = solver::clear(&self.now(), Switches::ALL, budget)?.ok();
        Ok(pairs.map(|pairs| {
            pairs
                .into_iter()
                .map(|[a, b]| (outward(a), outward(b)))
                .collect()
        }))
    }

    fn starting_from(start: board::Board) -> Self {
        let position = Position::new(&start);
        Self { start, position }
    }

    fn now(&self) -> board::Board {
        let start = &self.start;
        let kinds = (0..start.kinds.len()).map(|at| self.position.kind_on(start.cell(at), start));
        board::Board {
            kinds: kinds.collect(),
            names: Vec::new(),
            ..*start
        }
    }

    fn removable(&self, first: Cell, second: Cell) -> Option<Pair> {
        let locate = |(row, column)| self.start.locate(row, column);
        let pair = [locate(first)?, locate(second)?];
        let are_equal = self.tile(first)? == self.tile(second)?;
        (are_equal && self.position.occupancy().links(pair)).then_some(pair)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&boards::write(&self.now()))
    }
}

fn outward(cell: board::Cell) -> Cell {
    (cell.row.into(), cell.column.into())
}
