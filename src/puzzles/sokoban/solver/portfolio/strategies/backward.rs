//! Single pulls from the solved board. It wins where the goals are harder to fill than the start is
//! to clear, since pulling cannot fill them in a wrong order.

use super::{Method, Strategy};
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::puzzles::sokoban::solver::switches::switch;

pub(crate) const BACKWARD: Strategy = Strategy {
    switch: switch(
        "backward",
        "greedy search by single pulls from the solved board",
    ),
    method: Method::Sweep(PlayMode::Pull),
    share: 1,
};
