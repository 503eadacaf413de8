//! Waypoints, walls and joins, in every mix, against exhaustive search.

use rand::Rng;
use rand::seq::{IteratorRandom, SliceRandom};

use super::solvers::{ablations, assert_agrees, count, random_board};
use super::*;
use crate::puzzles::ring::links::LinkSet;
use crate::puzzles::ring::solver::{count_plainly, find_locally};
use crate::puzzles::ring::verify;
use crate::search::Limit;

/// Adds waypoints, walls and joins as the three low bits of `mix` say. Most clues agree with one line,
/// if the board has any, since few boards would otherwise keep a solution.
pub(super) fn with_clues(mut board: Board, mix: usize, random: &mut ChaCha8Rng) -> Board {
    let mut line: Vec<Cell> = board.open_cells().collect();
    let mut taken = None;
    if let Outcome::Solved { answer, .. } = auto(&board, Goal::Any)
        && random.random_ratio(4, 5)
    {
        line = verify::replay(&board, &answer).unwrap();
        taken = Some(LinkSet::along(&line));
        line.truncate(board.open_cells().count());
    }
    let links: Vec<_> = (board.open_cells())
        .flat_map(|a| board.neighbours(a).map(move |b| [a, b]))
        .collect();
    for (bit, is_join) in [(2, false), (4, true)] {
        let fits = |&link: &_| taken.as_ref().is_none_or(|t| t.contains(link) == is_join);
        let amount = random.random_range(1..=4) * usize::from(mix & bit != 0);
        let chosen = (links.iter().copied().filter(fits)).choose_multiple(random, amount);
        *[&mut board.walls, &mut board.joins][usize::from(is_join)] = LinkSet::from_iter(chosen);
    }
    if mix & 1 != 0 {
        let share = random.random_range(0.1..0.5);
        board.via = line;
        board.via.retain(|_| random.random_bool(share));
        if random.random_ratio(1, 5) {
            board.via.truncate(5);
            board.via.shuffle(random);
        }
    }
    board
}

#[test]
fn every_mix_of_clues_agrees_with_exhaustive_search() {
    let (mut random, requests) = (seeded(5), ablations("auto"));
    // For each mix, the boards with no solution, one, and more.
    let (mut kinds, mut ordered) = ([[0; 3]; 8], 0);
    for round in 0..700 {
        let mix = 1 + round % 7;
        let board = with_clues(
            random_board(1 + round % 4..=5, &mut random),
            mix,
            &mut random,
        );
        assert_eq!(read(&board.plain()).as_ref(), Ok(&board));
        let solutions = exhaustive_count(&board);
        kinds[mix][solutions.min(2) as usize] += 1;
        ordered += usize::from(board.is_ordered() && solutions > 0);
        for request in &requests {
            assert_agrees(&board, request, 1, &solutions.into());
        }
        for request in &ablations("memo-dfs") {
            assert_agrees(&board, request, 1, &solutions.into());
        }
    }
    let is_varied = kinds[1..].as_flattened().iter().all(|&boards| boards >= 5);
    assert!(is_varied && ordered > 80, "{kinds:?} {ordered}");
}

#[test]
fn walls_and_joins_agree_with_the_frontier_count() {
    let mut random = seeded(6);
    for round in 0..60 {
        let board = with_clues(
            random_board(6..=8, &mut random),
            2 + round % 3 * 2,
            &mut random,
        );
        if !matches!(auto(&board, Goal::Any), Outcome::Unsolvable(why) if why.contains("join")) {
            let request = Request::new("auto", Goal::Unique);
            assert_agrees(&board, &request, 1, &count_plainly(&board));
        }
    }
}

/// Every line meets the waypoints in exactly one order, so the counts of all orders add up to the
/// published count without waypoints (A000532). That takes restarts, and far more than 256 solutions.
#[test]
fn the_counts_of_all_orders_add_up() {
    let cells = [8, 21, 25];
    let orders = [
        [0, 1, 2],
        [0, 2, 1],
        [1, 0, 2],
        [1, 2, 0],
        [2, 0, 1],
        [2, 1, 0],
    ];
    let counts = orders.map(|order| {
        count(&Board {
            start: Some(0),
            end: Some(5),
            via: order.map(|at| cells[at]).into(),
            ..Board::full(Kind::Path, 6, 6)
        })
    });
    assert!(counts.iter().any(|count| *count > 256u32.into()));
    assert_eq!(counts.iter().sum::<num_bigint::BigUint>(), 1770u32.into());
}

