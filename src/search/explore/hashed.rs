//! The engine for any space. States are dealt to shards by their hash.
//!
//! A layer goes in waves of two steps. Threads expand parts of it into batches of successors,
//! sorted by shard, and then each shard takes in its part of every batch.
//!
//! Where moves can be undone, a successor is new unless it lies in the last two layers or was met
//! in this one (Korf and Schultze, "Large-scale parallel breadth-first search", 2005). So only those
//! are kept, as plain lists. A shard's hash table then exists only while the shard takes in a
//! wave, and is small enough for the processor's cache.

use std::io::{self, Read, Write};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::set::{Set, hash_of};
use super::words::{List, read_number, read_words, write_number, write_words};
use super::{Engine, LoadError, Space};
use crate::search::{Budget, BudgetedVec, Limit};

/// The shards are split once a layer has this many words in each. More shards have smaller tables,
/// but make a narrow layer dearer.
const SHARD_WORDS: usize = 1 << 13;
const SPLIT_BITS: u32 = 3;
const MAX_SHARD_BITS: u32 = 12;
/// The states that a thread takes from the layer at a time.
const TASK_STATES: usize = 256;
/// The words of a batch. A larger one has longer runs for each shard, but is sorted out of cache.
const BATCH_WORDS: usize = 1 << 17;
/// The words of a wave for each thread, unless the shards' tables have to be made anew for it.
const WAVE_WORDS: usize = 1 << 20;

struct Shard<'a> {
    /// The layer before the last, if moves can be undone.
    previous: List<'a>,
    current: List<'a>,
    next: List<'a>,
    /// If they cannot, every state, and how many of its words are of layers before the last.
    seen: Set<'a>,
    earlier_words: usize,
}

impl Shard<'_> {
    /// The states of the layers before the last that are kept.
    fn earlier(&self) -> &[u64] {
        match self.earlier_words {
            0 => &self.previous,
            words => &self.seen.states[..words],
        }
    }
}

/// Successors, sorted by shard.
struct Batch<'a> {
    words: BudgetedVec<'a, u64>,
    /// Where each shard's words begin, and the last one's end.
    bounds: BudgetedVec<'a, u32>,
}

impl Batch<'_> {
    fn of(&self, shard: usize) -> &[u64] {
        &self.words[self.bounds[shard] as usize..self.bounds[shard + 1] as usize]
    }
}

/// The shard of `state`, among two to the power of `bits`.
#[inline(always)]
fn shard_of(state: &[u64], bits: u32) -> usize {
    (hash_of(state) >> 32 >> (32 - bits)) as usize
}

pub(super) struct Hashed<'a> {
    space: &'a dyn Space,
    budget: &'a Budget,
    /// The words of a state.
    words: usize,
    shards: Vec<Shard<'a>>,
}

impl<'a> Hashed<'a> {
    pub(super) fn new(space: &'a dyn Space, budget: &'a Budget) -> Result<Self, Limit> {
        let start = space.start();
        let mut engine = Self::empty(space, start.len(), 0, budget);
        engine.deal(&start, true)?;
        Ok(engine)
    }

    fn empty(space: &'a dyn Space, words: usize, bits: u32, budget: &'a Budget) -> Self {
        let shard = |_| Shard {
            previous: List::new(budget),
            current: List::new(budget),
            next: List::new(budget),
            seen: Set::new(words, budget),
            earlier_words: 0,
        };
        let shards = (0..1 << bits).map(shard).collect();
        Self {
            space,
            budget,
            words,
            shards,
        }
    }

    fn bits(&self) -> u32 {
        self.shards.len().ilog2()
    }

    /// Adds `states` to the last layer or to those before it. A shard must get the latter first.
    fn deal(&mut self, states: &[u64], is_current: bool) -> Result<(), Limit> {
        let (bits, is_reversible) = (self.bits(), self.space.is_reversible());
        for state in states.chunks(self.words) {
            let shard = &mut self.shards[shard_of(state, bits)];
            if !is_reversible {
                shard.seen.extend(state)?;
            }
            match is_current {
                true => shard.current.extend(state)?,
                false if is_reversible => shard.previous.extend(state)?,
                false => shard.earlier_words += state.len(),
            }
        }
        Ok(())
    }

