//! The one trait that a puzzle implements to get every generic search.

use std::hash::Hash;

/// The price of a move or of a path.
pub type Cost = u32;

/// A state space with a start, goals and priced moves.
pub trait Problem: Sync {
    /// A position. Searches compare whole states, never hashes alone.
    type State: Clone + Eq + Hash + Send + Sync;
    /// What leads from one state to the next.
    type Move: Copy + Send + Sync;

    /// The state to search from.
    fn start(&self) -> Self::State;

    /// Whether the puzzle is solved in `state`.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// Emits each move from `state` with its result and price, in the same order on every call.
    fn successors(&self, state: &Self::State, emit: impl FnMut(Self::Move, Self::State, Cost));

    /// A lower bound on the cost from `state` to a goal, or `None` where no goal can be reached.
    fn bound(&self, _state: &Self::State) -> Option<Cost> {
        Some(0)
    }

    /// The heap memory that a state owns, which counts against the memory limit.
    fn heap_bytes(&self, _state: &Self::State) -> usize {
        0
    }
}
