//! More boxes: dynamic programming over the sets of goals taken by the first boxes, and by the last.

use super::super::board::cells;
use super::super::distances::{FAR, GoalDistances, MAX_BOXES, Place, Places};
use super::Bound;

pub(in super::super) struct Subsets<'a> {
    distances: &'a GoalDistances,
    /// By slot and goal, what the other boxes pay for the other goals.
    others: [[u8; MAX_BOXES]; MAX_BOXES],
}

impl<'a> Subsets<'a> {
    pub(in super::super) fn new(distances: &'a GoalDistances) -> Self {
        Self {
            distances,
            others: [[FAR; MAX_BOXES]; MAX_BOXES],
        }
    }
}

impl Bound for Subsets<'_> {
    const SLOTS: usize = MAX_BOXES;

    fn load(&mut self, places: Places) {
        let all = (1 << self.distances.boxes) - 1;
        // By the goals taken: the cost of the boxes that took them, and of the boxes that are left.
        let (mut before, mut after) = ([FAR; 1 << MAX_BOXES], [FAR; 1 << MAX_BOXES]);
        (before[0], after[all]) = (0, 0);
        for taken in 0..all {
            if before[taken] != FAR {
                let row = self.distances.row(places.get(taken.count_ones() as usize));
                for goal in cells((all ^ taken) as u64) {
                    let next = taken | 1 << goal;
                    before[next] = before[next].min(before[taken].saturating_add(row[goal]));
                }
            }
        }
        self.others = [[FAR; MAX_BOXES]; MAX_BOXES];
        for taken in (0..all).rev() {
            let slot = taken.count_ones() as usize;
            let row = self.distances.row(places.get(slot));
            for goal in cells((all ^ taken) as u64) {
                let rest = after[taken | 1 << goal];
                after[taken] = after[taken].min(rest.saturating_add(row[goal]));
                self.others[slot][goal] =
                    self.others[slot][goal].min(rest.saturating_add(before[taken]));
            }
        }
    }

    #[inline]
    fn moved(&self, slot: usize, place: Place) -> u8 {
        let costs = self.distances.row(place).iter().zip(&self.others[slot]);
        costs.fold(FAR, |least, (own, others)| {
            least.min(own.saturating_add(*others))
        })
    }
}
