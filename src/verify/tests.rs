//! Grades of made-up replies, and progress against plain breadth-first search.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::family::Reason::{self, Empty, Illegal, Solvable, Unfinished, Unreadable};
use crate::family::{Instance, Registry};
use crate::puzzles::generic::checks::one;
use crate::results::Verdict;

type Setting = fn(&mut VerifyOptions);
const STRICT: Setting = |_| ();
const LENIENT: Setting = |options| options.lenient = true;
const PROGRESS: Setting = |options| (options.lenient, options.progress) = (true, true);

const CORRIDOR: &str = "6#|#@ $.#|6#";
const JUGS: &str = "capacities: 3 5\nstart: 0 0\ngoal: 0 3\ntap: yes";
const RIVER: &str = "travellers: ann bob cy\nboat: 2";

fn instance(family: &str, text: &str) -> Arc<dyn Instance> {
    one(Registry::built_in().family(family).unwrap(), text)
}

fn graded(instance: &dyn Instance, reply: &str, set: Setting) -> Verification {
    let mut options = VerifyOptions::default();
    set(&mut options);
    Grader::new(options).grade(instance, reply, None)
}

fn assert_reasons(instance: &dyn Instance, reason: Option<Reason>, replies: &[&str]) {
    for reply in replies {
        let grade = graded(instance, reply, LENIENT);
        assert_eq!(grade.reason, reason, "{reply}: {}", grade.detail);
    }
}

#[test]
fn each_family_tells_the_kinds_of_fault_apart() {
    let registry = Registry::built_in();
    let maze = "1\n1 3 9\nS.P\n\n...\n";
    let jugs = "capacities: 2 1\nstart: 2 0\ngoal: 1 1";
    for (family, text, [unreadable, illegal, unfinished]) in [
        ("sokoban", "6#|#@ $.#|6#", ["Up, Left", "U", "r"]),
        ("tiles", "1 2 3 4 0 6 7 5 8", ["Down, Down", "DD", "D"]),
        ("maze", maze, ["Up", "U", "R"]),
        ("link", "A B B A", ["first pair", "1,1-1,2", "1,2-1,3"]),
        ("jugs", jugs, ["pour", "1>1", "2>1"]),
    ] {
        let instance = one(registry.family(family).unwrap(), text);
        let reasons = [" ", unreadable, illegal, unfinished]
            .map(|answer| graded(&*instance, answer, STRICT).reason.unwrap());
        assert_eq!(
            reasons,
            [Empty, Unreadable, Illegal, Unfinished],
            "{family}"
        );
        if illegal.chars().all(char::is_alphabetic) {
            let loose = match family {
                "tiles" => "down, Down, right, up",
                _ => r#"["up", "Right", "R", "left"]"#,
            };
            assert_eq!(
                graded(&*instance, loose, LENIENT).moves,
                Some(2),
                "{family}"
            );
        }
    }
}

#[test]
fn the_last_marked_answer_is_taken_however_it_is_marked() {
    let replies = [
        "I walk, then push.\n<answer>RR</answer>",
        "<think>Perhaps <answer>L</answer>? No.</think>\n<ANSWER>\nright, right\n</ANSWER>",
        "<think>Left?</think>\nRR",
        "<think>Unclosed. <answer>RR</answer>",
        "<answer>L</answer> No: <answer>RR</answer>. I used <answer> tags as asked.",
        "So: <answer>RR",
        "<answer>Answer: RR</answer>",
        "<answer>RR</answer> is my final answer: it pushes the box.",
        "<answer>RR</answer>\n```\n#  @*#\n```",
        "<answer>\n```json\n[\"right\", \"right\"]\n```\n</answer>",
        r"So the moves are $\boxed{\text{RR}}$.",
        r"\boxed{L} or rather \[\boxed{\rightarrow\,\rightarrow}\]",
        r"Final answer: \(\mathrm{R} \to \mathrm{R}\)",
        "Here:\n```json\n{\"solution\": [\"RIGHT\", \"RIGHT\"]}\n```",
        r#"{"reasoning": "Not \"answer\": \"L\"", "moves": "R\n\u2192 R", "steps": 2}"#,
        r#"{"answer": "RR", "plan": "walk up to the box"}"#,
        "{'actions': ['right', 'right']}",
        "```\nL\n```\nBetter:\n```text\nRR\n```\nDone.",
        "```RR```",
        "It takes two steps.\n**Final answer:** R R",
        "The final answer is **RR**.\nGood luck!",
        "## Final Answer\r\n\r\n1. Right\r\n2. Right\r\n\r\nThat is all.",
        "Thinking.\nSolution: →→",
        "1) R\n2) R",
        "Final answer:\n1. right\n\n2. right\n\nThat is all.",
        "Final answer: RR\n\nI hope the final answer is correct.",
        "Final answer: L\nNo, the final answer is RR",
        "```right\nright\n```",
        r#"{"final_answer": "RR", "steps": ["right"]}"#,
        r#"{"answer": "L"} Better: {"moves": "RR"}"#,
        r#"{"role": "assistant", "content": [{"type": "text", "text": "Final answer:\nRR"}]}"#,
        r#"[{"role": "user", "content": "As in <answer>L</answer>"},
            {"role": "assistant", "content": "Final answer:\nRR"}]"#,
    ];
    assert_reasons(&*instance("sokoban", CORRIDOR), None, &replies);
}

