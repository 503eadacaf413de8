//! The strategies on levels whose answer is known. Exhaustive search checks the complete ones with
//! all other variants.

use std::ops::ControlFlow;
use std::path::PathBuf;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::*;
use crate::bitboard::Direction;
use crate::family::{Goal, Instance, Source};
use crate::puzzles::sokoban::generate::Recipe;
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::puzzles::sokoban::solver::switches::WORD;
use crate::puzzles::sokoban::{formats, verify};

fn levels(seed: u64, count: usize) -> Vec<Level> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let recipe = Recipe {
        width: 11,
        height: 9,
        boxes: 6,
        min_pushes: Some(16),
    };
    (0..count)
        .map(|_| recipe.level(&mut random).unwrap())
        .collect()
}

fn request(algorithm: &str, goal: Goal, off: &[&str]) -> Request {
    Request {
        settings: off.iter().map(|&key| (key.to_owned(), 0.0)).collect(),
        ..Request::new(algorithm, goal)
    }
}

fn answer(level: &Level, request: &Request, budget: &Budget) -> String {
    match level.solve(request, budget) {
        Ok(Outcome::Solved { answer, .. }) => answer,
        other => panic!("{other:?}: {request:?}\n{}", level.plain()),
    }
}

fn pushes(level: &Level, request: &Request, budget: &Budget) -> u64 {
    level
        .verify(&answer(level, request, budget))
        .unwrap()
        .pushes
        .unwrap()
}

#[test]
fn each_strategy_solves_alone_and_shortening_nears_the_fewest_pushes() {
    let (mut raw, mut shortened, mut fewest) = (0, 0, 0);
    for level in levels(0, 12) {
        let run = |name, goal, off: &[&str]| {
            pushes(
                &level,
                &request(name, goal, off),
                &Budget::default().with_node_limit(1_000_000),
            )
        };
        let least = run("auto", Goal::MinPushes, &[]);
        for strategy in strategies::ALL {
            let name = strategy.switch.key;
            let (long, short) = (
                run(name, Goal::Any, &[SHORTEN.key]),
                run(name, Goal::Any, &[]),
            );
            assert!(least <= short && short <= long, "{name}\n{}", level.plain());
            (raw, shortened, fewest) = (raw + long, shortened + short, fewest + least);
        }
    }
    assert!(
        shortened - fewest < (raw - fewest) * 2 / 3,
        "{raw} {shortened} {fewest}"
    );
}

#[test]
fn one_thread_repeats_exactly_and_more_threads_solve_too() {
    let request = request("auto", Goal::Any, &[WORD.key]);
    for level in levels(1, 8) {
        let run = || {
            let budget = Budget::default();
            (answer(&level, &request, &budget), budget.usage())
        };
        assert_eq!(run(), run());
        for threads in [2, 8] {
            assert!(pushes(&level, &request, &Budget::default().with_threads(threads)) >= 16);
        }
    }
}

#[test]
fn only_a_sweep_calls_a_level_unsolvable() {
    let level = Level::from_text("#######|#     #|# $$  #|# $$  #|#@....#|#######");
    let run = |off: &[&str]| {
        level.solve(
            &request("auto", Goal::Any, off),
            &Budget::default().with_node_limit(2000),
        )
    };
    assert_eq!(run(&[WORD.key]), Ok(exhausted()));
    assert_eq!(run(&[WORD.key, "forward", "backward"]), Err(Limit::Nodes));
    let every: Vec<_> = strategies::ALL
        .iter()
        .map(|strategy| strategy.switch.key)
        .chain([WORD.key])
        .collect();
    assert!(matches!(run(&every), Ok(Outcome::GaveUp(_))));
}

/// Lets the portfolio learn what it can, then puts each position of a solution to every test.
struct Audit<'a> {
    moves: &'a [verify::Step],
    expansions: u64,
}

impl OnBoard for Audit<'_> {
    type Output = Result<(), String>;

    fn run<const N: usize>(self, board: &Board<N>) -> Self::Output {
        let budget = Budget::default().with_node_limit(self.expansions);
        let pruning = Pruning {
            tests: Tests {
                freeze: true,
                corrals: true,
            },
            pi_corrals: true,
        };
        let shared = Shared::new(board, pruning, &budget).unwrap();
        let entrants = strategies::ALL
            .iter()
            .map(|strategy| strategy.entrant(&shared))
            .collect();
        if let (End::Exhausted, _) = schedule::race(&shared, entrants, None) {
            return Err("called unsolvable".to_owned());
        }
        let mut worker = worker::Worker::new(&shared);
        let (mut boxes, mut player) = (board.boxes, board.player);
        for (number, step) in self.moves.iter().enumerate() {
            let letter = step.letter.to_ascii_uppercase();
            let direction = Direction::ALL
                .into_iter()
                .find(|way| way.letter() == letter)
                .unwrap();
            let from = board.step(player, direction);
            if step.pushed_to.is_some() {
                let to = board.step(from, direction);
                let after = boxes.without(from).with(to);
                for (mode, boxes, player, moved) in [
                    (PlayMode::Push, after, from, to),
                    (PlayMode::Pull, boxes, player, from),
                ] {
                    let (reach, detector) = (board.reach(&boxes, player), worker.detector(mode));
                    if !board.live(mode).contains(moved)
                        || detector.is_dead(&boxes, &reach, moved).unwrap()
                        || detector.is_plainly_dead(&boxes, player, moved)
                        || detector.is_stuck(&boxes, &reach, 256).unwrap()
                    {
                        return Err(format!("{mode:?} rejects move {}", number + 1));
                    }
                }
                boxes = after;
            }
            player = from;
        }
        Ok(())
    }
}

fn audit(level: &Level, solution: &str, expansions: u64) -> Result<(), String> {
    let mut moves = Vec::new();
    verify::play(level, solution, |step| moves.push(step))?;
    Layout::new(level)?.dispatch(Audit {
        moves: &moves,
        expansions,
    })
}

#[test]
fn no_lesson_rejects_a_position_of_a_solution() {
    for level in levels(2, 20) {
        let wandering = answer(
            &level,
            &request("greedy", Goal::Any, &[]),
            &Budget::default(),
        );
        assert_eq!(audit(&level, &wandering, 2000), Ok(()), "{}", level.plain());
    }
}

#[test]
#[ignore = "needs SOKOBAN_SOLUTIONS, a folder of .sok files with solutions"]
fn no_lesson_rejects_a_position_of_a_published_solution() {
    let pattern = std::env::var("SOKOBAN_SOLUTIONS").unwrap() + "/*.sok";
    let paths: Vec<_> = glob::glob(&pattern).unwrap().map(Result::unwrap).collect();
    let audit_file = |path: &PathBuf| {
        let mut audited = 0;
        let each = |record: formats::Record| {
            for solution in &record.solutions {
                assert_eq!(
                    audit(record.level.as_ref().unwrap(), solution, 20_000),
                    Ok(()),
                    "{path:?}"
                );
                audited += 1;
            }
            ControlFlow::Continue(())
        };
        formats::read(&mut Source::open(path).unwrap(), &Default::default(), each).unwrap();
        audited
    };
    let audited: usize = paths.par_iter().with_max_len(1).map(audit_file).sum();
    println!("{audited} solutions");
    assert!(audited > 0);
}
