//! The pushes from each square to each goal, which depend on the player's side of the box.
//!
//! A box in a corridor can go only away from the player, unless there is a way round:
//!
//! ```text
//! #######
//! #.@$  #    The goal is two squares away, and out of reach.
//! #######
//! ```

use super::board::{WordBoard, cells};
use crate::bitboard::Direction;

/// The most boxes. The work of the bound doubles with each one.
pub(super) const MAX_BOXES: usize = 8;
/// No goal can be reached. Distances are cut so that their sum stays below it.
pub(super) const FAR: u8 = u8::MAX;
const MAX_DISTANCE: u8 = (FAR - 1) / MAX_BOXES as u8;

/// A box's cell, and a side of it that the player could walk to if there were no other box.
#[derive(Clone, Copy)]
pub(super) struct Place(u8);

impl Place {
    #[inline(always)]
    pub(super) fn new(cell: usize, side: Direction) -> Self {
        Self((cell * 4 + side.index()) as u8)
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0.into()
    }

    #[inline(always)]
    pub(super) fn cell(self) -> usize {
        usize::from(self.0 / 4)
    }
}

/// A place for each box, a byte to a slot.
#[derive(Clone, Copy, Default)]
pub(super) struct Places(u64);

impl Places {
    #[inline(always)]
    pub(super) fn get(self, slot: usize) -> Place {
        Place((self.0 >> (8 * slot)) as u8)
    }

    #[inline(always)]
    pub(super) fn with(self, slot: usize, place: Place) -> Self {
        Self(self.0 ^ u64::from(self.get(slot).0 ^ place.0) << (8 * slot))
    }
}

/// By place, the fewest pushes of a lone box to each goal.
pub(super) struct GoalDistances {
    table: [[u8; MAX_BOXES]; 256],
    pub(super) boxes: usize,
    pub(super) start: Places,
}

impl GoalDistances {
    pub(super) fn new(board: &WordBoard) -> Self {
        let mut distances = Self {
            table: [[FAR; MAX_BOXES]; 256],
            boxes: board.boxes.count_ones() as usize,
            start: Places::default(),
        };
        // For two sides, the cells round which the player can walk from one to the other.
        let mut joined = [[0; 4]; 4];
        let mut slot = 0;
        for cell in cells(board.floor) {
            let sides = Direction::ALL.map(|side| board.step(1 << cell, side));
            let mut left = sides.iter().fold(0, |all, side| all | side);
            let is_box = board.boxes >> cell & 1 != 0;
            while left != 0 {
                let region = board.flood(left & left.wrapping_neg(), board.floor ^ 1 << cell);
                left &= !region;
                let inside = sides.map(|side| u64::from(side & region != 0) << cell);
                for (first, row) in inside.iter().zip(&mut joined) {
                    for (second, both) in inside.iter().zip(row) {
                        *both |= first & second;
                    }
                }
                if is_box && region & board.player != 0 {
                    let side = inside.iter().position(|&inside| inside != 0).unwrap_or(0);
                    distances.start = distances
                        .start
                        .with(slot, Place::new(cell, Direction::ALL[side]));
                    slot += 1;
                }
            }
        }
        for (column, goal) in cells(board.goals).enumerate() {
            let (mut layer, mut seen, mut distance) = ([1 << goal; 4], [0; 4], 0);
            while layer != [0; 4] {
                let mut pulled = [0; 4];
                for side in Direction::ALL {
                    let reached = layer[side.index()];
                    for cell in cells(reached) {
                        distances.table[Place::new(cell, side).index()][column] = distance;
                    }
                    seen[side.index()] |= reached;
                    pulled[side.index()] = board.step(reached, side);
                }
                layer = std::array::from_fn(|side| {
                    (0..4).fold(0, |all, other| all | pulled[other] & joined[side][other])
                        & !seen[side]
                });
                distance = MAX_DISTANCE.min(distance + 1);
            }
        }
        distances
    }

    #[inline(always)]
    pub(super) fn row(&self, place: Place) -> &[u8; MAX_BOXES] {
        &self.table[place.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::sokoban::solver::tests::drawn_in;

    #[test]
    fn the_drawn_box_reaches_its_goal_only_from_the_other_side() {
        let level = drawn_in(include_str!("distances.rs"));
        let distances = GoalDistances::new(&WordBoard::new(&level).unwrap());
        let start = distances.start.get(0);
        assert_eq!(distances.row(start)[0], FAR);
        assert_eq!(
            distances.row(Place::new(start.cell(), Direction::Right))[0],
            2
        );
    }
}
