//! How new a push is among those that leave as many boxes misplaced.
//!
//! A push is described at two radii: first by the box's cell and its direction alone, and then also by
//! the free floor that touches the box before or after. It is the newer, the smaller the radius at
//! which it has not been made before. What happens far away never makes a push new, so a search does
//! not try one corner of the board again for every state of another.

use crate::bitboard::{Cell, Direction};
use crate::puzzles::sokoban::solver::board::Window;
use crate::search::{Account, Limit};

/// All the descriptions of one push fall among two to this power bits, the size of a cache line.
const LINE_BITS: u32 = 9;

/// The bits of the table that stand for one push.
#[derive(Clone, Copy, Debug)]
pub(super) struct Description {
    bare: u32,
    with_floor: u32,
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

    /// The push of the box on `from`, in the middle of `window`, that leaves so many boxes `misplaced`.
    #[inline(always)]
    pub(super) fn describe(
        &self,
        (from, direction): (Cell, Direction),
        window: Window,
        misplaced: u16,
    ) -> Description {
        const ODD: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd6e8_feb8_6659_fd93];
        let push = u64::from(misplaced) << 24 | u64::from(from.0) << 8 | direction as u64;
        let bare = (push.wrapping_mul(ODD[0]) >> self.shift) as u32;
        let floor = window.pattern(direction).wrapping_mul(ODD[1]) >> (u64::BITS - LINE_BITS);
        Description {
            bare,
            with_floor: bare ^ floor as u32,
        }
    }

    /// The number of radii at which `push` has been made before, counting from the smallest.
    #[inline(always)]
    pub(super) fn age(&self, push: Description) -> u8 {
        let is_seen = |bit: u32| (self.seen[bit as usize / 64] >> (bit % 64)) as u8 & 1;
        is_seen(push.bare) << is_seen(push.with_floor)
    }

    #[inline(always)]
    pub(super) fn record(&mut self, push: Description) {
        for bit in [push.bare, push.with_floor] {
            self.seen[bit as usize / 64] |= 1 << (bit % 64);
        }
    }
}
