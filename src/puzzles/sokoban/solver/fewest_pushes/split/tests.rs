//! The split's bounds and solutions against the true minimum.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::family::{Goal, Instance, Request};
use crate::puzzles::sokoban::level::Level;
use crate::puzzles::sokoban::solver::board::{Board, Layout, PlayMode, Push};
use crate::puzzles::sokoban::solver::tests::positions::{far_levels, two_room_levels};
use crate::search::Budget;

/// What has been seen to work, in counts of levels or searches.
#[derive(Debug, Default)]
struct Tally {
    /// The split has beaten the forward bound.
    gains: usize,
    /// Other prices have beaten the first ones.
    repricings: usize,
    /// By mode, a stitch has found a shortest solution.
    stitches: [usize; 2],
}

fn solved<'a>(
    tables: &'a SharedTables<'a, 4>,
    cut: &Cut<'a, 4>,
    prices: &[i32],
) -> [Arc<Half<'a, 4>>; 2] {
    PlayMode::BOTH.map(|mode| {
        let half = Half::new(cut.potential(mode, prices), 0, tables.budget);
        let mut relaxation = VanishingRelaxation::new(tables, Arc::clone(&half.level)).unwrap();
        // However short the slices are, each gains something.
        let mut advance = || half.advance(tables, &mut relaxation, i32::MAX, Work::ZERO);
        assert!((0..1_000_000).any(|_| advance().unwrap()));
        half
    })
}

fn sum(halves: &[Arc<Half<4>>; 2]) -> i32 {
    halves.iter().map(|half| half.cost().unwrap()).sum()
}

/// Holds random cuts at random prices, their stitches and the split searches to the fewest `pushes`.
fn check(
    level: &Level,
    pushes: u64,
    settings: &[(&'static str, f64)],
    random: &mut ChaCha8Rng,
    tally: &mut Tally,
) {
    let (mut request, budget) = (Request::new("auto", Goal::MinPushes), Budget::default());
    let short = [("wandering", 2000.0), ("stitch-patience", 500.0)];
    let settings = short.iter().chain(settings);
    request.settings = Vec::from_iter(settings.map(|&(key, value)| (key.into(), value)));
    let (board, plain) = (Board::<4>::new(Layout::new(level).unwrap()), level.plain());
    let tables = &SharedTables::new(&board, &request, &budget).unwrap();
    let length = |found: Vec<Push>| level.verify(&board.lurd(found)).unwrap().pushes.unwrap();
    let cut = |beyond| Cut::new(tables.forward(), beyond, &budget).unwrap();
    for density in [0.0, 0.1, 0.3, 0.6, 1.0] {
        let cut = cut(board
            .floor
            .into_iter()
            .filter(|_| random.random_bool(density))
            .collect());
        let (first, spread) = (cut.first_prices().into_iter(), random.random_range(0..4));
        let prices = Vec::from_iter(first.map(|it| it + random.random_range(-spread..=spread)));
        let halves = solved(tables, &cut, &prices);
        assert!(
            sum(&halves) <= pushes as i32,
            "{:?} {prices:?}\n{plain}",
            cut.beyond
        );
        for mode in PlayMode::BOTH {
            let mut stitch = Stitch::new(tables, &halves, mode).unwrap().unwrap();
            let found = stitch.advance(u32::MAX, Work::micros(500)).unwrap();
            tally.stitches[mode as usize] += usize::from(found.map(length) == Some(pushes));
        }
    }
    let [near, _, nearest] = PLACES.map(|place| {
        tables.cuts.lock().clear();
        let mut search =
            SplitSearch::new(tables, Arc::new(SharedSplit::new(tables, place).unwrap()));
        let mut bounds = Bounds {
            lower: 0,
            upper: u32::MAX,
        };
        match search.advance(&mut bounds, Work::micros(1 << 40)) {
            Ok(Advance::Ended(End::Solved(found))) => assert_eq!(length(found), pushes, "{plain}"),
            end => assert!(matches!(end, Ok(Advance::Ended(End::Finished))), "{plain}"),
        }
        assert!(u64::from(bounds.lower) <= pushes, "{place:?}\n{plain}");
        bounds.lower as i32
    });
    let at_goals = cut(board.goals);
    let unpriced = solved(tables, &at_goals, &at_goals.first_prices());
    tally.gains +=
        usize::from(Some(near) > unpriced[0].cost().map(|it| it + tables.forward().prices));
    tally.repricings += usize::from(nearest > sum(&unpriced));
}

#[test]
fn no_cut_gives_a_bound_above_the_minimum_at_any_prices() {
    let (random, mut tally) = (&mut ChaCha8Rng::seed_from_u64(6), Tally::default());
    for (level, pushes) in far_levels(random) {
        check(&level, pushes, &[], random, &mut tally);
    }
    assert!(
        tally.repricings > 2 && tally.stitches.iter().all(|&it| it > 50),
        "{tally:?}"
    );
}

#[test]
fn probes_and_combined_penalties_raise_no_half_too_far() {
    let eager = [
        ("probe-delay", 10.0),
        ("probe-patience", 100.0),
        ("learning-threshold", 1.0),
        ("cover-share", 100.0),
        ("cover-margin", 200.0),
    ];
    let (random, mut tally) = (&mut ChaCha8Rng::seed_from_u64(7), Tally::default());
    for (level, pushes) in two_room_levels(random) {
        check(&level, pushes, &eager, random, &mut tally);
    }
    assert!(tally.gains > 0, "{tally:?}");
}

#[test]
fn the_split_beats_the_forward_bound_where_both_rooms_waste_pushes() {
    let (random, mut tally) = (&mut ChaCha8Rng::seed_from_u64(7), Tally::default());
    for (level, pushes) in two_room_levels(random) {
        check(&level, pushes, &[], random, &mut tally);
    }
    assert!(tally.gains > 10, "{tally:?}");
}
