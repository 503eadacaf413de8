//! Iterations of rising length with one set of tables, from whichever end of the puzzle is easier.
//!
//! A solution read backward leads from the goal to the start, so either search gives the same bounds.
//! But one of them often needs several times fewer expansions, and then does so at every length.
//! Hence both take turns on some short iterations, and the first to finish those goes on alone.

use std::ops::ControlFlow;

use super::iteration::{Advance, Iteration};
use crate::bitboard::Direction;
use crate::search::{Budget, Limit};

/// An iteration of so many expansions tells which search is the quicker.
const DECISIVE_EXPANSIONS: u64 = if cfg!(test) { 1 << 8 } else { 1 << 18 };

/// The way that a search goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Forward,
    /// From the goal to the start.
    Backward,
}

struct Search<'a> {
    way: Way,
    iteration: Box<dyn Iteration + 'a>,
    /// In this iteration.
    expanded: u64,
}

pub(super) struct Deepening<'a> {
    searches: Vec<Search<'a>>,
    weight: f64,
    /// The length of the iteration in hand.
    length: usize,
    /// No solution is shorter. It has the parity of every solution.
    pub(super) bound: usize,
}

impl<'a> Deepening<'a> {
    /// `bound` is what earlier searches have proved.
    pub(super) fn new(
        ways: Vec<(Way, Box<dyn Iteration + 'a>)>,
        bound: usize,
        weight: f64,
    ) -> Self {
        let length = ways.iter().map(|(_, it)| it.bound()).fold(0, usize::max);
        let search = |(way, iteration)| Search {
            way,
            iteration,
            expanded: 0,
        };
        let mut deepening = Self {
            searches: ways.into_iter().map(search).collect(),
            weight,
            length,
            bound,
        };
        deepening.restart();
        deepening
    }

    fn restart(&mut self) {
        self.bound = self.bound.max(self.length);
        if self.searches.len() == 1 {
            self.length = self.bound;
        }
        for search in &mut self.searches {
            search.iteration.restart(self.length, self.weight);
            search.expanded = 0;
        }
    }

    /// Searches for a moment. Returns the number of expansions, or else a solution.
    pub(super) fn advance(
        &mut self,
        budget: &Budget,
    ) -> Result<ControlFlow<Vec<Direction>, u64>, Limit> {
        let search = self
            .searches
            .iter_mut()
            .min_by_key(|search| search.expanded);
        let search = search.expect("one search always remains");
        let way = search.way;
        Ok(match search.iteration.advance(budget)? {
            Advance::Expanded(count) => {
                search.expanded += count;
                ControlFlow::Continue(count)
            }
            Advance::Solved(steps) if way == Way::Forward => ControlFlow::Break(steps),
            Advance::Solved(steps) => {
                ControlFlow::Break(steps.into_iter().rev().map(Direction::opposite).collect())
            }
            Advance::Exhausted => {
                if search.expanded >= DECISIVE_EXPANSIONS {
                    self.searches.retain(|search| search.way == way);
                }
                self.length += 2;
                self.restart();
                ControlFlow::Continue(0)
            }
        })
    }
}
