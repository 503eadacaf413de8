//! `auto` on a board with orthogonal steps: the clause-learning search, helped where it is weak by a frontier count and a local search.
//!
//! The searches run in rounds, each four times as long as the last. The first is on one thread, since
//! it settles nearly every board before another could start.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use num_bigint::BigUint;
use parking_lot::Mutex;

use super::frontier::{self, Gates};
use super::local::LocalSearch;
use super::model::Model;
use super::refute::FreeEnds;
use super::{all_solutions, refute, screened, switch};
use crate::family::{Goal, Outcome, Parameter, Request};
use crate::hamilton::{Exchange, Progress, Search, Techniques, member_seed, together};
use crate::puzzles::ring::board::{Board, Cell};
use crate::puzzles::tours::wanted;
use crate::search::{Budget, FairShare, Limit, Work};

pub(super) const MERGE: Parameter = switch("merge", "join subtours across squares before deciding");
pub(super) const PROBE: Parameter = switch("probe", "decide edges that have a short repair first");
pub(super) const FRONTIER: Parameter = switch(
    "frontier",
    "when the search is slow to end, try a count as the proof",
);
pub(super) const LOCAL: Parameter = switch(
    "local",
    "on boards with waypoints or other steps, take turns with a local search",
);

/// The conflicts of the first round.
const FIRST_PAUSE: u64 = 1000;
/// The conflicts after which a thread looks whether another has ended the round.
const SLICE: u64 = 20;
/// The counts that a try may compute for each conflict so far, which keeps it the lesser cost.
const WORK_PER_CONFLICT: u64 = 2000;
/// Where no table fits a board without ordered waypoints, solutions are listed until their cells add
/// up to this many. Such a board mostly has far too many, and the limit to report is the memory.
const MOST_CELLS_LISTED: usize = 1 << 24;
/// The steps of one turn of the local search, for each open cell of a board of at least so many cells.
/// It is then about as long as the turn of [`FIRST_PAUSE`] conflicts. A smaller board gets less.
const LOCAL_STEPS_PER_CELL: u64 = 50;
const FULL_TURN_CELLS: u64 = 900;
/// From this many open cells on, the local search has the first turn.
const LOCAL_FIRST_CELLS: usize = 300;
/// What a turn of either method is booked as. They are about equally long.
const TURN: Work = Work::micros(10_000);

/// What a worker takes turns at, in the order of their first turns.
#[derive(Clone, Copy, PartialEq)]
enum Method {
    LocalSearch,
    Learning,
}

pub(super) fn solve(board: &Board, request: &Request, budget: &Budget) -> Result<Outcome, Limit> {
    screened(board, request, budget, |free_ends| {
        let run = Run {
            board,
            request,
            free_ends,
            budget,
            model: Model::new(board, free_ends, budget)?,
            lines: Mutex::default(),
        };
        if request.goal == Goal::Count {
            return run.count();
        }
        run.collect()?;
        Ok(all_solutions(request.goal, run.answers()))
    })
}

/// A solution of `board` other than `line`, which must be one, or `None` as a proof that it is unique.
pub(crate) fn another(
    board: &Board,
    line: &[Cell],
    budget: &Budget,
) -> Result<Option<Vec<Cell>>, Limit> {
    let free_ends = refute::colours(board).expect("the board has a solution");
    let model = Model::new(board, free_ends, budget)?;
    let mut search = Search::new(&model.graph, Techniques::ALL, 0, budget)?;
    search.exclude(&model.vertices(line));
    Ok(match search.resume(u64::MAX)? {
        Progress::Found(tour) => Some(board.oriented(model.line(&tour))),
        Progress::Exhausted | Progress::Paused => None,
    })
}

pub(super) fn techniques(request: &Request) -> Techniques {
    Techniques {
        merge: request.is_on(&MERGE),
        probe: request.is_on(&PROBE),
        ..Techniques::ALL
    }
}

struct Run<'a> {
    board: &'a Board,
    request: &'a Request,
    free_ends: FreeEnds,
    budget: &'a Budget,
    model: Model<'a>,
    /// The different solutions that all threads have found, two at most.
    lines: Mutex<Vec<Vec<Cell>>>,
}

/// One thread's searches.
struct Worker<'a> {
    seed: u64,
    search: Search<'a>,
    /// Made at its first turn.
    local: Option<LocalSearch<'a>>,
}

