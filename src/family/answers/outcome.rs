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
#[non_exhaustive]
pub struct Sizes {
    /// What the goal `min-moves` makes least.
    pub moves: Option<u64>,
    /// What the goal `min-pushes` makes least.
    pub pushes: Option<u64>,
    /// What the goal `min-cost` makes least.
    pub cost: Option<f64>,
}

impl Sizes {
    /// The sizes of an answer that has only moves.
    pub fn moves(moves: u64) -> Self {
        Self {
            moves: Some(moves),
            ..Self::default()
        }
    }
}
