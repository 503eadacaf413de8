//! Makes a solution shorter.
//!
//! Goal `any` ends with the cheap passes [`shorten`] and [`polish`]. The [`Optimizer`] goes on for as long as
//! it is given: it searches the [vicinity] of the best solution, pass after pass, and widens the
//! search whenever a pass gains nothing. Nothing here proves anything, so its tables may forget
//! and its hashes may collide; every result is replayed before it is kept.

mod estimate;
mod reference;
mod schedule;
mod shorten;
mod solution;
#[cfg(test)]
mod tests;
mod transpositions;
mod vicinity;
mod walker;
mod window;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use self::estimate::Estimator;
use self::schedule::{Gain, Schedule};
pub(super) use self::shorten::{pushes_along, shorten};
pub(super) use self::solution::{Objective, Solution};
use self::vicinity::Pass;
use super::board::{Board, Push};
use super::tuning::Tuning;
use crate::family::Request;
use crate::search::{Budget, Limit, Work};

/// What the `found_by` column calls the optimiser.
const NAME: &str = "optimizer";

/// A solution with no more pushes than `pushes`, after the optimiser has expanded about `positions`
/// on this thread. At a limit it returns what it has, and the credit stays with whoever found `pushes`.
pub(super) fn polish<const N: usize>(
    board: &Board<N>,
    pushes: Vec<Push>,
    positions: u64,
    request: &Request,
    budget: &Budget,
) -> Vec<Push> {
    // A large board's positions are dearer, and so is finishing a pass.
    let scale = N.div_ceil(8) as u32;
    let (positions, found_by) = (positions / u64::from(scale), budget.progress().found_by);
    let has_time = || {
        budget
            .time_left()
            .is_none_or(|left| left > shorten::MARGIN * scale)
    };
    let pays = positions >= Tuning::of(request).least_polish;
    let start = (pays && has_time()).then(|| Solution::new(board, pushes.clone()));
    let optimizer = start
        .flatten()
        .map(|start| Optimizer::new(board, Objective::Pushes, start, request, budget));
    let Some(Ok(optimizer)) = optimizer else {
        return pushes;
    };
    let done = AtomicU64::new(0);
    let _ = optimizer.work(0, |more| {
        done.fetch_add(more, Relaxed) + more < positions && has_time()
    });
    optimizer.finish();
    found_by.inspect(|name| budget.report_found_by(name));
    optimizer.best().pushes().to_vec()
}

/// The best solution of a level so far, and the passes that are trying to improve on it. Each
/// improvement is reported to the budget at once, so no limit or interrupt can lose it.
pub(super) struct Optimizer<'a, const N: usize> {
    board: &'a Board<N>,
    objective: Objective,
    estimator: Estimator<'a, N>,
    shared: Mutex<Shared>,
    /// The unfinished pass of each thread.
    passes: Vec<Mutex<Option<Pass<'a, N>>>>,
    budget: &'a Budget,
}

struct Shared {
    best: Arc<Solution>,
    schedule: Schedule,
}

impl<'a, const N: usize> Optimizer<'a, N> {
    /// What it spends on a position.
    pub(super) const POSITION: Work = Work::ticks(16 * N.div_ceil(8));

    pub(super) fn new(
        board: &'a Board<N>,
        objective: Objective,
        start: Solution,
        request: &Request,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        Ok(Self {
            board,
            objective,
            estimator: Estimator::new(board, budget)?,
            shared: Mutex::new(Shared {
                schedule: Schedule::new(objective, start.pushes().len(), request),
                best: Arc::new(start),
            }),
            passes: (0..budget.threads()).map(|_| Mutex::new(None)).collect(),
            budget,
        })
    }

    pub(super) fn best(&self) -> Arc<Solution> {
        Arc::clone(&self.shared.lock().best)
    }

    /// Whether the search since the last gain is longer than all before it. A gain in the
    /// tie-breaking measure alone is one only if `counts_ties`.
    pub(super) fn has_stalled(&self, counts_ties: bool) -> bool {
        self.shared.lock().schedule.has_stalled(counts_ties)
    }

