//! Iterative deepening for the fewest moves (Korf, "Depth-first iterative-deepening", 1985).
//!
//! It starts on the Manhattan distance, which costs nothing to set up. When it has searched for a
//! while it takes up the next larger pattern databases, and goes on from the same threshold. So an
//! easy board needs no table. How long it waits is fixed, whether or not an earlier board has had
//! the tables built, so that a board's search does not depend on its place in a batch.

use super::iteration::{Advance, iteration};
use super::patterns::{self, Patterns};
use super::view::View;
use crate::bitboard::Direction;
use crate::puzzles::tiles::board::{Board, Shape, blank};
use crate::search::{Budget, Limit, Meter};

/// Before tables are taken up, one expansion is made for every so many of their placings. A higher
/// number gets a batch to its best tables sooner, but makes a lone board wait for them needlessly.
const PLACINGS_AN_EXPANSION: u64 = 32;
/// A board that takes fewer expansions than this is solved before any table could be built.
const LEAST_EXPANSIONS: u64 = 1 << 14;
/// Groups of two or three tiles gain too little on the Manhattan distance.
const LEAST_GROUP: usize = 4;

pub(super) struct Options {
    /// The sizes of group to go through, each with the expansions to make before it.
    pub(super) stages: Vec<(usize, u64)>,
    /// Whether the board's reflection is looked up too.
    pub(super) mirror: bool,
    /// The series of runs whose tables this one shares.
    pub(super) series: usize,
}

/// The usual [`Options::stages`] for groups of up to `largest` tiles.
pub(super) fn stages(shape: Shape, largest: usize) -> Vec<(usize, u64)> {
    let stage = |size| {
        let expansions = patterns::placings(shape, size)? / PLACINGS_AN_EXPANSION;
        Some((size, expansions.max(LEAST_EXPANSIONS)))
    };
    let sizes = largest.clamp(2, LEAST_GROUP)..=largest;
    sizes.filter_map(stage).collect()
}

/// A shortest solution of a solvable board. Now and then `watch` is called with a length that no
/// solution is below, and the expansions since its last call. An error from it ends the search.
pub(super) fn solve<E: From<Limit>>(
    board: &Board,
    options: Options,
    budget: &Budget,
    mut watch: impl FnMut(u64, u64, &mut Meter) -> Result<(), E>,
) -> Result<Vec<Direction>, E> {
    let (mut larger, mut meter) = (options.stages.into_iter(), budget.meter());
    let (manhattan, mut shared) = (Patterns::manhattan(board), None);
    // Every solution has the parity of the blank's way home.
    let mut threshold = (board.shape).distance(blank(&board.start), blank(&board.goal));
    loop {
        let upgrade = larger.next();
        let mut allowance = upgrade.map_or(u64::MAX, |(_, expansions)| expansions);
        let mirrored = View::mirrored(board).filter(|_| options.mirror && shared.is_some());
        let views: Vec<View> = [View::plain(board)].into_iter().chain(mirrored).collect();
        let mut search = iteration(board, shared.as_deref().unwrap_or(&manhattan), &views);
        search.restart(threshold);
        while allowance > 0 {
            let work = match search.advance(&mut meter)? {
                Advance::Expanded(work) => work,
                Advance::Solved(steps) => return Ok(steps),
                Advance::Exhausted => {
                    threshold += 2;
                    search.restart(threshold);
                    0
                }
            };
            allowance = allowance.saturating_sub(work);
            watch(threshold as u64, work, &mut meter)?;
        }
        drop(search);
        match upgrade.map(|(size, _)| Patterns::shared(board, size, options.series, budget)) {
            Some(Ok(tables)) => shared = Some(tables),
            // Tables that do not fit are done without.
            Some(Err(Limit::Memory)) | None => {}
            Some(Err(limit)) => return Err(limit.into()),
        }
    }
}
