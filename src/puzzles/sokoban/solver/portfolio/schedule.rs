//! Strategies take turns by work done. Each free thread takes the one that is furthest behind.

use std::sync::{Mutex, OnceLock};

use super::BetweenTurns;
use super::memo::Link;
use super::worker::{End, Shared, Work, Worker};
use crate::puzzles::sokoban::solver::board::PlayMode;

/// A turn grows with the work done so far, between these bounds: short turns find an easy level's
/// strategy soon, and long ones keep its tables in the cache.
const SHORTEST_TURN: Work = 5_000;
const LONGEST_TURN: Work = 250_000;
const WORK_PER_MICROSECOND: Work = 40;

/// A search that can be taken up and put down.
pub(super) trait Search<'a, const N: usize>: Send {
    /// Does a little more.
    fn advance(&mut self, worker: &mut Worker<'a, N>) -> Result<(), End<N>>;
}

/// How much of the work a strategy gets.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    /// What it does before the dearer ones begin.
    pub(super) head_start: Work,
    /// Its part of the work after that, against the others'.
    pub(super) share: u64,
}

pub(super) struct Entrant<'a, const N: usize> {
    search: Box<dyn Search<'a, N> + 'a>,
    pace: Pace,
    done: Work,
}

impl<'a, const N: usize> Entrant<'a, N> {
    pub(super) fn new(search: Box<dyn Search<'a, N> + 'a>, pace: Pace) -> Self {
        Self {
            search,
            pace,
            done: 0,
        }
    }

    fn clock(&self) -> i64 {
        (self.done as i64 - self.pace.head_start as i64) / self.pace.share as i64
    }
}

/// Runs until one of `entrants`, of which there must be some, ends the search. Returns that end
/// with the work it took.
pub(super) fn race<'a, const N: usize>(
    shared: &'a Shared<'a, N>,
    entrants: Vec<Entrant<'a, N>>,
    between_turns: Option<BetweenTurns>,
) -> (End<N>, Work) {
    let waiting = Mutex::new(entrants);
    let end = OnceLock::new();
    let work = shared.budget.team(|_| {
        let mut worker = Worker::new(shared);
        if let Err(found) = take_turns(&mut worker, &waiting, &end, between_turns) {
            end.get_or_init(|| found);
        }
        worker.work()
    });
    (
        end.into_inner().expect("a race runs until it ends"),
        work.iter().sum(),
    )
}

fn take_turns<'a, const N: usize>(
    worker: &mut Worker<'a, N>,
    waiting: &Mutex<Vec<Entrant<'a, N>>>,
    end: &OnceLock<End<N>>,
    between_turns: Option<BetweenTurns>,
) -> Result<(), End<N>> {
    for mode in PlayMode::BOTH {
        for root in worker.shared.roots(mode) {
            worker.arrive(mode, root, Link::ROOT, false)?;
        }
    }
    let lock = || {
        waiting
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner())
    };
    while end.get().is_none() {
        let mut entrants = lock();
        let Some(next) = (0..entrants.len()).min_by_key(|&at| entrants[at].clock()) else {
            break;
        };
        let mut entrant = entrants.remove(next);
        drop(entrants);
        let start = worker.work();
        let turn = (start / 32).clamp(SHORTEST_TURN, LONGEST_TURN);
        while worker.work() - start < turn && end.get().is_none() {
            worker.meter.pulse()?;
            entrant.search.advance(worker)?;
        }
        entrant.done += worker.work() - start;
        lock().push(entrant);
        if let Some(other_work) = between_turns {
            // The old meter books its nodes as it goes, so that the other work sees the true count.
            worker.meter = worker.shared.budget.meter();
            if other_work((worker.work() - start) / WORK_PER_MICROSECOND)?.is_break() {
                return Err(End::Stopped);
            }
        }
    }
    Ok(())
}
