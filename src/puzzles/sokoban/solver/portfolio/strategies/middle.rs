//! For levels whose goals are spread about. The scout pulls the solved board apart into a loose,
//! open position, which is far easier to reach than the goals themselves.

use super::{Course, Leg, Method, Strategy};
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::puzzles::sokoban::solver::portfolio::fess::Compass;
use crate::puzzles::sokoban::solver::portfolio::fess::Feature::*;
use crate::puzzles::sokoban::solver::portfolio::fess::Novelty::{Approach, Route};
use crate::puzzles::sokoban::solver::switches::switch;

pub(crate) const MIDDLE: Strategy = Strategy {
    switch: switch(
        "middle",
        "pull the solved board open, and push toward that position",
    ),
    method: Method::Relay(Course {
        mode: PlayMode::Pull,
        supplies: &[],
        legs: &[SCOUT, FOLLOW],
    }),
    share: 3,
};

/// Opens the board.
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
        Compass::new(
            &[Regions, Unmoved],
            &[Clumps, Crowding],
            &[Regions, Unmoved, Clumps],
        )
        .novel(Route),
        Compass::new(
            &[Regions, Clumps, Unmoved],
            &[],
            &[Regions, Clumps, Unmoved],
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
        .novel(Route),
        Compass::new(
            &[Regions, Undone],
            &[Clumps, Distance],
            &[Regions, Undone, Clumps],
        ),
        Compass::new(&[Regions], &[Distance], &[Regions, Distance]).greedy(),
        Compass::new(
            &[Undone, Regions],
            &[Doors, Distance],
            &[Undone, Regions, Doors],
        )
        .novel(Approach),
        Compass::new(
            &[Regions, Undone],
            &[Unmoved, Doors, Distance],
            &[Regions, Undone, Doors],
        )
        .novel(Route)
        .greedy(),
    ],
};
