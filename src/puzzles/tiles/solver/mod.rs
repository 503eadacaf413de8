//! The table of variants. Each first asks whether the board can be solved at all.

mod anytime;
mod cosets;
mod exact;
mod explore;
mod orders;
mod reduce;
mod short;
mod space;
#[cfg(test)]
mod tests;

use super::board::Board;
use crate::bitboard::Direction;
use crate::family::{Goal, Outcome, Parameter, Request, Values, Variant, VariantInfo};
use crate::puzzles::generic::{self, Algorithm, Search, Searchable};
use crate::search::{Budget, Limit};
pub(super) use explore::Arrangements;
use space::{Bytes, Listed, Packed, Space};

/// Up to this many cells the shortest answer takes microseconds, so `auto` gives it for any goal.
const TRIVIAL_CELLS: usize = 9;

const GOALS: &[Goal] = &[Goal::Any, Goal::MinMoves];

const PATTERN: Parameter = Parameter {
    key: "pattern",
    about: "the most tiles in a pattern database, of which none has over 6; 1 leaves the Manhattan distance",
    values: Values::Number {
        default: 6.0,
        least: 1.0,
        most: 7.0,
    },
};

const PARTITIONS: Parameter = Parameter {
    key: "partitions",
    about: "the most ways of grouping the tiles whose pattern databases are looked up",
    values: Values::Number {
        default: exact::MAX_PARTITIONS as f64,
        least: 1.0,
        most: exact::MAX_PARTITIONS as f64,
    },
};

const WEIGHT: Parameter = Parameter {
    values: Values::Number {
        default: 1.0,
        least: 1.0,
        most: 20.0,
    },
    ..generic::WEIGHT
};

const WIDTH: Parameter = Parameter {
    key: "width",
    about: "the states that are kept at each depth; more are slower, and give fewer moves",
    values: Values::Number {
        default: 1000.0,
        least: 1.0,
        most: 1e8,
    },
};

const MIRROR: Parameter = Parameter {
    key: "mirror",
    about: "also look up a square board's reflection in its diagonal",
    values: Values::Switch,
};

const CONFLICTS: Parameter = Parameter {
    key: "conflicts",
    about: "add linear conflicts to the Manhattan distance",
    values: Values::Switch,
};

pub(super) static VARIANTS: &[Variant<Board>] = &[
    Variant {
        info: VariantInfo {
            name: "auto",
            about: "for the fewest moves, ida-star in turns with beam searches; else reduce",
            goals: GOALS,
            parameters: &[],
            complete: true,
            parallel: &[Goal::MinMoves],
        },
        solve: auto,
    },
    Variant {
        info: VariantInfo {
            name: "ida-star",
            about: "iterative deepening on additive pattern databases, up to 64 cells",
            goals: GOALS,
            parameters: &[PATTERN, PARTITIONS, MIRROR, WEIGHT],
            complete: true,
            parallel: GOALS,
        },
        solve: ida_star,
    },
    Variant {
        info: VariantInfo {
            name: "beam",
            about: "beam search, on a learned estimate up to 7×7: short, but with no proof",
            goals: GOALS,
            parameters: &[WIDTH],
            complete: true,
            parallel: GOALS,
        },
        solve: beam,
    },
    Variant {
        info: VariantInfo {
            name: "reduce",
            about: "puts the tiles in place row by row: quick at any size, but not short",
            goals: &[Goal::Any],
            parameters: &[],
            complete: true,
            parallel: &[],
        },
        solve: reduce,
    },
    generic::bfs(GOALS),
    generic::par_bfs(GOALS),
    generic::memo_dfs(GOALS).with_parameters(&[generic::BOUND, CONFLICTS]),
    generic::astar(GOALS).with_parameters(&[generic::WEIGHT, generic::BOUND, CONFLICTS]),
    generic::greedy(GOALS).with_parameters(&[generic::BOUND, CONFLICTS]),
];

