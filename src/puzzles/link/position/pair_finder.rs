//! Lists the pairs that can be removed from a position.

use std::ops::ControlFlow;

use super::{NONE, Position, WALL};
use crate::puzzles::link::board::{Cell, EMPTY, Kind, Pair};
use crate::puzzles::link::occupancy::Sight;

/// A tile beside an empty cell. Any other can be joined only to a neighbour.
struct Exposed {
    sight: Sight,
    kind: Kind,
    /// The exposed tile of this kind that was met before.
    earlier: u32,
}

/// Lists removable pairs, and keeps its buffers from one position to the next.
#[derive(Default)]
pub(in crate::puzzles::link) struct PairFinder {
    exposed: Vec<Exposed>,
    /// For each kind, its latest entry in `exposed`.
    latest: Vec<u32>,
}

impl PairFinder {
    /// Visits each removable pair once, in an order that depends only on `position` and on the
    /// number of columns to leave for last.
    pub(in crate::puzzles::link) fn for_each(
        &mut self,
        position: &Position,
        skipped_columns: usize,
        mut visit: impl FnMut(Pair) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for exposed in self.exposed.drain(..) {
            self.latest[exposed.kind as usize] = NONE;
        }
        self.latest.resize(position.counts.len(), NONE);
        let (stride, occupancy) = (position.stride, &position.occupancy);
        for column in (skipped_columns + 1..position.width() + 1).chain(1..skipped_columns + 1) {
            let lane = |column: usize| &position.tiles[column * stride..][..stride];
            let (left, here, right) = (lane(column - 1), lane(column), lane(column + 1));
            for row in usize::from(position.tops[column])..stride - 1 {
                let (cell, kind) = (Cell::new(row, column), here[row].kind);
                if kind == EMPTY {
                    continue;
                }
                let beside = [here[row + 1], right[row], here[row - 1], left[row]];
                if beside[0].kind == kind {
                    visit([cell, Cell::new(row + 1, column)])?;
                }
                if beside[1].kind == kind {
                    visit([cell, Cell::new(row, column + 1)])?;
                }
                if beside.iter().fold(WALL, |least, tile| least.min(tile.kind)) != EMPTY {
                    continue;
                }
                let sight = occupancy.sight(cell);
                let latest = &mut self.latest[kind as usize];
                let earlier = std::mem::replace(latest, self.exposed.len() as u32);
                self.exposed.push(Exposed {
                    sight,
                    kind,
                    earlier,
                });
                let mut next = earlier;
                while let Some(other) = self.exposed.get(next as usize) {
                    if sight.faces(&other.sight)
                        && occupancy.joins(&other.sight, &sight)
                        && other.sight.cell.distance(cell) > 1
                    {
                        visit([other.sight.cell, cell])?;
                    }
                    next = other.earlier;
                }
            }
        }
        ControlFlow::Continue(())
    }
}
