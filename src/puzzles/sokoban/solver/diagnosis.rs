//! What can be seen of a level without a search: its dead squares, and why it is unsolvable if the cause
//! is a simple one.

use super::board::{Board, Layout, OnBoard, PlayMode};
use super::bounds::distances::Distances;
use super::bounds::matching::Matcher;
use super::deadlocks::frozen;
use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::level::Level;
use crate::search::Budget;

/// The squares of the floor from which a box could reach no goal even if it were alone, row by row.
pub(crate) fn dead_squares(level: &Level) -> Vec<usize> {
    struct Dead<'a>(&'a Level);

    impl OnBoard for Dead<'_> {
        type Output = Vec<usize>;
        const WIDTHS: &'static [usize] = &[4, 32, 1024];

        fn run<const N: usize>(self, board: &Board<N>) -> Vec<usize> {
            let dead = (board.floor - *board.live(PlayMode::Push)).into_iter();
            dead.map(|cell| board.layout.square(self.0, cell)).collect()
        }
    }

    // The boxes do not matter here. With one on each goal and one more, any level has a layout.
    let mut level = level.clone();
    (level.squares.iter_mut()).for_each(|square| square.has_box = square.goal);
    level.squares[level.player].has_box = true;
    let layout = Layout::new(&level).expect("a box is inside, and none is stranded");
    layout.dispatch(Dead(&level))
}

/// A reason why `level` has no solution, if there is one that a person can check on the board. Squares
/// are named by row and column, from 1.
pub(crate) fn simple_cause(level: &Level, budget: &Budget) -> Option<String> {
    Layout::new(level).map_or_else(Some, |layout| layout.dispatch(Cause(level, budget)))
}

struct Cause<'a>(&'a Level, &'a Budget);

impl OnBoard for Cause<'_> {
    type Output = Option<String>;
    const WIDTHS: &'static [usize] = &[4, 32, 1024];

    fn run<const N: usize>(self, board: &Board<N>) -> Option<String> {
        let Self(level, budget) = self;
        let place = |cell: Cell| {
            let at = board.layout.square(level, cell);
            format!("{},{}", at / level.width + 1, at % level.width + 1)
        };
        let first = |cells: Bitboard<N>| cells.first().map(place);
        if let Some(at) = first(board.boxes - *board.live(PlayMode::Push)) {
            return Some(format!("the box at {at} can reach no goal"));
        }
        if let Some(at) = first(frozen(board, PlayMode::Push, &board.boxes) - board.goals) {
            return Some(format!("the box at {at} is stuck off the goals"));
        }
        if let Some(at) = first(board.goals - *board.live(PlayMode::Pull)) {
            return Some(format!("no box can reach the goal at {at}"));
        }
        let reach = board.reach(&board.boxes, board.player);
        let movable = board.movable(PlayMode::Push, &board.boxes, &reach);
        if movable.iter().all(Bitboard::is_empty) {
            return Some(
                "the player has no first push that keeps its box off the dead squares".to_owned(),
            );
        }
        let distances = Distances::new(board, PlayMode::Push, &board.goals, budget).ok()?;
        let is_matched = Matcher::new(&distances)
            .load(&distances, &board.boxes)
            .is_some();
        (!is_matched).then(|| "the boxes cannot each reach a goal of their own".to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::family::{Goal, Instance, Outcome, Request};

    #[test]
    fn every_search_names_a_simple_cause() {
        for (text, cause) in [
            (
                "######|#$  .#|#  @ #|######",
                "the box at 2,2 can reach no goal",
            ),
            (
                "#######|# $$..#|#@    #|#######",
                "the box at 2,3 is stuck off the goals",
            ),
            (
                "8#|#@$ $ .#|#      #|#.     #|8#",
                "no box can reach the goal at 4,2",
            ),
            (
                "8#|#@$ $ .#|#      #|# $ .. #|#      #|8#",
                "the boxes cannot each reach a goal of their own",
            ),
            (
                "#####|#@* #|#####",
                "the player has no first push that keeps its box off the dead squares",
            ),
            (
                "########|#@$.#$.#|########",
                "the player can never reach the box at 2,6",
            ),
        ] {
            let level = Level::from_text(text).with_must_push(true);
            for (algorithm, goal) in [
                ("auto", Goal::Any),
                ("auto", Goal::MinMoves),
                ("bfs", Goal::MinPushes),
            ] {
                let outcome = level.solve(&Request::new(algorithm, goal), &Budget::default());
                assert_eq!(outcome, Ok(Outcome::Unsolvable(cause.to_owned())), "{text}");
            }
        }
    }
}
