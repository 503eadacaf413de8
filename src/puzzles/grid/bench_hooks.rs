//! What benches/ measures.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::generate::Queries;
use super::map::{CellKind, Map, Neighbours, Point};
use super::prepared_map::PreparedMap;
use super::query::Query;
use super::{formats, synthetic};
use crate::family::{Goal, Instance, Outcome, Request, Source};
use crate::search::Budget;

/// A cell's x and y, from 0.
pub type Cell = (i32, i32);

/// Queries on one map, with their least lengths.
pub struct Scenario(Vec<(Query, f64)>);

impl Scenario {
    /// `count` queries on a made-up map of each kind, with the kind's name.
    pub fn generated(side: usize, count: usize) -> Vec<(String, Self)> {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let scenario = synthetic::KINDS.map(|(name, make)| {
            let map = synthetic::to_map(&make(side, &mut random));
            let queries = Queries::new(PreparedMap::new(map, Neighbours::Eight, PathBuf::new()));
            let queries = (0..count).map(|_| queries.draw(&mut random).expect("a connected map"));
            (name.to_owned(), Self(queries.collect()))
        });
        scenario.into()
    }

    /// Reads a `.scen` file, and panics at anything wrong with it.
    pub fn read(path: &Path) -> Self {
        let (mut source, mut queries) = (Source::open(path).expect("a file"), Vec::new());
        formats::read(&mut source, Neighbours::Eight, |read| {
            let (query, length) = read.expect("a valid query");
            queries.push((query, length.unwrap_or_default()));
            ControlFlow::Continue(())
        })
        .expect("a valid scenario");
        Self(queries)
    }

    fn map(&self) -> &Map {
        &self.0[0].0.prepared.map
    }

    /// Whether each cell is land, row by row.
    pub fn land(&self) -> Vec<Vec<bool>> {
        let map = self.map();
        let land: Vec<_> = map
            .points()
            .map(|at| map.at(at) == CellKind::Land)
            .collect();
        land.chunks(map.width()).map(<[bool]>::to_vec).collect()
    }

    /// Each query's start, goal and least length.
    pub fn queries(&self) -> Vec<(Cell, Cell, f64)> {
        let cell = |point: Point| (i32::from(point.column) - 1, i32::from(point.row) - 1);
        let row = |(query, length): &(Query, f64)| (cell(query.start), cell(query.goal), *length);
        self.0.iter().map(row).collect()
    }

    /// The same queries on a copy of the map for which nothing is prepared.
    pub fn unprepared(&self) -> Self {
        let prepared = Arc::new(PreparedMap::new(
            self.map().clone(),
            Neighbours::Eight,
            PathBuf::new(),
        ));
        let copy = |(query, length): &(Query, f64)| {
            let prepared = prepared.clone();
            (Query { prepared, ..*query }, *length)
        };
        Self(self.0.iter().map(copy).collect())
    }

    /// Prepares the map and writes every answer, whose length `check` compares with the least.
    pub fn solve(&self, check: bool) {
        let (request, budget) = (Request::new("auto", Goal::MinCost), Budget::default());
        for (query, length) in &self.0 {
            let outcome = std::hint::black_box(query.solve(&request, &budget));
            if check && let Ok(Outcome::Solved { answer, .. }) = outcome {
                let cost = query.verify(&answer).expect("a legal path").cost;
                assert!(cost.is_some_and(|cost| (cost - length).abs() <= 0.01));
            } else {
                assert!(!check || *length == 0.0, "a path was missed");
            }
        }
    }
}
