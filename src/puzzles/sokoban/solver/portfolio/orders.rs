//! Every feature order that a strategy uses, by name.
//!
//! An order gives the features that name a cell of the feature space, those that break ties within
//! a cell, and those that have an advisor. No order suits all levels, so each list below is one
//! from which a phase of a round draws.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::fess::Feature::*;
use super::fess::FeatureOrder;
use super::fess::Novelty::{Approach, Route};

/// For pulling every box off the goals until it vanishes on a start square.
pub(super) const UNPACKING: &[FeatureOrder] = &[PARK_NEAR, PARK_FAR, PARK_NEAR];

const PARK_NEAR: FeatureOrder = FeatureOrder::new(
    &[Undone, Unmoved, Regions],
    &[],
    &[Undone, Unmoved, Regions],
);
/// Leaves room near the goals for the boxes that are pulled off them later.
pub(super) const PARK_FAR: FeatureOrder = FeatureOrder::new(
    &[Undone, Regions, Unmoved],
    &[Crowding],
    &[Undone, Regions, Unmoved, Crowding],
);

/// For filling the goals in the order of a plan.
pub(super) const PACKING: &[FeatureOrder] = &[
    PACK_LOOSELY,
    RESCUE_FIRST,
    LOOSEN_FIRST,
    PACK_AND_WAIT_AWAY,
    PACK_THEN_RESCUE,
    PACK_LOOSELY.novel(Route),
    PACK_AT_RANDOM,
];

const PACK_LOOSELY: FeatureOrder = FeatureOrder::new(
    &[Undone, Regions, Endangered],
    &[Clumps, Crowding],
    &[Undone, Regions, Endangered, Clumps],
);
const RESCUE_FIRST: FeatureOrder = FeatureOrder::new(
    &[Endangered, Undone, Regions],
    &[Crowding],
    &[Endangered, Undone, Regions, Crowding],
)
.novel(Route);
const LOOSEN_FIRST: FeatureOrder = FeatureOrder::new(
    &[Undone, Regions, Endangered, Clumps],
    &[Crowding],
    &[Undone, Regions, Endangered, Clumps],
);
const PACK_AND_WAIT_AWAY: FeatureOrder = FeatureOrder::new(
    &[Undone, Regions, Endangered],
    &[Crowding],
    &[Undone, Regions, Endangered],
)
.novel(Route);
const PACK_THEN_RESCUE: FeatureOrder = FeatureOrder::new(
    &[Undone, Endangered, Regions],
    &[],
    &[Undone, Regions, Endangered],
)
.novel(Route);
/// With no feature to break ties, the waiting boxes are left at random.
const PACK_AT_RANDOM: FeatureOrder = FeatureOrder::new(
    &[Undone, Regions, Endangered],
    &[],
    &[Undone, Regions, Endangered],
)
.novel(Route);

/// For a plan that parks boxes. To count endangered ones would only hurry them onto goals that are
/// not due.
pub(super) const PARKING: &[FeatureOrder] = &[PARK_LOOSELY, PARK_AWAY, PARK_IN_THE_OPEN];

const PARK_LOOSELY: FeatureOrder = FeatureOrder::new(
    &[Undone, Regions],
    &[Clumps, Crowding],
    &[Undone, Regions, Clumps],
)
.novel(Route);
const PARK_AWAY: FeatureOrder = FeatureOrder::new(
    &[Undone, Regions],
    &[Crowding],
    &[Undone, Regions, Crowding],
)
.novel(Route);
const PARK_IN_THE_OPEN: FeatureOrder =
    FeatureOrder::new(&[Regions, Undone], &[Clumps], &[Undone, Regions, Clumps]).novel(Route);

/// For taking one end of the level apart into a loose, open position.
pub(super) const OPENING: &[FeatureOrder] = &[OPEN_ONWARD, LOOSEN, DIVE, DIVE, LOOSEN_AT_RANDOM];

const OPEN_ONWARD: FeatureOrder =
    FeatureOrder::new(&[Regions, Unmoved], &[Distance], &[Regions, Unmoved]);
const LOOSEN: FeatureOrder = FeatureOrder::new(
    &[Regions, Clumps, Unmoved],
    &[Crowding],
    &[Regions, Clumps, Unmoved],
);
/// Takes as many boxes as it can from where they began, for levels that start mostly packed.
const DIVE: FeatureOrder = FeatureOrder::new(
    &[Regions, Unmoved],
    &[Clumps, Crowding],
    &[Regions, Unmoved, Clumps],
)
.novel(Route);
const LOOSEN_AT_RANDOM: FeatureOrder = FeatureOrder::new(
    &[Regions, Clumps, Unmoved],
    &[],
    &[Regions, Clumps, Unmoved],
);

/// One of [`CLOSING`], with random weights for its sum. With the chance `greedy`, a cell always plays
/// its best move.
pub(super) fn closing(random: &mut impl Rng, greedy: f64) -> FeatureOrder {
    let mut order = (CLOSING.choose(random).expect("there are some"))
        .weighing(Distance, random.random_range(0..=2))
        .weighing(Undone, random.random_range(1..=3))
        .weighing(Regions, random.random_range(3..=9))
        .weighing(Clumps, random.random_range(0..=1))
        .weighing(Penalty, 1);
    order.is_greedy = random.random_bool(greedy);
    order
}

/// For heading toward the position that the other end has reached.
const CLOSING: &[FeatureOrder] = &[
    REBUILD,
    REBUILD_IN_THE_OPEN,
    REBUILD_LOOSELY,
    APPROACH,
    TRADE,
    TRADE_WITH_ADVICE,
    TRADE_WITH_ADVICE,
    TRADE_IN_THE_OPEN,
];

const REBUILD: FeatureOrder =
    FeatureOrder::new(&[Undone, Regions], &[Distance], &[Undone, Regions]).novel(Approach);
const REBUILD_IN_THE_OPEN: FeatureOrder = FeatureOrder::new(
    &[Regions, Undone],
    &[Distance],
    &[Regions, Undone, Distance],
)
.novel(Route);
const REBUILD_LOOSELY: FeatureOrder = FeatureOrder::new(
    &[Regions, Undone],
    &[Clumps, Distance],
    &[Regions, Undone, Clumps],
)
.novel(Route);
const APPROACH: FeatureOrder =
    FeatureOrder::new(&[Regions], &[Distance], &[Regions, Distance]).novel(Route);
const TRADE: FeatureOrder = FeatureOrder::new(&[Sum], &[Clumps], &[Sum]).novel(Route);
const TRADE_WITH_ADVICE: FeatureOrder =
    FeatureOrder::new(&[Sum], &[Regions, Undone], &[Sum, Regions, Undone]).novel(Route);
const TRADE_IN_THE_OPEN: FeatureOrder =
    FeatureOrder::new(&[Regions, Sum], &[Clumps], &[Regions, Sum]).novel(Approach);
