//! One way to cut the floor in two, and the potentials of its halves at any prices.

use super::super::POSITION;
use super::super::potential::{DEAD, Potential, note_distances};
use super::super::relaxation::Event;
use super::model::Piece;
use crate::bitboard::{Bitboard, Cell, Direction};
use crate::puzzles::sokoban::solver::board::{PlayMode, Router, Sides};
use crate::search::{Account, Budget, Limit, Work};

/// To make a cut, the floor is searched from each entrance. This many cells cost a position.
const CELLS_PER_POSITION: u64 = 50;
/// The least that it costs to begin a half.
pub(super) const LEAST_SETUP: Work = Work::micros(200);
/// Boxes are left on their start cells only if no more than one in so many is. With more, the
/// backward half would be nearly as hard as the level.
const BOXES_PER_KEPT: usize = 4;

/// A place where a box can first be beyond the cut, and the player's side of it.
pub(in super::super) type Entrance = (Cell, Direction);

pub(super) struct Cut<'a, const N: usize> {
    /// The potential of the whole level, for pushes.
    whole: &'a Potential<'a, N>,
    /// The floor on the goals' side, and the goals.
    pub(super) beyond: Bitboard<N>,
    pub(super) entrances: Vec<Entrance>,
    /// The entrances that serve only the box that starts there. Backward, a box does not vanish on
    /// one, or all that pass could use it. It may be left there at the end.
    kept: Bitboard<N>,
    /// By mode and then by entrance: the moves that take a lone box there, by its cell and the
    /// player's side.
    distances: [Vec<[i32; 4]>; 2],
    _memory: Account<'a>,
}

impl<'a, const N: usize> Cut<'a, N> {
    pub(super) fn new(
        whole: &'a Potential<'a, N>,
        beyond: Bitboard<N>,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let (board, mut memory) = (whole.board, budget.account());
        let (beyond, mut router) = (beyond | board.goals, Router::new(board));
        let start = |cell| (cell, whole.side(cell, board.player));
        let outside = (board.boxes - beyond).into_iter().map(start);
        let outside = outside.map(|(cell, side)| (cell, Sides::of(side)));
        let mut entrances = Vec::new();
        for stop in router.routes(PlayMode::Push, outside, &(board.floor - beyond)) {
            let ahead = stop
                .sides
                .iter()
                .map(|side| board.step(stop.cell, side.opposite()));
            let crossings = ahead.filter(|&to| beyond.contains(to));
            entrances.extend(crossings.map(|to| (to, whole.side(to, stop.cell))));
        }
        entrances.retain(|&(cell, side)| whole.height(cell, side) < DEAD);
        let crossed: Bitboard<N> = entrances.iter().map(|entrance| entrance.0).collect();
        let kept = (board.boxes & beyond) - crossed;
        let starts = (board.boxes & beyond).into_iter().map(start);
        entrances.extend(starts.filter(|&(cell, side)| whole.height(cell, side) < DEAD));
        entrances.sort_unstable();
        entrances.dedup();

        let mut distances: [Vec<_>; 2] = Default::default();
        for (mode, tables) in PlayMode::BOTH.into_iter().zip(&mut distances) {
            *tables = memory.filled([DEAD; 4], entrances.len() * board.cells())?;
            for (&(cell, side), table) in entrances.iter().zip(tables.chunks_mut(board.cells())) {
                budget.check()?;
                let start = (cell, Sides::of(side));
                note_distances(&mut router, mode, start, &board.floor, table);
            }
        }
        let are_few = kept.len() * BOXES_PER_KEPT <= board.boxes.len();
        Ok(Self {
            whole,
            beyond,
            entrances,
            kept: if are_few { kept } else { Bitboard::EMPTY },
            distances,
            _memory: memory,
        })
    }

    /// What it has cost to make.
    pub(super) fn setup(&self) -> Work {
        let cells = 2 * self.entrances.len() * self.whole.board.floor.len();
        LEAST_SETUP.max(POSITION * (cells as u64 / CELLS_PER_POSITION))
    }

    /// The prices at which the two halves' bounds add up to the matching bound, or to more.
    pub(super) fn first_prices(&self) -> Vec<i32> {
        let price = |&(cell, side): &Entrance| self.whole.height(cell, side);
        self.entrances.iter().map(price).collect()
    }

    fn tables(&self, mode: PlayMode) -> impl Iterator<Item = &[[i32; 4]]> {
        self.distances[mode as usize].chunks(self.whole.board.cells())
    }

    /// A box pays an entrance's price in the forward half, and gets it back in the backward one.
    pub(super) fn potential(&self, mode: PlayMode, prices: &[i32]) -> Potential<'a, N> {
        let entrances: Bitboard<N> = self.entrances.iter().map(|entrance| entrance.0).collect();
        let (mut potential, sign) = match mode {
            PlayMode::Push => (self.whole.blank(mode, self.beyond, self.beyond), 1),
            PlayMode::Pull => (self.whole.blank(mode, entrances - self.kept, entrances), -1),
        };
        for (table, price) in self.tables(mode).zip(prices) {
            potential.add_target(table, sign * price);
        }
        potential
    }

    /// The moves to each entrance for a lone box on `cell`.
    fn lone_costs(&self, mode: PlayMode, cell: Cell, player: Cell) -> Vec<i32> {
        let side = self.whole.side(cell, player).index();
        (self.tables(mode).map(|table| table[cell.index()][side])).collect()
    }

    /// The forward half as if no box hindered another.
    pub(super) fn unhindered(&self) -> Piece {
        let (board, mut piece) = (self.whole.board, Piece::default());
        for cell in board.boxes {
            piece.add_box(&self.lone_costs(PlayMode::Push, cell, board.player));
        }
        piece
    }

    /// What a solution of a half would cost at other prices, if each box then took its best way out.
    pub(super) fn piece(&self, half: &Potential<N>, solution: &[Event<N>]) -> Piece {
        let (board, mode, mut piece) = (half.board, half.mode, Piece::default());
        let mut router = Router::new(board);
        for event @ &Event { cell, .. } in solution {
            if event.direction.is_some() {
                piece.moves += 1;
                continue;
            }
            let mut costs = match event.reach.first() {
                Some(player) if half.ends.contains(cell) => self.lone_costs(mode, cell, player),
                _ => vec![DEAD; self.entrances.len()],
            };
            let stops = router.routes_of(mode, &event.boxes, &event.reach, cell, &board.floor);
            for stop in stops.iter().filter(|it| half.targets.contains(it.cell)) {
                for (cost, table) in costs.iter_mut().zip(self.tables(mode)) {
                    let onward = table[stop.cell.index()][stop.side.index()];
                    *cost = (i32::from(stop.distance) + onward).min(*cost);
                }
            }
            piece.add_box(&costs);
        }
        piece
    }
}
