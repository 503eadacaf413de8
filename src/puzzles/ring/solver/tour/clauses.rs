//! Learnt clauses, each watched through its first two literals, as in Chaff (Moskewicz and others,
//! 2001), and kept or dropped by its glue, as in Glucose (Audemard and Simon, 2009).

use super::trail::{Clause, Literal, Reason, Trail};
use crate::search::{Account, Budget, Limit};

/// Ends a chain of watchers.
const NONE: u32 = u32::MAX;
/// How many clauses are kept at first: more prune better and propagate more slowly.
const FIRST_CAPACITY: usize = 2000;

struct Stored {
    literals: Box<[Literal]>,
    /// The next clause that watches the first literal, and the next that watches the second.
    next: [u32; 2],
    /// How many decision levels it spanned when learnt. The fewer, the more useful.
    glue: u32,
}

pub(super) struct Clauses<'a> {
    stored: Vec<Stored>,
    /// For each literal, the head of the chain of clauses that watch it.
    watchers: Vec<u32>,
    capacity: usize,
    account: Account<'a>,
}

impl<'a> Clauses<'a> {
    pub(super) fn new(edges: usize, budget: &'a Budget) -> Result<Self, Limit> {
        let mut account = budget.account();
        Ok(Self {
            stored: Vec::new(),
            watchers: account.filled(NONE, 2 * edges)?,
            capacity: FIRST_CAPACITY,
            account,
        })
    }

    pub(super) fn literals(&self, id: u32) -> &[Literal] {
        &self.stored[id as usize].literals
    }

    /// The literals and the glue of the clause that was stored last.
    pub(super) fn newest(&self) -> Option<(&[Literal], u32)> {
        let newest = self.stored.last()?;
        Some((&newest.literals, newest.glue))
    }

    /// Stores a clause whose first literal alone is not false, and assigns that literal.
    pub(super) fn assert(&mut self, mut clause: Clause, trail: &mut Trail) -> Result<(), Limit> {
        debug_assert!((clause[1..].iter()).all(|&literal| trail.truth(literal) == Some(false)));
        clause[1..].sort_by_key(|&literal| std::cmp::Reverse(trail.level_of(literal)));
        let levels = clause[1..].chunk_by(|&a, &b| trail.level_of(a) == trail.level_of(b));
        let (id, glue) = (self.stored.len() as u32, levels.count() as u32);
        trail.assign(clause[0], Reason::Clause(id));
        self.store(clause, glue)
    }

    /// Stores a clause whose first two literals are the last to have become false, or are free.
    pub(super) fn store(&mut self, clause: Clause, glue: u32) -> Result<(), Limit> {
        let id = self.stored.len() as u32;
        self.account.take(size_of_val(&clause[..]))?;
        let stored = Stored {
            literals: clause.into(),
            next: [NONE; 2],
            glue,
        };
        self.account.push(&mut self.stored, stored)?;
        self.watch(id);
        Ok(())
    }

    fn watch(&mut self, id: u32) {
        let Stored { literals, next, .. } = &mut self.stored[id as usize];
        for (literal, next) in literals.iter().zip(next) {
            *next = std::mem::replace(&mut self.watchers[literal.index()], id);
        }
    }

    /// Assigns what the clauses force now that `falsified` is false.
    pub(super) fn propagate(
        &mut self,
        falsified: Literal,
        trail: &mut Trail,
    ) -> Result<(), Clause> {
        let mut chain = std::mem::replace(&mut self.watchers[falsified.index()], NONE);
        let mut result = Ok(());
        while chain != NONE {
            let id = chain;
            let Stored { literals, next, .. } = &mut self.stored[id as usize];
            let slot = usize::from(literals[0] != falsified);
            chain = next[slot];
            let other = literals.get(1 - slot).copied().unwrap_or(falsified);
            if result.is_ok() && trail.truth(other) != Some(true) {
                match (2..literals.len()).find(|&at| trail.truth(literals[at]) != Some(false)) {
                    Some(at) => literals.swap(slot, at),
                    None if trail.is_free(other.edge()) => trail.assign(other, Reason::Clause(id)),
                    None => result = Err(literals.to_vec()),
                }
            }
            next[slot] = std::mem::replace(&mut self.watchers[literals[slot].index()], id);
        }
        result
    }

    /// Drops the worse half once there are too many. This renumbers the clauses, so no decision
    /// may be in force.
    pub(super) fn tidy(&mut self) {
        if self.stored.len() < self.capacity {
            return;
        }
        self.capacity += FIRST_CAPACITY / 4;
        self.stored.reverse();
        self.stored.sort_by_key(|clause| clause.glue);
        for dropped in self.stored.drain(self.stored.len() / 2..) {
            self.account.give_back(size_of_val(&*dropped.literals));
        }
        self.watchers.fill(NONE);
        for id in 0..self.stored.len() as u32 {
            self.watch(id);
        }
    }
}
