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
//! release gets the relaxed game going again are put back and blamed. Blaming too many would only
//! make a nogood weaker, never untrue.

mod choices;
mod table;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use self::choices::Choices;
use self::table::{Couple, Ends, Pack, Table};
use super::Switches;
use crate::puzzles::link::board::{Board, Pair};
use crate::search::{Budget, Limit, Meter};

/// Generously, what the tables of fixed size hold for each cell.
const CELL_BYTES: usize = 96;
/// A relaxed game that removes this many more tiles is taken to go on to the end. Following it
/// further gives slightly shorter nogoods at up to twice the price.
const BREAKTHROUGH: usize = 8;
/// Playing the blamed kinds first keeps a proof on one spot; shuffling the kinds finds clearances
/// that lie elsewhere. One game in this many is shuffled.
const SHUFFLE_PERIOD: u64 = 3;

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
        games: 0,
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
    games: u64,
    switches: Switches,
    meter: Meter<'a>,
}

impl Search<'_> {
    /// Removes allowed couples as they come, until there are none.
    fn play(&mut self) -> Result<(), Limit> {
        loop {
            self.meter.expand()?;
            let before = self.table.removed().len();
            for &kind in &self.order {
                self.table.scan(kind, Ends::Present, |table, couple| {
                    if self.choices.is_settled(couple) {
                        table.remove(couple);
                    } else if self.choices.allows(couple) {
                        self.choices.choose(couple);
                        self.trail.push(couple);
                        table.remove(couple);
                    }
                })?;
            }
            match self.table.removed().len() - before {
                0 => return Ok(()),
                tiles => self.meter.generate(tiles / 2),
            }
        }
    }

    /// At a dead end: releases every choice, and returns those that are to blame, the latest first.
    fn blame(&mut self) -> Result<Vec<Couple>, Limit> {
        let (mut nogood, mut widened) = (Vec::new(), Vec::new());
        while let Some(couple) = self.trail.pop() {
            let stuck = self.table.removed().len();
            widened.clear();
            self.choices.release(couple, |kind| widened.push(kind));
            if !self.switches.relaxation || self.breaks_through(&widened)? {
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
    fn breaks_through(&mut self, widened: &[usize]) -> Result<bool, Limit> {
        let enough = (self.table.removed().len() + BREAKTHROUGH).min(self.pack.cells.len());
        let mut kinds = widened;
        loop {
            let before = self.table.removed().len();
            for &kind in kinds {
                self.table.scan(kind, Ends::OneMayBeGone, |table, couple| {
                    if self.choices.allows(couple) {
                        table.remove(couple);
                    }
                })?;
                if self.table.removed().len() >= enough {
                    return Ok(true);
                }
            }
            if self.table.removed().len() == before {
                return Ok(false);
            }
            self.meter.expand()?;
            kinds = &self.order;
        }
    }

    fn start_again(&mut self, nogood: &[Couple]) -> Result<(), Limit> {
        self.choices.forbid(nogood)?;
        self.table.rewind(0);
        self.games += 1;
        if self.switches.restarts && self.games.is_multiple_of(SHUFFLE_PERIOD) {
            self.order
                .shuffle(&mut ChaCha8Rng::seed_from_u64(self.games));
        } else {
            let mut is_blamed = vec![false; self.order.len()];
            for couple in nogood {
                is_blamed[self.pack.kind(couple[0])] = true;
            }
            tiny_sort::stable::sort_by_key(&mut self.order, |&kind| !is_blamed[kind]);
        }
        Ok(())
    }
}
