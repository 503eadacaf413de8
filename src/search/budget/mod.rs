//! The time, node and memory limits of one run, and the count of what it used.

#[cfg(test)]
pub(super) mod faults;
pub(super) mod memory;
pub(super) mod meter;
pub(super) mod progress;
pub(super) mod reclaim;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use self::progress::SharedProgress;
use crate::search::collections::shared_table;

/// What a thread may hold that is in no table: its stack, and what the allocator keeps for it.
const THREAD_BYTES: usize = 4 << 20;
/// So many threads of a run fall under the process's fixed allowance, and not under its limit.
const FREE_THREADS: usize = 4;
/// The other threads may take one part in so many of the limit.
const THREAD_SHARE: usize = 4;

/// Why a search stopped without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Limit {
    /// The time limit passed.
    #[error("time limit reached")]
    Time,
    /// The tables would have outgrown the memory limit.
    #[error("memory limit reached")]
    Memory,
    /// The expansions were used up.
    #[error("node limit reached")]
    Nodes,
    /// The caller asked the search to stop.
    #[error("interrupted")]
    Interrupted,
}

/// What a search has used so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// States whose successors were listed.
    pub expanded: u64,
    /// Successors produced.
    pub generated: u64,
    /// Expansions that only repeated one made before, by any thread. Sokoban's search for the fewest
    /// pushes counts them; in other searches this stays 0.
    pub repeated: u64,
    /// The most bytes that the search's tables held at once.
    pub peak_bytes: usize,
}

/// The time that a run spent on tables that other runs share, which is not part of its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setup {
    /// How long it built them, if it built any.
    pub(crate) spent: Option<Duration>,
    /// How long its clock stood still, which includes waiting for another run to build them.
    pub(crate) wall: Duration,
    /// The processor time of building them.
    pub(crate) cpu: Duration,
}

/// The limits of one run, shared by its threads. The default has none, and one thread.
///
/// The searches of this crate obey it. A solver of your own does so by counting its nodes on a
/// [`Meter`](crate::search::Meter) and booking its tables in an [`Account`](crate::search::Account), and returns
/// the first [`Limit`] that either gives it:
///
/// ```
/// use puzzlemill::search::{Budget, Limit};
///
/// fn count_to(end: u64, budget: &Budget) -> Result<Vec<u64>, Limit> {
///     let (mut meter, mut memory, mut seen) = (budget.meter(), budget.account(), Vec::new());
///     for number in 0..end {
///         meter.expand()?;
///         meter.generate(1);
///         memory.take(size_of::<u64>())?;
///         seen.push(number);
///     }
///     Ok(seen)
/// }
///
/// let budget = Budget::default().with_node_limit(10);
/// assert_eq!(count_to(100, &budget), Err(Limit::Nodes));
/// assert_eq!((budget.usage().expanded, budget.usage().peak_bytes), (10, 80));
/// ```
#[derive(Debug, Default)]
pub struct Budget {
    deadline: Option<Instant>,
    pub(super) node_limit: Option<u64>,
    memory_limit: Option<usize>,
    machine: Option<memory::CanSpare>,
    extra_threads: usize,
    cores: Option<usize>,
    interrupt: Option<Arc<AtomicBool>>,
    pub(super) expanded: AtomicU64,
    pub(super) generated: AtomicU64,
    repeated: AtomicU64,
    bytes: AtomicUsize,
    peak_bytes: AtomicUsize,
    team_cpu: TimeSum,
    /// How long the clock has stood still, by which the deadline is put off.
    stopped: TimeSum,
    setup_wall: TimeSum,
    setup_cpu: TimeSum,
    pub(super) progress: SharedProgress,
    #[cfg(test)]
    pub(super) faults: self::faults::Faults,
}

impl Budget {
    /// Ends the run `limit` from now.
    #[must_use]
    pub fn with_time_limit(mut self, limit: Duration) -> Self {
        self.deadline = Instant::now().checked_add(limit);
        self
    }

    /// Allows `limit` expansions. On one thread this stops at the same place on every machine.
    #[must_use]
    pub fn with_node_limit(mut self, limit: u64) -> Self {
        self.node_limit = Some(limit);
        self
    }

