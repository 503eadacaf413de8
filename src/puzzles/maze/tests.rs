use std::ops::ControlFlow;
use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Maze;
use super::generate::{Recipe, Style};
use crate::family::{
    Entry, Family, Generator, Goal, InputError, Instance, Outcome, Request, Rules, Source,
};
use crate::search::{Budget, Limit};

const CASE: &str = "2 4 5\nS.*#\n*#..\n\n**P.\n*.*#\n";
const WAY: &str = "2 4 4\nS.*P\n*#**\n\n**.#\n*...\n";

fn read_at(path: &str, text: impl AsRef<[u8]>) -> (Vec<Entry>, Result<(), InputError>) {
    let (mut source, mut entries) = (Source::from_text(path, text), Vec::new());
    let end = Maze.read(&mut source, &Rules::default(), &mut |entry| {
        entries.push(entry);
        ControlFlow::Continue(())
    });
    (entries, end)
}

fn read(text: impl AsRef<[u8]>) -> (Vec<Entry>, Result<(), InputError>) {
    read_at("a.maze", text)
}

fn only(text: &str) -> Arc<dyn Instance> {
    let (mut entries, end) = read(text);
    assert_eq!((entries.len(), end), (1, Ok(())), "{text}");
    entries.remove(0).instance.unwrap()
}

fn requests() -> impl Iterator<Item = Request> {
    (Maze.variants().into_iter()).map(|variant| Request::new(variant.name, Goal::Any))
}

/// The rows of both layers, with `S` and `P` anywhere.
fn strewn(random: &mut ChaCha8Rng, rows: usize, columns: usize, symbols: &[u8]) -> Vec<Vec<u8>> {
    let mut squares: Vec<u8> = (0..2 * rows * columns)
        .map(|_| *symbols.choose(random).unwrap())
        .collect();
    for (at, end) in rand::seq::index::sample(random, squares.len(), 2)
        .into_iter()
        .zip(*b"SP")
    {
        squares[at] = end;
    }
    squares.chunks(columns).map(<[u8]>::to_vec).collect()
}

fn case(lines: &[Vec<u8>], time: usize) -> Arc<dyn Instance> {
    let text = String::from_utf8(lines.join(&b'\n')).unwrap();
    only(&format!(
        "1\n{} {} {time}\n{text}",
        lines.len() / 2,
        lines[0].len()
    ))
}

/// The size of each wave and the least time, straight from the text.
fn plain_search(lines: &[Vec<u8>]) -> (Vec<u64>, Option<usize>) {
    let (mut lines, rows) = (lines.to_vec(), lines.len() / 2);
    let row = lines.iter().position(|line| line.contains(&b'S')).unwrap();
    let mut wave = vec![(row, lines[row].iter().position(|&at| at == b'S').unwrap())];
    let (mut sizes, mut least) = (Vec::new(), None);
    while !wave.is_empty() {
        sizes.push(wave.len() as u64);
        for (row, column) in std::mem::take(&mut wave) {
            for (down, right) in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
                let (mut to, column) = (
                    row.wrapping_add_signed(down),
                    column.wrapping_add_signed(right),
                );
                if to / rows != row / rows || column >= lines[0].len() {
                    continue;
                }
                if lines[to][column] == b'#' {
                    to = (to + rows) % (2 * rows);
                }
                if lines[to][column] == b'P' {
                    least = Some(sizes.len());
                }
                if b".P".contains(&lines[to][column]) {
                    lines[to][column] = b'*';
                    wave.push((to, column));
                }
            }
        }
    }
    (sizes, least)
}

