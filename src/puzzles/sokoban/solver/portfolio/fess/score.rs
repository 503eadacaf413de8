//! Features, and how a search ranks positions by them.

use super::Novelty;

/// A measure of a position. Less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    /// Steps of the plan still to do; without a plan, the boxes on the board.
    Undone,
    /// Separate regions of free floor.
    Regions,
    /// Boxes where the plan will soon shut them in.
    Endangered,
    /// Boxes in doors and corridors.
    Doors,
    /// Boxes that cut some other box off from every target.
    Hotspots,
    /// The matching bound to the board that the search aims at.
    Distance,
    /// Boxes still where the search's mode begins.
    Unmoved,
    /// How near the boxes stand to the goals.
    Crowding,
    /// How much boxes lean on each other and on walls, closing the player's ways round them.
    Clumps,
    /// How much the boxes stand in the way of others' shortest routes.
    Traffic,
}

const FEATURES: usize = 10;

impl Feature {
    const fn bits(self) -> u32 {
        match self {
            Self::Distance | Self::Crowding => 14,
            Self::Undone | Self::Unmoved | Self::Clumps | Self::Traffic => 9,
            Self::Regions => 7,
            Self::Endangered | Self::Doors | Self::Hotspots => 6,
        }
    }
}

/// Feature values packed so that comparing scores compares them in order. The bits that are left
/// over break ties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Score(u64);

/// How one search sees the feature space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Compass {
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
}

impl Compass {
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
        }
    }

    pub(crate) const fn novel(self, novelty: Novelty) -> Self {
        Self { novelty, ..self }
    }

    pub(crate) const fn greedy(self) -> Self {
        Self {
            is_greedy: true,
            ..self
        }
    }
}

/// Where a compass puts each feature in a score.
#[derive(Clone, Debug)]
pub(super) struct Scale {
    shifts: [u32; FEATURES],
    /// Zero for a feature that is not used.
    tops: [u32; FEATURES],
    cell_mask: u64,
    tie_mask: u64,
}

impl Scale {
    pub(super) fn new(compass: &Compass) -> Self {
        let mut scale = Self {
            shifts: [0; FEATURES],
            tops: [0; FEATURES],
            cell_mask: 0,
            tie_mask: 0,
        };
        let mut free = u64::BITS;
        for (at, &feature) in compass.axes.iter().chain(compass.ties).enumerate() {
            free -= feature.bits();
            scale.shifts[feature as usize] = free;
            scale.tops[feature as usize] = (1 << feature.bits()) - 1;
            if at < compass.axes.len() {
                scale.cell_mask = u64::MAX << free;
            }
        }
        scale.tie_mask = (1 << free) - 1;
        scale
    }

    #[inline]
    pub(super) fn uses(&self, feature: Feature) -> bool {
        self.tops[feature as usize] != 0
    }

    #[inline(always)]
    pub(super) fn score<const K: usize>(&self, values: [(Feature, u32); K], tie: u64) -> Score {
        Score(
            values
                .into_iter()
                .fold(tie & self.tie_mask, |score, (feature, value)| {
                    score
                        | u64::from(value.min(self.tops[feature as usize]))
                            << self.shifts[feature as usize]
                }),
        )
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
