//! Each variant on each kind of maze. `PUZZLEMILL_MAZE_SIDE` sets the size of the large ones.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use puzzlemill::bench_hooks::maze::Case;

fn variants(criterion: &mut Criterion) {
    let side = std::env::var("PUZZLEMILL_MAZE_SIDE")
        .map_or(1024, |side| side.parse().expect("a side of at most 8192"));
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    for (kind, side, walls) in [
        ("contest", 10, Some(0.25)),
        ("open", side, Some(0.1)),
        ("dense", side, Some(0.35)),
        ("corridors", side, None),
    ] {
        let case = Case::generated(side, walls);
        let least = case.solve("bfs", 1);
        let mut group = criterion.benchmark_group(format!("maze/{kind}"));
        group.sampling_mode(SamplingMode::Flat).sample_size(10);
        group.warm_up_time(Duration::from_millis(100));
        group.measurement_time(Duration::from_millis(500));
        for algorithm in ["auto", "bit-astar", "bit-bfs", "bfs", "par-bfs"] {
            group.bench_function(algorithm, |bencher| {
                bencher.iter(|| assert_eq!(case.solve(algorithm, threads), least));
            });
        }
        group.finish();
    }
}

criterion_group!(benches, variants);
criterion_main!(benches);