fn check(lines: &[Vec<u8>], threads: usize) {
    let ((sizes, least), budget) = (plain_search(lines), Budget::default().with_threads(threads));
    let explored =
        crate::puzzles::generic::checks::layers(&Maze, &*case(lines, 0), Goal::Any, &budget);
    assert_eq!(explored, sizes);
    for time in least
        .map_or([0, 99_999], |least| [least - 1, least])
        .into_iter()
        .chain([99_999])
    {
        let (maze, least) = (case(lines, time), least.filter(|&least| least <= time));
        for request in requests() {
            let found = match maze.solve(&request, &budget).unwrap() {
                Outcome::Solved {
                    answer,
                    optimal: true,
                } => maze.verify(&answer).unwrap().moves,
                Outcome::Unsolvable(_) => None,
                other => panic!("{other:?}"),
            };
            assert_eq!(
                found,
                least.map(|least| least as u64),
                "{request:?}\n{}",
                maze.plain()
            );
        }
        assert_eq!(
            maze.judge().unwrap(),
            if least.is_some() { "YES\n" } else { "NO\n" }
        );
    }
}

#[test]
fn every_variant_agrees_with_a_plain_search() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for symbols in [
        &b"..*#"[..],
        b"......**#",
        b"........*#",
        b"..........****#",
    ]
    .repeat(120)
    {
        let (rows, columns) = (random.random_range(1..27), random.random_range(1..27));
        check(&strewn(&mut random, rows, columns, symbols), 1);
    }
}

#[test]
fn waves_that_are_shared_between_threads_come_out_the_same() {
    let mut lines = strewn(
        &mut ChaCha8Rng::seed_from_u64(2),
        400,
        400,
        b"............*#",
    );
    lines
        .iter_mut()
        .flatten()
        .filter(|at| **at == b'S')
        .for_each(|at| *at = b'.');
    lines[200][200] = b'S';
    assert!(plain_search(&lines).0.iter().any(|&size| size > 1100));
    check(&lines, 3);
}

#[test]
fn the_fingerprint_is_pinned_and_survives_the_ways_files_are_typed() {
    let spaced: String = CASE[6..].chars().flat_map(|symbol| [symbol, ' ']).collect();
    for text in [
        format!("1\n{CASE}"),
        CASE.to_lowercase(),
        format!("My mazes\n\n1 {}", CASE.replace("\n\n", "\n")),
        format!("1\n2\n4\n5\n{spaced}"),
        format!(
            "\u{feff}1,,\r\n{}",
            CASE.replace(' ', ",").replace('\n', ",\r\n")
        ),
        only(CASE).plain(),
    ] {
        assert_eq!(
            only(&text).fingerprint().to_string(),
            "a24f83cb09c823045395039fbd3cd9b4"
        );
    }
    assert_ne!(
        only(&CASE.replace('5', "6")).fingerprint(),
        only(CASE).fingerprint()
    );
}

#[test]
fn a_bad_case_costs_one_entry_and_names_its_line() {
    for (from, to, line, cause) in [
        ("2 4", "2000000000 4", 2, "N must be"),
        ("2 4", "8192 8192", 3, "but M is 8192"),
        (" 5", " -5", 2, "T must be"),
        (" 5", "", 2, "three numbers"),
        ("*#..", "*#.x", 4, "`x` is no square"),
        ("*#..", "*#.S", 4, "second `S`"),
        ("*#..\n", "", 7, "after 3 of its 4 rows"),
        ("*#..", "*#..\n....", 8, "more than its 4 rows"),
        ("P", ".", 2, "no princess"),
    ] {
        let (entries, end) = read(format!("2\n{}{CASE}", CASE.replace(from, to)));
        assert_eq!((entries.len(), end), (2, Ok(())), "{cause}");
        let error = entries[0].instance.as_ref().err().unwrap();
        assert!(error.line == line && error.cause.contains(cause), "{error}");
        assert!(entries[1].instance.is_ok());
    }
}

#[test]
fn the_number_of_cases_is_held_to() {
    for (text, cases, is_whole) in [
        (format!("2\n{CASE}"), 1, false),
        (format!("1\n{CASE}{CASE}"), 1, false),
        (format!("1\n{CASE}1\n{CASE}"), 2, true),
        ("0\n".to_owned(), 0, true),
        ("\n".to_owned(), 0, true),
        ("no maze\n".to_owned(), 0, false),
    ] {
        let (entries, end) = read(&text);
        assert_eq!((entries.len(), end.is_ok()), (cases, is_whole), "{text}");
    }
}

