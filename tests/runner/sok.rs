//! `report --sok`: the round trip through a run, and what it may overwrite.

use std::fs;

use crate::support::{LEVEL, Scratch};

/// The export of a run with `arguments`, without its signature. A byte is a character.
fn exported(scratch: &Scratch, arguments: &str, status: i32) -> String {
    let _ = fs::remove_dir_all(scratch.path("out"));
    scratch.output(
        &format!("run {arguments} --goal min-moves --out out"),
        status,
    );
    scratch.output("report out --sok new.sok", 0);
    let bytes = fs::read(scratch.path("new.sok")).unwrap();
    let text = String::from_iter(bytes.into_iter().map(char::from));
    text[..text.rfind(":: Exported").unwrap()].to_owned()
}

#[test]
fn an_export_is_the_whole_file_with_our_solutions_added() {
    let ours = "\nSolution 2/1 (puzzlemill auto)\nrR\n";
    let file = |ours: &str| {
        format!(
            ":: mine\nCollection: Set\nAuthor: Ren\u{e9}\n\nFirst\n\n{LEVEL}Comment:\nhard\nComment-End:\n\n\
             Solution 4/1\nrlrR\n\nSolver: me\n{ours}\nTitle: Dead\nAuthor: you\n#####\n#$@.#\n#####\n\n\
             Broken\n####\n#@$#\n####\n\n## Last\n\n```\n{LEVEL}```\n{ours}\n"
        )
    };
    let scratch = Scratch::new();
    scratch.write("a.sok", Vec::from_iter(file("").chars().map(|it| it as u8)));
    assert_eq!(exported(&scratch, "a.sok", 3), file(ours));
    let before = scratch.columns("out", &["index", "title", "fingerprint"]);
    assert_eq!(exported(&scratch, "new.sok", 3), file(ours));
    assert_eq!(
        scratch.columns("out", &["index", "title", "fingerprint"]),
        before
    );
}

#[test]
fn other_formats_become_sok_and_a_later_header_becomes_comments() {
    let scratch = Scratch::new();
    scratch.write("c/a.txt", "1\n#####\n#PXO#\n#####\n2\n####\n#P√#\n####\n");
    scratch.write("c/a.sol", "R\n").write(
        "c/b.slc",
        "<SokobanLevels><Title>A &amp; B</Title><LevelCollection Copyright='me'>\
         <Level Id='x' Copyright='you'><L>#####</L><L>#PXO#</L><L>#####</L></Level>\
         </LevelCollection></SokobanLevels>",
    );
    let (board, ours) = (
        "#####\n#@$.#\n#####\n",
        "Solution 1/1 (puzzlemill auto)\nR\n",
    );
    assert_eq!(
        exported(&scratch, "c --rule symbols=ragen,must-push=no", 0),
        format!(
            "1\n{board}\nSolution 1/1\nR\n\n{ours}\n2\n####\n#@*#\n####\nmust-push: no\n\n\
             :: Collection: A & B\n:: Author: me\n\n{board}Title: x\nAuthor: you\n\n{ours}\n"
        )
    );
}

#[test]
fn only_an_unedited_export_is_overwritten_unless_forced() {
    let scratch = Scratch::new();
    scratch.write("a.sok", LEVEL);
    exported(&scratch, "a.sok", 0);
    scratch.refuses("report out --sok a.sok", "--force");
    assert_eq!(scratch.read("a.sok"), LEVEL);
    scratch.write("new.sok", format!("My note\n{}", scratch.read("new.sok")));
    scratch.refuses("report out --sok new.sok", "--force");
    scratch.output("report out --sok a.sok --force", 0);
    assert!(scratch.read("a.sok").starts_with(LEVEL) && scratch.read("a.sok").contains("rR"));
}

#[test]
fn an_export_never_replaces_a_file_that_it_would_leave_out() {
    let scratch = Scratch::new();
    scratch.write("a.sok", LEVEL).write("b.sok", "5#|#@$.#|5#");
    exported(&scratch, "a.sok", 0);
    scratch.output("run new.sok b.sok --out both", 0);
    scratch.output("report both --sok new.sok", 0);
    let whole = scratch.read("new.sok");
    scratch.refuses("report both --sok new.sok", "--force");
    assert_eq!(scratch.read("new.sok"), whole);
}

#[test]
fn a_report_spares_the_users_files_in_a_results_folder() {
    let scratch = Scratch::new();
    scratch
        .write("a.sok", LEVEL)
        .output("run a.sok --out out", 0);
    scratch.write("out/ranking.csv", "mine");
    scratch.refuses("report out", "--force");
    scratch.output("report out --table markdown", 0);
    assert_eq!(scratch.read("out/ranking.csv"), "mine");
}
