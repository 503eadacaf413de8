//! A plan: boards that a solution may pass through in order, found by a search from the other end.

use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Router};
use crate::search::{Account, Budget, Limit};

#[derive(Debug)]
pub(crate) struct Plan<'a, const N: usize> {
    /// The cells that hold a box at each stage, ending with the targets. Early stages may name only
    /// some of the boxes.
    stages: Vec<Bitboard<N>>,
    /// For each stage, the cells that the coming stages will cut off from those after them.
    dangers: Vec<Bitboard<N>>,
    _memory: Account<'a>,
}

impl<'a, const N: usize> Plan<'a, N> {
    /// Without stages, the plan is just to fill the targets.
    pub(crate) fn new(
        board: &Board<N>,
        mode: PlayMode,
        mut stages: Vec<Bitboard<N>>,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        if stages.is_empty() {
            stages.push(board.targets(mode));
        }
        let mut memory = budget.account();
        let mut zones = memory.filled(Bitboard::EMPTY, stages.len())?;
        memory.take(2 * size_of_val(&stages[..]))?;
        let mut router = Router::new(board);
        let (mut settled, mut wanted) = (board.floor, Bitboard::EMPTY);
        for (stage, zone) in stages.iter().zip(&mut zones).rev() {
            budget.check()?;
            settled &= *stage;
            wanted |= *stage;
            if wanted != settled {
                router.place(&settled);
                *zone =
                    *board.live(mode) - wanted - router.span(mode.reversed(), &(wanted - settled));
            }
        }
        let dangers = (0..zones.len())
            .map(|at| {
                let next =
                    (at + 1..zones.len()).find(|&next| !zones[next].is_subset(&zones[next - 1]));
                (zones[at] | zones[next.unwrap_or(at)]) - stages[at]
            })
            .collect();
        Ok(Self {
            stages,
            dangers,
            _memory: memory,
        })
    }

    pub(super) fn first(&self) -> &Bitboard<N> {
        &self.stages[0]
    }

    /// The steps still to do with `boxes`. Each cell on which one more box would do better goes to
    /// `gain` with the steps left then, in rising order of merit.
    #[inline]
    pub(super) fn undone(&self, boxes: &Bitboard<N>, mut gain: impl FnMut(Cell, u32)) -> u32 {
        let last = self.stages.len() - 1;
        let reached = self.stages.iter().rposition(|stage| stage.is_subset(boxes));
        let undone = match reached {
            Some(at) => (last - at) as u32,
            None => {
                let missing = self.stages[0] - *boxes;
                let undone = (last + missing.len()) as u32;
                missing.into_iter().for_each(|cell| gain(cell, undone - 1));
                undone
            }
        };
        for at in reached.unwrap_or(0) + 1..=last {
            if let Some(cell) = (self.stages[at] - *boxes).only() {
                gain(cell, (last - at) as u32);
            }
        }
        undone
    }

    #[inline]
    pub(super) fn danger(&self, undone: u32) -> &Bitboard<N> {
        &self.dangers[(self.stages.len() - 1).saturating_sub(undone as usize)]
    }
}
