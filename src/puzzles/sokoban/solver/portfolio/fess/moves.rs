//! Lists and scores the macro moves of a position.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::evaluator::Evaluator;
use super::score::Score;
use super::sinks::Sinks;
use super::tree::{NodeId, Tree};
use super::waiting::ScoredMove;
use crate::bitboard::Bitboard;
use crate::puzzles::sokoban::solver::board::{PlayMode, Position, Step, Stop};
use crate::puzzles::sokoban::solver::portfolio::worker::{FLOOD, Worker};
use crate::search::{Limit, Work};

/// Of more moves than twice this, which only a vast level has, just this many of the best are kept.
const MOST_MOVES: usize = 1 << 15;

pub(super) struct MoveGenerator<'a, const N: usize> {
    pub(super) mode: PlayMode,
    pub(super) evaluator: Evaluator<'a, N>,
    pub(super) sinks: Option<Sinks<'a, N>>,
    /// Boxes that are never moved.
    pub(super) fixed: Bitboard<N>,
    /// If given, only boxes within so many steps of a cell that differs from the aim are moved.
    pub(super) relevance: Option<u8>,
    /// Breaks ties between equal moves.
    pub(super) seed: u64,
}

impl<'a, const N: usize> MoveGenerator<'a, N> {
    /// Puts a node's moves in `moves`, and returns its own score unless it has no box to move.
    /// Where a box can vanish, only such moves are listed.
    pub(super) fn list(
        &mut self,
        worker: &mut Worker<'a, N>,
        node: (&Tree<N>, NodeId),
        reach: &Bitboard<N>,
        moves: &mut Vec<ScoredMove>,
    ) -> Result<Option<Score>, Limit> {
        worker.meter.expand()?;
        moves.clear();
        Bitboard::<N>::vectorized(
            #[inline(always)]
            || self.list_boxes(worker, node, reach, moves),
        )
    }

    #[inline(always)]
    fn list_boxes(
        &mut self,
        worker: &mut Worker<'a, N>,
        (tree, id): (&Tree<N>, NodeId),
        reach: &Bitboard<N>,
        moves: &mut Vec<ScoredMove>,
    ) -> Result<Option<Score>, Limit> {
        let (shared, mode) = (worker.shared, self.mode);
        let (board, Position { boxes, .. }) = (shared.board, tree.node(id).position);
        if boxes.is_empty() {
            return Ok(Some(Score::default()));
        }
        let (shape, mut work) = self.evaluator.load(&boxes, reach);
        let [up, down, left, right] = board.movable(mode, &boxes, reach);
        let mut movable =
            ((up | down | left | right) - self.fixed) & worker.boxes_to_move(mode, &boxes, reach);
        if let Some(steps) = self.relevance {
            movable &= board.widened(boxes ^ self.evaluator.aim, steps.into());
        }
        let mut unused = Bitboard::EMPTY;
        if self.sinks.is_some() {
            unused = board.boxes - tree.lineage(id).filter_map(|node| node.sink).collect();
            movable |= boxes & unused & board.beside(reach);
        }
        let (mut own, mut vanishing) = (None, false);
        for from in movable {
            if N > 8 {
                worker.meter.pulse()?;
            }
            let stops = worker
                .router
                .routes_in_turn(mode, (&boxes, reach), from, board.live(mode));
            let Some((start, onward)) = stops.split_first() else {
                continue;
            };
            let lifted = shape.without(start);
            work += self.evaluator.lift(from, lifted) + Work::ticks(3 * stops.len() / 2);
            if own.is_none() {
                own = Some(self.evaluator.score(start, 0));
            }
            let step_to = |stop: &Stop| Step {
                from,
                to: stop.cell,
                player: board.step(stop.cell, stop.side),
            };
            if let Some(sinks) = &self.sinks
                && let Some(stop) = sinks.choose(stops, &unused, &boxes.without(from))
            {
                let noise = FxBuildHasher.hash_one((self.seed, from)) >> 62;
                moves.push(ScoredMove {
                    score: self.evaluator.score_vanishing(from, &stop, lifted, noise),
                    step: step_to(&stop),
                    vanishes: true,
                });
                vanishing = true;
            }
            if vanishing {
                continue;
            }
            let salt = FxBuildHasher.hash_one((self.seed, id, from));
            for (at, stop) in onward.iter().enumerate() {
                if N > 32 {
                    worker.meter.pulse()?;
                }
                let tie = FxBuildHasher.hash_one(salt ^ at as u64);
                // Far places are much alike, so one in four will do.
                if stop.distance > shared.tuning.far_stop
                    && (tie >> 8) & 3 != 0
                    && !self.evaluator.is_gainful(stop.cell)
                {
                    continue;
                }
                moves.push(ScoredMove {
                    score: self.evaluator.score(stop, tie),
                    step: step_to(stop),
                    vanishes: false,
                });
            }
            if moves.len() > 2 * MOST_MOVES {
                moves.select_nth_unstable(MOST_MOVES);
                moves.truncate(MOST_MOVES);
            }
        }
        if vanishing {
            moves.retain(|candidate| candidate.vanishes);
        }
        worker.meter.generate(moves.len());
        worker.charge(FLOOD * 2 + work);
        Ok(own)
    }
}
