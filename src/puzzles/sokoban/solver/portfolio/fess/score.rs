//! Features, and how a search ranks positions by them.

use super::Novelty;
use crate::puzzles::sokoban::solver::tuning::Tuning;

/// A measure of a position. Less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    /// Steps of the plan still to do; without a plan, the boxes on the board.
    Undone,
    /// Separate regions of free floor.
    Regions,
    /// Boxes where the plan will soon shut them in.
    Endangered,
    /// The matching bound to the board that the search aims at.
    Distance,
    /// Boxes still where the search's mode begins.
    Unmoved,
    /// How near the boxes stand to the goals.
    Crowding,
    /// How much boxes lean on each other and on walls, closing the player's ways round them.
    Clumps,
    /// The cells in which the boxes differ from the board aimed at, each weighted by how often earlier
    /// searches have left it wrong.
    Penalty,
    /// The sum of other features by [`FeatureOrder::weights`], which lets one be traded for another.
    Sum,
}

const FEATURES: usize = 9;

impl Feature {
    fn is_on(self, tuning: &Tuning) -> bool {
        match self {
            Self::Regions => tuning.has_regions,
            Self::Endangered => tuning.has_endangered,
            Self::Distance => tuning.has_distance,
            Self::Unmoved => tuning.has_unmoved,
            Self::Crowding => tuning.has_crowding,
            Self::Clumps => tuning.has_clumps,
            Self::Undone | Self::Penalty | Self::Sum => true,
        }
    }

    const fn bits(self) -> u32 {
        match self {
            Self::Sum => 20,
            Self::Distance | Self::Crowding | Self::Penalty => 14,
            Self::Undone | Self::Unmoved | Self::Clumps => 9,
            Self::Regions => 7,
            Self::Endangered => 6,
        }
    }

    /// The most that putting one box down adds.
    pub(super) const fn most_for_a_box(self) -> u32 {
        match self {
            Self::Undone | Self::Distance | Self::Sum => 0,
            Self::Endangered | Self::Unmoved => 1,
            Self::Regions | Self::Clumps => 4,
            Self::Penalty => 128,
            Self::Crowding => 1023,
        }
    }
}

/// Feature values packed so that comparing scores compares them in order. The bits that are left
/// over break ties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Score(u64);

/// How one search sees the feature space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FeatureOrder {
    /// The features that name a cell and rank positions, the weightiest first.
    pub(crate) axes: &'static [Feature],
    /// Those that rank the positions within a cell.
    pub(crate) ties: &'static [Feature],
    /// For each of these, the best move that improves it costs nothing.
    pub(crate) advisors: &'static [Feature],
    /// So does the best move that is new in this way.
    pub(crate) novelty: Novelty,
    /// No move has any weight, so a cell always plays its best.
    pub(crate) is_greedy: bool,
    /// The weight of each feature in [`Feature::Sum`], at most 15.
    weights: [Option<(Feature, u8)>; FEATURES],
}

impl FeatureOrder {
    pub(crate) const fn new(
        axes: &'static [Feature],
        ties: &'static [Feature],
        advisors: &'static [Feature],
    ) -> Self {
        Self {
            axes,
            ties,
            advisors,
            novelty: Novelty::Place,
            is_greedy: false,
            weights: [None; FEATURES],
        }
    }

    pub(crate) const fn novel(self, novelty: Novelty) -> Self {
        Self { novelty, ..self }
    }

    pub(crate) const fn weighing(mut self, feature: Feature, weight: u8) -> Self {
        self.weights[feature as usize] = Some((feature, weight));
        self
    }
}

/// Where an order puts each feature in a score.
#[derive(Clone, Debug)]
pub(super) struct ScoreLayout {
    shifts: [u32; FEATURES],
    /// Zero for a feature that has no place of its own.
    tops: [u32; FEATURES],
    units: [u64; FEATURES],
    cell_mask: u64,
    tie_mask: u64,
}

impl ScoreLayout {
    pub(super) fn new(order: &FeatureOrder, tuning: &Tuning) -> Self {
        let mut layout = Self {
            shifts: [0; FEATURES],
            tops: [0; FEATURES],
            units: [0; FEATURES],
            cell_mask: 0,
            tie_mask: 0,
        };
        let mut free = u64::BITS;
        for (at, &feature) in order.axes.iter().chain(order.ties).enumerate() {
            if !feature.is_on(tuning) {
                continue;
            }
            free -= feature.bits();
            layout.shifts[feature as usize] = free;
            layout.tops[feature as usize] = (1 << feature.bits()) - 1;
            layout.units[feature as usize] = 1 << free;
            if at < order.axes.len() {
                layout.cell_mask = u64::MAX << free;
            }
        }
        let sum = layout.unit(Feature::Sum);
        for (feature, weight) in order.weights.into_iter().flatten() {
            layout.units[feature as usize] +=
                sum * u64::from(weight * u8::from(feature.is_on(tuning)));
        }
        layout.tie_mask = !u64::MAX.unbounded_shl(free);
        layout
    }

    #[inline]
    pub(super) fn uses(&self, feature: Feature) -> bool {
        self.unit(feature) != 0
    }

    /// The sum of some features' parts of a score. Each value is cut so that what one box adds to it
    /// cannot spill into the next feature.
    #[inline(always)]
    pub(super) fn pack<const K: usize>(&self, values: [(Feature, u32); K]) -> u64 {
        let part = |(feature, value): (Feature, u32)| {
            let most = (1 << feature.bits()) - 1 - feature.most_for_a_box();
            u64::from(value.min(most)) * self.unit(feature)
        };
        values.into_iter().map(part).sum()
    }

    /// What one more of `feature` adds to a score. Zero if it is not used.
    #[inline(always)]
    pub(super) fn unit(&self, feature: Feature) -> u64 {
        self.units[feature as usize]
    }

    #[inline(always)]
    pub(super) fn score(&self, packed: u64, tie: u64) -> Score {
        Score(packed | tie & self.tie_mask)
    }

    #[inline]
    pub(super) fn value(&self, score: Score, feature: Feature) -> u32 {
        (score.0 >> self.shifts[feature as usize]) as u32 & self.tops[feature as usize]
    }

    #[inline]
    pub(super) fn cell(&self, score: Score) -> Score {
        Score(score.0 & self.cell_mask)
    }
}
