//! The generic searches as variants of a family, a line each:
//!
//! ```text
//! static VARIANTS: &[Variant<Puzzle>] = &[
//!     generic::bfs(&[Goal::Any, Goal::MinMoves]),
//!     generic::greedy(&[Goal::Any]).with_parameters(&[generic::BOUND, MY_SWITCH]),
//! ];
//!
//! impl Searchable for Puzzle {
//!     fn search(&self, search: Search) -> Result<Outcome, Limit> {
//!         search.run(&Space::new(self, search.request.goal), |moves| notation(moves))
//!     }
//! }
//! ```
//!
//! Under a goal that asks for a minimum, the problem's costs must be what that goal measures, and
//! no move may be free. `optimal` is then set exactly where the search has proved it.

#[cfg(test)]
pub(crate) mod checks;

use crate::family::{Goal, Outcome, Parameter, Request, Values, Variant, VariantInfo};
use crate::search::{self, Budget, Cost, Found, Limit, Path, Problem, Ranked};

pub(crate) const WEIGHT: Parameter = Parameter {
    key: "weight",
    about: "multiplies the bound; above 1 it is quicker, and at most that many times the minimum",
    values: Values::Number {
        default: 1.0,
        least: 0.0,
        most: 1000.0,
    },
};

pub(crate) const BOUND: Parameter = Parameter {
    key: "bound",
    about: "steer and prune by the lower bound",
    values: Values::Switch,
};

/// An instance that the generic searches can solve.
pub(crate) trait Searchable {
    /// Builds the [`Problem`] that suits this instance and the goal, and hands it to
    /// [`Search::run`].
    fn search(&self, search: Search) -> Result<Outcome, Limit>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Algorithm {
    Bfs,
    ParBfs,
    MemoDfs,
    Astar,
    Greedy,
}

/// A generic search that lacks only its problem.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub(crate) algorithm: Algorithm,
    pub(crate) request: &'a Request,
    pub(crate) budget: &'a Budget,
}

impl<'a> Search<'a> {
    pub(crate) fn new(algorithm: Algorithm, request: &'a Request, budget: &'a Budget) -> Self {
        Self {
            algorithm,
            request,
            budget,
        }
    }

    /// Searches `problem`; `notation` writes the moves of a solution as the family's answer.
    pub(crate) fn run<P: Problem<State: 'static, Move: 'static>>(
        self,
        problem: &P,
        notation: impl FnOnce(&[P::Move]) -> String,
    ) -> Result<Outcome, Limit> {
        let problem = Switched {
            problem,
            bounded: self.request.is_on(&BOUND),
        };
        Ok(self.outcome(&problem, self.find(&problem)?, notation))
    }

    /// The same for a problem that ranks its states, which `par-bfs` then keeps in bitmaps.
    pub(crate) fn run_ranked<P: Ranked<State: 'static, Move: 'static>>(
        self,
        problem: &P,
        notation: impl FnOnce(&[P::Move]) -> String,
    ) -> Result<Outcome, Limit> {
        if self.algorithm != Algorithm::ParBfs {
            return self.run(problem, notation);
        }
        Ok(self.outcome(problem, search::ranked_bfs(problem, self.budget)?, notation))
    }

    fn outcome<P: Problem>(
        self,
        problem: &P,
        path: Option<Path<P::Move>>,
        notation: impl FnOnce(&[P::Move]) -> String,
    ) -> Outcome {
        let Some(path) = path else {
            return Outcome::Unsolvable("no reachable state is a goal".to_owned());
        };
        let proved = || match self.algorithm {
            // No path has fewer moves, and no move costs less than 1.
            Algorithm::Bfs | Algorithm::ParBfs => path.cost == path.moves.len() as u64,
            Algorithm::Astar if self.request.number(&WEIGHT) <= 1.0 => true,
            _ => problem.bound(&problem.start()).map(u64::from) == Some(path.cost),
        };
        Outcome::Solved {
            optimal: self.asks_for_minimum() && proved(),
            answer: notation(&path.moves),
        }
    }

