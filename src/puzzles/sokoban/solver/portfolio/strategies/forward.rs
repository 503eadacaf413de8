//! Single pushes from the start. It wins on small and crowded levels, where there are few positions.

use super::{Method, Strategy};
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::puzzles::sokoban::solver::switches::switch;

pub(crate) const FORWARD: Strategy = Strategy {
    switch: switch("forward", "greedy search by single pushes from the start"),
    method: Method::Sweep(PlayMode::Push),
    share: 1,
};
