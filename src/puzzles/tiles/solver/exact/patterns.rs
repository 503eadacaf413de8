//! Additive pattern databases (Korf and Felner, "Disjoint pattern database heuristics", 2002).
//!
//! The tiles are split into groups, and each group has a [database](super::database). Each real
//! move is counted by one group only, so the sum over the groups is a lower bound. With one tile in
//! a group it is the Manhattan distance.
//!
//! The tables depend only on the board's shape and on where the goal has its blank, and all boards
//! that agree in those share them.

use std::collections::BTreeSet;

use super::cache::Cache;
use super::database;
use super::layouts::{Layouts, MAX_LAYOUTS, Placing, first_of_region};
use super::partitions::{Group, Grouping, Partition};
use super::view::View;
use crate::os::zeroed_for_random_reads;
use crate::puzzles::tiles::board::Shape;
use crate::search::{Budget, Limit, SharedTable, TableSpec};

/// What one database measures the distance to.
#[derive(PartialEq, Eq)]
struct Pattern {
    homes: Vec<usize>,
    /// The first cell of the region that the blank ends in. Goals that agree in it share a database.
    region: usize,
}

impl Pattern {
    fn new(shape: Shape, group: &Group, hole: usize) -> Self {
        Self {
            homes: group.homes.clone(),
            region: first_of_region(shape, &group.homes, hole),
        }
    }

    fn goal(&self, layouts: &Layouts) -> Placing {
        layouts.placing(&self.homes, self.region)
    }
}

/// The databases of one grouping, for the views of one goal.
pub(super) struct Patterns {
    shape: Shape,
    /// The partitions for each cell that a view has the goal's blank on.
    partitions: Vec<(usize, Vec<Partition>)>,
    /// One for each size of group.
    layouts: Vec<Layouts>,
    databases: Vec<(Pattern, Vec<u8>)>,
}

fn holes(views: &[View]) -> BTreeSet<usize> {
    views.iter().map(|view| view.hole).collect()
}

/// The pattern of each group in each view, once.
fn distinct_patterns(shape: Shape, grouping: Grouping, views: &[View]) -> Vec<Pattern> {
    let mut patterns = Vec::new();
    for hole in holes(views) {
        for group in grouping.partitions(shape, hole).iter().flatten() {
            let pattern = Pattern::new(shape, group, hole);
            if !patterns.contains(&pattern) {
                patterns.push(pattern);
            }
        }
    }
    patterns
}

fn sizes(patterns: &[Pattern]) -> BTreeSet<usize> {
    patterns.iter().map(|it| it.homes.len()).collect()
}

impl Patterns {
    /// The Manhattan distance, for the plain view.
    pub(super) fn manhattan(shape: Shape, views: &[View]) -> Self {
        let built = Self::build(
            shape,
            Grouping::Clumps(1),
            views,
            &Cache(None),
            &Budget::default(),
        );
        built.expect("the budget has no limit")
    }

    /// The tables of `grouping`, which are set up once for each `series`.
    pub(super) fn shared<'a>(
        shape: Shape,
        grouping: Grouping,
        views: &[View],
        series: usize,
        budget: &'a Budget,
    ) -> Result<SharedTable<'a, Self>, Limit> {
        let patterns = distinct_patterns(shape, grouping, views);
        let sizes = sizes(&patterns);
        let largest = *sizes.last().expect("a board has a tile");
        if Layouts::count(shape, largest) > MAX_LAYOUTS {
            return Err(Limit::Memory);
        }
        let databases = (patterns.iter()).map(|it| database::bytes(shape, it.homes.len()));
        let layouts = sizes.iter().map(|&size| Layouts::bytes(shape, size));
        let builders = budget.threads().min(patterns.len());
        let spec = TableSpec {
            name: format!(
                "tiles: {shape:?}, {grouping:?}, blank at {:?}",
                holes(views)
            ),
            series,
            bytes: databases.chain(layouts).sum(),
            scratch_bytes: builders * database::scratch_bytes(shape, largest),
        };
        budget.shared_table(spec, |budget| {
            Self::build(shape, grouping, views, &Cache::of_user(), budget)
        })
    }

    /// Each thread builds whole databases.
    fn build(
        shape: Shape,
        grouping: Grouping,
        views: &[View],
        cache: &Cache,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let patterns = distinct_patterns(shape, grouping, views);
        let layouts = (sizes(&patterns).into_iter()).map(|size| Layouts::new(shape, size, budget));
        let layouts = layouts.collect::<Result<Vec<_>, _>>()?;
        let mut databases = Vec::from_iter(patterns.into_iter().map(|it| (it, Vec::new())));
        let fill = |(): &mut (), (pattern, table): &mut (Pattern, Vec<u8>)| {
            let Pattern { homes, region } = &*pattern;
            let layouts = of_size(&layouts, homes.len());
            *table = zeroed_for_random_reads(layouts.len() * Layouts::words(homes.len()) * 8);
            let cells = homes.iter().fold(0u64, |set, home| set | 1 << home);
            let name = format!("tiles-{}x{}-{region}-{cells:x}", shape.height, shape.width);
            cache.fill(&name, table, |table| {
                database::fill(table, shape, layouts, pattern.goal(layouts), budget)
            })
        };
        budget.share_out(true, databases.iter_mut(), || (), fill)?;
        Ok(Self {
            shape,
            partitions: Vec::from_iter(
                (holes(views).into_iter()).map(|hole| (hole, grouping.partitions(shape, hole))),
            ),
            layouts,
            databases,
        })
    }

    /// The partitions of the cells as `view` has them.
    pub(super) fn partitions(&self, view: View) -> &[Partition] {
        let found = self.partitions.iter().find(|(hole, _)| *hole == view.hole);
        &found.expect("the tables were made for this view").1
    }

    /// The database of `group` in `view`, and the layouts that number its entries.
    pub(super) fn database(&self, group: &Group, view: View) -> (&[u8], &Layouts) {
        let region = first_of_region(self.shape, &group.homes, view.hole);
        let mut databases = self.databases.iter();
        let found = databases.find(|(it, _)| it.region == region && it.homes == group.homes);
        let (_, table) = found.expect("every group has a database");
        (table, of_size(&self.layouts, group.homes.len()))
    }
}

fn of_size(layouts: &[Layouts], size: usize) -> &Layouts {
    let found = layouts.iter().find(|layouts| layouts.size == size);
    found.expect("every size of group has its layouts")
}
