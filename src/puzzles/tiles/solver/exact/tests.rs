use std::collections::{HashMap, HashSet, VecDeque};

use super::automaton::{Automaton, Reach};
use super::layouts::Layouts;
use super::partitions::{Grouping, MAX_PARTITIONS, Partition};
use super::view::View;
use super::{Options, Stage, database, solve, stages};
use crate::family::Instance;
use crate::puzzles::generic::checks::random;
use crate::puzzles::tiles::board::{Board, Shape, Tile};
use crate::puzzles::tiles::generate;
use crate::puzzles::tiles::solver::notation;
use crate::puzzles::tiles::solver::space::{Listed, Space};
use crate::search::{Budget, Limit, astar};

fn scrambled(width: usize, height: usize, moves: u32, seed: u64) -> Board {
    let (height, scramble) = (Some(height), Some(moves));
    let options = generate::Options {
        width,
        height,
        scramble,
    };
    options.board(&mut random(seed))
}

fn fewest(board: &Board) -> u64 {
    let path = astar(&Space::<Listed>::new(board, true), &Budget::default());
    path.unwrap().unwrap().cost
}

/// The verified length of the answer. No bound on the way may be above `least`.
fn length(board: &Board, stages: &[Stage], weight: f64, budget: &Budget, least: u64) -> u64 {
    let (stages, mirror, series) = (stages.to_vec(), true, 0);
    let options = Options {
        stages,
        mirror,
        weight,
        series,
    };
    let steps = solve(board, options, budget, |bound, _| {
        assert!(bound <= least, "{board:?}");
        Ok::<_, Limit>(())
    });
    board
        .verify(&notation(&steps.unwrap()))
        .unwrap()
        .moves
        .unwrap()
}

fn stage(grouping: Grouping, is_two_way: bool) -> Stage {
    Stage {
        grouping,
        is_two_way,
        sequences: 3000,
        wait: 0,
    }
}

#[test]
fn databases_mirrors_and_the_automaton_keep_the_minimum_and_a_weight_keeps_its_promise() {
    let shapes = [(3, 3), (4, 4), (4, 3), (5, 5), (2, 9), (7, 6)];
    for (seed, (width, height)) in (0..24).zip(shapes.into_iter().cycle()) {
        let mut board = scrambled(width, height, 30, seed);
        if seed >= 12 {
            std::mem::swap(&mut board.start, &mut board.goal);
        }
        let (least, budget) = (fewest(&board), &Budget::default());
        for size in 2..=if width * height > 25 { 2 } else { 3 } {
            for is_two_way in [false, true] {
                let stages = [stage(Grouping::Clumps(size), is_two_way)];
                assert_eq!(length(&board, &stages, 1.0, budget, least), least);
                assert!(length(&board, &stages, 1.5, budget, least) as f64 <= 1.5 * least as f64);
            }
        }
        for weight in [1.1, 1.5, 3.0] {
            assert!(length(&board, &[], weight, budget, least) as f64 <= weight * least as f64);
        }
    }
}

#[test]
fn several_partitions_keep_the_minimum_and_spare_expansions() {
    let maps = &[
        "*abb aabb AABB AABB",
        "*aaa bbba AAAA BBBB",
        "*aab aabb ABBB AAAB",
    ];
    let boards = (0..12).map(|seed| scrambled(4, 4, 36, seed));
    let boards = Vec::from_iter(boards.map(|board| (fewest(&board), board)));
    let [one, several, _] = [(1, false), (3, false), (3, true)].map(|(count, is_two_way)| {
        let (stages, budget) = (
            [stage(Grouping::Maps(&maps[..count]), is_two_way)],
            Budget::default(),
        );
        for (least, board) in &boards {
            assert_eq!(length(board, &stages, 1.0, &budget, *least), *least);
        }
        budget.usage().expanded
    });
    assert!(several < one, "{several} {one}");
}

#[test]
fn a_two_way_search_goes_on_from_the_easier_end_whichever_that_is() {
    let expanded = |board: &Board, is_two_way| {
        let (stages, budget) = ([stage(Grouping::Clumps(3), is_two_way)], Budget::default());
        let moves = length(board, &stages, 1.0, &budget, u64::MAX);
        (moves, budget.usage().expanded)
    };
    let (mut one_way, mut two_way) = (0, 0);
    for mut board in (0..10).map(|seed| scrambled(4, 4, 70, seed)) {
        let mut lengths = HashSet::new();
        for _ in 0..2 {
            let [plain, raced] = [false, true].map(|it| expanded(&board, it));
            lengths.extend([plain.0, raced.0]);
            (one_way, two_way) = (one_way + plain.1, two_way + raced.1);
            std::mem::swap(&mut board.start, &mut board.goal);
        }
        assert_eq!(lengths.len(), 1, "{board:?}");
    }
    assert!(two_way < one_way, "{two_way} {one_way}");
}

#[test]
fn threads_share_an_iteration_and_lose_no_node() {
    let board = scrambled(5, 5, 400, 5);
    let [one, three] = [1, 3].map(|threads| {
        let (budget, mut iterations) = (Budget::default().with_threads(threads), vec![0]);
        let options = Options {
            stages: Vec::new(),
            mirror: true,
            weight: 1.0,
            series: 0,
        };
        let steps = solve(&board, options, &budget, |_, work| {
            *iterations.last_mut().unwrap() += work;
            iterations.extend((work == 0).then_some(0));
            match iterations[..iterations.len() - 1].last() {
                Some(60_000..) => Err(Limit::Nodes),
                _ => Ok(()),
            }
        });
        assert_eq!(steps, Err(Limit::Nodes));
        iterations
    });
    assert_eq!(one, three);
}

