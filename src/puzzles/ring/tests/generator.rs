//! Generated boards are what was asked for.

use super::*;

#[test]
fn planted_boards_are_solvable_and_have_their_share_of_holes() {
    let shapes = [
        (2, 2, 0),
        (3, 3, 0),
        (2, 9, 10),
        (7, 7, 0),
        (9, 12, 3),
        (20, 20, 14),
        (15, 14, 60),
    ];
    for (width, height, percent) in shapes {
        for recipe in recipes(width, height, percent as f64, false) {
            let board = recipe.board(&mut seeded(width as u64));
            assert_eq!(board, recipe.board(&mut seeded(width as u64)));
            let holes = board.open.iter().filter(|&&open| !open).count();
            let wanted = (width * height * percent + 50) / 100;
            let slack = usize::from(board.kind == Kind::Cycle);
            assert!(holes.abs_diff(wanted) <= slack, "{}", board.plain());
            assert!(matches!(auto(&board, Goal::Any), Outcome::Solved { .. }));
        }
    }
}

#[test]
fn unique_boards_have_one_solution() {
    for seed in 0..10 {
        for recipe in recipes(5, 2 + seed as usize % 5, 0.0, true) {
            let board = recipe.board(&mut seeded(seed));
            assert_eq!(exhaustive_count(&board), 1, "{}", board.plain());
        }
    }
}
