//! For levels in which boxes must pass through the goals and wait beyond them. The scout plans as if
//! every box came from the remotest start, and parks as far from the goals as it can, so its plan
//! holds wherever the last box comes from.

use super::packing::PARK_FAR;
use super::{Course, Leg, Method, Strategy};
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::puzzles::sokoban::solver::portfolio::fess::Feature::*;
use crate::puzzles::sokoban::solver::portfolio::fess::Novelty::Route;
use crate::puzzles::sokoban::solver::portfolio::fess::{Compass, Supply};
use crate::puzzles::sokoban::solver::switches::switch;

pub(crate) const PARKING: Strategy = Strategy {
    switch: switch(
        "parking",
        "plan as if every box came from the remotest start, and follow that",
    ),
    method: Method::Relay(Course {
        mode: PlayMode::Pull,
        supplies: &[Supply::Remotest],
        legs: &[SCOUT, FOLLOW],
    }),
    share: 2,
};

/// Empties the board.
const SCOUT: Leg = Leg {
    percent: 50,
    compasses: &[PARK_FAR],
};

/// Parks, then packs. To count endangered boxes would only hurry them onto goals that are not due.
const FOLLOW: Leg = Leg {
    percent: 100,
    compasses: &[
        Compass::new(
            &[Undone, Regions],
            &[Clumps, Crowding],
            &[Undone, Regions, Clumps],
        )
        .novel(Route),
        Compass::new(
            &[Undone, Regions],
            &[Crowding],
            &[Undone, Regions, Crowding],
        )
        .novel(Route),
        Compass::new(&[Regions, Undone], &[Clumps], &[Undone, Regions, Clumps]).novel(Route),
    ],
};
