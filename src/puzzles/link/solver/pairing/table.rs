//! Tiles that never move, grouped by kind, with removals that can be taken back.

use std::ops::Range;

use crate::puzzles::link::board::{Board, Cell, EMPTY};
use crate::puzzles::link::occupancy::{Occupancy, Sight};
use crate::search::{Budget, Limit};

/// Pair tests between two readings of the clock: well under a millisecond's worth.
const TESTS_PER_POLL: usize = 1 << 14;
/// Up to this many partners, trying all is quicker than finding out which to skip.
/// Tests take fewer, so that their small boards skip some too.
const FEW: usize = if cfg!(test) { 2 } else { 16 };

/// Tiles are numbered kind by kind, and row by row within a kind.
pub(super) type TileId = u32;
/// Two tiles of a kind, the lower number first.
pub(super) type Couple = [TileId; 2];

/// The kinds, numbered from 0, and their tiles.
pub(super) struct Pack {
    pub(super) cells: Vec<Cell>,
    kinds: Vec<u32>,
    starts: Vec<TileId>,
}

impl Pack {
    pub(super) fn new(board: &Board) -> Self {
        let kinds = board.dense_kinds();
        let mut tiles: Vec<_> = (0..kinds.len())
            .filter(|&at| kinds[at] != EMPTY)
            .map(|at| (kinds[at] - 1, at as u32))
            .collect();
        tiles.sort_unstable();
        let mut starts = vec![0];
        for group in tiles.chunk_by(|one, other| one.0 == other.0) {
            starts.push(starts[starts.len() - 1] + group.len() as TileId);
        }
        Self {
            cells: tiles
                .iter()
                .map(|&(_, at)| board.cell(at as usize))
                .collect(),
            kinds: tiles.iter().map(|&(kind, _)| kind).collect(),
            starts,
        }
    }

    pub(super) fn kind_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(super) fn kind(&self, tile: TileId) -> usize {
        self.kinds[tile as usize] as usize
    }

    #[inline]
    pub(super) fn tiles(&self, kind: usize) -> Range<TileId> {
        self.starts[kind]..self.starts[kind + 1]
    }
}

/// Which tiles may end a line in [`Table::scan`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ends {
    Present,
    /// One end may be the place of a tile that has gone.
    OneMayBeGone,
}

pub(super) struct Table<'a> {
    pack: &'a Pack,
    occupancy: Occupancy,
    present: Vec<bool>,
    /// The tiles present of each kind.
    counts: Vec<u32>,
    removed: Vec<TileId>,
    sights: Vec<(TileId, Sight)>,
    budget: &'a Budget,
    tests: usize,
}

impl<'a> Table<'a> {
    pub(super) fn new(board: &Board, pack: &'a Pack, budget: &'a Budget) -> Self {
        let counts = (0..pack.kind_count()).map(|kind| pack.tiles(kind).len() as u32);
        Self {
            pack,
            occupancy: Occupancy::new(board),
            present: vec![true; pack.cells.len()],
            counts: counts.collect(),
            removed: Vec::with_capacity(pack.cells.len()),
            sights: Vec::new(),
            budget,
            tests: 0,
        }
    }

    /// The tiles that have gone, in order.
    pub(super) fn removed(&self) -> &[TileId] {
        &self.removed
    }

    pub(super) fn is_clear(&self) -> bool {
        self.removed.len() == self.present.len()
    }

    /// Removes whichever of the two are present.
    pub(super) fn remove(&mut self, couple: Couple) {
        for tile in couple {
            if std::mem::take(&mut self.present[tile as usize]) {
                self.occupancy.flip(self.pack.cells[tile as usize]);
                self.counts[self.pack.kind(tile)] -= 1;
                self.removed.push(tile);
            }
        }
    }

    /// Puts back all but the first `kept` tiles removed.
    pub(super) fn rewind(&mut self, kept: usize) {
        for tile in self.removed.drain(kept..) {
            self.present[tile as usize] = true;
            self.occupancy.flip(self.pack.cells[tile as usize]);
            self.counts[self.pack.kind(tile)] += 1;
        }
    }

    /// Visits the couples of `kind` that a line joins. `visit` may remove tiles; lines which that
    /// opens may be left for the next scan.
    #[inline]
    pub(super) fn scan(
        &mut self,
        kind: usize,
        ends: Ends,
        mut visit: impl FnMut(&mut Self, Couple),
    ) -> Result<(), Limit> {
        if self.counts[kind] == 0 {
            return Ok(());
        }
        let needed = if ends == Ends::Present { 2 } else { 1 };
        let mut sights = std::mem::take(&mut self.sights);
        sights.clear();
        for tile in self.pack.tiles(kind) {
            if ends == Ends::OneMayBeGone || self.present[tile as usize] {
                sights.push((tile, self.occupancy.sight(self.pack.cells[tile as usize])));
            }
        }
        for (at, (first, one)) in sights.iter().enumerate() {
            let mut others = &sights[at + 1..];
            if others.len() > FEW && one.is_buried() {
                let near = others.partition_point(|(_, other)| other.cell.row <= one.cell.row + 1);
                others = &others[..near];
            }
            for (second, other) in others.iter().filter(|(_, other)| one.faces(other)) {
                let present = [*first, *second].map(|tile| u8::from(self.present[tile as usize]));
                if present[0] + present[1] >= needed && self.occupancy.joins(one, other) {
                    visit(self, [*first, *second]);
                }
            }
            self.tests += others.len() + 1;
            if self.tests >= TESTS_PER_POLL {
                self.tests = 0;
                self.budget.check()?;
            }
        }
        self.sights = sights;
        Ok(())
    }
}
