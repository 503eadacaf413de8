//! Labels against a plain search of every state, on seeded random levels.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::family::ErrorKind;
use crate::puzzles::sokoban::encodings::ENCODINGS;
use crate::puzzles::sokoban::grids::{Plane, actions};

/// The player's square, and the boxes' in order.
type State = (usize, Vec<usize>);

struct Board {
    rows: usize,
    columns: usize,
    floor: Vec<usize>,
    goals: Vec<usize>,
}

impl Board {
    /// A room of about 4 by 4 squares in a corner. A corridor with a bend may lead away from it,
    /// so that the level needs wider bitboards.
    fn random(random: &mut ChaCha8Rng, rows: usize, columns: usize) -> Self {
        let is_floor = |row: usize, column: usize, random: &mut ChaCha8Rng| match (row, column) {
            _ if row == 0 || column == 0 || row == rows - 1 || column == columns - 1 => false,
            (..=4, ..=4) => random.random_bool(0.8),
            _ => row == 1 || column == columns - 2,
        };
        let floor: Vec<_> = (0..rows * columns)
            .filter(|at| is_floor(at / columns, at % columns, random))
            .collect();
        let in_room = |at: &usize| at / columns <= 4 && at % columns <= 4;
        let room: Vec<_> = floor.iter().copied().filter(in_room).collect();
        let most_boxes = [3, 2, 1][usize::from(rows > 6) + usize::from(rows > 12)];
        let boxes = random.random_range(1..=most_boxes);
        let mut goals: Vec<_> = room.choose_multiple(random, boxes).copied().collect();
        goals.sort_unstable();
        Self {
            rows,
            columns,
            floor,
            goals,
        }
    }

    /// Every placement of the player and the boxes, whether or not any play leads to it.
    fn states(&self) -> Vec<State> {
        let mut placements = vec![Vec::new()];
        for _ in &self.goals {
            let extended = |boxes: &Vec<usize>| {
                let later = self.floor.iter().filter(|&at| Some(at) > boxes.last());
                Vec::from_iter(later.map(|&at| [&boxes[..], &[at]].concat()))
            };
            placements = placements.iter().flat_map(extended).collect();
        }
        let with_players = |boxes: &Vec<usize>| {
            let free = self.floor.iter().filter(|at| !boxes.contains(at));
            Vec::from_iter(free.map(|&player| (player, boxes.clone())))
        };
        placements.iter().flat_map(with_players).collect()
    }

    fn after(&self, (player, boxes): &State, way: usize) -> Option<State> {
        let offset = [-(self.columns as isize), self.columns as isize, -1, 1][way];
        let step = |at: usize| {
            Some(at.wrapping_add_signed(offset)).filter(|at| self.floor.binary_search(at).is_ok())
        };
        let (player, mut boxes) = (step(*player)?, boxes.clone());
        if let Some(pushed) = boxes.iter().position(|&at| at == player) {
            boxes[pushed] = step(player).filter(|at| !boxes.contains(at))?;
            boxes.sort_unstable();
        }
        Some((player, boxes))
    }

    /// Each state as a grid of `ragen`, with its label from the whole graph of forward moves.
    fn exhaustive(&self) -> Vec<(Vec<u8>, Label)> {
        let states = self.states();
        let numbers: HashMap<_, _> = states.iter().zip(0usize..).collect();
        let next = |state| [0, 1, 2, 3].map(|way| Some(numbers[&self.after(state, way)?]));
        let successors: Vec<_> = states.iter().map(next).collect();
        let mut predecessors = vec![Vec::new(); states.len()];
        for (from, all) in successors.iter().enumerate() {
            all.iter()
                .flatten()
                .for_each(|&to| predecessors[to].push(from));
        }
        let solved = |state: &State| (state.1 == self.goals).then_some(0u32);
        let mut moves: Vec<_> = states.iter().map(solved).collect();
        let mut queue: VecDeque<_> = (0..states.len())
            .filter(|&at| moves[at].is_some())
            .collect();
        while let Some(to) = queue.pop_front() {
            for &from in &predecessors[to] {
                if moves[from].is_none() {
                    moves[from] = moves[to].map(|moves| moves + 1);
                    queue.push_back(from);
                }
            }
        }
        let label = |at: usize| {
            let is_nearer = |to: usize| moves[to].is_some_and(|next| Some(next + 1) == moves[at]);
            Label {
                distance: moves[at].map_or(Distance::Dead, Distance::Moves),
                best: successors[at].map(|to| to.is_some_and(is_nearer)),
            }
        };
        let labelled = |(at, state)| (self.grid(state), label(at));
        states.iter().enumerate().map(labelled).collect()
    }

