use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use rand::Rng;

use super::puzzle::{Ban, Kinds, Puzzle, Relation};
use super::{River, generate};
use crate::family::{Goal, Instance};
use crate::puzzles::generic::checks::{self, all_agree, one, random};
use crate::search::Budget;

const WOLF: &str = "travellers: farmer wolf goat cabbage\nboat: 2\nrowers: farmer
never goat with wolf cabbage unless farmer\n";
const CROSSINGS: &str =
    ">farmer+goat <farmer >farmer+wolf <farmer+goat >farmer+cabbage <farmer >farmer+goat";

fn missionaries(pairs: u32, boat: u32) -> String {
    format!("travellers: m*{pairs} c*{pairs}\nboat: {boat}\nnever c outnumber m")
}

fn couples(pairs: u32, boat: u32) -> String {
    let all = |role| {
        (0..pairs)
            .map(|n| format!(" {role}{n}"))
            .collect::<String>()
    };
    let bans = (0..pairs).map(|n| format!("never w{n} with{} unless h{n}\n", all('h')));
    format!(
        "travellers:{}{}\nboat: {boat}\n{}",
        all('h'),
        all('w'),
        bans.collect::<String>()
    )
}

#[test]
fn known_optima() {
    let agree = |text: &str, goal, least| all_agree(&River, &*one(&River, text), goal, least);
    agree(WOLF, Goal::MinMoves, Some(7));
    for (pairs, boat, fewest) in [
        (3, 2, Some(11)),
        (4, 2, None),
        (5, 3, Some(11)),
        (6, 3, None),
    ] {
        agree(&missionaries(pairs, boat), Goal::MinMoves, fewest);
        agree(&couples(pairs, boat), Goal::MinMoves, fewest);
    }
    for (slowest, least) in [(8, 15), (10, 17)] {
        let bridge = format!("travellers: a b c d\nboat: 2\ntimes: 1 2 5 {slowest}");
        agree(&bridge, Goal::MinCost, Some(least));
    }
    agree(
        "travellers: adult*2 child*2\nboat: 2\nweights: 2 1\nload: 2",
        Goal::MinMoves,
        Some(9),
    );
    agree("travellers: a b\nboat: 1", Goal::MinMoves, None);
    agree("travellers: a b\nboat: 2\nnever a with b", Goal::Any, None);
}

/// The least cost or the fewest crossings, by Dijkstra's search over plain lists of counts.
fn exhaustive(puzzle: &Puzzle, goal: Goal) -> Option<u64> {
    let is_peaceful = |group: &[u32]| {
        let size = |kinds: Kinds| -> u32 {
            (0..group.len())
                .filter(|&kind| kinds.contains(kind))
                .map(|kind| group[kind])
                .sum()
        };
        let is_broken = |ban: &Ban| {
            let most = if ban.relation == Relation::With {
                0
            } else {
                size(ban.those)
            };
            size(ban.these) > most && size(ban.those) > 0 && size(ban.unless) == 0
        };
        !puzzle.bans.iter().any(is_broken)
    };
    let without = |group: &[u32], part: &[u32]| -> Vec<u32> {
        group
            .iter()
            .zip(part)
            .map(|(all, some)| all - some)
            .collect()
    };
    let everyone = puzzle.everyone();
    // The cost, whether the boat is at the far bank, and who is with it.
    let mut open = BTreeSet::from([(0, false, everyone.clone())]);
    let mut seen = HashSet::new();
    while let Some((cost, is_far, here)) = open.pop_first() {
        let is_lawful = is_peaceful(&here) && is_peaceful(&without(&everyone, &here));
        if !is_lawful || !seen.insert((is_far, here.clone())) {
            continue;
        }
        if is_far && here == everyone {
            return Some(cost);
        }
        let mut parties: Vec<Vec<u32>> = vec![Vec::new()];
        for &most in &here {
            let grow =
                |party: Vec<u32>| (0..=most).map(move |count| [&party[..], &[count][..]].concat());
            parties = parties.into_iter().flat_map(grow).collect();
        }
        for party in parties {
            let aboard = || puzzle.kinds.iter().zip(&party).filter(|pair| *pair.1 > 0);
            let weight: u32 = aboard().map(|(kind, count)| kind.weight * count).sum();
            if aboard().any(|(kind, _)| kind.rows)
                && party.iter().sum::<u32>() <= puzzle.seats
                && puzzle.load.is_none_or(|load| weight <= load)
                && is_peaceful(&party)
            {
                let time = aboard().map(|(kind, _)| kind.time).max().unwrap();
                let price = if goal == Goal::MinCost { time } else { 1 };
                let across = without(&everyone, &without(&here, &party));
                open.insert((cost + u64::from(price), !is_far, across));
            }
        }
    }
    None
}

