//! Which prices to try next for the entrances of a cut. It only chooses, and proves nothing.
//!
//! A half costs no more than any of its solutions, whatever the prices. So the solutions met so far
//! give an upper estimate of the bound, which is concave in the prices. The next prices are near the
//! best ones and have a higher estimate. This is a level bundle method (Lemaréchal, Nemirovskii and
//! Nesterov, 1995), with subgradient steps in place of a quadratic program.

use super::super::potential::DEAD;
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::search::Work;

/// By mode, whether a box pays a price or gets it.
const SIGNS: [f32; 2] = [1.0, -1.0];
/// The most subgradient steps towards one estimate, and the most exits that they may look at.
const MAX_STEPS: usize = 1000;
const MAX_EXITS: usize = 4_000_000;
/// Looking at this many exits takes about a microsecond.
const EXITS_PER_MICRO: usize = 500;
/// No step moves the prices farther than this.
const LONGEST_STEP: f32 = 4.0;
/// The steps aim this far above the estimate that is wanted, so that they get there.
const OVERSHOOT: f32 = 0.3;
/// Its multiples spread evenly between 0 and 1, which varies how the prices are rounded.
const GOLDEN_RATIO: f32 = 0.618_034;

/// What one solution of a half costs, as a function of the prices.
#[derive(Default)]
pub(super) struct Piece {
    /// The moves that it makes whatever the prices.
    pub(super) moves: i32,
    /// For each box, the entrances that it could leave by, each with the moves that lead there.
    exits: Vec<Vec<(usize, f32)>>,
}

impl Piece {
    /// Adds a box, with the moves that would take it to each entrance.
    pub(super) fn add_box(&mut self, costs: &[i32]) {
        let reached = costs.iter().enumerate().filter(|(_, cost)| **cost < DEAD);
        (self.exits).push(reached.map(|(at, &cost)| (at, cost as f32)).collect());
    }

    pub(super) fn bytes(&self) -> usize {
        let exits: usize = self.exits.iter().map(Vec::capacity).sum();
        exits * size_of::<(usize, f32)>() + size_of_val(&self.exits[..])
    }

    /// The cheapest entrance of each box, and what the box costs there.
    fn choices(&self, sign: f32, prices: &[f32]) -> impl Iterator<Item = (usize, f32)> {
        self.exits.iter().filter_map(move |exits| {
            let priced = exits
                .iter()
                .map(|&(at, cost)| (at, cost + sign * prices[at]));
            priced.reduce(|best, next| if next.1 < best.1 { next } else { best })
        })
    }

    fn cost(&self, sign: f32, prices: &[f32]) -> f32 {
        self.moves as f32 + self.choices(sign, prices).map(|it| it.1).sum::<f32>()
    }
}

/// The pieces of both halves, by mode.
#[derive(Default)]
pub(super) struct Model([Vec<Piece>; 2]);

impl Model {
    pub(super) fn pieces(&mut self, mode: PlayMode) -> &mut Vec<Piece> {
        &mut self.0[mode as usize]
    }

    /// The estimate at `prices`. `surplus` gets, for each entrance, how many more boxes the forward
    /// half sends there than the backward one does. That is a subgradient.
    fn estimate(&self, prices: &[f32], surplus: &mut [f32]) -> f32 {
        surplus.fill(0.0);
        let mut sum = 0.0;
        for (pieces, sign) in self.0.iter().zip(SIGNS) {
            let costs = pieces.iter().map(|piece| (piece.cost(sign, prices), piece));
            if let Some((cost, piece)) = costs.min_by(|a, b| a.0.total_cmp(&b.0)) {
                (piece.choices(sign, prices)).for_each(|(at, _)| surplus[at] += sign);
                sum += cost;
            }
        }
        sum
    }

    /// Prices within `range` of `from` whose estimate is at least `wanted`, if it finds any.
    pub(super) fn raise(
        &self,
        from: &[i32],
        range: f32,
        wanted: i32,
        work: &mut Work,
    ) -> Option<Vec<i32>> {
        let boxes = self.0.iter().flatten().flat_map(|piece| &piece.exits);
        let (exits, wanted) = (1 + boxes.map(Vec::len).sum::<usize>(), wanted as f32);
        let mut prices = Vec::from_iter(from.iter().map(|&price| price as f32));
        let [mut surplus, mut direction, mut unused] = [(); 3].map(|()| vec![0.0; from.len()]);
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        for step in 0..MAX_STEPS.min(MAX_EXITS / exits) {
            *work += Work::micros((1 + exits / EXITS_PER_MICRO) as u64);
            let estimate = self.estimate(&prices, &mut surplus);
            if estimate > wanted - 1.0 {
                let offset = (step as f32 * GOLDEN_RATIO).fract();
                let whole = Vec::from_iter(prices.iter().map(|price| (price + offset).floor()));
                if self.estimate(&whole, &mut unused) >= wanted {
                    return Some(whole.into_iter().map(|price| price as i32).collect());
                }
            }
            if dot(&surplus, &surplus) == 0.0 {
                break;
            }
            // A step that would undo the last one goes across it instead, which saves zigzags.
            let against = dot(&surplus, &direction);
            let carried = match against < 0.0 {
                true => -against / dot(&direction, &direction),
                false => 0.0,
            };
            for (way, surplus) in direction.iter_mut().zip(&surplus) {
                *way = surplus + carried * *way;
            }
            let square = dot(&direction, &direction);
            if square < 1e-3 {
                direction.fill(0.0);
                continue;
            }
            let length = (wanted + OVERSHOOT - estimate).max(0.1) / square;
            let length = length.min(LONGEST_STEP / square.sqrt());
            for ((price, way), &first) in prices.iter_mut().zip(&direction).zip(from) {
                *price = (*price + length * way).clamp(first as f32 - range, first as f32 + range);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prices_part_until_a_detour_is_as_cheap() {
        // Three boxes come to the first entrance and are needed at the second, five moves away.
        let mut model = Model::default();
        for (mode, costs) in PlayMode::BOTH.into_iter().zip([[0, 5], [5, 0]]) {
            let mut piece = Piece::default();
            (0..3).for_each(|_| piece.add_box(&costs));
            model.pieces(mode).push(piece);
        }
        let raise = |wanted| model.raise(&[0, 0], 10.0, wanted, &mut Work::default());
        assert!(raise(15).is_some_and(|prices| prices[0] - prices[1] >= 5));
        assert_eq!(raise(16), None);
    }
}
