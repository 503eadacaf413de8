//! For levels too long for one search to cross, and those that fall into parts. The two ends take
//! turns from the start, and where they stall a round is repaired many times before it is given up.

use super::{Method, Outline, Scout, Strategy};
use crate::puzzles::sokoban::solver::switches::factor;

pub(crate) const RALLY: Strategy = Strategy {
    parameter: factor(
        "rally",
        "push and pull by turns, each toward where the other stopped",
    ),
    method: Method::Rounds(|tuning| Outline {
        scout: Scout::None,
        patience: tuning.patience,
        closings: tuning.closings,
        by_single_steps: tuning.single_steps,
        repairs: tuning.rally_repairs,
    }),
};