fn auto(board: &Board, request: &Request, budget: &Budget) -> Result<Outcome, Limit> {
    match request.goal {
        Goal::MinMoves => optimize(board, None, request, budget),
        _ if board.shape.cells() > TRIVIAL_CELLS => reduce(board, request, budget),
        _ => ida_star(board, request, budget),
    }
}

/// The anytime search, which begins with the solution `known` if there is one.
pub(super) fn optimize(
    board: &Board,
    known: Option<&[Direction]>,
    request: &Request,
    budget: &Budget,
) -> Result<Outcome, Limit> {
    if let Some(declined) = VARIANTS[0].info.decline(request) {
        return Ok(declined);
    }
    if let Some(known) = known {
        budget.report_solution(notation(known), known.len() as u64);
        budget.report_found_by("start");
    }
    if_solvable(board, || {
        Ok(Outcome::Solved {
            answer: anytime::solve(board, known, exact_options(board, request), budget)?,
            optimal: true,
        })
    })
}

fn exact_options(board: &Board, request: &Request) -> exact::Options {
    let [size, partitions] = [PATTERN, PARTITIONS].map(|it| request.number(&it) as usize);
    exact::Options {
        stages: exact::stages(board.shape, size, partitions),
        mirror: request.is_on(&MIRROR),
        weight: request.number(&WEIGHT),
        series: request.series,
    }
}

/// The outcome of `steps`, given a length that no solution is below.
fn solved(steps: &[Direction], bound: u64, request: &Request) -> Outcome {
    Outcome::Solved {
        answer: notation(steps),
        optimal: request.goal == Goal::MinMoves && steps.len() as u64 == bound,
    }
}

fn ida_star(board: &Board, request: &Request, budget: &Budget) -> Result<Outcome, Limit> {
    if_solvable(board, || {
        if board.shape.cells() > exact::MAX_CELLS {
            let reason = "`ida-star` takes boards of up to 64 cells";
            return Ok(Outcome::Unsupported(reason.to_owned()));
        }
        let mut proved = 0;
        let steps = exact::solve(board, exact_options(board, request), budget, |bound, _| {
            if std::mem::replace(&mut proved, bound) < bound && request.goal == Goal::MinMoves {
                budget.report_lower_bound(bound);
            }
            Ok::<_, Limit>(())
        })?;
        Ok(solved(&steps, proved, request))
    })
}

fn beam(board: &Board, request: &Request, budget: &Budget) -> Result<Outcome, Limit> {
    if_solvable(board, || {
        let steps = short::solve(board, request.number(&WIDTH) as usize, usize::MAX, budget)?;
        let steps = steps.expect("any length will do");
        Ok(solved(&steps, space::bound(board), request))
    })
}

fn reduce(board: &Board, _: &Request, budget: &Budget) -> Result<Outcome, Limit> {
    if_solvable(board, || {
        Ok(Outcome::Solved {
            answer: notation(&reduce::solve(board, budget)?),
            optimal: false,
        })
    })
}

impl Searchable for Board {
    fn search(&self, search: Search) -> Result<Outcome, Limit> {
        let conflicts = search.request.is_on(&CONFLICTS);
        if_solvable(self, || {
            if search.algorithm == Algorithm::ParBfs
                && let Some(steps) = Arrangements::new(self).solve(search.budget)?
            {
                return Ok(solved(&steps, steps.len() as u64, search.request));
            }
            match self.shape.cells() {
                ..=Packed::CELLS => search.run(&Space::<Packed>::new(self, conflicts), notation),
                cells if cells <= Bytes::CELLS => {
                    search.run(&Space::<Bytes>::new(self, conflicts), notation)
                }
                _ => search.run(&Space::<Listed>::new(self, conflicts), notation),
            }
        })
    }
}

fn if_solvable(
    board: &Board,
    solve: impl FnOnce() -> Result<Outcome, Limit>,
) -> Result<Outcome, Limit> {
    match board.obstacle() {
        Some(reason) => Ok(Outcome::Unsolvable(reason.to_owned())),
        None => solve(),
    }
}

fn notation(steps: &[Direction]) -> String {
    steps.iter().map(|step| step.letter()).collect()
}
