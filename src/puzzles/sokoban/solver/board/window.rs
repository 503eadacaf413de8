//! The free floor around one box, as one word.

use super::Board;
use super::sides::open_side_groups;
use crate::bitboard::{Bitboard, Cell, Direction};

/// How many cells a window shows on each side of its centre.
const RADIUS: usize = 2;
/// Each row of a window is a byte.
const CENTRE: u32 = (RADIUS * 8 + RADIUS) as u32;

/// Which of the five by five cells around a box are free, with that box taken away. The outermost
/// columns may show the far side of a narrow board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Window(u64);

/// For each three by three block of free cells, [`open_side_groups`] of its middle.
static GROUPS: [u8; 512] = {
    // The block's bits, clockwise from above.
    const RING: [usize; 8] = [1, 2, 5, 8, 7, 6, 3, 0];
    let mut table = [0; 512];
    let mut block = 0;
    while block < 512 {
        let (mut blocked, mut at) = (0, 0);
        while at < 8 {
            blocked |= ((!block >> RING[at] & 1) as u8) << at;
            at += 1;
        }
        table[block] = open_side_groups(blocked);
        block += 1;
    }
    table
};

impl Window {
    #[inline(always)]
    pub(crate) fn around<const N: usize>(
        board: &Board<N>,
        free: &Bitboard<N>,
        centre: Cell,
    ) -> Self {
        let stride = board.layout.stride as isize;
        let corner = centre.index() as isize - RADIUS as isize * (stride + 1);
        let mut cells = 1 << CENTRE;
        for row in 0..=2 * RADIUS as isize {
            cells |= (free.bits_from(corner + row * stride) & 0x1f) << (8 * row);
        }
        Self(cells)
    }

    /// Whether the player can step round a box on the centre, or one `step` from it, to all its open
    /// sides. A box that comes to such a place or leaves it neither splits a region nor joins two.
    #[inline(always)]
    pub(crate) fn is_passable(self, step: Option<Direction>) -> bool {
        let rows = self.0 >> (bit_of(step) - 9);
        let block = (rows & 0o7 | rows >> 5 & 0o70 | rows >> 10 & 0o700) as usize;
        GROUPS[block] == 1
    }

    /// The free cells that touch the centre, or the cell one `step` from it.
    #[inline(always)]
    pub(crate) fn pattern(self, step: Direction) -> u64 {
        let around = |bit: u32| 0x0007_0707 << (bit - 9);
        self.0 & (around(CENTRE) | around(bit_of(Some(step))))
    }
}

#[inline(always)]
fn bit_of(step: Option<Direction>) -> u32 {
    let (down, right) = step.map_or((0, 0), Direction::delta);
    (CENTRE as isize + 8 * down + right) as u32
}
