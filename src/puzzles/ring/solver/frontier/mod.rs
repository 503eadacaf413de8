//! Counts solutions by a dynamic program that sweeps the board cell by cell.
//!
//! The state is how the pieces of line behind the frontier cross it. Cut in two, the frontier's
//! halves are almost independent, so the counts form a few dense matrices with a row for each word
//! of the half being swept. Finishing a cell then adds whole rows, and hashes only half words, of
//! which there are about the square root of the states. Only words that can arise are listed, so
//! holes and forced edges shrink the matrices.

mod gate;
mod plan;
mod planner;
mod table;
mod word;

use num_bigint::BigUint;

use super::refute::FreeEnds;
use crate::search::{Budget, Executor, Limit};
use gate::Gate;
pub(super) use gate::Gates;
use plan::{Band, Plan};
use planner::Planner;
use table::Table;

/// Each half has a plug for each of its columns, and one for the edge along the row.
const MAX_WIDTH: usize = 2 * (word::MAX_PLUGS - 1);
/// The most words to plan a step for. That takes some 20 ms, in which no limit is looked at, and
/// halves of equal size would by then need terabytes for their table.
const MAX_WORDS: usize = 400_000;
/// What the planner and two plans hold for a word, at most.
const BYTES_PER_WORD: usize = 320;
/// Planning for a word takes about as long as computing this many counts.
const WORK_PER_WORD: u64 = 40;

#[derive(Clone, Copy)]
enum Step {
    /// The gate, and the place of its first plug in the half.
    Cell(Gate, usize),
    /// The end of a half with this many columns.
    Turn(usize),
}

impl Step {
    fn all(gates: &Gates) -> impl Iterator<Item = Self> {
        let rows = gates.cells.chunks(gates.width);
        let halves = rows.flat_map(|row| <[_; 2]>::from(row.split_at(row.len() / 2)));
        halves.flat_map(|half| {
            let cells = half.iter().enumerate();
            let open = cells.filter_map(|(at, &gate)| Some(Self::Cell(gate?, at)));
            open.chain([Self::Turn(half.len())])
        })
    }

    fn plan(self, planner: &mut Planner) -> Plan {
        match self {
            Self::Cell(gate, at) => planner.finish_cell(gate, at),
            Self::Turn(last) => planner.turn(last),
        }
    }
}

/// A share of one step. Plans do not depend on counts, so the next is made meanwhile.
enum Task<'a> {
    Plan(Step, &'a mut Planner, &'a mut Option<Plan>),
    Fill(&'a Band, &'a mut [u64], bool),
}

/// The number of solutions, or `None` if the frontier is too wide or the work, in counts computed,
/// would pass `allowance`.
pub(super) fn count(
    gates: &Gates,
    free_ends: FreeEnds,
    mut allowance: u64,
    budget: &Budget,
) -> Result<Option<BigUint>, Limit> {
    if gates.width > MAX_WIDTH {
        return Ok(None);
    }
    Executor::with_pool(budget, |executor| {
        let (mut table, mut spare) = (Table::unit(budget)?, Table::unit(budget)?);
        let (mut planner, mut steps) = (Planner::new(free_ends), Step::all(gates));
        let mut upcoming = steps.next().map(|step| step.plan(&mut planner));
        while let Some(plan) = upcoming.take() {
            let words = planner.words();
            match allowance.checked_sub(plan.entries as u64 + words as u64 * WORK_PER_WORD) {
                Some(left) if words <= MAX_WORDS => allowance = left,
                _ => return Ok(None),
            }
            let mut planning = budget.account();
            planning.take(words * BYTES_PER_WORD)?;
            budget.spend(plan.entries as u64)?;
            let mut aside =
                (steps.next()).map(|step| Task::Plan(step, &mut planner, &mut upcoming));
            while advance(&table, &plan, &mut spare, aside.take(), executor, budget)? {
                spare.widen_from(&table)?;
                std::mem::swap(&mut table, &mut spare);
            }
            std::mem::swap(&mut table, &mut spare);
        }
        Ok(Some(table.sum()))
    })
}

/// Fills `new` from `old`, and says whether a count overflowed.
fn advance<'a>(
    old: &Table,
    plan: &'a Plan,
    new: &'a mut Table,
    aside: Option<Task<'a>>,
    executor: Executor,
    budget: &Budget,
) -> Result<bool, Limit> {
    let mut unclaimed = new.reshape(plan.entries, old.limbs)?;
    let fills = plan.bands.iter().filter_map(|band| {
        let out = unclaimed.split_off_mut(..band.rows * band.width * old.limbs)?;
        Some(Task::Fill(band, out, false))
    });
    let mut tasks: Vec<Task> = aside.into_iter().chain(fills).collect();
    let executor = if plan.is_small() {
        Executor::Sequential
    } else {
        executor
    };
    executor.each(&mut tasks, |(_, task)| {
        match task {
            Task::Plan(step, planner, plan) => **plan = Some(step.plan(planner)),
            Task::Fill(band, out, overflow) => *overflow = old.fill(plan, band, out),
        }
        budget.check()
    })?;
    Ok(tasks
        .iter()
        .any(|task| matches!(task, Task::Fill(.., true))))
}
