//! What the search keeps, and how it decides, on a board whose waypoints have an order.
//!
//! A 2-factor knows nothing of order, so mending its subtours leads nowhere here. The search decides
//! every edge instead, as a SAT solver does. The factor still proves colour conflicts, and says which
//! value to try first until the local search has offered a better guess.

use super::Search;
use super::fragments::Fragments;
use super::graph::Graph;
use super::queue::DecisionQueue;
use super::reach::Reach;
use super::trail::{Clause, Literal, Trail};
use crate::puzzles::ring::board::Cell;

/// The decisions before the first look for a stop that is cut off, and the most between two looks.
const FIRST_REACH_INTERVAL: u32 = 32;
const MAX_REACH_INTERVAL: u32 = 128;

pub(super) struct Order<'a> {
    pub(super) fragments: Fragments<'a>,
    pub(super) queue: DecisionQueue,
    reach: Reach<'a>,
    /// The decisions between two looks at `reach`, and those left before the next.
    reach_interval: u32,
    reach_due: u32,
    /// For each edge the value to try first, once a line that nearly fills the board is known. Values
    /// are not saved over it, so every restart comes back to that line.
    target: Option<Vec<bool>>,
}

impl<'a> Order<'a> {
    pub(super) fn new(graph: &'a Graph, trail: &mut Trail) -> Self {
        Self {
            fragments: Fragments::new(graph, trail),
            queue: DecisionQueue::new(graph.edges()),
            reach: Reach::new(graph),
            reach_interval: FIRST_REACH_INTERVAL,
            reach_due: FIRST_REACH_INTERVAL,
            target: None,
        }
    }

    /// Looks for a stop that is cut off, less often while it finds none. On a crowded board the
    /// fragments clash soon after anyway, and a look before every decision would take a third of the time.
    fn check_reach(&mut self, trail: &Trail) -> Result<(), Clause> {
        self.reach_due -= 1;
        if self.reach_due > 0 {
            return Ok(());
        }
        let result = self.reach.check(&self.fragments, trail);
        self.reach_interval = match result {
            Ok(()) => (self.reach_interval * 2).min(MAX_REACH_INTERVAL),
            Err(_) => (self.reach_interval / 2).max(1),
        };
        self.reach_due = self.reach_interval;
        result
    }
}

impl Search<'_> {
    /// Prefers the links of `line`, which may miss some cells, in the decisions to come.
    pub(crate) fn imitate(&mut self, line: &[Cell]) {
        self.backtrack(0);
        if let Some(order) = &mut self.order {
            let mut used = vec![false; self.graph.edges()];
            for edge in self.graph.edges_along(line) {
                used[edge as usize] = true;
            }
            order.target = Some(used);
        }
    }

    /// Takes one step toward a balanced factor and, on an ordered board, toward a trail that assigns
    /// every edge. It returns `false` if there is none left to take.
    pub(super) fn step(&mut self) -> Result<bool, Clause> {
        let Some(order) = &mut self.order else {
            return self.factor.augment(&self.trail);
        };
        if self.factor.augment(&self.trail)? {
            return Ok(true);
        }
        self.factor.forget_changes();
        order.check_reach(&self.trail)?;
        let Some(edge) = order.queue.next(&self.trail) else {
            return Ok(false);
        };
        let used = match &order.target {
            Some(target) => target[edge as usize],
            None => self.factor.is_used(edge),
        };
        self.trail.decide(Literal::new(edge, used));
        Ok(true)
    }
}
