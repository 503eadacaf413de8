//! Depth-first search on a memo that all threads share, so that none repeats another's work.
//!
//! The thread that puts a state into the memo expands it, and tries each successor or hands it to
//! an idle thread. So when every stack is empty, every reachable state has been tried, and that
//! alone is the proof that there is no solution. One thread running dry proves nothing.
//!
//! Work is shared by splitting stacks, as in Rao and Kumar, "Parallel depth first search" (1987).

use std::cmp::Reverse;

use crate::search::threads::work_pool::WorkPool;
use crate::search::{Budget, BudgetedVec, Cost, Found, Limit, Memo, Meter, Path, Problem};

/// The fewest expansions between two splits of a stack, which keeps small searches on one thread.
const SPLIT_INTERVAL: usize = 64;
/// The most branches that a split hands over. It is also how many moves of the trail, which must
/// be copied with them, one more expansion between splits pays for.
const SPLIT_SIZE: usize = 64;

/// Finds some path, on all of the budget's threads. Successors with a lower bound go first, and
/// equals in the order in which they were emitted.
pub fn memo_dfs<P>(problem: &P, budget: &Budget) -> Found<P::Move>
where
    P: Problem<State: 'static, Move: 'static>,
{
    let start = problem.start();
    if problem.is_goal(&start) {
        return Ok(Some(Path::empty()));
    }
    if problem.bound(&start).is_none() {
        return Ok(None);
    }
    let (memo, pool) = (Memo::new(budget), WorkPool::new());
    let ends = budget.team(|member| {
        let _stop_the_others = pool.close_on_drop();
        let mut worker = Worker {
            problem,
            memo: &memo,
            budget,
            meter: budget.meter(),
            stack: Stack::new(budget),
            children: Vec::new(),
        };
        worker.work((member == 0).then_some(&start), &pool)
    });
    let limit = ends.iter().find_map(|end| end.as_ref().err().copied());
    match ends.into_iter().find_map(|end| end.ok().flatten()) {
        None => limit.map_or(Ok(None), Err),
        found => Ok(found),
    }
}

/// A successor that waits for its turn, `depth` moves from the start.
#[derive(Clone)]
struct Successor<S, M> {
    state: S,
    step: (M, Cost),
    depth: usize,
}

type Branch<P> = Successor<<P as Problem>::State, <P as Problem>::Move>;

/// Branches, deepest last, that all leave one trail of moves from the start.
struct Stack<'a, P: Problem<State: 'static, Move: 'static>> {
    trail: BudgetedVec<'a, (P::Move, Cost)>,
    branches: BudgetedVec<'a, Branch<P>>,
    /// So many of the first branches were handed to other threads.
    given: usize,
}

impl<'a, P: Problem<State: 'static, Move: 'static>> Stack<'a, P> {
    fn new(budget: &'a Budget) -> Self {
        Self {
            trail: BudgetedVec::new(budget),
            branches: BudgetedVec::new(budget),
            given: 0,
        }
    }
}

/// One thread's part of the search.
struct Worker<'a, 'm, P: Problem<State: 'static, Move: 'static>> {
    problem: &'a P,
    memo: &'a Memo<'m, P::State>,
    budget: &'a Budget,
    meter: Meter<'a>,
    stack: Stack<'a, P>,
    /// The successors of the state in hand, with their bounds. It is empty between expansions.
    children: Vec<(Cost, Branch<P>)>,
}

impl<'a, P: Problem<State: 'static, Move: 'static>> Worker<'a, '_, P> {
    /// Searches from `start`, if this thread has it, and then whatever the others hand over.
    fn work(&mut self, start: Option<&P::State>, pool: &WorkPool<Stack<'a, P>>) -> Found<P::Move> {
        let mut found = match start {
            Some(start) => self.visit(start)?,
            None => None,
        };
        let (mut has_job, mut since_split) = (start.is_some(), 0);
        while found.is_none() && !pool.is_closed() {
            let Some(branch) = self.next_branch() else {
                let Some(stack) = pool.next(has_job) else {
                    break;
                };
                (self.stack, has_job) = (stack, true);
                continue;
            };
            debug_assert!(branch.depth <= self.stack.trail.len() + 1);
            self.stack.trail.truncate(branch.depth - 1);
            self.stack.trail.push(branch.step)?;
            found = self.visit(&branch.state)?;
            since_split += 1;
            if since_split > SPLIT_INTERVAL + branch.depth / SPLIT_SIZE && pool.is_wanted() {
                if let Some(part) = self.split()? {
                    pool.give(part);
                }
                since_split = 0;
            }
        }
        Ok(found)
    }

    fn next_branch(&mut self) -> Option<Branch<P>> {
        if self.stack.branches.len() == self.stack.given {
            return None;
        }
        (self.stack.branches).pop_owning(|branch| self.problem.heap_bytes(&branch.state))
    }

    /// Expands the state at the end of the trail, unless some thread has taken it already.
    fn visit(&mut self, state: &P::State) -> Found<P::Move> {
        let (problem, depth) = (self.problem, self.stack.trail.len());
        if !self.memo.insert(state, problem.heap_bytes(state))? {
            return self.meter.pulse().map(|()| None);
        }
        self.meter.expand()?;
        problem.successors(state, |step, state, cost| {
            let (step, depth) = ((step, cost), depth + 1);
            self.children.push((0, Successor { state, step, depth }));
        });
        self.meter.generate(self.children.len());
        if let Some((_, last)) = self.children.iter().find(|c| problem.is_goal(&c.1.state)) {
            let steps = || self.stack.trail.iter().chain([&last.step]);
            return Ok(Some(Path {
                moves: steps().map(|&(step, _)| step).collect(),
                cost: steps().map(|&(_, cost)| u64::from(cost)).sum(),
            }));
        }
        let mut pulse = Ok(());
        self.children.retain_mut(|(bound, child)| {
            pulse = pulse.and_then(|()| self.meter.pulse());
            let wanted = pulse.is_ok() && !self.memo.contains(&child.state);
            wanted && problem.bound(&child.state).map(|b| *bound = b).is_some()
        });
        pulse?;
        self.children.reverse();
        tiny_sort::stable::sort_by_key(&mut self.children, |&(bound, _)| Reverse(bound));
        for (_, child) in self.children.drain(..) {
            let heap_bytes = problem.heap_bytes(&child.state);
            self.stack.branches.push_owning(child, heap_bytes)?;
        }
        Ok(None)
    }

    /// Parts with the shallowest branches, which are likely to hold the most work.
    fn split(&mut self) -> Result<Option<Stack<'a, P>>, Limit> {
        let waiting = &self.stack.branches[self.stack.given..];
        let branches = &waiting[..(waiting.len() / 2).min(SPLIT_SIZE)];
        let Some(deepest) = branches.last() else {
            return Ok(None);
        };
        let mut part = Stack::new(self.budget);
        for &step in &self.stack.trail[..deepest.depth - 1] {
            part.trail.push(step)?;
        }
        for branch in branches {
            let heap_bytes = self.problem.heap_bytes(&branch.state);
            part.branches.push_owning(branch.clone(), heap_bytes)?;
        }
        self.stack.given += branches.len();
        Ok(Some(part))
    }
}
