//! Events a second, on maps of two sizes: a move should not pay for the map.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use puzzlemill::bench_hooks::war_chess::Log;

const EVENTS: u32 = 200_000;

fn events(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("war-chess");
    group.throughput(Throughput::Elements(EVENTS.into()));
    group.sample_size(10);
    for (side, max_cost) in [(100, 1), (100, 4), (1000, 4)] {
        let log = Log::new(side, max_cost, EVENTS);
        let name = format!("play/{side}x{side}/costs-to-{max_cost}");
        group.bench_function(name, |bencher| bencher.iter(|| log.judge()));
    }
    let log = Log::new(100, 4, EVENTS);
    group.bench_function("parse", |bencher| bencher.iter(|| assert!(log.parse())));
}

criterion_group!(benches, events);
criterion_main!(benches);
