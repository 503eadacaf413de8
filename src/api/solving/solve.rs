//! Solving puzzles that are in memory, each exactly as a run of the command does it.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, RecvTimeoutError};

use crate::api::cancel::checked_threads;
use crate::api::{Cancel, Error, Puzzle};
use crate::family::{Goal, Registry};
use crate::os;
use crate::results::Row;
use crate::runner::external::Solvers;
use crate::runner::{Contender, Feed, Limits, Run, Starts, default_memory_limit};
use crate::search::Budget;

/// The default memory limit of all runs at once. Asking the system takes longer than many a search.
static SHARED_MEMORY: LazyLock<u64> = LazyLock::new(|| default_memory_limit(1));

/// How often a search is looked at for [`Solver::solve_watched`].
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

/// What a [`Solver`] is to do. The fields are the command's flags.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// The variant, as `name` or `name:key=value`. The default is `auto`.
    pub algo: String,
    /// What to find. The default is any solution.
    pub goal: Goal,
    /// The wall time for one puzzle. The default is no limit.
    pub time_limit: Option<Duration>,
    /// The bytes of one search's tables. The default is a safe share of the machine's.
    pub memory_limit: Option<u64>,
    /// The expansions for one puzzle. The default is no limit.
    pub node_limit: Option<u64>,
    /// The threads inside one search. The default is 1.
    pub threads: usize,
    /// Varies the search's random choices.
    pub seed: Option<u64>,
    /// A TOML file of external solvers, which `algo` may then name.
    pub solvers: Option<PathBuf>,
    /// Stops the solver from another thread.
    pub cancel: Cancel,
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self::new(Goal::Any)
    }
}

impl SolveOptions {
    /// The defaults, with `goal`.
    pub fn new(goal: Goal) -> Self {
        Self {
            algo: "auto".into(),
            goal,
            time_limit: None,
            memory_limit: None,
            node_limit: None,
            threads: 1,
            seed: None,
            solvers: None,
            cancel: Cancel::default(),
        }
    }
}

/// A variant with its goal and limits. It solves any number of puzzles, from any thread, and
/// replays every answer before it returns it.
#[derive(Clone)]
pub struct Solver {
    contender: Contender,
    limits: Limits,
}

/// How far a search has come.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The wall time since it began.
    pub elapsed: Duration,
    /// The states that it has expanded.
    pub expanded: u64,
    /// The most bytes that its tables have held.
    pub peak_bytes: u64,
    /// The size of its best solution in the goal's measure, which is not yet verified.
    pub best: Option<u64>,
    /// It has proved that no solution is smaller than this.
    pub lower_bound: Option<u64>,
    /// Whether it is waiting for tables, such as pattern databases. That is outside its time limit.
    pub is_setting_up: bool,
}

impl Snapshot {
    pub(crate) fn of(budget: &Budget, elapsed: Duration) -> Self {
        let (usage, progress) = (budget.usage(), budget.progress());
        Self {
            elapsed,
            expanded: usage.expanded,
            peak_bytes: usage.peak_bytes as u64,
            best: progress.incumbent.map(|best| best.size),
            lower_bound: progress.lower_bound,
            is_setting_up: progress.is_setting_up,
        }
    }
}

/// Does `work`, while another thread calls `watch` ten times a second.
pub(crate) fn while_watching<R>(mut watch: impl FnMut() + Send, work: impl FnOnce() -> R) -> R {
    thread::scope(|threads| {
        // The watcher ends when this sender is dropped.
        let (_running, ended) = channel::bounded::<()>(0);
        // If the system has no thread to spare, the work goes on unwatched.
        let _ = thread::Builder::new().spawn_scoped(threads, move || {
            while ended.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                watch();
            }
        });
        work()
    })
}

impl Registry {
    /// The solver that `options` describe. Making one takes microseconds.
    ///
    /// # Errors
    ///
    /// If there is no such variant or parameter, or if a number is out of range.
    pub fn solver(&self, options: &SolveOptions) -> Result<Solver, Error> {
        let solvers = options
            .solvers
            .as_deref()
            .map(|path| Solvers::load(self, path));
        let solvers = solvers.transpose().map_err(Error::from_internal)?;
        let algo = std::slice::from_ref(&options.algo);
        let contenders =
            Contender::parse_all(self, algo, options.goal, &solvers.unwrap_or_default());
        let Ok([mut contender]) = <[_; 1]>::try_from(contenders.map_err(Error::from_internal)?)
        else {
            let algo = &options.algo;
            return Err(Error::invalid(format_args!(
                "`{algo}` is several variants; a solver takes one"
            )));
        };
        contender.offer_seed(options.seed.unwrap_or(0));
        let limits = Limits {
            time: options.time_limit,
            memory: options.memory_limit.unwrap_or_else(|| *SHARED_MEMORY),
            memory_is_default: options.memory_limit.is_none(),
            nodes: options.node_limit,
            threads: checked_threads("threads", options.threads)?,
            interrupt: options.cancel.0.clone(),
        };
        Ok(Solver::new(contender, limits))
    }
}

