//! Groups of boxes that are proved to waste pushes.
//!
//! More boxes never help, so a group wastes at least as much in every position that holds it, and
//! the wastes of groups that share no box add up.
//!
//! A push is *wasted* if it does not bring its box nearer to a goal; see [`super::potential`]. Here
//! the matching bound is 6, but neither box can go right until one has stepped aside, and that one
//! must come back. So the pair wastes 2, whatever other boxes a position has.
//!
//! ```text
//! ########
//! #      #
//! #      #
//! #@$$ ..#
//! #      #
//! ########
//! ```

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::cover::{Cover, Demand};
use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::shared_list::SharedList;
use crate::puzzles::sokoban::solver::tables::Arena;
use crate::search::{Account, Limit};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Penalty<const N: usize> {
    pub(super) boxes: Bitboard<N>,
    /// The penalty holds only while the player is on one of these cells.
    pub(super) reach: Bitboard<N>,
    pub(super) waste: u8,
}

/// A node of a trie over the groups' cells, lowest first.
struct Branch {
    children: Vec<(Cell, u32)>,
    /// The first penalty whose cells end here.
    penalty: u32,
}

/// The penalties that all threads have proved with one potential.
pub(super) type SharedPenalties<const N: usize> = SharedList<Penalty<N>>;

/// One thread's index of the penalties.
pub(super) struct Penalties<const N: usize> {
    /// How many of the shared ones are indexed.
    pub(super) copied: usize,
    /// Each penalty, with the number of the next one that has the same boxes.
    penalties: Arena<(Penalty<N>, u32)>,
    branches: Arena<Branch>,
    /// The branches still to visit in [`Self::waste`], and afterwards the penalties that it added up.
    stack: Vec<u32>,
    /// The penalties that the last position held, each after its waste for each box.
    counted: Vec<(u32, u32)>,
    pub(super) cover: Cover,
}

impl<const N: usize> Penalties<N> {
    pub(super) fn new(memory: &mut Account) -> Result<Self, Limit> {
        let mut branches = Arena::new();
        branches.push(
            Branch {
                children: Vec::new(),
                penalty: NONE,
            },
            memory,
        )?;
        Ok(Self {
            copied: 0,
            penalties: Arena::new(),
            branches,
            stack: Vec::new(),
            counted: Vec::new(),
            cover: Cover::default(),
        })
    }

    /// Takes in what any thread has proved since the last call.
    #[inline]
    pub(super) fn catch_up(
        &mut self,
        shared: &SharedPenalties<N>,
        memory: &mut Account,
    ) -> Result<(), Limit> {
        self.copied = shared.read_from(self.copied, |penalty| self.index(*penalty, memory))?;
        Ok(())
    }

    fn index(&mut self, penalty: Penalty<N>, memory: &mut Account) -> Result<(), Limit> {
        let mut at = 0;
        for cell in penalty.boxes {
            let (next, children) = (self.branches.len(), &mut self.branches[at].children);
            at = if let Some(&(_, child)) = children.iter().find(|child| child.0 == cell) {
                child as usize
            } else {
                memory.push(children, (cell, next as u32))?;
                self.branches.push(
                    Branch {
                        children: Vec::new(),
                        penalty: NONE,
                    },
                    memory,
                )?;
                next
            };
        }
        let mut known = self.branches[at].penalty;
        while let Some((same, next)) = self.penalties.get_mut(known as usize) {
            if same.reach == penalty.reach {
                same.waste = same.waste.max(penalty.waste);
                return Ok(());
            }
            known = *next;
        }
        let next = std::mem::replace(&mut self.branches[at].penalty, self.penalties.len() as u32);
        self.penalties.push((penalty, next), memory)
    }

    /// A lower bound on the waste of a position: its groups, picked greedily by waste a box.
    pub(super) fn waste(&mut self, boxes: &Bitboard<N>, player: Cell, enough: u8) -> u8 {
        self.counted.clear();
        self.stack.clear();
        self.stack.push(0);
        let mut worst = (0, 0);
        while let Some(at) = self.stack.pop() {
            let branch = &self.branches[at as usize];
            let mut at = branch.penalty;
            while let Some((penalty, next)) = self.penalties.get(at as usize) {
                if penalty.reach.contains(player) {
                    if penalty.waste > enough {
                        return penalty.waste;
                    }
                    worst = worst.max((penalty.waste, at));
                    self.counted.push((
                        u32::from(penalty.waste) * 1024 / penalty.boxes.len() as u32,
                        at,
                    ));
                }
                at = *next;
            }
            self.stack.extend(
                branch
                    .children
                    .iter()
                    .filter(|child| boxes.contains(child.0))
                    .map(|child| child.1),
            );
        }
        self.counted
            .sort_unstable_by_key(|&(density, at)| (Reverse(density), at));
        let sum = |first: Option<u32>, take: &mut dyn FnMut(u32)| {
            let (mut left, mut sum) = (*boxes, 0u8);
            for at in first
                .into_iter()
                .chain(self.counted.iter().map(|found| found.1))
            {
                let penalty = &self.penalties[at as usize].0;
                if penalty.boxes.is_subset(&left) {
                    (left, sum) = (left - penalty.boxes, sum.saturating_add(penalty.waste));
                    take(at);
                }
            }
            sum
        };
        let dense = sum(None, &mut |at| self.stack.push(at));
        if self.counted.is_empty() || dense > enough {
            return dense;
        }
        dense.max(sum(Some(worst.1), &mut |_| {}))
    }

    /// Whether the groups that [`Self::waste`] has just found among `boxes` need more than `allowance`
    /// between them. Every box wastes a multiple of `unit`.
    pub(super) fn exceed(
        &mut self,
        boxes: &Bitboard<N>,
        allowance: u8,
        unit: u8,
        branches: u64,
    ) -> bool {
        // One or two groups need no more than their sum or the larger shows.
        if self.counted.len() < 3 || boxes.len() > u64::BITS as usize {
            return false;
        }
        let cells: SmallVec<[Cell; 64]> = boxes.into_iter().collect();
        let bit = |cell| 1 << cells.partition_point(|&other| other < cell);
        self.cover.demands.clear();
        for &(_, at) in &self.counted {
            let penalty = &self.penalties[at as usize].0;
            self.cover.demands.push(Demand {
                boxes: penalty.boxes.into_iter().map(bit).sum(),
                waste: penalty.waste.div_ceil(unit).into(),
            });
        }
        (self.cover).is_impossible((allowance / unit).into(), branches)
    }

    /// Some groups that the position holds, of which no two share a box.
    pub(super) fn groups(&mut self, boxes: &Bitboard<N>, player: Cell) -> Vec<Penalty<N>> {
        self.waste(boxes, player, u8::MAX);
        self.stack
            .iter()
            .map(|&at| self.penalties[at as usize].0)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::potential::Potential;
    use crate::family::Goal;
    use crate::puzzles::sokoban::solver::board::{Board, Layout, PlayMode};
    use crate::puzzles::sokoban::solver::tests::{drawn_in, exhaustive};
    use crate::search::Budget;

    #[test]
    fn the_drawn_pair_wastes_two_pushes() {
        let level = drawn_in(include_str!("penalties.rs"));
        let board = Board::<4>::new(Layout::new(&level).unwrap());
        let potential = Potential::new(&board, PlayMode::Push, &Budget::default()).unwrap();
        assert_eq!(potential.bound(&board.boxes, board.player), Some(6));
        assert_eq!(exhaustive(&level, Goal::MinPushes), Some(8));
    }
}
