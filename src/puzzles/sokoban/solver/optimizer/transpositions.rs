//! The positions that a pass has expanded lately. A new entry overwrites whatever shares its slot.

use super::solution::{Cost, player_hash};
use crate::bitboard::Cell;
use crate::search::{Budget, BudgetedVec, Limit};

/// Part of a hash, which is never zero in an entry; the player; and the cost.
type Entry = (u32, u16, Cost);

pub(super) struct Transpositions<'a> {
    entries: BudgetedVec<'a, Entry>,
}

impl<'a> Transpositions<'a> {
    pub(super) fn new(slots: usize, budget: &'a Budget) -> Result<Self, Limit> {
        let entries = BudgetedVec::filled(budget, (0, 0, 0), slots.next_power_of_two())?;
        Ok(Self { entries })
    }

    /// A table that takes no memory, and must not be used.
    pub(super) fn empty(budget: &'a Budget) -> Self {
        Self {
            entries: BudgetedVec::new(budget),
        }
    }

    /// Notes a position, and tells whether it was reached before at no greater cost.
    #[inline]
    pub(super) fn repeats(&mut self, boxes_hash: u64, player: Cell, cost: Cost) -> bool {
        let hash = boxes_hash ^ player_hash(player);
        self.cheaper(hash, player, cost).is_some()
    }

    /// Notes a position, unless its boxes were reached before at no greater cost. Then it returns
    /// where the player was, and that cost.
    #[inline]
    pub(super) fn rival(
        &mut self,
        boxes_hash: u64,
        player: Cell,
        cost: Cost,
    ) -> Option<(Cell, Cost)> {
        self.cheaper(boxes_hash, player, cost)
    }

    #[inline]
    fn cheaper(&mut self, hash: u64, player: Cell, cost: Cost) -> Option<(Cell, Cost)> {
        let (check, mask) = ((hash >> 32) as u32 | 1, self.entries.len() - 1);
        let entry = &mut self.entries[hash as usize & mask];
        if entry.0 == check && entry.2 <= cost {
            return Some((Cell(entry.1), entry.2));
        }
        *entry = (check, player.0, cost);
        None
    }
}
