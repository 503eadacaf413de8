//! Files and folders as they come.

use std::fs;
use std::path::Path;

use crate::support::{LEVEL, Scratch};

#[test]
fn a_folder_is_walked_in_natural_order_past_what_holds_no_instance() {
    let scratch = Scratch::new();
    for name in [
        "c/screen.10",
        "c/screen.2",
        "c/sub/A.XSB",
        "c/.hidden/a.xsb",
    ] {
        scratch.write(name, LEVEL);
    }
    scratch
        .write("c/README.txt", "Our levels\n")
        .write("c/LICENSE", "")
        .write("c/sub/A.sol", "rR");
    let summary = scratch.output("run c/ c/sub --jobs 1 --out c/out", 0);
    assert!(summary.contains("Skipped 2 files"), "{summary}");
    let rows = scratch.read("c/out/runs.csv");
    let files: Vec<_> = rows
        .lines()
        .skip(1)
        .filter_map(|row| row.split(',').next())
        .collect();
    assert_eq!(files, ["c/screen.2", "c/screen.10", "c/sub/A.XSB"]);
}

#[test]
fn a_named_file_has_to_hold_an_instance() {
    let scratch = Scratch::new();
    scratch
        .write("c/README.txt", "Our levels\n")
        .write("LICENSE", "")
        .write("a.xsb", LEVEL);
    for path in ["c", "c/README.txt", "LICENSE"] {
        scratch.refuses(&format!("run {path} --out out"), "no instance found");
        assert!(!scratch.path("out").exists());
    }
    scratch.output("run a.xsb c/README.txt --out out", 3);
}

#[test]
fn family_picks_its_own_files_and_those_of_unknown_extension() {
    let scratch = Scratch::new();
    scratch
        .write("c/a.xsb", LEVEL)
        .write("c/b.board", "..\n..\n")
        .write("c/README", "Boards");
    scratch.output("run c --family ring --out out", 0);
    assert_eq!(
        scratch.columns("out", &["file", "family"]),
        ["c/b.board ring"]
    );
}

#[test]
fn a_hostile_file_costs_one_row_however_many_variants_run() {
    let scratch = Scratch::new();
    let hostile = [
        ("binary.xsb", "\u{7f}ELF\0\0\0".to_owned()),
        ("bomb.sok", "9999(9999(9999#))|#@$.#|5#".into()),
        ("deep.slc", "<SokobanLevels>".repeat(100_000)),
        ("huge.maze", "1\n2000000000 2000000000 5\n".into()),
        ("huge.linkq", "2000000000 2000000000\n".into()),
        (
            "lost.scen",
            "version 1\n0 lost.map 9 9 0 0 1 1 1.41\n0 lost.map 9 9 0 0 2 2 2.83\n".into(),
        ),
        ("short.warchess", "5 5 2 3\n1 1 1".into()),
    ];
    for (name, content) in &hostile {
        scratch.write(&format!("c/{name}"), content);
    }
    scratch.write("c/z.xsb", LEVEL);
    scratch.output("run c --algo auto,bfs --repeat 2 --out out", 3);
    let mut expected: Vec<_> = hostile
        .iter()
        .map(|(name, _)| format!("c/{name} invalid"))
        .collect();
    expected.extend(vec!["c/z.xsb solved".to_owned(); 4]);
    expected.sort();
    assert_eq!(scratch.columns("out", &["file", "status"]), expected);
}

#[test]
fn a_binary_file_with_blank_lines_before_its_first_nul_is_one_row() {
    let scratch = Scratch::new();
    scratch.write("a.ring", b"\xff\x01\n\n\xfe\x02\n\n\0");
    scratch.write("b.ring", b"title: Caf\xe9\n..\n");
    scratch.output("run a.ring b.ring --out out", 3);
    assert_eq!(
        scratch.columns("out", &["status", "detail"]),
        ["invalid a.ring:1: binary data, not text", "solved "]
    );
}

#[cfg(unix)]
#[test]
fn looping_links_lose_nothing_else() {
    let scratch = Scratch::new();
    scratch.write("c/a.xsb", LEVEL);
    std::os::unix::fs::symlink(".", scratch.path("c/again")).unwrap();
    std::os::unix::fs::symlink("self.xsb", scratch.path("c/self.xsb")).unwrap();
    scratch.output("run c --out out", 3);
    assert_eq!(
        scratch.columns("out", &["file", "status"]),
        ["c/a.xsb solved", "c/self.xsb invalid"]
    );
}

/// Saves each file under `from` into the folder `to`, as `save` spells its name and text.
fn copy(scratch: &Scratch, from: &Path, to: &str, save: fn(&str, &str) -> (String, Vec<u8>)) {
    for entry in walkdir::WalkDir::new(from).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(from).unwrap().to_str().unwrap();
            let (name, bytes) = save(name, &fs::read_to_string(entry.path()).unwrap());
            scratch.write(&format!("{to}/{name}"), bytes);
        }
    }
}

#[test]
fn every_reader_gives_the_same_rows_for_a_corpus_saved_on_windows() {
    let scratch = Scratch::new();
    let corpora = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpora");
    copy(&scratch, &corpora, "clean", |name, text| {
        (name.into(), text.into())
    });
    copy(&scratch, &corpora, "marked", |name, text| {
        let (stem, extension) = name.rsplit_once('.').unwrap();
        let text = format!("\u{feff}{}", text.trim_end().replace('\n', "  \r\n"));
        (format!("{stem}.{}", extension.to_uppercase()), text.into())
    });
    copy(&scratch, &corpora, "wide", |name, text| {
        let units = std::iter::once(0xfeff).chain(text.encode_utf16());
        (name.into(), units.flat_map(u16::to_le_bytes).collect())
    });
    let rows = |corpus: &str| {
        let out = format!("{corpus}-out");
        scratch.output(&format!("run {corpus} --node-limit 500 --out {out}"), 0);
        scratch.columns(
            &out,
            &[
                "fingerprint",
                "index",
                "title",
                "status",
                "verdict",
                "answer",
            ],
        )
    };
    let clean = rows("clean");
    assert_eq!(rows("marked"), clean);
    assert_eq!(rows("wide"), clean);
}
