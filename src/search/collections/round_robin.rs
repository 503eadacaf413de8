//! An open list in groups. Every other turn goes to the best group and the rest go round all of
//! them, so a promising group that leads nowhere costs half the time at worst.

use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Bound::{Excluded, Unbounded};

use crate::search::{Account, Limit};

/// The least key names the best group, and the greatest item of a group is its best.
#[derive(Debug)]
pub(crate) struct RoundRobinQueue<K, T> {
    /// No group is empty.
    groups: BTreeMap<K, BinaryHeap<T>>,
    /// The group that had the last turn of those that go round.
    visited: Option<K>,
    is_best_due: bool,
}

impl<K, T> Default for RoundRobinQueue<K, T> {
    fn default() -> Self {
        Self {
            groups: BTreeMap::new(),
            visited: None,
            is_best_due: false,
        }
    }
}

impl<K: Ord + Copy, T: Ord> RoundRobinQueue<K, T> {
    /// Adds to the group `key`. `items` must know its length.
    pub(crate) fn extend(
        &mut self,
        key: K,
        items: impl Iterator<Item = T>,
        memory: &mut Account,
    ) -> Result<(), Limit> {
        let (count, _) = items.size_hint();
        if count == 0 {
            return Ok(());
        }
        let heap = self.groups.entry(key).or_default();
        if heap.capacity() - heap.len() < count {
            let more = count.max(heap.len() / 2 + 4);
            memory.take((heap.len() + more - heap.capacity()) * size_of::<T>())?;
            heap.reserve_exact(more);
        }
        items.for_each(|item| heap.push(item));
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// The group whose turn it is.
    pub(crate) fn next_group(&mut self) -> Option<K> {
        let best = *self.groups.first_key_value()?.0;
        self.is_best_due = !self.is_best_due;
        if self.is_best_due {
            return Some(best);
        }
        let mut worse = (self.groups).range((self.visited.map_or(Unbounded, Excluded), Unbounded));
        self.visited = Some(worse.next().map_or(best, |(&key, _)| key));
        self.visited
    }

    /// Takes the best item of the group `key`.
    pub(crate) fn pop(&mut self, key: K, memory: &mut Account) -> Option<T> {
        let heap = self.groups.get_mut(&key)?;
        let item = heap.pop();
        if heap.is_empty() {
            memory.give_back(heap.capacity() * size_of::<T>());
            self.groups.remove(&key);
        }
        item
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Budget;

    #[test]
    fn the_best_group_has_every_other_turn() {
        let budget = Budget::default();
        let (mut queue, mut memory) = (RoundRobinQueue::default(), budget.account());
        for (key, items) in [(0, "abcde"), (1, "mn"), (2, "x")] {
            let items = Vec::from_iter(items.chars()).into_iter();
            queue.extend(key, items, &mut memory).unwrap();
        }
        let next = || {
            queue
                .next_group()
                .and_then(|key| queue.pop(key, &mut memory))
        };
        assert_eq!(String::from_iter(std::iter::from_fn(next)), "edcnbxam");
    }
}
