//! The time, node and memory limits of one run, and the count of what it used.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use super::progress::SharedProgress;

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
    /// The most bytes that the search's tables held at once.
    pub peak_bytes: usize,
}

/// The limits of one run, shared by its threads. The default has none, and one thread.
///
/// The searches of this crate obey it. A solver of your own does so by counting its nodes on a
/// [`Meter`](super::Meter) and booking its tables in an [`Account`](super::Account), and returns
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
    extra_threads: usize,
    interrupt: Option<Arc<AtomicBool>>,
    pub(super) expanded: AtomicU64,
    pub(super) generated: AtomicU64,
    bytes: AtomicUsize,
    peak_bytes: AtomicUsize,
    team_cpu_nanos: AtomicU64,
    pub(super) progress: SharedProgress,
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
            peak_bytes: self.peak_bytes.load(Relaxed),
        }
    }

    /// How many threads the run may use, the calling one included.
    pub fn threads(&self) -> usize {
        self.extra_threads + 1
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.deadline
            .map(|deadline| deadline.saturating_duration_since(Instant::now()))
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
        if self
            .interrupt
            .as_ref()
            .is_some_and(|flag| flag.load(Relaxed))
        {
            Err(Limit::Interrupted)
        } else if self.deadline.is_some_and(|deadline| now >= deadline) {
            Err(Limit::Time)
        } else {
            Ok(())
        }
    }

    /// Counts a whole batch of work at once, for searches that expand many states in a step.
    pub(crate) fn spend(&self, expanded: u64, generated: u64) -> Result<(), Limit> {
        self.generated.fetch_add(generated, Relaxed);
        let total = self.expanded.fetch_add(expanded, Relaxed) + expanded;
        if self.node_limit.is_some_and(|limit| total > limit) {
            return Err(Limit::Nodes);
        }
        self.check()
    }

    /// Counts `expansions` that are about to be made, unless they would pass the node limit.
    pub(super) fn claim(&self, expansions: u64) -> Result<(), Limit> {
        let limit = self.node_limit.unwrap_or(u64::MAX);
        let add = |total: u64| Some(total + expansions).filter(|&total| total <= limit);
        let claimed = self.expanded.fetch_update(Relaxed, Relaxed, add);
        claimed.map(drop).map_err(|_| Limit::Nodes)
    }

    /// Runs `work(0)` here and `work(1)`... on the run's other threads, and returns the results in
    /// that order. A panic in any of them is raised again here once all have ended.
    pub(crate) fn team<R: Send>(&self, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
        let work = &work;
        std::thread::scope(|scope| {
            let others: Vec<_> = (1..self.threads())
                .map(|member| {
                    scope.spawn(move || {
                        let started = ThreadTime::now();
                        let result = work(member);
                        self.add_team_cpu(started.elapsed());
                        result
                    })
                })
                .collect();
            let mut results = vec![work(0)];
            for other in others {
                results.push(
                    other
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                );
            }
            results
        })
    }

    /// Books processor time that was spent off the thread that owns the run.
    pub(crate) fn add_team_cpu(&self, spent: Duration) {
        self.team_cpu_nanos
            .fetch_add(spent.as_nanos() as u64, Relaxed);
    }

    pub(crate) fn team_cpu(&self) -> Duration {
        Duration::from_nanos(self.team_cpu_nanos.load(Relaxed))
    }

    pub(super) fn take_bytes(&self, bytes: usize) -> Result<(), Limit> {
        let limit = self.memory_limit.unwrap_or(isize::MAX as usize);
        let before = self
            .bytes
            .fetch_update(Relaxed, Relaxed, |held| {
                held.checked_add(bytes).filter(|&total| total <= limit)
            })
            .map_err(|_| Limit::Memory)?;
        self.peak_bytes.fetch_max(before + bytes, Relaxed);
        Ok(())
    }

    pub(super) fn return_bytes(&self, bytes: usize) {
        self.bytes.fetch_sub(bytes, Relaxed);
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
    fn a_passed_deadline_stops_the_first_expansion() {
        let budget = Budget::default().with_time_limit(Duration::ZERO);
        assert_eq!(budget.meter().expand(), Err(Limit::Time));
    }

    #[test]
    fn a_team_returns_its_results_in_order() {
        assert_eq!(
            Budget::default().with_threads(3).team(|member| member),
            [0, 1, 2]
        );
    }
}
