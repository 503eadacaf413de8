//! Moves that a cell of the feature space has not seen. Following them crosses plateaus on which no
//! feature points anywhere.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::score::Score;
use super::waiting::ScoredMove;
use crate::bitboard::Cell;
use crate::puzzles::sokoban::solver::board::WALL;
use crate::search::{Account, Limit};

/// A collision only hides a novelty, so the table need not grow.
const WORDS: usize = 1 << 13;

/// What makes a move new.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Novelty {
    /// No move has been advised to its end.
    Place,
    /// No position has offered a move from its start to its end.
    Route,
    /// No position has offered a move to its end with the player on that side.
    Approach,
}

#[derive(Debug)]
pub(super) struct Novelties {
    pub(super) kind: Novelty,
    seen: Vec<u64>,
}

impl Novelties {
    pub(super) fn new(kind: Novelty, memory: &mut Account) -> Result<Self, Limit> {
        Ok(Self {
            kind,
            seen: memory.filled(0, WORDS)?,
        })
    }

    #[inline]
    pub(super) fn is_new(&self, cell: Score, candidate: &ScoredMove) -> bool {
        let (word, bit) = self.bit(cell, candidate);
        self.seen[word] & bit == 0
    }

    #[inline]
    pub(super) fn note(&mut self, cell: Score, candidate: &ScoredMove) {
        let (word, bit) = self.bit(cell, candidate);
        self.seen[word] |= bit;
    }

    /// Notes all of `moves`, and returns the best that was new.
    pub(super) fn note_all(&mut self, cell: Score, moves: &[ScoredMove]) -> Option<ScoredMove> {
        let mut best: Option<ScoredMove> = None;
        for candidate in moves {
            if self.is_new(cell, candidate) && best.is_none_or(|best| *candidate < best) {
                best = Some(*candidate);
            }
            self.note(cell, candidate);
        }
        best
    }

    #[inline]
    fn bit(&self, cell: Score, ScoredMove { step, .. }: &ScoredMove) -> (usize, u64) {
        let detail: Cell = match self.kind {
            Novelty::Place => WALL,
            Novelty::Route => step.from,
            Novelty::Approach => step.player,
        };
        let at = (FxBuildHasher.hash_one((cell, detail)) as usize).wrapping_add(step.to.index());
        (at / 64 % WORDS, 1 << (at % 64))
    }
}
