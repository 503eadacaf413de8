//! What a search is given, and what it returns.

use super::super::map::{Map, Neighbours, Point};
use crate::search::Limit;

/// The search for a path between two cells of a map.
pub(crate) struct PathProblem<'a> {
    pub(crate) map: &'a Map,
    pub(crate) neighbours: Neighbours,
    pub(crate) start: Point,
    pub(crate) goal: Point,
}

/// Points joined by clear legs from the start to the goal, or the proof that there are none.
pub(super) type Found = Result<Option<Vec<Point>>, Limit>;
