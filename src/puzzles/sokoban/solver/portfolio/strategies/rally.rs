//! For levels too long for one search to cross, and those that fall into parts. The two ends take
//! turns from the start, and where they stall a round is repaired many times before it is given up.

use super::{Method, Outline, Scout, Strategy};
use crate::puzzles::sokoban::solver::switches::factor;

pub(crate) const RALLY: Strategy = Strategy {
    parameter: factor(
        "rally",
        "push and pull by turns, each toward where the other stopped",
    ),
    method: Method::Rounds(Outline {
        scout: Scout::None,
        patience: 40_000,
        closings: 12,
        by_single_steps: 0.4,
        repairs: 10,
    }),
    share: |_| 2.0,
};
