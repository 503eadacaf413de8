//! All the deadlock tests in one, cheapest first, with a memory of what they proved.

use std::sync::RwLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::corral::{CorralSearch, Finding};
use super::freeze::frozen;
use super::patterns::{Pattern, Patterns};
use super::walled_in::WalledIn;
use crate::grid::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::{Board, Position, Sense};
use crate::search::{Account, Budget, Limit};

/// The positions that a corral's first search may look at. An undecided corral that keeps coming up
/// is searched again with more, so effort follows demand.
const FIRST_ALLOWANCE: u32 = 48;
/// The most that one search may take, in positions times words, to keep within the time limit.
const MAX_ALLOWANCE: u32 = 1 << 16;

/// Which of the dearer tests are on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tests {
    pub(crate) freeze: bool,
    /// The corral search, and the patterns learnt from it.
    pub(crate) corrals: bool,
}

impl Tests {
    pub(crate) const ALL: Self = Self {
        freeze: true,
        corrals: true,
    };
}

#[derive(Clone, Copy, Debug)]
struct Record {
    finding: Finding,
    asked: u32,
}

/// What all searches of one level in one sense have proved.
#[derive(Debug)]
pub(crate) struct Lessons<const N: usize> {
    corrals: DashMap<Position<N>, Record, FxBuildHasher>,
    patterns: RwLock<Vec<Pattern<N>>>,
    learnt: AtomicUsize,
}

impl<const N: usize> Default for Lessons<N> {
    fn default() -> Self {
        Self {
            corrals: DashMap::with_hasher_and_shard_amount(FxBuildHasher, 64),
            patterns: RwLock::default(),
            learnt: AtomicUsize::new(0),
        }
    }
}

/// One thread's deadlock tests.
#[derive(Debug)]
pub(crate) struct Detector<'a, const N: usize> {
    board: &'a Board<N>,
    sense: Sense,
    tests: Tests,
    lessons: &'a Lessons<N>,
    patterns: Patterns<N>,
    /// How many of the shared patterns are in `patterns`.
    copied: usize,
    walled_in: WalledIn<'a, N>,
    search: CorralSearch<'a, N>,
    budget: &'a Budget,
    memory: Account<'a>,
}

impl<'a, const N: usize> Detector<'a, N> {
    pub(crate) fn new(
        board: &'a Board<N>,
        sense: Sense,
        tests: Tests,
        lessons: &'a Lessons<N>,
        budget: &'a Budget,
    ) -> Self {
        Self {
            board,
            sense,
            tests,
            lessons,
            patterns: Patterns::new(board.cells()),
            copied: 0,
            walled_in: WalledIn::new(board, sense),
            search: CorralSearch::new(board, sense),
            budget,
            memory: budget.account(),
        }
    }

    /// The positions that corral searches have looked at so far.
    pub(crate) fn effort(&self) -> u64 {
        self.search.effort
    }

    /// The tests that need no flood fill, for a box that has just arrived on `moved`.
    #[inline]
    pub(crate) fn is_plainly_dead(
        &mut self,
        boxes: &Bitboard<N>,
        player: Cell,
        moved: Cell,
    ) -> bool {
        self.patterns.matches(boxes, player, moved)
            || self.tests.freeze && super::is_freeze_deadlock(self.board, self.sense, boxes, moved)
    }

