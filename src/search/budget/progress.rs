//! What a run has achieved before it ends: its best answer and its proved lower bound.
//!
//! A search that reaches a limit returns only the [`Limit`](crate::search::Limit). Whatever it reported
//! here survives, for the row of the run and for a live display on another thread.

use std::time::Instant;

use parking_lot::Mutex;

use crate::search::Budget;

/// A snapshot of what a search has reported.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Progress {
    /// The smallest solution so far. It is verified like any other answer.
    pub(crate) incumbent: Option<Incumbent>,
    /// No solution is smaller than this in the goal's measure, by proof.
    pub(crate) lower_bound: Option<u64>,
    /// The strategy or search that gave the answer.
    pub(crate) found_by: Option<&'static str>,
    /// Whether it is waiting for tables that other runs share.
    pub(crate) is_setting_up: bool,
}

/// A solution that is not proved to be the smallest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Incumbent {
    /// In the family's notation.
    pub(crate) answer: String,
    /// In the goal's measure.
    pub(crate) size: u64,
}

/// How a run stood just after its best size or its bound improved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Improvement {
    /// Less the time for which the run's clock had stood still.
    pub(crate) at: Instant,
    pub(crate) expanded: u64,
    pub(crate) size: Option<u64>,
    pub(crate) lower_bound: Option<u64>,
}

/// What the threads of one run have reported.
#[derive(Debug, Default)]
pub(crate) struct SharedProgress {
    now: Mutex<Progress>,
    /// Locked only under `now`, or after the run.
    history: Mutex<Vec<Improvement>>,
}

impl Budget {
    /// Keeps `answer`, whose size in the goal's measure is `size`, unless a smaller one is held.
    /// One of the same size replaces it, so that a search can go on to improve a second measure.
    /// If the run then reaches a limit, its row carries this answer, verified like any other.
    pub fn report_solution(&self, answer: String, size: u64) {
        let mut progress = self.progress.now.lock();
        let held = progress.incumbent.as_ref().map(|held| held.size);
        if held.is_none_or(|held| size <= held) {
            progress.incumbent = Some(Incumbent { answer, size });
        }
        if held.is_none_or(|held| size < held) {
            self.note_improvement(&progress);
        }
    }

    /// Records a proof that no solution is smaller than `bound`. The greatest bound is kept.
    pub fn report_lower_bound(&self, bound: u64) {
        let mut progress = self.progress.now.lock();
        if progress.lower_bound < Some(bound) {
            progress.lower_bound = Some(bound);
            self.note_improvement(&progress);
        }
    }

    fn note_improvement(&self, progress: &Progress) {
        self.progress.history.lock().push(Improvement {
            at: Instant::now() - self.stopped.get(),
            expanded: self.usage().expanded,
            size: progress.incumbent.as_ref().map(|best| best.size),
            lower_bound: progress.lower_bound,
        });
    }

    /// Takes the improvements so far, oldest first.
    pub(crate) fn take_improvements(&self) -> Vec<Improvement> {
        std::mem::take(&mut self.progress.history.lock())
    }

    /// Names the strategy or search that gave the answer.
    pub(crate) fn report_found_by(&self, name: &'static str) {
        self.progress.now.lock().found_by = Some(name);
    }

    pub(super) fn report_setting_up(&self, is_setting_up: bool) {
        self.progress.now.lock().is_setting_up = is_setting_up;
    }

    /// What has been reported so far.
    pub(crate) fn progress(&self) -> Progress {
        self.progress.now.lock().clone()
    }
}
