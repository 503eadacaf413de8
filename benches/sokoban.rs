//! Sokoban's inner steps, its reader, and whole solves of generated levels.

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use puzzlemill::bench_hooks::sokoban::{self, Levels};

const LEVELS: usize = 50;

fn kernels(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("sokoban");
    group.throughput(Throughput::Elements(LEVELS as u64));
    for (side, boxes) in [(10, 4), (17, 8), (40, 12)] {
        let (reach, pushes) = Levels::generate(LEVELS, side, boxes).kernels();
        for (name, kernels) in [("reachability", reach), ("move-generation", pushes)] {
            group.bench_function(format!("{name}/{side}x{side}"), |bencher| {
                bencher.iter(|| kernels.iter().fold(0, |all, kernel| all ^ kernel()));
            });
        }
    }
}

fn whole_levels(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("sokoban");
    group
        .throughput(Throughput::Elements(LEVELS as u64))
        .sample_size(20);
    let (small, medium) = (
        Levels::generate(LEVELS, 10, 4),
        Levels::generate(LEVELS, 12, 5),
    );
    let text = small.text();
    group.bench_function("read/10x10", |bencher| {
        bencher.iter_batched(|| text.clone(), sokoban::read, BatchSize::SmallInput);
    });
    for (size, levels, algorithm, goal) in [
        ("10x10", &small, "auto", "any"),
        ("10x10", &small, "auto", "min-pushes"),
        ("10x10", &small, "auto", "min-moves"),
        ("10x10", &small, "astar", "min-pushes"),
        ("12x12", &medium, "auto", "any"),
        ("12x12", &medium, "auto", "min-pushes"),
    ] {
        group.bench_function(format!("{algorithm}/{goal}/{size}"), |bencher| {
            bencher.iter(|| levels.solve(algorithm, goal));
        });
    }
}

criterion_group!(benches, kernels, whole_levels);
criterion_main!(benches);
