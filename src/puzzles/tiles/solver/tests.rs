use rand::seq::SliceRandom;

use super::space::{Packed, Space};
use super::{explore, ida_star};
use crate::family::{Family, Goal, Instance, Request};
use crate::puzzles::generic::checks::{all_agree, one, random, solve};
use crate::puzzles::tiles::board::{Board, Shape};
use crate::puzzles::tiles::{Tiles, generate};
use crate::search::{Budget, bfs, layers};

/// One of the two 8-puzzles that take 31 moves.
const HARDEST: &str = "8 6 7\n2 5 4\n3 0 1\n";

fn shuffled(width: usize, height: usize, seed: u64) -> Board {
    let (shape, random) = (Shape { width, height }, &mut random(seed));
    let (mut start, mut goal) = (shape.ordered(), shape.ordered());
    start.shuffle(random);
    goal.shuffle(random);
    Board { shape, start, goal }
}

fn fewest(board: &Board, algorithm: &str, settings: &[(&str, f64)]) -> Option<u64> {
    let mut request = Request::new(algorithm, Goal::MinMoves);
    request.settings = (settings.iter().map(|&(key, value)| (key.to_owned(), value))).collect();
    solve(board, &request, &Budget::default()).map(|found| found.0)
}

#[test]
fn every_variant_agrees_with_exhaustive_search() {
    let shapes = [
        (1, 1),
        (3, 1),
        (1, 4),
        (2, 2),
        (2, 3),
        (3, 2),
        (4, 2),
        (2, 4),
    ];
    for (seed, (width, height)) in (0..96).zip(shapes.into_iter().cycle()) {
        let board = shuffled(width, height, seed);
        let path = bfs(&Space::<Packed>::new(&board, false), &Budget::default()).unwrap();
        let least = path.map(|path| path.cost);
        all_agree(&Tiles, &board, Goal::MinMoves, least);
        all_agree(&Tiles, &board, Goal::Any, least);
    }
}

#[test]
fn pattern_databases_and_mirrors_keep_the_minimum() {
    let shapes = [(3, 3), (4, 4), (4, 3), (5, 5), (2, 9), (7, 6)];
    for (seed, (width, height)) in (0..24).zip(shapes.into_iter().cycle()) {
        let options = generate::Options {
            width,
            height: Some(height),
            scramble: Some(36),
        };
        let mut board = options.board(&mut random(seed));
        if seed >= 12 {
            std::mem::swap(&mut board.start, &mut board.goal);
        }
        let least = fewest(&board, "astar", &[]);
        assert!(least.is_some_and(|least| least <= 36));
        for size in 2..=3 {
            let steps = ida_star::solve(&board, [(size, 0)], true, &Budget::default()).unwrap();
            assert_eq!(board.verify(&super::notation(&steps)).unwrap().moves, least);
        }
    }
    let board = generate::Options {
        width: 4,
        height: Some(3),
        scramble: None,
    }
    .board(&mut random(1));
    assert_eq!(
        fewest(&board, "auto", &[]),
        fewest(&board, "astar", &[("conflicts", 0.0)])
    );
}

#[test]
fn reduction_solves_any_rectangle_for_any_goal() {
    for seed in 0..1500 {
        let board = shuffled(1 + seed % 7, 1 + seed / 7 % 7, seed as u64);
        let found = solve(
            &board,
            &Request::new("reduce", Goal::Any),
            &Budget::default(),
        );
        assert_eq!(found.is_none(), board.obstacle().is_some());
    }
}

#[test]
fn bitmaps_and_hash_tables_count_the_same_layers() {
    for (seed, (width, height)) in (0..).zip([(2, 3), (3, 2), (4, 2), (2, 4), (3, 3)]) {
        let (board, budget) = (
            shuffled(width, height, seed),
            Budget::default().with_threads(2),
        );
        let sizes = explore(&board, &budget).unwrap();
        assert_eq!(
            sizes.iter().sum::<u64>(),
            (3..=board.start.len() as u64).product::<u64>()
        );
        assert_eq!(
            sizes,
            layers(&Space::<Packed>::new(&board, false), &budget).unwrap()
        );
    }
}

/// A change to these numbers is a change to a search, and its commit should say so.
#[test]
fn node_signature() {
    let board = one(&Tiles, HARDEST);
    let expanded = Tiles.variants().into_iter().map(|info| {
        let budget = Budget::default();
        solve(&*board, &Request::new(info.name, Goal::Any), &budget);
        format!("{} {}", info.name, budget.usage().expanded)
    });
    assert_eq!(
        expanded.collect::<Vec<_>>(),
        [
            "auto 13939",
            "ida-star 13939",
            "reduce 61",
            "bfs 181347",
            "par-bfs 181439",
            "memo-dfs 75",
            "astar 3827",
            "greedy 63"
        ]
    );
}
