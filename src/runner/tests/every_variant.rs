//! The table of families, all of it, on the built-in corpus.

use std::collections::BTreeMap;

use super::{experiment, rows, run};
use crate::corpus::Corpus;
use crate::family::{Family, Goal, Registry};
use crate::results::{Row, Status, Verdict};
use crate::runner::Experiment;

/// Enough for every variant to decide its family's easy instances, and quick on the hard ones.
const NODE_LIMIT: u64 = 2000;

fn outcomes(family: &'static dyn Family, algos: &[&str], goal: Goal) -> Vec<Row> {
    let dir = tempfile::tempdir().unwrap();
    let experiment = experiment(
        Corpus::find(&Registry::built_in(), &[], Some(family)).unwrap(),
        algos,
        goal,
    );
    run(
        Experiment {
            node_limit: Some(NODE_LIMIT),
            ..experiment
        },
        dir.path(),
    );
    let untimed = |row| Row {
        wall_ms: None,
        cpu_ms: None,
        setup_ms: None,
        peak_bytes: None,
        ..row
    };
    rows(dir.path()).into_iter().map(untimed).collect()
}

#[test]
fn every_variant_agrees_with_the_known_answers_and_its_rivals_and_repeats_exactly() {
    for family in Registry::built_in().families {
        let mut by_goal = BTreeMap::<_, (_, Vec<_>)>::new();
        for info in family.variants() {
            for &goal in info.goals {
                by_goal
                    .entry(goal.name())
                    .or_insert((goal, Vec::new()))
                    .1
                    .push(info.name);
            }
        }
        assert!(
            by_goal
                .get("any")
                .is_some_and(|(_, algos)| algos.contains(&"auto")),
            "{} has no `auto`",
            family.name()
        );
        for (goal, algos) in by_goal.into_values() {
            let rows = outcomes(family, &algos, goal);
            for (row, again) in rows.iter().zip(outcomes(family, &algos, goal)) {
                assert!(
                    ![Status::Invalid, Status::Crashed].contains(&row.status),
                    "{row:?}"
                );
                assert_ne!(row.verdict, Some(Verdict::Wrong), "{row:?}");
                assert!(row.expanded <= Some(NODE_LIMIT), "{row:?}");
                assert_eq!(*row, again);
            }
            for algo in algos {
                let is_right =
                    |row: &Row| row.algo == algo && row.verdict == Some(Verdict::Correct);
                // With diagonal steps, the fewest moves are not the least cost.
                let declines = matches!(
                    (family.name(), algo, goal),
                    ("grid", "bfs", Goal::MinCost) | ("grid", "astar" | "jps", Goal::MinMoves)
                );
                assert!(
                    rows.iter().any(is_right) != declines,
                    "{} {algo} decides nothing for {goal}",
                    family.name()
                );
            }
        }
    }
}
