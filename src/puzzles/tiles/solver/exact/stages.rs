//! The order in which a search takes up its tables, and how long it waits for each.

use super::layouts::{MAX_CELLS, MAX_GROUP, choose};
use super::partitions::Grouping;
use crate::puzzles::tiles::board::Shape;

/// Groups of two or three tiles gain too little on the Manhattan distance.
const LEAST_GROUP: usize = 4;
/// A group's tiles stand on at most so many sets of cells, which keeps a table to seconds of work.
const MAX_SETS: usize = 700_000;
/// Before tables are taken up, one expansion is made for every so many of their entries. A higher
/// number gets a batch to its best tables sooner, but makes a lone board wait for them needlessly.
const ENTRIES_AN_EXPANSION: u64 = 128;
/// The same for tables that take seconds to build, and the entries from which on they do.
const LARGE_ENTRIES_AN_EXPANSION: u64 = 24;
const LARGE_ENTRIES: u64 = 1 << 28;
/// A board that takes fewer expansions than this is solved before any table could be built.
const LEAST_EXPANSIONS: u64 = 1 << 14;
/// The automaton may be built from one sequence of moves for every so many entries, up to a most.
const ENTRIES_A_SEQUENCE: u64 = 32;
const MAX_SEQUENCES: u64 = 1 << 20;
/// The sequences in a stage of several partitions, which only the hardest boards reach. The
/// automaton then takes seconds to build, and spares a fifth of the expansions.
const LAST_SEQUENCES: usize = 1 << 24;

/// A set of tables.
#[derive(Clone, Copy)]
pub(crate) struct Stage {
    pub(super) grouping: Grouping,
    /// The most sequences of moves that the automaton is built from.
    pub(super) sequences: usize,
    /// Whether it also has the tables for a search from the goal back to the start.
    pub(super) is_two_way: bool,
    /// The expansions to make with the tables before these.
    pub(super) wait: u64,
}

/// The usual stages for `shape`, with groups of up to `largest` tiles in up to `most` partitions.
pub(crate) fn stages(shape: Shape, largest: usize, most: usize) -> Vec<Stage> {
    let (cells, mut stages) = (shape.cells(), Vec::new());
    let wait = |entries| match entries {
        ..LARGE_ENTRIES => (entries / ENTRIES_AN_EXPANSION).max(LEAST_EXPANSIONS),
        _ => entries / LARGE_ENTRIES_AN_EXPANSION,
    };
    for size in largest.clamp(2, LEAST_GROUP)..=largest.min(MAX_GROUP) {
        // With three other tiles, parity rules out no placing.
        if size + 3 >= cells || cells > MAX_CELLS || choose(cells, size) > MAX_SETS {
            break;
        }
        let orders: usize = (1..=size).product();
        let entries = (choose(cells, size) * orders) as u64 * ((cells - 1) / size) as u64;
        stages.push(Stage {
            grouping: Grouping::best(shape, size, 1),
            sequences: (entries / ENTRIES_A_SEQUENCE).min(MAX_SEQUENCES) as usize,
            is_two_way: false,
            wait: wait(entries),
        });
        let grouping = Grouping::best(shape, size, most);
        if grouping.count() > 1 {
            stages.push(Stage {
                grouping,
                sequences: LAST_SEQUENCES,
                is_two_way: true,
                wait: wait(entries * (grouping.count() as u64 - 1)),
            });
        }
    }
    stages
}
