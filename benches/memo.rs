//! The shared memo under contention, and the generic searches that stand on it and beside it.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput};
use puzzlemill::bench_hooks::search::{fill_memo, fill_store};
use puzzlemill::bench_hooks::sokoban::KeptTable;
use puzzlemill::search::{self, Budget, Cost, Found, Problem};

const THREADS: [usize; 3] = [1, 2, 4];
/// Calls on the memo, shared out among the threads.
const ENTRIES: u64 = 1 << 20;
const NODES: u32 = 1 << 20;

fn memo(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("memo");
    group.throughput(Throughput::Elements(ENTRIES));
    // A thread's key, from its number and how many it has entered.
    type Key = fn(u64, u64) -> u64;
    let patterns: [(&str, Key); 3] = [
        ("own-keys", |member, entry| member * ENTRIES + entry),
        ("same-keys", |_, entry| entry),
        ("sixteen-keys", |_, entry| entry % 16),
    ];
    for (name, key) in patterns {
        for threads in THREADS {
            let share = ENTRIES / threads as u64;
            let keys = |member| (0..share).map(move |entry| key(member as u64, entry));
            group.bench_function(BenchmarkId::new(name, threads), |bencher| {
                bencher.iter(|| fill_memo(&Budget::default().with_threads(threads), keys));
            });
        }
    }
}

/// The two tables that number states, on a run as small as a Boxoban level's and on a large one.
/// Each key comes three times.
fn tables(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("tables");
    for distinct in [300, 4 * ENTRIES] {
        let key = move |at: u64| (at * 7919 % distinct).wrapping_mul(0x2545_f491_4f6c_dd1d);
        let keys = || (0..3 * distinct).map(key);
        group.throughput(Throughput::Elements(3 * distinct));
        group.bench_function(BenchmarkId::new("store", distinct), |bencher| {
            bencher.iter(|| fill_store(&Budget::default(), keys()));
        });
        let mut table = KeptTable::default();
        group.bench_function(BenchmarkId::new("kept", distinct), |bencher| {
            bencher.iter(|| table.fill(&Budget::default(), keys()));
        });
    }
}

/// A well-mixed graph with cheap moves and no goal, so that the time is the search's own.
struct Tangle;

fn neighbours(node: u32) -> [u32; 3] {
    [node + 1, node * 5 + 3, node ^ node >> 7].map(|next| next % NODES)
}

impl Problem for Tangle {
    type State = u32;
    type Move = ();

    fn start(&self) -> u32 {
        0
    }

    fn is_goal(&self, _: &u32) -> bool {
        false
    }

    fn successors(&self, &node: &u32, mut emit: impl FnMut((), u32, Cost)) {
        for next in neighbours(node) {
            emit((), next, 1);
        }
    }
}

fn exhaust(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("exhaust");
    group.throughput(Throughput::Elements(NODES.into()));
    type Search = fn(&Tangle, &Budget) -> Found<()>;
    let searches: [(&str, Search, &[usize]); 4] = [
        ("bfs", search::bfs, &[1]),
        ("astar", search::astar, &[1]),
        ("par-bfs", search::par_bfs, &THREADS),
        ("memo-dfs", search::memo_dfs, &THREADS),
    ];
    for (name, search, counts) in searches {
        for &threads in counts {
            group.bench_function(BenchmarkId::new(name, threads), |bencher| {
                bencher.iter(|| search(&Tangle, &Budget::default().with_threads(threads)));
            });
        }
    }
    group.bench_function("pathfinding-bfs", |bencher| {
        bencher.iter(|| pathfinding::prelude::bfs(&0, |&node| neighbours(node), |_| false));
    });
    group.bench_function("pathfinding-astar", |bencher| {
        let priced = |&node: &u32| neighbours(node).map(|next| (next, 1));
        bencher.iter(|| pathfinding::prelude::astar(&0, priced, |_| 0, |_| false));
    });
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    memo(&mut criterion);
    tables(&mut criterion);
    exhaust(&mut criterion);
    criterion.final_summary();
}
