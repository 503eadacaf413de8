//! The fewest moves, with a good answer and a proved bound at any limit.
//!
//! Reduction gives a first solution at once. An exact search then raises the bound from below, and
//! now and then hands over to beam searches of doubling width, which look for a shorter solution.
//! They take turns by counted work, so a run repeats exactly. The run ends when the exact search
//! finds a solution, or when its bound meets the length of the best one.

use super::ida_star::{self, Options};
use super::space::{Listed, Space};
use super::{beam, notation, patterns, reduce};
use crate::bitboard::Direction;
use crate::puzzles::tiles::board::Board;
use crate::search::{Budget, BudgetedVec, Limit, Meter, Problem, watched_astar};

/// Narrower beams seldom beat reduction.
const FIRST_WIDTH: usize = 8;
/// With this much credit, a millisecond's work, a beam starts even if it costs more.
const LONGEST_WAIT: i64 = 1 << 15;

/// The work of the exact search, in expansions of `ida-star`, that pays for one expansion of a beam,
/// which takes about as long as four of them. The likelier a proof is, the less time beams get.
fn beam_price(cells: usize) -> u64 {
    match cells {
        ..=16 => 64,
        17..=25 => 12,
        _ => 1,
    }
}

/// Why the exact search is stopped.
enum Stop {
    Limit(Limit),
    /// Its bound has met the best solution.
    Proved,
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

struct Anytime<'a> {
    board: &'a Board,
    budget: &'a Budget,
    best: BudgetedVec<'a, Direction>,
    /// No solution is shorter.
    bound: u64,
    /// The width of the next beam.
    width: usize,
    /// The work of the exact search, less the price of the beams so far.
    credit: i64,
}

/// A shortest solution of a solvable board. Shorter and shorter solutions, and higher and higher
/// bounds, are reported to `budget` on the way.
pub(super) fn solve(board: &Board, options: Options, budget: &Budget) -> Result<String, Limit> {
    let space = Space::<Listed>::new(board, true);
    let mut anytime = Anytime {
        board,
        budget,
        best: BudgetedVec::new(budget),
        bound: 0,
        width: FIRST_WIDTH,
        credit: 0,
    };
    anytime.raise(space.bound(&space.start()).map_or(0, u64::from));
    anytime.keep(reduce::solve(board, budget)?, "reduce");
    let cells = board.shape.cells() as u64;
    let (name, found) = if board.shape.cells() <= patterns::MAX_CELLS {
        let watch = |bound, work, meter: &mut Meter| anytime.take_turn(bound, work, meter);
        ("ida-star", ida_star::solve(board, options, budget, watch))
    } else {
        // Each successor's bound looks at every cell.
        let watch = |bound, meter: &mut Meter| anytime.take_turn(bound, cells, meter);
        let found = watched_astar(&space, 1.0, budget, watch);
        let moves = found.map(|path| path.expect("the board is solvable").moves);
        ("astar", moves)
    };
    match found {
        Ok(steps) => {
            budget.report_found_by(name);
            return Ok(notation(&steps));
        }
        Err(Stop::Proved) => {}
        // The beams can go on in the memory that the exact search has left behind.
        Err(Stop::Limit(Limit::Memory)) => {
            while !anytime.is_proved() {
                anytime.shorten(&mut budget.meter())?;
            }
        }
        Err(Stop::Limit(limit)) => return Err(limit),
    }
    Ok(notation(&anytime.best))
}

impl<'a> Anytime<'a> {
    fn is_proved(&self) -> bool {
        debug_assert!(self.bound <= self.best.len() as u64);
        self.bound == self.best.len() as u64
    }

    fn raise(&mut self, bound: u64) {
        if bound > self.bound {
            self.bound = bound;
            self.budget.report_lower_bound(bound);
        }
    }

    fn keep(&mut self, steps: BudgetedVec<'a, Direction>, found_by: &'static str) {
        (self.budget).report_solution(notation(&steps), steps.len() as u64);
        self.budget.report_found_by(found_by);
        self.best = steps;
    }

    /// Hears that the exact search has proved `bound` and done `work` more, and runs a beam if it
    /// is due.
    fn take_turn(&mut self, bound: u64, work: u64, meter: &mut Meter) -> Result<(), Stop> {
        self.raise(bound);
        self.credit += work as i64;
        let price = beam_price(self.board.shape.cells());
        // A beam expands about its width for each move of the solution.
        let cost = (price * self.width as u64 * self.best.len() as u64) as i64;
        // A small board is often solved before a beam would end. On a large one it is the reverse.
        if self.credit >= cost.min(LONGEST_WAIT) && !self.is_proved() {
            self.credit -= cost;
            match self.shorten(meter) {
                // The same width is tried again after the exact search's next turn.
                Ok(()) | Err(Limit::Memory) => {}
                Err(limit) => return Err(limit.into()),
            }
        }
        if self.is_proved() {
            return Err(Stop::Proved);
        }
        Ok(())
    }

    /// Runs the next beam.
    fn shorten(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        let steps = beam::solve(self.board, self.width, self.budget, meter)?;
        self.width *= 2;
        if steps.len() < self.best.len() {
            self.keep(steps, "beam");
        }
        Ok(())
    }
}
