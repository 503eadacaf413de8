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
    method: Method::Rounds(|tuning| Outline {
        scout: Scout::None,
        patience: tuning.deep_patience,
        closings: tuning.closings,
        by_single_steps: tuning.deep_single_steps,
        repairs: tuning.repairs,
    }),
};
