//! Iterative deepening for the fewest moves (Korf, "Depth-first iterative-deepening", 1985).
//!
//! It starts on the Manhattan distance, which costs nothing to set up. When it has searched for a
//! while it takes up the next larger pattern databases, and goes on from the same threshold. So an
//! easy board needs no table. How long it waits is fixed, whether or not the tables are at hand, so
//! that a board's search depends neither on its place in a batch nor on the cache.

mod automaton;
mod cache;
mod database;
mod deepening;
mod depth_first;
mod iteration;
mod layouts;
mod lookups;
mod partitions;
mod patterns;
mod stages;
mod tables;
#[cfg(test)]
mod tests;
mod view;

use std::ops::ControlFlow;

use crate::bitboard::Direction;
use crate::puzzles::tiles::board::Board;
use crate::search::{Budget, Limit};
use deepening::Deepening;
pub(super) use layouts::MAX_CELLS;
pub(super) use partitions::MAX_PARTITIONS;
use stages::Stage;
pub(super) use stages::stages;
use tables::Tables;

pub(super) struct Options {
    /// The tables to go through.
    pub(super) stages: Vec<Stage>,
    /// Whether the board's reflection is looked up too.
    pub(super) mirror: bool,
    /// Multiplies the bound. It is at least 1.
    pub(super) weight: f64,
    /// The series of runs whose tables this one shares.
    pub(super) series: usize,
}

/// A solution of a solvable board that is at most the weight times as long as the shortest. Now and
/// then `watch` is called with a length that no solution is below, and the expansions since its last
/// call. An error from it ends the search.
pub(super) fn solve<E: From<Limit>>(
    board: &Board,
    options: Options,
    budget: &Budget,
    mut watch: impl FnMut(u64, u64) -> Result<(), E>,
) -> Result<Vec<Direction>, E> {
    if board.start == board.goal {
        return Ok(Vec::new());
    }
    let (mut stages, mut tables, mut bound) = (options.stages.iter(), Tables::new(board), 0);
    loop {
        let upgrade = stages.next();
        let mut allowance = upgrade.map_or(u64::MAX, |stage| stage.wait);
        let mut search = Deepening::new(tables.searches(), bound, options.weight);
        watch(search.bound as u64, 0)?;
        while allowance > 0 {
            let work = match search.advance(budget)? {
                ControlFlow::Continue(work) => work,
                ControlFlow::Break(steps) => return Ok(steps),
            };
            allowance = allowance.saturating_sub(work);
            watch(search.bound as u64, work)?;
        }
        bound = search.bound;
        drop(search);
        if let Some(&stage) = upgrade {
            tables.take_up(stage, &options, budget)?;
        }
    }
}
