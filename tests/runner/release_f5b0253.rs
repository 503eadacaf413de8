//! Every release has to read the folders under tests/release-f5b0253, which that release wrote and
//! which are never written again.

use std::fs;
use std::path::Path;

use crate::support::{Scratch, levels};

/// It stands in the old plans, within the external solver's command line.
const KEY: &str = "not-a-real-key";

fn study() -> Scratch {
    let scratch = Scratch::new();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release-f5b0253");
    for entry in walkdir::WalkDir::new(&stored)
        .into_iter()
        .map(Result::unwrap)
    {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&stored).unwrap();
            scratch.write(name.to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
    }
    scratch
}

#[test]
fn its_shards_are_reported_verified_and_merged_and_their_key_is_passed_on_nowhere() {
    let scratch = study();
    assert!(scratch.read("shard-1/run.toml").contains(KEY));
    scratch.output("report shard-1", 0);
    scratch.output("merge shard-1 shard-2 --out merged", 0);
    let mut rows = [scratch.outcomes("shard-1"), scratch.outcomes("shard-2")].concat();
    rows.sort();
    assert_eq!((rows.len(), &rows), (8, &scratch.outcomes("merged")));
    let verdicts = scratch.output("verify --solutions merged", 0);
    assert_eq!(verdicts.matches(",correct,").count(), 8);
    for file in [
        "shard-1/report.html",
        "merged/report.html",
        "merged/run.toml",
    ] {
        assert!(!scratch.read(file).contains(KEY), "{file}");
    }
}

#[cfg(unix)]
#[test]
fn a_shard_with_an_external_solver_resumes_and_merges_with_an_old_one() {
    let scratch = study();
    let (whole, rows) = (
        scratch.outcomes("shard-1"),
        scratch.read("shard-1/runs.csv"),
    );
    scratch.write(
        "shard-1/runs.csv",
        String::from_iter(rows.split_inclusive('\n').take(2)),
    );
    let run = "run levels.xsb --solvers solvers.toml --algo auto,echo --goal min-moves --shard 1/2 --out shard-1 --resume";
    scratch.output(run, 0);
    assert_eq!(scratch.outcomes("shard-1"), whole);
    assert!(!scratch.read("shard-1/run.toml").contains(KEY));
    scratch.output("merge shard-1 shard-2 --out merged", 0);
    scratch.write(
        "solvers.toml",
        scratch.read("solvers.toml").replace(KEY, "another"),
    );
    scratch.refuses(run, "--solvers was");
}

#[test]
fn its_optimized_folder_resumes_and_is_retried() {
    let scratch = study();
    let whole = scratch.outcomes("shorter");
    let rows = scratch.read("shorter/runs.csv");
    scratch.write(
        "shorter/runs.csv",
        String::from_iter(rows.split_inclusive('\n').take(2)),
    );
    scratch.output(
        "optimize --solutions solutions.csv --out shorter --resume",
        0,
    );
    scratch.output("optimize --retry shorter --out again", 0);
    for out in ["shorter", "again"] {
        assert_eq!(scratch.outcomes(out), whole);
    }
}

#[test]
fn a_run_of_the_built_in_corpus_resumes_although_its_files_were_reworded() {
    let scratch = Scratch::new();
    let run = "run --family tiles --index 1 --out out --resume";
    scratch.output(run, 0);
    let rows = scratch.outcomes("out");
    let mut manifest: toml::Table = scratch.read("out/run.toml").parse().unwrap();
    manifest["plan"]["files"]["corpora/tiles/classic.tiles"] = "0123456789abcdef".into();
    scratch.write("out/run.toml", manifest.to_string());
    scratch.output(run, 0);
    assert_eq!(scratch.outcomes("out"), rows);
}

/// Makes the folder `out` one whose release did not store the extensions that it looked for.
fn backdate(scratch: &Scratch, out: &str) {
    let path = format!("{out}/run.toml");
    let mut manifest: toml::Table = scratch.read(&path).parse().unwrap();
    manifest["commit"] = "f5b0253".into();
    let plan = manifest["plan"].as_table_mut().unwrap();
    plan.remove("extensions").unwrap();
    scratch.write(&path, manifest.to_string());
}

#[test]
fn a_folder_resumes_without_the_files_that_its_release_did_not_read_but_not_with_added_ones() {
    let (scratch, run) = (Scratch::new(), "run set --out out --resume");
    scratch.write("set/a.xsb", "5#|#@$.#|5#").output(run, 0);
    scratch.write("set/b.lay", "%P.%").refuses(run, "are new");
    backdate(&scratch, "out");
    scratch.write("c.lay", "%P.%");
    scratch.refuses("run set c.lay --out out --resume", "c.lay are new");
    for _ in 0..2 {
        scratch.output(run, 0);
        assert_eq!(scratch.columns("out", &["file"]), ["set/a.xsb"]);
    }
    backdate(&scratch, "out");
    scratch.write("set/d.sok", "5#|#@$.#|5#");
    scratch.refuses(run, "set/d.sok are new");
}

#[test]
fn shards_of_two_releases_merge_without_the_files_that_only_one_reads() {
    let scratch = Scratch::new();
    scratch.write("set/a.xsb", levels(6));
    scratch.output("run set --out whole", 0);
    scratch.output("run set --shard 1/2 --out old", 0);
    for length in 0..12 {
        let maze = format!("%P{}.%", " ".repeat(length));
        scratch.write(&format!("set/{length}.lay"), maze);
    }
    scratch.output("run set --shard 2/2 --out new", 0);
    assert!(scratch.read("new/runs.csv").contains(".lay"));
    scratch.refuses("merge old new --out refused", "are new");
    backdate(&scratch, "old");
    for (shards, out) in [("old new", "one"), ("new old", "other")] {
        scratch.output(&format!("merge {shards} --out {out}"), 0);
        scratch.output(&format!("run set --out {out} --resume"), 0);
        assert_eq!(scratch.outcomes(out), scratch.outcomes("whole"));
    }
}

#[test]
fn a_run_of_the_built_in_corpus_resumes_without_the_files_that_were_added_since() {
    let scratch = Scratch::new();
    let run = "run --family sokoban --node-limit 1 --index 1 --out out --resume";
    scratch.output(run, 0);
    scratch.refuses("run --node-limit 1 --index 1 --out out --resume", "are new");
    let mut manifest: toml::Table = scratch.read("out/run.toml").parse().unwrap();
    let added = "corpora/sokoban/rooms.xsb";
    let files = manifest["plan"]["files"].as_table_mut().unwrap();
    files.remove(added).unwrap();
    manifest["finished"] = false.into();
    scratch.write("out/run.toml", manifest.to_string());
    let rows = scratch.read("out/runs.csv");
    let older = String::from_iter(rows.split_inclusive('\n').filter(|it| !it.contains(added)));
    scratch.write("out/runs.csv", &older).output(run, 0);
    assert_eq!(scratch.read("out/runs.csv"), older);
}
