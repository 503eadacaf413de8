//! The nodes of the contracted graph, and what its arcs stand for.

use super::super::super::map::Point;

/// A corner's number in the contracted graph.
pub(super) type Node = u32;

/// What an arc stands for: one leg, or a shortcut's number from 1, doubled, plus 1 if it is walked backwards.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Way(pub(super) u32);

impl Way {
    pub(super) const LEG: Self = Self(0);

    /// The shortcut of this number, walked forwards.
    pub(super) fn along(shortcut: usize) -> Self {
        Self(2 * (shortcut as u32 + 1))
    }

    pub(super) fn reversed(self) -> Self {
        Self(self.0 ^ 1)
    }

    pub(super) fn shortcut(self) -> Option<usize> {
        (self.0 as usize / 2).checked_sub(1)
    }
}

/// An arc that replaces two, which met at `middle`.
pub(super) struct Shortcut {
    pub(super) middle: Point,
    pub(super) halves: [Way; 2],
}
