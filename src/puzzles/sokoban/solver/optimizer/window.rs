//! Which of the next positions of a solution a placement of the boxes is most like.
//!
//! The *deviation* of a placement from a position is the number of its boxes that stand where that
//! position has none. A window holds 64 positions, one to each bit of a word, so the deviations from
//! all of them are counted at once, with one word for each binary digit of the counts.

use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::Step;

/// The most positions in a window.
pub(super) const WINDOW: usize = u64::BITS as usize;
/// The greatest deviation from the window's first position that can be asked about.
pub(super) const MAX_DEVIATION: usize = 12;
/// The binary digits of a count.
const DIGITS: usize = 5;
/// A window ends before this many boxes have moved, so that no count overflows.
const MAX_MOVED: usize = (1 << DIGITS) - MAX_DEVIATION - 3;

/// One count for each position of the window.
#[derive(Clone, Copy, Default)]
struct Counts([u64; DIGITS]);

impl Counts {
    #[inline]
    fn increment(&mut self, mut which: u64) {
        for digit in &mut self.0 {
            (*digit, which) = (*digit ^ which, *digit & which);
        }
    }

    #[inline]
    fn decrement(&mut self, mut which: u64) {
        for digit in &mut self.0 {
            (*digit, which) = (*digit ^ which, !*digit & which);
        }
    }

    #[inline]
    fn equal_to(&self, count: usize) -> u64 {
        let digits = self.0.iter().enumerate();
        digits.fold(!0, |equal, (at, digit)| {
            equal & (digit ^ (count as u64 >> at & 1).wrapping_sub(1))
        })
    }

    #[inline]
    fn least(&self, mut among: u64) -> usize {
        self.0.iter().rev().fold(0, |least, digit| {
            let zeros = among & !digit;
            among = if zeros == 0 { among } else { zeros };
            2 * least + usize::from(zeros == 0)
        })
    }
}

/// The positions of the window from which one placement deviates least, by one more, and by two more.
pub(super) struct Likeness {
    least: usize,
    positions: [u64; 3],
}

pub(super) struct Window<const N: usize> {
    /// The boxes of the first position.
    first: Bitboard<N>,
    /// For each cell, the positions that have no box on it.
    vacant: Vec<u64>,
    /// The cells whose box comes or goes within the window.
    changing: Vec<Cell>,
    /// The positions that the window has.
    valid: u64,
    /// The deviations of the first position.
    counts: Counts,
}

impl<const N: usize> Window<N> {
    pub(super) fn new(cells: usize) -> Self {
        Self {
            first: Bitboard::EMPTY,
            vacant: vec![!0; cells],
            changing: Vec::new(),
            valid: 0,
            counts: Counts::default(),
        }
    }

    /// Moves the window to the position with `boxes`, from which the solution makes `steps`.
    pub(super) fn place(&mut self, boxes: &Bitboard<N>, steps: &[Step]) {
        for cell in self.changing.drain(..).chain(self.first ^ *boxes) {
            self.vacant[cell.index()] = if boxes.contains(cell) { 0 } else { !0 };
        }
        (self.first, self.valid, self.counts) = (*boxes, 1, Counts::default());
        for (step, at) in steps.iter().zip(1..WINDOW) {
            let later = !0 << at;
            let mut counts = self.counts;
            if boxes.contains(step.from) {
                counts.increment(later);
            }
            if boxes.contains(step.to) {
                counts.decrement(later);
            }
            if counts.equal_to(MAX_MOVED) != 0 {
                break;
            }
            for cell in [step.from, step.to] {
                self.vacant[cell.index()] ^= later;
                self.changing.push(cell);
            }
            (self.counts, self.valid) = (counts, self.valid | 1 << at);
        }
    }

    #[inline]
    pub(super) fn likeness(&self, boxes: &Bitboard<N>) -> Likeness {
        let mut counts = self.counts;
        for (gone, come) in (self.first - *boxes).into_iter().zip(*boxes - self.first) {
            counts.decrement(self.vacant[gone.index()]);
            counts.increment(self.vacant[come.index()]);
        }
        let least = counts.least(self.valid);
        Likeness {
            least,
            positions: [0, 1, 2].map(|more| counts.equal_to(least + more) & self.valid),
        }
    }

    /// The least deviation once a box has gone `from` one cell `to` another, and the positions with it.
    #[inline]
    pub(super) fn nearest(&self, before: &Likeness, from: Cell, to: Cell) -> (usize, u64) {
        let (left, entered) = (self.vacant[from.index()], self.vacant[to.index()]);
        let (fewer, same) = (left & !entered, !(left ^ entered));
        let [best, second, third] = before.positions;
        let closer = best & fewer;
        let level = best & same | second & fewer;
        let further = best | second & same | third & fewer;
        let (deviation, positions) = match level {
            0 => (before.least + 1, further),
            _ => (before.least, level),
        };
        match closer {
            0 => (deviation, positions),
            _ => (before.least - 1, closer),
        }
    }
}
