//! What the threads of one depth-first search know about states.
//!
//! The contract: keys are compared whole and never evicted, so a mark can back a proof. Of all
//! threads that [`Memo::enter`] a state, exactly one is told [`Mark::Unseen`], and must search it.
//! A state may be called dead only when each of its successors is dead. One that is being visited,
//! by this thread or another, is not: its search may yet reach a goal.
//!
//! Entries go in through the map's shards, because only there can a table's growth be booked
//! before it happens. Shards are many so that none takes long to grow.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use dashmap::{DashMap, SharedValue};
use rustc_hash::FxBuildHasher;

use super::budgeted_vec::footprint;
use super::{Budget, Limit, discard};

/// More shards grow in shorter pauses and are less fought over, but make an empty memo dearer.
const SHARDS: usize = 256;

/// What is known of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Unseen,
    /// Some thread has taken it, and it is not known to be dead.
    Visiting,
    /// No goal can be reached from it.
    Dead,
}

pub(crate) struct Memo<'a, K: Eq + Hash + Send + Sync + 'static> {
    /// Only `None` while it is dropped.
    map: Option<DashMap<K, Mark, FxBuildHasher>>,
    budget: &'a Budget,
    booked: AtomicUsize,
}

impl<'a, K: Clone + Eq + Hash + Send + Sync + 'static> Memo<'a, K> {
    pub(crate) fn new(budget: &'a Budget) -> Self {
        Self {
            map: Some(DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS)),
            budget,
            booked: AtomicUsize::new(0),
        }
    }

    #[inline]
    pub(crate) fn mark(&self, key: &K) -> Mark {
        self.map().get(key).map_or(Mark::Unseen, |mark| *mark)
    }

    /// Returns the mark that `key` had. If that is unseen, it is now being visited, by the caller.
    /// `heap_bytes` is what a copy of the key owns.
    #[inline]
    pub(crate) fn enter(&self, key: &K, heap_bytes: usize) -> Result<Mark, Limit> {
        let map = self.map();
        let hash = FxBuildHasher.hash_one(key);
        let mut shard = map.shards()[map.determine_shard(hash as usize)].write();
        if let Some((_, mark)) = shard.get_mut(hash, |(known, _)| known == key) {
            let mark = mark.get_mut();
            return Ok(match *mark {
                Mark::Unseen => std::mem::replace(mark, Mark::Visiting),
                known => known,
            });
        }
        let rehash = |(known, _): &(K, _)| FxBuildHasher.hash_one(known);
        if shard.len() == shard.capacity() {
            self.budget.check()?;
            // The old table and the doubled one are both alive while the entries move.
            let bucket = size_of::<(K, Mark)>() + 1;
            let old = if shard.is_empty() { 0 } else { shard.buckets() };
            self.book((2 * old).max(4) * bucket)?;
            shard.try_reserve(1, rehash).map_err(|_| Limit::Memory)?;
            self.booked.fetch_sub(old * bucket, Relaxed);
            self.budget.return_bytes(old * bucket);
        }
        if heap_bytes > 0 {
            self.book(footprint(heap_bytes))?;
        }
        shard.insert(
            hash,
            (key.clone(), SharedValue::new(Mark::Visiting)),
            rehash,
        );
        Ok(Mark::Unseen)
    }

    /// Ends the visit of an entered state: with `Dead`, or with `Unseen` to give it up unfinished.
    #[inline]
    pub(crate) fn leave(&self, key: &K, mark: Mark) {
        if let Some(mut known) = self
            .map()
            .get_mut(key)
            .filter(|known| **known != Mark::Dead)
        {
            *known = mark;
        }
    }

    #[inline]
    fn map(&self) -> &DashMap<K, Mark, FxBuildHasher> {
        self.map.as_ref().expect("the memo is alive")
    }

    fn book(&self, bytes: usize) -> Result<(), Limit> {
        self.budget.take_bytes(bytes)?;
        self.booked.fetch_add(bytes, Relaxed);
        Ok(())
    }
}

impl<K: Eq + Hash + Send + Sync + 'static> Drop for Memo<'_, K> {
    fn drop(&mut self) {
        let booked = *self.booked.get_mut();
        self.budget.return_bytes(booked);
        discard(self.map.take(), booked);
    }
}
