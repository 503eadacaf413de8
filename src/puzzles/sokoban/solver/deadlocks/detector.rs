//! All the deadlock tests in one, cheapest first, with a memory of what they proved.

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::corral::{CorralSearch, Finding};
use super::freeze::frozen;
use super::patterns::{Pattern, Patterns};
use super::unmatched::Unmatched;
use super::walled_in::WalledIn;
use crate::bitboard::{Bitboard, Cell};
use crate::family::Request;
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Position, Router};
use crate::puzzles::sokoban::solver::shared_list::SharedList;
use crate::puzzles::sokoban::solver::switches::{CORRALS, FREEZE};
use crate::puzzles::sokoban::solver::tuning::Tuning;
use crate::search::{Account, Budget, Limit};

/// The most that one search may take, in positions times words, to keep within the time limit.
const MAX_ALLOWANCE: u32 = 1 << 16;

/// Which of the dearer tests are on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tests {
    pub(crate) freeze: bool,
    /// The corral search, and the patterns learnt from it.
    pub(crate) corrals: bool,
    /// Parts of those two, which only an ablation switches off.
    pub(crate) walled_in: bool,
    pub(crate) unmatched: bool,
    pub(crate) patterns: bool,
    /// The positions that a corral's first search may look at. An undecided corral that keeps coming
    /// up is searched again with more, so effort follows demand.
    pub(crate) first_allowance: u32,
}

