//! The two bit-parallel searches.
//!
//! A breadth-first wave crosses a block as a diagonal, so it uses at most 8 bits of a word. Ordering
//! by detours (Hadlock) does better. Every step leads one nearer to the princess or one farther, a
//! transporter's included, so a route with `k` steps away takes the start's distance plus `2k`.
//! All that steps towards her reach has the same `k`, and can be flooded in any order, a whole block
//! at a time.

use super::super::board::Board;
use super::blocks::{Flood, LEFT_COLUMN, List, Steps};
use super::{too_late, walled_off};
use crate::family::Outcome;
use crate::search::{Budget, Limit};

pub(super) fn by_steps(board: &Board, budget: &Budget) -> Result<Outcome, Limit> {
    let (mut flood, mut meter) = (Flood::new(board, budget)?, budget.meter());
    let mut wave = List::new();
    for _ in 0..board.time {
        std::mem::swap(&mut wave, &mut flood.fresh);
        for (block, squares) in wave.drain(..) {
            meter.expand()?;
            flood.step(block as usize, [squares; 4])?;
        }
        meter.generate(flood.fresh.len());
        if flood.has_arrived() {
            return flood.route(budget);
        }
        if flood.fresh.is_empty() {
            return Ok(walled_off());
        }
    }
    Ok(too_late(board))
}

/// The squares of a block from which each direction leads towards the princess.
#[inline]
fn towards(board: &Board, block: u32) -> Steps {
    let (stride, span) = (board.layers.stride as u32, board.layers.span as u32);
    let within = if block < span { block } else { block - span };
    let row = i32::from(board.princess.row) - 8 * (within / stride - 1) as i32;
    let column = i32::from(board.princess.column) - 8 * (within % stride) as i32;
    let above = |row: i32| !u64::MAX.unbounded_shl(8 * row.clamp(0, 8) as u32);
    let left_of = |column: i32| ((1 << column.clamp(0, 8)) - 1) * LEFT_COLUMN;
    [
        !above(row + 1),
        above(row),
        !left_of(column + 1),
        left_of(column),
    ]
}

pub(super) fn by_detours(board: &Board, budget: &Budget) -> Result<Outcome, Limit> {
    let (mut flood, mut meter) = (Flood::new(board, budget)?, budget.meter());
    let mut flooded = List::new();
    for _ in (u64::from(board.start.distance(board.princess))..=board.time).step_by(2) {
        // Depth first, so that an open maze is crossed without being filled.
        while let Some((block, mut all)) = flood.fresh.pop() {
            if flood.has_arrived() {
                break;
            }
            meter.expand()?;
            let (nearer, block, mut new) = (towards(board, block), block as usize, all);
            while new != 0 {
                new = flood.step_within(block, nearer.map(|from| from & new))?;
                all |= new;
            }
            flood.step_out(block, nearer.map(|from| from & all))?;
            flood.list(Some(&mut flooded), block, all)?;
        }
        if flood.has_arrived() {
            return flood.route(budget);
        }
        meter.generate(flooded.len());
        for (block, squares) in flooded.drain(..) {
            meter.expand()?;
            // The steps towards her find nothing new, so they need no masking.
            flood.step(block as usize, [squares; 4])?;
        }
        if flood.fresh.is_empty() {
            return Ok(walled_off());
        }
    }
    Ok(too_late(board))
}