#[test]
fn a_database_holds_what_a_plain_search_finds() {
    for (width, height, hole, size) in [(3, 3, 4, 5), (2, 5, 0, 4), (4, 3, 11, 3), (8, 5, 3, 2)] {
        let (shape, budget) = (Shape { width, height }, Budget::default());
        let homes: Vec<usize> = (0..shape.cells())
            .filter(|&at| at != hole)
            .take(size)
            .collect();
        let layouts = Layouts::new(shape, size, &budget).unwrap();
        let (mut table, goal) = (
            vec![0; database::bytes(shape, size)],
            layouts.placing(&homes, hole),
        );
        database::fill(&mut table, shape, &layouts, goal, &budget).unwrap();
        assert!(budget.usage().peak_bytes <= database::scratch_bytes(shape, size));

        // Only the moves of the group's tiles are counted.
        let (mut seen, mut queue) = (HashSet::new(), VecDeque::from([(0, homes, hole)]));
        while let Some((moves, cells, blank)) = queue.pop_front() {
            if !seen.insert((cells.clone(), blank)) {
                continue;
            }
            if seen.len() % 7 == 0 {
                let start = layouts.placing(&cells, blank);
                assert_eq!(
                    database::distance(&table, &layouts, start, goal, moves % 2 == 1),
                    moves
                );
            }
            for (_, from) in shape.neighbours(blank) {
                let slid = cells.iter().map(|&at| if at == from { blank } else { at });
                match cells.contains(&from) {
                    true => queue.push_back((moves + 1, slid.collect(), from)),
                    false => queue.push_front((moves, slid.collect(), from)),
                }
            }
        }
    }
}

#[test]
fn the_automaton_leaves_a_shortest_way_to_every_state_and_only_one_within_its_reach() {
    for (width, height, cell) in [(3, 3, 4), (2, 4, 0), (4, 3, 1), (2, 2, 3)] {
        let (shape, reach, deepest) = (Shape { width, height }, 8, 13);
        let automaton = Automaton::new(shape, reach, &Budget::default()).unwrap();
        // The depth of each state, and how many ways lead to it.
        let [pruned, all] = [&automaton, &Automaton::plain(shape)].map(|automaton| {
            let start: Vec<Tile> = (0..shape.cells() as Tile).collect();
            let mut queue = VecDeque::from([(start, cell, Automaton::start(cell), 0)]);
            let mut found = HashMap::new();
            while let Some((tiles, blank, state, depth)) = queue.pop_front() {
                found.entry(tiles.clone()).or_insert((depth, 0)).1 += usize::from(depth <= reach);
                for (step, to) in shape.neighbours(blank).filter(|_| depth < deepest) {
                    let (mut tiles, next) =
                        (tiles.clone(), automaton.0[state as usize][step.index()]);
                    tiles.swap(blank, to);
                    queue.extend((next != Automaton::FORBIDDEN).then_some((
                        tiles,
                        to,
                        next,
                        depth + 1,
                    )));
                }
            }
            found
        });
        assert!(
            all.iter()
                .all(|(tiles, (depth, _))| pruned[tiles].0 == *depth)
        );
        assert!(pruned.values().all(|it| it.1 <= 1) && all.values().any(|it| it.1 > 1));
    }
    let shape = Shape {
        width: 4,
        height: 4,
    };
    let reach = Reach::within(shape, 20_000);
    let automaton = Automaton::new(shape, reach.length, &Budget::default()).unwrap();
    assert!(reach.length > 6 && size_of_val(&automaton.0[..]) <= reach.bytes());
}

#[test]
fn every_partition_has_each_tile_once_and_the_same_halves() {
    for (side, size) in [(4, 5), (4, 6), (5, 6), (6, 5)] {
        let tiles = |partition: &Partition| {
            assert!(partition.iter().all(|group| group.homes.len() <= size));
            let groups = partition.iter();
            let mut tiles =
                Vec::from_iter(groups.flat_map(|it| it.homes.iter().map(|&home| (home, it.half))));
            tiles.sort_unstable();
            tiles
        };
        let mut board = scrambled(side, side, 1, 0);
        // The goal's blank visits every cell.
        for _ in 0..side * side {
            board.goal.rotate_left(1);
            for view in View::all(&board, true) {
                let grouping = Grouping::best(board.shape, size, usize::MAX);
                let all = grouping.partitions(board.shape, view.hole);
                let homes = (0..side * side).filter(|&cell| cell != view.hole);
                assert!(tiles(&all[0]).iter().map(|tile| tile.0).eq(homes));
                assert!(all.len() <= MAX_PARTITIONS);
                assert!(all.iter().all(|it| tiles(it) == tiles(&all[0])));
            }
        }
    }
}

#[test]
fn an_easy_board_sets_up_no_table() {
    let (board, budget) = (scrambled(5, 5, 20, 1), Budget::default());
    let stages = stages(board.shape, 7, MAX_PARTITIONS);
    let is_small = |stage: &Stage| stage.grouping.partitions(board.shape, 0)[0][0].homes.len() < 6;
    assert!(
        stages
            .iter()
            .all(|stage| is_small(stage) || stage.wait > 10_000_000)
    );
    assert!(length(&board, &stages, 1.0, &budget, 20) <= 20 && budget.usage().peak_bytes == 0);
}
