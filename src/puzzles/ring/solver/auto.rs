//! `auto`: the clause-learning search and the frontier count, each covering the other's weakness.

use num_bigint::BigUint;

use super::frontier::{self, Gates};
use super::refute::FreeEnds;
use super::tour::{Model, Progress, Search, Techniques};
use super::{all_solutions, screened, switch};
use crate::family::{Goal, Outcome, Parameter, Request};
use crate::puzzles::ring::board::Board;
use crate::search::{Budget, Limit};

pub(super) const MERGE: Parameter = switch("merge", "join subtours across squares before deciding");
pub(super) const PROBE: Parameter = switch("probe", "decide edges that have a short repair first");
pub(super) const FRONTIER: Parameter = switch(
    "frontier",
    "when the search is slow to end, try a count as the proof",
);

/// The conflicts before the first try at a count. The tries then grow fourfold.
const FIRST_PAUSE: u64 = 1000;
/// The counts that a try may compute for each conflict so far, which keeps it the lesser cost.
const WORK_PER_CONFLICT: u64 = 2000;
/// Where no table fits, this many solutions are listed one by one, each dearer than the last.
const MOST_LISTED: usize = 256;

pub(super) fn solve(board: &Board, request: &Request, budget: &Budget) -> Result<Outcome, Limit> {
    screened(board, request, budget, |free_ends| {
        let model = Model::new(board, free_ends, budget)?;
        let techniques = Techniques {
            merge: request.is_on(&MERGE),
            probe: request.is_on(&PROBE),
        };
        let mut run = Run {
            board,
            free_ends,
            budget,
            search: Search::new(&model, techniques, budget)?,
            answers: Vec::new(),
        };
        let wanted = match request.goal {
            Goal::Count => return run.count(),
            Goal::Unique => 2,
            _ => 1,
        };
        run.collect(wanted, request.is_on(&FRONTIER))?;
        Ok(all_solutions(request.goal, run.answers))
    })
}

struct Run<'a> {
    board: &'a Board,
    free_ends: FreeEnds,
    budget: &'a Budget,
    search: Search<'a>,
    answers: Vec<String>,
}

impl Run<'_> {
    /// Searches until there are `wanted` answers or no more; `false` if it paused first.
    fn search_for(&mut self, wanted: usize, pause_at: u64) -> Result<bool, Limit> {
        while self.answers.len() < wanted {
            match self.search.resume(pause_at)? {
                Progress::Found(line) => self.answers.push(self.board.notation(line)),
                Progress::Exhausted => break,
                Progress::Paused => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Counts the solutions, if that takes no more work than `allowance` and the table fits.
    fn try_count(&self, allowance: u64) -> Result<Option<BigUint>, Limit> {
        let gates = Gates::new(self.board, self.search.forced());
        match frontier::count(&gates, self.free_ends, allowance, self.budget) {
            Err(Limit::Memory) => Ok(None),
            other => other,
        }
    }

    /// Gets `wanted` answers, or all there are. Some narrow boards have no short proof by clauses
    /// but are easily counted.
    fn collect(&mut self, wanted: usize, mut may_count: bool) -> Result<(), Limit> {
        let mut pause_at = FIRST_PAUSE;
        while !self.search_for(wanted, pause_at)? {
            if may_count && let Some(count) = self.try_count(pause_at * WORK_PER_CONFLICT)? {
                if count == self.answers.len().into() {
                    break;
                }
                may_count = false;
            }
            pause_at *= 4;
        }
        Ok(())
    }

    fn count(mut self) -> Result<Outcome, Limit> {
        let refuted = self.search_for(1, FIRST_PAUSE)? && self.answers.is_empty();
        if !refuted && let Some(count) = self.try_count(u64::MAX)? {
            let example = self.answers.pop();
            return Ok(Outcome::Counted { count, example });
        }
        self.search_for(MOST_LISTED + 1, u64::MAX)?;
        if self.answers.len() > MOST_LISTED {
            return Err(Limit::Memory);
        }
        Ok(all_solutions(Goal::Count, self.answers))
    }
}
