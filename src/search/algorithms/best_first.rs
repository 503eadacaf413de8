//! One loop for A*, weighted A* and greedy search, which differ in how they weigh the cost so far
//! against the bound.
//!
//! A state is opened again whenever a cheaper way to it turns up, so a bound need only be
//! admissible, not consistent.
//!
//! A* is from Hart, Nilsson and Raphael, "A formal basis for the heuristic determination of minimum
//! cost paths" (1968), and its weight from Pohl, "Heuristic search viewed as path finding in a
//! graph" (1970).

use crate::search::collections::open_list::{OpenList, Priority};
use crate::search::collections::store::{Arrival, NO_PARENT, Store, hash_of};
use crate::search::{Budget, BudgetedVec, Cost, Found, Limit, Meter, Path, Problem};

/// Weights are whole multiples of one over this, so that priorities compare exactly.
const WEIGHT_UNIT: u64 = 1024;

/// Finds a path of the least cost.
pub fn astar<P: Problem<State: 'static>>(problem: &P, budget: &Budget) -> Found<P::Move> {
    unwatched(problem, Weights { cost: 1, bound: 1 }, budget)
}

/// A* with the bound multiplied by `weight`. Above 1 it is usually quicker, and its path costs at
/// most `weight` times the least.
pub fn weighted_astar<P: Problem<State: 'static>>(
    problem: &P,
    weight: f64,
    budget: &Budget,
) -> Found<P::Move> {
    watched_astar(problem, weight, budget, |_, _| Ok(()))
}

/// [`weighted_astar`] that calls `watch` before each expansion, with a cost that no path is below.
/// It may count work of its own on the search's meter, and an error from it ends the search.
pub(crate) fn watched_astar<P: Problem<State: 'static>, E: From<Limit>>(
    problem: &P,
    weight: f64,
    budget: &Budget,
    mut watch: impl FnMut(u64, &mut Meter) -> Result<(), E>,
) -> Result<Option<Path<P::Move>>, E> {
    let weights = Weights {
        cost: WEIGHT_UNIT,
        bound: (weight * WEIGHT_UNIT as f64) as u64,
    };
    // Some node of a cheapest path is always open at its least cost. Its estimate is at most the
    // greater weight times that path's cost, and the estimate of the node in hand is no higher.
    let scale = weights.cost.max(weights.bound);
    let (mut last, mut bound) = (0, 0);
    best_first(problem, weights, budget, &mut |estimate, meter| {
        if estimate > last {
            (last, bound) = (estimate, estimate.div_ceil(scale));
        }
        watch(bound, meter)
    })
}

/// Finds some path, always expanding the state with the least bound.
pub fn greedy<P: Problem<State: 'static>>(problem: &P, budget: &Budget) -> Found<P::Move> {
    unwatched(problem, Weights { cost: 0, bound: 1 }, budget)
}

fn unwatched<P: Problem<State: 'static>>(
    problem: &P,
    weights: Weights,
    budget: &Budget,
) -> Found<P::Move> {
    best_first(problem, weights, budget, &mut |_, _| Ok(()))
}

/// What the cost so far and the bound on the rest each count for in a node's estimate.
#[derive(Clone, Copy)]
struct Weights {
    cost: u64,
    bound: u64,
}

impl Weights {
    fn priority(self, cost: u64, bound: Cost) -> Priority {
        let ahead = self.bound.saturating_mul(bound.into());
        Priority {
            estimate: self.cost.saturating_mul(cost).saturating_add(ahead),
            bound,
        }
    }
}

/// Calls `watch` with the estimate of each node that is about to be expanded. It is `dyn`, so that
/// the search is compiled once for each problem.
fn best_first<P: Problem<State: 'static>, E: From<Limit>>(
    problem: &P,
    weights: Weights,
    budget: &Budget,
    watch: &mut dyn FnMut(u64, &mut Meter) -> Result<(), E>,
) -> Result<Option<Path<P::Move>>, E> {
    let (mut store, mut open) = (Store::new(budget), OpenList::new(budget));
    // The cheapest known way to each node; zero for a dead one, so that none is ever cheaper.
    let mut costs = BudgetedVec::<u64>::new(budget);
    let mut meter = budget.meter();
    let start = problem.start();
    let (mut parent, mut children) = (NO_PARENT, vec![(hash_of(&start), start, 0)]);
    loop {
        children.iter().for_each(|&(hash, ..)| store.warm(hash));
        for (hash, state, cost) in children.drain(..) {
            let heap_bytes = problem.heap_bytes(&state);
            let id = match store.insert(hash, state, heap_bytes, parent)? {
                Arrival::New(id) => costs.push(0).map(|()| id)?,
                Arrival::Known(id) if weights.cost > 0 && cost < costs[id as usize] => id,
                Arrival::Known(_) => continue,
            };
            // One state may have thousands of successors, each with a dear bound.
            meter.pulse()?;
            if let Some(bound) = problem.bound(&store.states[id as usize]) {
                (costs[id as usize], store.parents[id as usize]) = (cost, parent);
                open.push(weights.priority(cost, bound), id)?;
            }
        }
        let estimate;
        (parent, estimate) = loop {
            let Some((priority, id)) = open.pop() else {
                return Ok(None);
            };
            // Otherwise the node was pushed again with a lower cost, and has had its turn.
            if priority == weights.priority(costs[id as usize], priority.bound) {
                break (id, priority.estimate);
            }
            meter.pulse()?;
        };
        let (state, cost) = (&store.states[parent as usize], costs[parent as usize]);
        if problem.is_goal(state) {
            let path = Path::trace(problem, budget, store.node(parent), |id| store.node(id))?;
            debug_assert!(path.cost <= cost, "a parent's cost can only have fallen");
            return Ok(Some(path));
        }
        watch(estimate, &mut meter)?;
        meter.expand()?;
        problem.successors(state, |_, child, price| {
            children.push((hash_of(&child), child, cost + u64::from(price)));
        });
        meter.generate(children.len());
    }
}