#[test]
fn moves_are_never_taken_from_prose_or_from_a_draft() {
    let level = instance("sokoban", CORRIDOR);
    let replies = [
        "I could not work out a route.",
        "Go right twice, so RR should do.",
        "One possible solution: RR",
        "<think>Try <answer>RR</answer></think> I am not sure.",
        "<think>Try\n```\nRR\n```",
        "```\nRR\n```\n<answer>I give up</answer>",
        r#"{"solution": ["RIGHT", "RIGHT", "#,
    ];
    assert_reasons(&*level, Some(Unreadable), &replies);
    let replies = [
        "<answer></answer>",
        r#"{"solution": []}"#,
        "<think>RR</think>",
        r#"[{"role": "user", "content": "As in <answer>RR</answer>"}]"#,
    ];
    assert_reasons(&*level, Some(Empty), &replies);
    assert_reasons(
        &*level,
        Some(Unfinished),
        &[
            "<answer>RR</answer> <answer>R</answer>",
            r#"{"answer": "R", "plan": ["right", "right"]}"#,
        ],
    );
}

#[test]
fn any_heap_of_marks_gets_a_verdict_in_every_family() {
    let pieces = "<answer>|</answer>|<think>|</think>|\\boxed{|{|}|```|\n|Final answer|:| is |\"|'|\
        \"moves\"|Answer|[|]|(|)|1.|2)|9|R|é|→|\\|$|fill|A|>|no solution| |,|*|step|w";
    let pieces: Vec<_> = pieces.split('|').collect();
    let instances = [
        instance("sokoban", CORRIDOR),
        instance("maze", "1\n1 3 9\nS.P\n\n...\n"),
        instance("jugs", JUGS),
        instance("river", RIVER),
        instance("link", "A B B A"),
    ];
    let (mut random, mut reasons) = (ChaCha8Rng::seed_from_u64(1), HashSet::new());
    for instance in instances.iter().cycle().take(10_000) {
        let length = random.random_range(0..9);
        let reply: String = (0..length)
            .map(|_| *pieces.choose(&mut random).unwrap())
            .collect();
        reasons.insert(graded(&**instance, &reply, LENIENT).reason);
    }
    assert_eq!(reasons.len(), 6);
    // Work that grew with the square of the reply would keep this from ending.
    for piece in pieces {
        let grade = graded(&*instances[0], &piece.repeat(30_000), LENIENT);
        assert_eq!(
            grade.verdict == Verdict::Correct,
            ["R", "→", ">"].contains(&piece)
        );
    }
}

