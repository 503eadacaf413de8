use rand::seq::SliceRandom;

use super::space::{Packed, Space};
use crate::family::{Goal, Instance, Outcome, Request};
use crate::puzzles::generic::checks::{all_agree, one, random, solve};
use crate::puzzles::tiles::board::{Board, Shape};
use crate::puzzles::tiles::{Tiles, generate};
use crate::search::{Budget, Limit, bfs, layers};

/// One of the two 8-puzzles that take 31 moves.
const HARDEST: &str = "8 6 7\n2 5 4\n3 0 1\n";

pub(super) fn shuffled(width: usize, height: usize, seed: u64) -> Board {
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
fn the_anytime_search_ends_at_the_minimum() {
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
fn optimize_keeps_its_start_at_any_limit_and_goes_on_to_the_minimum() {
    let (board, request) = (one(&Tiles, HARDEST), Request::new("auto", Goal::MinMoves));
    let reduced = board.solve(&Request::new("reduce", Goal::Any), &Budget::default());
    let Ok(Outcome::Solved { answer: start, .. }) = reduced else {
        panic!("{reduced:?}");
    };
    let budget = Budget::default().with_node_limit(0);
    assert_eq!(
        board.optimize(Some(&start), &request, &budget),
        Err(Limit::Nodes)
    );
    assert_eq!(budget.progress().incumbent.unwrap().answer, start);
    let best = board.optimize(Some(&start), &request, &Budget::default());
    assert!(matches!(best, Ok(Outcome::Solved { answer, optimal: true }) if answer.len() == 31));
}

#[test]
fn a_limit_leaves_a_shortened_solution_and_a_bound_on_boards_of_any_size() {
    for (side, nodes) in [(5, 60_000), (9, 100_000)] {
        let mut boards = (0..).map(|seed| shuffled(side, side, seed));
        let board = boards.find(|board| board.obstacle().is_none()).unwrap();
        let budget = Budget::default().with_node_limit(nodes);
        let ending = board.solve(&Request::new("auto", Goal::MinMoves), &budget);
        assert_eq!(ending, Err(Limit::Nodes));
        let progress = budget.progress();
        let (best, bound) = progress.incumbent.zip(progress.lower_bound).unwrap();
        assert_eq!(board.verify(&best.answer).unwrap().moves, Some(best.size));
        let first = solve(
            &board,
            &Request::new("reduce", Goal::Any),
            &Budget::default(),
        );
        assert!(best.size / 4 < bound && bound < best.size && best.size < first.unwrap().0);
    }
}

#[test]
fn boards_of_one_shape_share_their_tables_whatever_their_tiles_are_called() {
    // No other test has this series, so none has paid for it.
    let mut request = Request::new("ida-star", Goal::MinMoves);
    (request.series, request.settings) = (77, vec![("pattern".to_owned(), 3.0)]);
    let mut board = generate::Options {
        width: 2,
        height: Some(8),
        scramble: None,
    }
    .board(&mut random(2));
    let [first, second] = [0, 1].map(|_| {
        for tile in board.start.iter_mut().chain(&mut board.goal) {
            *tile = *tile * 5 % 16;
        }
        let budget = Budget::default().with_node_limit(20_000);
        assert_eq!(board.solve(&request, &budget), Err(Limit::Nodes));
        (budget.setup().spent.is_some(), budget.usage())
    });
    assert_eq!((first.0, second.0, first.1), (true, false, second.1));
}

#[test]
fn a_walk_that_began_without_room_for_bitmaps_resumes_on_them() {
    use crate::search::explore::Walk;

    let board = shuffled(5, 2, 1);
    let space = super::Arrangements::new(&board);
    let finish = |mut walk: Walk| {
        while !walk.is_complete() {
            walk.advance().unwrap();
        }
        walk.sizes().to_vec()
    };
    // Lists of the widest layers would take megabytes.
    let enough = Budget::default().with_memory_limit(1 << 20);
    let expected = finish(Walk::new(&space, &enough).unwrap());
    for depth in [0, 5, 6] {
        let (scarce, mut saved) = (Budget::default().with_memory_limit(100 << 10), Vec::new());
        let mut walk = Walk::new(&space, &scarce).unwrap();
        (0..depth).for_each(|_| walk.advance().unwrap());
        walk.save(&mut saved).unwrap();
        assert_eq!(
            finish(Walk::load(&space, &enough, &mut &saved[..]).unwrap()),
            expected
        );
    }
}

#[test]
fn bitmaps_and_hash_tables_count_the_same_layers() {
    for (seed, (width, height)) in (0..).zip([(2, 3), (3, 2), (4, 2), (2, 4), (3, 3)]) {
        let (board, budget) = (
            shuffled(width, height, seed),
            Budget::default().with_threads(2),
        );
        let sizes = crate::puzzles::generic::checks::layers(&Tiles, &board, Goal::Any, &budget);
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
