//! Breadth-first search a layer at a time, across threads and without locks.
//!
//! States are dealt to shards by their hash. A wide layer goes in waves of two steps: tasks expand
//! parts of it and sort the successors by shard, then each shard takes in its own. No step depends
//! on which thread does it, so layers and paths are the same at any number of threads.
//!
//! Dealing states to owners by hash goes back to Evett, Hendler, Mahanti and Nau, "PRA*" (1995).

use parking_lot::Mutex;

use crate::search::collections::store::{Arrival, NO_PARENT, NodeId, Store, hash_of};
use crate::search::threads::executor::Executor;
use crate::search::{Budget, BudgetedVec, Found, Limit, Meter, Path, Problem};

/// The most threads that can take in a wave at once. More shards make a small search dearer.
const SHARDS: usize = 64;
/// States that one task expands. A layer under two tasks is not worth sorting.
const TASK_STATES: usize = 512;
/// Tasks in a wave. More of them wait less for each other, but hold more successors.
const WAVE_TASKS: usize = 64;

/// Finds a path with the fewest moves, on all of the budget's threads.
pub fn par_bfs<P: Problem<State: 'static>>(problem: &P, budget: &Budget) -> Found<P::Move> {
    if problem.is_goal(&problem.start()) {
        return Ok(Some(Path::empty()));
    }
    let mut search = ShardedBfs::new(problem, budget, true)?;
    let Some((goal, parent)) = search.finish()? else {
        return Ok(None);
    };
    let node = |id| node(&search.shards, id);
    Path::trace(problem, budget, (&goal, parent), node).map(Some)
}

/// Counts the states at each depth from the start, goals or not, on all of the budget's threads.
pub fn layers<P: Problem<State: 'static>>(problem: &P, budget: &Budget) -> Result<Vec<u64>, Limit> {
    let mut search = ShardedBfs::new(problem, budget, false)?;
    search.finish()?;
    Ok(search.sizes.to_vec())
}

/// A goal and its parent, if one was met.
type GoalFound<S> = Result<Option<(S, NodeId)>, Limit>;

/// A successor on its way to its shard.
struct Child<S> {
    hash: u64,
    state: S,
    parent: NodeId,
}

/// One task's successors, by shard. Each lock is only ever wanted by one thread at a time.
type Outbox<'a, S> = Vec<Mutex<BudgetedVec<'a, Child<S>>>>;

struct ShardedBfs<'a, P: Problem<State: 'static>> {
    problem: &'a P,
    budget: &'a Budget,
    seeks_goal: bool,
    shards: Vec<Store<'a, P::State>>,
    outboxes: Vec<Outbox<'a, P::State>>,
    layer: BudgetedVec<'a, NodeId>,
    next: BudgetedVec<'a, NodeId>,
    /// The number of states in each layer that has been begun.
    sizes: BudgetedVec<'a, u64>,
}

/// Takes bits of the hash below those that a store uses, so each store still sees all values.
fn shard_of(hash: u64) -> usize {
    (hash >> 26) as usize % SHARDS
}

/// Names the node `id` of a shard among the nodes of all shards.
fn global_id(shard: usize, id: usize) -> Result<NodeId, Limit> {
    let id = NodeId::try_from(id * SHARDS + shard).ok();
    id.filter(|&id| id != NO_PARENT).ok_or(Limit::Memory)
}

fn node<'s, S: Eq + Send>(shards: &'s [Store<S>], id: NodeId) -> (&'s S, NodeId) {
    shards[id as usize % SHARDS].node(id / SHARDS as NodeId)
}

