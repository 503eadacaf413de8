//! Finds a cut as near to the goals as the backward half allows.
//!
//! A cut nearer the goals shows the forward half more and the backward half less. So the cut starts at
//! the boxes, and moves on wherever the backward half keeps its cost.

use std::sync::Arc;

use super::super::SharedTables;
use super::cut::{Cut, LEAST_SETUP};
use super::half::Half;
use crate::bitboard::Bitboard;
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::search::{Limit, Work};

pub(super) struct MovingCut<'a, const N: usize> {
    /// The floor beyond the cut that is being tried, and its backward half.
    tried: Bitboard<N>,
    pub(super) half: Arc<Half<'a, N>>,
    /// The floor beyond the last cut that has kept the cost of the first.
    pub(super) beyond: Bitboard<N>,
    /// That cost, once the first half has ended.
    pub(super) cost: Option<i32>,
    /// Sets of cells beside the cut that are yet to be tried on the near side, the next one last.
    untried: Vec<Bitboard<N>>,
    /// Cells that must stay beyond the cut.
    needed: Bitboard<N>,
    /// The most that a backward half may take.
    patience: Work,
    /// The work on this half, and on those before it.
    work: Work,
    earlier_work: Work,
}

/// The backward half of a cut at its first prices.
fn backward<'a, const N: usize>(
    tables: &'a SharedTables<'a, N>,
    beyond: Bitboard<N>,
    work: &mut Work,
) -> Result<Arc<Half<'a, N>>, Limit> {
    let cut = Cut::new(tables.forward(), beyond, tables.budget)?;
    *work += cut.setup();
    let potential = cut.potential(PlayMode::Pull, &cut.first_prices());
    Ok(Half::new(potential, 0, tables.budget))
}

impl<'a, const N: usize> MovingCut<'a, N> {
    pub(super) fn new(tables: &'a SharedTables<'a, N>) -> Result<Self, Limit> {
        let (board, mut earlier_work) = (tables.board(), Work::ZERO);
        let beyond = board.floor - board.boxes;
        Ok(Self {
            tried: beyond,
            half: backward(tables, beyond, &mut earlier_work)?,
            beyond,
            cost: None,
            untried: Vec::new(),
            needed: board.goals,
            patience: tables.tuning.first_cut,
            work: Work::ZERO,
            earlier_work,
        })
    }

    /// Whether the backward half adds to the matching bound.
    pub(super) fn gains(&self, tables: &SharedTables<N>) -> bool {
        self.cost > Some(tables.forward().prices)
    }

    /// Takes in `work` on the half, and adds what it does itself. `true` once the cut is final.
    pub(super) fn note(
        &mut self,
        tables: &'a SharedTables<'a, N>,
        has_ended: bool,
        work: &mut Work,
    ) -> Result<bool, Limit> {
        self.work += *work;
        if !has_ended && self.work < self.patience {
            return Ok(false);
        }
        self.conclude();
        let board = tables.board();
        let edge = (self.beyond & board.beside(&(board.floor - self.beyond))) - self.needed;
        let cells = self.untried.pop().unwrap_or(edge);
        self.earlier_work += std::mem::take(&mut self.work);
        if cells.is_empty() || !self.gains(tables) || self.earlier_work >= tables.tuning.cutting {
            return Ok(true);
        }
        let (tried, mut setup) = (self.beyond - cells, Work::ZERO);
        (self.half, self.tried) = (backward(tables, tried, &mut setup)?, tried);
        self.earlier_work += setup;
        *work += setup;
        Ok(false)
    }

    /// Takes in the cost of the half that has just ended.
    fn conclude(&mut self) {
        if self.cost.is_none() {
            self.patience = self.work * 2 + LEAST_SETUP * 10;
        }
        let (cost, cells) = (self.half.cost(), self.beyond - self.tried);
        if cost >= self.cost {
            (self.beyond, self.cost) = (self.tried, cost);
        } else if cells.len() == 1 {
            self.needed |= cells;
        } else {
            let some: Bitboard<N> = cells.into_iter().take(cells.len() / 2).collect();
            self.untried.extend([some, cells - some]);
        }
    }
}
