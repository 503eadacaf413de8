//! A plan: boards that a solution may pass through in order, found by a search from the other end.

use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Router, WALL};
use crate::search::{Account, Budget, Limit};

#[derive(Debug)]
pub(crate) struct StagePlan<'a, const N: usize> {
    /// The cells that hold a box at each stage, ending with the targets. Early stages may name only
    /// some of the boxes.
    stages: Vec<Bitboard<N>>,
    /// For each stage, the cells that the coming stages will cut off from those after them.
    dangers: Vec<Bitboard<N>>,
    /// For each stage, the cell that it drops from the stage before and the one that it adds, or
    /// [`WALL`] for none.
    changes: Vec<(Cell, Cell)>,
    /// The stages of which the loaded position lacks at most one box, each with the cell of that box.
    near: Vec<(usize, Option<Cell>)>,
    _memory: Account<'a>,
}

impl<'a, const N: usize> StagePlan<'a, N> {
    /// Each of `stages` differs from the one before by one box. Without any, the plan is just to fill
    /// the targets.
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
        memory.take(4 * size_of_val(&stages[..]))?;
        let change = |at: usize| {
            let (before, stage) = (stages[at.saturating_sub(1)], stages[at]);
            debug_assert!((before - stage).len() <= 1 && (stage - before).len() <= 1);
            (
                (before - stage).first().unwrap_or(WALL),
                (stage - before).first().unwrap_or(WALL),
            )
        };
        Ok(Self {
            changes: (0..stages.len()).map(change).collect(),
            stages,
            dangers: Vec::new(),
            near: Vec::new(),
            _memory: memory,
        })
    }

    /// Prepares [`Self::danger`], at the cost of a search for each stage that finishes a box. Returns
    /// the number of searches.
    pub(super) fn find_dangers(
        &mut self,
        board: &Board<N>,
        mode: PlayMode,
        router: &mut Router<N>,
        budget: &Budget,
    ) -> Result<usize, Limit> {
        let stages = &self.stages;
        let mut zones = vec![Bitboard::EMPTY; stages.len()];
        let (mut settled, mut wanted) = (board.floor, Bitboard::EMPTY);
        let (mut span, mut searches) = (Bitboard::EMPTY, 0);
        for (stage, zone) in stages.iter().zip(&mut zones).rev() {
            let before = (settled, wanted);
            settled &= *stage;
            wanted |= *stage;
            if wanted != settled {
                if before != (settled, wanted) {
                    budget.check()?;
                    router.place(&settled);
                    span = router.span(mode.reversed(), &(wanted - settled));
                    searches += 1;
                }
                *zone = *board.live(mode) - wanted - span;
            }
        }
        self.dangers = (0..zones.len())
            .map(|at| {
                let next =
                    (at + 1..zones.len()).find(|&next| !zones[next].is_subset(&zones[next - 1]));
                (zones[at] | zones[next.unwrap_or(at)]) - stages[at]
            })
            .collect();
        Ok(searches)
    }

    pub(super) fn len(&self) -> usize {
        self.stages.len()
    }

    pub(super) fn first(&self) -> &Bitboard<N> {
        &self.stages[0]
    }

    /// Takes up a position, for [`Self::undone`].
    #[inline(always)]
    pub(super) fn load(&mut self, boxes: &Bitboard<N>) {
        self.near.clear();
        let is_lacking = |cell: Cell| usize::from((cell != WALL) & !boxes.contains(cell));
        let mut lacking = (self.stages[0] - *boxes).len();
        for (at, &(dropped, added)) in self.changes.iter().enumerate() {
            lacking = lacking + is_lacking(added) - is_lacking(dropped);
            if lacking <= 1 {
                self.near.push((at, (self.stages[at] - *boxes).first()));
            }
        }
    }

    /// The steps still to do with `rest`, which is the loaded position without its box on `lifted`.
    /// Returns that with the cells on which one more box would do one step better. Any that may do
    /// still better go to `gains`, each with the steps left then, the best first.
    #[inline(always)]
    pub(super) fn undone(
        &self,
        rest: &Bitboard<N>,
        lifted: Cell,
        gains: &mut Vec<(Cell, u32)>,
    ) -> (u32, Bitboard<N>) {
        let last = self.stages.len() - 1;
        for &(at, lacking) in self.near.iter().rev() {
            let left = (last - at) as u32;
            match (lacking, self.stages[at].contains(lifted)) {
                (None, false) => return (left, Bitboard::EMPTY),
                (None, true) => gains.push((lifted, left)),
                (Some(cell), false) => gains.push((cell, left)),
                (Some(_), true) => {}
            }
        }
        let lacking = self.stages[0] - *rest;
        ((last + lacking.len()) as u32, lacking)
    }

    #[inline]
    pub(super) fn danger(&self, undone: u32) -> &Bitboard<N> {
        &self.dangers[(self.stages.len() - 1).saturating_sub(undone as usize)]
    }
}
