//! A scout from one end finds a plan, and a follower from the other end works through it. Then the
//! next pair starts afresh, with more work and other ties.
//!
//! A search that has gone astray seldom recovers, and which compass suits a level cannot be told in
//! advance, so many short attempts solve more than one long one.

use super::fess::{Aim, Compass, Fess, Plan, Sinks, Supply};
use super::schedule::Search;
use super::worker::{End, Work, Worker};
use crate::puzzles::sokoban::solver::board::Sense;

/// The work of the first follower. Its scout gets half as much.
const FIRST_ALLOWANCE: Work = 100_000;

/// What a strategy tries.
#[derive(Clone, Copy, Debug)]
pub(super) struct Course {
    /// The sense of the scouts.
    pub(super) sense: Sense,
    /// Whether a scout's boxes vanish where the level's boxes start.
    pub(super) vanishing: bool,
    /// Taken in rotation, as are the followers.
    pub(super) scouts: &'static [Compass],
    pub(super) followers: &'static [Compass],
}

enum Leg<'a, const N: usize> {
    Unstarted,
    Scouting(Fess<'a, N>),
    Following(Fess<'a, N>),
}

pub(super) struct Relay<'a, const N: usize> {
    course: Course,
    round: usize,
    allowance: Work,
    left: Work,
    leg: Leg<'a, N>,
}

impl<'a, const N: usize> Relay<'a, N> {
    pub(super) fn new(course: Course) -> Self {
        Self {
            course,
            round: 0,
            allowance: FIRST_ALLOWANCE,
            left: 0,
            leg: Leg::Unstarted,
        }
    }

    fn hand_over(&mut self, worker: &mut Worker<'a, N>) -> Result<(), End<N>> {
        let layout = &worker.shared.board.layout;
        worker.charge((layout.floor.len() * layout.goals.len()) as Work);
        match std::mem::replace(&mut self.leg, Leg::Unstarted) {
            Leg::Unstarted => self.scout(worker),
            Leg::Scouting(scout) => self.follow(worker, scout),
            Leg::Following(_) => {
                self.round += 1;
                self.allowance += self.allowance * 100 / 100;
                Ok(())
            }
        }
    }

    fn scout(&mut self, worker: &mut Worker<'a, N>) -> Result<(), End<N>> {
        let (
            Course {
                sense,
                vanishing,
                scouts,
                ..
            },
            shared,
        ) = (self.course, worker.shared);
        let aim = if vanishing {
            let supply = Supply::ALL[self.round % Supply::ALL.len()];
            Aim::Sinks(Sinks::new(
                shared.board,
                worker.terrain()?,
                supply,
                shared.budget,
            )?)
        } else {
            Aim::Features
        };
        let compass = scouts[self.round % scouts.len()];
        self.leg = Leg::Scouting(Fess::new(worker, sense, compass, aim, self.round as u64)?);
        self.left = self.allowance / 2;
        Ok(())
    }

    fn follow(&mut self, worker: &mut Worker<'a, N>, scout: Fess<'a, N>) -> Result<(), End<N>> {
        let (
            Course {
                sense, followers, ..
            },
            shared,
        ) = (self.course, worker.shared);
        let (sense, mut stages) = (sense.reversed(), scout.best_trail());
        drop(scout);
        if stages.is_empty() {
            stages.push(shared.board.targets(sense));
        }
        let aim = Aim::Plan(Plan::new(shared.board, sense, stages, shared.budget)?);
        let compass = followers[self.round % followers.len()];
        self.leg = Leg::Following(Fess::new(worker, sense, compass, aim, self.round as u64)?);
        self.left = self.allowance;
        Ok(())
    }
}

impl<'a, const N: usize> Search<'a, N> for Relay<'a, N> {
    fn advance(&mut self, worker: &mut Worker<'a, N>) -> Result<(), End<N>> {
        let before = worker.work();
        let is_going = match &mut self.leg {
            Leg::Scouting(search) | Leg::Following(search) if self.left > 0 => {
                search.advance(worker)?
            }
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
