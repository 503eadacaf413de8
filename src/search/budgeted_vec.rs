//! A vector that books its memory and does not hold its run up when it is freed.
//!
//! Returning a gigabyte to the system takes longer than a run may outlast its time limit, and
//! dropping millions of states one by one takes seconds, so large tables go to another thread.

use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Account, Budget, Limit};

/// Less than this is freed at once. A search may end with a hundred such tables.
const INLINE_BYTES: usize = 1 << 20;
/// How much longer small blocks take to free than one large one of the same bytes.
const SCATTER_COST: usize = 16;
/// Unmapping blocks every other thread's large allocations, so it is done this much at a time.
const RELEASE_BYTES: usize = 16 << 20;
/// What the allocator keeps beside each block that it hands out.
const BLOCK_OVERHEAD: usize = 16;

/// Drops `table`, which holds about `bytes`, without making the caller wait if that is much.
pub(crate) fn discard<T: Send + 'static>(table: T, bytes: usize) {
    if bytes > INLINE_BYTES {
        static SWEEPERS: LazyLock<Option<ThreadPool>> =
            LazyLock::new(|| ThreadPoolBuilder::new().build().ok());
        // Without threads the table is dropped here, which is only slower.
        if let Some(sweepers) = &*SWEEPERS {
            sweepers.spawn(move || drop(table));
        }
    }
}

/// [`discard`] for a vector, which can be unmapped in pieces. In one piece, it would keep the run's
/// other threads from ending meanwhile.
pub(crate) fn discard_vec<T: Send + 'static>(items: Vec<T>, bytes: usize) {
    discard(Gradual(items), bytes);
}

/// What a value that owns `heap_bytes` really takes from the allocator.
pub(super) fn footprint(heap_bytes: usize) -> usize {
    match heap_bytes {
        0 => 0,
        bytes => bytes.next_multiple_of(BLOCK_OVERHEAD) + BLOCK_OVERHEAD,
    }
}

/// A growing array whose memory counts against a budget.
pub(crate) struct BudgetedVec<'a, T: Send + 'static> {
    items: Vec<T>,
    account: Account<'a>,
    /// Heap memory that the items own, and how much of it has been booked.
    owned: usize,
    owned_booked: usize,
}

impl<'a, T: Send + 'static> BudgetedVec<'a, T> {
    pub(crate) fn new(budget: &'a Budget) -> Self {
        Self {
            items: Vec::new(),
            account: budget.account(),
            owned: 0,
            owned_booked: 0,
        }
    }

    /// `len` copies of `value`. Zeroed integers cost no time until they are touched.
    pub(crate) fn filled(budget: &'a Budget, value: T, len: usize) -> Result<Self, Limit>
    where
        T: Clone,
    {
        let mut pile = Self::new(budget);
        pile.items = pile.account.filled(value, len)?;
        Ok(pile)
    }

    /// The same pile with each item wrapped in a type of the same size. For atomics this compiles
    /// to nothing, so zeroed memory stays untouched.
    pub(super) fn map<U: Send>(mut self, wrap: impl FnMut(T) -> U) -> BudgetedVec<'a, U> {
        const { assert!(size_of::<T>() == size_of::<U>()) };
        BudgetedVec {
            items: std::mem::take(&mut self.items)
                .into_iter()
                .map(wrap)
                .collect(),
            account: self.account.split_off(),
            owned: self.owned,
            owned_booked: self.owned_booked,
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) -> Result<(), Limit> {
        self.account.push(&mut self.items, item)
    }

    /// Pushes an item that owns `heap_bytes`.
    #[inline]
    pub(crate) fn push_owning(&mut self, item: T, heap_bytes: usize) -> Result<(), Limit> {
        self.owned += footprint(heap_bytes);
        if self.owned > self.owned_booked {
            // Booking a little ahead keeps threads off the budget's shared counter.
            let more = self.owned - self.owned_booked + self.owned / 64;
            self.account.take(more)?;
            self.owned_booked += more;
        }
        self.push(item)
    }

    /// Pops an item; `heap_bytes` tells what it was pushed with.
    #[inline]
    pub(crate) fn pop_owning(&mut self, heap_bytes: impl FnOnce(&T) -> usize) -> Option<T> {
        let item = self.items.pop()?;
        self.owned = self.owned.saturating_sub(footprint(heap_bytes(&item)));
        Some(item)
    }

    /// Shortens a pile of items that own nothing.
    pub(crate) fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    /// Empties the pile, which keeps its room and its booking.
    pub(crate) fn clear(&mut self) {
        self.items.clear();
        self.owned = 0;
    }
}

impl<T: Send + 'static> Deref for BudgetedVec<'_, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T: Send + 'static> DerefMut for BudgetedVec<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T: Send + 'static> Drop for BudgetedVec<'_, T> {
    fn drop(&mut self) {
        let bytes = self.items.capacity() * size_of::<T>() + self.owned * SCATTER_COST;
        discard_vec(std::mem::take(&mut self.items), bytes);
    }
}

/// A vector that is freed from its end, a piece at a time.
struct Gradual<T>(Vec<T>);

impl<T> Drop for Gradual<T> {
    fn drop(&mut self) {
        let piece = RELEASE_BYTES.div_ceil(size_of::<T>().max(1));
        // Other allocators may copy a block to shrink it.
        while cfg!(target_os = "linux") && self.0.len() > piece {
            self.0.truncate(self.0.len() - piece);
            self.0.shrink_to_fit();
        }
    }
}
