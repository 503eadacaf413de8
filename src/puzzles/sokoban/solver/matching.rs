//! The matching bound: the fewest pushes if each box could go to a target of its own unhindered.
//! It never overestimates, and where there is no such assignment the position is dead.

use super::board::{Board, PlayMode, Router, Sides};
use crate::bitboard::{Bitboard, Cell};
use crate::search::{Account, Budget, Limit};

/// Beyond this many boxes an assignment takes longer than a run may overshoot its time limit, so
/// each box counts its nearest target instead.
const MAX_MATCHED: usize = 320;
/// The distance to a target out of reach. All other distances are cut to sum to less.
const FAR: i32 = 1 << 21;
const MAX_DISTANCE: i32 = FAR / MAX_MATCHED as i32 - 1;
const NONE: usize = usize::MAX;

/// The fewest pushes, or pulls, of a lone box from each cell to each target.
#[derive(Debug)]
pub(crate) struct Distances<'a> {
    /// One for each target, or a single one for the nearest of too many.
    columns: usize,
    nearest_only: bool,
    table: Vec<i32>,
    _memory: Account<'a>,
}

impl<'a> Distances<'a> {
    pub(crate) fn new<const N: usize>(
        board: &Board<N>,
        mode: PlayMode,
        targets: &Bitboard<N>,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let targets: Vec<Cell> = targets.into_iter().collect();
        let nearest_only = targets.len() > MAX_MATCHED;
        let groups = targets.chunks(if nearest_only { targets.len() } else { 1 });
        let (columns, mut memory) = (groups.len(), budget.account());
        let mut table = memory.filled(FAR, board.cells() * columns)?;
        let mut router = Router::new(board);
        for (column, group) in groups.enumerate() {
            budget.check()?;
            let starts = group.iter().map(|&cell| (cell, Sides::ALL));
            for stop in router
                .routes(mode.reversed(), starts, &board.floor)
                .iter()
                .rev()
            {
                table[stop.cell.index() * columns + column] =
                    i32::from(stop.distance).min(MAX_DISTANCE);
            }
        }
        Ok(Self {
            columns,
            nearest_only,
            table,
            _memory: memory,
        })
    }

    #[inline]
    fn row(&self, cell: Cell) -> &[i32] {
        &self.table[cell.index() * self.columns..][..self.columns]
    }
}

/// A cheapest assignment of boxes to targets that follows a search from position to position,
/// repairing only what changed (the Hungarian method). There are as many boxes as targets.
#[derive(Debug)]
pub(crate) struct Matcher<const N: usize> {
    boxes: Bitboard<N>,
    /// For each target, its box.
    owners: Vec<Option<Cell>>,
    /// Each box is cheapest at its own target once these are taken off the distances.
    prices: Vec<i32>,
    /// For each target, the cost of all but the lifted box when that one takes it.
    rest: Vec<i32>,
    slack: Vec<i32>,
    via: Vec<usize>,
    settled: Vec<bool>,
    cost: i64,
}

impl<const N: usize> Matcher<N> {
    /// Use it with these `distances` only.
    pub(crate) fn new(distances: &Distances) -> Self {
        let columns = distances.columns;
        Self {
            boxes: Bitboard::EMPTY,
            owners: vec![None; columns],
            prices: vec![0; columns],
            rest: vec![0; columns],
            slack: vec![0; columns],
            via: vec![NONE; columns],
            settled: vec![false; columns],
            cost: 0,
        }
    }

    /// The bound for `boxes`, or `None` if they cannot all have a target.
    pub(crate) fn load(&mut self, distances: &Distances, boxes: &Bitboard<N>) -> Option<u32> {
        if distances.nearest_only {
            let each = || boxes.into_iter().map(|cell| distances.row(cell)[0]);
            self.cost = each().map(i64::from).sum();
            return each()
                .all(|distance| distance < FAR)
                .then_some(self.cost as u32);
        }
        for owner in &mut self.owners {
            *owner = owner.filter(|&cell| boxes.contains(cell));
        }
        for cell in *boxes - self.boxes {
            self.assign(distances, cell);
        }
        self.boxes = *boxes;
        let own = self.owners.iter().enumerate();
        self.cost = own
            .filter_map(|(column, owner)| Some(i64::from(distances.row((*owner)?)[column])))
            .sum();
        // Prices only ever fall; without this they would overflow in a long search.
        let highest = self.prices.iter().copied().max().unwrap_or(0);
        self.prices.iter_mut().for_each(|price| *price -= highest);
        (self.cost < i64::from(FAR)).then_some(self.cost as u32)
    }

