//! The fewest pushes, by two searches that take turns and share the bound that they prove.
//!
//! Each is A* (Hart, Nilsson and Raphael, 1968) on the matching bound, raised by penalties for groups
//! of boxes as in the pattern searches of Rolling Stone (Junghanns and Schaeffer, 2001).
//!
//! The forward one sees what untangling the start wastes, the backward one what packing the goals
//! does. Either is complete. Turns are measured in work and not in time, so runs on one thread
//! repeat exactly. With more threads, each search has one of its own.

mod open_moves;
mod packing;
mod penalties;
mod potential;
mod prices;
mod relaxation;
mod search;

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use self::potential::Potential;
pub(super) use self::prices::prices;
use self::search::{PushSearch, TurnEnd};
use super::anytime::{Micros, Proof, Prover, SideJob, Turn};
use super::board::{Board, PlayMode};
use super::deadlocks::{LearntDeadlocks, Tests};
use super::switches::{CORRALS, DIVE, FREEZE, PI_CORRALS, RELAXATION};
use crate::family::Request;
use crate::search::{Budget, Limit};

/// The shortest turn, in [`PushSearch::effort`]: about a millisecond. Later turns grow with the work done.
const FIRST_TURN: u64 = 500;
const MICROS_PER_EFFORT: Micros = 2;
/// How many times longer the turns are of the search that raised the bound last.
const LEADER_SHARE: u64 = 3;

#[derive(Clone, Copy)]
struct Options {
    tests: Tests,
    pi_corrals: bool,
    relaxation: bool,
    dive: bool,
}

/// What the two searches borrow, each by its mode.
pub(super) struct SharedTables<'a, const N: usize> {
    potentials: [Potential<'a, N>; 2],
    learnt: [LearntDeadlocks<N>; 2],
}

impl<'a, const N: usize> SharedTables<'a, N> {
    pub(super) fn new(board: &'a Board<N>, budget: &Budget) -> Result<Self, Limit> {
        let [push, pull] = PlayMode::BOTH.map(|mode| Potential::new(board, mode, budget));
        Ok(Self {
            potentials: [push?, pull?],
            learnt: Default::default(),
        })
    }
}

pub(super) struct FewestPushes<'a, const N: usize> {
    board: &'a Board<N>,
    searches: [PushSearch<'a, N>; 2],
    /// The greatest bound that either has proved, and which of them was the first to.
    lower_bound: u32,
    leader: usize,
    budget: &'a Budget,
}

impl<'a, const N: usize> FewestPushes<'a, N> {
    pub(super) fn new(
        tables: &'a SharedTables<'a, N>,
        request: &Request,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let options = Options {
            tests: Tests {
                freeze: request.is_on(&FREEZE),
                corrals: request.is_on(&CORRALS),
            },
            pi_corrals: request.is_on(&PI_CORRALS),
            relaxation: request.is_on(&RELAXATION),
            dive: request.is_on(&DIVE),
        };
        let ([push, pull], learnt) = (&tables.potentials, &tables.learnt);
        let searches = [
            PushSearch::new([push, pull], &learnt[0], options, budget)?,
            PushSearch::new([pull, push], &learnt[1], options, budget)?,
        ];
        let lower_bound = searches[0].open.lower_bound();
        budget.report_lower_bound(lower_bound.into());
        Ok(Self {
            board: push.board,
            searches,
            lower_bound,
            leader: 0,
            budget,
        })
    }

    fn effort(&self) -> u64 {
        self.searches.iter().map(PushSearch::effort).sum()
    }

    /// Gives each search one turn, one after the other.
    fn take_turns(&mut self) -> Result<TurnEnd, Limit> {
        let turn = FIRST_TURN + self.effort() / 32;
        for at in 0..2 {
            let share = if at == self.leader { LEADER_SHARE } else { 1 };
            self.searches[at].open.raise(self.lower_bound)?;
            match self.searches[at].advance(turn * share, &AtomicBool::new(false))? {
                TurnEnd::Paused => self.note_bound_of(at),
                ended => return Ok(ended),
            }
        }
        Ok(TurnEnd::Paused)
    }

    /// Runs the two on a thread each, until the first has done `effort`.
    fn run_side_by_side(&mut self, effort: u64, side_job: SideJob) -> Result<TurnEnd, Limit> {
        let (lower_bound, stop) = (self.lower_bound, AtomicBool::new(false));
        let searches = self.searches.each_mut().map(Mutex::new);
        let ends = self.budget.team(|member| {
            let Some(search) = searches.get(member) else {
                side_job(member, &stop);
                return Ok(TurnEnd::Paused);
            };
            // The others must be told to stop even if this thread panics.
            let _stop_all = SetOnDrop(&stop);
            let mut search = search.lock().expect("only this thread locks it");
            search.open.raise(lower_bound)?;
            search.advance(effort, &stop)
        });
        let mut outcome = Ok(TurnEnd::Paused);
        for end in ends {
            match end {
                Ok(TurnEnd::Paused) => {}
                Ok(ended) => return Ok(ended),
                Err(limit) => outcome = Err(limit),
            }
        }
        (0..2).for_each(|at| self.note_bound_of(at));
        outcome
    }

    fn note_bound_of(&mut self, at: usize) {
        let bound = self.searches[at].open.lower_bound();
        if bound > self.lower_bound {
            (self.lower_bound, self.leader) = (bound, at);
        }
    }
}

struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl<const N: usize> Prover for FewestPushes<'_, N> {
    fn name(&self) -> &'static str {
        "push-search"
    }

    fn advance(&mut self, turn: &Turn) -> Result<Proof, Limit> {
        if let Some(pushes) = turn.upper_bound {
            let cap = |search: &mut PushSearch<N>| search.open.cap(pushes as u32);
            self.searches.iter_mut().for_each(cap);
        }
        let side_job = turn.side_job.filter(|_| self.budget.threads() > 1);
        let (before, threads) = (self.effort(), if side_job.is_some() { 2 } else { 1 });
        loop {
            let progress = match side_job {
                Some(job) => {
                    self.run_side_by_side(FIRST_TURN + turn.length / MICROS_PER_EFFORT, job)?
                }
                None => self.take_turns()?,
            };
            let work = (self.effort() - before) * MICROS_PER_EFFORT / threads;
            match progress {
                TurnEnd::Solved(pushes) => return Ok(Proof::Optimal(self.board.lurd(pushes))),
                TurnEnd::Exhausted => return Ok(Proof::NoneSmaller),
                TurnEnd::Paused if work >= turn.length || threads > 1 => {
                    return Ok(Proof::Open(work));
                }
                TurnEnd::Paused => {}
            }
        }
    }
}
