//! The generic searches and `explore` on a level.

use super::board::Layout;
use super::space::{Grain, InSpace, Pruning, Space};
use crate::family::{Goal, Outcome, Request};
use crate::puzzles::generic::{Algorithm, BOUND, Search, Searchable};
use crate::puzzles::sokoban::level::Level;
use crate::search::{self, Budget, Limit};

impl Searchable for Level {
    fn search(&self, search: Search) -> Result<Outcome, Limit> {
        let layout = match Layout::new(self) {
            Ok(layout) => layout,
            Err(proof) => return Ok(Outcome::Unsolvable(proof)),
        };
        let Search {
            request, budget, ..
        } = search;
        let is_blind = matches!(search.algorithm, Algorithm::Bfs | Algorithm::ParBfs);
        let mut pruning = Pruning::requested(request);
        pruning.matching = !is_blind && request.is_on(&BOUND);
        layout.dispatch(InSpace {
            grain: match request.goal {
                Goal::MinMoves if is_blind => Grain::Step,
                Goal::MinMoves => Grain::WalkAndPush,
                _ => Grain::Push,
            },
            pruning,
            needs_push: true,
            budget,
            work: &|space: &dyn Space| search.run(&space, |moves| space.lurd(moves)),
        })
    }
}

/// Every position, dead ones too, by pushes from the start; under `min-moves`, by steps.
pub(crate) fn explore(
    level: &Level,
    request: &Request,
    budget: &Budget,
) -> Option<Result<Vec<u64>, Limit>> {
    Some(Layout::new(level).ok()?.dispatch(InSpace {
        grain: if request.goal == Goal::MinMoves {
            Grain::Step
        } else {
            Grain::Push
        },
        pruning: Pruning::default(),
        needs_push: false,
        budget,
        work: &|space: &dyn Space| search::layers(&space, budget),
    }))
}
