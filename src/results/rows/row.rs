//! A row of `runs.csv`.

use serde::{Deserialize, Serialize};

/// The columns of `runs.csv`, in the order in which they are written. New ones go at the end, so
/// that scripts which count columns keep working.
pub(crate) const COLUMNS: [&str; 30] = [
    "file",
    "index",
    "title",
    "family",
    "fingerprint",
    "algo",
    "goal",
    "repeat",
    "threads",
    "status",
    "verdict",
    "optimal",
    "moves",
    "pushes",
    "cost",
    "count",
    "unique",
    "wall_ms",
    "cpu_ms",
    "setup_ms",
    "expanded",
    "generated",
    "peak_bytes",
    "answer",
    "detail",
    "lower_bound",
    "found_by",
    "seed",
    "start_moves",
    "start_pushes",
];

/// How a run ended.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// It gave a solution, or a count above zero.
    Solved,
    /// It proved that there is no solution.
    Unsolvable,
    /// It reached the time limit.
    Timeout,
    /// It reached the memory limit.
    Memout,
    /// It reached the node limit.
    NodeLimit,
    /// It was an incomplete search, and had nothing left to try.
    GaveUp,
    /// The input was no instance.
    #[default]
    Invalid,
    /// The variant or the goal does not apply to the instance.
    Unsupported,
    /// It panicked, or its external solver died.
    Crashed,
}

impl Status {
    pub(crate) const ALL: [Self; 9] = [
        Self::Solved,
        Self::Unsolvable,
        Self::Timeout,
        Self::Memout,
        Self::NodeLimit,
        Self::GaveUp,
        Self::Invalid,
        Self::Unsupported,
        Self::Crashed,
    ];

    /// Whether the run was stopped by its time, memory or node limit.
    pub(crate) fn is_limit(self) -> bool {
        matches!(self, Self::Timeout | Self::Memout | Self::NodeLimit)
    }

    /// The word in `runs.csv`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Unsolvable => "unsolvable",
            Self::Timeout => "timeout",
            Self::Memout => "memout",
            Self::NodeLimit => "node-limit",
            Self::GaveUp => "gave-up",
            Self::Invalid => "invalid",
            Self::Unsupported => "unsupported",
            Self::Crashed => "crashed",
        }
    }
}

/// Whether to believe a run's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// It replays or equals a known answer, and nothing contradicts it.
    Correct,
    /// It does not replay, or something contradicts it.
    Wrong,
    /// It is a claim that no replay can check, and no answer is known.
    Unconfirmed,
}

impl Verdict {
    pub(crate) const ALL: [Self; 3] = [Self::Correct, Self::Wrong, Self::Unconfirmed];

    /// The word in `runs.csv`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Correct => "correct",
            Self::Wrong => "wrong",
            Self::Unconfirmed => "unconfirmed",
        }
    }
}

/// One run of one variant on one instance. Text is held as the user wrote it, without the guard
/// that the file puts before a formula.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// The path of the instance's file.
    pub file: String,
    /// The instance's position in its file, from 1.
    pub index: u64,
    /// The instance's title, which may be empty.
    pub title: String,
    /// The name of the instance's family.
    pub family: String,
    /// A hash of all that decides the answer, in hexadecimal. Empty for invalid input.
    pub fingerprint: String,
    /// The variant as it was typed.
    pub algo: String,
    /// The name of the goal.
    pub goal: String,
    /// Counts from 1.
    pub repeat: u32,
    /// The threads that the run could use under its goal. Zero for invalid input.
    pub threads: usize,
    /// How the run ended.
    pub status: Status,
    /// Whether to believe the answer; `None` if there is none.
    pub verdict: Option<Verdict>,
    /// Whether the answer is proved to be the goal's minimum.
    pub optimal: Option<bool>,
    /// The answer's moves, as the replay counted them.
    pub moves: Option<u64>,
    /// The answer's pushes, as the replay counted them.
    pub pushes: Option<u64>,
    /// The answer's cost, as the replay measured it.
    pub cost: Option<f64>,
    /// Under the goal `count`: the number of solutions, as a decimal of any length.
    pub count: Option<String>,
    /// Under the goal `unique`: whether there is exactly one solution.
    pub unique: Option<bool>,
    /// The search's wall time, without reading and replay.
    pub wall_ms: Option<f64>,
    /// The processor time of all the search's threads.
    pub cpu_ms: Option<f64>,
    /// Preparation that several instances share, on the row that paid for it.
    pub setup_ms: Option<f64>,
    /// States whose successors were listed.
    pub expanded: Option<u64>,
    /// Successors produced.
    pub generated: Option<u64>,
    /// The most that the search's tables held; for an external solver, its resident memory.
    pub peak_bytes: Option<u64>,
    /// The solution in the family's notation. After a limit, the best one found.
    pub answer: String,
    /// The reason for anything but a plain success.
    pub detail: String,
    /// Under a goal that asks for a minimum: no solution is smaller than this, by proof. It is a
    /// whole number unless the measure is a cost.
    pub lower_bound: Option<f64>,
    /// The strategy or search that gave the answer.
    pub found_by: String,
    /// The seed of the search's random choices.
    pub seed: Option<u64>,
    /// Under `optimize`: the moves of the solution that the run began with.
    pub start_moves: Option<u64>,
    /// Under `optimize`: the pushes of the solution that the run began with.
    pub start_pushes: Option<u64>,
}

/// How the `detail` of a provisional row starts.
const INTERRUPTED: &str = "interrupted";
const NOT_YET_RETRIED: &str = "not yet retried";

impl Row {
    /// Whether the row only keeps what its run has achieved so far. `--resume` replaces it.
    pub(crate) fn is_provisional(&self) -> bool {
        self.was_interrupted() || self.status.is_limit() && self.detail.starts_with(NOT_YET_RETRIED)
    }

    /// Whether the run was stopped before its time was up.
    pub(crate) fn was_interrupted(&self) -> bool {
        self.status == Status::Timeout && self.detail.starts_with(INTERRUPTED)
    }

    /// Marks the row as that of a run that was stopped before its time was up.
    pub(crate) fn mark_interrupted(&mut self) {
        (self.status, self.detail) = (Status::Timeout, INTERRUPTED.into());
    }

    /// This row of a run that reached a limit, marked as one to do again.
    pub(crate) fn into_provisional(mut self) -> Self {
        if !self.is_provisional() {
            self.detail = format!("{NOT_YET_RETRIED}; {}", self.detail);
        }
        self
    }

    /// Whether it has an answer or a bound.
    pub(crate) fn has_progress(&self) -> bool {
        self.lower_bound.is_some() || !self.answer.is_empty()
    }

    /// Adds a remark to `detail`.
    pub(crate) fn remark(&mut self, remark: &str) {
        let separator = if self.detail.is_empty() { "" } else { "; " };
        self.detail.extend([separator, remark]);
    }

    /// Names the row's run in a message.
    pub(crate) fn run_name(&self) -> String {
        let Self {
            file,
            index,
            algo,
            repeat,
            ..
        } = self;
        format!("{file} #{index} ({algo}, repeat {repeat})")
    }
}
