//! The exact matching bound for a few boxes.

mod permutations;
mod subsets;

pub(super) use permutations::{PermutationCosts, Permutations};
pub(super) use subsets::Subsets;

use super::distances::{Place, Places};

/// The cheapest assignment of boxes to goals, for the children of one position after another.
pub(super) trait Bound {
    /// How many of the places matter.
    const SLOTS: usize;

    fn load(&mut self, places: Places);

    /// The bound if the box in `slot` stood on `place` instead; `FAR` if that is dead.
    fn moved(&self, slot: usize, place: Place) -> u8;
}
