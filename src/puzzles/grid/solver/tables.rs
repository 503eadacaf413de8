//! The tables that are prepared once for a map, and that all its queries use.

use super::super::map::{Map, Neighbours};
use super::bitmap::Bitmap;
use super::jump_points::JumpPoints;
use super::problem::{Found, PathProblem};
use super::subgoals::{Options, SearchResult, SubgoalGraph};
use crate::search::Budget;

/// Which tables a variant needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Preprocessing {
    pub(super) graph: Option<Options>,
}

pub(crate) struct Tables {
    /// Missing too where the map has more corners than are worth preparing.
    graph: Option<SubgoalGraph>,
    jump_points: JumpPoints,
}

impl Tables {
    pub(crate) fn new(map: &Map, neighbours: Neighbours, wanted: Preprocessing) -> Self {
        let obstacles = Bitmap::obstacles(map);
        let graph = |options| SubgoalGraph::new(&obstacles, neighbours, options);
        Self {
            graph: wanted.graph.and_then(graph),
            jump_points: JumpPoints::new(obstacles),
        }
    }

    pub(super) fn search(&self, problem: &PathProblem, budget: &Budget) -> Found {
        if let Some(graph) = &self.graph {
            match graph.search(problem.start, problem.goal, budget)? {
                SearchResult::Path(path) => return Ok(Some(path)),
                SearchResult::Apart => return Ok(None),
                SearchResult::BeyondHorizon => {}
            }
        }
        self.jump_points.search(problem, budget)
    }
}