    fn asks_for_minimum(self) -> bool {
        use Goal::{MinCost, MinMoves, MinPushes};
        matches!(self.request.goal, MinMoves | MinPushes | MinCost)
    }

    fn find<P: Problem<State: 'static, Move: 'static>>(self, problem: &P) -> Found<P::Move> {
        let budget = self.budget;
        match self.algorithm {
            Algorithm::Bfs => search::bfs(problem, budget),
            Algorithm::ParBfs => search::par_bfs(problem, budget),
            Algorithm::MemoDfs => search::memo_dfs(problem, budget),
            Algorithm::Astar => {
                let (weight, mut reported) = (self.request.number(&WEIGHT), 0);
                search::watched_astar(problem, weight, budget, |bound, _| {
                    if bound > reported && self.asks_for_minimum() {
                        // After a limit, a problem may have cut an expansion short.
                        budget.check()?;
                        budget.report_lower_bound(bound);
                        reported = bound;
                    }
                    Ok(())
                })
            }
            Algorithm::Greedy => search::greedy(problem, budget),
        }
    }
}

/// Defines the function that gives a family's table one generic variant, for the goals passed.
macro_rules! variant {
    ($function:ident, $name:literal, $algorithm:ident, $parameters:expr, $about:literal) => {
        pub(crate) const fn $function<P: Searchable>(goals: &'static [Goal]) -> Variant<P> {
            const ALGORITHM: Algorithm = Algorithm::$algorithm;
            Variant {
                info: VariantInfo {
                    name: $name,
                    about: $about,
                    goals,
                    parameters: $parameters,
                    complete: true,
                    parallel: match ALGORITHM {
                        Algorithm::ParBfs | Algorithm::MemoDfs => goals,
                        _ => &[],
                    },
                },
                solve: |puzzle, request, budget| {
                    puzzle.search(Search::new(ALGORITHM, request, budget))
                },
            }
        }
    };
}

variant! { bfs, "bfs", Bfs, &[], "breadth-first search" }
variant! { par_bfs, "par-bfs", ParBfs, &[], "breadth-first search, each layer across threads" }
variant! { memo_dfs, "memo-dfs", MemoDfs, &[BOUND], "depth-first search on a shared memo" }
variant! { astar, "astar", Astar, &[WEIGHT, BOUND], "best-first search by cost plus bound" }
variant! { greedy, "greedy", Greedy, &[BOUND], "best-first search by the bound alone" }

impl<P> Variant<P> {
    /// The same search as the family's `auto`, with its parameters at their defaults.
    pub(crate) const fn into_auto(mut self, about: &'static str) -> Self {
        (self.info.name, self.info.about) = ("auto", about);
        self.with_parameters(&[])
    }

    /// Replaces the parameters, for a family that has switches of its own beside these.
    pub(crate) const fn with_parameters(mut self, parameters: &'static [Parameter]) -> Self {
        self.info.parameters = parameters;
        self
    }
}

/// A problem whose bound can be switched off.
struct Switched<'a, P> {
    problem: &'a P,
    bounded: bool,
}

impl<P: Problem> Problem for Switched<'_, P> {
    type State = P::State;
    type Move = P::Move;

    fn start(&self) -> P::State {
        self.problem.start()
    }

    #[inline]
    fn is_goal(&self, state: &P::State) -> bool {
        self.problem.is_goal(state)
    }

    #[inline]
    fn successors(&self, state: &P::State, emit: impl FnMut(P::Move, P::State, Cost)) {
        self.problem.successors(state, emit);
    }

    #[inline]
    fn bound(&self, state: &P::State) -> Option<Cost> {
        if self.bounded {
            self.problem.bound(state)
        } else {
            Some(0)
        }
    }

    #[inline]
    fn heap_bytes(&self, state: &P::State) -> usize {
        self.problem.heap_bytes(state)
    }
}
