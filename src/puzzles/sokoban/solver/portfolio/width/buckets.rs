//! An open list with a stack for each priority. A bitmap finds the least stack that holds something.

use crate::search::{Account, Limit};

/// Priorities above this share the last bucket, and those below 0 the first.
const MAX_PRIORITY: usize = (1 << 16) - 1;

#[derive(Debug)]
pub(super) struct Buckets<T> {
    stacks: Vec<Vec<T>>,
    /// A bit for each stack that holds something.
    filled: Vec<u64>,
    /// No word of `filled` below this has a bit set.
    lowest: usize,
}

impl<T> Default for Buckets<T> {
    fn default() -> Self {
        Self {
            stacks: Vec::new(),
            filled: Vec::new(),
            lowest: 0,
        }
    }
}

impl<T> Buckets<T> {
    #[inline(always)]
    pub(super) fn push(
        &mut self,
        priority: i32,
        item: T,
        memory: &mut Account,
    ) -> Result<(), Limit> {
        let at = (priority.max(0) as usize).min(MAX_PRIORITY);
        if self
            .stacks
            .get(at)
            .is_none_or(|stack| stack.len() == stack.capacity())
        {
            self.make_room(at, memory)?;
        }
        self.stacks[at].push(item);
        self.filled[at / 64] |= 1 << (at % 64);
        self.lowest = self.lowest.min(at / 64);
        Ok(())
    }

    #[cold]
    fn make_room(&mut self, at: usize, memory: &mut Account) -> Result<(), Limit> {
        while self.stacks.len() <= at {
            memory.push(&mut self.stacks, Vec::new())?;
        }
        self.filled.resize(self.stacks.len().div_ceil(64), 0);
        let more = self.stacks[at].len() / 2 + 32;
        memory.reserve(&mut self.stacks[at], more)
    }

    /// The newest item of the least priority.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<T> {
        while *self.filled.get(self.lowest)? == 0 {
            self.lowest += 1;
        }
        let word = &mut self.filled[self.lowest];
        let stack = &mut self.stacks[self.lowest * 64 + word.trailing_zeros() as usize];
        if stack.len() == 1 {
            *word &= *word - 1;
        }
        stack.pop()
    }
}