    /// Allows the search's tables `bytes` in all.
    #[must_use]
    pub fn with_memory_limit(mut self, bytes: usize) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// Lets a parallel search use `threads` threads.
    #[must_use]
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.extra_threads = threads.saturating_sub(1);
        self
    }

    /// Starts no more threads than `cores`, however many are allowed. More would only take turns on
    /// the same cores, while each adds to the work that a parallel search repeats.
    #[must_use]
    pub(crate) fn with_cores(mut self, cores: usize) -> Self {
        self.cores = Some(cores.max(1));
        self
    }

    /// Stops the run with [`Limit::Interrupted`] once any thread sets `flag`, which must then stay
    /// set until the run has ended.
    #[must_use]
    pub fn with_interrupt(mut self, flag: Arc<AtomicBool>) -> Self {
        self.interrupt = Some(flag);
        self
    }

    /// What has been used so far.
    pub fn usage(&self) -> Usage {
        Usage {
            expanded: self.expanded.load(Relaxed),
            generated: self.generated.load(Relaxed),
            repeated: self.repeated.load(Relaxed),
            peak_bytes: self.peak_bytes.load(Relaxed),
        }
    }

    /// How many threads the run may use, the calling one included. Threads take memory too, so
    /// under a small memory limit these are fewer than [`Self::with_threads`] allowed. A run of the
    /// command or of a [`Solver`](crate::Solver) also gets no more than the machine has cores.
    pub fn threads(&self) -> usize {
        self.allowed_threads().min(self.cores.unwrap_or(usize::MAX))
    }

    /// [`Self::threads`] on a machine with cores enough.
    pub(crate) fn allowed_threads(&self) -> usize {
        let share = self.memory_limit.unwrap_or(usize::MAX) / THREAD_SHARE;
        (self.extra_threads + 1).min(FREE_THREADS + share / THREAD_BYTES)
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.deadline
            .map(|deadline| deadline.saturating_duration_since(Instant::now() - self.stopped.get()))
    }

    pub(crate) fn memory_limit(&self) -> Option<usize> {
        self.memory_limit
    }

    /// Reads the clock and the interrupt flag, for work that expands no state.
    ///
    /// # Errors
    ///
    /// If the time is up or the run was interrupted.
    pub fn check(&self) -> Result<(), Limit> {
        self.check_at(Instant::now())
    }

    pub(super) fn check_at(&self, now: Instant) -> Result<(), Limit> {
        #[cfg(test)]
        self.faults.read_clock().ok_or(Limit::Time)?;
        if self
            .interrupt
            .as_ref()
            .is_some_and(|flag| flag.load(Relaxed))
        {
            Err(Limit::Interrupted)
        } else if (self.deadline)
            .is_some_and(|deadline| now >= deadline && now - deadline >= self.stopped.get())
        {
            Err(Limit::Time)
        } else {
            self.check_machine(self.bytes.load(Relaxed), 0)
        }
    }

    /// [`Self::claim`] and [`Self::check`], for searches that expand many states in a step.
    pub(crate) fn spend(&self, expansions: u64) -> Result<(), Limit> {
        self.claim(expansions)?;
        self.check()
    }

    /// Notes that an expansion, which is counted as any other, repeats one made before.
    pub(crate) fn count_repeat(&self) {
        self.repeated.fetch_add(1, Relaxed);
    }

    /// Counts `expansions` that are about to be made, unless they would pass the node limit.
    #[inline]
    pub(super) fn claim(&self, expansions: u64) -> Result<(), Limit> {
        let limit = self.node_limit.unwrap_or(u64::MAX);
        let add = |total: u64| Some(total + expansions).filter(|&total| total <= limit);
        let claimed = self.expanded.fetch_update(Relaxed, Relaxed, add);
        claimed.map(drop).map_err(|_| Limit::Nodes)
    }

    /// Runs `search` on one thread for at most `nodes` expansions, within this budget's limits, and
    /// books what it used and the bound that it proved. `None` if those nodes were too few.
    pub(crate) fn trial<R>(
        &self,
        nodes: u64,
        search: impl FnOnce(&Self) -> Result<R, Limit>,
    ) -> Result<Option<R>, Limit> {
        self.subproblem(nodes, |trial| {
            let result = search(trial);
            if let Some(bound) = trial.progress().lower_bound {
                self.report_lower_bound(bound);
            }
            result
        })
    }

    /// As [`Self::trial`], for a search of another instance, whose bound says nothing of this one.
    pub(crate) fn subproblem<R>(
        &self,
        nodes: u64,
        search: impl FnOnce(&Self) -> Result<R, Limit>,
    ) -> Result<Option<R>, Limit> {
        let nodes_left = self
            .node_limit
            .unwrap_or(u64::MAX)
            .saturating_sub(self.usage().expanded);
        let held = self.bytes.load(Relaxed);
        let trial = Self {
            deadline: self
                .time_left()
                .and_then(|left| Instant::now().checked_add(left)),
            node_limit: Some(nodes.min(nodes_left)),
            memory_limit: self.memory_limit.map(|limit| limit.saturating_sub(held)),
            machine: self.machine,
            interrupt: self.interrupt.clone(),
            ..Self::default()
        };
        let result = search(&trial);
        let used = trial.usage();
        self.expanded.fetch_add(used.expanded, Relaxed);
        self.generated.fetch_add(used.generated, Relaxed);
        self.peak_bytes.fetch_max(held + used.peak_bytes, Relaxed);
        match result {
            Err(Limit::Nodes) if nodes < nodes_left => Ok(None),
            result => result.map(Some),
        }
    }

    /// Books processor time that was spent off the thread that owns the run.
    pub(crate) fn add_team_cpu(&self, spent: Duration) {
        self.team_cpu.add(spent);
    }

    pub(crate) fn team_cpu(&self) -> Duration {
        self.team_cpu.get()
    }

    /// Stops the run's clock while `work` goes on. No other thread of the run may be searching.
    pub(super) fn off_the_clock<R>(&self, work: impl FnOnce() -> R) -> R {
        let started = Instant::now();
        self.report_setting_up(true);
        let result = work();
        self.report_setting_up(false);
        self.stopped.add(started.elapsed());
        result
    }

    /// Does `work` as set-up, under a budget that has the memory that this one has left, the same
    /// threads and interrupt flag, and no other limit. Call it [off the clock](Self::off_the_clock).
    pub(super) fn set_up<R>(&self, work: impl FnOnce(&Self) -> R) -> R {
        let budget = Self {
            memory_limit: self.memory_limit.map(|_| self.room()),
            extra_threads: self.threads() - 1,
            machine: self.machine,
            interrupt: self.interrupt.clone(),
            ..Self::default()
        };
        let (cpu, started) = (ThreadTime::now(), Instant::now());
        let result = work(&budget);
        self.setup_wall.add(started.elapsed());
        self.setup_cpu.add(cpu.elapsed());
        result
    }

    /// The time that went into tables that other runs share.
    pub(crate) fn setup(&self) -> Setup {
        Setup {
            spent: Some(self.setup_wall.get()).filter(|spent| !spent.is_zero()),
            wall: self.stopped.get(),
            cpu: self.setup_cpu.get(),
        }
    }

    /// The bytes that can still be booked.
    pub(super) fn room(&self) -> usize {
        self.table_limit().saturating_sub(self.bytes.load(Relaxed))
    }

    /// The memory limit, less what is set aside for threads.
    fn table_limit(&self) -> usize {
        self.memory_limit.map_or(isize::MAX as usize, |limit| {
            limit - self.threads().saturating_sub(FREE_THREADS) * THREAD_BYTES
        })
    }

    pub(super) fn take_bytes(&self, bytes: usize) -> Result<(), Limit> {
        self.check_machine(self.bytes.load(Relaxed), bytes)?;
        let limit = self.table_limit();
        let add = |held: usize| held.checked_add(bytes).filter(|&total| total <= limit);
        let before = self.bytes.fetch_update(Relaxed, Relaxed, add);
        let held = before.map_err(|_| Limit::Memory)? + bytes;
        self.peak_bytes.fetch_max(held, Relaxed);
        // A small run adds too little to what is resident to be worth holding up.
        if held > reclaim::SLACK_BYTES {
            shared_table::fit_into(limit - held);
            reclaim::fit_into(limit - held, self);
        }
        Ok(())
    }

    pub(super) fn return_bytes(&self, bytes: usize) {
        let held = self.bytes.fetch_sub(bytes, Relaxed);
        debug_assert!(held >= bytes, "{bytes} bytes returned, of {held} booked");
        reclaim::note_freed(bytes);
    }
}

