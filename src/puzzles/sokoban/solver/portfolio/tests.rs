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
use crate::puzzles::sokoban::solver::tuning::CONSTANTS;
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
            let name = strategy.parameter.key;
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
fn a_seed_varies_the_search_and_the_finder_is_named() {
    let levels = levels(3, 6);
    let signature = |algorithm, seed, settings: &[(&str, f64)]| {
        let mut request = request(algorithm, Goal::Any, &[]);
        request.seed = seed;
        (request.settings).extend(settings.iter().map(|&(key, value)| (key.into(), value)));
        let run = |level| {
            let budget = Budget::default();
            answer(level, &request, &budget);
            (budget.usage().expanded, budget.progress().found_by.unwrap())
        };
        Vec::from_iter(levels.iter().map(run))
    };
    let only_rounds = [(WORD.key, 0.0), ("forward", 0.0), ("backward", 0.0)];
    let plain = signature("auto", 0, &only_rounds);
    assert_ne!(plain, signature("auto", 1, &only_rounds));
    assert!(
        plain
            .iter()
            .all(|(_, name)| !["forward", "backward"].contains(name))
    );
    assert!(signature("deep", 0, &[]).iter().all(|run| run.1 == "deep"));
}

#[test]
fn shares_follow_the_kind_of_level() {
    let shares = |text: &str| {
        let profile = Profile::of(&Board::<8>::new(
            Layout::new(&Level::from_text(text)).unwrap(),
        ));
        let (chances, tuning) = (profile.chances(), Tuning::default());
        strategies::ALL.map(|strategy| chances.share(strategy.parameter.key, &tuning))
    };
    let small = shares("#######|#@$ . #|# $ . #|#######");
    let (wall, row) = (
        "#".repeat(25),
        "# $ $ $             ... #|#                       #|",
    );
    let goal_room = shares(&format!(
        "{wall}|#@{}#|{}{wall}",
        " ".repeat(22),
        row.repeat(6)
    ));
    for all in [small, goal_room] {
        assert!(all.iter().all(|&share| share >= 3.0), "{all:?}");
        assert!((96.0..124.0).contains(&all.iter().sum()), "{all:?}");
    }
    let ([forward, backward, ..], [_, _, packing, parking, ..]) = (small, goal_room);
    assert!(forward + backward > 80.0, "{small:?}");
    assert!(packing + parking > 60.0, "{goal_room:?}");
}

#[test]
fn levels_are_solved_with_parts_switched_off() {
    let levels = levels(4, 30);
    let expansions = |off: &[&str]| {
        let off = [&[WORD.key, SHORTEN.key, "forward", "backward"], off].concat();
        let budget = Budget::default();
        for level in &levels {
            pushes(level, &request("auto", Goal::Any, &off), &budget);
        }
        (budget.usage().expanded, budget.usage().generated)
    };
    let whole = expansions(&[]);
    for key in ["feature-regions", "feature-clumps", "feature-crowding"] {
        assert_ne!(expansions(&[key]), whole, "{key}");
    }
    let is_part = |key: &&str| key.starts_with("feature-") || key.starts_with("test-");
    let parts = Vec::from_iter(CONSTANTS.iter().map(|it| it.key).filter(is_part));
    assert_ne!(expansions(&parts), whole);
}

#[test]
fn only_an_exhaustive_search_calls_a_level_unsolvable() {
    let level = Level::from_text("#######|#     #|# $$  #|# $$  #|#@....#|#######");
    let run = |off: &[&str]| {
        level.solve(
            &request("auto", Goal::Any, off),
            &Budget::default().with_node_limit(2000),
        )
    };
    assert!(matches!(run(&[WORD.key]), Ok(Outcome::Unsolvable(_))));
    assert_eq!(run(&[WORD.key, "forward", "backward"]), Err(Limit::Nodes));
    let every: Vec<_> = strategies::ALL
        .iter()
        .map(|strategy| strategy.parameter.key)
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
        let request = request("auto", Goal::Any, &[]);
        let shared = Shared::new(board, &request, &budget).unwrap();
        let members = strategies::ALL
            .iter()
            .map(|strategy| strategy.member(&Profile::of(board).chances(), &request))
            .collect();
        if let (End::Exhausted, _) = schedule::race(&shared, members, None) {
            return Err("called unsolvable".to_owned());
        }
        let mut worker = worker::Worker::new(&shared).unwrap();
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
    let every = std::env::var("SOKOBAN_SAMPLE").map_or(1, |every| every.parse().unwrap());
    let paths = glob::glob(&pattern).unwrap().map(Result::unwrap);
    let paths: Vec<_> = paths.step_by(every).collect();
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
