//! Directions, cells and bitboards. Knows no puzzle.

mod direction;

pub(crate) use direction::Direction;
