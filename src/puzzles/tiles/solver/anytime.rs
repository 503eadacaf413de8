//! The fewest moves, with a good answer and a proved bound at any limit.
//!
//! Reduction gives a first solution at once. An exact search then raises the bound from below, and
//! now and then hands over to beam searches of doubling width, which look for a shorter solution.
//! They take turns by counted work, so a run repeats exactly. The run ends when the exact search
//! finds a solution, or when its bound meets the length of the best one. The latter spares it its
//! last iteration, which would take longer than all the others together.

use super::exact::{self, Options};
use super::space::{self, Listed, Space};
use super::{notation, reduce, short};
use crate::bitboard::Direction;
use crate::puzzles::tiles::board::Board;
use crate::search::{Budget, BudgetedVec, Limit, Meter, watched_astar};

/// Narrower beams seldom beat reduction.
const FIRST_WIDTH: usize = 8;
/// With this much credit, a millisecond's work, a beam starts even if it costs more.
const LONGEST_WAIT: i64 = 1 << 15;
/// Up to this many cells, a proof is within reach. So from this width on, each beam that gains
/// nothing doubles the price of the next.
const PROVABLE_CELLS: usize = 25;
const PATIENT_WIDTH: usize = 1 << 17;
/// The lengths of the stretches that are solved again, in turn, and how much narrower their beams
/// are than that on the whole board.
const STRETCHES: [usize; 3] = [32, 64, 128];
const STRETCH_NARROWING: usize = 4;

/// The credit that an expansion of `ida-star` earns.
const EARNED: u64 = 4;

/// The credit that pays for one expansion of a beam, which takes about as long as three of
/// `ida-star`. The likelier a proof is, the less time beams get.
fn beam_price(cells: usize) -> u64 {
    match cells {
        ..=16 => 64 * EARNED,
        17..=PROVABLE_CELLS => 5 * EARNED,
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
    /// Whether a guided beam found it, which leaves no stretch worth solving again.
    is_polished: bool,
    /// No solution is shorter.
    bound: u64,
    /// The width of the next beam, and the price of each of its expansions.
    width: usize,
    price: u64,
    /// What the exact search has earned, less the price of the beams so far.
    credit: i64,
}

/// A shortest solution of a solvable board. Shorter and shorter solutions, and higher and higher
/// bounds, are reported to `budget` on the way. `known` is a solution to begin with.
pub(super) fn solve(
    board: &Board,
    known: Option<&[Direction]>,
    options: Options,
    budget: &Budget,
) -> Result<String, Limit> {
    let mut anytime = Anytime {
        board,
        budget,
        best: BudgetedVec::new(budget),
        is_polished: false,
        bound: 0,
        width: FIRST_WIDTH,
        price: beam_price(board.shape.cells()),
        credit: 0,
    };
    anytime.raise(space::bound(board));
    if let Some(known) = known {
        (known.iter()).try_for_each(|&step| reduce::record(&mut anytime.best, step))?;
        if anytime.best.len() < known.len() {
            anytime.report("stretches");
        }
    }
    let reduced = reduce::solve(board, budget)?;
    if known.is_none() || reduced.len() < anytime.best.len() {
        anytime.best = reduced;
        anytime.report("reduce");
    }
    let cells = board.shape.cells() as u64;
    let (name, found) = if board.shape.cells() <= exact::MAX_CELLS {
        let watch = |bound, work| anytime.take_turn(bound, EARNED * work);
        ("ida-star", exact::solve(board, options, budget, watch))
    } else {
        // Each successor's bound looks at every cell.
        let watch = |bound, _: &mut Meter| anytime.take_turn(bound, cells);
        let found = watched_astar(&Space::<Listed>::new(board, true), 1.0, budget, watch);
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
                anytime.shorten()?;
            }
        }
        Err(Stop::Limit(limit)) => return Err(limit),
    }
    Ok(notation(&anytime.best))
}

impl Anytime<'_> {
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

    fn report(&self, found_by: &'static str) {
        (self.budget).report_solution(notation(&self.best), self.best.len() as u64);
        self.budget.report_found_by(found_by);
    }

    /// Hears that the exact search has proved `bound` and earned `credit`, and runs a beam if it
    /// is due.
    fn take_turn(&mut self, bound: u64, credit: u64) -> Result<(), Stop> {
        self.raise(bound);
        self.credit += credit as i64;
        // A beam expands about its width for each move of the solution.
        let cost = self.price as f64 * self.width as f64 * self.best.len() as f64;
        // A small board is often solved before a beam would end. On a large one it is the reverse.
        let is_provable = self.board.shape.cells() <= PROVABLE_CELLS;
        let due = if is_provable {
            cost as i64
        } else {
            LONGEST_WAIT.min(cost as i64)
        };
        if self.credit >= due && !self.is_proved() {
            self.credit -= cost as i64;
            let before = self.best.len();
            match self.shorten() {
                // The same width is tried again after the exact search's next turn.
                Ok(()) | Err(Limit::Memory) => {}
                Err(limit) => return Err(limit.into()),
            }
            if is_provable && self.width > PATIENT_WIDTH && self.best.len() == before {
                self.price *= 2;
            }
        }
        if self.is_proved() {
            return Err(Stop::Proved);
        }
        Ok(())
    }

    /// Runs the next beam, and then goes through the stretches of the best solution.
    fn shorten(&mut self) -> Result<(), Limit> {
        let (board, width, budget) = (self.board, self.width, self.budget);
        if let Some(steps) = short::solve(board, width, self.best.len(), budget)? {
            (self.best, self.is_polished) = (steps, short::has_network(board.shape));
            self.report("beam");
        }
        self.width *= 2;
        if self.is_polished || self.is_proved() {
            return Ok(());
        }
        let (before, length) = (
            self.best.len(),
            STRETCHES[width.ilog2() as usize % STRETCHES.len()],
        );
        let ending = short::shorten_stretches(
            board,
            &mut self.best,
            length,
            width / STRETCH_NARROWING,
            budget,
        );
        if self.best.len() < before {
            self.report("stretches");
        }
        ending
    }
}
