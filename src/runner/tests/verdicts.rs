//! What the replay, known answers and rivals make of each claim.

use super::scripted::corpus;
use super::{experiment, rows, run};
use crate::family::Goal;
use crate::results::Status;
use crate::results::Verdict::{self, Correct, Unconfirmed, Wrong};

fn verdicts(script: &str, algos: &[&str], goal: Goal, known: &str) -> Vec<Verdict> {
    let dir = tempfile::tempdir().unwrap();
    let expected = format!("file,index,status,min_moves,count\na.script,1,{known}");
    std::fs::write(dir.path().join("expected.csv"), expected).unwrap();
    run(
        experiment(corpus(dir.path(), script), algos, goal),
        dir.path(),
    );
    rows(dir.path())
        .iter()
        .map(|row| row.verdict.unwrap())
        .collect()
}

#[test]
fn a_claim_is_held_against_the_replay_and_the_known_answer() {
    for (script, goal, known, verdict) in [
        ("xx", Goal::Any, "", Correct),
        ("xy", Goal::Any, "solved", Wrong),
        ("xx", Goal::Any, "unsolvable", Wrong),
        ("xx", Goal::Any, ",3", Wrong),
        ("xxxx", Goal::MinMoves, ",3", Correct),
        ("best:xxx", Goal::MinMoves, ",3", Correct),
        ("best:xxxx", Goal::MinMoves, ",3", Wrong),
        ("best:xxxx", Goal::MinPushes, ",3", Correct),
        ("limit:3:xxxx", Goal::MinMoves, ",3", Correct),
        ("limit:4:xxxx", Goal::MinMoves, ",3", Wrong),
        ("limit:4", Goal::MinMoves, ",3", Wrong),
        ("limit:3:xx", Goal::MinMoves, "", Wrong),
        ("limit:1:xy", Goal::MinMoves, "", Wrong),
        ("none", Goal::Any, "", Unconfirmed),
        ("none", Goal::Any, "unsolvable", Correct),
        ("none", Goal::Any, ",,0", Correct),
        ("none", Goal::Any, ",3", Wrong),
        ("count:7", Goal::Count, "solved", Unconfirmed),
        ("count:7", Goal::Count, ",,7", Correct),
        ("count:7", Goal::Count, ",,8", Wrong),
        ("count:0", Goal::Count, ",,8", Wrong),
        ("only:x", Goal::Unique, "", Unconfirmed),
        ("only:x", Goal::Unique, ",,1", Correct),
        ("only:x", Goal::Unique, ",,2", Wrong),
        ("x-and:xx", Goal::Unique, "", Correct),
        ("x-and:x", Goal::Unique, "", Wrong),
        ("x-and:y", Goal::Unique, "", Wrong),
    ] {
        assert_eq!(
            verdicts(script, &["auto"], goal, known),
            [verdict],
            "{script} {goal} {known}"
        );
    }
}

#[test]
fn variants_check_each_other() {
    for (script, goal, expected) in [
        ("none x", Goal::Any, [Wrong, Correct]),
        ("none y", Goal::Any, [Unconfirmed, Wrong]),
        ("none none", Goal::Any, [Unconfirmed, Unconfirmed]),
        ("x best:xx", Goal::MinMoves, [Correct, Wrong]),
        ("xx best:x", Goal::MinMoves, [Correct, Correct]),
        ("limit:3 xx", Goal::MinMoves, [Wrong, Correct]),
        ("limit:2:xxx best:xx", Goal::MinMoves, [Correct, Correct]),
        ("limit:1:xx best:xxx", Goal::MinMoves, [Correct, Wrong]),
        ("limit:1:xx none", Goal::MinMoves, [Correct, Wrong]),
        ("only:x x-and:xx", Goal::Unique, [Wrong, Correct]),
        ("count:2 count:3", Goal::Count, [Wrong, Wrong]),
        ("count:2 count:2", Goal::Count, [Unconfirmed, Unconfirmed]),
    ] {
        assert_eq!(
            verdicts(script, &["auto", "bfs"], goal, ""),
            expected,
            "{script}"
        );
    }
}

#[test]
fn a_run_that_reaches_a_limit_keeps_its_status_its_best_answer_and_its_bound() {
    let dir = tempfile::tempdir().unwrap();
    let corpus = corpus(dir.path(), "limit:2:xxx\nlimit:2\nbest:xxxx\nnone");
    run(experiment(corpus, &["auto"], Goal::MinMoves), dir.path());
    let rows = rows(dir.path());
    let found = rows.iter().map(|row| {
        let answer = (row.verdict, row.optimal, row.moves, row.answer.as_str());
        (row.status, answer, row.lower_bound, row.found_by.as_str())
    });
    #[rustfmt::skip]
    assert_eq!(Vec::from_iter(found), [
        (Status::NodeLimit, (Some(Correct), Some(false), Some(3), "xxx"), Some(2.0), "script"),
        (Status::NodeLimit, (None, None, None, ""), Some(2.0), ""),
        (Status::Solved, (Some(Correct), Some(true), Some(4), "xxxx"), Some(4.0), "auto"),
        (Status::Unsolvable, (Some(Unconfirmed), None, None, ""), None, "auto"),
    ]);
}
