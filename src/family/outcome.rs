//! What a solver claims, and what a verifier measures.

use num_bigint::BigUint;

/// How a search ended that reached no limit.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outcome {
    /// `optimal` only where the goal's minimum is proved.
    Solved { answer: String, optimal: bool },
    /// Goal `count`. Zero is a proof that there is no solution.
    Counted {
        count: BigUint,
        example: Option<String>,
    },
    /// Goal `unique`: a solution, and another unless it is proved that there is none.
    Uniqueness {
        answer: String,
        another: Option<String>,
    },
    /// Proved, for the reason given.
    Unsolvable(String),
    /// An incomplete search ran dry.
    GaveUp(String),
    /// The variant or goal does not apply to this instance.
    Unsupported(String),
}

/// The sizes of a replayed answer; those that the family lacks are `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sizes {
    pub(crate) moves: Option<u64>,
    pub(crate) pushes: Option<u64>,
    pub(crate) cost: Option<f64>,
}
