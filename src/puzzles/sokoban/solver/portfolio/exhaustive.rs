//! A search by single pushes or pulls that is never restarted.
//!
//! It compares whole positions and prunes only what is proved dead, so running out of positions proves
//! the level unsolvable. No other strategy proves anything.

use super::width::{Settings, WidthSearch};
use super::worker::{End, Worker};
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::search::{Advance, Limit, Resumable, Work};

pub(super) struct Exhaustive<'a, const N: usize> {
    mode: PlayMode,
    seed: u64,
    /// Made on the first turn, which an easy level may never come to.
    search: Option<WidthSearch<'a, N>>,
}

impl<'a, const N: usize> Exhaustive<'a, N> {
    pub(super) fn new(mode: PlayMode, seed: u64) -> Self {
        Self {
            mode,
            seed,
            search: None,
        }
    }

    fn step(&mut self, worker: &mut Worker<'a, N>) -> Result<(), End<N>> {
        let (shared, mode) = (worker.shared, self.mode);
        match &mut self.search {
            Some(search) => search.advance(worker)?.then_some(()).ok_or(End::Exhausted),
            None => {
                let (origin, target) = (shared.origin(mode, self.seed), shared.board.targets(mode));
                self.search = Some(WidthSearch::new(
                    worker,
                    origin,
                    Settings::exhaustive(&shared.tuning),
                    target,
                )?);
                Ok(())
            }
        }
    }
}

impl<'a, const N: usize> Resumable<Worker<'a, N>> for Exhaustive<'a, N> {
    type End = End<N>;

    fn advance(
        &mut self,
        worker: &mut Worker<'a, N>,
        length: Work,
    ) -> Result<Advance<End<N>>, Limit> {
        worker.repeat(length, |worker| self.step(worker))
    }
}
