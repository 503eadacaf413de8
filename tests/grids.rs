//! Mazes and grid scenarios through the command line.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use assert_cmd::Command;
use assert_cmd::cargo::cargo_bin_cmd;

type Row = HashMap<String, String>;

fn puzzlemill() -> Command {
    cargo_bin_cmd!("puzzlemill")
}

/// The rows of a run that must end with `status`.
fn run(corpus: impl AsRef<Path>, flags: &[&str], status: i32) -> Vec<Row> {
    let scratch = tempfile::tempdir().unwrap();
    let out = scratch.path().join("out");
    let mut command = puzzlemill();
    command.arg("run").arg(corpus.as_ref()).args(flags);
    command.arg("--out").arg(&out).assert().code(status);
    let mut rows = csv::Reader::from_path(out.join("runs.csv")).unwrap();
    rows.deserialize().map(Result::unwrap).collect()
}

#[test]
fn judge_prints_the_contest_output() {
    let mut judge = puzzlemill();
    judge.args(["judge", "maze", "corpora/maze/rules.maze"]);
    judge
        .assert()
        .success()
        .stdout("NO\nYES\nNO\nNO\nNO\nYES\n");
}

#[test]
fn the_built_in_answers_are_reproduced() {
    for (corpus, variants) in [
        ("corpora/maze", "auto,bit-astar,bit-bfs,bfs,par-bfs,astar"),
        ("corpora/grid", "auto,jps,astar"),
    ] {
        let rows = run(corpus, &["--algo", variants], 0);
        assert_eq!(rows.len(), 20 * variants.split(',').count());
        for row in rows {
            assert_eq!(row["verdict"], "correct", "{row:?}");
            assert!(row["optimal"] == "true" || row["status"] == "unsolvable");
        }
    }
}

#[test]
fn scenarios_on_one_map_share_one_preparation_for_each_repeat() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy("corpora/grid/keep.map", folder.path().join("keep.map")).unwrap();
    for seed in ["1", "2"] {
        let mut generate = puzzlemill();
        generate.current_dir(&folder).args(["generate", "grid"]);
        generate.args(["--map", "keep.map", "--count", "10", "--seed", seed]);
        let scenario = generate.output().unwrap().stdout;
        fs::write(folder.path().join(seed).with_extension("scen"), scenario).unwrap();
    }
    let rows = run(&folder, &["--repeat", "3"], 0);
    let paid = rows.iter().filter(|row| !row["setup_ms"].is_empty());
    assert_eq!((rows.len(), paid.count()), (60, 3));
}

#[test]
fn a_missing_map_is_one_invalid_row() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy("corpora/grid/keep.map.scen", folder.path().join("a.scen")).unwrap();
    let rows = run(&folder, &[], 3);
    assert_eq!(rows.len(), 1);
    assert!(rows[0]["detail"].contains("a.scen:2: the map `keep.map`"));
}
