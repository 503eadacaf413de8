//! The fewest pushes, by two searches that take turns and share the bound that they prove.
//!
//! The forward one sees what untangling the start wastes, the backward one what packing the goals
//! does. Either is complete. Turns are measured in work and not in time, so runs repeat exactly.

mod agenda;
mod packing;
mod penalties;
mod potential;
mod prices;
mod relaxation;
mod search;

use self::potential::Potential;
use self::search::{Progress, Search};
use super::board::{Board, PlayMode, Push};
use super::deadlocks::{Lessons, Tests};
use super::switches::{CORRALS, DIVE, FREEZE, PI_CORRALS, RELAXATION};
use crate::family::Request;
use crate::search::{Budget, Limit};

/// The shortest turn, in [`Search::effort`]: about a millisecond. Later turns grow with the work done.
const FIRST_TURN: u64 = 500;
/// How many times longer the turns are of the search that raised the bound last.
const LEADER_SHARE: u64 = 3;

#[derive(Clone, Copy)]
struct Options {
    tests: Tests,
    pi_corrals: bool,
    relaxation: bool,
    dive: bool,
}

/// The pushes of a solution with the fewest, or `None` if there is no solution.
pub(super) fn search<const N: usize>(
    board: &Board<N>,
    request: &Request,
    budget: &Budget,
) -> Result<Option<Vec<Push>>, Limit> {
    let options = Options {
        tests: Tests {
            freeze: request.is_on(&FREEZE),
            corrals: request.is_on(&CORRALS),
        },
        pi_corrals: request.is_on(&PI_CORRALS),
        relaxation: request.is_on(&RELAXATION),
        dive: request.is_on(&DIVE),
    };
    let push = Potential::new(board, PlayMode::Push, budget)?;
    let pull = Potential::new(board, PlayMode::Pull, budget)?;
    let lessons = [Lessons::default(), Lessons::default()];
    let mut searches = [
        Search::new([&push, &pull], &lessons[0], options, budget)?,
        Search::new([&pull, &push], &lessons[1], options, budget)?,
    ];
    let (mut floor, mut leader) = (searches[0].agenda.floor(), 0);
    loop {
        let turn = FIRST_TURN + searches.iter().map(Search::effort).sum::<u64>() / 32;
        for (at, search) in searches.iter_mut().enumerate() {
            search.agenda.raise(floor)?;
            match search.advance(if at == leader {
                turn * LEADER_SHARE
            } else {
                turn
            })? {
                Progress::Solved(pushes) => return Ok(Some(pushes)),
                Progress::Exhausted => return Ok(None),
                Progress::Paused if search.agenda.floor() > floor => {
                    (floor, leader) = (search.agenda.floor(), at)
                }
                Progress::Paused => {}
            }
        }
    }
}
