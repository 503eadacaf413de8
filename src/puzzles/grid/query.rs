//! One line of a scenario: two cells of a map.

use std::sync::Arc;

use super::map::Point;
use super::prepared_map::PreparedMap;
use super::solver::problem::PathProblem;

/// Neither end is blocked.
pub(crate) struct Query {
    pub(crate) prepared: Arc<PreparedMap>,
    pub(crate) start: Point,
    pub(crate) goal: Point,
}

impl Query {
    pub(crate) fn problem(&self) -> PathProblem<'_> {
        PathProblem {
            map: &self.prepared.map,
            neighbours: self.prepared.neighbours,
            start: self.start,
            goal: self.goal,
        }
    }
}
