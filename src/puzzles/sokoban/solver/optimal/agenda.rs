//! The moves that a search has yet to make.

use std::collections::{BTreeMap, BinaryHeap};

use crate::bitboard::Cell;
use crate::search::{Account, Budget, Limit};

/// One turn in this many goes round the numbers of packed boxes.
const ROTA_PERIOD: usize = 2;
/// Candidates moved between two looks at the clock when the floor rises.
const RAISE_STRIDE: usize = 1 << 16;

/// A move from a position that has been expanded. It is made only when its turn comes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    /// Higher goes first, among those that have packed as many boxes.
    pub(super) promise: u32,
    pub(super) parent: u32,
    pub(super) pushes: u32,
    pub(super) packed: u8,
    pub(super) from: Cell,
    pub(super) to: Cell,
    pub(super) player: Cell,
}

pub(super) struct Agenda<'a> {
    /// No solution has fewer pushes.
    floor: u32,
    /// Those that may lead to a solution as short as the floor, by the boxes that they have packed.
    due: Vec<BinaryHeap<Candidate>>,
    /// The others, by their bound.
    later: BTreeMap<u32, Vec<Candidate>>,
    turn: usize,
    rota: usize,
    budget: &'a Budget,
    memory: Account<'a>,
}

impl<'a> Agenda<'a> {
    pub(super) fn new(floor: u32, boxes: usize, budget: &'a Budget) -> Self {
        Self {
            floor,
            due: vec![BinaryHeap::new(); boxes + 1],
            later: BTreeMap::new(),
            turn: 0,
            rota: 0,
            budget,
            memory: budget.account(),
        }
    }

    pub(super) fn floor(&self) -> u32 {
        self.floor
    }

    /// No solution through `candidate` has fewer pushes than `bound`.
    pub(super) fn offer(&mut self, candidate: Candidate, bound: u32) -> Result<(), Limit> {
        if bound > self.floor {
            // Every push changes the colour of one box's square, so all solutions share a parity.
            let bound = bound + (bound - self.floor) % 2;
            return self
                .memory
                .push(self.later.entry(bound).or_default(), candidate);
        }
        let due = &mut self.due[usize::from(candidate.packed)];
        if due.len() == due.capacity() {
            let more = due.len() / 2 + 16;
            self.memory.take(more * size_of::<Candidate>())?;
            due.reserve_exact(more);
        }
        due.push(candidate);
        Ok(())
    }

    /// Takes in a bound that has been proved, here or elsewhere.
    pub(super) fn raise(&mut self, floor: u32) -> Result<(), Limit> {
        self.floor = self.floor.max(floor);
        while let Some(entry) = self
            .later
            .first_entry()
            .filter(|entry| *entry.key() <= self.floor)
        {
            let candidates = entry.remove();
            for chunk in candidates.chunks(RAISE_STRIDE) {
                self.budget.check()?;
                chunk
                    .iter()
                    .try_for_each(|&candidate| self.offer(candidate, 0))?;
            }
            self.memory
                .give_back(candidates.capacity() * size_of::<Candidate>());
        }
        Ok(())
    }

    /// Mostly the best candidate. Now and then the best of each smaller number packed in turn, since
    /// the leaders may all have packed themselves into a corner. With none due, the floor rises.
    pub(super) fn take(&mut self) -> Result<Option<Candidate>, Limit> {
        loop {
            let waiting = |below: usize| self.due[..below].iter().rposition(|due| !due.is_empty());
            if let Some(mut packed) = waiting(self.due.len()) {
                self.turn += 1;
                if self.turn.is_multiple_of(ROTA_PERIOD) {
                    packed = waiting(self.rota).unwrap_or(packed);
                    self.rota = packed;
                }
                return Ok(self.due[packed].pop());
            }
            match self.later.first_key_value() {
                Some((&bound, _)) => self.raise(bound)?,
                None => return Ok(None),
            }
        }
    }
}
