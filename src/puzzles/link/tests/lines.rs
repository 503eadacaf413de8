use std::collections::{HashSet, VecDeque};

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{only, scatter};
use crate::bitboard::Direction;
use crate::family::Instance;
use crate::puzzles::link::api;
use crate::puzzles::link::board::{Board, Cell, EMPTY, Pair};
use crate::puzzles::link::occupancy::Occupancy;
use crate::puzzles::link::queries::Queries;

fn is_open(board: &Board, (row, column): (usize, usize)) -> bool {
    match board.locate(row, column) {
        Some(cell) => board.kind(cell) == EMPTY,
        None => board.border && row <= board.height() + 1 && column <= board.width + 1,
    }
}

/// The least length and then segments of any line, by walking a cell at a time.
fn walk(board: &Board, pair: Pair) -> Option<(u16, usize)> {
    let [start, end] = pair.map(|cell| (usize::from(cell.row), usize::from(cell.column)));
    let (mut queue, mut seen) = (VecDeque::from([(start, None, 0, 0)]), HashSet::new());
    let mut arrivals = Vec::new();
    while let Some(((row, column), heading, segments, length)) = queue.pop_front() {
        for step in Direction::ALL {
            let (down, right) = step.delta();
            let next = (
                row.wrapping_add_signed(down),
                column.wrapping_add_signed(right),
            );
            let segments = segments + usize::from(heading != Some(step));
            if segments <= 3 && next == end {
                arrivals.push((length + 1, segments));
            } else if segments <= 3 && is_open(board, next) && seen.insert((next, step, segments)) {
                queue.push_back((next, Some(step), segments, length + 1));
            }
        }
    }
    arrivals.into_iter().min()
}

#[test]
fn lines_equal_a_walk_across_word_boundaries() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut joined = 0;
    for _ in 0..300 {
        let long = *[1, 2, 5, 9, 61, 62, 63, 64, 126, 127, 140]
            .choose(&mut random)
            .unwrap();
        let short = random.random_range(2..7);
        let size = *[(long, short), (short, long)].choose(&mut random).unwrap();
        let pairs = ((long * short / 2) >> random.random_range(0..7)).max(1);
        let board = scatter(&mut random, size, pairs, 1);
        let occupancy = Occupancy::new(&board);
        let full = (0..board.kinds.len()).filter(|&at| board.kinds[at] != EMPTY);
        let tiles: Vec<Cell> = full.map(|at| board.cell(at)).collect();
        for _ in 0..12 {
            let pair: Pair = tiles.choose_multiple_array(&mut random).unwrap();
            let line = occupancy.shortest_line(pair);
            assert_eq!(occupancy.links(pair), line.is_some());
            let measure = |line: &Vec<Cell>| {
                assert_eq!([line[0], line[line.len() - 1]], pair);
                let length = line.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
                (length, line.len() - 1)
            };
            assert_eq!(
                line.as_ref().map(measure),
                walk(&board, pair),
                "{pair:?}\n{}",
                board.plain()
            );
            joined += usize::from(line.is_some());
        }
    }
    assert!((1000..3000).contains(&joined), "{joined}");
}

#[test]
fn the_verifier_accepts_the_replies_and_no_others() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..300 {
        let size = (random.random_range(1..9), random.random_range(1..9));
        let tiles = random.random_range(0..=size.0 * size.1 / 2);
        let board = Board {
            border: false,
            gravity: false,
            ..scatter(&mut random, size, tiles, 2)
        };
        let mut cell = || board.cell(random.random_range(0..board.kinds.len()));
        let pairs = (0..40).map(|_| [cell(), cell()]).collect();
        let case = Queries { board, pairs };
        let output = case.judge().unwrap();
        assert_eq!(case.verify(&output).err(), None);
        assert!(case.verify(&output.replacen("NO", "YES", 1)).is_err());
        assert!(case.verify(&(output + "NO")).is_err());
        assert_eq!(
            only("a.linkq", &case.plain()).fingerprint(),
            case.fingerprint()
        );
    }
}

#[test]
fn the_library_lists_exactly_the_removable_pairs_as_a_game_goes_on() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for _ in 0..100 {
        let start = scatter(&mut random, (4, 6), 10, 4);
        let rows: Vec<&[u32]> = start.kinds.chunks(6).collect();
        let board = api::Board::new(&rows).unwrap();
        let mut board = board.with_border(start.border).with_gravity(start.gravity);
        let cells = || (0..6).flat_map(|row| (0..8).map(move |column| (row, column)));
        loop {
            let all = cells().flat_map(|a| cells().map(move |b| (a, b)));
            let pairs: Vec<_> = all
                .filter(|&(a, b)| a <= b && board.can_remove(a, b))
                .collect();
            assert_eq!(board.pairs(), pairs, "{board}");
            let Some(&(a, b)) = pairs.choose(&mut random) else {
                break;
            };
            assert!(board.remove(a, b));
        }
    }
    assert_eq!(
        api::Board::new(&[vec![1, 1], vec![2]]).err(),
        Some(api::Error::Ragged(2))
    );
    assert_eq!(api::Board::new(&[[0; 0]]).err(), Some(api::Error::Size));
}

#[test]
fn the_drawing_and_the_film_show_the_lines() {
    let (board, answer) = (only("a.link", "a b a\n. b ."), "1,1-1,3 1,2-2,2");
    let drawing = board.draw(Some(answer));
    assert!(
        drawing.contains("       + - +\n   1   a b a\n   2   . b .\n"),
        "{drawing}"
    );
    assert!(drawing.contains("a  1,1 > 0,1 > 0,3 > 1,3\n"), "{drawing}");

    let film = board.film(answer).unwrap();
    let lines = serde_json::json!([[1, 1, 0, 1, 0, 3, 1, 3], [1, 2, 2, 2]]);
    assert_eq!(film.steps.data, lines);
    assert_eq!(film.setup["names"], "a\nb\na\nb");
}
