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
    method: Method::Rounds(Outline {
        scout: Scout::Open(PlayMode::Push),
        patience: 40_000,
        closings: 12,
        by_single_steps: 0.4,
        repairs: 2,
    }),
    share: |_| 2.0,
};
