//! The pair test, listing pairs, and deciding whole deals.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use puzzlemill::bench_hooks::link::shuffles;
use puzzlemill::link::Board;
use puzzlemill::search::Budget;

/// Cuts off the rare deal that would be all that a bench measured.
const NODE_LIMIT: u64 = 20_000;

fn pairs(criterion: &mut Criterion) {
    // Sparse tiles see far, so this crosses many lanes and words.
    let row =
        |r: u32| (0..1000).map(move |c: u32| u32::from((r * 7 + c * 13).is_multiple_of(1009)));
    let rows: Vec<Vec<u32>> = (0..1000).map(|r| row(r).collect()).collect();
    let grid = Board::new(&rows).unwrap().with_border(false);
    let cells = (1..=1000).flat_map(|r| (1..=1000).map(move |c| (r, c)));
    let tiles: Vec<_> = cells.filter(|&cell| grid.tile(cell).is_some()).collect();
    let queries = || tiles.iter().zip(tiles.iter().rev());

    let mut group = criterion.benchmark_group("link");
    group.throughput(Throughput::Elements(tiles.len() as u64));
    group.bench_function("pair-test/1000x1000", |bencher| {
        bencher.iter(|| queries().filter(|&(&a, &b)| grid.can_remove(a, b)).count());
    });
    group.throughput(Throughput::Elements(1));
    let board = shuffles(18, 8, 36, 1).remove(0);
    group.bench_function("list-pairs/18x8", |bencher| bencher.iter(|| board.pairs()));
}

fn deals(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("link/decide");
    group.sample_size(10).throughput(Throughput::Elements(100));
    for (width, height, kinds) in [(18, 8, 36), (24, 12, 72), (30, 16, 42)] {
        for (gravity, rule) in [(false, "none"), (true, "down")] {
            let deals = shuffles(width, height, kinds, 100).into_iter();
            let deals: Vec<Board> = deals.map(|deal| deal.with_gravity(gravity)).collect();
            group.bench_function(format!("{width}x{height}/gravity-{rule}"), |bencher| {
                bencher.iter(|| {
                    for deal in &deals {
                        _ = black_box(deal.solve(&Budget::default().with_node_limit(NODE_LIMIT)));
                    }
                });
            });
        }
    }
}

criterion_group!(benches, pairs, deals);
criterion_main!(benches);
