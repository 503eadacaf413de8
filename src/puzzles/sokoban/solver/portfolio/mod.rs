//! Finds any solution by several strategies that take turns and meet in one memo.

mod cell_penalties;
mod exhaustive;
mod fess;
mod lines;
mod memo;
mod orders;
mod phase;
pub(super) mod profile;
mod remoteness;
mod restarts;
mod round;
mod schedule;
mod share_weights;
pub(super) mod strategies;
#[cfg(test)]
mod tests;
mod width;
mod worker;

use std::ops::ControlFlow;

use self::profile::Profile;
use self::strategies::Strategy;
use self::worker::{End, FLOOD, Shared};
use super::board::{Board, Layout, OnBoard, Push};
use super::optimizer;
use super::prover::exhausted;
use super::switches::SHORTEN;
use super::tuning::Tuning;
use crate::family::{Outcome, Request};
use crate::puzzles::sokoban::level::Level;
use crate::search::{Budget, Limit, Work, discard};

/// How a search of the portfolio has ended, short of a limit.
pub(super) enum Found {
    /// The letters of a solution.
    Solution(String),
    Unsolvable,
    /// It was told to stop, or every strategy is switched off.
    Nothing,
}

/// Is called after each turn, on the thread that took it, with what it cost.
pub(super) type BetweenTurns<'a> = &'a (dyn Fn(Work) -> Result<ControlFlow<()>, Limit> + Sync);

/// Runs those of `strategies` that `request` does not switch off.
pub(super) fn solve(
    level: &Level,
    strategies: &[&Strategy],
    request: &Request,
    budget: &Budget,
) -> Result<Outcome, Limit> {
    let layout = match Layout::new(level) {
        Ok(layout) => layout,
        Err(proof) => return Ok(Outcome::Unsolvable(proof)),
    };
    Ok(match find(&layout, strategies, request, budget, None)? {
        Found::Solution(answer) => Outcome::Solved {
            answer,
            optimal: false,
        },
        Found::Unsolvable => exhausted(),
        Found::Nothing => Outcome::GaveUp("every strategy is switched off".to_owned()),
    })
}

/// The same whatever the request's goal, perhaps with other work between the turns.
pub(super) fn find(
    layout: &Layout,
    strategies: &[&Strategy],
    request: &Request,
    budget: &Budget,
    between_turns: Option<BetweenTurns>,
) -> Result<Found, Limit> {
    let is_on = |strategy: &&Strategy| request.is_on(&strategy.parameter);
    let strategies: Vec<_> = strategies.iter().copied().filter(is_on).collect();
    if strategies.is_empty() {
        return Ok(Found::Nothing);
    }
    let race = Race {
        strategies: &strategies,
        request,
        budget,
        between_turns,
    };
    let (pushes, work) = match layout.clone().dispatch(race)? {
        ControlFlow::Continue(solution) => solution,
        ControlFlow::Break(found) => return Ok(found),
    };
    Ok(Found::Solution(layout.clone().dispatch(Finish {
        pushes,
        work,
        // A caller with work between the turns goes on to the optimiser by itself.
        polishes: between_turns.is_none(),
        request,
        budget,
    })))
}

/// The search, which gives the pushes of a solution with the work that they took, or else says why
/// there are none.
struct Race<'a> {
    strategies: &'a [&'a Strategy],
    request: &'a Request,
    budget: &'a Budget,
    between_turns: Option<BetweenTurns<'a>>,
}

impl OnBoard for Race<'_> {
    type Output = Result<ControlFlow<Found, (Vec<Push>, Work)>, Limit>;
    /// A level of 16 words takes 1.6 times as long on 32.
    const WIDTHS: &'static [usize] = &[4, 8, 16, 32, 1024];

    fn run<const N: usize>(self, board: &Board<N>) -> Self::Output {
        let shared = Shared::new(board, self.request, self.budget)?;
        let chances = Profile::of(board).chances();
        let members = (self.strategies.iter())
            .map(|strategy| strategy.member(&chances, self.request))
            .collect();
        let (end, work) = schedule::race(&shared, members, self.between_turns);
        discard(shared.memo, self.budget.usage().peak_bytes);
        let mut path = match end {
            End::Solved(path) => path,
            End::Exhausted => return Ok(ControlFlow::Break(Found::Unsolvable)),
            End::Stopped => return Ok(ControlFlow::Break(Found::Nothing)),
            End::Limit(limit) => return Err(limit),
        };
        if board.boxes == board.goals {
            path.insert(0, board.position(board.boxes, board.player));
        }
        Ok(ControlFlow::Continue((
            optimizer::pushes_along(board, &path),
            work,
        )))
    }
}

/// Shortens a solution in proportion to the `work` that it took, and writes it out.
struct Finish<'a> {
    pushes: Vec<Push>,
    work: Work,
    polishes: bool,
    request: &'a Request,
    budget: &'a Budget,
}

impl OnBoard for Finish<'_> {
    type Output = String;

    fn run<const N: usize>(self, board: &Board<N>) -> String {
        let Self {
            mut pushes,
            work,
            request,
            budget,
            ..
        } = self;
        if request.is_on(&SHORTEN) {
            pushes = optimizer::shorten(board, pushes, work / FLOOD, budget);
            if self.polishes {
                let positions = work / Tuning::of(request).polish_price;
                pushes = optimizer::polish(board, pushes, positions, request, budget);
            }
        }
        board.lurd(pushes)
    }
}
