//! The best that we have for each goal and size of level.

use super::board::{Board, Layout, OnBoard};
use super::portfolio::{self, strategies};
use super::switches::{FREEZE, WORD};
use super::{exhausted, fewest_moves, optimal, word};
use crate::family::{Goal, Outcome, Request};
use crate::puzzles::generic::{Algorithm, Search, Searchable};
use crate::puzzles::sokoban::level::Level;
use crate::search::{Budget, Limit};

/// The largest boards and the most boxes for the optimal searches of their own. Past these, set-up
/// alone is too dear, and only a level that plain A* finds easy can be proved anyway.
const MAX_WORDS: usize = 32;
const MAX_BOXES: usize = 200;

pub(super) fn solve(level: &Level, request: &Request, budget: &Budget) -> Result<Outcome, Limit> {
    if request.is_on(&WORD)
        && !level.is_stranded()
        && let Some(outcome) = word::solve(level, request, budget)?
    {
        return Ok(outcome);
    }
    if request.goal == Goal::Any {
        return portfolio::solve(level, &strategies::ALL, request, budget);
    }
    match Layout::new(level) {
        Ok(layout) => layout.dispatch(Minimum {
            level,
            request,
            budget,
        }),
        Err(proof) => Ok(Outcome::Unsolvable(proof)),
    }
}

struct Minimum<'a> {
    level: &'a Level,
    request: &'a Request,
    budget: &'a Budget,
}

impl OnBoard for Minimum<'_> {
    type Output = Result<Outcome, Limit>;

    fn run<const N: usize>(self, board: &Board<N>) -> Self::Output {
        let Self {
            level,
            request,
            budget,
        } = self;
        if const { N > MAX_WORDS } || board.boxes.len() > MAX_BOXES {
            return level.search(Search::new(Algorithm::Astar, request, budget));
        }
        let pushes = if request.goal == Goal::MinMoves {
            fewest_moves::search(
                board,
                &mut fewest_moves::Tables::new(),
                request.is_on(&FREEZE),
                budget,
            )?
        } else {
            optimal::search(board, request, budget)?
        };
        Ok(pushes.map_or_else(exhausted, |pushes| Outcome::Solved {
            answer: board.lurd(pushes),
            optimal: true,
        }))
    }
}
