//! Up to four boxes: every assignment at once, in the lanes of a vector. Missing boxes stand on
//! missing goals.

use super::super::board::{WordBoard, cells};
use super::super::distances::{FAR, GoalDistances, Place, Places};
use super::Bound;
use crate::bitboard::Direction;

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

pub(in super::super) struct Permutations<'a> {
    /// By slot and place, what the box pays in each assignment. Only places in use are current.
    costs: &'a mut PermutationCosts,
    boxes: usize,
    /// By slot, what the other boxes pay.
    others: [Lanes; 4],
}

pub(in super::super) type PermutationCosts = [[Lanes; 4]; 256];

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
    pub(in super::super) fn new(
        board: &WordBoard,
        distances: &GoalDistances,
        costs: &'a mut PermutationCosts,
    ) -> Self {
        for side in Direction::ALL {
            for cell in cells(board.exits(side)) {
                let place = Place::new(cell, side);
                let &[a, b, c, d, ..] = distances.row(place);
                let masks = ASSIGNED.each_ref().map(|masks| masks.as_flattened());
                let lanes = costs[place.index()].as_flattened_mut();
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
                &self.costs[places.get(slot).index()][slot]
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
        let costs = sum(&self.others[slot % 4], &self.costs[place.index()][slot % 4]);
        costs.into_iter().fold(FAR, u8::min)
    }
}
