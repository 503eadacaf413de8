//! Reading files, and what a query read from one does.

use std::f64::consts::SQRT_2;
use std::ops::ControlFlow;
use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::super::map::{CellKind, Map, Neighbours};
use super::super::prepared_map::PreparedMap;
use super::super::{Grid, generate};
use super::paths::requests;
use crate::family::{
    Entry, Family, Generator, Goal, InputError, Instance, Outcome, Request, Rules, Source,
};
use crate::search::{Budget, Limit};

const MAP: &str = "type octile\nheight 3\nwidth 5\nmap\n..T.W\n.S@GW\n.....\n";
const SCENARIO: &str = "version 1\n0\tmaps/old/a.map\t5\t3\t0\t0\t3\t0\t6.41421\n";

fn read(map: &[u8], scenario: &[u8]) -> (Vec<Entry>, Result<(), InputError>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.map"), map).unwrap();
    let path = folder.path().join("queries.scen");
    let mut source = Source::from_text(path.to_str().unwrap(), scenario);
    let mut entries = Vec::new();
    let end = Grid.read(&mut source, &Rules::default(), &mut |entry| {
        entries.push(entry);
        ControlFlow::Continue(())
    });
    (entries, end)
}

fn only(map: &str, scenario: &str) -> Arc<dyn Instance> {
    let (mut entries, end) = read(map.as_bytes(), scenario.as_bytes());
    assert_eq!((entries.len(), end), (1, Ok(())), "{scenario}");
    entries.remove(0).instance.unwrap()
}

#[test]
fn the_fingerprint_is_pinned_and_survives_the_ways_files_are_saved() {
    let pinned = "d2835c089db785148bbdc707f23bd60d";
    for (map, scenario) in [
        (MAP.to_owned(), SCENARIO.to_owned()),
        (MAP.to_uppercase(), SCENARIO.to_uppercase()),
        (MAP.to_lowercase(), SCENARIO.replace('\t', " ")),
        (MAP.replace('\n', " \r\n\r\n"), SCENARIO.replace('\t', ",")),
        (
            MAP.replace('T', "@"),
            SCENARIO
                .replace("6.", "6,")
                .replace("maps/old/", "C:\\My Maps\\"),
        ),
        (
            format!("My map\n{MAP}"),
            format!("My queries\n\n{SCENARIO}"),
        ),
    ] {
        assert_eq!(only(&map, &scenario).fingerprint().to_string(), pinned);
    }
}

#[test]
fn the_verifier_names_what_is_wrong() {
    let query = only(MAP, SCENARIO);
    let sizes = query.verify("1,1 2,2 3,2 3,4 1,4").unwrap();
    assert_eq!((sizes.moves, sizes.cost), (Some(6), Some(5.0 + SQRT_2)));
    for (answer, cause) in [
        ("", "empty"),
        ("1,2 1,4", "starts at"),
        ("1,1 3,1", "ends at"),
        ("1,1 1,4", "cannot be entered"),
        ("1,1 3,1 3,5 2,5", "cannot be entered"),
        ("1,1 3,3", "cuts a corner"),
        ("1,1 3,2", "no straight run"),
        ("1,1 9,1", "off the map"),
        ("1,1 99999,1", "expected row,column"),
        ("1,1 é", "expected row,column"),
    ] {
        assert!(
            query.verify(answer).unwrap_err().detail.contains(cause),
            "{answer}"
        );
    }
}

#[test]
fn a_path_is_drawn_and_filmed() {
    let (query, answer) = (only(MAP, SCENARIO), "1,1 2,2 3,2 3,4 1,4");
    assert!(
        query
            .draw(Some(answer))
            .starts_with("S.@G~\n.o@o~\n.ooo.\n")
    );
    let film = query.film(answer).unwrap();
    let layer = &film.layers[0];
    assert_eq!((layer.width, layer.height, film.steps.length), (5, 3, 6));
    assert!(layer.squares.starts_with(".2#.~"), "{layer:?}");
}

