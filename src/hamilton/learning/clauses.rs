//! Clauses, each watched through its first two literals, as in Chaff (Moskewicz and others, 2001),
//! and kept or dropped by its glue and its recent use, as in Glucose (Audemard and Simon, 2009).

use super::trail::{Reason, Trail};
use crate::hamilton::literal::{Clause, Literal};
use crate::search::{Account, Budget, Limit};

/// How many learnt clauses are kept at first, and how many more after each reduction. More prune
/// better and propagate more slowly.
const FIRST_CAPACITY: usize = 2000;
const CAPACITY_STEP: usize = 300;
/// A clause of at most this glue is kept for good.
const LASTING_GLUE: u32 = 1;
/// The words before a clause's literals: its length; its glue, doubled, plus one if it has been in a
/// conflict since the last reduction; and where the last search for a literal to watch ended.
const HEADER: usize = 3;
/// Marks the watch of a clause that has no literal besides the watched one and the blocker.
const SHORT: u32 = 1 << 31;
/// What the lists of watches hold for a clause, with their spare room.
const WATCH_BYTES: usize = 4 * size_of::<Watch>();

#[derive(Clone, Copy)]
struct Watch {
    /// Another literal of the clause. While it holds, the clause need not be read.
    blocker: Literal,
    clause: u32,
}

pub(super) struct Clauses<'a> {
    /// The clauses end to end. A clause is known by the position of its header.
    words: Vec<Literal>,
    /// For each literal, the clauses that watch it. Empty until there is a clause.
    watches: Vec<Vec<Watch>>,
    variables: usize,
    /// How many clauses a reduction may drop, and how many of those call for one.
    droppable: usize,
    capacity: usize,
    account: Account<'a>,
}

/// How many decision levels `literals` span, which must be sorted by level. The fewer, the more
/// useful a clause is.
pub(super) fn glue(literals: &[Literal], trail: &Trail) -> u32 {
    let levels = literals.chunk_by(|&a, &b| trail.level_of(a) == trail.level_of(b));
    levels.count() as u32
}

impl<'a> Clauses<'a> {
    pub(super) fn new(variables: usize, budget: &'a Budget) -> Self {
        Self {
            words: Vec::new(),
            watches: Vec::new(),
            variables,
            droppable: 0,
            capacity: FIRST_CAPACITY,
            account: budget.account(),
        }
    }

    #[inline]
    pub(super) fn literals(&self, id: u32) -> &[Literal] {
        &self.words[id as usize + HEADER..][..self.words[id as usize].index()]
    }

    /// Notes that a clause has taken part in a conflict.
    #[inline]
    pub(super) fn touch(&mut self, id: u32) {
        self.words[id as usize + 1].0 |= 1;
    }

    /// Stores a clause whose first literal alone is not false, assigns that literal, and returns
    /// the glue.
    pub(super) fn assert(
        &mut self,
        clause: &mut [Literal],
        trail: &mut Trail,
    ) -> Result<u32, Limit> {
        debug_assert!((clause[1..].iter()).all(|&literal| trail.truth(literal) == Some(false)));
        tiny_sort::stable::sort_by_key(&mut clause[1..], |&literal| {
            std::cmp::Reverse(trail.level_of(literal))
        });
        let glue = glue(&clause[1..], trail);
        let id = self.store(clause, glue)?;
        trail.assign(clause[0], Reason::Clause(id));
        Ok(glue)
    }

    /// Stores a clause whose first two literals are the last to have become false, or are free.
    pub(super) fn store(&mut self, clause: &[Literal], glue: u32) -> Result<u32, Limit> {
        if self.watches.is_empty() {
            self.watches = self.account.filled(Vec::new(), 2 * self.variables)?;
        }
        let id = u32::try_from(self.words.len())
            .ok()
            .filter(|&id| id < SHORT);
        let id = id.ok_or(Limit::Memory)?;
        self.account.take(WATCH_BYTES)?;
        self.account
            .reserve(&mut self.words, HEADER + clause.len())?;
        let header = [clause.len() as u32, glue << 1 | 1, 2];
        self.words.extend(header.map(Literal));
        self.words.extend(clause);
        self.droppable += usize::from(glue > LASTING_GLUE);
        self.watch(id);
        Ok(id)
    }

