//! For levels that start cramped. The scout pushes the start apart into a loose, open position, and
//! the follower pulls toward it from the solved board.

use super::{Course, Leg, Method, Strategy};
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::puzzles::sokoban::solver::portfolio::fess::Compass;
use crate::puzzles::sokoban::solver::portfolio::fess::Feature::*;
use crate::puzzles::sokoban::solver::portfolio::fess::Novelty::Route;
use crate::puzzles::sokoban::solver::switches::switch;

pub(crate) const REVERSE: Strategy = Strategy {
    switch: switch(
        "reverse",
        "push the start open, and pull toward that position",
    ),
    method: Method::Relay(Course {
        mode: PlayMode::Push,
        supplies: &[],
        legs: &[SCOUT, FOLLOW],
    }),
    share: 1,
};

/// Opens the start.
const SCOUT: Leg = Leg {
    percent: 50,
    compasses: &[
        Compass::new(
            &[Regions, Doors, Unmoved],
            &[Distance],
            &[Regions, Doors, Unmoved],
        ),
        Compass::new(
            &[Regions, Clumps, Unmoved],
            &[Doors, Crowding],
            &[Regions, Clumps, Unmoved, Doors],
        ),
    ],
};

/// Rebuilds what the scout found.
const FOLLOW: Leg = Leg {
    percent: 100,
    compasses: &[
        Compass::new(
            &[Undone, Regions],
            &[Doors, Distance],
            &[Undone, Regions, Doors],
        )
        .greedy(),
        Compass::new(
            &[Regions, Undone],
            &[Clumps, Distance],
            &[Undone, Regions, Clumps],
        ),
        Compass::new(
            &[Undone, Regions],
            &[Doors, Distance],
            &[Undone, Regions, Doors],
        )
        .novel(Route),
    ],
};
