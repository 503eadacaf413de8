//! A row of `runs.csv`.

use serde::{Deserialize, Serialize};

/// The columns of `runs.csv`, in the order in which they are written.
pub(super) const COLUMNS: [&str; 25] = [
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
];

/// How a run ended.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Status {
    Solved,
    Unsolvable,
    Timeout,
    Memout,
    NodeLimit,
    GaveUp,
    #[default]
    Invalid,
    Unsupported,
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

    pub(crate) fn name(self) -> &'static str {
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
pub(crate) enum Verdict {
    Correct,
    Wrong,
    Unconfirmed,
}

impl Verdict {
    pub(crate) const ALL: [Self; 3] = [Self::Correct, Self::Wrong, Self::Unconfirmed];

    pub(crate) fn name(self) -> &'static str {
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
pub(crate) struct Row {
    pub(crate) file: String,
    pub(crate) index: u64,
    pub(crate) title: String,
    pub(crate) family: String,
    /// Empty for invalid input.
    pub(crate) fingerprint: String,
    pub(crate) algo: String,
    pub(crate) goal: String,
    pub(crate) repeat: u32,
    pub(crate) threads: usize,
    pub(crate) status: Status,
    pub(crate) verdict: Option<Verdict>,
    pub(crate) optimal: Option<bool>,
    pub(crate) moves: Option<u64>,
    pub(crate) pushes: Option<u64>,
    pub(crate) cost: Option<f64>,
    /// A decimal of any length.
    pub(crate) count: Option<String>,
    pub(crate) unique: Option<bool>,
    pub(crate) wall_ms: Option<f64>,
    pub(crate) cpu_ms: Option<f64>,
    pub(crate) setup_ms: Option<f64>,
    pub(crate) expanded: Option<u64>,
    pub(crate) generated: Option<u64>,
    pub(crate) peak_bytes: Option<u64>,
    pub(crate) answer: String,
    pub(crate) detail: String,
    /// Under a goal that asks for a minimum: no solution is smaller than this, by proof.
    pub(crate) lower_bound: Option<u64>,
    /// The strategy or search that gave the answer.
    pub(crate) found_by: String,
    pub(crate) seed: Option<u64>,
    /// Under `optimize`: the sizes of the solution that the run began with.
    pub(crate) start_moves: Option<u64>,
    pub(crate) start_pushes: Option<u64>,
}