impl Tests {
    pub(crate) fn of(request: &Request) -> Self {
        let tuning = Tuning::of(request);
        Self {
            freeze: request.is_on(&FREEZE),
            corrals: request.is_on(&CORRALS),
            walled_in: tuning.has_walled_in,
            unmatched: tuning.has_matching,
            patterns: tuning.has_patterns,
            first_allowance: tuning.corral_allowance,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Record {
    finding: Finding,
    asked: u32,
}

/// What all searches of one level in one mode have proved.
#[derive(Debug)]
pub(crate) struct LearntDeadlocks<const N: usize> {
    corrals: DashMap<Position<N>, Record, FxBuildHasher>,
    patterns: SharedList<Pattern<N>>,
}

impl<const N: usize> Default for LearntDeadlocks<N> {
    fn default() -> Self {
        Self {
            corrals: DashMap::with_hasher_and_shard_amount(FxBuildHasher, 64),
            patterns: SharedList::default(),
        }
    }
}

/// One thread's deadlock tests.
#[derive(Debug)]
pub(crate) struct Detector<'a, const N: usize> {
    board: &'a Board<N>,
    mode: PlayMode,
    tests: Tests,
    learnt: &'a LearntDeadlocks<N>,
    patterns: Patterns<N>,
    /// How many of the shared patterns are in `patterns`.
    copied: usize,
    walled_in: WalledIn<'a, N>,
    unmatched: Unmatched<'a, N>,
    search: CorralSearch<'a, N>,
    router: Router<'a, N>,
    /// What has been booked for the caches of `walled_in` and `unmatched`.
    cache_bytes: usize,
    budget: &'a Budget,
    memory: Account<'a>,
}

impl<'a, const N: usize> Detector<'a, N> {
    pub(crate) fn new(
        board: &'a Board<N>,
        mode: PlayMode,
        tests: Tests,
        learnt: &'a LearntDeadlocks<N>,
        budget: &'a Budget,
    ) -> Self {
        Self {
            board,
            mode,
            tests,
            learnt,
            patterns: Patterns::new(board.cells()),
            copied: 0,
            walled_in: WalledIn::new(board, mode),
            unmatched: Unmatched::new(board, mode),
            search: CorralSearch::new(board, mode),
            router: Router::new(board),
            cache_bytes: 0,
            budget,
            memory: budget.account(),
        }
    }

    /// The positions that corral searches have looked at so far.
    pub(crate) fn effort(&self) -> u64 {
        self.search.effort
    }

    /// The tests that need no flood fill, for a box that has just arrived on `moved`.
    #[inline(always)]
    pub(crate) fn is_plainly_dead(
        &mut self,
        boxes: &Bitboard<N>,
        player: Cell,
        moved: Cell,
    ) -> bool {
        self.patterns.matches(boxes, player, moved)
            || self.tests.freeze && super::is_freeze_deadlock(self.board, self.mode, boxes, moved)
    }

    /// Every test, for a box that has just arrived on `moved`. `boxes` may be only some of the level's.
    pub(crate) fn is_dead(
        &mut self,
        boxes: &Bitboard<N>,
        reach: &Bitboard<N>,
        moved: Cell,
    ) -> Result<bool, Limit> {
        self.is_dead_by(boxes, reach, moved, true)
    }

    /// The same, but with the corral search only if `searches`.
    pub(crate) fn is_dead_by(
        &mut self,
        boxes: &Bitboard<N>,
        reach: &Bitboard<N>,
        moved: Cell,
        searches: bool,
    ) -> Result<bool, Limit> {
        Bitboard::<N>::vectorized(
            #[inline(always)]
            || self.run_tests(boxes, reach, moved, searches && self.tests.corrals),
        )
    }

    #[inline(always)]
    fn run_tests(
        &mut self,
        boxes: &Bitboard<N>,
        reach: &Bitboard<N>,
        moved: Cell,
        searches: bool,
    ) -> Result<bool, Limit> {
        let board = self.board;
        self.copy_patterns()?;
        let position = Position::new(*boxes, reach);
        if self.patterns.matches(boxes, position.player, moved) {
            return Ok(true);
        }
        let mut fixed = Bitboard::EMPTY;
        if self.tests.freeze {
            self.book_caches()?;
            fixed = frozen(board, self.mode, boxes);
            if !fixed.is_subset(&board.targets(self.mode)) {
                return Ok(true);
            }
            if self.tests.walled_in
                && !fixed.is_empty()
                && (!self.walled_in.extend(boxes, &mut fixed)
                    || fixed.contains(moved) && self.walled_in.is_dead(boxes, reach, &fixed))
            {
                return Ok(true);
            }
            let (router, effort) = (&mut self.router, &mut self.search.effort);
            if self.tests.unmatched && self.unmatched.is_dead(boxes, &fixed, router, effort) {
                return Ok(true);
            }
        }
        let hidden = board.floor - *boxes - *reach;
        if !searches || hidden.is_empty() {
            return Ok(false);
        }
        let around = |cells: &Bitboard<N>| board.beside(cells) & *boxes;
        let arrival = Bitboard::of(moved);
        let mut seeds = board.beside(&(arrival | around(&arrival))) & hidden;
        let mut fences = Bitboard::EMPTY;
        while let Some(seed) = seeds.first() {
            let region = board.flood(Bitboard::of(seed), &hidden);
            seeds -= region;
            let fence = around(&region);
            fences |= fence;
            if self.is_dead_corral(fence | around(&fence), &fixed, reach)? {
                return Ok(true);
            }
        }
        // The corrals that share a box with those, taken together. Few levels gain from this, but
        // some with boxes all over the floor are not solved without it.
        let neighbours = board.flood(board.beside(&fences) & hidden, &hidden);
        let fence = around(&neighbours);
        Ok(!fence.is_empty() && self.is_dead_corral(fence | around(&fence), &fixed, reach)?)
    }

    #[inline(always)]
    fn is_dead_corral(
        &mut self,
        fence: Bitboard<N>,
        fixed: &Bitboard<N>,
        reach: &Bitboard<N>,
    ) -> Result<bool, Limit> {
        let board = self.board;
        if self.mode == PlayMode::Push && fence.is_subset(&board.goals) {
            return Ok(false);
        }
        self.search.effort += 1;
        let corral = Pattern::new(
            board,
            fence | (*fixed & board.beside(&board.beside(&fence))),
            reach,
        );
        let key = Position::new(corral.boxes, &corral.reach);
        let mut allowance = self.tests.first_allowance;
        if let Some(mut record) = self.learnt.corrals.get_mut(&key) {
            record.asked = record.asked.saturating_add(1);
            allowance = record.asked.saturating_mul(4);
            let is_due = record.asked.is_power_of_two()
                && (2 * self.tests.first_allowance..=MAX_ALLOWANCE / N as u32).contains(&allowance);
            if record.finding != Finding::Unknown || !is_due {
                return Ok(record.finding == Finding::Dead);
            }
        } else {
            // A hash table may be as little as seven sixteenths full.
            self.memory.take(2 * size_of::<(Position<N>, Record)>())?;
        }
        let finding = self.prove(corral, allowance)?;
        self.learnt
            .corrals
            .entry(key)
            .or_insert(Record { finding, asked: 1 })
            .finding = finding;
        Ok(finding == Finding::Dead)
    }

    /// Searches `pattern`. If it is dead, drops boxes from it while it stays dead, and shares what is left.
    fn prove(&mut self, mut pattern: Pattern<N>, allowance: u32) -> Result<Finding, Limit> {
        let before = self.search.effort;
        self.check_before(allowance)?;
        let finding = self.search.run(pattern, &mut self.patterns, allowance);
        if finding != Finding::Dead || !self.tests.patterns {
            return Ok(finding);
        }
        let allowance = (self.search.effort - before).min(u64::from(MAX_ALLOWANCE) / N as u64)
            as u32
            + self.tests.first_allowance;
        for cell in pattern.boxes {
            if pattern.boxes.contains(cell) {
                self.check_before(allowance)?;
                let smaller = Pattern::new(self.board, pattern.boxes.without(cell), &pattern.reach);
                if self.search.run(smaller, &mut self.patterns, allowance) == Finding::Dead {
                    pattern = smaller;
                }
            }
        }
        self.learnt.patterns.push(pattern, &mut self.memory)?;
        self.copy_patterns()?;
        Ok(finding)
    }

    /// Books what the caches grew by in the last test.
    #[inline(always)]
    fn book_caches(&mut self) -> Result<(), Limit> {
        let held = self.walled_in.cache_bytes() + self.unmatched.cache_bytes();
        if held > self.cache_bytes {
            self.memory.take(held - self.cache_bytes)?;
            self.cache_bytes = held;
        }
        Ok(())
    }

    /// Reads the clock unless a search of this size is over in a moment.
    fn check_before(&self, allowance: u32) -> Result<(), Limit> {
        if allowance as usize * N > 1000 {
            self.budget.check()
        } else {
            Ok(())
        }
    }

    #[inline]
    fn copy_patterns(&mut self) -> Result<(), Limit> {
        let copy = |pattern: &_| self.memory.take(self.patterns.add(pattern));
        self.copied = self.learnt.patterns.read_from(self.copied, copy)?;
        Ok(())
    }
}
