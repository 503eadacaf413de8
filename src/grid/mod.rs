//! Directions, cells and bitboards. Knows no puzzle.

mod bitboard;
mod direction;

pub(crate) use bitboard::{Bitboard, Cell};
pub(crate) use direction::Direction;