    fn grid(&self, (player, boxes): &State) -> Vec<u8> {
        let mut grid = vec![0; self.rows * self.columns];
        self.floor.iter().for_each(|&at| grid[at] = 1);
        self.goals.iter().for_each(|&at| grid[at] = 2);
        (boxes.iter()).for_each(|&at| grid[at] = if grid[at] == 2 { 3 } else { 4 });
        grid[*player] += 4;
        grid
    }
}

fn labels_of(grids: &Grids, options: &LabelOptions) -> Result<Vec<Label>, Error> {
    let done = AtomicUsize::new(0);
    let progress = |more: usize| _ = done.fetch_add(more, Relaxed);
    let labels = label(grids, options, &Cancel::default(), &progress)?;
    assert_eq!(done.into_inner(), labels.len());
    Ok(labels)
}

fn options(memory_limit: u64) -> LabelOptions {
    LabelOptions {
        memory_limit: Some(memory_limit),
        ..LabelOptions::default()
    }
}

#[test]
fn labels_equal_exhaustive_search_alone_together_and_from_an_oracle() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let (cancel, ample) = (Cancel::default(), options(1 << 30));
    let (mut ties, mut dead, mut farthest) = (0, 0, 0);
    for (rows, columns, levels) in [
        (6, 6, 30),
        (11, 11, 3),
        (16, 16, 3),
        (20, 20, 2),
        (35, 70, 1),
    ] {
        let mut mixed = Vec::new();
        for _ in 0..levels {
            let mut all = Board::random(&mut random, rows, columns).exhaustive();
            all.shuffle(&mut random);
            // Most placements are dead, so the others are put first.
            all.sort_by_key(|(_, label)| label.distance == Distance::Dead);
            let sample = (all.iter().take(80 / rows)).chain(all.iter().rev().take(80 / rows));
            for (grid, expected) in sample {
                let grids = Grids::new("ragen", rows, columns, grid).unwrap();
                assert_eq!(labels_of(&grids, &ample).unwrap(), [*expected], "{grid:?}");
            }
            all.truncate(200_000 / (rows * columns));
            let (cells, expected): (Vec<_>, Vec<_>) = all.iter().cloned().unzip();
            let cells = cells.concat();
            let grids = Grids::new("ragen", rows, columns, &cells).unwrap();
            let mut oracle = Oracle::new(&grids.level(0).unwrap(), &ample, &cancel).unwrap();
            assert_eq!(oracle.label(&grids, &cancel, &|_| {}).unwrap(), expected);
            mixed.extend(all.into_iter().step_by(7));
        }
        mixed.shuffle(&mut random);
        let (cells, expected): (Vec<_>, Vec<_>) = mixed.into_iter().unzip();
        let cells = cells.concat();
        let grids = Grids::new("ragen", rows, columns, &cells).unwrap();
        assert_eq!(labels_of(&grids, &ample).unwrap(), expected);
        for label in expected {
            ties += usize::from(label.best.iter().filter(|&&best| best).count() > 1);
            match label.distance {
                Distance::Moves(moves) => farthest = farthest.max(moves),
                _ => dead += 1,
            }
        }
    }
    assert!(
        ties > 20 && dead > 20 && farthest > 20,
        "{ties} {dead} {farthest}"
    );
}

#[test]
fn the_bound_on_moves_is_never_above_the_distance_and_often_meets_it() {
    let (mut random, mut states, mut met) = (ChaCha8Rng::seed_from_u64(4), 0, 0);
    for side in [6; 30].into_iter().chain([11, 17]) {
        let all = Board::random(&mut random, side, side).exhaustive();
        for (grid, label) in all {
            let Distance::Moves(moves @ 1..) = label.distance else {
                continue;
            };
            let grids = Grids::new("ragen", side, side, &grid).unwrap();
            let level = grids.level(0).unwrap();
            let plan = FloorPlan::new(&level);
            let boxes = (0..level.squares.len()).filter(|&at| level.squares[at].has_box);
            let boxes = boxes.filter_map(|at| room::cell_of(&level, at)).collect();
            let mut bound = move_bound::MoveBound::new(&plan).unwrap();
            let placed = bound.place::<4>(boxes, plan.goals.iter().copied().collect());
            let least = placed.moves(room::cell_of(&level, level.player).unwrap());
            assert!(least <= moves, "{least} > {moves} on\n{}", level.plain());
            (states, met) = (states + 1, met + usize::from(least == moves));
        }
    }
    assert!(states > 1000 && met > states / 10, "{met} of {states}");
}

