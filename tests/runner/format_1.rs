//! Every release has to read the files under tests/format-1, which are never written again.

use std::fs;

use crate::support::{Scratch, fixture};

#[test]
fn a_puzzle_file_of_each_format_keeps_its_instances_and_fingerprints() {
    let scratch = Scratch::new();
    for file in fs::read_dir(fixture("puzzles"))
        .unwrap()
        .map(Result::unwrap)
    {
        let name = format!("puzzles/{}", file.file_name().display());
        scratch.write(&name, fs::read(file.path()).unwrap());
    }
    scratch.output("run puzzles --out out", 0);
    let names = [
        "file",
        "index",
        "family",
        "fingerprint",
        "status",
        "verdict",
        "title",
    ];
    let rows = scratch.columns("out", &names);
    let known = fs::read_to_string(fixture("puzzles.rows")).unwrap();
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| row.trim_end())),
        Vec::from_iter(known.lines())
    );
    assert_eq!(
        scratch
            .output("verify puzzles", 0)
            .matches(",correct,")
            .count(),
        2
    );
}

#[test]
fn a_folder_of_format_1_is_still_reported_verified_resumed_and_merged() {
    let scratch = Scratch::new();
    for name in ["levels.xsb", "out/run.toml", "out/runs.csv"] {
        scratch.write(name, fs::read(fixture(name)).unwrap());
    }
    let rows = scratch.outcomes("out");
    scratch.output("report out", 0);
    assert_eq!(
        scratch
            .output("verify --solutions out", 3)
            .matches(",correct,")
            .count(),
        4
    );
    scratch.output(
        "run levels.xsb --algo auto,bfs --goal min-moves --out out --resume",
        3,
    );
    scratch.output("merge out --out merged", 3);
    assert_eq!(scratch.outcomes("merged"), rows);

    let later = scratch
        .read("out/run.toml")
        .replace("format_version = 1", "format_version = 2");
    scratch
        .write("out/run.toml", later)
        .refuses("merge out --out again", "format version 2");
}

#[test]
fn an_unfinished_folder_of_format_1_gains_the_new_columns_and_loses_no_cell() {
    let scratch = Scratch::new();
    let stored = |name| fs::read_to_string(fixture(name)).unwrap();
    let (rows, manifest) = (stored("out/runs.csv"), stored("out/run.toml"));
    let run = "run levels.xsb --algo auto,bfs --goal min-moves --out out --resume";
    scratch.write("levels.xsb", fs::read(fixture("levels.xsb")).unwrap());
    scratch.write("out/run.toml", &manifest);
    scratch.write("out/runs.csv", &rows).output(run, 3);
    assert_eq!(scratch.read("out/runs.csv"), rows);
    let whole = scratch.outcomes("out");

    let kept = Vec::from_iter(rows.lines().take(4));
    let unfinished = manifest.replace("finished = true", "finished = false");
    scratch.write("out/run.toml", unfinished);
    scratch.write("out/runs.csv", kept.join("\n") + "\nlevels.xsb,2,Roo");
    let warnings = scratch.run(run).code(3).get_output().stderr.clone();
    assert!(String::from_utf8_lossy(&warnings).contains("version was 0.1.0 (732258533105)"));
    assert_eq!(scratch.outcomes("out"), whole);
    let resumed = scratch.read("out/runs.csv");
    for (old, new) in kept.iter().zip(resumed.lines()).skip(1) {
        assert_eq!(format!("{old},,,,,"), new);
    }
    assert!(
        scratch
            .columns("out", &["lower_bound"])
            .contains(&"2".into())
    );
}
