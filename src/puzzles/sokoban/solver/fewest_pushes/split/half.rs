//! The relaxed level on one side of a cut.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::super::SharedTables;
use super::super::potential::{Potential, roots};
use super::super::relaxation::{Event, HOPELESS, RelaxedLevel, VanishingRelaxation};
use crate::bitboard::Bitboard;
use crate::search::{Account, Budget, Limit, Work};

/// A region in which the player may begin, and the least that a half costs from there.
#[derive(Clone, Copy)]
struct Root<const N: usize> {
    reach: Bitboard<N>,
    /// The cost if nothing is wasted.
    bound: i32,
    waste: u8,
}

impl<const N: usize> Root<N> {
    fn cost(&self) -> i32 {
        self.bound + i32::from(self.waste)
    }
}

pub(super) struct Half<'a, const N: usize> {
    pub(super) level: Arc<RelaxedLevel<'a, N>>,
    roots: Mutex<Vec<Root<N>>>,
    /// One of its cheapest solutions.
    pub(super) solution: OnceLock<Vec<Event<N>>>,
    /// For that solution, which outlasts the search that found it.
    memory: Mutex<Account<'a>>,
}

impl<'a, const N: usize> Half<'a, N> {
    pub(super) fn new(potential: Potential<'a, N>, salt: u16, budget: &'a Budget) -> Arc<Self> {
        let (board, mode) = (potential.board, potential.mode);
        let root = |reach: Bitboard<N>| {
            Some(Root {
                reach,
                bound: potential.bound(&board.targets(mode.reversed()), reach.first()?)?,
                waste: 0,
            })
        };
        Arc::new(Self {
            roots: Mutex::new(roots(board, mode).into_iter().filter_map(root).collect()),
            level: Arc::new(RelaxedLevel::new(potential, budget).salted(salt)),
            solution: OnceLock::new(),
            memory: Mutex::new(budget.account()),
        })
    }

    /// The root with the least cost that is proved so far, and its place; `None` if the level has no solution.
    fn cheapest(&self) -> Option<(usize, Root<N>)> {
        (self.roots.lock().iter().copied().enumerate()).min_by_key(|(_, root)| root.cost())
    }

    pub(super) fn cost(&self) -> Option<i32> {
        self.cheapest().map(|(_, root)| root.cost())
    }

    /// The part of its cost that a search has proved.
    pub(super) fn waste(&self) -> u8 {
        self.cheapest().map_or(0, |(_, root)| root.waste)
    }

    /// Works for about `length` at raising the cost to `enough`. `true` if it has, or cannot.
    pub(super) fn advance(
        &self,
        tables: &SharedTables<N>,
        relaxation: &mut VanishingRelaxation<'a, N>,
        enough: i32,
        length: Work,
    ) -> Result<bool, Limit> {
        let boxes = tables.board().targets(self.level.potential.mode.reversed());
        let (until, mut meter) = (relaxation.work() + length, tables.budget.meter());
        while let Some((at, root)) = self.cheapest()
            && root.waste < HOPELESS
            && root.cost() < enough
        {
            let left = until - relaxation.work();
            match relaxation.judge(&boxes, &root.reach, root.waste, left, &mut meter)? {
                Some(known) if known.least > root.waste => {
                    let waste = &mut self.roots.lock()[at].waste;
                    *waste = known.least.max(*waste);
                }
                Some(_) => {
                    let events = relaxation.replay(boxes, root.reach)?;
                    (self.memory.lock()).take(events.capacity() * size_of::<Event<N>>())?;
                    _ = self.solution.set(events);
                    break;
                }
                None => return Ok(false),
            }
        }
        Ok(true)
    }
}
