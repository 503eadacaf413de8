use std::collections::{HashMap, VecDeque};

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::bitboard::Bitboard;
use crate::puzzles::sokoban::level::Level;
use crate::puzzles::sokoban::solver::board::tests::{random_board, steps};
use crate::puzzles::sokoban::solver::board::{Board, Layout, PlayMode, Position, Router};
use crate::puzzles::sokoban::solver::bounds::distances::Distances;
use crate::puzzles::sokoban::solver::bounds::matching::{Matcher, SavedMatchings};
use crate::puzzles::sokoban::solver::tests::drawn_in;
use crate::search::Budget;

const ALL_TESTS: Tests = Tests {
    freeze: true,
    corrals: true,
    walled_in: true,
    unmatched: true,
    patterns: true,
    first_allowance: 48,
};

/// Every position from which a search in `mode` can finish, with its distance.
fn winnable(board: &Board<4>, mode: PlayMode) -> HashMap<Position<4>, u32> {
    let mut queue: VecDeque<_> = match mode {
        PlayMode::Push => board
            .regions(board.floor - board.goals)
            .map(|region| Position::new(board.goals, &region))
            .collect(),
        PlayMode::Pull => [board.position(board.boxes, board.player)].into(),
    };
    let mut distances: HashMap<_, _> = queue.iter().map(|&end| (end, 0)).collect();
    while let Some(position) = queue.pop_front() {
        let distance = distances[&position] + 1;
        for (_, _, next) in steps(board, mode.reversed(), &position) {
            distances.entry(next).or_insert_with(|| {
                queue.push_back(next);
                distance
            });
        }
    }
    distances
}

fn sorted(winnable: &HashMap<Position<4>, u32>) -> Vec<Position<4>> {
    let mut positions: Vec<_> = winnable.keys().copied().collect();
    positions.sort_by_cached_key(|at| (at.boxes.into_iter().collect::<Vec<_>>(), at.player));
    positions
}

#[test]
fn no_test_rejects_a_winnable_position_and_most_dead_ones_are_caught() {
    let (mut dead, mut caught) = (0, 0);
    for (seed, mode) in (0..120).flat_map(|seed| PlayMode::BOTH.map(|mode| (seed, mode))) {
        let board = random_board(seed, 7, 3 + seed as usize % 3);
        let (budget, learnt) = (Budget::default(), LearntDeadlocks::default());
        let mut detector = Detector::new(&board, mode, ALL_TESTS, &learnt, &budget);
        let winnable = winnable(&board, mode);
        for position in sorted(&winnable) {
            for (_, to, next) in steps(&board, mode, &position) {
                let reach = board.reach(&next.boxes, next.player);
                let rejected = !board.live(mode).contains(to)
                    || detector.is_plainly_dead(&next.boxes, next.player, to)
                    || detector.is_dead(&next.boxes, &reach, to).unwrap();
                assert!(
                    !(rejected && winnable.contains_key(&next)),
                    "seed {seed}, {mode:?}"
                );
                dead += u32::from(!winnable.contains_key(&next));
                caught += u32::from(rejected);
            }
        }
    }
    assert!(caught > 1000 && caught * 2 > dead, "{caught} of {dead}");
}

#[test]
fn the_board_drawn_for_the_matching_test_is_dead_by_it() {
    let drawn = drawn_in(include_str!("unmatched.rs"));
    let mended =
        Level::from_text("#############|#@          #|# $ .# $ $..#|#           #|#############");
    for (level, is_dead) in [(drawn, true), (mended, false)] {
        let board = Board::<4>::new(Layout::new(&level).unwrap());
        let mut test = unmatched::Unmatched::new(&board, PlayMode::Push);
        let mut router = Router::new(&board);
        let mut ask = |_| test.is_dead(&board.boxes, &Bitboard::EMPTY, &mut router, &mut 0);
        assert_eq!((0..10).any(&mut ask), is_dead, "{}", level.plain());
    }
}

#[test]
fn the_board_drawn_for_the_walled_in_test_is_dead_by_it_and_by_no_simpler_one() {
    let level = drawn_in(include_str!("walled_in.rs"));
    let board = Board::<4>::new(Layout::new(&level).unwrap());
    let frozen = freeze::frozen(&board, PlayMode::Push, &board.boxes);
    assert_eq!(frozen, board.boxes & board.goals);
    assert!(board.boxes.is_subset(board.live(PlayMode::Push)));
    let reach = board.reach(&board.boxes, board.player);
    let mut test = walled_in::WalledIn::new(&board, PlayMode::Push);
    let mut extended = frozen;
    assert!(!test.extend(&board.boxes, &mut extended));
    assert!(test.is_dead(&board.boxes, &reach, &frozen));
}

#[test]
fn the_boards_drawn_for_freezing_and_corrals_are_dead_by_those_tests_alone() {
    let is_dead = |source, freeze, corrals| {
        let board = Board::<4>::new(Layout::new(&drawn_in(source)).unwrap());
        assert!(board.boxes.is_subset(board.live(PlayMode::Push)));
        let (budget, learnt) = (Budget::default(), LearntDeadlocks::default());
        let tests = Tests {
            freeze,
            corrals,
            ..ALL_TESTS
        };
        let mut detector = Detector::new(&board, PlayMode::Push, tests, &learnt, &budget);
        let (reach, moved) = (
            board.reach(&board.boxes, board.player),
            board.layout.boxes[0],
        );
        detector.is_dead(&board.boxes, &reach, moved).unwrap()
    };
    let (freeze, corral) = (include_str!("freeze.rs"), include_str!("corral.rs"));
    assert!(is_dead(freeze, true, false) && !is_dead(freeze, false, false));
    assert!(is_dead(corral, true, true) && !is_dead(corral, true, false));
}