    fn watch(&mut self, id: u32) {
        let literals = self.literals(id);
        let clause = if literals.len() <= 2 { id | SHORT } else { id };
        let (first, second) = (literals[0], *literals.get(1).unwrap_or(&literals[0]));
        for (watched, blocker) in [(first, second), (second, first)] {
            self.watches[watched.index()].push(Watch { blocker, clause });
        }
    }

    /// Assigns what the clauses force now that `falsified` is false.
    #[inline]
    pub(super) fn propagate(
        &mut self,
        falsified: Literal,
        trail: &mut Trail,
    ) -> Result<(), Clause> {
        match self.watches.get_mut(falsified.index()) {
            Some(watches) if !watches.is_empty() => {
                let mut watches = std::mem::take(watches);
                let conflict = self.visit(&mut watches, falsified, trail);
                self.watches[falsified.index()] = watches;
                conflict.map_or(Ok(()), |id| {
                    self.touch(id);
                    Err(self.literals(id).to_vec())
                })
            }
            _ => Ok(()),
        }
    }

    /// Moves each of `watches` to another literal if it can, and returns a clause that is all false.
    fn visit(
        &mut self,
        watches: &mut Vec<Watch>,
        falsified: Literal,
        trail: &mut Trail,
    ) -> Option<u32> {
        let (mut kept, mut next, mut conflict) = (0, 0, None);
        while let Some(&(mut watch)) = watches.get(next) {
            next += 1;
            let mut truth = trail.truth(watch.blocker);
            if truth != Some(true) && watch.clause & SHORT == 0 {
                let (header, rest) = self.words[watch.clause as usize..].split_at_mut(HEADER);
                let literals = &mut rest[..header[0].index()];
                watch.blocker = Literal(literals[0].0 ^ literals[1].0 ^ falsified.0);
                truth = trail.truth(watch.blocker);
                let is_open = |&literal: &Literal| trail.truth(literal) != Some(false);
                let resumed = header[2].index();
                if truth != Some(true)
                    && let Some(at) = (literals[resumed..].iter().position(is_open))
                        .map(|at| at + resumed)
                        .or_else(|| Some(literals[2..resumed].iter().position(is_open)? + 2))
                {
                    header[2] = Literal(at as u32);
                    (literals[0], literals[1], literals[at]) =
                        (watch.blocker, literals[at], falsified);
                    self.watches[literals[1].index()].push(watch);
                    continue;
                }
            }
            watches[kept] = watch;
            kept += 1;
            match truth {
                Some(true) => {}
                None => trail.assign(watch.blocker, Reason::Clause(watch.clause & !SHORT)),
                Some(false) => {
                    conflict = Some(watch.clause & !SHORT);
                    break;
                }
            }
        }
        watches.drain(kept..next);
        conflict
    }

    pub(super) fn is_full(&self) -> bool {
        self.droppable >= self.capacity
    }

    /// Drops the worse half of the clauses that may go, and all that are satisfied. This renumbers
    /// the clauses, so no decision may be in force.
    pub(super) fn reduce(&mut self, trail: &Trail) {
        self.capacity += CAPACITY_STEP;
        let after = |&id: &usize| Some(id + HEADER + self.words.get(id)?.index());
        let mut ids: Vec<usize> = std::iter::successors(Some(0), after).collect();
        ids.pop();
        let (stored, holds) = (ids.len(), |&literal: &Literal| {
            trail.truth(literal) == Some(true)
        });
        ids.retain(|&id| !self.literals(id as u32).iter().any(holds));
        let glue_of = |id: usize| self.words[id + 1].0 >> 1;
        let is_idle = |id: usize| self.words[id + 1].0 & 1 == 0;
        ids.reverse();
        tiny_sort::stable::sort_by_key(&mut ids, |&id| {
            (glue_of(id) > LASTING_GLUE && is_idle(id), glue_of(id))
        });
        let lasting = ids.partition_point(|&id| glue_of(id) <= LASTING_GLUE);
        self.droppable = (ids.len() - lasting) / 2;
        ids.truncate(lasting + self.droppable);
        ids.sort_unstable();
        self.account.give_back((stored - ids.len()) * WATCH_BYTES);
        self.watches.iter_mut().for_each(Vec::clear);
        let mut end = 0;
        for id in ids {
            let length = HEADER + self.words[id].index();
            self.words.copy_within(id..id + length, end);
            self.words[end + 1].0 &= !1;
            self.watch(end as u32);
            end += length;
        }
        self.words.truncate(end);
    }
}
