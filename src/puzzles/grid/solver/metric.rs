//! Exact lengths in integers.
//!
//! A path of `a` straight and `b` diagonal steps is `a + b√2` long. Let `p/q` be a convergent of
//! √2: no fraction with a smaller denominator lies between the two. So `a·q + b·p` orders paths of
//! fewer than `q` diagonal steps exactly as their true lengths do, ties included.

use super::super::map::{Neighbours, Point};

/// The prices of a straight and of a diagonal step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Metric<T> {
    pub(super) straight: T,
    pub(super) diagonal: T,
}

impl<T: Copy + From<u16> + std::ops::Add<Output = T> + std::ops::Mul<Output = T>> Metric<T> {
    /// As corners may not be cut, a diagonal step is possible just where both ways round it are. So
    /// four neighbours are eight with a diagonal at the price of two steps.
    fn new(neighbours: Neighbours, q: T, p: T) -> Self {
        Self {
            straight: q,
            diagonal: match neighbours {
                Neighbours::Four => q + q,
                Neighbours::Eight => p,
            },
        }
    }

    /// The length on an empty map, which is a lower bound on any other.
    #[inline]
    pub(super) fn between(self, from: Point, to: Point) -> T {
        let (short, long) = (to - from).extents();
        T::from(short as u16) * self.diagonal + T::from((long - short) as u16) * self.straight
    }
}

impl Metric<u64> {
    /// Exact on every map: `q` exceeds the number of cells.
    pub(super) fn wide(neighbours: Neighbours) -> Self {
        Self::new(neighbours, 93_222_358, 131_836_323)
    }
}

const NARROW_Q: u32 = 33_461;
const NARROW_P: u32 = 47_321;
/// A narrow length below this, 47,321 straight steps, has fewer than `q` diagonals and so is exact.
/// Longer ones are all recorded as this, which also lets two be added without overflow.
pub(super) const HORIZON: u32 = NARROW_P * NARROW_Q;

impl Metric<u32> {
    /// Exact up to [`HORIZON`], in tables of half the size.
    pub(super) fn narrow(neighbours: Neighbours) -> Self {
        Self::new(neighbours, NARROW_Q, NARROW_P)
    }
}

/// The sum of two narrow lengths.
#[inline]
pub(super) fn join(first: u32, second: u32) -> u32 {
    (first + second).min(HORIZON)
}

/// Where a leg turns: every leg runs diagonally first, then straight.
#[inline]
pub(super) fn elbow(from: Point, to: Point) -> Point {
    from + (to - from).signum() * (to - from).extents().0
}

#[cfg(test)]
mod tests {
    use super::super::super::map::MAX_SIDE;
    use super::*;

    #[test]
    fn both_metrics_are_convergents_of_the_square_root_of_two() {
        let wide = Metric::wide(Neighbours::Eight);
        let narrow = (u64::from(NARROW_P), u64::from(NARROW_Q));
        for (p, q) in [(wide.diagonal, wide.straight), narrow] {
            assert_eq!((p * p).abs_diff(2 * q * q), 1);
        }
        assert!(wide.straight > (MAX_SIDE * MAX_SIDE) as u64);
    }
}