    /// Deals the states to more shards, unless there is no room for a second copy of them.
    fn split(&mut self) -> Result<(), Limit> {
        let mut finer = Self::empty(
            self.space,
            self.words,
            self.bits() + SPLIT_BITS,
            self.budget,
        );
        for shard in &self.shards {
            self.budget.check()?;
            let dealt = finer.deal(shard.earlier(), false);
            match dealt.and_then(|()| finer.deal(&shard.current, true)) {
                Err(Limit::Memory) => return Ok(()),
                dealt => dealt?,
            }
        }
        *self = finer;
        Ok(())
    }

    /// Empties `successors` into a batch.
    fn sort(&self, successors: &mut Vec<u64>) -> Result<Batch<'a>, Limit> {
        let mut batch = Batch {
            words: BudgetedVec::filled(self.budget, 0, successors.len())?,
            bounds: BudgetedVec::filled(self.budget, 0, self.shards.len() + 2)?,
        };
        match self.words {
            1 => sort_into(&mut batch, successors, 1, self.bits()),
            words => sort_into(&mut batch, successors, words, self.bits()),
        }
        successors.clear();
        Ok(batch)
    }

    /// The words of successors after which a wave ends.
    fn wave_words(&self) -> usize {
        let usual = WAVE_WORDS * self.budget.threads();
        // What a wave adds to the shards needs room too.
        let fitting = self.budget.room() / size_of::<u64>() / 3;
        if !self.space.is_reversible() {
            return usual.min(fitting).max(1);
        }
        // Every wave pays for entering all that is kept into tables.
        let lengths = |shard: &Shard| shard.previous.len() + shard.current.len() + shard.next.len();
        let kept: usize = self.shards.iter().map(lengths).sum();
        usual.max(2 * kept).min(fitting).max(kept / 8 + 1)
    }

    /// Expands the layer from `cursor`, which is a shard and a word in it, until a wave is full.
    fn send(&self, cursor: &mut (usize, usize), is_wide: bool) -> Result<Vec<Batch<'a>>, Limit> {
        let (most, sent) = (self.wave_words(), AtomicUsize::new(0));
        let tasks = std::iter::from_fn(|| {
            while self.shards.get(cursor.0)?.current.len() == cursor.1 {
                *cursor = (cursor.0 + 1, 0);
            }
            let rest = &self.shards[cursor.0].current[cursor.1..];
            let task = &rest[..rest.len().min(TASK_STATES * self.words)];
            (sent.load(Relaxed) < most).then(|| {
                cursor.1 += task.len();
                task
            })
        });
        let local = || (Vec::new(), Vec::new(), self.budget.meter());
        let threads = (self.budget).share_out(is_wide, tasks, local, |local, task| {
            let ((successors, batches, meter), mut words) = (local, 0);
            self.budget.claim((task.len() / self.words) as u64)?;
            for state in task.chunks(self.words) {
                meter.pulse()?;
                let before = successors.len();
                self.space.expand(state, successors)?;
                words += successors.len() - before;
                if successors.len() >= BATCH_WORDS {
                    batches.push(self.sort(successors)?);
                }
            }
            meter.generate(words / self.words);
            sent.fetch_add(words, Relaxed);
            Ok(())
        })?;
        let mut wave = Vec::new();
        for (mut successors, batches, _) in threads {
            wave.extend(batches);
            wave.push(self.sort(&mut successors)?);
        }
        Ok(wave)
    }

    /// Adds the new states of `wave` to the next layer.
    fn receive(&mut self, wave: &[Batch], is_wide: bool) -> Result<(), Limit> {
        let (budget, words, is_reversible) = (self.budget, self.words, self.space.is_reversible());
        let skips_current = self.space.always_changes_layer();
        let (shards, local) = (self.shards.iter_mut().enumerate(), || {
            Set::new(words, budget)
        });
        let received = budget.share_out(is_wide, shards, local, |set, (number, shard)| {
            budget.check()?;
            let parts = || wave.iter().map(|batch| batch.of(number));
            if !is_reversible {
                let known = shard.seen.states.len();
                parts().try_for_each(|part| shard.seen.extend(part))?;
                return shard.next.extend(&shard.seen.states[known..]);
            }
            let current = if skips_current {
                &[][..]
            } else {
                &shard.current
            };
            let kept = [&shard.previous[..], current, &shard.next];
            set.reset(kept.into_iter().chain(parts()).map(<[u64]>::len).sum())?;
            kept.into_iter().try_for_each(|layer| set.extend(layer))?;
            let known = set.states.len();
            parts().try_for_each(|part| set.extend(part))?;
            shard.next.extend_exactly(&set.states[known..])
        });
        received.map(drop)
    }
}

