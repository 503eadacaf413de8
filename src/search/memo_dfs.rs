//! Depth-first search on a memo that all threads share, so that none repeats another's work.
//!
//! The thread that enters a state first owns it, and tries each successor or hands it to an idle
//! thread. So when every stack is empty, every reachable state has been tried, and that alone is
//! the proof that there is no solution. One thread running dry proves nothing, nor does a state
//! whose successors were all taken: a cycle or another thread may still lead on from them.

use std::cmp::Reverse;

use super::handover::Handover;
use super::{Budget, BudgetedVec, Cost, Found, Limit, Mark, Memo, Meter, Path, Problem};

/// The fewest expansions between two gifts of work, which keeps small searches on one thread.
const GIFT_INTERVAL: usize = 64;
/// The most branches in a gift, and the moves of its trail that one expansion pays for copying.
const GIFT_SIZE: usize = 64;

/// Finds some path, on all of the budget's threads. Successors with a lower bound go first, and
/// equals in the order in which they were emitted.
pub fn memo_dfs<P>(problem: &P, budget: &Budget) -> Found<P::Move>
where
    P: Problem<State: 'static, Move: 'static>,
{
    search(problem, &Memo::new(budget), budget)
}

pub(super) fn search<P>(problem: &P, memo: &Memo<P::State>, budget: &Budget) -> Found<P::Move>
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
    let handover = Handover::new();
    let ends = budget.team(|member| {
        let _stop_the_others = handover.close_on_drop();
        let mut diver = Diver {
            problem,
            memo,
            budget,
            meter: budget.meter(),
            job: Job::new(budget),
            visits: BudgetedVec::new(budget),
            children: Vec::new(),
        };
        diver.work((member == 0).then_some(&start), &handover)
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
struct Job<'a, P: Problem<State: 'static, Move: 'static>> {
    trail: BudgetedVec<'a, (P::Move, Cost)>,
    branches: BudgetedVec<'a, Branch<P>>,
    /// So many of the first branches were given away.
    given: usize,
}

impl<'a, P: Problem<State: 'static, Move: 'static>> Job<'a, P> {
    fn new(budget: &'a Budget) -> Self {
        Self {
            trail: BudgetedVec::new(budget),
            branches: BudgetedVec::new(budget),
            given: 0,
        }
    }
}

/// A state on the trail that this thread owns.
struct Visit<S> {
    state: S,
    depth: usize,
    /// Whether every successor so far is dead.
    doomed: bool,
}

struct Diver<'a, 'm, P: Problem<State: 'static, Move: 'static>> {
    problem: &'a P,
    memo: &'a Memo<'m, P::State>,
    budget: &'a Budget,
    meter: Meter<'a>,
    job: Job<'a, P>,
    visits: BudgetedVec<'a, Visit<P::State>>,
    /// Scratch: successors with their bounds.
    children: Vec<(Cost, Branch<P>)>,
}

impl<'a, P: Problem<State: 'static, Move: 'static>> Diver<'a, '_, P> {
    fn work(
        &mut self,
        start: Option<&P::State>,
        handover: &Handover<Job<'a, P>>,
    ) -> Found<P::Move> {
        let mut found = match start {
            Some(start) => self.visit(start.clone())?,
            None => None,
        };
        let (mut has_job, mut since_gift) = (start.is_some(), 0);
        while found.is_none() && !handover.is_closed() {
            let Some(branch) = self.next_branch() else {
                self.retreat(0)?;
                let Some(job) = handover.next(has_job) else {
                    break;
                };
                (self.job, has_job) = (job, true);
                continue;
            };
            self.retreat(branch.depth)?;
            self.job.trail.truncate(branch.depth - 1);
            self.job.trail.push(branch.step)?;
            found = self.visit(branch.state)?;
            since_gift += 1;
            if since_gift > GIFT_INTERVAL + branch.depth / GIFT_SIZE && handover.is_wanted() {
                self.split()?
                    .into_iter()
                    .for_each(|gift| handover.give(gift));
                since_gift = 0;
            }
        }
        Ok(found)
    }

    fn next_branch(&mut self) -> Option<Branch<P>> {
        if self.job.branches.len() == self.job.given {
            return None;
        }
        (self.job.branches).pop_owning(|branch| self.problem.heap_bytes(&branch.state))
    }

    /// Expands the state at the end of the trail, unless it is taken.
    fn visit(&mut self, state: P::State) -> Found<P::Move> {
        let (problem, depth) = (self.problem, self.job.trail.len());
        let heap_bytes = problem.heap_bytes(&state);
        let mark = self.memo.enter(&state, heap_bytes)?;
        if mark != Mark::Unseen {
            self.report(mark == Mark::Dead);
            return self.meter.pulse().map(|()| None);
        }
        self.meter.expand()?;
        problem.successors(&state, |step, state, cost| {
            let (step, depth) = ((step, cost), depth + 1);
            self.children.push((0, Successor { state, step, depth }));
        });
        self.meter.generate(self.children.len());
        if let Some((_, last)) = self.children.iter().find(|c| problem.is_goal(&c.1.state)) {
            let steps = || self.job.trail.iter().chain([&last.step]);
            return Ok(Some(Path {
                moves: steps().map(|&(step, _)| step).collect(),
                cost: steps().map(|&(_, cost)| u64::from(cost)).sum(),
            }));
        }
        let (mut doomed, mut pulse) = (true, Ok(()));
        self.children.retain_mut(|(bound, child)| {
            let mark = self.memo.mark(&child.state);
            doomed &= mark != Mark::Visiting;
            pulse = pulse.and_then(|()| self.meter.pulse());
            let wanted = mark == Mark::Unseen && pulse.is_ok();
            wanted && problem.bound(&child.state).map(|b| *bound = b).is_some()
        });
        pulse?;
        self.children.reverse();
        self.children.sort_by_key(|&(bound, _)| Reverse(bound));
        for (_, child) in self.children.drain(..) {
            let heap_bytes = problem.heap_bytes(&child.state);
            self.job.branches.push_owning(child, heap_bytes)?;
        }
        let visit = Visit {
            state,
            depth,
            doomed,
        };
        self.visits.push_owning(visit, heap_bytes).map(|()| None)
    }

    /// Ends the visits at `depth` and deeper.
    fn retreat(&mut self, depth: usize) -> Result<(), Limit> {
        let heap_bytes = |visit: &Visit<P::State>| self.problem.heap_bytes(&visit.state);
        while self.visits.last().is_some_and(|visit| visit.depth >= depth)
            && let Some(visit) = self.visits.pop_owning(heap_bytes)
        {
            if visit.doomed {
                self.memo.leave(&visit.state, Mark::Dead);
            }
            self.report(visit.doomed);
            self.meter.pulse()?;
        }
        Ok(())
    }

    /// Tells the deepest visit whether a successor of it is dead.
    fn report(&mut self, dead: bool) {
        if let Some(parent) = self.visits.last_mut() {
            parent.doomed &= dead;
        }
    }

    /// Parts with the shallowest branches, which are likely to hold the most work.
    fn split(&mut self) -> Result<Option<Job<'a, P>>, Limit> {
        let waiting = &self.job.branches[self.job.given..];
        let branches = &waiting[..(waiting.len() / 2).min(GIFT_SIZE)];
        let Some(deepest) = branches.last() else {
            return Ok(None);
        };
        let mut gift = Job::new(self.budget);
        for &step in &self.job.trail[..deepest.depth - 1] {
            gift.trail.push(step)?;
        }
        for branch in branches {
            let heap_bytes = self.problem.heap_bytes(&branch.state);
            gift.branches.push_owning(branch.clone(), heap_bytes)?;
        }
        // This thread will not learn their fate. The visits above hear so from the deepest.
        let above = self
            .visits
            .partition_point(|visit| visit.depth < deepest.depth);
        if let Some(parent) = self.visits[..above].last_mut() {
            parent.doomed = false;
        }
        self.job.given += branches.len();
        Ok(Some(gift))
    }
}