#[test]
fn the_out_file_gives_what_is_expected() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.out"), "NO\r\n\r\nyes").unwrap();
    let path = folder.path().join("a.maze");
    let (entries, _) = read_at(path.to_str().unwrap(), format!("3\n{CASE}{CASE}{CASE}"));
    let expected: Vec<_> = entries
        .iter()
        .map(|entry| entry.expected.as_ref()?.solvable)
        .collect();
    assert_eq!(expected, [Some(false), Some(true), None]);
}

#[test]
fn mangled_files_cause_no_panic_and_what_they_yield_reads_back() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for _ in 0..3000 {
        let mut bytes = format!("2\n{CASE}{WAY}").into_bytes();
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(0..bytes.len());
            let noise = b"0129 \n-,.*#SP\0\xc3\xff".choose(&mut random).copied();
            bytes.splice(
                at..at + random.random_range(0..2),
                noise.filter(|_| random.random_bool(0.7)),
            );
        }
        for maze in read(bytes).0.into_iter().flat_map(|entry| entry.instance) {
            assert_eq!(only(&maze.plain()).judge(), maze.judge());
            assert_eq!(only(&maze.plain()).fingerprint(), maze.fingerprint());
        }
    }
}

#[test]
fn the_verifier_names_what_is_wrong() {
    assert_eq!(
        only(&WAY.replace("4 4", "4 5"))
            .verify("RD rur")
            .unwrap()
            .cost,
        Some(5.0)
    );
    for (text, answer, cause) in [
        (WAY, "RDRUR", "takes 5, but T is 4"),
        (WAY, "U", "leaves the maze"),
        (WAY, "D", "hits the wall at 2,1 of layer 0"),
        (WAY, "RD", "ends at 2,2 of layer 1"),
        (WAY, "Ré", "not one of UDLR"),
        ("1 3 9\nS#P\n.#.", "RR", "fatal"),
        ("1 3 9\nS#P\n.*.", "RR", "fatal"),
    ] {
        assert!(
            only(text)
                .verify(answer)
                .unwrap_err()
                .detail
                .contains(cause),
            "{answer}"
        );
    }
}

#[test]
fn a_route_is_drawn_and_filmed() {
    let maze = only(&WAY.replace("4 4", "4 5"));
    let drawing = "layer 0   layer 1\nSv*P      **>#\n*#**      *>^.\nT = 5\n";
    assert_eq!(maze.draw(Some("RDRUR")), drawing);
    let film = maze.film("RDRUR").unwrap();
    let squares: Vec<_> = film.layers.iter().map(|it| &*it.squares).collect();
    assert_eq!(squares, [".2#.#T#2", "#2.T#.3"]);
    assert_eq!(film.steps.data["transports"], serde_json::json!([2, 5]));
    assert_eq!(maze.film("").unwrap().steps.length, 0);
}

#[test]
fn generated_mazes_take_their_time_less_the_slack() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for style in [Style::Random, Style::Corridors].repeat(10) {
        let (rows, columns) = (random.random_range(3..30), random.random_range(3..30));
        let recipe = Recipe {
            rows,
            columns,
            style,
            walls: 0.3,
            transporters: 0.1,
            slack: 2,
        };
        let text = recipe.instance(1, &mut random).unwrap();
        let lines: Vec<_> = text.split_whitespace().skip(3).map(Vec::from).collect();
        let least = plain_search(&lines).1.unwrap();
        assert!(text.starts_with(&format!("{rows} {columns} {}\n", least + 2)));
    }
}

#[test]
fn every_variant_stops_at_its_limits() {
    let maze = only(&WAY.replace("4 4", "4 5"));
    for request in requests() {
        let with = |budget: Budget| maze.solve(&request, &budget).unwrap_err();
        assert_eq!(with(Budget::default().with_node_limit(1)), Limit::Nodes);
        assert_eq!(with(Budget::default().with_memory_limit(8)), Limit::Memory);
        assert_eq!(
            with(Budget::default().with_time_limit(Default::default())),
            Limit::Time
        );
    }
}