    /// Prepares [`Self::bound_at`] for moves of the box on `cell`, after a load that found a bound.
    pub(crate) fn lift(&mut self, distances: &Distances, cell: Cell) {
        let column = self.column_of(cell);
        let others = self.cost as i32 - distances.row(cell)[column];
        if distances.nearest_only {
            self.rest[0] = others;
            return;
        }
        // Shortest chains of boxes that each move up into the vacancy, by Dijkstra's method.
        self.rest.fill(FAR);
        self.settled.fill(false);
        self.rest[column] = others;
        let mut vacant = column;
        while vacant != NONE {
            self.settled[vacant] = true;
            let cost = self.rest[vacant];
            let (mut next, mut least) = (NONE, i32::MAX);
            for (column, owner) in self.owners.iter().enumerate() {
                let Some(owner) = owner.filter(|_| !self.settled[column]) else {
                    continue;
                };
                let row = distances.row(owner);
                let rest = self.rest[column].min(if row[vacant] < FAR {
                    cost + row[vacant] - row[column]
                } else {
                    FAR
                });
                self.rest[column] = rest;
                if rest < FAR && rest + self.prices[column] < least {
                    (next, least) = (column, rest + self.prices[column]);
                }
            }
            vacant = next;
        }
    }

    /// A far cheaper [`Self::lift`], in which only one other box may change its target. The figures
    /// that follow are guesses, and not even `None` proves anything.
    pub(crate) fn lift_roughly(&mut self, distances: &Distances, cell: Cell) {
        if distances.nearest_only {
            return self.lift(distances, cell);
        }
        let vacant = self.column_of(cell);
        let others = self.cost as i32 - distances.row(cell)[vacant];
        for (column, (rest, owner)) in self.rest.iter_mut().zip(&self.owners).enumerate() {
            let row = distances.row(owner.unwrap_or(cell));
            *rest = if row[vacant] < FAR {
                others + row[vacant] - row[column]
            } else {
                FAR
            };
        }
    }

    fn column_of(&self, cell: Cell) -> usize {
        self.owners
            .iter()
            .position(|&owner| owner == Some(cell))
            .unwrap_or(0)
    }

    /// The bound when the lifted box stands on `cell`.
    #[inline]
    pub(crate) fn bound_at(&self, distances: &Distances, cell: Cell) -> Option<u32> {
        let row = distances.row(cell);
        if distances.nearest_only {
            return (row[0] < FAR).then(|| (row[0] + self.rest[0]) as u32);
        }
        let cost = row
            .iter()
            .zip(&self.rest)
            .map(|(own, rest)| own + rest)
            .min()?;
        (cost < FAR).then_some(cost as u32)
    }

    /// Gives the new box on `cell` a target along a shortest augmenting path.
    fn assign(&mut self, distances: &Distances, cell: Cell) {
        self.slack.fill(i32::MAX);
        self.settled.fill(false);
        let (mut mover, mut from, mut base) = (cell, NONE, 0);
        let (free, length) = loop {
            let (mut next, mut least) = (NONE, i64::MAX);
            for (column, distance) in distances.row(mover).iter().enumerate() {
                if self.settled[column] {
                    continue;
                }
                let slack = base + distance - self.prices[column];
                if slack < self.slack[column] {
                    (self.slack[column], self.via[column]) = (slack, from);
                }
                // Among equals a free target ends the path soonest.
                let rank =
                    2 * i64::from(self.slack[column]) + i64::from(self.owners[column].is_some());
                if rank < least {
                    (next, least) = (column, rank);
                }
            }
            let Some(owner) = self.owners[next] else {
                break (next, self.slack[next]);
            };
            self.settled[next] = true;
            (mover, from) = (owner, next);
            base = self.slack[next] - (distances.row(owner)[next] - self.prices[next]);
        };
        for column in 0..self.prices.len() {
            if self.settled[column] {
                self.prices[column] -= length - self.slack[column];
            }
        }
        let mut column = free;
        while self.via[column] != NONE {
            self.owners[column] = self.owners[self.via[column]];
            column = self.via[column];
        }
        self.owners[column] = Some(cell);
    }
}
