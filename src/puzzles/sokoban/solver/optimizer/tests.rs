//! The optimiser alone, with no exact search beside it.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::window::Window;
use super::*;
use crate::bitboard::Direction;
use crate::family::{Goal, Instance, Outcome, Request};
use crate::puzzles::sokoban::generate::Recipe;
use crate::puzzles::sokoban::level::Level;
use crate::puzzles::sokoban::solver::board::{Layout, PlayMode};

fn answer(level: &Level, algorithm: &str, goal: Goal) -> String {
    match level.solve(&Request::new(algorithm, goal), &Budget::default()) {
        Ok(Outcome::Solved { answer, .. }) => answer,
        other => panic!("{other:?}\n{}", level.plain()),
    }
}

fn levels(seed: u64, count: usize) -> impl Iterator<Item = Level> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let recipe = Recipe {
        width: 9,
        height: 8,
        boxes: 3,
        min_pushes: Some(10),
    };
    (0..count).map(move |_| recipe.level(&mut random).unwrap())
}

/// The size of a wandering solution, and of what the optimiser makes of it.
fn optimized<const N: usize>(level: &Level, objective: Objective, budget: &Budget) -> [u64; 2] {
    let board = Board::<N>::new(Layout::new(level).unwrap());
    let start = Solution::from_letters(&board, &answer(level, "memo-dfs", Goal::Any)).unwrap();
    let (size, cost) = (start.size(objective), start.cost(objective));
    let optimizer = Optimizer::new(
        &board,
        objective,
        start,
        &Request::new("auto", Goal::MinMoves),
        budget,
    )
    .unwrap();
    while !optimizer.has_stalled(true) && optimizer.advance(100).is_ok() {}
    optimizer.finish();
    let best = optimizer.best();
    let sizes = level.verify(&best.lurd(&board)).unwrap();
    let measured = objective.cost(sizes.moves.unwrap() as u32, sizes.pushes.unwrap() as u32);
    assert!(measured == best.cost(objective) && measured <= cost);
    [size, best.size(objective)]
}

#[test]
fn it_nears_the_minimum_in_both_measures_on_any_number_of_threads() {
    for (objective, goal) in [
        (Objective::Moves, Goal::MinMoves),
        (Objective::Pushes, Goal::MinPushes),
    ] {
        let (mut excess_before, mut excess_after) = (0, 0);
        for (level, threads) in levels(0, 10).zip([1, 3].into_iter().cycle()) {
            let sizes = level.verify(&answer(&level, "auto", goal)).unwrap();
            let least =
                objective.cost(sizes.moves.unwrap() as u32, sizes.pushes.unwrap() as u32) >> 32;
            let [before, after] =
                optimized::<4>(&level, objective, &Budget::default().with_threads(threads));
            assert!(after >= least);
            (excess_before, excess_after) =
                (excess_before + before - least, excess_after + after - least);
        }
        assert!(
            excess_after * 8 < excess_before,
            "{goal}: {excess_before} to {excess_after}"
        );
    }
}

#[test]
fn large_and_small_bitboards_give_the_same_result() {
    for level in levels(1, 3) {
        let budget = || Budget::default().with_node_limit(1500);
        assert_eq!(
            optimized::<4>(&level, Objective::Moves, &budget()),
            optimized::<32>(&level, Objective::Moves, &budget())
        );
    }
}

#[test]
fn a_pass_that_is_cut_short_keeps_its_gains_and_the_memory_limit() {
    let mut gains = 0;
    for level in levels(2, 4) {
        for nodes in (0..400).step_by(57) {
            let budget = Budget::default().with_node_limit(nodes);
            let [before, after] = optimized::<4>(&level, Objective::Moves, &budget);
            let reported = budget.progress().incumbent.map(|best| best.size);
            assert_eq!(reported.unwrap_or(before), after);
            gains += usize::from(after < before);
        }
        for bytes in [8_000, 30_000, 60_000] {
            optimized::<4>(
                &level,
                Objective::Moves,
                &Budget::default().with_memory_limit(bytes),
            );
        }
    }
    assert!(gains > 0);
}

#[test]
fn a_splice_takes_the_better_half_of_each() {
    let level = Level::from_text("#########|#       #|#       #|#@$. $. #|#       #|#########");
    let board = Board::<4>::new(Layout::new(&level).unwrap());
    let solution = |letters| Solution::from_letters(&board, letters).unwrap();
    // Each takes one of the boxes up and down again before it goes to its goal.
    let (first, second) = (solution("drUluurDldRurrdR"), solution("RurrddrUluurDldR"));
    let spliced = first.spliced(&second, &board, Objective::Pushes).unwrap();
    assert_eq!(spliced.lurd(&board).to_lowercase(), "rurrdr");
}

#[test]
fn the_window_counts_deviations_as_plain_counting_does() {
    let level = Level::from_text("9#|#7-#|#-$-$-$-#|#7-#|#-$-$---#|#7-#|#@5.-#|9#");
    let board = Board::<4>::new(Layout::new(&level).unwrap());
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let mut wander = |boxes: &crate::bitboard::Bitboard<4>| loop {
        let from = boxes.into_iter().nth(random.random_range(0..5)).unwrap();
        let (to, player) = board.after(
            PlayMode::Push,
            from,
            Direction::ALL[random.random_range(0..4)],
        );
        if (board.floor - *boxes).contains(to) {
            break crate::puzzles::sokoban::solver::board::Step { from, to, player };
        }
    };
    let (mut path, mut steps) = (vec![board.boxes], Vec::new());
    for at in 0..100 {
        steps.push(wander(&path[at]));
        path.push(steps[at].applied_to(&path[at]));
    }
    let mut window = Window::new(board.cells());
    for stage in 0..path.len() {
        window.place(&path[stage], &steps[stage..]);
        let mut boxes = path[stage];
        for _ in 0..8 {
            let (likeness, step) = (window.likeness(&boxes), wander(&boxes));
            boxes = step.applied_to(&boxes);
            let counts = || {
                path[stage..]
                    .iter()
                    .take(64)
                    .map(|&other| (boxes - other).len())
            };
            let least = counts().min().unwrap();
            let positions = (counts().zip(0..)).fold(0, |bits, (count, at)| {
                bits | u64::from(count == least) << at
            });
            assert_eq!(
                window.nearest(&likeness, step.from, step.to),
                (least, positions)
            );
        }
    }
}
