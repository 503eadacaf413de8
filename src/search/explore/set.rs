//! A set of states that are arrays of words, kept in the order of their arrival.

use super::words::List;
use crate::os::prefetch;
use crate::search::{Budget, BudgetedVec, Limit};

/// States that are entered anew between two readings of the clock, while the table grows.
const STATES_PER_CHECK: usize = 1 << 15;
/// A slot is fetched from memory so many states before it is needed.
const LOOKAHEAD: usize = 12;

/// A hash of `state` whose high bits and low bits are both well mixed.
#[inline(always)]
pub(super) fn hash_of(state: &[u64]) -> u64 {
    let mix = |word: u64| (word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = mix(state.iter().fold(0, |hash, word| mix(hash ^ word)));
    hash ^ hash >> 32
}

pub(super) struct Set<'a> {
    /// The words of a state.
    words: usize,
    pub(super) states: List<'a>,
    /// A slot is zero, or a state's number plus one. That is below the number of slots, and the
    /// bits above it repeat the state's hash, so a lookup seldom reads another state.
    slots: BudgetedVec<'a, u32>,
    /// The slots in use, a power of two.
    size: usize,
    budget: &'a Budget,
}

impl<'a> Set<'a> {
    pub(super) fn new(words: usize, budget: &'a Budget) -> Self {
        Self {
            words,
            states: List::new(budget),
            slots: BudgetedVec::new(budget),
            size: 0,
            budget,
        }
    }

    /// Empties the set, and readies it for states of about `words` in all.
    pub(super) fn reset(&mut self, words: usize) -> Result<(), Limit> {
        self.states.clear();
        self.resize(words / self.words)
    }

    /// Makes an empty table with room for `count` states.
    fn resize(&mut self, count: usize) -> Result<(), Limit> {
        let size = (count + count / 2 + 1).next_power_of_two();
        if size as u64 > 1 << 32 {
            return Err(Limit::Memory);
        } else if size > self.slots.len() {
            self.slots = BudgetedVec::new(self.budget);
            self.slots = BudgetedVec::filled(self.budget, 0, size)?;
        } else {
            self.slots[..size].fill(0);
        }
        self.size = size;
        Ok(())
    }

    /// Adds those of `states` that are new.
    pub(super) fn extend(&mut self, states: &[u64]) -> Result<(), Limit> {
        let most = self.states.len() + states.len();
        if most >= self.size / 4 * 3 * self.words {
            self.resize(most / self.words)?;
            for (number, state) in self.states.chunks(self.words).enumerate() {
                if number % STATES_PER_CHECK == STATES_PER_CHECK - 1 {
                    self.budget.check()?;
                }
                if let Some((at, hash)) = self.vacancy(state, self.words) {
                    self.slots[at] = hash | (number as u32 + 1);
                }
            }
        }
        // With the length known, comparing and copying a state are single instructions.
        match self.words {
            1 => self.insert_all(states, 1),
            words => self.insert_all(states, words),
        }
    }

    #[inline(always)]
    fn insert_all(&mut self, states: &[u64], words: usize) -> Result<(), Limit> {
        let mut ahead = states.chunks_exact(words).skip(LOOKAHEAD);
        for state in states.chunks_exact(words) {
            if let Some(later) = ahead.next() {
                prefetch(&self.slots[hash_of(later) as usize & (self.size - 1)]);
            }
            if let Some((at, hash)) = self.vacancy(state, words) {
                self.states.extend(state)?;
                self.slots[at] = hash | (self.states.len() / words) as u32;
            }
        }
        Ok(())
    }

    /// The slot for `state` and the part of its hash to put there, unless it is in the table.
    #[inline(always)]
    fn vacancy(&self, state: &[u64], words: usize) -> Option<(usize, u32)> {
        let (hash, mask) = (hash_of(state) as u32, (self.size - 1) as u32);
        let mut at = hash & mask;
        loop {
            let slot = self.slots[at as usize];
            if slot == 0 {
                return Some((at as usize, hash & !mask));
            }
            let first = ((slot & mask) as usize - 1) * words;
            if (slot ^ hash) & !mask == 0 && self.states[first..][..words] == *state {
                return None;
            }
            at = at.wrapping_add(1) & mask;
        }
    }
}
