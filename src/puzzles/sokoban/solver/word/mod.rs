//! The tuned path for levels whose interior fits one `u64`, such as Boxoban's. A level takes tens of
//! microseconds, so set-up counts as much as search: tables stay with the thread.

mod best_first;
mod board;
mod bound;
mod distances;

use std::cell::Cell;

pub(crate) use board::WordBoard;

use self::best_first::{Ending, Node, Plan};
use self::bound::{PermutationCosts, Permutations, Subsets};
use self::distances::{Distances, MAX_BOXES};
use super::switches::FREEZE;
use super::tables::Arena;
use super::{exhausted, fewest_moves};
use crate::family::{Goal, Outcome, Request};
use crate::puzzles::sokoban::level::Level;
use crate::search::{Budget, Limit};

/// Past this many expansions, a few milliseconds, the solvers that know more deadlocks do better.
/// Each box beyond four halves it, as it doubles their cost.
const MAX_EXPANSIONS: u32 = 20_000;

struct Tables {
    moves: fewest_moves::Tables<u64>,
    nodes: Arena<Node>,
    costs: PermutationCosts,
}

thread_local! {
    /// Taken for the length of a run, so one that panics leaves nothing half-used behind.
    static TABLES: Cell<Option<Box<Tables>>> = const { Cell::new(None) };
}

/// `None` if the level is too large, too crowded or too hard for this path.
pub(super) fn solve(
    level: &Level,
    request: &Request,
    budget: &Budget,
) -> Result<Option<Outcome>, Limit> {
    let Some(board) = WordBoard::new(level).filter(|board| board.boxes != 0) else {
        return Ok(None);
    };
    let mut tables = TABLES.take().unwrap_or_else(|| {
        Box::new(Tables {
            moves: fewest_moves::Tables::new(),
            nodes: Arena::new(),
            costs: [[[0; 32]; 4]; 256],
        })
    });
    let ending = search(&board, &mut tables, request, budget);
    TABLES.set(Some(tables));
    Ok(match ending? {
        Ending::Solved(pushes) => Some(Outcome::Solved {
            answer: board.lurd(&pushes),
            optimal: request.goal != Goal::Any,
        }),
        Ending::Exhausted => Some(exhausted()),
        Ending::TooHard => None,
    })
}

fn search(
    board: &WordBoard,
    tables: &mut Tables,
    request: &Request,
    budget: &Budget,
) -> Result<Ending, Limit> {
    let freeze = request.is_on(&FREEZE);
    if request.goal == Goal::MinMoves {
        let pushes = fewest_moves::search(board, &mut tables.moves, freeze, budget)?;
        return Ok(pushes.map_or(Ending::Exhausted, Ending::Solved));
    }
    let boxes = board.boxes.count_ones() as usize;
    if boxes > MAX_BOXES {
        return Ok(Ending::TooHard);
    }
    let plan = Plan {
        optimal: request.goal == Goal::MinPushes,
        freeze,
        max_expansions: MAX_EXPANSIONS >> boxes.saturating_sub(4),
    };
    let distances = Distances::new(board);
    let memory = (&mut tables.moves.box_sets, &mut tables.nodes);
    let ending = if boxes <= 4 {
        let bound = Permutations::new(board, &distances, &mut tables.costs);
        best_first::search(board, (bound, distances.start), memory, plan, budget)
    } else {
        best_first::search(
            board,
            (Subsets::new(&distances), distances.start),
            memory,
            plan,
            budget,
        )
    };
    tables.moves.box_sets.release();
    tables.nodes.release();
    ending
}
