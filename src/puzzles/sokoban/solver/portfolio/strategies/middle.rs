//! For levels whose goals are spread about. The scout pulls the solved board apart into a loose,
//! open position, which is far easier to reach than the goals themselves.

use super::{Method, Outline, Scout, Strategy};
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::puzzles::sokoban::solver::switches::factor;

pub(crate) const MIDDLE: Strategy = Strategy {
    parameter: factor(
        "middle",
        "pull the solved board open, and push toward that position",
    ),
    method: Method::Rounds(|tuning| Outline {
        scout: Scout::Open(PlayMode::Pull),
        patience: tuning.patience,
        closings: tuning.closings,
        by_single_steps: tuning.single_steps,
        repairs: tuning.repairs,
    }),
};