/// A sum of durations that any thread can add to.
#[derive(Debug, Default)]
struct TimeSum(AtomicU64);

impl TimeSum {
    fn add(&self, time: Duration) {
        self.0.fetch_add(time.as_nanos() as u64, Relaxed);
    }

    fn get(&self) -> Duration {
        Duration::from_nanos(self.0.load(Relaxed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_node_limit_is_exact_on_one_thread() {
        for limit in [0, 1, 7, 1000] {
            let budget = Budget::default().with_node_limit(limit);
            let mut meter = budget.meter();
            let allowed = (0..).take_while(|_| meter.expand().is_ok()).count();
            assert_eq!(meter.expand(), Err(Limit::Nodes));
            assert_eq!((allowed as u64, budget.usage().expanded), (limit, limit));
        }
    }

    #[test]
    fn the_node_limit_is_exact_with_several_counters_on_one_thread() {
        for turn in [1, 7, 100, 300] {
            let budget = Budget::default().with_node_limit(1000);
            let mut meters = [budget.meter(), budget.meter()];
            let step = |&at: &usize| match meters.get_mut(at / turn % 3) {
                Some(meter) => meter.expand().is_ok(),
                None => budget.spend(1).is_ok(),
            };
            let allowed = (0..).take_while(step).count();
            drop(meters);
            assert_eq!((allowed, budget.usage().expanded), (1000, 1000));
        }
    }

    #[test]
    fn a_passed_deadline_stops_the_first_expansion() {
        let budget = Budget::default().with_time_limit(Duration::ZERO);
        assert_eq!(budget.meter().expand(), Err(Limit::Time));
    }

    #[test]
    fn threads_past_the_first_few_share_the_memory_limit_with_the_tables() {
        let budget = |mebibytes: usize| {
            let budget = Budget::default().with_threads(64);
            budget.with_memory_limit(mebibytes << 20)
        };
        assert_eq!(
            [0, 16, 64, 1024].map(|limit| budget(limit).threads()),
            [4, 5, 8, 64]
        );
        assert_eq!(budget(64).room(), 48 << 20);
    }

    #[test]
    fn a_team_is_no_larger_than_the_cores() {
        for (threads, members) in [(1, 1), (2, 2), (8, 2)] {
            let budget = Budget::default().with_threads(threads).with_cores(2);
            assert_eq!(budget.team(|member| member).len(), members);
            assert_eq!(budget.allowed_threads(), threads);
        }
    }
}
