//! What a pass of vicinity search remembers: the positions that it has expanded, how it reached
//! them, and the successors that wait for a later stage.

use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::Step;
use crate::puzzles::sokoban::solver::optimizer::solution::{Cost, box_hash};
use crate::puzzles::sokoban::solver::optimizer::window::WINDOW;
use crate::search::{Budget, BudgetedVec, Limit};

/// The parent of the first position.
pub(super) const ROOT: u32 = u32::MAX;

/// A position that waits to be expanded, as a step from one that has been.
#[derive(Clone, Copy)]
pub(super) struct Successor {
    pub(super) cost: Cost,
    /// The weighted moves and pushes so far, plus the change in the values of the boxes' cells.
    pub(super) rank: i32,
    pub(super) parent: u32,
    pub(super) step: Step,
    pub(super) deviation: u8,
    /// The parent's stage, modulo the window.
    pub(super) parent_stage: u8,
}

/// How an expanded position was reached. These last for the whole pass.
#[derive(Clone, Copy)]
pub(super) struct Link {
    parent: u32,
    from: Cell,
    to: Cell,
}

impl Successor {
    pub(super) fn link(&self) -> Link {
        let Step { from, to, .. } = self.step;
        Link {
            parent: self.parent,
            from,
            to,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Placement<const N: usize> {
    pub(super) boxes: Bitboard<N>,
    pub(super) hash: u64,
}

impl<const N: usize> Placement<N> {
    #[inline]
    pub(super) fn after(&self, step: Step) -> Self {
        Self {
            boxes: step.applied_to(&self.boxes),
            hash: self.hash ^ box_hash(step.from) ^ box_hash(step.to),
        }
    }
}

struct StageTables<'a, const N: usize> {
    /// The successors that earlier stages have handed on.
    waiting: BudgetedVec<'a, Successor>,
    /// The boxes of the positions expanded, which are numbered from `first_number`.
    expanded: BudgetedVec<'a, Placement<N>>,
    first_number: u32,
}

pub(super) struct Stages<'a, const N: usize> {
    /// A successor is less than a window ahead of its parent, so these are used in rotation.
    tables: Vec<StageTables<'a, N>>,
    links: BudgetedVec<'a, Link>,
}

impl<'a, const N: usize> Stages<'a, N> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        let tables = |_| StageTables {
            waiting: BudgetedVec::new(budget),
            expanded: BudgetedVec::new(budget),
            first_number: 0,
        };
        Self {
            tables: (0..WINDOW).map(tables).collect(),
            links: BudgetedVec::new(budget),
        }
    }

    #[inline]
    pub(super) fn hand_on(&mut self, stage: usize, successor: Successor) -> Result<(), Limit> {
        self.tables[stage % WINDOW].waiting.push(successor)
    }

    /// The successors that have been handed on to `stage`.
    #[inline]
    pub(super) fn waiting(&self, stage: usize) -> &[Successor] {
        &self.tables[stage % WINDOW].waiting
    }

    /// Empties the tables of `stage`, whose waiting successors must have been taken up.
    pub(super) fn open(&mut self, stage: usize) {
        let tables = &mut self.tables[stage % WINDOW];
        tables.waiting.clear();
        tables.expanded.clear();
        tables.first_number = self.links.len() as u32;
    }

    /// Stores a position so that it can be a parent, and returns its number.
    #[inline]
    pub(super) fn keep(
        &mut self,
        stage: usize,
        link: Link,
        placement: Placement<N>,
    ) -> Result<u32, Limit> {
        let number = self.links.len() as u32;
        if number == ROOT {
            return Err(Limit::Memory);
        }
        self.links.push(link)?;
        self.tables[stage % WINDOW].expanded.push(placement)?;
        Ok(number)
    }

    /// The boxes of a successor that has a parent.
    #[inline]
    pub(super) fn placement(&self, successor: &Successor) -> Placement<N> {
        let tables = &self.tables[usize::from(successor.parent_stage)];
        tables.expanded[(successor.parent - tables.first_number) as usize].after(successor.step)
    }

    /// The cells from and to which a box moves in each step, from the first position up to `last`.
    pub(super) fn line_to(&self, last: Link) -> impl Iterator<Item = (Cell, Cell)> {
        let parent = |link: &Link| self.links.get(link.parent as usize).copied();
        let links: Vec<Link> = std::iter::successors(Some(last), parent).collect();
        // The oldest link is the root's, which is no move.
        (links.into_iter().rev().skip(1)).map(|link| (link.from, link.to))
    }
}
