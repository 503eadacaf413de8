//! The fewest pushes, by several searches that take turns and share the bound that they prove.
//!
//! Two are A* (Hart, Nilsson and Raphael, 1968) on the matching bound, raised by penalties for groups
//! of boxes as in the pattern searches of Rolling Stone (Junghanns and Schaeffer, 2001). The forward
//! one sees what untangling the start wastes, the backward one what packing the goals does. Either
//! is complete. The others [split] the level at one place or another. They add those two wastes up,
//! and look for a solution that meets the sum.
//!
//! Each is one search with one memo, however many threads work on it. A thread has of its
//! own only its path and its indexes of the penalties and deadlocks that all have learnt.

mod cover;
mod open_moves;
mod packing;
mod penalties;
mod potential;
mod relaxation;
mod schedule;
mod search;
mod sharded_table;
mod shared_search;
mod split;

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use self::potential::Potential;
use self::schedule::{Kind, Schedule};
use self::search::PushSearch;
use self::shared_search::SharedSearch;
use self::split::{Entrance, PLACES, SharedSplit, SplitSearch};
use super::board::{Board, PlayMode, Push};
use super::deadlocks::{LearntDeadlocks, Tests};
use super::prover::{Proof, Task};
use super::switches::{DIVE, PI_CORRALS, RELAXATION, SPLIT};
use super::tuning::Tuning;
use crate::family::Request;
use crate::search::{Advance, Budget, Limit, Resumable, Work};

/// What the `found_by` column calls these searches.
pub(super) const NAME: &str = "push-search";
/// What it costs to generate a position.
const POSITION: Work = Work::micros(2);

/// What the searches borrow; arrays go by mode.
pub(super) struct SharedTables<'a, const N: usize> {
    potentials: [Potential<'a, N>; 2],
    learnt: [LearntDeadlocks<N>; 2],
    /// The entrances of each cut that a split search has taken.
    cuts: Mutex<Vec<Vec<Entrance>>>,
    /// The shortest solution that has been met on the way, until the caller takes it.
    solution: Mutex<Option<Vec<Push>>>,
    tests: Tests,
    pi_corrals: bool,
    relaxation: bool,
    dive: bool,
    split: bool,
    tuning: Tuning,
    seed: u64,
    budget: &'a Budget,
}

impl<'a, const N: usize> SharedTables<'a, N> {
    pub(super) fn new(
        board: &'a Board<N>,
        request: &Request,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let [push, pull] = PlayMode::BOTH.map(|mode| Potential::new(board, mode, budget));
        Ok(Self {
            potentials: [push?, pull?],
            learnt: Default::default(),
            cuts: Mutex::default(),
            solution: Mutex::default(),
            tests: Tests::of(request),
            pi_corrals: request.is_on(&PI_CORRALS),
            relaxation: request.is_on(&RELAXATION),
            dive: request.is_on(&DIVE),
            split: request.is_on(&RELAXATION) && request.is_on(&SPLIT),
            tuning: Tuning::of(request),
            seed: request.seed,
            budget,
        })
    }

    fn board(&self) -> &'a Board<N> {
        self.forward().board
    }

    fn forward(&self) -> &Potential<'a, N> {
        &self.potentials[PlayMode::Push as usize]
    }

    fn offer(&self, pushes: Vec<Push>) {
        let mut solution = self.solution.lock();
        if solution.as_ref().is_none_or(|it| pushes.len() < it.len()) {
            *solution = Some(pushes);
        }
    }
}

/// What is proved of the fewest pushes. A search raises `lower` as it proves more.
#[derive(Clone, Copy)]
struct Bounds {
    lower: u32,
    /// The pushes of a known solution. Only shorter ones are sought.
    upper: u32,
}

enum End {
    Solved(Vec<Push>),
    /// No solution is shorter than the upper bound.
    Exhausted,
    /// This kind of search can prove no more.
    Finished,
}

/// One thread's part in a search.
type Search<'a> = Box<dyn Resumable<Bounds, End = End> + 'a>;

pub(super) struct FewestPushes<'a, const N: usize> {
    tables: &'a SharedTables<'a, N>,
    /// What the threads of each search share. Only their parts own it, so it is freed with them.
    searches: [Mutex<Weak<SharedSearch<'a, N>>>; 2],
    splits: [Mutex<Weak<SharedSplit<'a, N>>>; PLACES.len()],
    schedule: Schedule<'a>,
}

impl<'a, const N: usize> FewestPushes<'a, N> {
    pub(super) fn new(tables: &'a SharedTables<'a, N>) -> Result<Self, Limit> {
        let shared = Arc::new(SharedSearch::new(tables, PlayMode::Push)?);
        let (bound, searches) = (shared.lower_bound(), [Arc::downgrade(&shared), Weak::new()]);
        let forward = Box::new(PushSearch::new(tables, shared)?);
        Ok(Self {
            tables,
            searches: searches.map(Mutex::new),
            splits: Default::default(),
            schedule: Schedule::new(forward, bound, tables.split, &tables.tuning, tables.budget),
        })
    }

    /// A part for one more thread in a search, which begins if this is its first.
    fn join(&self, kind: Kind) -> Result<Search<'a>, Limit> {
        let tables = self.tables;
        Ok(match kind {
            Kind::Complete(mode) => {
                let new = || SharedSearch::new(tables, mode);
                let shared = shared_or_new(&self.searches[mode as usize], new)?;
                Box::new(PushSearch::new(tables, shared)?)
            }
            Kind::Split(at) => {
                let new = || SharedSplit::new(tables, PLACES[at]);
                let shared = shared_or_new(&self.splits[at], new)?;
                Box::new(SplitSearch::new(tables, shared))
            }
        })
    }
}

fn shared_or_new<T>(
    slot: &Mutex<Weak<T>>,
    new: impl FnOnce() -> Result<T, Limit>,
) -> Result<Arc<T>, Limit> {
    let mut slot = slot.lock();
    let shared = slot.upgrade().map_or_else(|| new().map(Arc::new), Ok)?;
    *slot = Arc::downgrade(&shared);
    Ok(shared)
}

impl<const N: usize> Resumable<Task> for FewestPushes<'_, N> {
    type End = Proof;

    fn advance(&mut self, task: &mut Task, length: Work) -> Result<Advance<Proof>, Limit> {
        for (line, search) in task.lines.iter_mut().flatten().zip(&self.searches) {
            if let Some(search) = search.lock().upgrade().filter(|_| line.is_empty()) {
                *line = search.take_line();
            }
        }
        let board = self.tables.board();
        let advance = self.schedule.run(task, length, &|kind| self.join(kind));
        if let Some(pushes) = self
            .tables
            .solution
            .lock()
            .take_if(|_| task.lines.is_some())
            && (task.solution.as_ref()).is_none_or(|held| pushes.len() < held.len())
        {
            task.solution = Some(pushes);
        }
        Ok(match advance? {
            Advance::Paused(work) => Advance::Paused(work),
            Advance::Ended(pushes) => Advance::Ended(Proof {
                answer: pushes.map(|pushes| board.lurd(pushes)),
                found_by: NAME,
            }),
        })
    }
}
