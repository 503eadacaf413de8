//! For levels in which boxes must pass through the goals and wait beyond them. The scout plans as if
//! every box came from the remotest start, and parks as far from the goals as it can, so its plan
//! holds wherever the last box comes from.

use super::{Method, Outline, Scout, Strategy};
use crate::puzzles::sokoban::solver::portfolio::{fess::Supply, orders};
use crate::puzzles::sokoban::solver::switches::factor;

pub(crate) const PARKING: Strategy = Strategy {
    parameter: factor(
        "parking",
        "plan as if every box came from the remotest start, and follow that",
    ),
    method: Method::Rounds(|tuning| Outline {
        scout: Scout::Unpack {
            supplies: &[Supply::Remotest],
            orders: &[orders::PARK_FAR],
            followers: orders::PARKING,
        },
        patience: tuning.patience,
        closings: 0,
        by_single_steps: 0.0,
        repairs: 0,
    }),
};
