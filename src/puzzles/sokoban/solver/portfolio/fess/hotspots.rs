//! Counts hotspots: boxes off the goals that keep some other box from every goal.

use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::Board;
use crate::puzzles::sokoban::solver::portfolio::cell_features::CellFeatures;

/// The hotspots among some boxes.
#[derive(Clone, Copy)]
struct Count<const N: usize> {
    hotspots: Bitboard<N>,
    /// Where one more box would be cut off by a box that is no hotspot yet.
    shaded: Bitboard<N>,
}

pub(super) struct Hotspots<'a, const N: usize> {
    /// For each cell, those from which a box there keeps another from every goal.
    shadows: &'a [Bitboard<N>],
    /// The cells off the goals that have a shadow.
    blockers: Bitboard<N>,
    loaded: Count<N>,
    /// The boxes without which more than their own part of the count changes.
    critical: Bitboard<N>,
    /// [`Count::shaded`] without the lifted box.
    shaded: Bitboard<N>,
}

impl<'a, const N: usize> Hotspots<'a, N> {
    pub(super) fn new(board: &Board<N>, features: &'a CellFeatures<N>) -> Self {
        let (shadows, empty) = (&features.shadows[..], Bitboard::EMPTY);
        let has_shadow = |cell: &Cell| {
            shadows
                .get(cell.index())
                .is_some_and(|shadow| !shadow.is_empty())
        };
        Self {
            shadows,
            blockers: (board.floor - board.goals)
                .into_iter()
                .filter(has_shadow)
                .collect(),
            loaded: Count {
                hotspots: empty,
                shaded: empty,
            },
            critical: empty,
            shaded: empty,
        }
    }

    /// Takes up a position.
    #[inline(always)]
    pub(super) fn load(&mut self, boxes: &Bitboard<N>) {
        self.loaded = self.count(boxes);
        self.critical = (*boxes & self.blockers) - self.loaded.hotspots;
        for cell in self.loaded.hotspots {
            let cut_off = self.shadows[cell.index()] & *boxes;
            if cut_off.len() == 1 {
                self.critical |= cut_off;
            }
        }
    }

    /// The hotspots among `rest`, which is the loaded position without its box on `from`.
    #[inline(always)]
    pub(super) fn lift(&mut self, from: Cell, rest: &Bitboard<N>) -> u32 {
        let count = if self.critical.contains(from) {
            self.count(rest)
        } else {
            self.loaded
        };
        self.shaded = count.shaded;
        (count.hotspots & *rest).len() as u32
    }

    /// The hotspots that putting the lifted box on `to` adds, counting at most one other box.
    #[inline(always)]
    pub(super) fn added(&self, to: Cell, rest: &Bitboard<N>) -> u64 {
        let is_hotspot = self.blockers.contains(to) && self.shadows[to.index()].intersects(rest);
        u64::from(is_hotspot) + u64::from(self.shaded.contains(to))
    }

    #[inline(always)]
    fn count(&self, boxes: &Bitboard<N>) -> Count<N> {
        let mut count = Count {
            hotspots: Bitboard::EMPTY,
            shaded: Bitboard::EMPTY,
        };
        for cell in *boxes & self.blockers {
            let shadow = self.shadows[cell.index()];
            if shadow.intersects(boxes) {
                count.hotspots.insert(cell);
            } else {
                count.shaded |= shadow;
            }
        }
        count
    }
}
