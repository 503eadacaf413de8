//! What the threads know together of one relaxed level.

use std::collections::hash_map::Entry;
use std::sync::atomic::AtomicU64;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::super::penalties::SharedPenalties;
use super::super::potential::Potential;
use super::super::sharded_table::{ShardedTable, shard_count};
use super::HOPELESS;
use crate::bitboard::{Cell, Direction};
use crate::puzzles::sokoban::solver::board::Position;
use crate::search::{Account, Budget, Limit};

/// What is known of a position in which no box is loose.
#[derive(Clone, Copy)]
pub(in super::super) struct Known {
    /// No solution wastes less.
    pub(in super::super) least: u8,
    /// The relaxed level has a solution that wastes this much, in `steps` moves, `first` the first.
    pub(in super::super) enough: u8,
    pub(in super::super) steps: u16,
    pub(in super::super) first: (Cell, Direction),
    /// Whether the deadlock tests have been run on it.
    pub(super) tested: bool,
    /// It has been expanded for every allowance below this.
    pub(super) expanded_below: u8,
    /// The threads that have it on their path.
    pub(super) visitors: u8,
}

impl Known {
    pub(super) const NOTHING: Self = Self {
        least: 0,
        enough: HOPELESS,
        steps: 0,
        first: (Cell(0), Direction::Up),
        tested: false,
        expanded_below: 0,
        visitors: 0,
    };

    /// Whether it is known if a solution wastes no more than `allowance`.
    pub(super) fn settles(&self, allowance: u8) -> bool {
        self.least > allowance || self.enough <= allowance
    }
}

#[derive(Clone, Copy)]
pub(super) struct Child {
    pub(super) number: u32,
    pub(super) waste: u8,
    /// Whether the search has put it off once, because another thread was there.
    pub(super) is_deferred: bool,
    pub(super) push: (Cell, Direction),
}

/// What an expansion has found, apart from the children that may be within its allowance.
#[derive(Clone, Copy)]
pub(super) struct Expansion {
    pub(super) allowance: u8,
    /// The least waste through the other children.
    pub(super) least: u8,
    /// The positions that it generated.
    pub(super) cost: u32,
}

/// The expansions of the positions that are not settled yet, by number. With them a thread joins
/// another's search, or takes up a paused one, without expanding anything again.
struct Expansions<'a> {
    open: FxHashMap<u32, (Expansion, Box<[Child]>)>,
    bytes: usize,
    /// The most that they have held, which stays booked.
    booked: usize,
    memory: Account<'a>,
}

/// A hash table may be less than half full, and the allocator keeps a little beside each list.
fn bytes_of(children: &[Child]) -> usize {
    2 * size_of::<(u32, Expansion, Box<[Child]>)>() + 16 + size_of_val(children)
}

pub(in super::super) struct RelaxedLevel<'a, const N: usize> {
    pub(in super::super) potential: Potential<'a, N>,
    /// What every waste is a multiple of.
    pub(super) unit: u8,
    /// It varies the order of moves that are equally promising, and so which solution is found.
    pub(super) salt: u16,
    /// The threads' parts that have been made so far.
    pub(super) parts: AtomicU64,
    pub(super) memo: ShardedTable<'a, Position<N>, Known>,
    pub(super) penalties: SharedPenalties<N>,
    expansions: Vec<Mutex<Expansions<'a>>>,
}

impl<'a, const N: usize> RelaxedLevel<'a, N> {
    pub(in super::super) fn new(potential: Potential<'a, N>, budget: &'a Budget) -> Self {
        let shard = |_| Expansions {
            open: FxHashMap::default(),
            bytes: 0,
            booked: 0,
            memory: budget.account(),
        };
        Self {
            unit: potential.unit(),
            potential,
            salt: 0,
            parts: AtomicU64::new(0),
            memo: ShardedTable::new(budget),
            penalties: SharedPenalties::default(),
            expansions: (0..shard_count(budget))
                .map(shard)
                .map(Mutex::new)
                .collect(),
        }
    }

    pub(in super::super) fn salted(self, salt: u16) -> Self {
        Self { salt, ..self }
    }

    fn expansions_of(&self, number: u32) -> &Mutex<Expansions<'a>> {
        &self.expansions[number as usize & (self.expansions.len() - 1)]
    }

    /// Keeps the expansion of a position until that is settled.
    pub(super) fn publish(
        &self,
        number: u32,
        expansion: Expansion,
        children: &[Child],
    ) -> Result<(), Limit> {
        let shard = &mut *self.expansions_of(number).lock();
        shard.bytes += bytes_of(children);
        if shard.bytes > shard.booked {
            shard.memory.take(shard.bytes - shard.booked)?;
            shard.booked = shard.bytes;
        }
        if let Some((_, replaced)) = shard.open.insert(number, (expansion, children.into())) {
            shard.bytes -= bytes_of(&replaced);
        }
        Ok(())
    }

    /// The expansion of a position for `allowance` or more, if one is kept. `take` gets its children.
    pub(super) fn recall(
        &self,
        number: u32,
        allowance: u8,
        take: impl FnMut(&Child) -> Result<(), Limit>,
    ) -> Result<Option<Expansion>, Limit> {
        match self.expansions_of(number).lock().open.get(&number) {
            Some((expansion, children)) if expansion.allowance >= allowance => {
                children.iter().try_for_each(take)?;
                Ok(Some(*expansion))
            }
            _ => Ok(None),
        }
    }

    /// Drops the expansion of a position if `known` settles all that it was made for.
    pub(super) fn retract(&self, number: u32, known: &Known) {
        let shard = &mut *self.expansions_of(number).lock();
        if let Entry::Occupied(entry) = shard.open.entry(number)
            && known.settles(entry.get().0.allowance)
        {
            shard.bytes -= bytes_of(&entry.remove().1);
        }
    }
}
