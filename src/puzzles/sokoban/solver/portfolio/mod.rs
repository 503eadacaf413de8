//! Finds any solution by several strategies that take turns and meet in one memo.

mod fess;
mod memo;
mod relay;
mod schedule;
pub(super) mod strategies;
mod sweep;
#[cfg(test)]
mod tests;
mod worker;

use self::strategies::Strategy;
use self::worker::{End, FLOOD, Pruning, Shared};
use super::board::{Board, Layout, OnBoard};
use super::deadlocks::Tests;
use super::switches::{CORRALS, FREEZE, PI_CORRALS, SHORTEN};
use super::{exhausted, optimizer};
use crate::family::{Outcome, Request};
use crate::puzzles::sokoban::level::Level;
use crate::search::{Budget, Limit, discard};

/// Runs those of `strategies` that `request` does not switch off.
pub(super) fn solve(
    level: &Level,
    strategies: &[&Strategy],
    request: &Request,
    budget: &Budget,
) -> Result<Outcome, Limit> {
    let strategies: Vec<_> = strategies
        .iter()
        .copied()
        .filter(|strategy| request.is_on(&strategy.switch))
        .collect();
    if strategies.is_empty() {
        return Ok(Outcome::GaveUp("every strategy is switched off".to_owned()));
    }
    match Layout::new(level) {
        Ok(layout) => layout.dispatch(Job {
            strategies,
            request,
            budget,
        }),
        Err(proof) => Ok(Outcome::Unsolvable(proof)),
    }
}

struct Job<'a> {
    strategies: Vec<&'a Strategy>,
    request: &'a Request,
    budget: &'a Budget,
}

impl OnBoard for Job<'_> {
    type Output = Result<Outcome, Limit>;

    fn run<const N: usize>(self, board: &Board<N>) -> Self::Output {
        let Self {
            strategies,
            request,
            budget,
        } = self;
        let pruning = Pruning {
            tests: Tests {
                freeze: request.is_on(&FREEZE),
                corrals: request.is_on(&CORRALS),
            },
            pi_corrals: request.is_on(&PI_CORRALS),
        };
        let shared = Shared::new(board, pruning, budget)?;
        let entrants = strategies
            .iter()
            .map(|strategy| strategy.entrant(&shared))
            .collect();
        let (end, work) = schedule::race(&shared, entrants);
        discard(shared.memo, budget.usage().peak_bytes);
        let mut path = match end {
            End::Solved(path) => path,
            End::Exhausted => return Ok(exhausted()),
            End::Limit(limit) => return Err(limit),
        };
        if board.boxes == board.goals {
            path.insert(0, board.position(board.boxes, board.player));
        }
        let mut pushes = optimizer::pushes_along(board, &path);
        if request.is_on(&SHORTEN) {
            pushes = optimizer::shorten(board, pushes, work / FLOOD, budget);
        }
        Ok(Outcome::Solved {
            answer: board.lurd(pushes),
            optimal: false,
        })
    }
}
