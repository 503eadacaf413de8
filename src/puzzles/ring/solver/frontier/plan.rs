//! How to compute one table of counts from the one before. A plan holds no count, and its size
//! goes with the square root of the table's.

use std::sync::Arc;

/// The counts in a band: enough to outweigh handing it to a thread, few enough to balance them.
const BAND_ENTRIES: usize = 8 << 10;
/// The fewest rows in a band of a transposition, so that it reads whole cache lines.
const LEAST_TURNED_ROWS: usize = 16;

/// Ends a chain of [`Term`]s.
pub(super) const NO_TERM: u32 = u32::MAX;

/// A row of the old table that is added to a row of the new.
pub(super) struct Term {
    pub(super) offset: usize,
    pub(super) width: u32,
    /// Which of [`Plan::maps`] gives the new column of each old one; `None` if they stay.
    pub(super) map: Option<u32>,
    pub(super) next: u32,
}

/// New columns, each with the offset of the old row that it is read from.
pub(super) type Tile = Vec<(u32, usize)>;

pub(super) enum Fill {
    /// Each row is the sum of a chain of terms, from this place in [`Plan::chains`] on.
    Sums { first_chain: usize },
    /// Each row is a column of a tile, from this one on.
    Turn { tile: usize, first_column: usize },
}

/// Consecutive rows of the new table, which one thread fills.
pub(super) struct Band {
    pub(super) rows: usize,
    pub(super) width: usize,
    pub(super) fill: Fill,
}

#[derive(Default)]
pub(super) struct Plan {
    /// They cover the new table in order.
    pub(super) bands: Vec<Band>,
    pub(super) entries: usize,
    pub(super) chains: Vec<u32>,
    pub(super) terms: Vec<Term>,
    pub(super) maps: Vec<Arc<Vec<u32>>>,
    pub(super) tiles: Vec<Tile>,
}

impl Plan {
    /// Whether one thread is done with it before another could wake.
    pub(super) fn is_small(&self) -> bool {
        self.entries < 2 * BAND_ENTRIES
    }

    /// Appends a row for each chain of terms.
    pub(super) fn add_sums(&mut self, chains: &[u32], width: usize) {
        let first = self.chains.len();
        self.chains.extend(chains);
        self.add_bands(chains.len(), width, 1, |row| Fill::Sums {
            first_chain: first + row,
        });
    }

    /// Appends a row for each of the tile's `rows` old columns.
    pub(super) fn add_turn(&mut self, tile: Tile, rows: usize, width: usize) {
        let index = self.tiles.len();
        self.tiles.push(tile);
        self.add_bands(rows, width, LEAST_TURNED_ROWS, |row| Fill::Turn {
            tile: index,
            first_column: row,
        });
    }

    fn add_bands(&mut self, rows: usize, width: usize, least: usize, fill: impl Fn(usize) -> Fill) {
        let height = (BAND_ENTRIES / width.max(1)).max(least);
        self.bands.extend((0..rows).step_by(height).map(|row| Band {
            rows: height.min(rows - row),
            width,
            fill: fill(row),
        }));
        self.entries += rows * width;
    }
}
