//! Greedy search by single pushes or pulls on the matching bound.
//!
//! It is the cheapest strategy, and the only exhaustive one: it compares whole positions and prunes
//! only what is proved dead, so running out of positions proves the level unsolvable.

use std::collections::VecDeque;

use super::memo::Link;
use super::schedule::Search;
use super::worker::{End, FLOOD, Shared, Work, Worker};
use crate::bitboard::Bitboard;
use crate::puzzles::sokoban::solver::board::{PlayMode, Position, Step};
use crate::puzzles::sokoban::solver::matching::Matcher;
use crate::search::{Account, Limit};

/// How much worse than its position a move counts when no matching was found for it.
const UNMATCHED: u32 = 16;

/// A move that is yet to be made from an expanded position.
#[derive(Clone, Copy, Debug)]
struct Pending {
    parent: u32,
    step: Step,
}

pub(super) struct Sweep<'a, const N: usize> {
    mode: PlayMode,
    matcher: Matcher<N>,
    has_begun: bool,
    expanded: Vec<Position<N>>,
    /// By the bound after the move.
    buckets: Vec<VecDeque<Pending>>,
    lowest: usize,
    rover: usize,
    turn: u64,
    memory: Account<'a>,
}

impl<'a, const N: usize> Sweep<'a, N> {
    pub(super) fn new(mode: PlayMode, shared: &Shared<'a, N>) -> Self {
        Self {
            mode,
            matcher: Matcher::new(shared.distances(mode)),
            has_begun: false,
            expanded: Vec::new(),
            buckets: Vec::new(),
            lowest: 0,
            rover: 0,
            turn: 0,
            memory: shared.budget.account(),
        }
    }

    /// The newest of the best moves, and by turns the oldest of each bucket, to get out of dead ends.
    fn next(&mut self) -> Option<Pending> {
        self.lowest += self
            .buckets
            .get(self.lowest..)?
            .iter()
            .position(|bucket| !bucket.is_empty())?;
        self.turn += 1;
        if self.turn.is_multiple_of(2) {
            return self.buckets[self.lowest].pop_back();
        }
        let mut above = self.rover + 1..self.buckets.len();
        self.rover = above
            .find(|&at| !self.buckets[at].is_empty())
            .unwrap_or(self.lowest);
        self.buckets[self.rover].pop_front()
    }

    fn file(&mut self, bound: usize, pending: Pending) -> Result<(), Limit> {
        while self.buckets.len() <= bound {
            self.memory.push(&mut self.buckets, VecDeque::new())?;
        }
        let bucket = &mut self.buckets[bound];
        if bucket.len() == bucket.capacity() {
            let more = bucket.len() / 2 + 8;
            self.memory.take(more * size_of::<Pending>())?;
            bucket.reserve_exact(more);
        }
        bucket.push_back(pending);
        self.lowest = self.lowest.min(bound);
        Ok(())
    }

    fn expand(
        &mut self,
        worker: &mut Worker<'a, N>,
        position: Position<N>,
        reach: &Bitboard<N>,
    ) -> Result<(), End<N>> {
        let (board, mode, boxes) = (worker.shared.board, self.mode, position.boxes);
        let distances = worker.shared.distances(mode);
        worker.meter.expand()?;
        let Some(own) = self.matcher.load(distances, &boxes) else {
            return Ok(());
        };
        let parent = self.expanded.len() as u32;
        self.memory.push(&mut self.expanded, position)?;
        let worth = worker.boxes_to_move(mode, &boxes, reach);
        let count = board.layout.goals.len() as Work;
        worker.charge(2 * FLOOD + count * count / 32);
        let mut lifted = None;
        for step in board.steps(mode, &boxes, reach, &worth) {
            worker.meter.generate(1);
            worker.charge(2);
            if worker
                .detector(mode)
                .is_plainly_dead(&step.applied_to(&boxes), step.player, step.to)
            {
                continue;
            }
            if lifted.replace(step.from) != Some(step.from) {
                worker.meter.pulse()?;
                self.matcher.lift_roughly(distances, step.from);
                worker.charge(count / 4);
            }
            // If the move is dead, the load on its expansion will prove it.
            let bound = self
                .matcher
                .bound_at(distances, step.to)
                .unwrap_or(own + UNMATCHED);
            self.file(bound as usize, Pending { parent, step })?;
        }
        Ok(())
    }
}

impl<'a, const N: usize> Search<'a, N> for Sweep<'a, N> {
    fn advance(&mut self, worker: &mut Worker<'a, N>) -> Result<(), End<N>> {
        let (shared, mode) = (worker.shared, self.mode);
        if !std::mem::replace(&mut self.has_begun, true) {
            for &root in shared.roots(mode) {
                worker.arrive(mode, &root, Link::ROOT, true)?;
                self.expand(worker, root, &shared.board.reach(&root.boxes, root.player))?;
            }
        }
        let Pending { parent, step } = self.next().ok_or(End::Exhausted)?;
        let parent = self.expanded[parent as usize];
        let boxes = step.applied_to(&parent.boxes);
        let reach = shared.board.reach(&boxes, step.player);
        let position = Position::new(boxes, &reach);
        let link = Link {
            from: step.from,
            to: step.to,
            player: parent.player,
        };
        if !worker.arrive(mode, &position, link, true)?
            && !worker.detector(mode).is_dead(&boxes, &reach, step.to)?
        {
            self.expand(worker, position, &reach)?;
        }
        Ok(())
    }
}
