//! The optimal searches against a table of every solvable position of a room.
//!
//! Generated levels seldom need more pushes than their matching bound. The farthest positions of a
//! room do, and only they reach the relaxed level's penalties and the rising bound.

use std::collections::VecDeque;

use rand::SeedableRng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::{recipe, request, size};
use crate::family::{Goal, Instance, Outcome};
use crate::puzzles::sokoban::level::Level;
use crate::puzzles::sokoban::solver::switches::{ANYTIME, DIVE, RELAXATION, WORD};
use crate::search::Budget;

/// A bit for each square with a box, and the player's square.
type Position = (u128, usize);

/// The fewest moves or pushes from each solvable position, by undoing steps from the solved board.
fn distances(solved: &Level, goal: Goal) -> FxHashMap<Position, u64> {
    let squares = || (0..).zip(&solved.squares);
    let goals = squares().fold(0, |set, (at, square)| set | u128::from(square.goal) << at);
    let is_free = |boxes: u128, at: usize| solved.squares[at].inside && boxes >> at & 1 == 0;
    let players = (0..solved.squares.len()).filter(|&at| is_free(goals, at));
    let mut queue: VecDeque<_> = players.map(|player| (0, goals, player)).collect();
    let mut distances = FxHashMap::default();
    while let Some((distance, boxes, player)) = queue.pop_front() {
        if distances.contains_key(&(boxes, player)) {
            continue;
        }
        distances.insert((boxes, player), distance);
        let width = solved.width;
        for back in [player - 1, player + 1, player - width, player + width] {
            if !is_free(boxes, back) {
                continue;
            }
            match goal {
                Goal::MinMoves => queue.push_back((distance + 1, boxes, back)),
                _ => queue.push_front((distance, boxes, back)),
            }
            let ahead = 2 * player - back;
            if boxes >> ahead & 1 != 0 {
                queue.push_back((distance + 1, boxes ^ 1 << ahead ^ 1 << player, back));
            }
        }
    }
    distances
}

fn level_at(room: &Level, (boxes, player): Position) -> Level {
    let mut level = Level {
        player,
        ..room.clone()
    };
    for (at, square) in level.squares.iter_mut().enumerate() {
        square.has_box = boxes >> at & 1 != 0;
    }
    level
}

/// Levels that start far from solved, each with its fewest pushes.
pub(crate) fn far_levels(random: &mut ChaCha8Rng) -> Vec<(Level, u64)> {
    let mut levels = Vec::new();
    for (width, height, boxes) in [(8, 8, 4), (9, 7, 5), (11, 7, 3), (11, 6, 4)].repeat(8) {
        let room = recipe(width, height, boxes, 1).solved_room(random);
        let pushes = distances(&room, Goal::MinPushes);
        for &position in far_positions(&pushes).choose_multiple(random, 5) {
            levels.push((level_at(&room, position), pushes[&position]));
        }
    }
    levels
}

/// Levels whose boxes start in one room and whose goals, in another, are awkward to fill. Each comes with
/// its fewest pushes.
pub(crate) fn two_room_levels(random: &mut ChaCha8Rng) -> Vec<(Level, u64)> {
    const FIRST_ROOM_COLUMNS: usize = 5;
    let rooms = [
        "12#|#@---###---#|#----####-*#|#---------*#|#----##--*-#|#######--#-#|12#",
        "12#|#@---##----#|#----###*-*#|#----------#|#----##*---#|#######-#-##|12#",
        "12#|#@---####-##|#----##*-*-#|#----------#|#----##*#--#|#######----#|12#",
    ];
    let mut levels = Vec::new();
    for room in rooms.map(Level::from_text) {
        let pushes = distances(&room, Goal::MinPushes);
        let is_in_first_room = |(boxes, _): &Position| {
            (0..128).all(|at| boxes >> at & 1 == 0 || at % room.width < FIRST_ROOM_COLUMNS)
        };
        let mut starts: Vec<Position> = pushes.keys().copied().filter(is_in_first_room).collect();
        starts.sort_unstable();
        for &position in starts.choose_multiple(random, 8) {
            levels.push((level_at(&room, position), pushes[&position]));
        }
    }
    levels
}

/// The positions that need over three quarters of the most pushes that any does.
fn far_positions(pushes: &FxHashMap<Position, u64>) -> Vec<Position> {
    let farthest = *pushes.values().max().unwrap();
    let mut far: Vec<Position> = (pushes.keys().copied())
        .filter(|position| pushes[position] * 4 > farthest * 3)
        .collect();
    far.sort_unstable();
    far
}