/// A counting sort of `successors`, which have `words` each.
#[inline(always)]
fn sort_into(batch: &mut Batch, successors: &[u64], words: usize, bits: u32) {
    let (sorted, bounds) = (&mut batch.words[..], &mut batch.bounds[..]);
    for state in successors.chunks_exact(words) {
        bounds[shard_of(state, bits) + 2] += words as u32;
    }
    (1..bounds.len()).for_each(|at| bounds[at] += bounds[at - 1]);
    // Each shard's start, which stands one place late, moves on to become the next one's.
    for state in successors.chunks_exact(words) {
        let end = &mut bounds[shard_of(state, bits) + 1];
        sorted[*end as usize..][..words].copy_from_slice(state);
        *end += words as u32;
    }
}

impl Engine for Hashed<'_> {
    fn advance(&mut self) -> Result<u64, Limit> {
        let width: usize = self.shards.iter().map(|shard| shard.current.len()).sum();
        if width > SHARD_WORDS * self.shards.len() && self.bits() < MAX_SHARD_BITS {
            self.split()?;
        }
        let (is_wide, mut cursor) = (width >= 4 * TASK_STATES * self.words, (0, 0));
        while cursor.0 < self.shards.len() {
            let wave = self.send(&mut cursor, is_wide)?;
            self.receive(&wave, is_wide)?;
        }
        let found: usize = self.shards.iter().map(|shard| shard.next.len()).sum();
        for shard in &mut self.shards {
            let empty = || List::new(self.budget);
            if found == 0 {
                // Nothing is left to tell from the earlier states.
                (shard.previous, shard.earlier_words) = (empty(), 0);
                shard.seen = Set::new(self.words, self.budget);
                continue;
            }
            let next = std::mem::replace(&mut shard.next, empty());
            let last = std::mem::replace(&mut shard.current, next);
            match self.space.is_reversible() {
                true => shard.previous = last,
                false => shard.earlier_words += last.len(),
            }
        }
        Ok((found / self.words) as u64)
    }

    fn each_state(&self, visit: &mut dyn FnMut(&[u64]) -> Result<(), Limit>) -> Result<(), Limit> {
        let mut states = (self.shards.iter()).flat_map(|shard| shard.current.chunks(self.words));
        states.try_for_each(visit)
    }

    fn save(&self, file: &mut dyn Write) -> io::Result<()> {
        write_number(file, self.bits().into())?;
        let mut shards = self.shards.iter();
        (shards.clone()).try_for_each(|shard| write_words(file, shard.earlier()))?;
        shards.try_for_each(|shard| write_words(file, &shard.current))
    }

    fn load(&mut self, file: &mut dyn Read) -> Result<(), LoadError> {
        let (bits, budget) = (read_shard_bits(file)?, self.budget);
        *self = Self::empty(self.space, self.words, bits, budget);
        read_layers(file, bits, budget, &mut |states, is_current| {
            self.deal(states, is_current)
        })
    }
}

/// The number with which a saved [`Hashed`] opens.
pub(super) fn read_shard_bits(file: &mut dyn Read) -> io::Result<u32> {
    Ok(read_number(file)?.min(MAX_SHARD_BITS.into()) as u32)
}

/// Takes some states, and whether they are of the last layer or of those before it.
type LayerSink<'a> = dyn FnMut(&[u64], bool) -> Result<(), Limit> + 'a;

/// Reads the rest of it.
pub(super) fn read_layers(
    file: &mut dyn Read,
    bits: u32,
    budget: &Budget,
    take: &mut LayerSink,
) -> Result<(), LoadError> {
    let mut states = Vec::new();
    for is_current in [false, true] {
        for _ in 0..1 << bits {
            budget.check()?;
            read_words(file, &mut states)?;
            take(&states, is_current)?;
        }
    }
    Ok(())
}
