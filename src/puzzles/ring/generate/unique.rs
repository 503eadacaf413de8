//! Changes a planted line until no other fills its board.

use rand_chacha::ChaCha8Rng;

use super::line::{Flip, Line};
use super::{Ends, Recipe};
use crate::family::{Goal, Instance, Outcome, Request};
use crate::puzzles::ring::board::{Board, Cell, Kind};
use crate::puzzles::ring::links::LinkSet;
use crate::puzzles::ring::verify;
use crate::search::Budget;

/// The expansions a cell that a proof of uniqueness may take before the board is made easier.
const PROOF_NODES_PER_CELL: u64 = 200;
/// One change is made for so many cells at which two solutions differ: fewer is quicker, but
/// leaves more holes.
const DIFFERENCES_PER_CHANGE: usize = 32;
/// Holes are filled again for so many passes over the board, or until so many cells have been
/// searched in all. More leaves fewer holes.
const REFILL_PASSES: usize = 40;
const REFILL_WORK: usize = 1_000_000;

/// An attempt ends after so many rounds of changes, and one more for each cell. That is over ten times
/// what a small board takes, unless its line can only slide a hole to and fro for ever.
const MAX_ROUNDS: usize = 300;

/// A line that alone fills its board, or `None` if this attempt stalls.
pub(super) fn line(recipe: &Recipe, random: &mut ChaCha8Rng) -> Option<Line> {
    let mut line = recipe.plant(random);
    for _ in 0..MAX_ROUNDS + recipe.grid.open.len() {
        trim_free_ends(recipe, &mut line);
        let disputed = disputed_cells(&recipe.marked(&line));
        if disputed.is_empty() {
            refill(recipe, &mut line, random);
            return Some(line);
        } else if !disturb(&mut line, &disputed, random) {
            line = recipe.plant(random);
        }
    }
    None
}

/// A free end with a second neighbour could join that instead, so the line is cut back to a dead end.
fn trim_free_ends(recipe: &Recipe, line: &mut Line) {
    let free_ends = match recipe.ends {
        _ if recipe.grid.kind == Kind::Cycle => 0,
        Ends::Free => 2,
        Ends::Start => 1,
        Ends::Both => 0,
    };
    let (mut board, mut cells) = (line.board(), line.cells());
    for _ in 0..free_ends {
        while let [.., before, end] = cells[..]
            && board.neighbours(end).count() > 1
        {
            line.toggle_all(&[before, end]);
            board.open[end] = false;
            cells.pop();
        }
        cells.reverse();
    }
}

/// In order, the cells at which two solutions differ; none if there is only one.
fn disputed_cells(board: &Board) -> Vec<Cell> {
    let budget = Budget::default().with_node_limit(PROOF_NODES_PER_CELL * board.open.len() as u64);
    let request = Request::new("auto", Goal::Unique);
    let Ok(Outcome::Uniqueness { answer, another }) = board.solve(&request, &budget) else {
        return board.open_cells().collect();
    };
    let Some(another) = another else {
        return Vec::new();
    };
    let links = |answer| LinkSet::along(&verify::replay(board, answer).unwrap_or_default());
    let (own, rival) = (links(&answer), links(&another));
    let disputed = own.iter(board.width).filter(|&link| !rival.contains(link));
    let mut cells: Vec<Cell> = disputed.flatten().collect();
    cells.sort_unstable();
    cells.dedup();
    cells
}

/// Moves or makes holes, at `disputed` cells if it can; `false` if the line is stuck.
fn disturb(line: &mut Line, disputed: &[Cell], random: &mut ChaCha8Rng) -> bool {
    let all = line.shuffled_squares(random);
    let mut near = all.clone();
    near.retain(|&square| {
        let mut corners = line.corners(square).into_iter();
        corners.any(|(cell, _)| disputed.binary_search(&cell).is_ok())
    });
    let (wanted, mut changes) = (disputed.len().div_ceil(DIFFERENCES_PER_CHANGE), 0);
    for (flip, squares) in [
        (Flip::Shrink, &near),
        (Flip::Slide, &near),
        (Flip::Shrink, &all),
    ] {
        for &square in squares {
            if changes < wanted && line.effect(square) == Some(flip) {
                line.flip(square);
                changes += 1;
            }
        }
    }
    changes > 0
}

/// Fills and moves holes wherever the line stays unique, toward the share that was asked for.
fn refill(recipe: &Recipe, line: &mut Line, random: &mut ChaCha8Rng) {
    let (mut length, mut trials) = (line.cells().len(), REFILL_WORK / recipe.grid.open.len());
    for _ in 0..REFILL_PASSES {
        for square in line.shuffled_squares(random) {
            let gain = match line.effect(square) {
                _ if trials == 0 || length + 2 > recipe.target_length() => return,
                Some(Flip::Grow) => 2,
                Some(Flip::Slide) => 0,
                _ => continue,
            };
            trials -= 1;
            line.flip(square);
            if disputed_cells(&recipe.marked(line)).is_empty() {
                length += gain;
            } else {
                line.flip(square);
            }
        }
    }
}
