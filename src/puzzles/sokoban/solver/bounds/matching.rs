//! The matching bound: the fewest pushes if each box could go to a target of its own unhindered.
//! It never overestimates, and where there is no such assignment the position is dead.

use std::hint::select_unpredictable;

use super::distances::{Distances, FAR, LANES};
use crate::bitboard::{Bitboard, Cell, vectorized};
use crate::puzzles::sokoban::solver::board::WALL;
use crate::search::{Account, Limit};

const NONE: u32 = u32::MAX;

/// A cheapest assignment of boxes to targets that follows a search from position to position,
/// repairing only what changed (Kuhn's Hungarian method, by shortest augmenting paths). There are as
/// many boxes as targets.
#[derive(Debug)]
pub(crate) struct Matcher<const N: usize> {
    boxes: Bitboard<N>,
    /// For each target, its box, or [`WALL`] while it has none.
    owners: Vec<Cell>,
    /// For each target, the distance from its box.
    costs: Vec<i32>,
    /// Each box is cheapest at its own target once these are taken off the distances.
    prices: Vec<i32>,
    /// For each target, the cost of all but the lifted box when that one takes it.
    rest: Vec<i32>,
    /// For each target, the length of the shortest path to it that a search has found so far.
    slack: Vec<i32>,
    /// The target before it on that path.
    via: Vec<u32>,
    /// [`i32::MAX`] for the targets that the search is done with, and [`i32::MIN`] for the others.
    settled: Vec<i32>,
    /// One for each target that has a box, and zero for the others.
    taken: Vec<i32>,
    cost: i64,
}

/// Assignments that a search has put aside, numbered from zero. To go on from a position's own
/// assignment takes one repair, however far the search has been meanwhile.
#[derive(Debug, Default)]
pub(crate) struct SavedMatchings {
    owners: Vec<Cell>,
    prices: Vec<i32>,
}