impl<'a, P: Problem<State: 'static>> ShardedBfs<'a, P> {
    fn new(problem: &'a P, budget: &'a Budget, seeks_goal: bool) -> Result<Self, Limit> {
        let mut search = Self {
            problem,
            budget,
            seeks_goal,
            shards: (0..SHARDS).map(|_| Store::new(budget)).collect(),
            outboxes: Vec::new(),
            layer: BudgetedVec::new(budget),
            next: BudgetedVec::new(budget),
            sizes: BudgetedVec::new(budget),
        };
        let start = problem.start();
        search.admit(hash_of(&start), start, NO_PARENT)?;
        Ok(search)
    }

    /// Searches until a goal is met, if one is sought, or else until no state is left.
    fn finish(&mut self) -> GoalFound<P::State> {
        // Threads start only when there is work to share, which a small puzzle never has.
        match self.advance(None)? {
            None if !self.next.is_empty() => {
                Executor::with_pool(self.budget, |executor| self.advance(Some(executor)))
            }
            met => Ok(met),
        }
    }

    /// Expands layers until a goal or the end, or, given no executor, until a wide layer.
    fn advance(&mut self, executor: Option<Executor>) -> GoalFound<P::State> {
        while !self.next.is_empty() {
            let wide = self.next.len() >= 2 * TASK_STATES;
            if wide && executor.is_none() {
                break;
            }
            std::mem::swap(&mut self.layer, &mut self.next);
            self.next.clear();
            self.sizes.push(self.layer.len() as u64)?;
            let met = match executor {
                Some(executor) if wide => self.expand_wide(executor)?,
                _ => self.expand_narrow()?,
            };
            if met.is_some() {
                return Ok(met);
            }
        }
        Ok(None)
    }

    /// Stores `state` and puts it into the next layer, unless it is known.
    fn admit(&mut self, hash: u64, state: P::State, parent: NodeId) -> Result<(), Limit> {
        let (shard, heap_bytes) = (shard_of(hash), self.problem.heap_bytes(&state));
        match self.shards[shard].insert(hash, state, heap_bytes, parent)? {
            Arrival::New(id) => self.next.push(global_id(shard, id as usize)?),
            Arrival::Known(_) => Ok(()),
        }
    }

    /// Lists the successors of `id` in `children`, unless one is the goal that is sought.
    fn expand(
        &self,
        id: NodeId,
        meter: &mut Meter,
        children: &mut Vec<P::State>,
    ) -> GoalFound<P::State> {
        meter.expand()?;
        let (state, _) = node(&self.shards, id);
        self.problem
            .successors(state, |_, child, _| children.push(child));
        meter.generate(children.len());
        let is_goal = |child: &&P::State| self.seeks_goal && self.problem.is_goal(child);
        Ok(children.iter().find(is_goal).map(|goal| (goal.clone(), id)))
    }

    /// Expands the layer on this thread, storing each successor at once.
    fn expand_narrow(&mut self) -> GoalFound<P::State> {
        let (mut meter, mut children) = (self.budget.meter(), Vec::new());
        for at in 0..self.layer.len() {
            let id = self.layer[at];
            if let Some(goal) = self.expand(id, &mut meter, &mut children)? {
                return Ok(Some(goal));
            }
            for child in children.drain(..) {
                self.admit(hash_of(&child), child, id)?;
            }
        }
        Ok(None)
    }

    /// Expands the layer in waves, each of which first sends and then receives.
    fn expand_wide(&mut self, executor: Executor) -> GoalFound<P::State> {
        let known: Vec<usize> = self.shards.iter().map(|store| store.states.len()).collect();
        let mut outboxes = std::mem::take(&mut self.outboxes);
        let tasks = self.layer.len().div_ceil(TASK_STATES).min(WAVE_TASKS);
        outboxes.resize_with(tasks.max(outboxes.len()), || {
            (0..SHARDS)
                .map(|_| BudgetedVec::new(self.budget).into())
                .collect()
        });
        for wave in self.layer.chunks(TASK_STATES * WAVE_TASKS) {
            let parts: Vec<_> = wave.chunks(TASK_STATES).collect();
            let outboxes = &mut outboxes[..parts.len()];
            let send = |(task, outbox): (usize, &mut _)| self.send(parts[task], outbox).transpose();
            if let Some(met) = executor.find_map(outboxes, send) {
                return met.map(Some);
            }
            executor.each(&mut self.shards, |(shard, store)| {
                outboxes.iter().try_for_each(|outbox| {
                    self.budget.check()?;
                    receive(self.problem, store, &mut outbox[shard].lock())
                })
            })?;
        }
        self.outboxes = outboxes;
        for (shard, store) in self.shards.iter().enumerate() {
            self.budget.check()?;
            for id in known[shard]..store.states.len() {
                self.next.push(global_id(shard, id)?)?;
            }
        }
        Ok(None)
    }

    /// Expands `part` of a layer, and sorts its successors by shard.
    fn send(&self, part: &[NodeId], outbox: &mut Outbox<'a, P::State>) -> GoalFound<P::State> {
        let (mut meter, mut children) = (self.budget.meter(), Vec::new());
        for &parent in part {
            if let Some(goal) = self.expand(parent, &mut meter, &mut children)? {
                return Ok(Some(goal));
            }
            for state in children.drain(..) {
                let (hash, heap_bytes) = (hash_of(&state), self.problem.heap_bytes(&state));
                let mail = outbox[shard_of(hash)].get_mut();
                mail.push_owning(
                    Child {
                        hash,
                        state,
                        parent,
                    },
                    heap_bytes,
                )?;
            }
        }
        Ok(None)
    }
}

/// Stores the successors that one task has sent to a shard.
fn receive<P: Problem<State: 'static>>(
    problem: &P,
    store: &mut Store<P::State>,
    mail: &mut BudgetedVec<Child<P::State>>,
) -> Result<(), Limit> {
    mail.iter().for_each(|child| store.warm(child.hash));
    while let Some(child) = mail.pop_owning(|child| problem.heap_bytes(&child.state)) {
        let heap_bytes = problem.heap_bytes(&child.state);
        store.insert(child.hash, child.state, heap_bytes, child.parent)?;
    }
    Ok(())
}
