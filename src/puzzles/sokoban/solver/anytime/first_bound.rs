//! A lower bound that costs no search.
//!
//! The matching bound counts pushes. For moves, some walking can be added. Whichever box goes to
//! whichever goal, the pushes add up to the same displacement: the sum of the goals' coordinates less
//! that of the boxes'. The player makes those steps too, and yet ends beside a goal, so the walks
//! between the pushes must make up the difference.

use crate::bitboard::Cell;
use crate::puzzles::sokoban::solver::board::{Board, OnBoard, PlayMode};
use crate::puzzles::sokoban::solver::bounds::distances::Distances;
use crate::puzzles::sokoban::solver::bounds::matching::Matcher;
use crate::puzzles::sokoban::solver::optimizer::Objective;
use crate::search::{Budget, Limit};

/// Finds a size that no solution is below.
pub(super) struct FirstBound<'a>(pub(super) Objective, pub(super) &'a Budget);

impl OnBoard for FirstBound<'_> {
    type Output = Result<u64, Limit>;

    fn run<const N: usize>(self, board: &Board<N>) -> Self::Output {
        let Self(objective, budget) = self;
        let distances = Distances::new(board, PlayMode::Push, &board.goals, budget)?;
        let pushes = Matcher::new(&distances).load(&distances, &board.boxes);
        let walks = match objective {
            Objective::Moves => least_walk(board),
            Objective::Pushes => 0,
        };
        Ok(u64::from(pushes.unwrap_or(0).max(1)) + walks)
    }
}

fn least_walk<const N: usize>(board: &Board<N>) -> u64 {
    let stride = board.layout.stride;
    let place = |cell: Cell| [cell.index() / stride, cell.index() % stride].map(|at| at as i64);
    let sum = |cells: &[Cell], axis: usize| cells.iter().map(|&it| place(it)[axis]).sum::<i64>();
    let (goals, boxes) = (&board.layout.goals, &board.layout.boxes);
    let by_pushes =
        [0, 1].map(|axis| place(board.player)[axis] + sum(goals, axis) - sum(boxes, axis));
    let ends = board.beside(&board.goals) & (board.floor - board.goals);
    let walk = |end: Cell| {
        (0..2)
            .map(|axis| place(end)[axis].abs_diff(by_pushes[axis]))
            .sum()
    };
    ends.into_iter().map(walk).min().unwrap_or(0)
}
