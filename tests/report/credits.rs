//! `select` and the export keep a collection's header, authors, comments and solutions.

use assert_cmd::Command;

use crate::support::{LEVEL, Scratch};

const SHORT: &str = "#####\n#@$.#\n#####\n";

fn collection() -> Scratch {
    let scratch = Scratch::new();
    let text = format!(
        "Collection: A & B\nAuthor: René\n\nLong\n\n{LEVEL}Comment:\nhard <b>\nComment-End:\n\n\
         Solution 5/2\nrl\nrRR\n\nSolver: slow\n\nSolution 3/2 (hers)\nrRR\n\nShort\n\n{SHORT}Author: Ann\n"
    );
    scratch.write("a.sok", &text);
    scratch.run("run a.sok --goal min-moves --out r", 0);
    scratch
}

#[test]
fn sorting_a_collection_keeps_its_credits() {
    let scratch = collection();
    let sorted = format!(
        "Collection: A & B\nAuthor: René\n\n{SHORT}Title: Short\nAuthor: Ann\n\n{LEVEL}Title: Long\n\
         Comment:\nhard <b>\nComment-End:\n\nSolution 5/2\nrl\nrRR\n\nSolver: slow\n\nSolution 3/2 (hers)\nrRR\n\n"
    );
    for source in ["a.sok", "a.sok --format sok", "sorted.sok"] {
        assert_eq!(
            scratch.run(&format!("select {source} --results r --sort moves"), 0),
            sorted
        );
        scratch.write("sorted.sok", &sorted);
    }
    let plain = format!("{LEVEL}Title: Long\n\n{SHORT}Title: Short\n\n");
    assert_eq!(scratch.run("select a.sok --format plain", 0), plain);
}

#[test]
fn slc_holds_the_same_and_reads_back() {
    let scratch = collection();
    let slc = scratch.run("select a.sok --format slc", 0);
    for part in [
        "<Title>A &amp; B</Title>",
        "<LevelCollection Copyright=\"René\">",
        "<Level Id=\"Short\" Copyright=\"Ann\">",
        "<Comment>hard &lt;b&gt;</Comment>",
        "Solver: slow\">rlrRR</Solution>",
    ] {
        assert!(slc.contains(part), "{slc}");
    }
    scratch.write("b.slc", &slc);
    assert_eq!(
        scratch.run("verify b.slc", 0).matches(",correct,").count(),
        2
    );
    let back = scratch.run("select b.slc", 0);
    for part in [
        "Author: René",
        "Author: Ann",
        "Title: Long",
        "hard <b>",
        "(hers)",
        "rlrRR",
    ] {
        assert!(back.contains(part), "{back}");
    }
    scratch.write("c.tiles", "1 2\n0 3\n");
    assert!(
        scratch
            .run("select c.tiles --format slc", 2)
            .contains("only Sokoban")
    );
}

#[test]
fn joined_files_credit_no_level_to_the_wrong_author() {
    let scratch = collection();
    scratch.write("b.sok", "######\n#@$ .#\n######\nTitle: Nobody's\n");
    scratch.run("run a.sok b.sok --out both", 0);
    for command in ["select a.sok b.sok", "report both --sok -"] {
        let joined = scratch.run(command, 0);
        let authors = Vec::from_iter(joined.lines().filter(|it| it.contains("Author")));
        assert_eq!(
            authors,
            [":: Author: René", "Author: René", "Author: Ann"],
            "{joined}"
        );
    }
}

#[test]
fn only_the_best_solutions_are_kept_with_their_first_finder() {
    let scratch = collection();
    let best = scratch.run("report r --sok - --best", 0);
    let headings = Vec::from_iter(best.lines().filter(|it| it.starts_with("Sol")));
    assert_eq!(
        headings,
        ["Solution 3/2 (hers)", "Solution 1/1 (puzzlemill auto)"],
        "{best}"
    );
    assert!(
        best.contains("Author: René") && best.contains("hard <b>"),
        "{best}"
    );
}

#[test]
fn a_selection_can_keep_only_the_best_solutions() {
    let scratch = collection();
    for format in ["sok", "slc"] {
        let best = scratch.run(&format!("select a.sok --best --format {format}"), 0);
        assert!(best.contains("(hers)") && best.contains("hard"), "{best}");
        assert!(!best.contains("slow"), "{best}");
    }
    let refusal = scratch.run("select a.sok --best --format plain", 2);
    assert!(refusal.contains("sok or slc"), "{refusal}");
}

