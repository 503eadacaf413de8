//! Where a pulled box may vanish, so that a backward search finds a packing order without having to
//! rebuild the start.

use std::cmp::Reverse;

use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Router, Stop};
use crate::puzzles::sokoban::solver::bounds::assignment::Assignment;
use crate::puzzles::sokoban::solver::portfolio::remoteness::Remoteness;
use crate::search::{Budget, Limit};

/// Only this many start cells are checked for having a box to come, as the check is quadratic.
const MAX_SUPPLIED: usize = 200;
/// A start cell is far from the goals at this many pushes.
const FAR: u16 = 3;

/// Which start cells supply the boxes that are packed last.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Supply {
    /// Those far from the goals, in the largest group between which a box can travel.
    FarInMainGroup,
    Far,
    OffGoals,
    MainGroup,
    /// The remotest that can supply every goal, again and again. Failing one, as `FarInMainGroup`.
    Remotest,
}

#[derive(Debug)]
pub(crate) struct Sinks<'a, const N: usize> {
    /// A remoter start cell is used up sooner. The boxes that are packed last should come from the open
    /// part of the level, far from the goals.
    remoteness: &'a Remoteness,
    /// Start cells that may be used at any time. The others wait until these are gone.
    preferred: Bitboard<N>,
    /// A start cell that takes every box, in place of all the others.
    bottomless: Option<Cell>,
    /// For each start cell, where its box could go on an empty board.
    spans: Vec<(Cell, Bitboard<N>)>,
}

impl<'a, const N: usize> Sinks<'a, N> {
    pub(crate) fn new(
        board: &Board<N>,
        remoteness: &'a Remoteness,
        supply: Supply,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let mut router = Router::new(board);
        let mut spans = Vec::new();
        for cell in board.boxes.into_iter().take(MAX_SUPPLIED) {
            budget.check()?;
            spans.push((cell, router.span(PlayMode::Push, &Bitboard::of(cell))));
        }
        let group = |(cell, span): &(Cell, Bitboard<N>)| -> Bitboard<N> {
            spans
                .iter()
                .filter(|(other, theirs)| span.contains(*other) && theirs.contains(*cell))
                .map(|(other, _)| *other)
                .collect()
        };
        let far: Bitboard<N> = board
            .boxes
            .into_iter()
            .filter(|cell| remoteness.of(*cell) >= FAR)
            .collect();
        let largest = spans
            .iter()
            .map(group)
            .max_by_key(|group| (*group & far).len())
            .unwrap_or(Bitboard::EMPTY);
        let preferred = match supply {
            Supply::FarInMainGroup | Supply::Remotest => largest & far,
            Supply::Far => far,
            Supply::OffGoals => board.boxes - board.goals,
            Supply::MainGroup => largest - board.goals,
        };
        let bottomless = match supply {
            Supply::Remotest => spans
                .iter()
                .filter(|(cell, span)| !board.goals.contains(*cell) && board.goals.is_subset(span))
                .map(|(cell, _)| *cell)
                .min_by_key(|cell| Reverse(remoteness.of(*cell))),
            _ => None,
        };
        Ok(Self {
            remoteness,
            preferred,
            bottomless,
            spans,
        })
    }

    /// The stop at which a box should vanish, if any may.
    pub(super) fn choose(
        &self,
        stops: &[Stop],
        unused: &Bitboard<N>,
        others: &Bitboard<N>,
    ) -> Option<Stop> {
        if let Some(sink) = self.bottomless {
            return stops.iter().find(|stop| stop.cell == sink).copied();
        }
        let open = if unused.intersects(&self.preferred) {
            *unused & self.preferred
        } else {
            *unused
        };
        let mut choices: Vec<_> = stops
            .iter()
            .filter(|stop| open.contains(stop.cell))
            .collect();
        tiny_sort::stable::sort_by_key(&mut choices, |stop| Reverse(self.remoteness.of(stop.cell)));
        choices
            .into_iter()
            .find(|stop| self.can_supply(&unused.without(stop.cell), others))
            .copied()
    }

    /// Whether every start cell has a box of its own to be pulled to it.
    fn can_supply(&self, starts: &Bitboard<N>, boxes: &Bitboard<N>) -> bool {
        let spans = self.spans.iter().filter(|(cell, _)| starts.contains(*cell));
        Assignment::default().exists(spans.map(|(_, span)| span), boxes)
    }
}
