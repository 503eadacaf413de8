//! For levels that start cramped. The scout pushes the start apart into a loose, open position, and
//! the follower pulls toward it from the solved board.

use super::middle::{FOLLOWERS, SCOUTS};
use super::{Course, Method, Pace, Strategy};
use crate::puzzles::sokoban::solver::board::Sense;
use crate::puzzles::sokoban::solver::switches::switch;

pub(crate) const REVERSE: Strategy = Strategy {
    switch: switch(
        "reverse",
        "push the start open, and pull toward that position",
    ),
    method: Method::Relay(Course {
        sense: Sense::Push,
        vanishing: false,
        scouts: SCOUTS,
        followers: FOLLOWERS,
    }),
    pace: Pace {
        head_start: 0,
        share: 1,
    },
};