#[test]
fn searches_that_prune_and_begin_again_give_the_labels_of_the_whole_table() {
    let level = Level::from_text("8#|#@     #|# $ $  #|#  $ $ #|#.    .#|#  ..  #|8#");
    let (plan, cancel) = (FloorPlan::new(&level), Cancel::default());
    let mut limits = Limits::new(&options(1 << 30), 1, &cancel);
    let mut whole = labeller(&plan);
    whole.prepare(&limits).unwrap();
    assert!(whole.is_complete());
    let (mut random, mut searched) = (ChaCha8Rng::seed_from_u64(5), 0);
    let inner = (0..30).filter(|at| (1..4).contains(&(at / 6)) && (1..5).contains(&(at % 6)));
    let inner = Vec::from_iter(inner.map(crate::bitboard::Cell));
    while searched < 12 {
        let pieces = Vec::from_iter(inner.choose_multiple(&mut random, 5).copied());
        let state = [labeller::State {
            player: pieces[0],
            boxes: &pieces[1..],
        }];
        let expected = whole.label(&state, &limits, &|_| {}).unwrap();
        let Distance::Moves(moves @ 20..) = expected[0].distance else {
            continue;
        };
        for cap in [moves, moves + 1, u32::MAX] {
            limits.question = Question::DistanceBelow(cap);
            let found = labeller(&plan).label(&state, &limits, &|_| {}).unwrap();
            assert!(found == expected || cap == moves && found == [Label::ALIVE]);
        }
        searched += 1;
    }
}

#[test]
fn a_memory_limit_leaves_states_undecided_and_none_wrong() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let (mut searched, mut undecided) = (0, 0);
    for bytes in (500..8000).step_by(250) {
        let mut all = Board::random(&mut random, 6, 6).exhaustive();
        all.retain(|(_, label)| label.distance != Distance::Dead || random.random_bool(0.1));
        let (cells, expected): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        let (cells, cancel) = (cells.concat(), Cancel::default());
        let grids = Grids::new("ragen", 6, 6, &cells).unwrap();
        let mut oracle = Oracle::new(&grids.level(0).unwrap(), &options(bytes), &cancel).unwrap();
        let labels = oracle.label(&grids, &cancel, &|_| {}).unwrap();
        for (label, expected) in labels.into_iter().zip(expected) {
            assert!(label == expected || label == Label::UNDECIDED);
            undecided += usize::from(label == Label::UNDECIDED);
            searched += usize::from(label.best.contains(&true) && !oracle.is_complete());
        }
    }
    assert!(searched > 100 && undecided > 100, "{searched} {undecided}");
}

#[test]
fn the_solvers_proofs_and_every_limit_leave_no_label_wrong() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    // An open room has more states than a table is grown to before the solver is asked.
    let board = Board {
        rows: 7,
        columns: 7,
        floor: Vec::from_iter((8..41).filter(|at| (1..6).contains(&(at % 7)) && *at != 24)),
        goals: vec![9, 18, 32],
    };
    let mut all = board.exhaustive();
    all.shuffle(&mut random);
    all.retain(|(_, label)| label.distance != Distance::Dead || random.random_bool(0.3));
    let (mut undecided, mut alive) = (0, 0);
    for (number, states) in all.chunks(2).take(120).enumerate() {
        let (cells, expected): (Vec<_>, Vec<_>) = states.iter().cloned().unzip();
        let (cells, mut options) = (cells.concat(), options(1 << 30));
        options.dead_only = number % 2 == 0;
        options.node_limit = (number % 3 == 0).then_some(50);
        options.total_time_limit = (number % 5 == 0).then_some(Duration::from_secs(600));
        let labels = labels_of(&Grids::new("ragen", 7, 7, &cells).unwrap(), &options).unwrap();
        for (label, mut expected) in labels.into_iter().zip(expected) {
            if options.dead_only && matches!(expected.distance, Distance::Moves(1..)) {
                (expected, alive) = (Label::ALIVE, alive + 1);
            }
            let is_cut_short = label == Label::UNDECIDED && options.node_limit.is_some();
            assert!(label == expected || is_cut_short, "{cells:?}");
            undecided += usize::from(is_cut_short);
        }
    }
    assert!(undecided > 3 && alive > 10, "{undecided} {alive}");
}

#[test]
fn a_dead_state_among_many_boxes_costs_a_proof_and_not_a_search_of_every_state() {
    // Two boxes lie along the top wall, which has one goal.
    let level = "10#|#  $ $ . #|#8 #|# $ $ $  #|#  . . . #|# $  @ $ #|# . . .  #|#8 #|10#";
    let level = Level::from_text(level);
    let cells = level.to_grid("ragen", Plane::Joined).unwrap();
    let mut options = options(1 << 30);
    options.node_limit = Some(1000);
    let labels = labels_of(&Grids::new("ragen", 9, 10, &cells).unwrap(), &options);
    assert_eq!(labels.unwrap(), [Label::DEAD]);
}