#[test]
fn every_variant_agrees_with_exhaustive_search() {
    let mut solvable = 0;
    for seed in 0..150 {
        let random = &mut random(seed);
        let options = generate::Options {
            travellers: 4,
            boat: 2,
            bans: 2,
            slowest: 12,
        };
        let mut puzzle = options.puzzle(random);
        assert!(super::solver::is_solvable(&puzzle));
        puzzle.seats = random.random_range(1..=4);
        puzzle.load = Some(random.random_range(3..12));
        for kind in &mut puzzle.kinds {
            (kind.count, kind.weight) = (random.random_range(1..=3), random.random_range(1..=3));
            kind.rows = random.random_bool(0.8);
        }
        puzzle.bans[0].relation = Relation::Outnumber;
        for goal in [Goal::MinMoves, Goal::MinCost] {
            let least = exhaustive(&puzzle, goal);
            all_agree(&River, &puzzle, goal, least);
            solvable += usize::from(least.is_some());
        }
    }
    assert!((100..280).contains(&solvable));
}

#[test]
fn the_farmer_has_ten_safe_states() {
    let sizes = checks::layers(&River, &*one(&River, WOLF), Goal::Any, &Budget::default());
    assert_eq!(sizes, [1, 1, 1, 2, 2, 1, 1, 1]);
}

#[test]
fn false_answers_are_refused() {
    let puzzle = one(&River, WOLF);
    assert_eq!(puzzle.verify(CROSSINGS).unwrap().moves, Some(7));
    for (answer, cause) in [
        (">farmer+goat", "wolf is left"),
        (">farmer+wolf", "is broken on the near bank"),
        (">goat", "nobody in the boat can row"),
        (">farmer+goat+wolf", "overloaded"),
        (">farmer+farmer", "not on the boat's bank"),
        (">farmer+goat >farmer", "can only go `<`"),
    ] {
        assert!(
            puzzle.verify(answer).unwrap_err().detail.contains(cause),
            "{answer}"
        );
    }
}

#[test]
fn bad_files_name_their_line() {
    checks::refuses(
        &River,
        &[
            ("travellers: a b", "1: `boat` is missing"),
            (
                "travellers: a*999 b*999\nboat: 999",
                "2: the boat can be filled in 500500 ways",
            ),
            ("travellers: a A\nboat: 2", "1: `A` is listed twice"),
            (
                "travellers: a*9999 b*9999 c*9999 d*9999\nboat: 2",
                "1: the travellers can stand",
            ),
            (
                "travellers: a b\nboat: 2\ntimes: 1",
                "3: this line has 1 values",
            ),
            (
                "travellers: a b\nboat: 2\nnever a with c",
                "3: `c` is not among",
            ),
            (
                "travellers: a b\nnever a with b\nboat: 2",
                "3: `boat: 2` is no ban",
            ),
        ],
    );
    let full = WOLF.replace(
        "boat: 2",
        "boat: 2\ntimes: 1 2 3 4\nweights: 1 1 2 1\nload: 3",
    );
    checks::survives_mangling(&River, &full, CROSSINGS);
}

#[test]
fn the_fingerprint_never_changes() {
    let retyped = WOLF
        .replace("llers", "lers")
        .replace(' ', ", ")
        .to_uppercase();
    for text in [WOLF, &retyped] {
        let puzzle: Arc<dyn Instance> = one(&River, text);
        assert_eq!(
            puzzle.fingerprint().to_string(),
            "1c26d8084cb3c92f6353b47fcb0b5058"
        );
    }
}
