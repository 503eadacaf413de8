//! Additive pattern databases (Korf and Felner, "Disjoint pattern database heuristics", 2002), and
//! the stages in which a search takes them up.
//!
//! The tiles are split into groups, and each group has a [database](super::database). Each real
//! move is counted by one group only, so the sum over the groups is a lower bound. With one tile in
//! a group it is the Manhattan distance.
//!
//! The tables depend only on the board's shape and on where the goal has its blank, and all boards
//! that agree in those share them.

use std::cell::Cell;
use std::rc::Rc;

use super::automaton::{Automaton, Reach};
use super::cache::Cache;
use super::database;
use super::layouts::{Layouts, MAX_CELLS, MAX_GROUP, MAX_LAYOUTS, choose};
use super::partitions::{Group, Partition, partitions};
use super::view::View;
use crate::os::zeroed_for_random_reads;
use crate::puzzles::tiles::board::{Board, Shape, blank};
use crate::search::{Budget, Limit, SharedTable, TableSpec};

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

/// A set of tables.
#[derive(Clone)]
pub(crate) struct Stage {
    /// Of the cells as the tables see them.
    pub(crate) partitions: Vec<Partition>,
    /// The most sequences of moves that the automaton is built from.
    pub(crate) sequences: usize,
    /// The expansions to make with the tables before these.
    pub(crate) wait: u64,
}

/// The usual stages for `board`, with groups of up to `largest` tiles in up to `most` partitions.
pub(crate) fn stages(board: &Board, largest: usize, most: usize) -> Vec<Stage> {
    let (shape, cells, mut stages) = (board.shape, board.shape.cells(), Vec::new());
    for size in largest.clamp(2, LEAST_GROUP)..=largest.min(MAX_GROUP) {
        // With three other tiles, parity rules out no placing.
        if size + 3 >= cells || cells > MAX_CELLS || choose(cells, size) > MAX_SETS {
            break;
        }
        let orders: usize = (1..=size).product();
        let entries = (choose(cells, size) * orders) as u64 * ((cells - 1) / size) as u64;
        let all = partitions(shape, hole(board), size);
        let stage = |count: usize| Stage {
            partitions: all[..count].to_vec(),
            sequences: (entries / ENTRIES_A_SEQUENCE).min(MAX_SEQUENCES) as usize,
            wait: match entries * (count as u64 - 1).max(1) {
                entries @ ..LARGE_ENTRIES => (entries / ENTRIES_AN_EXPANSION).max(LEAST_EXPANSIONS),
                entries => entries / LARGE_ENTRIES_AN_EXPANSION,
            },
        };
        stages.push(stage(1));
        stages.extend(
            Some(all.len().min(most))
                .filter(|&count| count > 1)
                .map(stage),
        );
    }
    stages
}

/// The cell of the goal's blank, as the tables see it.
pub(super) fn hole(board: &Board) -> usize {
    View::plain(board).cell(blank(&board.goal))
}

pub(super) struct Patterns {
    pub(super) partitions: Vec<Partition>,
    /// One for each size of group.
    layouts: Vec<Layouts>,
    /// The homes of each group, and its database.
    databases: Vec<(Vec<usize>, Vec<u8>)>,
    pub(super) automaton: Automaton,
}

/// The homes of each group once, the largest groups first.
fn distinct_groups(partitions: &[Partition]) -> Vec<Vec<usize>> {
    let mut groups: Vec<_> = partitions
        .iter()
        .flatten()
        .map(|it| it.homes.clone())
        .collect();
    tiny_sort::stable::sort_by(&mut groups, |one, other| {
        (other.len(), one).cmp(&(one.len(), other))
    });
    groups.dedup();
    groups
}

fn sizes(groups: &[Vec<usize>]) -> impl Iterator<Item = usize> {
    groups
        .chunk_by(|one, other| one.len() == other.len())
        .map(|alike| alike[0].len())
}