#[test]
fn several_threads_find_the_same_fewest_pushes() {
    let request = request("auto", Goal::MinPushes, &[WORD.key, ANYTIME.key]);
    for (level, pushes) in far_levels(&mut ChaCha8Rng::seed_from_u64(5)) {
        match level.solve(&request, &Budget::default().with_threads(5)) {
            Ok(Outcome::Solved { answer, optimal }) => {
                let found = level.verify(&answer).unwrap().pushes;
                assert_eq!((found, optimal), (Some(pushes), true), "{}", level.plain());
            }
            other => panic!("{other:?}\n{}", level.plain()),
        }
    }
}

#[test]
fn probes_and_penalties_from_every_failure_keep_the_fewest_pushes() {
    let mut request = request("auto", Goal::MinPushes, &[WORD.key, ANYTIME.key]);
    let eager = [
        ("probe-delay", 10.0),
        ("probe-patience", 100.0),
        ("learning-threshold", 1.0),
        ("cover-share", 100.0),
        ("split-delay", 0.0),
        ("shortest-slice", 10.0),
    ];
    (request.settings).extend(eager.map(|(key, value)| (key.into(), value)));
    for (level, pushes) in far_levels(&mut ChaCha8Rng::seed_from_u64(8)) {
        assert_eq!(size(&level, &request), Some(pushes), "{}", level.plain());
    }
}

#[test]
fn threads_share_the_work_of_a_proof() {
    let level = Level::from_text(
        "###########|##.----.--#|###-$###$-#|###.-##.--#|###$###@$-#|##----..--#|##--.-$-$-#|##-$#######|##---######|###########",
    );
    let request = request("auto", Goal::MinPushes, &[WORD.key, ANYTIME.key]);
    for threads in [1, 8] {
        let budget = Budget::default().with_threads(threads);
        let Ok(Outcome::Solved { answer, .. }) = level.solve(&request, &budget) else {
            panic!("unsolved on {threads} threads");
        };
        let usage = budget.usage();
        assert_eq!(level.verify(&answer).unwrap().pushes, Some(27));
        assert!(
            (threads > 1 || usage.expanded > 500) && usage.repeated * 2 < usage.expanded,
            "{usage:?}"
        );
    }
}

#[test]
fn the_farthest_positions_and_their_dead_neighbours_get_their_exact_minima() {
    let random = &mut ChaCha8Rng::seed_from_u64(4);
    let (mut long, mut dead) = (0, 0);
    for (width, height, boxes) in [(8, 8, 4), (9, 7, 5), (11, 7, 3), (8, 7, 6)].repeat(15) {
        let room = recipe(width, height, boxes, 1).solved_room(random);
        let [moves, pushes] = [Goal::MinMoves, Goal::MinPushes].map(|goal| distances(&room, goal));
        for &(boxes, player) in far_positions(&pushes).choose_multiple(random, 6) {
            // With the player elsewhere, the same boxes may be dead in a way that is hard to see.
            let is_free = |&at: &usize| room.squares[at].inside && boxes >> at & 1 == 0;
            let cut_off = (0..room.squares.len())
                .filter(is_free)
                .filter(|&at| !pushes.contains_key(&(boxes, at)));
            for player in cut_off.choose(random).into_iter().chain([player]) {
                let (position, level) = ((boxes, player), level_at(&room, (boxes, player)));
                for (algorithm, goal, off) in [
                    ("auto", Goal::MinMoves, &[][..]),
                    ("auto", Goal::MinMoves, &[WORD.key]),
                    ("auto", Goal::MinPushes, &[]),
                    ("auto", Goal::MinPushes, &[WORD.key]),
                    ("auto", Goal::MinPushes, &[WORD.key, DIVE.key]),
                    ("auto", Goal::MinPushes, &[WORD.key, RELAXATION.key]),
                    ("astar", Goal::MinPushes, &[]),
                ] {
                    let table = if goal == Goal::MinMoves {
                        &moves
                    } else {
                        &pushes
                    };
                    assert_eq!(
                        size(&level, &request(algorithm, goal, off)),
                        table.get(&position).copied(),
                        "{algorithm} {goal} {off:?}\n{}",
                        level.plain()
                    );
                }
                long += usize::from(pushes.get(&position) > Some(&15));
                dead += usize::from(!pushes.contains_key(&position));
            }
        }
    }
    assert!(long > 20 && dead > 100, "{long} {dead}");
}
