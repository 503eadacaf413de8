//! How far it is to the next marked cell, 64 cells at a look. The map is kept in four
//! orientations, so that every heading reads towards higher bits.

use super::super::map::Point;
use super::bitmap::Bitmap;

/// The straight directions, clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    East,
    South,
    West,
    North,
}

impl Heading {
    pub(super) const ALL: [Self; 4] = [Self::East, Self::South, Self::West, Self::North];

    #[inline]
    pub(super) fn step(self) -> Point {
        const STEPS: [Point; 4] = [
            Point::new(0, 1),
            Point::new(1, 0),
            Point::new(0, -1),
            Point::new(-1, 0),
        ];
        STEPS[self as usize]
    }

    #[inline]
    pub(super) fn right(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    #[inline]
    pub(super) fn left(self) -> Self {
        Self::ALL[(self as usize + 3) % 4]
    }
}

/// A cell's bit is `origin + row·per_row + column·per_column`.
struct Lane {
    words: Vec<u64>,
    origin: isize,
    per_row: isize,
    per_column: isize,
}

pub(super) struct Lanes([Lane; 4]);

impl Lanes {
    /// `marks` gets `bitmap` turned so that the heading points east, and returns where a run stops.
    /// That must include the border.
    pub(super) fn new(bitmap: &Bitmap, marks: impl Fn(Bitmap) -> Bitmap) -> Self {
        let turned = bitmap.transposed();
        let (width, height) = (64 * bitmap.stride as isize, bitmap.rows() as isize);
        let last = width * height - 1;
        let lane = |bitmap, origin, per_row, per_column| Lane {
            words: marks(bitmap).words,
            origin,
            per_row,
            per_column,
        };
        let north = lane(turned.reversed(), last, -1, -height);
        Self([
            lane(bitmap.clone(), 0, width, 1),
            lane(turned, 0, 1, height),
            lane(bitmap.reversed(), last, -width, -1),
            north,
        ])
    }

    /// The steps from `point` to the first mark beyond it.
    #[inline]
    pub(super) fn run(&self, point: Point, heading: Heading) -> i16 {
        let lane = &self.0[heading as usize];
        let offset =
            isize::from(point.row) * lane.per_row + isize::from(point.column) * lane.per_column;
        let bit = (lane.origin + offset) as usize;
        let mut at = bit / 64;
        let mut word = lane.words[at] & (!1 << (bit % 64));
        while word == 0 {
            at += 1;
            word = lane.words[at];
        }
        (at * 64 + word.trailing_zeros() as usize - bit) as i16
    }
}

/// Whether the diagonal step from `point` between two headings at right angles is free.
#[inline]
pub(super) fn may_cross(obstacles: &Bitmap, point: Point, one: Point, other: Point) -> bool {
    !(obstacles.has(point + one)
        | obstacles.has(point + other)
        | obstacles.has(point + one + other))
}
