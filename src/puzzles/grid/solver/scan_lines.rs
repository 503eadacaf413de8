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
struct ScanLine {
    words: Vec<u64>,
    origin: isize,
    per_row: isize,
    per_column: isize,
}

pub(super) struct ScanLines([ScanLine; 4]);

impl ScanLines {
    /// `marks` gets `bitmap` turned so that the heading points east, and returns where a run stops.
    /// That must include the border.
    pub(super) fn new(bitmap: &Bitmap, marks: impl Fn(Bitmap) -> Bitmap) -> Self {
        let turned = bitmap.transposed();
        let (width, height) = (64 * bitmap.stride as isize, bitmap.rows() as isize);
        let last = width * height - 1;
        let lane = |bitmap, origin, per_row, per_column| ScanLine {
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

    /// A probe at `point` that looks along `heading` and moves by `step`.
    #[inline(always)]
    pub(super) fn probe(&self, point: Point, heading: Heading, step: Point) -> Probe<'_> {
        let lane = &self.0[heading as usize];
        let bits = |by: Point| {
            isize::from(by.row) * lane.per_row + isize::from(by.column) * lane.per_column
        };
        Probe {
            words: &lane.words,
            bit: (lane.origin + bits(point)) as usize,
            step: bits(step),
        }
    }

    /// The steps from `point` to the first mark beyond it.
    #[inline(always)]
    pub(super) fn run(&self, point: Point, heading: Heading) -> i16 {
        self.probe(point, heading, heading.step()).moved().run() + 1
    }
}

#[derive(Clone, Copy)]
pub(super) struct Probe<'a> {
    words: &'a [u64],
    bit: usize,
    step: isize,
}

impl Probe<'_> {
    #[inline(always)]
    pub(super) fn moved(mut self) -> Self {
        self.bit = self.bit.wrapping_add_signed(self.step);
        self
    }

    /// The steps to the first mark; 0 on one.
    #[inline(always)]
    pub(super) fn run(self) -> i16 {
        let mut at = self.bit / 64;
        let mut word = self.words[at] & (!0 << (self.bit % 64));
        while word == 0 {
            at += 1;
            word = self.words[at];
        }
        (at * 64 + word.trailing_zeros() as usize - self.bit) as i16
    }
}

/// Whether the diagonal step from `point` between two headings at right angles is free.
#[inline(always)]
pub(super) fn may_cross(obstacles: &Bitmap, point: Point, one: Point, other: Point) -> bool {
    !(obstacles.has(point + one)
        | obstacles.has(point + other)
        | obstacles.has(point + one + other))
}
