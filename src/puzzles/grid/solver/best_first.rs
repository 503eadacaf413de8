//! The loop that A*, weighted A*, greedy search and jump point search share.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::super::map::Point;
use super::labels::Labels;
use super::metric::Metric;
use super::problem::{Found, PathProblem};
use crate::search::{Budget, Limit};

/// Expands points in order of `priority(cost, bound)`, the dearer first among equals.
/// `successors(point, parent, list)` lists those that one clear leg leads to.
pub(super) fn search(
    problem: &PathProblem,
    metric: Metric<u64>,
    budget: &Budget,
    priority: impl Fn(u64, u64) -> u64,
    mut successors: impl FnMut(Point, Point, &mut Vec<Point>) -> Result<(), Limit>,
) -> Found {
    let mut labels = Labels::new(problem.map, problem.start, budget)?;
    let (mut meter, mut account) = (budget.meter(), budget.account());
    let mut open = BinaryHeap::from([(Reverse(0), 0, problem.start)]);
    let (mut booked, mut next) = (0, Vec::new());
    while let Some((_, _, point)) = open.pop() {
        let label = labels.get(point)?;
        if std::mem::replace(&mut label.closed, true) {
            continue;
        }
        if point == problem.goal {
            return labels.path_to(point).map(Some);
        }
        meter.expand()?;
        let so_far = label.cost;
        successors(point, label.parent, &mut next)?;
        meter.generate(next.len());
        if open.len() + next.len() > booked {
            let more = booked / 2 + next.len() + 64;
            account.take(more * size_of::<(u64, u64, Point)>())?;
            booked += more;
            open.reserve_exact(booked - open.len());
        }
        for to in next.drain(..) {
            let (cost, label) = (so_far + metric.between(point, to), labels.get(to)?);
            if cost < label.cost && !label.closed {
                (label.cost, label.parent) = (cost, point);
                let priority = priority(cost, metric.between(to, problem.goal));
                open.push((Reverse(priority), cost, to));
            }
        }
    }
    Ok(None)
}
