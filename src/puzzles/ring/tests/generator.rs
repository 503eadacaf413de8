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
            let board = generated(&recipe, width as u64);
            assert_eq!(board, generated(&recipe, width as u64));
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
            let board = generated(&recipe, seed);
            assert_eq!(exhaustive_count(&board), 1, "{}", board.plain());
        }
    }
}

/// The first board that `generate ring` prints for these options.
fn printed(options: &str, seed: u64) -> Result<String, String> {
    let pairs = options.split(' ').filter_map(|pair| pair.split_once('='));
    let pairs = pairs.map(|(key, value)| (key, value.as_ref()));
    let generator = super::super::generate::GENERATOR.configure(pairs, &Rules::default())?;
    let mut random = seeded(seed);
    random.set_stream(1);
    generator.instance(1, &mut random)
}

#[test]
fn a_line_that_cannot_be_made_unique_is_given_up_for_another() {
    let board = read(&printed("size=6 ends=both unique=on", 9).unwrap()).unwrap();
    assert_eq!(exhaustive_count(&board), 1);
}

#[test]
fn a_zip_has_the_clues_that_were_asked_for() {
    let board = read(&printed("kind=zip size=7 waypoints=12 walls=5", 1).unwrap()).unwrap();
    assert_eq!((board.via.len(), board.walls.iter(7).count()), (12, 5));
    assert!(board.numbered && !board.open.contains(&false));
    assert!(matches!(auto(&board, Goal::Any), Outcome::Solved { .. }));
}

#[test]
fn a_unique_zip_can_spare_no_clue() {
    for seed in 0..12 {
        let mut recipe = zip_recipe(2 + seed % 4, 2 + seed % 3, seed / 4 * 2, true);
        recipe.hole_percent = (seed % 2 * 10) as f64;
        let board = generated(&recipe, seed as u64);
        assert_eq!(exhaustive_count(&board), 1, "{}", board.plain());
        for at in 1..board.via.len() - 1 {
            let mut looser = board.clone();
            looser.via.remove(at);
            assert!(exhaustive_count(&looser) > 1, "{}", board.plain());
        }
        for wall in board.walls.iter(board.width) {
            let mut looser = board.clone();
            looser.walls.remove(wall);
            assert!(exhaustive_count(&looser) > 1, "{}", board.plain());
        }
    }
}

#[test]
fn a_loop_is_the_same_as_rows_and_as_an_address() {
    let options = "kind=cycle width=7 height=4 holes=20";
    let address = printed(&format!("{options} format=puzzlink"), 3).unwrap();
    assert!(address.contains("\nhttps://puzz.link/p?simpleloop/7/4/"));
    assert_eq!(read(&address), read(&printed(options, 3).unwrap()));
}

#[test]
fn options_that_do_not_fit_are_refused() {
    for (options, cause) in [
        ("walls=3", "--kind zip"),
        ("format=puzzlink", "--kind cycle"),
        ("kind=zip size=3 waypoints=10", "9 open cells"),
        ("kind=zip size=3 walls=5", "4 walls"),
        ("kind=zip size=100 unique=on", "cells"),
    ] {
        let error = printed(options, 0).unwrap_err();
        assert!(error.contains(cause), "{options}: {error}");
    }
}