#[test]
fn a_missing_or_broken_map_is_one_error_and_a_bad_line_costs_only_itself() {
    let line = SCENARIO.lines().nth(1).unwrap();
    let many = format!("{SCENARIO}{line}\n{line}\n");
    for (map, scenario, cause) in [
        (
            MAP.to_owned(),
            many.replace("a.map", "b.map"),
            "`maps/old/b.map` is neither",
        ),
        (
            MAP.replace('3', "2000000000"),
            many.clone(),
            "a.map:2: the height must be",
        ),
        (
            MAP.replace('G', "é"),
            many.clone(),
            "a.map:6: `é` is no terrain",
        ),
        (
            MAP.to_owned(),
            many.replace("\t5", "\t6"),
            "maps are not scaled",
        ),
    ] {
        let (entries, end) = read(map.as_bytes(), scenario.as_bytes());
        let error = end.unwrap_err();
        assert!(
            entries.is_empty() && error.line == 2 && error.cause.contains(cause),
            "{error}"
        );
    }
    let mixed = format!("{SCENARIO}0 a.map 5 3\n0 a.map 5 3 2 0 0 0 2\n{line}\n");
    let (entries, end) = read(MAP.as_bytes(), mixed.as_bytes());
    let lines: Vec<_> = (entries
        .iter()
        .map(|entry| Some(entry.instance.as_ref().err()?.line)))
    .collect();
    assert_eq!((lines, end), (vec![None, Some(3), Some(4), None], Ok(())));
    assert_eq!(
        entries[3].expected.as_ref().unwrap().min_cost,
        Some(6.41421)
    );
}

#[test]
fn mangled_files_cause_no_panic_and_what_they_yield_is_sound() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for _ in 0..400 {
        let mut files = [MAP, SCENARIO].map(|text| text.as_bytes().to_vec());
        let file = &mut files[random.random_range(0..2)];
        let at = random.random_range(0..file.len() - 2);
        let noise = b"0189 \t\n-.,@W\0\xc3\xff"
            .choose_multiple(&mut random, 2)
            .copied();
        file.splice(
            at..at + random.random_range(0..3),
            noise.take(random.random_range(0..3)),
        );
        for query in read(&files[0], &files[1])
            .0
            .into_iter()
            .flat_map(|entry| entry.instance)
        {
            let outcome = query.solve(&Request::new("auto", Goal::Any), &Budget::default());
            if let Outcome::Solved { answer, .. } = outcome.unwrap() {
                query.verify(&answer).unwrap();
            }
        }
    }
}

#[test]
fn what_we_print_reads_back() {
    let query = only(MAP, SCENARIO);
    assert_eq!(only(MAP, &query.plain()).fingerprint(), query.fingerprint());

    let mut map = Map::new(3);
    map.push_row(&[CellKind::Land; 3]);
    let generator =
        generate::Queries::new(PreparedMap::new(map, Neighbours::Eight, "a.map".into()));
    let line = generator
        .instance(1, &mut ChaCha8Rng::seed_from_u64(5))
        .unwrap();
    let (entries, _) = read(
        b"height 1\nwidth 3\nmap\n...",
        (Grid.header(1) + &line).as_bytes(),
    );
    assert!(matches!(
        entries[0].expected.as_ref().unwrap().min_cost,
        Some(1.0 | 2.0)
    ));
}

#[test]
fn each_series_pays_for_its_preparation_once() {
    let (query, mut request) = (only(MAP, SCENARIO), Request::new("auto", Goal::Any));
    for series in 0..2 {
        request.series = series;
        assert!(query.prepare(&request).is_some() && query.prepare(&request).is_none());
    }
    assert_eq!(query.prepare(&Request::new("astar", Goal::Any)), None);
}

#[test]
fn every_variant_stops_at_its_limits() {
    let query = only(MAP, SCENARIO);
    for request in requests() {
        let solve = |budget: Budget| query.solve(&request, &budget);
        assert_eq!(
            solve(Budget::default().with_node_limit(1)),
            Err(Limit::Nodes)
        );
        assert_eq!(
            solve(Budget::default().with_memory_limit(8)),
            Err(Limit::Memory)
        );
        assert_eq!(
            solve(Budget::default().with_time_limit(Default::default())),
            Err(Limit::Time)
        );
    }
}
