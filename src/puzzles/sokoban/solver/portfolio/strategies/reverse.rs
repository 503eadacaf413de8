//! For levels that start cramped. The scout pushes the start apart into a loose, open position, and
//! the next search pulls toward it from the solved board.

use super::{Method, Outline, Scout, Strategy};
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::puzzles::sokoban::solver::switches::factor;

pub(crate) const REVERSE: Strategy = Strategy {
    parameter: factor(
        "reverse",
        "push the start open, and pull toward that position",
    ),
    method: Method::Rounds(|tuning| Outline {
        scout: Scout::Open(PlayMode::Push),
        patience: tuning.patience,
        closings: tuning.closings,
        by_single_steps: tuning.single_steps,
        repairs: tuning.repairs,
    }),
};
