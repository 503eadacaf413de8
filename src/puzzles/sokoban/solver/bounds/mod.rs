//! Lower bounds that need no search: from matching the boxes to the goals, and from the flow of the
//! player's steps.

pub(super) mod assignment;
pub(super) mod distances;
pub(super) mod flow;
pub(super) mod matching;
mod prices;

pub(super) use self::prices::prices;
