//! The distances of a lone box to each target, laid out for the [matching bound](super::matching).

use std::borrow::Cow;

use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Router, Sides};
use crate::search::{Account, Budget, Limit};

/// Beyond this many boxes an assignment takes longer than a run may overshoot its time limit, so
/// each box counts its nearest target instead.
const MAX_MATCHED: usize = 320;
/// The distance to a target out of reach. All other distances are cut to sum to less.
pub(super) const FAR: i32 = 1 << 21;
const MAX_DISTANCE: i32 = FAR / MAX_MATCHED as i32 - 1;
/// A row of the table is padded to a multiple of this many columns, one vector's worth, so that the
/// loops over it have no remainder. No box can reach a column of padding.
pub(super) const LANES: usize = 8;

/// The fewest pushes, or pulls, of a lone box from each cell to each target.
#[derive(Debug)]
pub(crate) struct Distances<'a> {
    /// One for each target, or a single one for the nearest of too many.
    pub(super) columns: usize,
    /// The columns with their padding.
    pub(super) width: usize,
    pub(super) nearest_only: bool,
    pub(super) table: Vec<i32>,
    _memory: Account<'a>,
}

/// The fewest pushes, or pulls, of a lone box from each cell to the nearest of some targets.
#[derive(Clone, Debug)]
pub(crate) struct DistanceMap(Box<[u16]>);

impl DistanceMap {
    const OUT_OF_REACH: u16 = u16::MAX;

    /// `router` must have no boxes placed.
    pub(crate) fn new<const N: usize>(
        board: &Board<N>,
        router: &mut Router<N>,
        mode: PlayMode,
        targets: &[Cell],
    ) -> Self {
        let mut map = vec![Self::OUT_OF_REACH; board.cells()];
        let starts = targets.iter().map(|&cell| (cell, Sides::ALL));
        for stop in router
            .routes(mode.reversed(), starts, &board.floor)
            .iter()
            .rev()
        {
            map[stop.cell.index()] = stop.distance.min(MAX_DISTANCE as u16);
        }
        Self(map.into())
    }
}

impl<'a> Distances<'a> {
    pub(crate) fn new<const N: usize>(
        board: &Board<N>,
        mode: PlayMode,
        targets: &Bitboard<N>,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let mut router = Router::new(board);
        Self::from_maps(board, targets, budget, |targets| {
            Ok(Cow::Owned(DistanceMap::new(
                board,
                &mut router,
                mode,
                targets,
            )))
        })
    }

    /// Asks `map_to` for each target alone, or for all together if they are too many to match.
    pub(crate) fn from_maps<'m, const N: usize>(
        board: &Board<N>,
        targets: &Bitboard<N>,
        budget: &'a Budget,
        mut map_to: impl FnMut(&[Cell]) -> Result<Cow<'m, DistanceMap>, Limit>,
    ) -> Result<Self, Limit> {
        let targets: Vec<Cell> = targets.into_iter().collect();
        let nearest_only = targets.len() > MAX_MATCHED;
        let groups = targets.chunks(if nearest_only { targets.len() } else { 1 });
        let (columns, mut memory) = (groups.len(), budget.account());
        let width = if nearest_only {
            1
        } else {
            columns.next_multiple_of(LANES)
        };
        let mut table = memory.filled(FAR, board.cells() * width)?;
        for (column, group) in groups.enumerate() {
            budget.check()?;
            for (row, &distance) in table.chunks_exact_mut(width).zip(&map_to(group)?.0) {
                row[column] = if distance == DistanceMap::OUT_OF_REACH {
                    FAR
                } else {
                    i32::from(distance)
                };
            }
        }
        Ok(Self {
            columns,
            width,
            nearest_only,
            table,
            _memory: memory,
        })
    }

    #[inline]
    pub(super) fn row(&self, cell: Cell) -> &[i32] {
        &self.table[cell.index() * self.width..][..self.width]
    }
}
