//! A priority queue for keys that never fall below the last one popped. It sorts only to within
//! a bucket, last in first out, so its user must be ready to improve a node that it has expanded.

use super::arcs::Node;

const BUCKETS: usize = 64 * 64;

#[derive(Clone, Copy)]
struct Entry {
    key: u32,
    node: Node,
    /// The entry below it in its bucket, from 1.
    below: u32,
}

/// A bucket spans `2^SHIFT` keys. Keys past the last bucket wait until all are empty.
pub(super) struct Buckets<const SHIFT: u32> {
    /// The first bucket's least key, and how many keys the buckets span: none before the first pop.
    base: u32,
    span: u32,
    tops: Box<[u32; BUCKETS]>,
    /// A bit for each bucket in use, and a bit for each word of those that is not 0.
    used: [u64; 64],
    used_words: u64,
    entries: Vec<Entry>,
    waiting: Vec<(u32, Node)>,
}

impl<const SHIFT: u32> Default for Buckets<SHIFT> {
    fn default() -> Self {
        Self {
            base: 0,
            span: 0,
            tops: Box::new([0; BUCKETS]),
            used: [0; 64],
            used_words: 0,
            entries: Vec::new(),
            waiting: Vec::new(),
        }
    }
}

impl<const SHIFT: u32> Buckets<SHIFT> {
    pub(super) fn clear(&mut self) {
        if std::mem::take(&mut self.used_words) != 0 {
            self.used = [0; 64];
        }
        self.span = 0;
        self.entries.clear();
        self.waiting.clear();
    }

    /// The memory in use.
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.entries[..]) + size_of_val(&self.waiting[..])
    }

    #[inline(always)]
    pub(super) fn push(&mut self, key: u32, node: Node) {
        let offset = key.saturating_sub(self.base);
        if offset >= self.span {
            return self.waiting.push((key, node));
        }
        let bucket = (offset >> SHIFT) as usize % BUCKETS;
        let is_used = (self.used[bucket / 64] >> (bucket % 64)) as u32 & 1;
        let below = self.tops[bucket] * is_used;
        self.entries.push(Entry { key, node, below });
        self.tops[bucket] = self.entries.len() as u32;
        self.used[bucket / 64] |= 1 << (bucket % 64);
        self.used_words |= 1 << (bucket / 64);
    }

    /// An entry of the lowest bucket, unless no key below `limit` is left.
    #[inline(always)]
    pub(super) fn pop(&mut self, limit: u32) -> Option<(u32, Node)> {
        let bucket = self.lowest()?;
        if self.base + ((bucket as u32) << SHIFT) >= limit {
            return None;
        }
        let Entry { key, node, below } = self.entries[self.tops[bucket] as usize - 1];
        self.set_top(bucket, below);
        Some((key, node))
    }

    /// Empties the lowest bucket into `visit`; `false` if the queue is empty.
    #[inline(always)]
    pub(super) fn drain_lowest(&mut self, mut visit: impl FnMut(u32, Node)) -> bool {
        let Some(bucket) = self.lowest() else {
            return false;
        };
        let mut top = self.tops[bucket];
        while top != 0 {
            let Entry { key, node, below } = self.entries[top as usize - 1];
            visit(key, node);
            top = below;
        }
        self.set_top(bucket, 0);
        true
    }

    #[inline(always)]
    fn lowest(&mut self) -> Option<usize> {
        if self.used_words == 0 {
            self.refill()?;
        }
        let word = self.used_words.trailing_zeros() as usize % 64;
        Some((word * 64 + self.used[word].trailing_zeros() as usize) % BUCKETS)
    }

    /// Cuts a bucket in use down to the entry `top`.
    #[inline(always)]
    fn set_top(&mut self, bucket: usize, top: u32) {
        self.tops[bucket] = top;
        self.used[bucket / 64] ^= u64::from(top == 0) << (bucket % 64);
        self.used_words ^= u64::from(self.used[bucket / 64] == 0) << (bucket / 64);
    }

    #[cold]
    fn refill(&mut self) -> Option<()> {
        self.base = self.waiting.iter().map(|&(key, _)| key).min()?;
        self.span = (BUCKETS as u32) << SHIFT;
        self.entries.clear();
        let count = self.waiting.len();
        for at in 0..count {
            let (key, node) = self.waiting[at];
            self.push(key, node);
        }
        self.waiting.drain(..count);
        Some(())
    }
}
