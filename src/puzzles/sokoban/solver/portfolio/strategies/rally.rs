//! For levels too long for one search to cross. The two ends take turns, each aiming at the best
//! position that the other has just reached, so the gap between them narrows.

use super::{Course, Leg, Method, Strategy};
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::puzzles::sokoban::solver::portfolio::fess::Compass;
use crate::puzzles::sokoban::solver::portfolio::fess::Feature::*;
use crate::puzzles::sokoban::solver::portfolio::fess::Novelty::Route;
use crate::puzzles::sokoban::solver::switches::switch;

pub(crate) const RALLY: Strategy = Strategy {
    switch: switch(
        "rally",
        "push and pull by turns, each toward where the other stopped",
    ),
    method: Method::Relay(Course {
        mode: PlayMode::Pull,
        supplies: &[],
        legs: &[SERVE, FIRST_PUSH, FIRST_PULL, SECOND_PUSH, SECOND_PULL],
    }),
    share: 2,
};

/// Opens the solved board.
const SERVE: Leg = Leg {
    percent: 50,
    compasses: &[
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

/// Aims at that.
const FIRST_PUSH: Leg = Leg {
    percent: 100,
    compasses: &[
        Compass::new(
            &[Regions, Undone],
            &[Clumps, Distance],
            &[Regions, Undone, Clumps],
        )
        .novel(Route),
        Compass::new(
            &[Regions, Undone],
            &[Unmoved, Doors, Distance],
            &[Regions, Undone, Doors],
        )
        .novel(Route)
        .greedy(),
    ],
};

/// Goes straight for where the pushes stopped.
const FIRST_PULL: Leg = Leg {
    percent: 50,
    compasses: &[Compass::new(&[Regions], &[Distance], &[Regions, Distance])
        .novel(Route)
        .greedy()],
};

/// Rebuilds it box by box.
const SECOND_PUSH: Leg = Leg {
    percent: 50,
    compasses: &[Compass::new(
        &[Undone, Regions],
        &[Clumps, Distance],
        &[Undone, Regions, Clumps],
    )
    .novel(Route)],
};

/// Closes what gap is left.
const SECOND_PULL: Leg = Leg {
    percent: 50,
    compasses: &[Compass::new(
        &[Regions, Undone],
        &[Clumps, Distance],
        &[Undone, Regions, Clumps],
    )
    .novel(Route)
    .greedy()],
};