#[test]
fn the_local_search_finds_only_solutions() {
    let (mut random, mut found) = (seeded(7), 0);
    for round in 0..150 {
        let board = with_clues(
            random_board(2..=7, &mut random),
            1 + round % 4 * 2,
            &mut random,
        );
        let is_solvable = matches!(auto(&board, Goal::Any), Outcome::Solved { .. });
        if board.is_ordered()
            && is_solvable
            && let Some(line) = find_locally(&board, 3000)
        {
            let verdict = board.verify(&board.notation(line));
            assert!(verdict.is_ok(), "{}{verdict:?}", board.plain());
            found += 1;
        }
    }
    assert!(found > 30, "{found}");
}

#[test]
fn large_zips_are_solved_in_few_steps() {
    for seed in 0..3 {
        let board = generated(&zip_recipe(30, 30, 10 * seed as usize, false), seed);
        let budget = Budget::default().with_node_limit(200_000);
        match board.solve(&Request::new("auto", Goal::Any), &budget) {
            Ok(Outcome::Solved { answer, .. }) => assert!(board.verify(&answer).is_ok()),
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn threads_agree_on_boards_that_outlast_the_first_round() {
    let mut request = Request::new("auto", Goal::Any);
    request.settings.push(("local".into(), 0.0));
    let is_solved_by_a_team = |seed| {
        let board = generated(&zip_recipe(16, 12, 0, false), seed);
        let budget = Budget::default().with_threads(3).with_node_limit(200_000);
        match board.solve(&request, &budget) {
            Ok(Outcome::Solved { answer, .. }) => assert!(board.verify(&answer).is_ok()),
            Err(crate::search::Limit::Nodes) => return false,
            other => panic!("{other:?}"),
        }
        !budget.team_cpu().is_zero()
    };
    assert!((0..30).any(is_solved_by_a_team));
}

#[test]
fn a_limit_at_any_point_gives_no_wrong_result() {
    let board = generated(&zip_recipe(7, 7, 2, true), 3);
    for goal in [Goal::Any, Goal::Unique, Goal::Count] {
        let request = Request::new("auto", goal);
        let limited = |nodes| board.solve(&request, &Budget::default().with_node_limit(nodes));
        let first_other = (0..).map(limited).find(|end| *end != Err(Limit::Nodes));
        assert_eq!(first_other, Some(Ok(auto(&board, goal))));
    }
}

#[test]
fn contradictions_give_their_reason() {
    for (kind, text, reason) in [
        (Kind::Path, "via: 1,2 1,1/S./..", "1,1 is the path's start"),
        (Kind::Path, "via: 1,2 1,1/.E/..", "1,2 is the path's end"),
        (
            Kind::Path,
            "walls: 1,1-1,2/joins: 1,2-1,1/../..",
            "both a join and a wall",
        ),
        (
            Kind::Path,
            "joins: 1,1-1,2 1,2-1,3 1,2-2,2/.../...",
            "3 joins meet at 1,2",
        ),
        (
            Kind::Path,
            "joins: 1,1-1,2 1,1-2,1/S./..",
            "2 joins meet at 1,1",
        ),
        (Kind::Path, "joins: 1,1-1,2/SE/..", "through 2 of 4"),
        (
            Kind::Cycle,
            "joins: 1,1-1,2 1,2-2,2 2,2-2,1 2,1-1,1/.../...",
            "loop of 4",
        ),
        (
            Kind::Path,
            "via: 1,1 2,2 1,2/joins: 1,1-1,2/../..",
            "from 1,1 straight to 1,2",
        ),
        (Kind::Path, "walls: 1,2-1,3/....", "not connected"),
        (
            Kind::Path,
            "via: 1,2 3,2 2,1 2,3/.../.../...",
            "would cross",
        ),
        (Kind::Path, "via: 1,1 1,3 1,2/...", "exhaustive search"),
    ] {
        match auto(&board(kind, text), Goal::Any) {
            Outcome::Unsolvable(detail) => assert!(detail.contains(reason), "{detail}"),
            other => panic!("{text}: {other:?}"),
        }
    }
}
