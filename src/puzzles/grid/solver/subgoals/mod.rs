//! A subgoal graph (Uras, Koenig and Hernández) with shortcuts and landmarks.
//!
//! A shortest path bends only at the corners of obstacles, so the corners and the clear legs between
//! them hold every distance. Contraction takes the corners of corridors and dead ends out of that
//! graph, and A* searches the core that is left.

mod arcs;
mod buckets;
mod contraction;
mod corners;
mod hierarchy;
mod landmarks;
mod scratch;
mod search;

use super::super::map::{Neighbours, Point};
use super::bitmap::Bitmap;
use super::metric::Metric;
use arcs::Node;
use corners::Corners;
use hierarchy::Hierarchy;
use landmarks::{LandmarkDistances, Landmarks};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Options {
    pub(super) landmarks: bool,
    pub(super) contraction: bool,
}

pub(super) enum SearchResult {
    Path(Vec<Point>),
    Apart,
    /// There is a path, but too long for narrow lengths to prove it the shortest.
    BeyondHorizon,
}

pub(super) struct SubgoalGraph {
    metric: Metric<u32>,
    corners: Corners,
    hierarchy: Hierarchy,
    landmarks: Landmarks,
}

impl SubgoalGraph {
    /// `None` where the graph would be too large.
    pub(super) fn new(
        obstacles: &Bitmap,
        neighbours: Neighbours,
        options: Options,
    ) -> Option<Self> {
        let metric = Metric::narrow(neighbours);
        let corners = Corners::new(obstacles)?;
        let points = corners.points();
        let legs = corners.legs(&points)?;
        let hierarchy = Hierarchy::new(&points, &legs, metric, options.contraction);
        Some(Self {
            landmarks: Landmarks::new(&hierarchy, options.landmarks),
            metric,
            corners,
            hierarchy,
        })
    }

    /// A lower bound on the way from a node of the core to `goal`, which lies at `target`.
    #[inline(always)]
    fn bound(&self, node: Node, goal: Point, target: &LandmarkDistances) -> u32 {
        let direct = (self.metric).between(self.hierarchy.points[node as usize], goal);
        direct.max(self.landmarks.distances[node as usize].bound(target))
    }
}
