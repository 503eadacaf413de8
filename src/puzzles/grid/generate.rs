//! Random solvable queries on a given map, each with its least length.

use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::formats;
use super::map::{CellKind, Neighbours, Point};
use super::prepared_map::PreparedMap;
use super::query::Query;
use crate::family::OptionKind::File;
use crate::family::{
    Built, Generator, GeneratorInfo, GeneratorOption, Goal, Instance, OptionValues, Outcome,
    Request, Rules,
};
use crate::search::Budget;

/// Pairs drawn for one query before the map is taken to be too broken up.
const ATTEMPTS: usize = 100_000;

pub(super) static GENERATOR: GeneratorInfo = GeneratorInfo {
    about: "A scenario of random queries on a map, with their least lengths",
    options: &[
        GeneratorOption::new("map", File, "The .map file; save the scenario beside it")
            .value_name("FILE"),
    ],
    build,
};

fn build(values: &OptionValues, _: &Rules) -> Built {
    let path = values.file("map");
    let prepared = PreparedMap::new(formats::load_map(path)?, Neighbours::Eight, path.to_owned());
    Ok(Box::new(Queries::new(prepared)))
}

pub(super) struct Queries {
    prepared: Arc<PreparedMap>,
    land: Vec<Point>,
}

impl Queries {
    pub(super) fn new(prepared: PreparedMap) -> Self {
        let map = &prepared.map;
        let land = map.points().filter(|&at| map.at(at) == CellKind::Land);
        Self {
            land: land.collect(),
            prepared: Arc::new(prepared),
        }
    }

    /// A query between two connected cells, and its least length.
    pub(super) fn draw(&self, random: &mut ChaCha8Rng) -> Result<(Query, f64), String> {
        let request = Request::new("auto", Goal::MinCost);
        for _ in 0..ATTEMPTS {
            let mut pick = || self.land.choose(random).ok_or("the map has no land");
            let query = Query {
                prepared: self.prepared.clone(),
                start: *pick()?,
                goal: *pick()?,
            };
            if query.start != query.goal
                && let Ok(Outcome::Solved { answer, .. }) =
                    query.solve(&request, &Budget::default())
            {
                let length = query.verify(&answer)?.cost.unwrap_or_default();
                return Ok((query, length));
            }
        }
        Err("too few cells of the map are connected".to_owned())
    }
}

impl Generator for Queries {
    fn instance(&self, _: u64, random: &mut ChaCha8Rng) -> Result<String, String> {
        let (query, length) = self.draw(random)?;
        Ok(formats::line(&query, length))
    }
}
