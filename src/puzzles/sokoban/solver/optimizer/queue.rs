//! A bucket queue for the candidates of one stage of a pass.

use crate::search::{Budget, BudgetedVec, Limit};

/// Ranks further than half of this from the centre share the first or the last bucket.
const BUCKETS: usize = 2048;
const NONE: u32 = u32::MAX;

/// Gives out the lowest rank first, and among equals the newest.
pub(super) struct BucketQueue<'a, T: Send + 'static> {
    /// Each item with the next older one of its bucket.
    items: BudgetedVec<'a, (T, u32)>,
    newest: Box<[u32; BUCKETS]>,
    /// No bucket below this one holds an item.
    lowest: usize,
    waiting: usize,
    centre: i32,
}

impl<'a, T: Copy + Send> BucketQueue<'a, T> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        Self {
            items: BudgetedVec::new(budget),
            newest: Box::new([NONE; BUCKETS]),
            lowest: BUCKETS,
            waiting: 0,
            centre: 0,
        }
    }

    /// Empties the queue, for ranks near `centre`.
    pub(super) fn reset(&mut self, centre: i32) {
        if self.waiting > 0 {
            self.newest.fill(NONE);
        }
        self.items.clear();
        (self.lowest, self.waiting, self.centre) = (BUCKETS, 0, centre);
    }

    #[inline]
    pub(super) fn push(&mut self, item: T, rank: i32) -> Result<(), Limit> {
        let offset = rank.wrapping_sub(self.centre);
        let half = BUCKETS as i32 / 2;
        let bucket = (offset.clamp(-half, half - 1) + half) as usize;
        self.items.push((item, self.newest[bucket]))?;
        self.newest[bucket] = self.items.len() as u32 - 1;
        self.lowest = self.lowest.min(bucket);
        self.waiting += 1;
        Ok(())
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<T> {
        self.waiting = self.waiting.checked_sub(1)?;
        while self.newest[self.lowest] == NONE {
            self.lowest += 1;
        }
        let (item, older) = self.items[self.newest[self.lowest] as usize];
        self.newest[self.lowest] = older;
        Some(item)
    }
}
