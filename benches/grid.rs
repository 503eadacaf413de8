//! Whole scenarios on one thread, preparation included, beside the `pathfinding` and
//! `grid_pathfinding` crates. Runs on made-up maps, or on the `.scen` files of the folder that
//! `PUZZLEMILL_SCENARIOS` names.
//!
//! The peers need minutes for one pass over a large scenario. So each iteration times them on an
//! evenly spread sample of its queries, a different one each time, and scales the result.
//! `PUZZLEMILL_PEER_QUERIES` sets the sample's size.

use std::f64::consts::SQRT_2;
use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{
    BatchSize, Bencher, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use grid_pathfinding::PathingGrid;
use grid_util::{Point, ValueGrid};
use puzzlemill::bench_hooks::grid::{Cell, Scenario};

type Queries = [(Cell, Cell, f64)];

/// The peers' queries in one iteration, unless the scenario is small enough to run whole.
const SAMPLE: usize = 40;
const SMALL_SCENARIO: usize = 200;

const STRAIGHT: u64 = 1 << 20;
const DIAGONAL: u64 = (STRAIGHT as f64 * SQRT_2) as u64;
const STEPS: [Cell; 8] = [
    (1, 0),
    (0, 1),
    (-1, 0),
    (0, -1),
    (1, 1),
    (-1, 1),
    (-1, -1),
    (1, -1),
];

/// The crate's A* at its best: integer costs, the octile bound, and no allocation for successors.
fn pathfinding_astar(land: &[Vec<bool>], queries: &Queries) {
    let is_land = |x: i32, y: i32| {
        (land.get(y as usize).and_then(|row| row.get(x as usize))).is_some_and(|&land| land)
    };
    let successors = |&(x, y): &Cell| {
        STEPS
            .iter()
            .filter(move |&&(dx, dy)| {
                is_land(x + dx, y + dy) && is_land(x + dx, y) && is_land(x, y + dy)
            })
            .map(move |&(dx, dy)| {
                (
                    (x + dx, y + dy),
                    if dx * dy == 0 { STRAIGHT } else { DIAGONAL },
                )
            })
    };
    for &(start, goal, length) in queries {
        let bound = |&(x, y): &Cell| {
            let (dx, dy) = (u64::from(x.abs_diff(goal.0)), u64::from(y.abs_diff(goal.1)));
            dx.min(dy) * DIAGONAL + dx.abs_diff(dy) * STRAIGHT
        };
        let found = pathfinding::prelude::astar(&start, successors, bound, |&cell| cell == goal);
        let cost = black_box(found).map_or(0, |(_, cost)| cost);
        assert!((cost as f64 / STRAIGHT as f64 - length).abs() < 0.02);
    }
}

fn pathing_grid(land: &[Vec<bool>]) -> PathingGrid {
    let mut grid = PathingGrid::new(land[0].len(), land.len(), false);
    for (y, row) in (0..).zip(land) {
        for (x, _) in (0..).zip(row).filter(|&(_, &land)| !land) {
            grid.set(x, y, true);
        }
    }
    grid.generate_components();
    grid
}

/// This crate lets paths cut corners, so its lengths cannot be checked. It is asked for waypoints
/// only, and uses its default, faster pruning.
fn grid_pathfinding_jps(grid: &PathingGrid, queries: &Queries) {
    for &(start, goal, _) in queries {
        let [start, goal] = [start, goal].map(|(x, y)| Point::new(x, y));
        black_box(grid.get_waypoints_single_goal(start, goal, false));
    }
}

/// Times `prepare` as it is, and `solve` on a sample that stands for all the queries.
fn sampled<T>(
    queries: &Queries,
    prepare: impl Fn() -> T,
    solve: impl Fn(&T, &Queries),
) -> impl FnMut(&mut Bencher) {
    let size = std::env::var("PUZZLEMILL_PEER_QUERIES")
        .map_or(SAMPLE, |size| size.parse().expect("a number of queries"));
    let stride = if queries.len() <= SMALL_SCENARIO {
        1
    } else {
        queries.len().div_ceil(size)
    };
    let mut offsets = (0..stride).cycle();
    move |bencher| {
        let pass = |offset: usize| {
            let sample: Vec<_> = queries[offset..].iter().copied().step_by(stride).collect();
            let started = Instant::now();
            let prepared = prepare();
            let setup = started.elapsed();
            solve(&prepared, &sample);
            setup + (started.elapsed() - setup).mul_f64(queries.len() as f64 / sample.len() as f64)
        };
        bencher.iter_custom(|passes| offsets.by_ref().take(passes as usize).map(pass).sum());
    }
}

fn scenarios() -> Vec<(String, Scenario)> {
    let Some(folder) = std::env::var_os("PUZZLEMILL_SCENARIOS") else {
        return Scenario::generated(256, 1000);
    };
    let entries = std::fs::read_dir(folder).expect("PUZZLEMILL_SCENARIOS names a folder");
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|found| found == "scen"));
    paths.sort();
    let read = |path: &std::path::PathBuf| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        (name.into_owned(), Scenario::read(path))
    };
    paths.iter().map(read).collect()
}

fn whole_scenarios(criterion: &mut Criterion) {
    for (name, scenario) in scenarios() {
        let (land, queries) = (scenario.land(), scenario.queries());
        scenario.unprepared().solve(true);
        let mut group = criterion.benchmark_group(format!("grid/{name}"));
        group
            .throughput(Throughput::Elements(queries.len() as u64))
            .sampling_mode(SamplingMode::Flat)
            .sample_size(10)
            .warm_up_time(Duration::from_millis(100))
            .measurement_time(Duration::from_millis(500));
        group.bench_function("puzzlemill", |bencher| {
            let solve = |fresh: &mut Scenario| fresh.solve(false);
            bencher.iter_batched_ref(|| scenario.unprepared(), solve, BatchSize::PerIteration);
        });
        let astar = |_: &(), sample: &Queries| pathfinding_astar(&land, sample);
        group.bench_function("pathfinding", sampled(&queries, || (), astar));
        let jps = sampled(&queries, || pathing_grid(&land), grid_pathfinding_jps);
        group.bench_function("grid_pathfinding", jps);
        group.finish();
    }
}

criterion_group!(benches, whole_scenarios);
criterion_main!(benches);
