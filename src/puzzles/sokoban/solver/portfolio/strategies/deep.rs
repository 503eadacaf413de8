//! For small, dense levels and those that start mostly packed, where no feature improves for
//! thousands of pushes. Its searches are far more patient than the others', and most go by single
//! pushes and by novelty.

use super::{Method, Outline, Scout, Strategy};
use crate::puzzles::sokoban::solver::switches::factor;

pub(crate) const DEEP: Strategy = Strategy {
    parameter: factor(
        "deep",
        "long searches for novel pushes, from the two ends by turns",
    ),
    method: Method::Rounds(Outline {
        scout: Scout::None,
        patience: 300_000,
        closings: 12,
        by_single_steps: 0.85,
        repairs: 2,
    }),
    share: |_| 2.0,
};
