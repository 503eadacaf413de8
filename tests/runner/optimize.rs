//! `optimize`: where its starts come from, and what its rows and folders hold.

use crate::support::{LEVEL, Scratch};

const SIZES: [&str; 6] = [
    "index",
    "status",
    "start_moves",
    "start_pushes",
    "moves",
    "verdict",
];

#[test]
fn the_best_stored_solution_is_shortened_and_a_level_without_one_is_solved() {
    let scratch = Scratch::new();
    scratch.write(
        "a.sok",
        format!("{LEVEL}\nSolution\n3(rl)rR\n\nSolution\nrlrR\n\n{LEVEL}\nSolution\nuR\n\n{LEVEL}"),
    );
    scratch.output("optimise a.sok --out out", 0);
    assert_eq!(
        scratch.columns("out", &SIZES),
        [
            "1 solved 4 1 2 correct",
            "2 solved   2 correct",
            "3 solved   2 correct"
        ]
    );
    assert_eq!(
        scratch.columns("out", &["goal", "detail"])[2],
        "min-moves a given solution is wrong: move 1 (u) walks into a wall"
    );
}

#[test]
fn a_limit_keeps_the_start_and_a_folder_serves_as_the_next_start() {
    let scratch = Scratch::new();
    scratch.write("a.xsb", LEVEL);
    scratch.write("s.csv", "file,index,answer\na.xsb,1,RLRR\n");
    scratch.output("optimize --solutions s.csv --node-limit 0 --out first", 0);
    let [row] = &scratch.columns("first", &["start_moves", "verdict", "moves"])[..] else {
        panic!("one level has one row");
    };
    assert!(row == "4 correct 4" || row == "4 correct 2", "{row}");
    scratch.output("optimize --solutions first --out second", 0);
    assert_eq!(scratch.columns("second", &["start_moves"]), [&row[10..]]);
    scratch.output("run --plan second --out third", 0);
    assert_eq!(
        scratch.columns("third", &SIZES),
        scratch.columns("second", &SIZES)
    );
}

#[test]
fn only_the_same_work_is_resumed_and_other_goals_and_families_are_declined() {
    let scratch = Scratch::new();
    scratch.write("a.xsb", LEVEL).write("b.ring", "..\n");
    scratch.write("s.csv", "file,answer\na.xsb,rlrR\n");
    let line = "optimize a.xsb b.ring --solutions s.csv --out out --resume";
    scratch.output(line, 0);
    scratch.output(line, 0);
    assert_eq!(
        scratch.columns("out", &["status"]),
        ["solved", "unsupported"]
    );
    scratch.write("s.csv", "file,answer\na.xsb,rR\n");
    scratch.refuses(line, "--solutions");
    scratch.refuses(
        "run a.xsb b.ring --goal min-moves --out out --resume",
        "optimize",
    );
    scratch.refuses("optimize a.xsb --goal any", "min-moves or min-pushes");
    scratch.refuses("optimize a.xsb --algo bfs", "only `auto`");
}

#[test]
fn a_stored_solution_outranks_a_wrong_one_and_an_empty_list_is_refused() {
    let scratch = Scratch::new();
    scratch.write("a.sok", format!("{LEVEL}\nSolution\nrlrR\n"));
    scratch.write("s.csv", "file,answer\na.sok,uu\n");
    scratch.output("optimize --solutions s.csv --out out", 0);
    assert_eq!(scratch.columns("out", &["start_moves", "moves"]), ["4 2"]);
    scratch.write("s.csv", "file,answer\n");
    scratch.refuses("optimize --solutions s.csv", "give PATH");
}

#[test]
fn a_retry_never_loses_the_best_answer_or_the_bound() {
    let scratch = Scratch::new();
    scratch.write("a.xsb", include_str!("../../corpora/sokoban/halls.xsb"));
    let run = "run a.xsb --goal min-moves --index 1 --node-limit 300000 --out first";
    scratch.output(run, 0);
    scratch.output("run --retry first --node-limit 1 --out second", 0);
    let kept = ["status", "verdict", "moves", "lower_bound", "found_by"];
    let first = scratch.columns("first", &kept);
    assert!(first[0].starts_with("node-limit correct"), "{first:?}");
    assert_eq!(scratch.columns("second", &kept), first);
}
