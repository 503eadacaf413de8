//! The Sokoban algorithms.

mod board;
mod deadlocks;
mod matching;

use super::level::Level;
use crate::puzzles::frame::{Outcome, Request, Variant};
use crate::search::{Budget, Limit};

pub(super) static VARIANTS: &[Variant<Level>] = &[];

pub(super) fn solve(level: &Level, request: &Request, budget: &Budget) -> Result<Outcome, Limit> {
    Variant::dispatch(VARIANTS, level, request, budget)
}
