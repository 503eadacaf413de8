//! Single pulls from the solved board. It wins where the goals are harder to fill than the start is
//! to clear, since pulling cannot fill them in a wrong order.

use super::{Method, Strategy};
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::puzzles::sokoban::solver::switches::factor;

pub(crate) const BACKWARD: Strategy = Strategy {
    parameter: factor("backward", "search for novel pulls from the solved board"),
    method: Method::Exhaustive(PlayMode::Pull),
};
