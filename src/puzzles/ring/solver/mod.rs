//! The family's variants.

mod auto;
mod clues;
mod frontier;
mod local;
mod memo_dfs;
mod refute;
mod tour;

use super::board::{Board, Kind};
use crate::family::{Goal, Outcome, Parameter, Request, Values, Variant, VariantInfo};
use crate::search::{Budget, Limit};
pub(super) use auto::{another, guesses};
use refute::FreeEnds;

pub(super) static VARIANTS: &[Variant<Board>] = &[
    Variant {
        info: VariantInfo {
            name: "auto",
            about: "clause learning on a 2-factor, with a local search for waypoints; counts along a frontier",
            goals: &[Goal::Any, Goal::Count, Goal::Unique],
            parameters: &[
                REFUTE,
                auto::MERGE,
                auto::PROBE,
                auto::FRONTIER,
                auto::LOCAL,
            ],
            complete: true,
            parallel: &Goal::ALL,
        },
        solve: auto::solve,
    },
    Variant {
        info: VariantInfo {
            name: "memo-dfs",
            about: "depth-first search on a shared memo",
            goals: &[Goal::Any],
            parameters: &[REFUTE, memo_dfs::FORCED, memo_dfs::CONNECTIVITY],
            complete: true,
            parallel: &Goal::ALL,
        },
        solve: memo_dfs::solve,
    },
];

const REFUTE: Parameter = switch("refute", "first test connectivity, dead ends and cut cells");

const fn switch(key: &'static str, about: &'static str) -> Parameter {
    Parameter {
        key,
        about,
        values: Values::Switch,
    }
}

/// Answers what needs no search, and leaves to `search` boards of two cells or more whose colours
/// balance and whose clues pass [`clues::consistent`].
fn screened(
    board: &Board,
    request: &Request,
    budget: &Budget,
    search: impl FnOnce(FreeEnds) -> Result<Outcome, Limit>,
) -> Result<Outcome, Limit> {
    let free_ends = match clues::consistent(board).and_then(|()| refute::colours(board)) {
        Ok(free_ends) => free_ends,
        Err(reason) => return Ok(Outcome::Unsolvable(reason)),
    };
    if let (Kind::Path, &[only]) = (
        board.kind,
        &board.open_cells().take(2).collect::<Vec<_>>()[..],
    ) {
        return Ok(all_solutions(
            request.goal,
            vec![board.notation(vec![only])],
        ));
    }
    if request.is_on(&REFUTE) {
        let mut account = budget.account();
        account.take(board.open.len() * refute::BYTES_PER_CELL)?;
        budget.check()?;
        if let Err(reason) = refute::shape(board, free_ends) {
            return Ok(Outcome::Unsolvable(reason));
        }
    }
    search(free_ends)
}

/// The outcome for `answers`, which are all the solutions there are or all that `goal` needs.
fn all_solutions(goal: Goal, answers: Vec<String>) -> Outcome {
    let count = answers.len().into();
    let mut answers = answers.into_iter();
    let Some(answer) = answers.next() else {
        return Outcome::Unsolvable("an exhaustive search found no line".into());
    };
    match goal {
        Goal::Count => Outcome::Counted {
            count,
            example: Some(answer),
        },
        Goal::Unique => Outcome::Uniqueness {
            answer,
            another: answers.next(),
        },
        _ => Outcome::Solved {
            answer,
            optimal: false,
        },
    }
}

/// The local search alone, for so many steps.
#[cfg(test)]
pub(super) fn find_locally(board: &Board, mut steps: u64) -> Option<Vec<super::board::Cell>> {
    let budget = Budget::default();
    let mut search = local::LocalSearch::new(board, std::iter::empty(), 0, &budget).unwrap();
    search.resume(&mut steps, &false.into()).unwrap()
}

/// The frontier count with no help from the search, so that each can be tested against the other.
#[cfg(test)]
pub(super) fn count_plainly(board: &Board) -> num_bigint::BigUint {
    let gates = frontier::Gates::new(board, std::iter::empty());
    let count = |ends| frontier::count(&gates, ends, u64::MAX, &Budget::default());
    refute::colours(board).map_or(0u8.into(), |ends| count(ends).unwrap().unwrap())
}
