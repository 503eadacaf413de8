//! A solution with its length in both measures, and how two are joined into a shorter one.

use std::collections::HashMap;

use super::walker::{CellWalker, UNREACHED};
use crate::bitboard::{Cell, Direction};
use crate::puzzles::sokoban::solver::board::{Board, Push};
use crate::search::Budget;

/// What is to be least. The other measure breaks ties.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Objective {
    Moves,
    Pushes,
}

/// A length: the objective's measure in the high half and the other in the low half, so that costs
/// add and compare as plain numbers.
pub(super) type Cost = u64;

impl Objective {
    #[inline]
    pub(super) fn cost(self, moves: u32, pushes: u32) -> Cost {
        let (first, second) = match self {
            Self::Moves => (moves, pushes),
            Self::Pushes => (pushes, moves),
        };
        Cost::from(first) << 32 | Cost::from(second)
    }
}

/// The part of a position's hash that stands for a box on `cell` (Zobrist, 1970).
#[inline]
pub(super) fn box_hash(cell: Cell) -> u64 {
    let product = u128::from(u64::from(cell.0) ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// The part that stands for the player.
#[inline]
pub(super) fn player_hash(cell: Cell) -> u64 {
    box_hash(cell).rotate_left(29)
}

/// Pushes that solve a level, each after a shortest walk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Solution {
    pub(super) pushes: Vec<Push>,
    /// The steps of the walk before each push.
    pub(super) walks: Vec<u32>,
}

impl Solution {
    /// `None` unless `pushes` can be made from the start and solve the level. There must be one
    /// at least, even if the level starts solved.
    pub(crate) fn new<const N: usize>(board: &Board<N>, pushes: Vec<Push>) -> Option<Self> {
        let (mut free, mut player) = (board.floor - board.boxes, board.player);
        let mut walker = CellWalker::new(board.cells());
        let mut walks = Vec::with_capacity(pushes.len());
        for &Push { from, direction } in &pushes {
            let behind = board.step(from, direction.opposite());
            let to = board.step(from, direction);
            walker.walk(board, &free, [player], |cell, _| cell == behind);
            if walker.distance(behind) == UNREACHED || free.contains(from) || !free.contains(to) {
                return None;
            }
            walks.push(walker.distance(behind));
            free.insert(from);
            free.remove(to);
            player = from;
        }
        let is_solved = board.floor - free == board.goals && !pushes.is_empty();
        is_solved.then_some(Self { pushes, walks })
    }

    /// The pushes of `letters`, which are moves in either case, with each walk made a shortest one.
    pub(crate) fn from_letters<const N: usize>(board: &Board<N>, letters: &str) -> Option<Self> {
        let (mut boxes, mut from, mut pushes) = (board.boxes, board.player, Vec::new());
        for letter in letters.chars() {
            let direction = Direction::from_letter(letter)?;
            from = board.step(from, direction);
            if boxes.contains(from) {
                boxes.remove(from);
                boxes.insert(board.step(from, direction));
                pushes.push(Push { from, direction });
            }
        }
        Self::new(board, pushes)
    }

    /// Makes it the run's best answer.
    pub(crate) fn report<const N: usize>(
        &self,
        board: &Board<N>,
        objective: Objective,
        found_by: &'static str,
        budget: &Budget,
    ) {
        budget.report_solution(self.lurd(board), self.size(objective));
        budget.report_found_by(found_by);
    }

    pub(crate) fn lurd<const N: usize>(&self, board: &Board<N>) -> String {
        board.lurd(self.pushes.iter().copied())
    }

    pub(crate) fn pushes(&self) -> &[Push] {
        &self.pushes
    }

    /// Its length in the objective's measure.
    pub(crate) fn size(&self, objective: Objective) -> u64 {
        self.cost(objective) >> 32
    }

    pub(super) fn cost(&self, objective: Objective) -> Cost {
        let pushes = self.pushes.len() as u32;
        objective.cost(self.walks.iter().sum::<u32>() + pushes, pushes)
    }

    /// After each push, a hash of the position and the cost so far.
    fn milestones<const N: usize>(
        &self,
        board: &Board<N>,
        objective: Objective,
    ) -> impl Iterator<Item = (u64, Cost)> {
        let steps = self.pushes.iter().zip(&self.walks);
        steps.scan((0, 0), move |(hash, cost), (push, walk)| {
            *hash ^= box_hash(push.from) ^ box_hash(board.step(push.from, push.direction));
            *cost += objective.cost(walk + 1, 1);
            Some((*hash ^ player_hash(push.from), *cost))
        })
    }

    /// Between each two positions that both solutions pass through, takes the cheaper way. This
    /// joins what two threads have gained in different parts of one solution.
    pub(super) fn spliced<const N: usize>(
        &self,
        other: &Self,
        board: &Board<N>,
        objective: Objective,
    ) -> Option<Self> {
        let places: HashMap<u64, (usize, Cost)> = (other.milestones(board, objective).zip(1..))
            .map(|((hash, cost), done)| (hash, (done, cost)))
            .collect();
        let end = [self, other].map(|whole| (whole.pushes.len(), whole.cost(objective)));
        let shared = (self.milestones(board, objective).zip(1..))
            .filter_map(|((hash, cost), done)| Some([(done, cost), *places.get(&hash)?]));
        let (mut pushes, mut last) = (Vec::new(), [(0, 0); 2]);
        for next in shared.chain([end]) {
            if next[1].0 >= last[1].0 {
                let side = usize::from(next[1].1 - last[1].1 < next[0].1 - last[0].1);
                pushes.extend(&[self, other][side].pushes[last[side].0..next[side].0]);
                last = next;
            }
        }
        // Replaying also catches two positions that only share a hash.
        Self::new(board, pushes)
    }
}
