use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::atlas::{Atlas, Neighbours};
use super::map::{Map, Point, Terrain};
use super::query::Query;
use super::{Grid, generate, landscape};
use crate::puzzles::frame::{
    Entry, Family, Generator, Goal, InputError, Instance, Outcome, Request, Rules, Source,
};
use crate::search::{Budget, Limit};

fn atlas(map: Map, neighbours: Neighbours) -> Arc<Atlas> {
    Arc::new(Atlas::new(map, neighbours, PathBuf::new()))
}

fn query(atlas: &Arc<Atlas>, start: Point, goal: Point) -> Query {
    let atlas = atlas.clone();
    Query { atlas, start, goal }
}

/// Dijkstra's search in billionths of a step, over the steps that the verifier accepts.
fn least_costs(atlas: &Arc<Atlas>, start: Point, diagonal: f64) -> FxHashMap<Point, f64> {
    let (mut costs, mut open) = (FxHashMap::default(), BinaryHeap::new());
    open.push((Reverse(0), start));
    while let Some((Reverse(cost), from)) = open.pop() {
        if costs.contains_key(&from) {
            continue;
        }
        costs.insert(from, cost as f64 / 1e9);
        for step in (0..9).map(|at| Point::new(at / 3 - 1, at % 3 - 1)) {
            let to = from + step;
            if atlas.map.at(to) != Terrain::Blocked
                && !costs.contains_key(&to)
                && (query(atlas, from, to).verify(&format!("{from} {to}"))).is_ok()
            {
                let price = if step.extents().0 == 0 { 1.0 } else { diagonal };
                open.push((Reverse(cost + (price * 1e9) as u64), to));
            }
        }
    }
    costs
}

fn requests() -> Vec<Request> {
    let mut requests: Vec<_> = (Grid.variants().iter())
        .map(|variant| Request::new(variant.name, Goal::Any))
        .collect();
    for key in ["landmarks", "contraction"] {
        let mut request = Request::new("auto", Goal::MinCost);
        request.settings.push((key.to_owned(), 0.0));
        requests.push(request);
    }
    requests
}

fn check_against_dijkstra(map: &Map, goals: usize, random: &mut ChaCha8Rng) {
    let open: Vec<_> = (map.points().filter(|&at| map.at(at) != Terrain::Blocked)).collect();
    for neighbours in [Neighbours::Eight, Neighbours::Four] {
        let atlas = atlas(map.clone(), neighbours);
        let Some(&start) = open.choose(random) else {
            return;
        };
        let costs = least_costs(&atlas, start, SQRT_2);
        for &goal in open.choose_multiple(random, goals) {
            let query = query(&atlas, start, goal);
            for request in requests() {
                let context = || format!("{request:?} {neighbours:?} {}", query.draw(None));
                match (query.solve(&request, &Budget::default()), costs.get(&goal)) {
                    (Ok(Outcome::Solved { answer, optimal }), Some(least)) => {
                        let sizes = query.verify(&answer);
                        let cost = sizes
                            .unwrap_or_else(|why| panic!("{why}: {}", context()))
                            .cost;
                        assert!(optimal || matches!(&*request.algorithm, "greedy" | "bfs"));
                        assert!(
                            !optimal || (cost.unwrap() - least).abs() < 1e-5,
                            "{}",
                            context()
                        );
                    }
                    (Ok(Outcome::Unsolvable(_)), None) => {}
                    other => panic!("{other:?}: {}", context()),
                }
            }
        }
    }
}

fn strewn(random: &mut ChaCha8Rng, most: usize, water: f64) -> Map {
    let (width, blocked) = (random.random_range(1..most), random.random_range(0.0..0.4));
    let mut map = Map::new(width);
    for _ in 0..random.random_range(1..most) {
        let cell = |_| match random.random::<f64>() {
            draw if draw < blocked => Terrain::Blocked,
            draw if draw < blocked + water => Terrain::Water,
            _ => Terrain::Land,
        };
        map.push_row(&(0..width).map(cell).collect::<Vec<_>>());
    }
    map
}

#[test]
fn every_variant_agrees_with_dijkstra_on_small_maps() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for water in [0.0, 0.0, 0.1, 0.5].repeat(60) {
        check_against_dijkstra(&strewn(&mut random, 22, water), 10, &mut random);
    }
}

#[test]
fn every_variant_agrees_with_dijkstra_on_each_landscape() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for (_, make) in landscape::KINDS {
        for side in [62, 63, 90] {
            let map = landscape::to_map(&make(side, &mut random));
            check_against_dijkstra(&map, 25, &mut random);
        }
    }
}

#[test]
fn the_fewest_moves_and_the_layers_count_diagonals_as_one() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let atlas = atlas(
        landscape::to_map(&landscape::KINDS[2].1(30, &mut random)),
        Neighbours::Eight,
    );
    let start = (atlas
        .map
        .points()
        .filter(|&at| atlas.map.at(at) == Terrain::Land))
    .nth(400);
    let (start, request) = (start.unwrap(), Request::new("auto", Goal::MinMoves));
    let mut layers = Vec::new();
    for (goal, least) in least_costs(&atlas, start, 1.0) {
        let query = query(&atlas, start, goal);
        let Ok(Outcome::Solved {
            answer,
            optimal: true,
        }) = query.solve(&request, &Budget::default())
        else {
            panic!("{goal} is within reach");
        };
        assert_eq!(query.verify(&answer).unwrap().moves, Some(least as u64));
        layers.resize(layers.len().max(least as usize + 1), 0);
        layers[least as usize] += 1;
    }
    let explored = query(&atlas, start, start).explore(&request, &Budget::default());
    assert_eq!(explored, Some(Ok(layers)));
}

#[test]
fn a_path_beyond_the_narrow_horizon_is_still_the_shortest() {
    let (width, bends) = (2000, 30);
    let mut map = Map::new(width);
    for row in 0..2 * bends + 1 {
        let gap = if row % 4 == 1 { width - 1 } else { 0 };
        let is_open = |column| usize::from(row % 2 == 0 || column == gap);
        let cells = (0..width).map(|column| [Terrain::Blocked, Terrain::Land][is_open(column)]);
        map.push_row(&cells.collect::<Vec<_>>());
    }
    let end = Point::new(2 * bends + 1, width as i16);
    let query = query(&atlas(map, Neighbours::Eight), Point::new(1, 1), end);
    let outcome = query.solve(&Request::new("auto", Goal::Any), &Budget::default());
    let Ok(Outcome::Solved {
        answer,
        optimal: true,
    }) = outcome
    else {
        panic!("{outcome:?}");
    };
    assert_eq!(
        query.verify(&answer).unwrap().cost,
        Some(31.0 * 1999.0 + 60.0)
    );
}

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

fn only(map: &str, scenario: &str) -> Box<dyn Instance> {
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
            query.verify(answer).unwrap_err().contains(cause),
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
    assert_eq!(
        (film.width, film.tiles.len(), film.frames.len()),
        (5, 15, 6)
    );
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
    map.push_row(&[Terrain::Land; 3]);
    let generator = generate::Queries::new(Atlas::new(map, Neighbours::Eight, "a.map".into()));
    let line = generator
        .instance(1, &mut ChaCha8Rng::seed_from_u64(5))
        .unwrap();
    let (entries, _) = read(
        b"height 1\nwidth 3\nmap\n...",
        (generator.header(1) + &line).as_bytes(),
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
