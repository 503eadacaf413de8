//! The figures: summaries, ratios and the lists of each pair.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::{Fake, LEVEL, Scratch, ended, number, solved};

/// 200 instances from 1 ms to 400 ms, three repeats each with up to 20% of noise.
fn noisy(variants: &[(&'static str, f64)]) -> Vec<Fake> {
    let (mut random, mut rows) = (ChaCha8Rng::seed_from_u64(7), Vec::new());
    for index in 1..=200 {
        let hardness = random.random_range(0.0..6.0f64).exp();
        for &(algo, factor) in variants.repeat(3).iter() {
            rows.push(solved(
                index,
                algo,
                hardness * factor * random.random_range(0.8..1.2),
            ));
        }
    }
    rows
}

#[test]
fn a_known_gap_is_recovered() {
    let scratch = Scratch::new();
    scratch.results("r", noisy(&[("slow", 2.0), ("quick", 1.0)]));
    let said = scratch.run("report r", 0);
    assert!(
        said.contains("quick is ") && said.contains("× as fast as slow"),
        "{said}"
    );
    let pair = &scratch.csv("r/pairs.csv")[0];
    let (low, high) = (number(pair, "ratio_low"), number(pair, "ratio_high"));
    assert!(
        0.48 < low && low < 0.5 && 0.5 < high && high < 0.52,
        "{pair:?}"
    );
    assert_eq!([&pair["both"], &pair["faster"]], ["200", "quick"]);
}

#[test]
fn a_variant_shows_no_difference_from_itself() {
    let scratch = Scratch::new();
    scratch.results("r", noisy(&[("a", 1.0), ("again", 1.0)]));
    scratch.results("copy", noisy(&[("a", 1.0), ("again", 1.0)]));
    let said = scratch.run("report r copy --out both", 0);
    assert_eq!(said.matches("show no difference").count(), 6, "{said}");
    assert!(said.contains("between a [r] and a [copy]"), "{said}");
}

#[test]
fn the_summary_matches_a_calculation_by_hand() {
    let scratch = Scratch::new();
    let lie = Fake {
        verdict: "wrong",
        moves: 1,
        ..solved(4, "a", 60.0)
    };
    let rest = [lie, ended(5, "a", "timeout"), ended(6, "a", "unsupported")];
    let rows = (1..=3).map(|index| solved(index, "a", 10.0 * f64::from(index)));
    scratch.results("r", rows.chain(rest));
    scratch.run("report r", 0);
    let summary = &scratch.csv("r/summary.csv")[0];
    assert_eq!(summary["folder"], "set");
    for (column, value) in [
        ("runs", 6.0),
        ("solved", 4.0),
        ("timeout", 1.0),
        ("correct", 3.0),
        ("wrong", 1.0),
        ("total_ms", 1120.0),
        ("throughput_per_s", 2.679),
        ("median_ms", 30.0),
        ("p95_ms", 812.0),
        ("par2_ms", 812.0),
        ("mean_moves", 20.0),
    ] {
        assert_eq!(number(summary, column), value, "{column}");
    }
}

#[test]
fn a_pair_lists_what_only_one_solves() {
    let scratch = Scratch::new();
    let lie = Fake {
        verdict: "wrong",
        ..solved(3, "a", 1.0)
    };
    let a = [
        solved(1, "a", 1.0),
        solved(2, "a", 1.0),
        lie,
        solved(4, "a", 1.0),
    ];
    let b = [
        solved(1, "b", 1.0),
        ended(2, "b", "memout"),
        solved(3, "b", 1.0),
        ended(4, "b", "unsupported"),
    ];
    scratch.results("r", a.into_iter().chain(b));
    scratch.run("report r", 0);
    let list = scratch.csv("r/pairs/a_vs_b.csv");
    let cells = list
        .iter()
        .map(|row| ["index", "solved_by", "other_status"].map(|it| row[it].as_str()));
    assert_eq!(
        cells.collect::<Vec<_>>(),
        [["2", "a", "memout"], ["3", "b", "wrong"]]
    );
}

#[test]
fn folders_that_differ_in_threads_give_a_speed_up() {
    let scratch = Scratch::new();
    for threads in [1, 4] {
        let row = |index| Fake {
            threads,
            ..solved(index, "par-bfs", 120.0 / f64::from(threads.min(3)))
        };
        scratch.results(&format!("t{threads}"), (1..=10).map(row));
    }
    let said = scratch.run("report t4 t1 --out all", 0);
    assert!(
        said.contains("par-bfs [4 threads] is 3.00× as fast as par-bfs [1 thread]"),
        "{said}"
    );
    assert!(
        scratch
            .read("all/report.html")
            .contains("par-bfs: 3.00× on 4 threads")
    );
    assert!(scratch.read("all/plots/speedup.svg").starts_with("<svg"));
}

#[test]
fn shards_of_one_plan_are_one_series() {
    let scratch = Scratch::new();
    scratch.write(
        "a.xsb",
        &scratch.run("generate sokoban --count 12 --seed 1", 0),
    );
    scratch.run("run a.xsb --shard 1/2 --out one", 0);
    scratch.run("run a.xsb --shard 2/2 --out two", 0);
    scratch.run("report one two --out all", 0);
    let summary = scratch.csv("all/summary.csv");
    assert_eq!((summary.len(), &*summary[0]["runs"]), (1, "12"));
}

#[test]
fn a_report_never_overwrites_another_folders_own() {
    let scratch = Scratch::new();
    scratch.results("a", [solved(1, "x", 1.0)]);
    scratch.results("b", [solved(1, "x", 1.0)]);
    assert!(scratch.run("report a b", 2).contains("--out"));
    assert!(
        scratch
            .run("report a b --out b", 2)
            .contains("holds results")
    );
    scratch.write("mine/summary.csv", "my own");
    assert!(scratch.run("report a b --out mine", 2).contains("--force"));
    assert_eq!(scratch.read("mine/summary.csv"), "my own");
    scratch.run("report a b --out mine --force", 0);
    scratch.run("report a b --out mine", 0);
    assert!(
        scratch
            .run("report nothing", 2)
            .contains("not a results folder")
    );
}

#[test]
fn a_resume_spares_a_file_that_the_user_has_put_among_the_results() {
    let scratch = Scratch::new();
    scratch.write("a.xsb", LEVEL);
    let run = "run a.xsb --algo auto,bfs --out out --resume";
    scratch.run(run, 0);
    for name in ["out/ranking.csv", "out/report.html"] {
        scratch.write(name, "my own");
        assert!(scratch.run(run, 0).contains("not from a puzzlemill report"));
        assert!(scratch.run("report out", 2).contains("--force"));
        assert_eq!(scratch.read(name), "my own");
        // A report that was cut short is ours, and is finished.
        std::fs::remove_file(scratch.path(name)).unwrap();
        scratch.run(run, 0);
        assert!(scratch.read(name).contains("bfs"));
    }
}

#[test]
fn a_report_leaves_no_file_of_the_last_one_and_every_file_of_the_user() {
    let scratch = Scratch::new();
    scratch.results("a", ["x", "y", "z"].map(|algo| solved(1, algo, 1.0)));
    scratch.results("b", [ended(1, "x", "timeout")]);
    let names = |folder| {
        let entries = std::fs::read_dir(scratch.path(folder)).unwrap();
        let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name()));
        names.sort();
        names
    };
    scratch.run("report a --out out", 0);
    scratch.write("out/plots/mine_vs_yours.svg", "my own");
    scratch.run("report a --out out --baseline z", 0);
    assert_eq!(names("out/pairs"), ["z_vs_x.csv", "z_vs_y.csv"]);
    scratch.run("report b --out out", 0);
    assert_eq!(names("out/plots"), ["mine_vs_yours.svg"]);
    assert!(!scratch.path("out/pairs.csv").exists());
}
