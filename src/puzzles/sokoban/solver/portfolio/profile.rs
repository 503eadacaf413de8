//! A strategy's share of the work on a level, from a few of the level's traits.
//!
//! The model is a multinomial logistic regression of which strategy found the solution. A strategy is
//! due as much of the work as its chance to be that one, which is the split that makes the expected
//! logarithm of the time least (Kelly, 1956). Shares order the turns, and no answer's status rests on them.

use super::share_weights::WEIGHTS;
use crate::puzzles::sokoban::solver::board::{Board, PlayMode};
use crate::puzzles::sokoban::solver::tuning::Tuning;

/// The number of traits, the first of which is always 1.
pub(super) const TRAITS: usize = 5;

/// No box counts as farther than this.
const MOST_STEPS: usize = 20;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Profile {
    pub(crate) traits: [f64; TRAITS],
}

impl Profile {
    pub(crate) fn of<const N: usize>(board: &Board<N>) -> Self {
        let (cells, boxes) = (board.live(PlayMode::Push).len(), board.boxes.len());
        let ways = |placed: usize| cells.saturating_sub(placed) as f64 / (placed + 1) as f64;
        let bits: f64 = (0..boxes).map(|placed| ways(placed).log2()).sum();
        let rings = std::iter::successors(Some(board.goals), |near| Some(board.widened(*near, 1)));
        let steps = rings
            .take(MOST_STEPS)
            .map(|near| (board.boxes - near).len());
        let for_a_box = |count: usize| count as f64 / boxes as f64;
        Self {
            traits: [
                1.0,
                // How many ways there are to place the boxes. An exhaustive search wants few.
                (bits.max(1.0) / 50.0).ln(),
                (board.floor.len() as f64 / 100.0).ln(),
                // The part of the boxes that start on goals.
                for_a_box((board.boxes & board.goals).len()),
                // How far the boxes stand from the nearest goal. Far ones go to a goal room.
                for_a_box(steps.sum()).ln_1p() - 1.0,
            ],
        }
    }

    pub(super) fn chances(&self) -> Chances {
        let odds = WEIGHTS.map(|(_, weights)| {
            let terms = weights.iter().zip(self.traits);
            terms.map(|(weight, it)| weight * it).sum::<f64>().exp()
        });
        let all: f64 = odds.iter().sum();
        Chances(odds.map(|own| (100.0 * own / all).round()))
    }
}

/// Each strategy's chance to be the one that solves a level, in the order of the weights. They are
/// whole percents, so that the last digit of a system's logarithms does not change a search.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chances([f64; WEIGHTS.len()]);

impl Chances {
    /// The share of the strategy of this name, in percent.
    pub(super) fn share(&self, strategy: &str, tuning: &Tuning) -> f64 {
        let at = WEIGHTS.iter().position(|(name, _)| *name == strategy);
        self.0[at.expect("every strategy has weights")].max(tuning.least_share)
    }
}