#[test]
fn the_board_drawn_for_pi_corrals_has_one_box_to_push() {
    let board = Board::<4>::new(Layout::new(&drawn_in(include_str!("pi_corral.rs"))).unwrap());
    let worth = boxes_to_push(
        &board,
        &board.boxes,
        &board.reach(&board.boxes, board.player),
    );
    assert_eq!(worth, Bitboard::of(board.layout.boxes[0]));
}

#[test]
fn pi_corrals_keep_a_solution_with_the_fewest_pushes() {
    let mut pruned = 0;
    for seed in 0..200 {
        let board = random_board(seed, 7, 3 + seed as usize % 3);
        let winnable = winnable(&board, PlayMode::Push);
        for (position, &distance) in winnable.iter().filter(|(_, distance)| **distance > 0) {
            let worth = boxes_to_push(
                &board,
                &position.boxes,
                &board.reach(&position.boxes, position.player),
            );
            pruned += u32::from(worth != position.boxes);
            let mut kept = steps(&board, PlayMode::Push, position)
                .into_iter()
                .filter(|step| worth.contains(step.0));
            assert!(
                kept.any(|step| winnable.get(&step.2) == Some(&(distance - 1))),
                "seed {seed}"
            );
        }
    }
    assert!(pruned > 100);
}

#[test]
fn the_matching_bound_never_overestimates_and_its_updates_equal_a_fresh_start() {
    for (seed, mode) in (0..60).flat_map(|seed| PlayMode::BOTH.map(|mode| (seed, mode))) {
        let (board, budget) = (random_board(seed, 7, 4), Budget::default());
        let distances = Distances::new(&board, mode, &board.targets(mode), &budget).unwrap();
        let fresh = |boxes: &Bitboard<4>| Matcher::new(&distances).load(&distances, boxes);
        let mut matcher = Matcher::new(&distances);
        let winnable = winnable(&board, mode);
        for position in sorted(&winnable) {
            let bound = matcher.load(&distances, &position.boxes);
            assert_eq!(bound, fresh(&position.boxes));
            assert!(bound.unwrap() <= winnable[&position]);
            for (from, to, next) in steps(&board, mode, &position) {
                matcher.lift(&distances, from);
                assert_eq!(
                    matcher.bound_at(&distances, to),
                    fresh(&next.boxes),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn a_matching_that_is_shifted_along_a_walk_equals_a_fresh_one() {
    let (mut unmatched, mut raised) = (0, 0);
    for (seed, mode) in (0..200).flat_map(|seed| PlayMode::BOTH.map(|mode| (seed, mode))) {
        let (board, budget) = (random_board(seed, 9, 6), Budget::default());
        let distances = Distances::new(&board, mode, &board.targets(mode), &budget).unwrap();
        let (mut matcher, mut memory) = (Matcher::new(&distances), budget.account());
        let mut boxes = board.targets(mode);
        let mut bound = matcher.load(&distances, &boxes).unwrap() as i32;
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        for _ in 0..40 {
            let mut saved = SavedMatchings::default();
            matcher.save(&mut saved, &mut memory).unwrap();
            let from = boxes.into_iter().choose(&mut random).unwrap();
            let to = (board.floor - boxes)
                .into_iter()
                .choose(&mut random)
                .unwrap();
            let [old, new] = [from, to].map(|cell| matcher.potential(&distances, cell));
            let next = boxes.without(from).with(to);
            let fresh = Matcher::new(&distances).load(&distances, &next);
            let shifted = matcher.shift(&distances, (from, to), bound);
            assert_eq!(shifted, fresh.map(|it| it as i32), "seed {seed}");
            if let Some(shifted) = shifted {
                assert!(shifted >= bound + new - old, "seed {seed}");
                raised += u32::from(shifted > bound + new - old);
                (boxes, bound) = (next, shifted);
            } else {
                unmatched += 1;
                matcher.restore(&saved, 0, &boxes);
            }
        }
    }
    assert!(unmatched > 100 && raised > 100, "{unmatched} {raised}");
}

#[test]
fn what_frozen_boxes_freeze_in_turn_never_moves_in_a_solution() {
    let mut extended = 0;
    for (seed, mode) in (0..120).flat_map(|seed| PlayMode::BOTH.map(|mode| (seed, mode))) {
        let board = random_board(seed, 7, 3 + seed as usize % 3);
        let mut test = walled_in::WalledIn::new(&board, mode);
        let winnable = winnable(&board, mode);
        for position in sorted(&winnable) {
            let plain = freeze::frozen(&board, mode, &position.boxes);
            let mut frozen = plain;
            assert!(test.extend(&position.boxes, &mut frozen), "seed {seed}");
            extended += u32::from(frozen != plain);
            for (from, _, next) in steps(&board, mode, &position) {
                let is_wrong = frozen.contains(from) && winnable.contains_key(&next);
                assert!(!is_wrong, "seed {seed}, {mode:?}");
            }
        }
    }
    assert!(extended > 20, "{extended}");
}
