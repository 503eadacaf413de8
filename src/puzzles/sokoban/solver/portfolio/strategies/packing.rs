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
    method: Method::Rounds(|tuning| Outline {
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
        patience: tuning.patience,
        closings: tuning.closings,
        by_single_steps: tuning.single_steps,
        repairs: tuning.packing_repairs,
    }),
};