impl Run<'_> {
    fn worker(&self, member: usize) -> Result<Worker<'_>, Limit> {
        let seed = member_seed(self.request.seed, member);
        Ok(Worker {
            seed,
            search: Search::new(
                &self.model.graph,
                techniques(self.request),
                seed,
                self.budget,
            )?,
            local: None,
        })
    }

    fn answers(&self) -> Vec<String> {
        let lines = std::mem::take(&mut *self.lines.lock()).into_iter();
        lines.map(|line| self.board.notation(line)).collect()
    }

    /// Keeps `line` if it is new, and says whether the goal has all the lines that it needs.
    fn record(&self, line: Vec<Cell>, found_by: &'static str) -> bool {
        let wanted = wanted(self.request.goal);
        let mut lines = self.lines.lock();
        let is_new = |old: &Vec<Cell>| self.board.links(old) != self.board.links(&line);
        if lines.is_empty() {
            self.budget.report_found_by(found_by);
        }
        if lines.len() < wanted && lines.iter().all(is_new) {
            lines.push(line);
        }
        lines.len() == wanted
    }

    /// Runs the clause-learning search until it has had `pause_at` conflicts or `stop` is set, and
    /// says whether the goal is settled.
    fn learn(&self, worker: &mut Worker, pause_at: u64, stop: &AtomicBool) -> Result<bool, Limit> {
        let search = &mut worker.search;
        while search.conflicts() < pause_at && !stop.load(Relaxed) {
            match search.resume(pause_at.min(search.conflicts() + SLICE))? {
                Progress::Found(tour) => {
                    if self.record(self.model.line(&tour), "clause-learning") {
                        return Ok(true);
                    }
                }
                Progress::Exhausted => return Ok(true),
                Progress::Paused => {}
            }
        }
        Ok(false)
    }

    /// Gives the local search a turn, and says whether the goal is settled.
    fn walk<'a>(&'a self, worker: &mut Worker<'a>, stop: &AtomicBool) -> Result<bool, Limit> {
        if !self.board.is_ordered() || !self.request.is_on(&LOCAL) {
            return Ok(false);
        }
        let local = match &mut worker.local {
            Some(local) => local,
            empty => {
                let forced = self.model.forced(&worker.search);
                empty.insert(LocalSearch::new(
                    self.board,
                    forced,
                    worker.seed,
                    self.budget,
                )?)
            }
        };
        let cells = self.board.open_cells().count() as u64;
        let mut steps = LOCAL_STEPS_PER_CELL * cells * cells.min(FULL_TURN_CELLS) / FULL_TURN_CELLS;
        while let Some(line) = local.resume(&mut steps, stop)? {
            if self.record(line, "local-search") {
                return Ok(true);
            }
        }
        if let Some(line) = local.take_longest()
            && self.lines.lock().is_empty()
        {
            worker.search.imitate(&self.model.vertices(&line));
        }
        Ok(false)
    }

    /// Finds the lines that the goal needs, or all that there are.
    fn collect(&self) -> Result<(), Limit> {
        let (exchange, mut account) = (OnceLock::new(), self.budget.account());
        let (mut first, never) = (self.worker(0)?, AtomicBool::new(false));
        let is_large = self.board.open_cells().count() >= LOCAL_FIRST_CELLS;
        if is_large && (self.learn(&mut first, 1, &never)? || self.walk(&mut first, &never)?)
            || self.learn(&mut first, FIRST_PAUSE, &never)?
        {
            return Ok(());
        }
        let mut workers = vec![first];
        let threads = self.budget.threads();
        // Threads for whose tables there is no room stay idle.
        if threads > 1
            && let Ok(made) = Exchange::new(threads, &mut account)
        {
            let exchange = exchange.get_or_init(|| made);
            workers.extend((1..threads).map_while(|member| self.worker(member).ok()));
            for (member, worker) in workers.iter_mut().enumerate() {
                worker.search.share(exchange, member);
            }
        }
        let mut may_count = self.request.is_on(&FRONTIER) && !self.board.is_ordered();
        let mut pause_at = FIRST_PAUSE;
        loop {
            // Some narrow boards have no short proof by clauses, but are easily counted.
            let allowance = pause_at.saturating_mul(WORK_PER_CONFLICT);
            if may_count && let Some(count) = self.try_count(&workers[0], allowance)? {
                if count == self.lines.lock().len().into() {
                    return Ok(());
                }
                may_count = false;
            }
            pause_at = pause_at.saturating_mul(4);
            if self.round(&mut workers, pause_at)? {
                return Ok(());
            }
        }
    }

    /// Runs all workers until one has had `pause_at` conflicts, and says whether the goal is settled.
    fn round<'a>(&'a self, workers: &mut [Worker<'a>], pause_at: u64) -> Result<bool, Limit> {
        together(workers, self.budget, |worker, stop| {
            let mut schedule = FairShare::equal([Method::LocalSearch, Method::Learning]);
            while worker.search.conflicts() < pause_at
                && !stop.load(Relaxed)
                && let Some(turn) = schedule.take(TURN)
            {
                let is_local = turn.search == Some(Method::LocalSearch);
                let turn_ends = pause_at.min(worker.search.conflicts() + FIRST_PAUSE);
                let is_settled = match is_local {
                    true => self.walk(worker, stop)?,
                    false => self.learn(worker, turn_ends, stop)?,
                };
                if is_settled {
                    return Ok(true);
                }
                schedule.give_back(turn, TURN);
                // A second line is mostly found at once or not at all, so a proof is now the likelier need.
                if !self.lines.lock().is_empty() {
                    schedule.retire(Method::LocalSearch as usize);
                }
            }
            Ok(false)
        })
    }

    /// Counts the solutions, if that takes no more work than `allowance` and the table fits.
    fn try_count(&self, worker: &Worker, allowance: u64) -> Result<Option<BigUint>, Limit> {
        let gates = Gates::new(self.board, self.model.forced(&worker.search));
        match frontier::count(&gates, self.free_ends, allowance, self.budget) {
            Err(Limit::Memory) => Ok(None),
            other => other,
        }
    }

    fn count(&self) -> Result<Outcome, Limit> {
        let mut most = u64::MAX;
        if !self.board.is_ordered() {
            let mut worker = self.worker(0)?;
            let settled = self.learn(&mut worker, FIRST_PAUSE, &AtomicBool::new(false))?;
            let example = self.answers().pop();
            if settled && example.is_none() {
                return Ok(all_solutions(Goal::Count, Vec::new()));
            }
            if let Some(count) = self.try_count(&worker, u64::MAX)? {
                self.budget.report_found_by("frontier");
                return Ok(Outcome::Counted { count, example });
            }
            most = (MOST_CELLS_LISTED / self.board.open_cells().count()).max(256) as u64;
        }
        let (count, tour) = self.worker(0)?.search.list(most)?.ok_or(Limit::Memory)?;
        let Some(tour) = tour else {
            return Ok(all_solutions(Goal::Count, Vec::new()));
        };
        self.budget.report_found_by("listing");
        Ok(Outcome::Counted {
            count: count.into(),
            example: Some(self.board.notation(self.model.line(&tour))),
        })
    }
}
