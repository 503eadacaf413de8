//! A map's terrain, and places on it.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use xxhash_rust::xxh3::Xxh3;

/// The most rows or columns. Exact lengths rely on a map having at most 2^26 cells.
pub(crate) const MAX_SIDE: usize = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum CellKind {
    Blocked = 0,
    Land = 1,
    /// Can be crossed and left, but not entered from land.
    Water = 2,
}

/// How many cells a step may lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Neighbours {
    Four = 4,
    Eight = 8,
}

/// A cell, counted from 1 at the top left, or the difference of two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Point {
    pub(crate) row: i16,
    pub(crate) column: i16,
}

impl Point {
    #[inline]
    pub(crate) const fn new(row: i16, column: i16) -> Self {
        Self { row, column }
    }

    /// One step that way.
    #[inline]
    pub(crate) fn signum(self) -> Self {
        Self::new(self.row.signum(), self.column.signum())
    }

    /// The smaller and the larger of the two extents.
    #[inline]
    pub(crate) fn extents(self) -> (i16, i16) {
        let (rows, columns) = (self.row.abs(), self.column.abs());
        (rows.min(columns), rows.max(columns))
    }
}

impl Add for Point {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.row + other.row, self.column + other.column)
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.row - other.row, self.column - other.column)
    }
}

impl Mul<i16> for Point {
    type Output = Self;
    #[inline]
    fn mul(self, times: i16) -> Self {
        Self::new(self.row * times, self.column * times)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.column)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Map {
    width: usize,
    /// Row by row inside a blocked border, so a step off the map needs no test of its own.
    cells: Vec<CellKind>,
}

impl Map {
    /// A map with no rows yet.
    pub(crate) fn new(width: usize) -> Self {
        Self {
            width,
            cells: vec![CellKind::Blocked; 2 * (width + 2)],
        }
    }

    pub(crate) fn push_row(&mut self, row: &[CellKind]) {
        let start = self.cells.len() - self.width - 1;
        self.cells[start..start + self.width].copy_from_slice(row);
        self.cells
            .resize(self.cells.len() + self.width + 2, CellKind::Blocked);
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn height(&self) -> usize {
        self.cells.len() / (self.width + 2) - 2
    }

    /// The terrain of a cell of the map or of its border.
    #[inline]
    pub(crate) fn at(&self, point: Point) -> CellKind {
        self.cells[point.row as usize * (self.width + 2) + point.column as usize]
    }

    /// Every row, the border included.
    pub(crate) fn bordered_rows(&self) -> impl Iterator<Item = &[CellKind]> {
        self.cells.chunks(self.width + 2)
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = Point> {
        (1..=self.height() as i16)
            .flat_map(|row| (1..=self.width as i16).map(move |column| Point::new(row, column)))
    }

    /// A hash of the terrain. It enters fingerprints, so it may never change.
    pub(crate) fn digest(&self) -> u128 {
        let mut hasher = Xxh3::new();
        hasher.update(&(self.width as u64).to_le_bytes());
        for row in self.bordered_rows() {
            let bytes: Vec<u8> = row.iter().map(|&terrain| terrain as u8).collect();
            hasher.update(&bytes);
        }
        hasher.digest128()
    }
}
