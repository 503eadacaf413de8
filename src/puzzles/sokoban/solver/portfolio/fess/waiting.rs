//! Moves that wait to be played.

use super::score::Score;
use super::tree::NodeId;
use crate::puzzles::sokoban::solver::board::Step;

/// A move with the score of the position that it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ScoredMove {
    pub(super) score: Score,
    pub(super) step: Step,
    /// The box leaves the board on arrival.
    pub(super) vanishes: bool,
}

/// Ordered as a cell plays them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Waiting {
    /// The moves on its path that no advisor named.
    pub(super) weight: u16,
    pub(super) candidate: ScoredMove,
    pub(super) parent: NodeId,
    /// The last of its parent's moves to be filed so far; more must be generated after it.
    pub(super) calls_for_more: bool,
}
