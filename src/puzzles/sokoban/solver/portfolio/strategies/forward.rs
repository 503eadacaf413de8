//! Single pushes from the start. It wins on small and crowded levels, where there are few positions.

use super::{Method, Pace, Strategy};
use crate::puzzles::sokoban::solver::board::Sense;
use crate::puzzles::sokoban::solver::switches::switch;

pub(crate) const FORWARD: Strategy = Strategy {
    switch: switch("forward", "greedy search by single pushes from the start"),
    method: Method::Sweep(Sense::Push),
    pace: Pace {
        head_start: 10_000,
        share: 1,
    },
};
