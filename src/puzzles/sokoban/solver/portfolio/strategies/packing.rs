//! For levels with a goal room. The scout pulls the boxes off the goals and lets each vanish where
//! some box starts. Read backward, that is an order in which to fill the goals, and the pulls that
//! removed no box say where to park one meanwhile.

use super::{Course, Method, Pace, Strategy};
use crate::puzzles::sokoban::solver::board::Sense;
use crate::puzzles::sokoban::solver::portfolio::fess::Feature::*;
use crate::puzzles::sokoban::solver::portfolio::fess::{Compass, Novelty};
use crate::puzzles::sokoban::solver::switches::switch;

pub(crate) const PACKING: Strategy = Strategy {
    switch: switch(
        "packing",
        "find an order in which to fill the goals, and follow it",
    ),
    method: Method::Relay(Course {
        sense: Sense::Pull,
        vanishing: true,
        scouts: &[Compass::new(
            &[Undone, Unmoved, Regions, Doors],
            &[],
            &[Undone, Unmoved, Regions, Doors],
        )],
        followers: &[
            Compass::new(
                &[Undone, Regions, Endangered],
                &[Doors, Hotspots, Crowding],
                &[Undone, Regions, Endangered, Doors, Hotspots],
            ),
            Compass::new(
                &[Undone, Regions, Endangered],
                &[Doors, Hotspots, Crowding],
                &[Undone, Regions, Endangered, Doors, Hotspots],
            )
            .novel(Novelty::Route),
        ],
    }),
    pace: Pace {
        head_start: 0,
        share: 4,
    },
};
