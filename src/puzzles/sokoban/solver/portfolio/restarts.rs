//! A strategy that starts afresh whenever a round has failed.
//!
//! A search that has gone astray seldom recovers, and which features suit a level cannot be told in
//! advance, so many short rounds solve more than one long one. Rounds grow more patient as they go,
//! and by the sequence of Luby, Sinclair and Zuckerman (1993) a few go far deeper than the rest.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxBuildHasher;

use super::round::{Outline, Round};
use super::schedule::Resumable;
use super::worker::{End, Work, Worker};
use crate::search::luby;

/// Patience is as an outline gives it where the boxes times the floor cells come to this. It grows
/// with that product, as the cost of a move does.
const MIDDLING_SIZE: Work = 4000;

/// One thread's part of a strategy's rounds.
pub(super) struct Restarts<'a, const N: usize> {
    outline: Outline,
    seed: u64,
    /// The part of the first round's patience that each later round adds.
    growth: f64,
    /// The rounds that all threads have begun.
    begun: Arc<AtomicUsize>,
    round: Option<Round<'a, N>>,
    /// The smallest gap of its finished rounds.
    gap: u32,
}

impl<const N: usize> Restarts<'_, N> {
    pub(super) fn new(outline: Outline, name: &str, seed: u64, growth: f64) -> Self {
        let seed = FxBuildHasher.hash_one((name, seed));
        Self {
            outline,
            seed,
            growth,
            begun: Arc::default(),
            round: None,
            gap: u32::MAX,
        }
    }
}

impl<'a, const N: usize> Resumable<'a, N> for Restarts<'a, N> {
    fn advance(&mut self, worker: &mut Worker<'a, N>) -> Result<(), End<N>> {
        let round = self.round.get_or_insert_with(|| {
            let number = self.begun.fetch_add(1, Relaxed);
            let layout = &worker.shared.board.layout;
            let size = (layout.goals.len() * layout.floor.len()) as Work;
            let first = self.outline.patience * (MIDDLING_SIZE + 2 * size) / (3 * MIDDLING_SIZE);
            let factor = (1.0 + self.growth * number as f64) * luby(number as u64 + 1) as f64;
            let patience = (first as f64 * factor) as Work;
            let mut random = ChaCha8Rng::seed_from_u64(self.seed);
            random.set_stream(number as u64);
            Round::new(self.outline, number, patience, random)
        });
        if !round.advance(worker)? {
            self.gap = self.gap.min(round.least_gap());
            self.round = None;
        }
        Ok(())
    }

    fn fork(&self) -> Option<Box<dyn Resumable<'a, N> + 'a>> {
        let begun = self.begun.clone();
        Some(Box::new(Self {
            begun,
            round: None,
            ..*self
        }))
    }

    fn gap(&self) -> Option<u32> {
        Some(
            self.round
                .as_ref()
                .map_or(self.gap, |round| round.least_gap().min(self.gap)),
        )
    }
}
