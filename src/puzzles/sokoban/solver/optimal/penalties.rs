//! Groups of boxes that are proved to waste pushes.
//!
//! More boxes never help, so a group wastes at least as much in every position that holds it, and
//! the wastes of groups that share no box add up.
//!
//! ```text
//! #######
//! #.. $$     One of the two must step aside and back: a waste of 2.
//! ```

use std::cmp::Reverse;

use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::tables::Arena;
use crate::search::{Account, Limit};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Penalty<const N: usize> {
    pub(super) boxes: Bitboard<N>,
    /// Where the player must be for it to hold.
    pub(super) reach: Bitboard<N>,
    pub(super) waste: u8,
}

/// A node of a trie over the groups' cells, lowest first.
struct Branch {
    children: Vec<(Cell, u32)>,
    /// The first penalty whose cells end here.
    penalty: u32,
}

pub(super) struct Penalties<const N: usize> {
    /// Each with the next that has the same boxes.
    penalties: Arena<(Penalty<N>, u32)>,
    branches: Arena<Branch>,
    stack: Vec<u32>,
    /// Those that the last position held; after [`Self::waste`], those that it counted.
    counted: Vec<(u32, u32)>,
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
            penalties: Arena::new(),
            branches,
            stack: Vec::new(),
            counted: Vec::new(),
        })
    }

    pub(super) fn add(&mut self, penalty: Penalty<N>, memory: &mut Account) -> Result<(), Limit> {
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

    /// Disjoint groups of a position.
    pub(super) fn groups(&mut self, boxes: &Bitboard<N>, player: Cell) -> Vec<Penalty<N>> {
        self.waste(boxes, player, u8::MAX);
        self.stack
            .iter()
            .map(|&at| self.penalties[at as usize].0)
            .collect()
    }
}
