//! Finding and counting lines on generated boards.

use criterion::{Criterion, criterion_group, criterion_main};
use puzzlemill::bench_hooks::ring::Sample;

fn solve(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ring/solve");
    for kind in ["path", "cycle"] {
        for (algorithm, side) in [("memo-dfs", 8), ("auto", 8), ("auto", 30), ("auto", 100)] {
            let sample = Sample::planted(kind, side, 14.0);
            group.bench_function(format!("{algorithm}/{kind}/{side}"), |bencher| {
                bencher.iter(|| sample.solve(algorithm));
            });
        }
    }
}

fn count(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ring/count");
    group.sample_size(10);
    for (kind, side, holes) in [("cycle", 16, 0.0), ("path", 12, 0.0), ("cycle", 20, 14.0)] {
        let sample = Sample::planted(kind, side, holes);
        for threads in [1, 2] {
            let name = format!("{kind}/{side}/holes={holes}/threads={threads}");
            group.bench_function(name, |bencher| bencher.iter(|| sample.count(threads)));
        }
    }
}

fn zip(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ring/zip");
    for side in [6, 8, 12] {
        let sample = Sample::zip(side, true);
        group.bench_function(format!("unique/{side}"), |bencher| {
            bencher.iter(|| sample.prove_unique());
        });
    }
    let sample = Sample::zip(30, false);
    group.bench_function("any/30", |bencher| bencher.iter(|| sample.solve("auto")));
}

criterion_group!(benches, solve, count, zip);
criterion_main!(benches);
