//! Without gravity: a search over pairings that learns from its dead ends.
//!
//! A removal never blocks a line, so once it is chosen how the tiles of each kind are paired, the
//! order is free. The search plays greedily. When it is stuck it works out which few of its choices
//! are to blame, forbids that combination for good, and plays again. Each nogood is new, since the
//! play respected all earlier ones, so this ends: with a clearance, or with a dead end for which no
//! choice is to blame, which is the proof that there is none.
//!
//! Blame comes from a relaxation. Let a tile go whenever a line joins it to the *place* of any
//! tile that the choices allow as its partner, whether or not that one is still there. Whatever a
//! real game under these choices removes, the relaxed game removes too, so if it is stuck then so is
//! every real one. Starting from the dead end, choices are released one by one, and those whose
//! release would let the relaxed game clear the board are the ones to blame.
//!
//! ```text
//! A B A A      Pairing the two A's on the right leaves A B crossed with B A.
//! B A x x      Only that choice is blamed, whatever was chosen elsewhere.
//! ```

mod choices;
mod table;

use smallvec::SmallVec;

use self::choices::Choices;
use self::table::{Couple, Ends, Pack, Table};
use super::Switches;
use crate::puzzles::link::board::{Board, Pair};
use crate::search::{Budget, Limit, Meter};

/// Generously, what the tables of fixed size hold for each cell.
const CELL_BYTES: usize = 96;

pub(super) fn search(
    board: &Board,
    switches: Switches,
    budget: &Budget,
) -> Result<Option<Vec<Pair>>, Limit> {
    let mut account = budget.account();
    account.take(board.kinds.len() * CELL_BYTES)?;
    let pack = Pack::new(board);
    let mut search = Search {
        pack: &pack,
        table: Table::new(board, &pack, budget),
        choices: Choices::new(&pack, budget),
        trail: Vec::new(),
        order: (0..pack.kind_count()).collect(),
        switches,
        meter: budget.meter(),
    };
    loop {
        search.play()?;
        if search.table.is_clear() {
            let cell = |tile: u32| pack.cells[tile as usize];
            let couples = search.table.removed().chunks(2);
            return Ok(Some(
                couples.map(|two| [cell(two[0]), cell(two[1])]).collect(),
            ));
        }
        let nogood = search.blame()?;
        if nogood.is_empty() {
            return Ok(None);
        }
        search.start_again(&nogood)?;
    }
}

struct Search<'a> {
    pack: &'a Pack,
    table: Table<'a>,
    choices: Choices<'a>,
    /// The choices made, in order.
    trail: Vec<Couple>,
    /// The kinds, those most lately blamed first.
    order: Vec<usize>,
    switches: Switches,
    meter: Meter<'a>,
}

impl Search<'_> {
    /// Removes allowed couples until there are none.
    fn play(&mut self) -> Result<(), Limit> {
        loop {
            self.meter.expand()?;
            let (before, mut risky) = (self.table.removed().len(), None);
            for at in 0..self.order.len() {
                if self.table.count(self.order[at]) > 0 {
                    risky = risky.or(self.play_kind(self.order[at])?);
                }
            }
            if self.table.removed().len() == before {
                let Some(couple) = risky else { return Ok(()) };
                take(couple, &mut self.table, &mut self.choices, &mut self.trail);
            }
            self.meter
                .generate((self.table.removed().len() - before) / 2);
        }
    }

    /// Removing all that is left of a kind at once is safe. One couple of the last four is a risk,
    /// and is returned, to wait until nothing else can be done. A kind with more tiles than that
    /// has so many pairings that its couples are taken as they come.
    fn play_kind(&mut self, kind: usize) -> Result<Option<Couple>, Limit> {
        let (choices, trail) = (&mut self.choices, &mut self.trail);
        let mut waiting: SmallVec<[Couple; 6]> = SmallVec::new();
        self.table.scan(kind, Ends::Present, |table, couple| {
            if !choices.allows(couple) {
                return;
            }
            let is_rest = |other: &Couple| !other.iter().any(|tile| couple.contains(tile));
            if table.count(kind) == 4 && self.switches.safe_moves && !waiting.iter().any(is_rest) {
                waiting.push(couple);
            } else {
                take(couple, table, choices, trail);
            }
        })?;
        Ok(waiting.first().copied())
    }

    /// At a dead end: releases every choice, and returns those that are to blame, the latest first.
    fn blame(&mut self) -> Result<Vec<Couple>, Limit> {
        let (mut nogood, mut widened) = (Vec::new(), Vec::new());
        while let Some(couple) = self.trail.pop() {
            let stuck = self.table.removed().len();
            widened.clear();
            self.choices.release(couple, |kind| widened.push(kind));
            if !self.switches.relaxation || self.relaxed_game_clears(&widened)? {
                self.table.rewind(stuck);
                self.choices.choose(couple);
                nogood.push(couple);
            }
        }
        nogood
            .iter()
            .for_each(|&couple| self.choices.release(couple, |_| ()));
        Ok(nogood)
    }

    /// Plays on from a relaxed dead end, in which only the `widened` kinds can have a move.
    fn relaxed_game_clears(&mut self, widened: &[usize]) -> Result<bool, Limit> {
        let choices = &self.choices;
        let mut kinds = widened;
        loop {
            let before = self.table.removed().len();
            for &kind in kinds {
                if self.table.count(kind) > 0 {
                    self.table.scan(kind, Ends::OneMayBeGone, |table, couple| {
                        if choices.allows(couple) {
                            table.remove(couple);
                        }
                    })?;
                }
            }
            if self.table.removed().len() == before {
                return Ok(self.table.is_clear());
            }
            self.meter.expand()?;
            kinds = &self.order;
        }
    }

    fn start_again(&mut self, nogood: &[Couple]) -> Result<(), Limit> {
        self.choices.forbid(nogood)?;
        self.table.rewind(0);
        let mut is_blamed = vec![false; self.order.len()];
        nogood
            .iter()
            .for_each(|couple| is_blamed[self.pack.kind(couple[0])] = true);
        self.order.sort_by_key(|&kind| !is_blamed[kind]);
        Ok(())
    }
}

fn take(couple: Couple, table: &mut Table, choices: &mut Choices, trail: &mut Vec<Couple>) {
    if !choices.is_settled(couple) {
        choices.choose(couple);
        trail.push(couple);
    }
    table.remove(couple);
}
