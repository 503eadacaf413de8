//! How new a push is among those made at the same value.
//!
//! A push is described by the box's cell, its direction and the free floor around it, at two radii.
//! It is the newer, the smaller the radius at which it has not been made before. What happens far
//! away never makes a push new, so a search does not try one corner of the board again for every state
//! of another.

use crate::bitboard::{Cell, Direction};
use crate::puzzles::sokoban::solver::board::Window;
use crate::search::{Account, Limit};

/// The first sees only the push, and the second also the cells that touch its box before or after.
/// Wider ones make too many pushes new.
const RADII: [u8; 2] = [0, 1];

/// A push as the table sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct LocalPush {
    pub(super) from: Cell,
    pub(super) direction: Direction,
    pub(super) window: Window,
}

/// One bit for each hash of a description. A collision only makes a push seem older.
#[derive(Debug)]
pub(super) struct NoveltyTable {
    seen: Vec<u64>,
    /// How far a hash is shifted to name a bit.
    shift: u32,
}

impl NoveltyTable {
    /// A table of two to the power `bits` bits.
    pub(super) fn new(bits: u32, memory: &mut Account) -> Result<Self, Limit> {
        Ok(Self {
            seen: memory.filled(0, (1 << bits) / 64)?,
            shift: u64::BITS - bits,
        })
    }

    /// The number of radii at which `push` has been made before, counting from the smallest.
    #[inline(always)]
    pub(super) fn age(&self, value: i32, push: LocalPush) -> u8 {
        let (mut age, mut is_seen) = (0, 1);
        for radius in RADII {
            let bit = self.bit(value, push, radius);
            is_seen &= (self.seen[bit / 64] >> (bit % 64)) as u8;
            age += is_seen;
        }
        age
    }

    #[inline(always)]
    pub(super) fn record(&mut self, value: i32, push: LocalPush) {
        for radius in RADII {
            let bit = self.bit(value, push, radius);
            self.seen[bit / 64] |= 1 << (bit % 64);
        }
    }

    #[inline(always)]
    fn bit(&self, value: i32, push: LocalPush, radius: u8) -> usize {
        const ODD: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd6e8_feb8_6659_fd93];
        let place = (value as u64) << 24 | u64::from(push.from.0) << 8 | push.direction as u64;
        let line = (place.wrapping_mul(ODD[0]) >> self.shift) as usize;
        let pattern = push.window.pattern(push.direction, radius);
        // All the descriptions of one push fall in one cache line.
        line ^ (pattern.wrapping_mul(ODD[1]) >> (u64::BITS - 9)) as usize
    }
}
