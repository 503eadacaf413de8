//! A whole batch: reading, solving, verifying, the rows and their summary.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use puzzlemill::bench_hooks::runner;

const LEVELS: u64 = 2000;

fn measure(criterion: &mut Criterion, name: &str, corpus: &Path) {
    let mut group = criterion.benchmark_group(name);
    group
        .sample_size(20)
        .throughput(Throughput::Elements(LEVELS));
    for jobs in [1, 2] {
        group.bench_function(format!("jobs={jobs}"), |bencher| {
            bencher.iter_batched_ref(
                || tempfile::tempdir().unwrap(),
                |out| assert_eq!(runner::run(corpus, out.path(), jobs).unwrap(), LEVELS),
                BatchSize::PerIteration,
            );
        });
    }
}

fn batches(criterion: &mut Criterion) {
    let dir = tempfile::tempdir().unwrap();
    let corpus = dir.path().join("levels.xsb");

    let generated = Command::new(env!("CARGO_BIN_EXE_puzzlemill"))
        .args(["generate", "sokoban", "--count", &LEVELS.to_string()])
        .stdout(File::create(&corpus).unwrap())
        .status();
    assert!(generated.unwrap().success());
    measure(criterion, "batch/generated", &corpus);

    // One push each, so that nearly all the time is the runner's.
    std::fs::write(&corpus, "#####\n#@$.#\n#####\n\n".repeat(LEVELS as usize)).unwrap();
    measure(criterion, "batch/overhead", &corpus);
}

criterion_group!(benches, batches);
criterion_main!(benches);
