//! Single pushes from the start. It wins on small and crowded levels, where there are few positions.

use super::{Method, Strategy};
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::puzzles::sokoban::solver::switches::factor;

pub(crate) const FORWARD: Strategy = Strategy {
    parameter: factor("forward", "search for novel pushes from the start"),
    method: Method::Exhaustive(PlayMode::Push),
};
