//! The variants, and the tables that they prepare for a map.

mod best_first;
mod bitmap;
mod cells;
mod jump_points;
mod labels;
mod lanes;
mod metric;
mod route;
mod subgoals;

use super::atlas::Neighbours;
use super::map::{Map, Point, Terrain};
use super::query::Query;
use crate::family::{Goal, Outcome, Parameter, Request, Values, Variant, VariantInfo};
use crate::search::{Budget, Limit};
use bitmap::Bitmap;
pub(super) use cells::layers;
use jump_points::JumpPoints;
use subgoals::{Answer, Options, SubgoalGraph};

/// Points joined by clear legs from the start to the goal, or the proof that there are none.
type Found = Result<Option<Vec<Point>>, Limit>;

const LANDMARKS: Parameter = Parameter {
    key: "landmarks",
    about: "bound the distance left by distances to landmarks",
    values: Values::Switch,
};
const CONTRACTION: Parameter = Parameter {
    key: "contraction",
    about: "replace corridors and dead ends by shortcuts",
    values: Values::Switch,
};
const WEIGHT: Parameter = Parameter {
    key: "weight",
    about: "multiplies the bound; above 1, paths may be that many times too long",
    values: Values::Number {
        default: 1.0,
        least: 0.0,
        most: 1000.0,
    },
};

const fn info(
    name: &'static str,
    about: &'static str,
    goals: &'static [Goal],
    parameters: &'static [Parameter],
) -> VariantInfo {
    VariantInfo {
        name,
        about,
        goals,
        parameters,
        complete: true,
        parallel: &[],
    }
}

const LEAST: &[Goal] = &[Goal::Any, Goal::MinCost, Goal::MinMoves];

pub(super) static VARIANTS: &[Variant<Query>] = &[
    Variant {
        info: info(
            "auto",
            "A* with landmarks on a contracted graph of the obstacles' corners",
            LEAST,
            &[LANDMARKS, CONTRACTION],
        ),
        solve: prepared,
    },
    Variant {
        info: info("jps", "jump point search on bitmaps", LEAST, &[]),
        solve: prepared,
    },
    Variant {
        info: info("astar", "A* from cell to cell", LEAST, &[WEIGHT]),
        solve: astar,
    },
    Variant {
        info: info(
            "greedy",
            "the cell nearest the goal first",
            &[Goal::Any],
            &[],
        ),
        solve: |query, _, budget| {
            let found = cells::best_first(query, budget, |_, bound| bound)?;
            Ok(outcome(query, found, false))
        },
    },
    Variant {
        info: info(
            "bfs",
            "breadth-first: the fewest moves, which with four neighbours is the least cost",
            LEAST,
            &[],
        ),
        solve: bfs,
    },
];

/// Which tables a variant needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    graph: Option<Options>,
}

impl Recipe {
    pub(super) fn of(request: &Request, neighbours: Neighbours) -> Option<Self> {
        let graph = match request.algorithm.as_str() {
            "auto" => Some(Options {
                landmarks: request.is_on(&LANDMARKS),
                contraction: request.is_on(&CONTRACTION),
            }),
            "jps" => None,
            _ => return None,
        };
        (LEAST.contains(&request.goal) && cost_serves(request.goal, neighbours))
            .then_some(Self { graph })
    }
}

pub(crate) struct Tables {
    /// Missing too where the map has more corners than are worth preparing.
    graph: Option<SubgoalGraph>,
    jump_points: JumpPoints,
}

impl Tables {
    pub(super) fn new(map: &Map, neighbours: Neighbours, recipe: Recipe) -> Self {
        let obstacles = Bitmap::obstacles(map);
        let graph = |options| SubgoalGraph::new(&obstacles, neighbours, options);
        Self {
            graph: recipe.graph.and_then(graph),
            jump_points: JumpPoints::new(obstacles),
        }
    }

    fn search(&self, query: &Query, budget: &Budget) -> Found {
        if let Some(graph) = &self.graph {
            match graph.search(query.start, query.goal, budget)? {
                Answer::Path(path) => return Ok(Some(path)),
                Answer::Apart => return Ok(None),
                Answer::BeyondHorizon => {}
            }
        }
        self.jump_points.search(query, budget)
    }
}

/// Whether a path of the least cost meets `goal`. With diagonals it need not have the fewest moves.
fn cost_serves(goal: Goal, neighbours: Neighbours) -> bool {
    goal != Goal::MinMoves || neighbours == Neighbours::Four
}

fn outcome(query: &Query, found: Option<Vec<Point>>, optimal: bool) -> Outcome {
    match found {
        Some(path) => Outcome::Solved {
            answer: route::write(&query.atlas, &path),
            optimal,
        },
        None => Outcome::Unsolvable("no path joins the start to the goal".to_owned()),
    }
}

fn unsupported(request: &Request) -> Outcome {
    Outcome::Unsupported(format!(
        "`{}` serves {} only with --rule neighbours=4",
        request.algorithm, request.goal
    ))
}

fn prepared(query: &Query, request: &Request, budget: &Budget) -> Result<Outcome, Limit> {
    let atlas = &query.atlas;
    let Some(recipe) = Recipe::of(request, atlas.neighbours) else {
        return match request.algorithm.as_str() {
            "auto" => bfs(query, request, budget),
            _ => Ok(unsupported(request)),
        };
    };
    let found = match (atlas.map.at(query.start), atlas.map.at(query.goal)) {
        (Terrain::Land, Terrain::Land) => {
            let (tables, _) = atlas.tables(request.series, recipe);
            tables.search(query, budget)?
        }
        (Terrain::Land, _) => {
            let reason = "the goal is water, which cannot be entered from land";
            return Ok(Outcome::Unsolvable(reason.to_owned()));
        }
        _ => cells::best_first(query, budget, |cost, bound| cost + bound)?,
    };
    Ok(outcome(query, found, true))
}

fn astar(query: &Query, request: &Request, budget: &Budget) -> Result<Outcome, Limit> {
    if !cost_serves(request.goal, query.atlas.neighbours) {
        return Ok(unsupported(request));
    }
    let weight = request.number(&WEIGHT);
    // A bound is below 2^53, so a weight of 1 leaves it exact.
    let priority = |cost, bound| cost + (bound as f64 * weight) as u64;
    let found = cells::best_first(query, budget, priority)?;
    Ok(outcome(query, found, weight <= 1.0))
}

fn bfs(query: &Query, request: &Request, budget: &Budget) -> Result<Outcome, Limit> {
    let optimal = request.goal == Goal::MinMoves || query.atlas.neighbours == Neighbours::Four;
    if request.goal == Goal::MinCost && !optimal {
        return Ok(unsupported(request));
    }
    let found = cells::breadth_first(query, budget)?;
    Ok(outcome(query, found, optimal))
}
