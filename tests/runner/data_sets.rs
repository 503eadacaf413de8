//! Runs on data sets and archives, which every command has to treat like any others.

use std::fs;
use std::path::Path;

use crate::support::Scratch;

fn with_case(name: &str) -> Scratch {
    let (scratch, cases) = (Scratch::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    scratch.write(
        name,
        fs::read(cases.join("tests/cases/data").join(name)).unwrap(),
    );
    scratch
}

#[test]
fn their_rows_shard_merge_resume_verify_and_show_in_the_page() {
    let columns = "--column task.board --title-column id";
    for (name, flags) in [
        ("levels.parquet", columns),
        ("levels.jsonl.gz", columns),
        ("levels.zip", ""),
    ] {
        let (scratch, run) = (
            with_case(name),
            format!("run {name} {flags} --goal min-moves"),
        );
        for shard in [1, 2] {
            scratch.output(&format!("{run} --shard {shard}/2 --out {shard}"), 0);
        }
        scratch.output("merge 1 2 --out out", 0);
        scratch.output(&format!("{run} --out out --resume"), 0);
        scratch.output("run --plan out --out again", 0);
        for out in ["out", "again"] {
            assert_eq!(
                scratch.columns(out, &["index", "moves"]),
                ["1 1", "2 2"],
                "{name}"
            );
        }
        assert_eq!(
            scratch
                .output("verify --solutions out", 0)
                .matches(",correct,")
                .count(),
            2
        );
        let selected = scratch.output(&format!("select {name} --results out --min moves=2"), 0);
        assert!(selected.starts_with("######\n#@ $.#\n"), "{selected}");
        assert_eq!(selected.contains("Title: second"), !flags.is_empty());
        scratch.output("report out --sok best.sok", 0);
        assert!(
            scratch
                .read("out/report.html")
                .contains(r#"],["sokoban",[1]"#),
            "{name}"
        );
        assert_eq!(
            scratch
                .output("verify best.sok", 0)
                .matches(",correct,")
                .count(),
            2
        );
    }
}

#[test]
fn another_field_or_other_content_is_another_plan() {
    let scratch = with_case("levels.parquet");
    let run = "run levels.parquet --column task.board --out out --resume";
    scratch.output(run, 0);
    scratch.refuses(
        &format!("{run} --title-column id"),
        "--title-column was unset",
    );
    let mut bytes = fs::read(scratch.path("levels.parquet")).unwrap();
    let at = bytes.iter().rposition(|&byte| byte == 0).unwrap();
    bytes[at - 1] ^= 1;
    scratch
        .write("levels.parquet", bytes)
        .refuses(run, "levels.parquet");
}

#[test]
fn optimize_starts_from_the_answer_of_each_record() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "level,moves\n6#|#@ $.#|6#,rlrR\n");
    scratch.output(
        "optimize a.csv --column level --answer-column moves --out out",
        0,
    );
    assert_eq!(scratch.columns("out", &["start_moves", "moves"]), ["4 2"]);
}

#[test]
fn a_csv_of_answers_finds_its_files_from_its_own_folder() {
    let scratch = Scratch::new();
    scratch.write("set/a.xsb", "5#|#@$.#|5#");
    scratch.write(
        "set/levels.zip",
        fs::read(with_case("levels.zip").path("levels.zip")).unwrap(),
    );
    scratch.write(
        "set/answers.csv",
        "file,index,answer\na.xsb,1,R\nlevels.zip/set/a.xsb,2,rR\n",
    );
    for paths in ["", "set"] {
        let rows = scratch.output(&format!("verify {paths} --solutions set/answers.csv"), 0);
        assert_eq!(rows.matches(",correct,").count(), 2, "{rows}");
    }
}