impl Solver {
    pub(crate) fn new(contender: Contender, limits: Limits) -> Self {
        Self { contender, limits }
    }

    /// Solves `puzzle` on the calling thread, and returns the row that `runs.csv` would hold.
    ///
    /// # Errors
    ///
    /// Only if it is cancelled. A limit, or a panic in the variant, is the row's status.
    pub fn solve(&self, puzzle: &Puzzle) -> Result<Row, Error> {
        self.solve_within(puzzle, &self.limits)
    }

    /// As [`solve`](Self::solve), but being cancelled counts as reaching the time limit, so the row
    /// keeps the best answer and bound.
    pub fn solve_until_cancelled(&self, puzzle: &Puzzle) -> Row {
        self.execute(puzzle, None, &self.limits, |_| ()).0
    }

    /// Shortens a solution of Sokoban or tiles until it is proved the smallest or a limit is reached,
    /// as the command `optimize` does. It begins with `start`, or else with the best of the puzzle's
    /// own [solutions](Puzzle::solutions), or else solves the level first. Being cancelled counts as
    /// reaching the time limit, so that no gain is lost.
    ///
    /// # Errors
    ///
    /// If `start` is no solution, if the variant is not `auto`, or if the goal is neither the fewest
    /// moves nor the fewest pushes.
    pub fn optimize(&self, puzzle: &Puzzle, start: Option<&str>) -> Result<Row, Error> {
        Starts::check(std::slice::from_ref(&self.contender)).map_err(Error::from_internal)?;
        if let Some(Err(why)) = start.map(|start| puzzle.instance().verify(start)) {
            return Err(Error::invalid(format_args!(
                "the start is no solution: {why}"
            )));
        }
        let given = start.map(|start| [start.to_owned()]);
        let starts = given.as_ref().map_or(puzzle.solutions(), |given| given);
        Ok(self.execute(puzzle, Some(starts), &self.limits, |_| ()).0)
    }

    /// As [`solve`](Self::solve), while another thread gives `watch` a snapshot ten times a second.
    /// Being cancelled counts as reaching the time limit, so the row keeps the best answer and bound.
    pub fn solve_watched(&self, puzzle: &Puzzle, mut watch: impl FnMut(&Snapshot) + Send) -> Row {
        let search = &OnceLock::<(Arc<Budget>, Instant)>::new();
        let look = || {
            if let Some((budget, started)) = search.get() {
                watch(&Snapshot::of(budget, started.elapsed()));
            }
        };
        let publish = |budget: &Arc<Budget>| _ = search.set((budget.clone(), Instant::now()));
        while_watching(look, || self.execute(puzzle, None, &self.limits, publish).0)
    }

    /// Solves `jobs` of the puzzles at once, by default as many as there are cores for. `on_row`
    /// sees the rows in the puzzles' order as they become known, perhaps on another thread.
    ///
    /// # Errors
    ///
    /// If it is cancelled, or if the threads cannot be started.
    pub fn solve_many(
        &self,
        puzzles: &[Puzzle],
        jobs: Option<usize>,
        mut on_row: impl FnMut(&Row) + Send,
    ) -> Result<Vec<Row>, Error> {
        let jobs = jobs.unwrap_or((os::cores() / self.limits.threads).max(1));
        let jobs = checked_threads("jobs", jobs)?.min(puzzles.len().max(1));
        let mut limits = self.limits.clone();
        if limits.memory_is_default {
            limits.memory /= jobs as u64;
        }
        let mut rows = Vec::with_capacity(puzzles.len());
        let places = |feed: &mut Feed<usize>| {
            let _ = (0..puzzles.len()).try_for_each(|place| feed(place, 0));
        };
        let solve = |place: usize| self.solve_within(&puzzles[place], &limits);
        Cancel(limits.interrupt.clone()).map_in_order(Some(jobs), places, solve, |row| {
            rows.extend(row.inspect(&mut on_row));
            ControlFlow::Continue(())
        })?;
        Ok(rows)
    }

    fn solve_within(&self, puzzle: &Puzzle, limits: &Limits) -> Result<Row, Error> {
        // A search that is over at once would never look at the flag.
        if limits.interrupt.is_set() {
            return Err(Error::cancelled());
        }
        match self.execute(puzzle, None, limits, |_| ()) {
            (row, false) => Ok(row),
            (_, true) => Err(Error::cancelled()),
        }
    }

    /// The row, and whether the run was interrupted.
    fn execute(
        &self,
        puzzle: &Puzzle,
        starts: Option<&[String]>,
        limits: &Limits,
        watch: impl FnOnce(&Arc<Budget>),
    ) -> (Row, bool) {
        let run = Run {
            item: &puzzle.item,
            contender: &self.contender,
            repeat: 1,
            limits,
            starts,
            earlier: None,
        };
        let mut executed = run.execute_watched(watch);
        if let Some(origin) = &puzzle.origin {
            let row = &mut executed.row;
            (row.file, row.title) = (origin.file.clone(), origin.title.clone());
            row.index = origin.index;
        }
        (executed.row, executed.was_interrupted)
    }
}
