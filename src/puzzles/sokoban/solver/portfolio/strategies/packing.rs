//! For levels with a goal room. The scout pulls the boxes off the goals and lets each vanish where
//! some box starts. Read backward, that is an order in which to fill the goals, and the pulls that
//! removed no box say where to park one meanwhile.

use super::{Course, Leg, Method, Strategy};
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::puzzles::sokoban::solver::portfolio::fess::Compass;
use crate::puzzles::sokoban::solver::portfolio::fess::Feature::*;
use crate::puzzles::sokoban::solver::portfolio::fess::Novelty::Route;
use crate::puzzles::sokoban::solver::portfolio::fess::Supply::*;
use crate::puzzles::sokoban::solver::switches::switch;

pub(crate) const PACKING: Strategy = Strategy {
    switch: switch(
        "packing",
        "find an order in which to fill the goals, and follow it",
    ),
    method: Method::Relay(Course {
        mode: PlayMode::Pull,
        supplies: &[FarInMainGroup, Far, OffGoals, MainGroup],
        legs: &[SCOUT, FOLLOW, RETURN],
    }),
    share: 10,
};

/// Empties the board.
const SCOUT: Leg = Leg {
    percent: 50,
    compasses: &[PARK_NEAR, PARK_FAR, PARK_NEAR],
};

const PARK_NEAR: Compass = Compass::new(
    &[Undone, Unmoved, Regions, Doors],
    &[],
    &[Undone, Unmoved, Regions, Doors],
);

/// Leaves room near the goals for the boxes that are pulled off them later.
pub(super) const PARK_FAR: Compass = Compass::new(
    &[Undone, Regions, Unmoved],
    &[Crowding],
    &[Undone, Regions, Unmoved, Crowding],
);

/// Fills the goals. With no feature to break ties, the waiting boxes are left at random.
const FOLLOW: Leg = Leg {
    percent: 100,
    compasses: &[
        Compass::new(
            &[Undone, Regions, Endangered],
            &[Clumps, Hotspots, Crowding],
            &[Undone, Regions, Endangered, Clumps, Hotspots],
        ),
        Compass::new(
            &[Endangered, Undone, Regions, Hotspots],
            &[Crowding],
            &[Endangered, Undone, Regions, Hotspots, Crowding],
        )
        .novel(Route),
        Compass::new(
            &[Undone, Regions, Endangered, Clumps],
            &[Traffic, Crowding],
            &[Undone, Regions, Endangered, Clumps, Traffic],
        ),
        Compass::new(
            &[Undone, Regions, Endangered],
            &[Doors, Hotspots, Crowding],
            &[Undone, Regions, Endangered, Doors, Hotspots],
        )
        .novel(Route),
        Compass::new(
            &[Undone, Endangered, Regions],
            &[],
            &[Undone, Regions, Endangered],
        )
        .novel(Route),
        Compass::new(
            &[Undone, Regions, Endangered],
            &[Clumps, Hotspots, Crowding],
            &[Undone, Regions, Endangered, Clumps, Hotspots],
        )
        .novel(Route),
        Compass::new(
            &[Undone, Regions, Endangered],
            &[],
            &[Undone, Regions, Endangered],
        )
        .novel(Route),
    ],
};

/// Where packing stalls the board is usually open, so pulling toward it is worth a try.
const RETURN: Leg = Leg {
    percent: 50,
    compasses: &[
        Compass::new(
            &[Regions, Undone],
            &[Clumps, Distance],
            &[Undone, Regions, Clumps],
        )
        .novel(Route)
        .greedy(),
        Compass::new(
            &[Undone, Regions],
            &[Doors, Distance],
            &[Undone, Regions, Doors],
        )
        .novel(Route),
        Compass::new(
            &[Regions, Undone],
            &[Clumps, Distance],
            &[Undone, Regions, Clumps],
        )
        .novel(Route)
        .greedy(),
    ],
};