    /// Takes whatever `found` does better than the best solution.
    pub(super) fn offer(&self, found: Solution, found_by: &'static str) {
        self.adopt(&mut self.shared.lock(), found, true, found_by);
    }

    /// Makes the cheap gains on a start that was given in `moves` moves: its walks are now shortest
    /// ones, and [`shorten`] takes out detours that are longer than a pass can see.
    pub(super) fn tidy(&self, moves: usize) {
        let (board, start) = (self.board, self.best());
        if start.size(Objective::Moves) < moves as u64 {
            start.report(board, self.objective, NAME, self.budget);
        }
        let pushes = shorten(board, start.pushes().to_vec(), 0, self.budget);
        if let Some(shorter) = Solution::new(board, pushes) {
            self.offer(shorter, NAME);
        }
    }

    /// Expands about `positions` positions on each of the run's threads.
    pub(super) fn advance(&self, positions: u64) -> Result<(), Limit> {
        let left = AtomicU64::new(positions * self.passes.len() as u64);
        let take = |done: u64| left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(done));
        let work = |member| self.work(member, |done| take(done).is_ok());
        self.budget.team(work).into_iter().collect()
    }

    /// Goes on with the pass of thread `member`, and with new ones after it. `go_on` is asked at
    /// short intervals, and told the positions expanded since it was last asked.
    fn work(&self, member: usize, go_on: impl Fn(u64) -> bool) -> Result<(), Limit> {
        let mut slot = self.passes[member].lock();
        loop {
            let mut pass = slot.take().unwrap_or_else(|| self.next_pass());
            let before = pass.work();
            let advanced = pass.advance(&self.estimator);
            let done = pass.work() - before;
            if advanced.is_ok() && !pass.is_finished() {
                *slot = Some(pass);
            } else {
                self.conclude(&pass, advanced == Err(Limit::Memory));
            }
            // A pass that outgrows the memory only makes the next one narrower.
            match advanced {
                Ok(()) | Err(Limit::Memory) => self.budget.check()?,
                Err(limit) => return Err(limit),
            }
            if !go_on(done) {
                return Ok(());
            }
        }
    }

    /// Keeps what the unfinished passes have gained so far, and ends them.
    pub(super) fn finish(&self) {
        for pass in self.passes.iter().filter_map(|slot| slot.lock().take()) {
            self.conclude(&pass, false);
        }
    }

    fn next_pass(&self) -> Pass<'a, N> {
        let mut shared = self.shared.lock();
        let (best, settings) = (Arc::clone(&shared.best), shared.schedule.next());
        drop(shared);
        Pass::new(self.board, self.objective, best, settings, self.budget)
    }

    fn conclude(&self, pass: &Pass<N>, was_too_wide: bool) {
        let found = pass.result();
        let mut shared = self.shared.lock();
        let is_stale = !Arc::ptr_eq(pass.start(), &shared.best);
        let gain = found.map_or(Gain::Nothing, |found| {
            self.adopt(&mut shared, found, is_stale, NAME)
        });
        let schedule = &mut shared.schedule;
        schedule.record(pass.settings(), pass.work(), gain, pass.was_exhaustive());
        if was_too_wide {
            schedule.narrow(pass.settings());
        }
    }

    /// Makes `found` the best solution unless it is longer. An equal one is taken too, since it has
    /// another vicinity. If `splice`, it was not made from the best, which may have gains of its own.
    fn adopt(&self, shared: &mut Shared, found: Solution, splice: bool, by: &'static str) -> Gain {
        let (board, objective) = (self.board, self.objective);
        let spliced = splice.then(|| shared.best.spliced(&found, board, objective));
        let cheaper = |spliced: &Solution| spliced.cost(objective) < found.cost(objective);
        let found = spliced.flatten().filter(cheaper).unwrap_or(found);
        let (before, after) = (shared.best.cost(objective), found.cost(objective));
        let gain = if found.size(objective) < shared.best.size(objective) {
            Gain::Objective
        } else if after < before {
            Gain::TieBreak
        } else {
            Gain::Nothing
        };
        if after < before {
            found.report(board, objective, by, self.budget);
        }
        if after <= before {
            shared.best = Arc::new(found);
        }
        gain
    }
}