impl Patterns {
    /// The Manhattan distance. Setting it up takes as long as solving an 8-puzzle, so each thread
    /// keeps its last.
    pub(super) fn manhattan(board: &Board) -> Rc<Self> {
        thread_local! {
            static LAST: Cell<Option<(Shape, usize, Rc<Patterns>)>> = const { Cell::new(None) };
        }
        let (shape, hole) = (board.shape, hole(board));
        let last = LAST.take().filter(|last| (last.0, last.1) == (shape, hole));
        let patterns = last.map(|last| last.2).unwrap_or_else(|| {
            let (automaton, budget) = (Automaton::plain(shape), &Budget::default());
            let singles = partitions(shape, hole, 1);
            let built = Self::build((shape, hole), singles, automaton, &Cache(None), budget);
            Rc::new(built.expect("the budget has no limit"))
        });
        LAST.set(Some((shape, hole, patterns.clone())));
        patterns
    }

    /// The tables of `stage`, which are set up once for each `series`.
    pub(super) fn shared<'a>(
        board: &Board,
        stage: Stage,
        series: usize,
        budget: &'a Budget,
    ) -> Result<SharedTable<'a, Self>, Limit> {
        let (shape, hole, partitions) = (board.shape, hole(board), stage.partitions);
        let (groups, reach) = (
            distinct_groups(&partitions),
            Reach::within(shape, stage.sequences),
        );
        let size = groups[0].len();
        if Layouts::count(shape, size) > MAX_LAYOUTS {
            return Err(Limit::Memory);
        }
        let databases = groups
            .iter()
            .map(|homes| database::bytes(shape, homes.len()));
        let layouts = sizes(&groups).map(|size| Layouts::bytes(shape, size));
        let (threads, length) = (budget.threads(), reach.length);
        let scratch = threads.min(groups.len()) * database::scratch_bytes(shape, size);
        let spec = TableSpec {
            name: format!("tiles: {shape:?}, blank at {hole}, {partitions:?}, {length} steps"),
            series,
            bytes: databases.chain(layouts).sum::<usize>() + reach.bytes(),
            scratch_bytes: scratch.max(threads.min(shape.cells()) * reach.scratch_bytes(shape)),
        };
        budget.shared_table(spec, |budget| {
            let automaton = Automaton::new(shape, length, budget)?;
            Self::build(
                (shape, hole),
                partitions,
                automaton,
                &Cache::of_user(),
                budget,
            )
        })
    }

    /// Each thread builds whole databases.
    fn build(
        (shape, hole): (Shape, usize),
        partitions: Vec<Partition>,
        automaton: Automaton,
        cache: &Cache,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let groups = distinct_groups(&partitions);
        let layouts = sizes(&groups).map(|size| Layouts::new(shape, size, budget));
        let layouts = layouts.collect::<Result<Vec<_>, _>>()?;
        let mut databases: Vec<_> = groups
            .into_iter()
            .map(|homes| (homes, Vec::new()))
            .collect();
        budget.share_out(
            true,
            databases.iter_mut(),
            || (),
            |(), (homes, table)| {
                let layouts = of_size(&layouts, homes.len());
                *table = zeroed_for_random_reads(layouts.len() * Layouts::words(homes.len()) * 8);
                let cells = homes.iter().fold(0u64, |set, home| set | 1 << home);
                let name = format!("tiles-{}x{}-{hole}-{cells:x}", shape.height, shape.width);
                let goal = layouts.placing(homes, hole);
                cache.fill(&name, table, |table| {
                    database::fill(table, shape, layouts, goal, budget)
                })
            },
        )?;
        Ok(Self {
            partitions,
            layouts,
            databases,
            automaton,
        })
    }

    /// The database of `group`, and the layouts that number its entries.
    pub(super) fn database(&self, group: &Group) -> (&[u8], &Layouts) {
        let found = self
            .databases
            .iter()
            .find(|(homes, _)| *homes == group.homes);
        let (homes, table) = found.expect("every group has a database");
        (table, of_size(&self.layouts, homes.len()))
    }
}

fn of_size(layouts: &[Layouts], size: usize) -> &Layouts {
    let found = layouts.iter().find(|layouts| layouts.size == size);
    found.expect("every size of group has its layouts")
}