#[test]
fn a_table_that_was_stopped_inside_a_layer_goes_on_to_the_same_distances() {
    let level = Level::from_text("7#|#@ $ .#|# $ . #|#  $ .#|7#");
    let room = room::Room::<1>::new(&FloorPlan::new(&level));
    let [whole, stopped] = [u64::MAX, 3].map(|waves| {
        let mut table = table::DistanceTable::new(&room);
        while !table.is_complete() {
            let _ = table.grow(&room, &Budget::default().with_node_limit(waves));
        }
        let boxes = level
            .squares
            .iter()
            .enumerate()
            .filter(|(_, at)| at.has_box);
        let boxes = boxes.filter_map(|(at, _)| room::cell_of(&level, at));
        let boxes = boxes.collect();
        let distances = room
            .floor
            .into_iter()
            .map(|at| table.layers.depth_of(&boxes, at));
        (table.depth(), Vec::from_iter(distances))
    });
    assert!(whole.1[0].is_some());
    assert_eq!(whole, stopped);
}

#[test]
fn no_time_decides_only_what_needs_no_search_and_a_cancelled_call_fails() {
    let rows = [b"+*-@X+", b"+-*-$+", b"+@*-X+"];
    let cells = rows
        .map(|row| [*b"++++++", *row, *b"++++++"].concat())
        .concat();
    let grids = Grids::new("reasoning-gym", 3, 6, &cells).unwrap();
    let mut options = options(1 << 20);
    options.time_limit = Some(Duration::ZERO);
    let labels = labels_of(&grids, &options).unwrap();
    assert_eq!(
        Vec::from_iter(labels.iter().map(|label| label.distance)),
        [Distance::Undecided, Distance::Moves(0), Distance::Dead]
    );
    let cancel = Cancel::default();
    cancel.cancel();
    let error = label(&grids, &options, &cancel, &|_| {}).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
}

#[test]
fn every_encoding_gives_the_same_label_joined_or_in_planes() {
    let level = Level::from_text("6#|#    #|#+$ *#|#    #|6#");
    for name in ENCODINGS.each_ref().map(|encoding| encoding.name) {
        let [joined, fixed, variable] = [Plane::Joined, Plane::Fixed, Plane::Variable]
            .map(|plane| level.to_grid(name, plane).unwrap());
        let grids = |cells| Grids::new(name, 5, 6, cells).unwrap();
        let over_fixed = |cells| grids(cells).with_fixed(&fixed).unwrap();
        for grids in [grids(&joined), over_fixed(&joined), over_fixed(&variable)] {
            assert_eq!(grids.level(0).unwrap().squares, level.squares, "{name}");
            let label = labels_of(&grids, &options(1 << 20)).unwrap()[0];
            assert_eq!(label.distance, Distance::Moves(5), "{name}");
            assert_eq!(label.best, [true, true, false, false], "{name}");
        }
    }
    let borderless = Grids::new("pcgrl", 1, 4, &[2, 0, 3, 4]).unwrap();
    let label = labels_of(&borderless, &options(1 << 20)).unwrap()[0];
    assert_eq!(label.distance, Distance::Moves(2));
    assert_eq!(actions("uD 2l r", "jumanji").unwrap(), [0, 2, 3, 3, 1]);
    assert_eq!(actions("uDlr", "reasoning-gym").unwrap(), b"UDLR");
}

#[test]
fn a_bad_grid_is_named_with_its_cause() {
    let grid = |row: [u8; 6]| [[0; 6], row, [0; 6]].concat();
    for (row, cause) in [
        ([0, 5, 4, 2, 9, 0], "9 at [1, 4] is no cell of `gym`"),
        ([0, 5, 4, 2, 5, 0], "two players"),
        ([0, 1, 4, 2, 1, 0], "no player"),
        ([0, 5, 1, 1, 1, 0], "no box"),
        ([0, 6, 4, 4, 1, 0], "boxes (2) and goals (1)"),
        ([0, 5, 4, 2, 1, 1], "wall is open"),
    ] {
        let cells = [grid([0, 5, 4, 2, 1, 0]), grid(row)].concat();
        let grids = Grids::new("gym", 3, 6, &cells).unwrap();
        let error = labels_of(&grids, &options(1 << 20))
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("grid 1: ") && error.contains(cause),
            "{error}"
        );
    }
}
