//! For levels whose goals are spread about. The scout pulls the solved board apart into a loose,
//! open position, which is far easier to reach than the goals themselves.

use super::{Course, Method, Pace, Strategy};
use crate::puzzles::sokoban::solver::board::Sense;
use crate::puzzles::sokoban::solver::portfolio::fess::Feature::*;
use crate::puzzles::sokoban::solver::portfolio::fess::{Compass, Novelty};
use crate::puzzles::sokoban::solver::switches::switch;

pub(crate) const MIDDLE: Strategy = Strategy {
    switch: switch(
        "middle",
        "pull the solved board open, and push toward that position",
    ),
    method: Method::Relay(Course {
        sense: Sense::Pull,
        vanishing: false,
        scouts: SCOUTS,
        followers: FOLLOWERS,
    }),
    pace: Pace {
        head_start: 0,
        share: 2,
    },
};

pub(super) const SCOUTS: &[Compass] = &[Compass::new(
    &[Regions, Doors, Unmoved],
    &[Distance],
    &[Regions, Doors, Unmoved],
)];
pub(super) const FOLLOWERS: &[Compass] = &[Compass::new(
    &[Undone, Regions],
    &[Doors, Distance],
    &[Undone, Regions, Doors],
)
.novel(Novelty::Approach)];