impl<const N: usize> Matcher<N> {
    /// Use it with these `distances` only.
    pub(crate) fn new(distances: &Distances) -> Self {
        let Distances { columns, width, .. } = *distances;
        Self {
            boxes: Bitboard::EMPTY,
            owners: vec![WALL; columns],
            costs: vec![0; columns],
            prices: vec![0; width],
            rest: vec![FAR; width],
            slack: vec![0; width],
            via: vec![NONE; width],
            settled: vec![0; width],
            taken: vec![0; width],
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
        vectorized(
            #[inline(always)]
            || self.repair(distances, boxes),
        );
        (self.cost < i64::from(FAR)).then_some(self.cost as u32)
    }

    #[inline(always)]
    fn repair(&mut self, distances: &Distances, boxes: &Bitboard<N>) {
        for (taken, owner) in self.taken.iter_mut().zip(&self.owners) {
            *taken = i32::from(*owner != WALL);
        }
        for cell in self.boxes - *boxes {
            let column = self.column_of(cell);
            (self.owners[column], self.taken[column]) = (WALL, 0);
        }
        for cell in *boxes - self.boxes {
            self.assign(distances, cell);
        }
        self.boxes = *boxes;
        self.cost = 0;
        for (column, (cost, &owner)) in self.costs.iter_mut().zip(&self.owners).enumerate() {
            *cost = if owner == WALL {
                0
            } else {
                distances.table[owner.index() * distances.width + column]
            };
            self.cost += i64::from(*cost);
        }
        self.level_prices(distances);
    }

    /// Prices only ever fall; without this they would overflow in a long search.
    #[inline(always)]
    fn level_prices(&mut self, distances: &Distances) {
        let prices = &mut self.prices[..distances.columns];
        let highest = prices
            .iter()
            .fold(i32::MIN, |highest, &price| highest.max(price));
        prices.iter_mut().for_each(|price| *price -= highest);
    }

    /// Moves one box of an assignment whose cost is `bound`, and returns the new bound. It is the same
    /// as a load would find, but most often takes one pass over one row.
    #[inline(always)]
    pub(crate) fn shift(
        &mut self,
        distances: &Distances,
        (from, to): (Cell, Cell),
        bound: i32,
    ) -> Option<i32> {
        let (old, new) = (distances.row(from), distances.row(to));
        if distances.nearest_only {
            return (new[0] < FAR).then(|| bound + new[0] - old[0]);
        }
        let column = self.column_of(from);
        self.boxes = self.boxes.without(from).with(to);
        let others = bound - (old[column] - self.prices[column]);
        let mut own = new[column] - self.prices[column];
        if own == self.potential(distances, to) {
            self.owners[column] = to;
        } else {
            self.taken[..distances.columns].fill(1);
            self.taken[column] = 0;
            own = self.assign(distances, to);
            self.level_prices(distances);
        }
        (others + own < FAR).then_some(others + own)
    }

    /// The least that a box on `cell` costs at the present prices. A move raises the bound by at least
    /// as much as it raises this.
    #[inline(always)]
    pub(crate) fn potential(&self, distances: &Distances, cell: Cell) -> i32 {
        match distances.nearest_only {
            true => distances.row(cell)[0],
            false => least_of(distances.row(cell), &self.prices, |own, price| own - price),
        }
    }

    /// Puts the assignment in hand aside, as the next number of `saved`.
    #[inline]
    pub(crate) fn save(
        &self,
        saved: &mut SavedMatchings,
        memory: &mut Account,
    ) -> Result<(), Limit> {
        let columns = self.owners.len();
        memory.reserve(&mut saved.owners, columns)?;
        memory.reserve(&mut saved.prices, columns)?;
        saved.owners.extend_from_slice(&self.owners);
        saved.prices.extend_from_slice(&self.prices[..columns]);
        Ok(())
    }

    /// Takes up assignment `number` of `saved`, which was made for `boxes`. A load or a shift must
    /// follow.
    #[inline]
    pub(crate) fn restore(&mut self, saved: &SavedMatchings, number: usize, boxes: &Bitboard<N>) {
        let columns = self.owners.len();
        let range = number * columns..(number + 1) * columns;
        self.owners.copy_from_slice(&saved.owners[range.clone()]);
        self.prices[..columns].copy_from_slice(&saved.prices[range]);
        self.boxes = *boxes;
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
        self.settled.fill(i32::MIN);
        self.rest[column] = others;
        let mut nearest = Some(column);
        while let Some(vacant) = nearest.take() {
            self.settled[vacant] = i32::MAX;
            let (cost, mut least) = (self.rest[vacant], i32::MAX);
            for (column, &owner) in self.owners.iter().enumerate() {
                if owner == WALL || self.settled[column] == i32::MAX {
                    continue;
                }
                let distance = distances.row(owner)[vacant];
                let rest = self.rest[column].min(if distance < FAR {
                    cost + distance - self.costs[column]
                } else {
                    FAR
                });
                self.rest[column] = rest;
                if rest < FAR && rest + self.prices[column] < least {
                    (nearest, least) = (Some(column), rest + self.prices[column]);
                }
            }
        }
    }

    /// A far cheaper [`Self::lift`], in which only one other box may change its target. The figures
    /// that follow are guesses, and not even `None` proves anything.
    #[inline(always)]
    pub(crate) fn lift_roughly(&mut self, distances: &Distances, cell: Cell) {
        if distances.nearest_only {
            return self.lift(distances, cell);
        }
        let vacant = self.column_of(cell);
        let others = self.cost as i32 - self.costs[vacant];
        let to_vacant = &distances.table[vacant..];
        for ((rest, owner), cost) in self.rest.iter_mut().zip(&self.owners).zip(&self.costs) {
            let distance = to_vacant[owner.index() * distances.width];
            *rest = if distance < FAR {
                others + distance - cost
            } else {
                FAR
            };
        }
    }

    /// The target of the box on `cell`. The sum has one term, and unlike a search has no branch.
    #[inline(always)]
    fn column_of(&self, cell: Cell) -> usize {
        let owners = self.owners.iter().zip(0u16..);
        owners.fold(0, |found, (&owner, column)| {
            found | if owner == cell { column } else { 0 }
        }) as usize
    }

    /// The bound when the lifted box stands on `cell`.
    #[inline(always)]
    pub(crate) fn bound_at(&self, distances: &Distances, cell: Cell) -> Option<u32> {
        let row = distances.row(cell);
        if distances.nearest_only {
            return (row[0] < FAR).then(|| (row[0] + self.rest[0]) as u32);
        }
        let cost = least_of(row, &self.rest, |own, rest| own + rest);
        (cost < FAR).then_some(cost as u32)
    }

    /// Gives the new box on `cell` a target along a shortest augmenting path, and returns the path's length at
    /// the prices before.
    #[inline(always)]
    fn assign(&mut self, distances: &Distances, cell: Cell) -> i32 {
        let Distances { columns, width, .. } = *distances;
        let (slack, via) = (&mut self.slack[..width], &mut self.via[..width]);
        let (prices, taken) = (&mut self.prices[..width], &mut self.taken[..width]);
        let settled = &mut self.settled[..width];
        for column in 0..width {
            slack[column] = i32::MAX;
            settled[column] = if column < columns { i32::MIN } else { i32::MAX };
        }
        let (mut mover, mut from, mut base) = (cell, NONE, 0);
        let (free, length) = loop {
            let row = distances.row(mover);
            // Among equals a free target ends the path soonest.
            let rank = |slack: i32, column: usize| (2 * slack + taken[column]).max(settled[column]);
            let mut least = i32::MAX;
            // A settled target needs no test here, as no later path to it is shorter.
            for column in 0..width {
                let through = base + row[column] - prices[column];
                // An `if` would become a masked store, which keeps the loop from NEON.
                via[column] = select_unpredictable(through < slack[column], from, via[column]);
                slack[column] = slack[column].min(through);
                least = least.min(rank(slack[column], column));
            }
            let is_least = |column: usize| rank(slack[column], column) == least;
            let next = (0..width).fold(NONE, |next, column| {
                next.min(if is_least(column) {
                    column as u32
                } else {
                    NONE
                })
            }) as usize;
            if taken[next] == 0 {
                break (next, slack[next]);
            }
            settled[next] = i32::MAX;
            (mover, from) = (self.owners[next], next as u32);
            base = slack[next] - (distances.row(mover)[next] - prices[next]);
        };
        for column in 0..columns {
            let gain = length.wrapping_sub(slack[column]);
            prices[column] -= select_unpredictable(settled[column] == i32::MAX, gain, 0);
        }
        let mut column = free;
        while via[column] != NONE {
            self.owners[column] = self.owners[via[column] as usize];
            column = via[column] as usize;
        }
        (self.owners[column], taken[free]) = (cell, 1);
        length
    }
}

/// The least that `combine` makes of a column's two entries in padded rows.
#[inline(always)]
fn least_of(first: &[i32], second: &[i32], combine: impl Fn(i32, i32) -> i32) -> i32 {
    let mut least = [i32::MAX; LANES];
    let [first, second] = [first, second].map(|row| row.as_chunks::<LANES>().0);
    for (first, second) in first.iter().zip(second) {
        for lane in 0..LANES {
            least[lane] = least[lane].min(combine(first[lane], second[lane]));
        }
    }
    least.into_iter().fold(i32::MAX, i32::min)
}
