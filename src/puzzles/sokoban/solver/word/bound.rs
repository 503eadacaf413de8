//! The exact matching bound for a few boxes, on distances that know the player's side.
//!
//! A box in a corridor can go only away from the player, unless there is a way round:
//!
//! ```text
//! #######
//! #.@$  #    The goal is two squares away, and out of reach.
//! #######
//! ```

use super::board::{WordBoard, cells};
use crate::grid::Direction;

/// The most boxes. The work of [`Subsets`] doubles with each one.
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
pub(super) struct Distances {
    table: [[u8; MAX_BOXES]; 256],
    boxes: usize,
    pub(super) start: Places,
}

impl Distances {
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
                        distances.table[usize::from(Place::new(cell, side).0)][column] = distance;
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
    fn row(&self, place: Place) -> &[u8; MAX_BOXES] {
        &self.table[usize::from(place.0)]
    }
}

/// The cheapest assignment of boxes to goals, for the children of one position after another.
pub(super) trait Bound {
    /// How many of the places matter.
    const SLOTS: usize;

    fn load(&mut self, places: Places);

    /// The bound if the box in `slot` stood on `place` instead; [`FAR`] if that is dead.
    fn moved(&self, slot: usize, place: Place) -> u8;
}

/// A byte for each of the 24 assignments of four boxes, padded to two vectors.
type Lanes = [u8; 32];

#[inline(always)]
fn sum(first: &Lanes, second: &Lanes) -> Lanes {
    let mut sum = *first;
    for (sum, term) in sum.iter_mut().zip(second) {
        *sum = sum.saturating_add(*term);
    }
    sum
}

/// Up to four boxes: every assignment at once, in the lanes of a vector. Missing boxes stand on
/// missing goals.
pub(super) struct Permutations<'a> {
    /// By slot and place, what the box pays in each assignment. Only places in use are current.
    costs: &'a mut PermutationCosts,
    boxes: usize,
    /// By slot, what the other boxes pay.
    others: [Lanes; 4],
}

pub(super) type PermutationCosts = [[Lanes; 4]; 256];

/// By goal and slot, all ones in the lanes that assign the one to the other.
static ASSIGNED: [[Lanes; 4]; 4] = {
    let (mut table, mut lane, mut code) = ([[[0; 32]; 4]; 4], 0, 0);
    while lane < 32 {
        let [a, b, c, d] = [code & 3, code >> 2 & 3, code >> 4 & 3, code >> 6 & 3];
        if 1 << a | 1 << b | 1 << c | 1 << d == 0b1111 {
            (table[a][0][lane], table[b][1][lane]) = (!0, !0);
            (table[c][2][lane], table[d][3][lane]) = (!0, !0);
            lane += 1;
        }
        code += 1;
    }
    table
};

impl<'a> Permutations<'a> {
    pub(super) fn new(
        board: &WordBoard,
        distances: &Distances,
        costs: &'a mut PermutationCosts,
    ) -> Self {
        for side in Direction::ALL {
            for cell in cells(board.exits(side)) {
                let place = Place::new(cell, side);
                let &[a, b, c, d, ..] = distances.row(place);
                let masks = ASSIGNED.each_ref().map(|masks| masks.as_flattened());
                let lanes = costs[usize::from(place.0)].as_flattened_mut();
                for (at, lane) in lanes.iter_mut().enumerate() {
                    *lane =
                        masks[0][at] & a | masks[1][at] & b | masks[2][at] & c | masks[3][at] & d;
                }
            }
        }
        Self {
            costs,
            boxes: distances.boxes,
            others: [[0; 32]; 4],
        }
    }
}

impl Bound for Permutations<'_> {
    const SLOTS: usize = 4;

    #[inline(always)]
    fn load(&mut self, places: Places) {
        let own = |slot: usize| {
            if slot < self.boxes {
                &self.costs[usize::from(places.get(slot).0)][slot]
            } else {
                &[0; 32]
            }
        };
        let (low, high) = (sum(own(0), own(1)), sum(own(2), own(3)));
        self.others = [
            sum(own(1), &high),
            sum(own(0), &high),
            sum(own(3), &low),
            sum(own(2), &low),
        ];
    }

    #[inline(always)]
    fn moved(&self, slot: usize, place: Place) -> u8 {
        let costs = sum(
            &self.others[slot % 4],
            &self.costs[usize::from(place.0)][slot % 4],
        );
        costs.into_iter().fold(FAR, u8::min)
    }
}

/// More boxes: dynamic programming over the sets of goals taken by the first boxes, and by the last.
pub(super) struct Subsets<'a> {
    distances: &'a Distances,
    /// By slot and goal, what the other boxes pay for the other goals.
    others: [[u8; MAX_BOXES]; MAX_BOXES],
}

impl<'a> Subsets<'a> {
    pub(super) fn new(distances: &'a Distances) -> Self {
        Self {
            distances,
            others: [[FAR; MAX_BOXES]; MAX_BOXES],
        }
    }
}

impl Bound for Subsets<'_> {
    const SLOTS: usize = MAX_BOXES;

    fn load(&mut self, places: Places) {
        let all = (1 << self.distances.boxes) - 1;
        // By the goals taken: the cost of the boxes that took them, and of the boxes that are left.
        let (mut before, mut after) = ([FAR; 1 << MAX_BOXES], [FAR; 1 << MAX_BOXES]);
        (before[0], after[all]) = (0, 0);
        for taken in 0..all {
            if before[taken] != FAR {
                let row = self.distances.row(places.get(taken.count_ones() as usize));
                for goal in cells((all ^ taken) as u64) {
                    let next = taken | 1 << goal;
                    before[next] = before[next].min(before[taken].saturating_add(row[goal]));
                }
            }
        }
        self.others = [[FAR; MAX_BOXES]; MAX_BOXES];
        for taken in (0..all).rev() {
            let slot = taken.count_ones() as usize;
            let row = self.distances.row(places.get(slot));
            for goal in cells((all ^ taken) as u64) {
                let rest = after[taken | 1 << goal];
                after[taken] = after[taken].min(rest.saturating_add(row[goal]));
                self.others[slot][goal] =
                    self.others[slot][goal].min(rest.saturating_add(before[taken]));
            }
        }
    }

    #[inline]
    fn moved(&self, slot: usize, place: Place) -> u8 {
        let costs = self.distances.row(place).iter().zip(&self.others[slot]);
        costs.fold(FAR, |least, (own, others)| {
            least.min(own.saturating_add(*others))
        })
    }
}
