//! What a search by single pushes tries to make small, and how much it may leave out.

use rand::Rng;

use crate::puzzles::sokoban::solver::tuning::Tuning;

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    /// It begins at the level's own roots and leaves out no box, so running out of moves is a proof.
    Exhaustive,
    /// It tries to close a gap, and proves nothing. After a push that gained next to nothing, it moves
    /// only the boxes near that push and those that it has brought within reach.
    Closing,
}

/// A position's value is its matching bound to the board aimed at, plus the features here by their
/// weights. Less is better.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    /// For each box that is not where that board has one.
    pub(super) misplaced: i32,
    /// For each separate region of free floor.
    pub(super) regions: i32,
    /// What a push waits for each radius at which it is not novel.
    pub(super) age_penalty: i32,
    pub(super) scope: Scope,
    /// The positions that the dear deadlock tests may look at, for each one that the search makes.
    pub(super) test_allowance: i64,
    /// Those tests get every push that changes the regions, whatever they cost. Crowded levels need that.
    pub(super) is_thorough: bool,
    /// The novelty table has two to this power bits.
    pub(super) table_bits: u32,
}

impl Settings {
    /// For a search that is never restarted.
    pub(crate) fn exhaustive(tuning: &Tuning) -> Self {
        Self {
            misplaced: tuning.exhaustive_misplaced,
            regions: 0,
            age_penalty: 2 * tuning.age_penalty,
            scope: Scope::Exhaustive,
            test_allowance: 2 * i64::from(tuning.test_allowance),
            is_thorough: false,
            table_bits: 20,
        }
    }

    /// For a search that gives up when it makes no progress. One that `is_long` gets a novelty table that
    /// may not fit the cache.
    pub(crate) fn random(random: &mut impl Rng, tuning: &Tuning, is_long: bool) -> Self {
        // Drawn twice, to favour the small weights that crowded levels need.
        let most_misplaced = random.random_range(0..=tuning.most_misplaced);
        Self {
            misplaced: random.random_range(0..=most_misplaced),
            regions: random.random_range(0..=tuning.most_regions),
            age_penalty: tuning.age_penalty,
            scope: Scope::Closing,
            test_allowance: tuning.test_allowance.into(),
            is_thorough: random.random_bool(tuning.thorough_closings),
            table_bits: if is_long { 19 } else { 17 },
        }
    }
}
