//! Searches from the two ends by turns. The first scouts, and each later one takes the best line of
//! the one before as its plan. After the last, a new round starts with more work and other ties.
//!
//! A search that has gone astray seldom recovers, and which compass suits a level cannot be told in
//! advance, so many short attempts solve more than one long one.

use super::fess::{Aim, Compass, Fess, Plan, Sinks, Supply};
use super::schedule::Search;
use super::worker::{End, Work, Worker};
use crate::puzzles::sokoban::solver::board::PlayMode;

/// The work of a whole leg in the first round.
const FIRST_ALLOWANCE: Work = 100_000;
/// How much more each round gets, in percent. Less tries more compasses, and each less deeply.
const GROWTH: Work = 30;
/// Later rounds grow by only this step and this percentage, as luck then counts for more than depth.
const LATE_STEP: Work = 150_000;
const LATE_GROWTH: Work = 3;
/// Hours of work, reached only where legs end early.
const MAX_ALLOWANCE: Work = 1 << 40;

/// What a strategy tries in a round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Course {
    /// The mode of the first leg.
    pub(super) mode: PlayMode,
    /// Where the boxes of the first leg vanish, in rotation. If they do, the second leg has no whole
    /// board to aim at, and so no use for the matching distance.
    pub(super) supplies: &'static [Supply],
    pub(super) legs: &'static [Leg],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    /// Its part of the allowance.
    pub(super) percent: Work,
    /// The rounds take these in rotation.
    pub(super) compasses: &'static [Compass],
}

pub(super) struct Relay<'a, const N: usize> {
    course: Course,
    legs_begun: usize,
    allowance: Work,
    left: Work,
    search: Option<Fess<'a, N>>,
}

impl<'a, const N: usize> Relay<'a, N> {
    pub(super) fn new(course: Course) -> Self {
        Self {
            course,
            legs_begun: 0,
            allowance: FIRST_ALLOWANCE,
            left: 0,
            search: None,
        }
    }

    fn hand_over(&mut self, worker: &mut Worker<'a, N>) -> Result<(), End<N>> {
        let Course {
            mode,
            supplies,
            legs,
        } = self.course;
        let shared = worker.shared;
        let (board, budget) = (shared.board, shared.budget);
        let (round, at) = (self.legs_begun / legs.len(), self.legs_begun % legs.len());
        let mode = if at.is_multiple_of(2) {
            mode
        } else {
            mode.reversed()
        };
        let trail = self
            .search
            .take()
            .map_or(Vec::new(), |last| last.best_trail());
        let aim = match at {
            0 if !supplies.is_empty() => {
                let supply = supplies[round % supplies.len()];
                Aim::Sinks(Sinks::new(board, worker.terrain()?, supply, budget)?)
            }
            0 => Aim::Features,
            _ => Aim::Plan(Plan::new(board, mode, trail, budget)?),
        };
        if at == 0 && round > 0 {
            let late = LATE_STEP + self.allowance * LATE_GROWTH / 100;
            let growth = late.min(self.allowance * GROWTH / 100);
            self.allowance = MAX_ALLOWANCE.min(self.allowance + growth);
        }
        let Leg { percent, compasses } = legs[at];
        worker.charge((board.layout.floor.len() * board.layout.goals.len()) as Work);
        let compass = compasses[round % compasses.len()];
        self.search = Some(Fess::new(worker, mode, compass, aim, round as u64)?);
        (self.left, self.legs_begun) = (self.allowance * percent / 100, self.legs_begun + 1);
        Ok(())
    }
}

impl<'a, const N: usize> Search<'a, N> for Relay<'a, N> {
    fn advance(&mut self, worker: &mut Worker<'a, N>) -> Result<(), End<N>> {
        let before = worker.work();
        let is_going = match &mut self.search {
            Some(search) if self.left > 0 => search.advance(worker)?,
            _ => false,
        };
        self.left = self.left.saturating_sub(worker.work() - before);
        if is_going {
            Ok(())
        } else {
            self.hand_over(worker)
        }
    }
}
