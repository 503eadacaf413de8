//! The counts and times of a set of rows.

use super::runs::{is_answered, is_attempt};
use crate::results::{Row, Status, Verdict};

/// A sum over the rows that have the value.
#[derive(Clone, Copy, Default)]
pub(super) struct Total {
    sum: f64,
    count: u64,
}

impl Total {
    fn add(&mut self, value: Option<f64>) {
        self.sum += value.unwrap_or(0.0);
        self.count += u64::from(value.is_some());
    }

    pub(super) fn sum(self) -> Option<f64> {
        (self.count > 0).then_some(self.sum)
    }

    pub(super) fn mean(self) -> Option<f64> {
        self.sum().map(|sum| sum / self.count as f64)
    }
}

/// Times include set-up, and are those of every attempt, answered or not.
#[derive(Default)]
pub(super) struct Tally {
    by_status: [u64; Status::ALL.len()],
    by_verdict: [u64; Verdict::ALL.len()],
    pub(super) answered: u64,
    pub(super) optimal: u64,
    /// In order once [`Tally::finish`] has run.
    microseconds: Vec<f32>,
    pub(super) ms: Total,
    pub(super) setup_ms: Total,
    pub(super) cpu_ms: Total,
    answered_ms: f64,
    pub(super) expanded: Total,
    /// The search time of the rows that count their expansions.
    expanding_ms: f64,
    pub(super) peak_bytes: Option<u64>,
    pub(super) moves: Total,
    pub(super) pushes: Total,
    pub(super) cost: Total,
}

impl Tally {
    pub(super) fn add(&mut self, row: &Row) {
        self.by_status[row.status as usize] += 1;
        if let Some(verdict) = row.verdict {
            self.by_verdict[verdict as usize] += 1;
        }
        if !is_attempt(row) {
            return;
        }
        let wall_ms = row.wall_ms.unwrap_or(0.0);
        let ms = wall_ms + row.setup_ms.unwrap_or(0.0);
        self.microseconds.push((ms * 1e3) as f32);
        self.ms.add(Some(ms));
        self.setup_ms.add(row.setup_ms);
        self.cpu_ms.add(row.cpu_ms);
        self.expanded.add(row.expanded.map(|count| count as f64));
        self.expanding_ms += row.expanded.map_or(0.0, |_| wall_ms);
        self.peak_bytes = self.peak_bytes.max(row.peak_bytes);
        if is_answered(row) {
            self.answered += 1;
            self.answered_ms += ms;
            self.optimal += u64::from(row.optimal == Some(true));
            self.moves.add(row.moves.map(|count| count as f64));
            self.pushes.add(row.pushes.map(|count| count as f64));
            self.cost.add(row.cost);
        }
    }

    pub(super) fn finish(&mut self) {
        self.microseconds.sort_unstable_by(f32::total_cmp);
    }

    pub(super) fn runs(&self) -> u64 {
        self.by_status.iter().sum()
    }

    pub(super) fn with_status(&self, status: Status) -> u64 {
        self.by_status[status as usize]
    }

    pub(super) fn with_verdict(&self, verdict: Verdict) -> u64 {
        self.by_verdict[verdict as usize]
    }

    /// Interpolates between neighbours, as R, NumPy and spreadsheets do.
    pub(super) fn quantile_ms(&self, share: f64) -> Option<f64> {
        let rank = share * self.microseconds.len().checked_sub(1)? as f64;
        let at = |rank: f64| f64::from(self.microseconds[rank as usize]) / 1e3;
        Some(at(rank) + (at(rank.ceil()) - at(rank)) * rank.fract())
    }

    /// The mean time, with twice the time limit for each attempt that was not answered.
    pub(super) fn par2_ms(&self, limit_ms: Option<f64>) -> Option<f64> {
        let attempts = self.ms.count;
        let penalty = match attempts - self.answered {
            0 => 0.0,
            failures => failures as f64 * 2.0 * limit_ms?,
        };
        (attempts > 0).then(|| (self.answered_ms + penalty) / attempts as f64)
    }

    /// Answers for each second that the runs took, which `--jobs` does not inflate.
    pub(super) fn throughput(&self) -> Option<f64> {
        per_second(self.answered as f64, self.ms.sum)
    }

    pub(super) fn expansion_rate(&self) -> Option<f64> {
        per_second(self.expanded.sum()?, self.expanding_ms)
    }
}

fn per_second(amount: f64, ms: f64) -> Option<f64> {
    (ms > 0.0).then(|| amount * 1e3 / ms)
}
