//! Why a verifier refuses an answer.

use std::fmt::{self, Display};

/// The kind of fault in a wrong answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// There is no answer at all.
    Empty,
    /// The answer is not in the family's notation.
    Unreadable,
    /// A move breaks the rules.
    Illegal,
    /// Every move is legal, but the puzzle is not solved at the end.
    Unfinished,
    /// The answer claims that there is no solution, but there is one.
    Solvable,
}

impl Reason {
    /// The word for it in the `reason` column of `verify`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Unreadable => "unreadable",
            Self::Illegal => "illegal",
            Self::Unfinished => "unfinished",
            Self::Solvable => "solvable",
        }
    }
}

/// Why an answer is no solution. A plain message converts into one of [`Reason::Illegal`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rejection {
    /// The kind of fault.
    pub reason: Reason,
    /// The fault in words, with the number of the move if one is to blame.
    pub detail: String,
}

impl Rejection {
    /// The answer is not in the family's notation.
    pub fn unreadable(detail: impl Into<String>) -> Self {
        Self {
            reason: Reason::Unreadable,
            detail: detail.into(),
        }
    }

    /// The moves are legal, but do not solve the puzzle.
    pub fn unfinished(detail: impl Into<String>) -> Self {
        Self {
            reason: Reason::Unfinished,
            detail: detail.into(),
        }
    }
}

impl From<String> for Rejection {
    fn from(detail: String) -> Self {
        let reason = Reason::Illegal;
        Self { reason, detail }
    }
}

impl From<&str> for Rejection {
    fn from(detail: &str) -> Self {
        detail.to_owned().into()
    }
}

impl From<Rejection> for String {
    fn from(rejection: Rejection) -> Self {
        rejection.detail
    }
}

impl Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

impl std::error::Error for Rejection {}
