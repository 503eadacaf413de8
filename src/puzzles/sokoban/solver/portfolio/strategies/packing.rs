//! For levels with a goal room. The scout pulls the boxes off the goals and lets each vanish where
//! some box starts. Read backward, that is an order in which to fill the goals, and the pulls that
//! removed no box say where to park one meanwhile.

use super::{Method, Outline, Scout, Strategy};
use crate::puzzles::sokoban::solver::portfolio::{fess::Supply, orders};
use crate::puzzles::sokoban::solver::switches::factor;

pub(crate) const PACKING: Strategy = Strategy {
    parameter: factor(
        "packing",
        "find an order in which to fill the goals, and follow it",
    ),
    method: Method::Rounds(Outline {
        scout: Scout::Unpack {
            supplies: &[
                Supply::FarInMainGroup,
                Supply::Far,
                Supply::OffGoals,
                Supply::MainGroup,
            ],
            orders: orders::UNPACKING,
            followers: orders::PACKING,
        },
        patience: 40_000,
        closings: 6,
        by_single_steps: 0.4,
        repairs: 1,
    }),
    share: |level| if level.has_far_goals { 12.0 } else { 5.0 },
};
