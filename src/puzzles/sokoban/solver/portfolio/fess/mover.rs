//! Lists and scores the macro moves of a position.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::appraiser::{Appraiser, Shape};
use super::frontier::Candidate;
use super::score::Score;
use super::sinks::Sinks;
use super::tree::{NodeId, Tree};
use crate::bitboard::Bitboard;
use crate::puzzles::sokoban::solver::board::{PlayMode, Position, Step};
use crate::puzzles::sokoban::solver::portfolio::memo::Link;
use crate::puzzles::sokoban::solver::portfolio::worker::{End, FLOOD, Work, Worker};

/// Of more moves than twice this, which only a vast level has, just this many of the best are kept.
const MOST_MOVES: usize = 1 << 15;

pub(super) struct Mover<'a, const N: usize> {
    pub(super) mode: PlayMode,
    pub(super) appraiser: Appraiser<'a, N>,
    pub(super) sinks: Option<Sinks<N>>,
    /// Breaks ties between equal moves; zero prefers the shortest.
    pub(super) seed: u64,
}

impl<'a, const N: usize> Mover<'a, N> {
    /// Puts a node's moves in `moves`, and returns its own score unless it has no box to move.
    /// Where a box can vanish, only such moves are listed.
    pub(super) fn list(
        &mut self,
        worker: &mut Worker<'a, N>,
        (tree, id): (&Tree<N>, NodeId),
        moves: &mut Vec<Candidate>,
    ) -> Result<Option<Score>, End<N>> {
        let (shared, mode) = (worker.shared, self.mode);
        let (board, Position { boxes, player }) = (shared.board, tree.node(id).position);
        worker.meter.expand()?;
        moves.clear();
        if boxes.is_empty() {
            return Ok(Some(Score::default()));
        }
        let reach = board.reach(&boxes, player);
        let shape = self.appraiser.load(&boxes, &reach);
        let [up, down, left, right] = board.movable(mode, &boxes, &reach);
        let mut movable = (up | down | left | right) & worker.boxes_to_move(mode, &boxes, &reach);
        let mut unused = Bitboard::EMPTY;
        if self.sinks.is_some() {
            unused = board.boxes - tree.lineage(id).filter_map(|node| node.sink).collect();
            movable |= boxes & unused & board.beside(&reach);
        }
        let (mut own, mut meeting, mut vanishing) = (None, None, false);
        let mut work = FLOOD * Work::from(2 + shape.regions);
        for from in movable {
            if N > 8 {
                shared.budget.check()?;
            }
            work += self.appraiser.lift(from);
            let stops = worker
                .router
                .routes_of(mode, &boxes, &reach, from, board.live(mode));
            work += 2 * stops.len() as Work;
            let Some((start, onward)) = stops.split_first() else {
                continue;
            };
            let lifted = shape.without(start);
            own = own.or_else(|| Some(self.appraiser.score(from, shape, 0)));
            let rest = boxes.without(from);
            if let Some(stop) = self
                .sinks
                .as_ref()
                .and_then(|sinks| sinks.choose(stops, &unused, &rest))
            {
                let noise = if self.seed == 0 {
                    0
                } else {
                    FxBuildHasher.hash_one((self.seed, from)) >> 62
                };
                let score = self.appraiser.score_vanishing(&stop, lifted, noise);
                let step = Step {
                    from,
                    to: stop.cell,
                    player: board.step(stop.cell, stop.side),
                };
                moves.push(Candidate {
                    score,
                    step,
                    vanishes: true,
                });
                vanishing = true;
            }
            if vanishing {
                continue;
            }
            for stop in onward {
                if N > 32 {
                    worker.meter.pulse()?;
                }
                let step = Step {
                    from,
                    to: stop.cell,
                    player: board.step(stop.cell, stop.side),
                };
                let tie = match self.seed {
                    0 => u64::from(stop.distance),
                    seed => FxBuildHasher.hash_one((seed, id, step)),
                };
                let score = self
                    .appraiser
                    .score(stop.cell, Shape::with(lifted, stop), tie);
                moves.push(Candidate {
                    score,
                    step,
                    vanishes: false,
                });
                if self.sinks.is_none()
                    && shared.memo.may_hold(mode.reversed(), &rest.with(stop.cell))
                {
                    let position = board.position(rest.with(stop.cell), step.player);
                    work += FLOOD;
                    if shared.memo.holds(mode.reversed(), &position) {
                        meeting = Some((
                            position,
                            Link {
                                from,
                                to: stop.cell,
                                player,
                            },
                        ));
                    }
                }
            }
            if moves.len() > 2 * MOST_MOVES {
                moves.select_nth_unstable(MOST_MOVES);
                moves.truncate(MOST_MOVES);
            }
        }
        if let Some((position, link)) = meeting {
            worker.arrive(mode, &position, link, false)?;
        }
        if vanishing {
            moves.retain(|candidate| candidate.vanishes);
        }
        worker.meter.generate(moves.len());
        worker.charge(work);
        Ok(own)
    }
}
