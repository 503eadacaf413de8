//! Directions, cells and bitboards. Knows no puzzle.

mod direction;
mod words;

pub(crate) use direction::Direction;
pub(crate) use words::{Bitboard, Cell};