    /// Every test, for a box that has just arrived on `moved`. `boxes` may be only some of the level's.
    pub(crate) fn is_dead(
        &mut self,
        boxes: &Bitboard<N>,
        reach: &Bitboard<N>,
        moved: Cell,
    ) -> Result<bool, Limit> {
        let board = self.board;
        self.copy_patterns()?;
        let position = Position::new(*boxes, reach);
        if self.patterns.matches(boxes, position.player, moved) {
            return Ok(true);
        }
        let mut fixed = Bitboard::EMPTY;
        if self.tests.freeze {
            fixed = frozen(board, self.sense, boxes);
            if !fixed.is_subset(&board.targets(self.sense))
                || !fixed.is_empty()
                    && self
                        .walled_in
                        .is_dead(boxes, reach, &fixed, fixed.contains(moved))
            {
                return Ok(true);
            }
        }
        let hidden = board.floor - *boxes - *reach;
        if !self.tests.corrals || hidden.is_empty() {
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
        // The corrals that share a box with those, taken together.
        let neighbours = board.flood(board.beside(&fences) & hidden, &hidden);
        let fence = around(&neighbours);
        Ok(!fence.is_empty() && self.is_dead_corral(fence | around(&fence), &fixed, reach)?)
    }

    fn is_dead_corral(
        &mut self,
        fence: Bitboard<N>,
        fixed: &Bitboard<N>,
        reach: &Bitboard<N>,
    ) -> Result<bool, Limit> {
        let board = self.board;
        if self.sense == Sense::Push && fence.is_subset(&board.goals) {
            return Ok(false);
        }
        let corral = self.pattern(
            fence | (*fixed & board.beside(&board.beside(&fence))),
            reach,
        );
        let key = Position::new(corral.boxes, &corral.reach);
        let mut allowance = FIRST_ALLOWANCE;
        if let Some(mut record) = self.lessons.corrals.get_mut(&key) {
            record.asked = record.asked.saturating_add(1);
            allowance = record.asked.saturating_mul(4);
            let is_due = record.asked.is_power_of_two()
                && (2 * FIRST_ALLOWANCE..=MAX_ALLOWANCE / N as u32).contains(&allowance);
            if record.finding != Finding::Unknown || !is_due {
                return Ok(record.finding == Finding::Dead);
            }
        } else {
            // A hash table is between a half and seven eighths full.
            self.memory.take(2 * size_of::<(Position<N>, Record)>())?;
        }
        let before = self.search.effort;
        let finding = self.search_corral(corral, allowance)?;
        self.lessons
            .corrals
            .entry(key)
            .or_insert(Record { finding, asked: 1 })
            .finding = finding;
        if finding == Finding::Dead {
            self.learn(corral, (self.search.effort - before) as u32)?;
        }
        Ok(finding == Finding::Dead)
    }

    fn search_corral(&mut self, corral: Pattern<N>, allowance: u32) -> Result<Finding, Limit> {
        if allowance as usize * N > 1000 {
            self.budget.check()?;
        }
        Ok(self.search.run(corral, &mut self.patterns, allowance))
    }

    fn pattern(&self, boxes: Bitboard<N>, reach: &Bitboard<N>) -> Pattern<N> {
        Pattern {
            boxes,
            reach: self.board.flood(*reach, &(self.board.floor - boxes)),
        }
    }

    /// Drops boxes from a dead corral while it stays dead, and shares what is left.
    fn learn(&mut self, mut dead: Pattern<N>, proof: u32) -> Result<(), Limit> {
        for cell in dead.boxes {
            let smaller = self.pattern(dead.boxes.without(cell), &dead.reach);
            if self.search_corral(smaller, proof + FIRST_ALLOWANCE)? == Finding::Dead {
                dead = smaller;
            }
        }
        let mut shared = self
            .lessons
            .patterns
            .write()
            .unwrap_or_else(|poisoned| poisoned.into_inner());
        self.memory.push(&mut shared, dead)?;
        self.lessons.learnt.store(shared.len(), Release);
        drop(shared);
        self.copy_patterns()
    }

    #[inline]
    fn copy_patterns(&mut self) -> Result<(), Limit> {
        if self.lessons.learnt.load(Acquire) == self.copied {
            return Ok(());
        }
        let shared = self
            .lessons
            .patterns
            .read()
            .unwrap_or_else(|poisoned| poisoned.into_inner());
        for pattern in &shared[self.copied..] {
            self.memory.take(self.patterns.add(pattern))?;
        }
        self.copied = shared.len();
        Ok(())
    }
}