#[test]
fn the_author_of_a_solution_is_not_the_levels() {
    let scratch = Scratch::new();
    let solutions = "Solution\nrlrRR\nAuthor: Carl\nDate: 2001\n\nSolution\nrRR\nAuthor: Dora\n";
    let text = format!("Author: Ann\n\n{LEVEL}Title: Long\n\n{solutions}");
    scratch.write("a.sok", &text);
    let slc = scratch.run("select a.sok --format slc", 0);
    assert!(slc.contains("<Level Id=\"Long\">"), "{slc}");
    let best = scratch.run("select a.sok --best", 0);
    assert!(best.contains("rRR\nAuthor: Dora\n"), "{best}");
    assert!(!best.contains("Carl") && !best.contains("2001"), "{best}");

    // Here the solution is one of the level's notes, and so is the author.
    scratch.write("b.sok", &format!("{SHORT}Solution: R\nAuthor: Eve\n"));
    let joined = scratch.run("select a.sok b.sok --format slc", 0);
    for level in [
        "Id=\"Long\" Copyright=\"Ann\">",
        "<Level Copyright=\"Eve\">",
    ] {
        assert!(joined.contains(level), "{joined}");
    }
}

#[test]
fn a_short_header_stays_above_all_levels() {
    let scratch = Scratch::new();
    for header in ["My set\nAuthor: Ann\n\n", "; A set by Ann\n\n"] {
        let text = format!("{header}{LEVEL}Title: A\n\n{SHORT}Title: B\n");
        scratch.write("a.sok", &text);
        assert_eq!(
            scratch.run("select a.sok", 0),
            format!("{header}{LEVEL}Title: A\n\n{SHORT}Title: B\n\n")
        );
    }
    // Where each level has such a paragraph, the first one's is its own.
    let text = format!("A\nAuthor: Ann\n\n{LEVEL}\nB\nAuthor: Bo\n\n{SHORT}");
    scratch.write("a.sok", &text);
    assert_eq!(
        scratch.run("select a.sok", 0),
        format!("{LEVEL}Title: A\nAuthor: Ann\n\n{SHORT}Title: B\nAuthor: Bo\n\n")
    );
}

#[test]
fn a_line_that_is_only_part_of_the_title_stays() {
    let scratch = Scratch::new();
    scratch.write("a.xsb", &format!("; Ann\n; Homage to Ann\n\n{SHORT}"));
    assert_eq!(
        scratch.run("select a.xsb", 0),
        format!("{SHORT}Title: Homage to Ann\n; Ann\n\n")
    );
    scratch.write("b.xsb", &format!("7\n'Hall'\n\n{SHORT}"));
    assert_eq!(
        scratch.run("select b.xsb", 0),
        format!("{SHORT}Title: 7 'Hall'\n\n")
    );
}

#[test]
fn a_solver_keeps_the_credit_in_an_inline_heading_or_a_sol_file() {
    let scratch = Scratch::new();
    scratch.write("a.sok", &format!("{SHORT}Solution (Rob): R\n"));
    let slc = scratch.run("select a.sok --format slc", 0);
    assert!(slc.contains("Notes=\"Solution (Rob)\">R<"), "{slc}");
    scratch.write("b.xsb", &format!("{LEVEL}\n{SHORT}"));
    scratch.write("b.sol", "Solution by Carl\nrRR\nDora, 2001\nR\n");
    let sok = scratch.run("select b.xsb", 0);
    for solution in ["3/2 (by Carl)\nrRR\n", "1/1 (Dora, 2001)\nR\n"] {
        assert!(sok.contains(solution), "{sok}");
    }
}

#[test]
fn names_keep_their_encoding() {
    let scratch = Scratch::new();
    let (header, board) = (&b"Author: Ren\xe9\n\n"[..], SHORT.as_bytes());
    let file = [header, b"; Caf\xe9\n", board, b"Author: Fran\xe7ois\n"].concat();
    std::fs::write(scratch.path("a.sok"), file).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_puzzlemill"));
    let output = command.arg("select").arg(scratch.path("a.sok")).output();
    assert_eq!(
        output.unwrap().stdout,
        [header, board, b"Title: Caf\xe9\nAuthor: Fran\xe7ois\n\n"].concat()
    );
}
