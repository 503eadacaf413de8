//! The squares that a search has yet to expand, the most promising first.

use std::collections::BinaryHeap;

/// Promises below this go into buckets. Above it, stepping over empty buckets would cost more than
/// a heap does.
const BUCKETS: u32 = 1024;
const NONE: u32 = u32::MAX;

/// A queue by promise, in which no push may exceed the last pop. Among equals in a bucket the
/// newest goes first, which runs straight at the target over even ground.
#[derive(Clone, Debug)]
pub(super) struct Frontier {
    high: BinaryHeap<(u32, u32)>,
    /// The newest link of each bucket.
    heads: Vec<u32>,
    /// A square, and the next link in its bucket.
    links: Vec<(u32, u32)>,
    /// All buckets from here up are empty.
    ceiling: usize,
    waiting: usize,
}

impl Frontier {
    /// The most that one push can add, with room for the vectors to double.
    pub(super) const ENTRY_BYTES: usize = 16;

    pub(super) fn new() -> Self {
        Self {
            high: BinaryHeap::new(),
            heads: vec![NONE; BUCKETS as usize],
            links: Vec::new(),
            ceiling: 0,
            waiting: 0,
        }
    }

    pub(super) fn clear(&mut self) {
        self.heads[..self.ceiling].fill(NONE);
        self.high.clear();
        self.links.clear();
        (self.ceiling, self.waiting) = (0, 0);
    }

    #[inline]
    pub(super) fn push(&mut self, promise: u32, square: u32) {
        let Some(head) = self.heads.get_mut(promise as usize) else {
            return self.high.push((promise, square));
        };
        let next = std::mem::replace(head, self.links.len() as u32);
        self.links.push((square, next));
        self.ceiling = self.ceiling.max(promise as usize + 1);
        self.waiting += 1;
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<u32> {
        if let Some((_, square)) = self.high.pop() {
            return Some(square);
        }
        self.waiting = self.waiting.checked_sub(1)?;
        while self.heads[self.ceiling - 1] == NONE {
            self.ceiling -= 1;
        }
        let head = &mut self.heads[self.ceiling - 1];
        let (square, next) = self.links[*head as usize];
        *head = next;
        Some(square)
    }
}