#[test]
fn jugs_rivers_and_mazes_are_read_as_models_write_them() {
    let replies = [
        r#"["fill A", "pour A->B"]"#,
        r#"[["fill", "A"], ["pour", "A", "B"]]"#,
        "1. Fill jug 1.\n2. Pour from jug 1 into jug 2.",
        "fill a; fill A; A → B; empty B",
        "fill:1 1>2",
    ];
    let jugs = instance("jugs", JUGS);
    assert_reasons(&*jugs, None, &replies);
    assert_reasons(
        &*jugs,
        Some(Unreadable),
        &["fill A twice", "[1, 2]", "I fill A"],
    );
    let river = instance("river", RIVER);
    assert_reasons(&*river, None, &["1. >ann+bob\n2. <ann\n3. >ann+cy"]);
    assert_reasons(
        &*river,
        Some(Illegal),
        &[">ann+bob+cy >ann+bob <ann >ann+cy"],
    );
    let maze = instance("maze", "1\n1 3 9\nS.P\n\n...\n");
    assert_reasons(
        &*maze,
        None,
        &["(1,1)->(1,2)->(1, 3)", "[[0,0],[0,1],[0,2]]"],
    );
    assert_reasons(&*maze, Some(Illegal), &["(1,1)->(1,3)", "(1,2)->(1,3)"]);
    assert_reasons(
        &*instance("link", "A B B A"),
        None,
        &[r#"```["1,2-1,3", "1,1-1,4"]```"#],
    );
}

#[test]
fn a_claim_of_no_solution_is_judged_by_a_proof() {
    for (family, solvable, unsolvable) in [
        ("sokoban", CORRIDOR, "5#|#$@.#|5#"),
        ("tiles", "1 2\n0 3", "width: 3\n2 1 0"),
        ("maze", "1\n1 3 9\nS.P\n\n...\n", "1\n1 3 9\nS*P\n\n...\n"),
        (
            "jugs",
            JUGS,
            "capacities: 2 4\nstart: 0 0\ngoal: 0 3\ntap: yes",
        ),
        ("river", RIVER, "travellers: ann bob\nboat: 1"),
        ("link", "A B B A", "A B\nB A"),
    ] {
        for (reply, set) in [
            ("unsolvable", STRICT),
            ("<answer>No solution</answer>", LENIENT),
        ] {
            let grade = |text| graded(&*instance(family, text), reply, set);
            assert_eq!(grade(solvable).reason, Some(Solvable), "{family}");
            assert_eq!(grade(unsolvable).verdict, Verdict::Correct, "{family}");
        }
    }
    let no_time: Setting = |options| options.time_limit = Some(std::time::Duration::ZERO);
    let grade = graded(&*instance("sokoban", CORRIDOR), "unsolvable", no_time);
    assert_eq!(grade.verdict, Verdict::Unconfirmed);
}

#[test]
fn wasted_steps_are_counted_and_can_be_capped() {
    let level = instance("sokoban", CORRIDOR);
    let counts = |reply, set| {
        let grade = graded(&*level, reply, set);
        (
            grade.reason,
            grade.moves,
            grade.steps,
            grade.wasted,
            grade.first_illegal,
        )
    };
    assert_eq!(
        counts("ruRll", LENIENT),
        (None, Some(2), Some(5), Some(3), Some(2))
    );
    assert_eq!(
        counts("ruRll", STRICT),
        (Some(Illegal), None, Some(5), Some(4), Some(2))
    );
    assert_eq!(
        counts("rRl", STRICT),
        (None, Some(3), Some(3), Some(1), None)
    );
    let two_moves: Setting = |options| (options.lenient, options.max_moves) = (true, Some(2));
    assert_eq!(counts("ruR", two_moves).0, Some(Unfinished));
    assert_eq!(
        counts("rRu", two_moves),
        (None, Some(2), Some(3), Some(1), None)
    );
    assert_eq!(counts("rRu", |options| options.max_moves = Some(2)).0, None);
    let one_wasted: Setting = |options| (options.lenient, options.max_wasted) = (true, Some(1));
    assert_eq!(counts("urR", one_wasted).0, None);
    assert_eq!(counts("urRu", one_wasted).0, Some(Illegal));
    let grade = graded(&*instance("jugs", JUGS), "fill:1 fill:1 1>2", STRICT);
    assert_eq!(
        (grade.moves, grade.wasted, grade.first_illegal),
        (Some(3), Some(1), None)
    );
}

#[test]
fn a_level_that_starts_solved_is_played_until_it_has_had_its_push() {
    let grade = graded(
        &*instance("sokoban", "7#|#@*3 #|#5 #|7#"),
        "rdrrull",
        PROGRESS,
    );
    assert_eq!(
        (grade.moves, grade.wasted, grade.gap),
        (Some(6), Some(1), Some(0.0))
    );
}

#[test]
fn tile_answers_may_give_the_tiles_direction() {
    let by_blank = instance("tiles", "1 2 3\n4 0 6\n7 5 8");
    let by_tile = instance("tiles", "letters: tile\n1 2 3\n4 0 6\n7 5 8");
    for set in [STRICT, LENIENT] {
        for (board, right, other) in [(&by_blank, "DR", "UL"), (&by_tile, "UL", "DR")] {
            assert_eq!(graded(&**board, right, set).moves, Some(2));
            assert!(graded(&**board, other, set).detail.contains("letters=tile"));
            assert!(!graded(&**board, "LU", set).detail.contains("letters"));
        }
    }
    let rest = by_tile.after("U").unwrap();
    assert_eq!(rest.plain(), "letters: tile\n1 2 3\n4 5 6\n7 0 8\n");
    assert_ne!(by_tile.fingerprint(), by_blank.fingerprint());
}

/// The fewest of `moves` that solve `start`, by a search that uses only `after` and `verify`.
fn fewest(start: &dyn Instance, moves: &[&str]) -> Option<u32> {
    let mut seen = HashSet::from([start.plain()]);
    let mut queue = VecDeque::from([(start.after("").unwrap(), 0)]);
    while let Some((now, depth)) = queue.pop_front() {
        if now.verify("").is_ok() {
            return Some(depth);
        }
        let onward = moves.iter().filter_map(|step| now.after(step).ok());
        queue.extend(
            onward
                .filter(|next| seen.insert(next.plain()))
                .map(|it| (it, depth + 1)),
        );
    }
    None
}

#[test]
fn progress_equals_that_of_a_plain_search_from_every_position() {
    let ways = ["U", "D", "L", "R"];
    let pours = ["fill:1", "fill:2", "empty:1", "empty:2", "1>2", "2>1"];
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let (mut deaths, mut partial, mut late_detours) = (0, 0, 0);
    for (family, text, moves) in [
        ("sokoban", "7#|#5 #|#@$ . #|#2 $.2#|7#", &ways[..]),
        ("sokoban", "6#|#. $@#|# $  #|#.3 #|6#", &ways),
        ("tiles", "4 1 3\n0 2 5", &ways),
        (
            "jugs",
            "capacities: 3 5\nstart: 0 0\ngoal: 0 4\ntap: yes",
            &pours,
        ),
    ] {
        let start = instance(family, text);
        let mut options = VerifyOptions::default();
        PROGRESS(&mut options);
        let (grader, at_start) = (Grader::new(options), fewest(&*start, moves).unwrap());
        for _ in 0..30 {
            let length = random.random_range(1..8);
            let steps: Vec<_> = (0..length)
                .map(|_| *moves.choose(&mut random).unwrap())
                .collect();
            let (mut now, mut left) = (start.after("").unwrap(), Some(at_start));
            let (mut first_dead, mut first_suboptimal) = (None, None);
            for (number, step) in (1..).zip(&steps) {
                let Some(before @ 1..) = left else { break };
                now = now.after(step).unwrap_or(now);
                left = fewest(&*now, moves);
                first_dead = left.is_none().then_some(number);
                if left != Some(before - 1) {
                    first_suboptimal.get_or_insert(number);
                }
            }
            let gained = at_start.saturating_sub(left.unwrap_or(at_start));
            let score = f64::from(gained) / f64::from(at_start);
            let grade = grader.grade(&*start, &steps.join(" "), None);
            assert_eq!(
                (grade.first_dead, grade.first_suboptimal, grade.progress),
                (first_dead, first_suboptimal, Some(score)),
                "{text}: {steps:?}"
            );
            deaths += u32::from(first_dead.is_some());
            partial += u32::from(0.0 < score && score < 1.0);
            late_detours += u32::from(first_suboptimal > Some(1));
        }
    }
    assert!(
        deaths > 2 && partial > 10 && late_detours > 10,
        "{deaths} {partial} {late_detours}"
    );
}

#[test]
fn progress_knows_the_boat_and_the_clock() {
    let fields = |family, text, reply| {
        let grade = graded(&*instance(family, text), reply, PROGRESS);
        (grade.first_dead, grade.first_suboptimal, grade.progress)
    };
    assert_eq!(
        fields("river", RIVER, ">ann+bob <bob"),
        (None, None, Some(2.0 / 3.0))
    );
    assert_eq!(
        fields("river", RIVER, ">ann+bob <ann+bob"),
        (None, Some(2), Some(0.0))
    );
    let in_a_hurry = "1\n1 3 3\nS.P\n\n...\n";
    assert_eq!(fields("maze", in_a_hurry, "R"), (None, None, Some(0.5)));
    assert_eq!(
        fields("maze", in_a_hurry, "RL"),
        (Some(2), Some(2), Some(0.0))
    );
    assert_eq!(
        fields("sokoban", CORRIDOR, "no idea"),
        (None, None, Some(0.0))
    );
}
