//! Makes a real solution out of the two halves of a cut. It proves nothing.
//!
//! The backward half's solution is the [plan](super::plan) for the boxes that have been placed. The
//! others are pushed as the forward half finds cheapest. Where the two fit together, the solution is as
//! short as the bound, and where they nearly do, it is a good one for the optimiser to begin with.
//!
//! The search is best-first for each count of the plan's steps that are done, and takes those in turn.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::super::potential::{DEAD, roots};
use super::super::relaxation::{HOPELESS, VanishingRelaxation};
use super::super::shared_search::pushes_through;
use super::super::{POSITION, SharedTables};
use super::half::Half;
use super::plan::{Plan, Progress, Role};
use crate::bitboard::{Bitboard, Cell, Direction};
use crate::puzzles::sokoban::solver::board::{PlayMode, Position, Push, Router, Step, WALL};
use crate::puzzles::sokoban::solver::tables::{Arena, Table};
use crate::search::{Account, Limit, Meter, RoundRobinQueue, Work};

/// The parent of the start.
const ROOT: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node<const N: usize> {
    position: Position<N>,
    progress: Progress<N>,
    parent: u32,
    pushes: u32,
}

/// A move that is made only when its turn comes. The least goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Move {
    /// The estimate, and more if the plan has long been stuck at this point.
    rank: i32,
    /// The moves that the guide still needs.
    steps: u16,
    parent: Reverse<u32>,
    /// About the pushes of a whole solution that makes this move.
    estimate: i32,
    pushes: u32,
    step: Step,
    role: Role,
}

pub(super) struct Stitch<'a, const N: usize> {
    tables: &'a SharedTables<'a, N>,
    mode: PlayMode,
    /// The half in that mode, which judges the boxes that are not placed.
    pub(super) guide: Arc<Half<'a, N>>,
    /// The floor on the guide's side of the cut.
    near: Bitboard<N>,
    relaxation: VanishingRelaxation<'a, N>,
    plan: Plan<'a, N>,
    router: Router<'a, N>,
    nodes: Arena<Node<N>>,
    /// The fewest pushes with which each position has been expanded.
    seen: Table<(Position<N>, Progress<N>), u32>,
    /// The expansions at each point of the plan.
    visits: FxHashMap<Progress<N>, u32>,
    open: RoundRobinQueue<Reverse<u32>, Reverse<Move>>,
    /// Only solutions with fewer pushes are sought.
    upper: i32,
    /// Its work outside the relaxed level.
    work: Work,
    memory: Account<'a>,
}

impl<'a, const N: usize> Stitch<'a, N> {
    /// `None` if the half of the opposite mode has no solution yet.
    pub(super) fn new(
        tables: &'a SharedTables<'a, N>,
        halves: &[Arc<Half<'a, N>>; 2],
        mode: PlayMode,
    ) -> Result<Option<Self>, Limit> {
        let [guide, opposite] = [mode, mode.reversed()].map(|mode| &halves[mode as usize]);
        let (board, Some(plan)) = (tables.board(), Plan::new(opposite)) else {
            return Ok(None);
        };
        let beyond = halves[PlayMode::Push as usize].level.potential.targets;
        let mut stitch = Self {
            tables,
            mode,
            guide: Arc::clone(guide),
            near: if mode == PlayMode::Push {
                board.floor - beyond
            } else {
                beyond
            },
            relaxation: VanishingRelaxation::new(tables, Arc::clone(&guide.level))?,
            plan,
            router: Router::new(board),
            nodes: Arena::new(),
            seen: Table::new(),
            visits: FxHashMap::default(),
            open: RoundRobinQueue::default(),
            upper: i32::MAX,
            work: Work::ZERO,
            memory: tables.budget.account(),
        };
        let estimate = guide
            .cost()
            .zip(opposite.cost())
            .map_or(0, |it| it.0 + it.1);
        for player in roots(board, mode).iter().filter_map(Bitboard::first) {
            let (from, to) = (WALL, WALL);
            let start = Move {
                rank: estimate,
                steps: 0,
                parent: Reverse(ROOT),
                estimate,
                pushes: 0,
                step: Step { from, to, player },
                role: Role::Nothing,
            };
            stitch.offer(start, &Progress::START)?;
        }
        Ok(Some(stitch))
    }

    pub(super) fn work(&self) -> Work {
        self.work + self.relaxation.work()
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.open.is_empty()
    }

    /// Searches for about `length`, or until it has a solution with fewer pushes than `upper` and than
    /// its last.
    pub(super) fn advance(&mut self, upper: u32, length: Work) -> Result<Option<Vec<Push>>, Limit> {
        self.upper = self.upper.min(upper.try_into().unwrap_or(i32::MAX));
        let (until, mut meter) = (self.work() + length, self.tables.budget.meter());
        while self.work() < until
            && let Some(count) = self.open.next_group()
            && let Some(Reverse(next)) = self.open.pop(count, &mut self.memory)
        {
            meter.pulse()?;
            self.work += POSITION / 8;
            if next.estimate < self.upper
                && let Some(solution) = self.make(next, &mut meter)?
            {
                self.upper = solution.len() as i32;
                return Ok(Some(solution));
            }
        }
        Ok(None)
    }

    fn offer(&mut self, next: Move, progress: &Progress<N>) -> Result<(), Limit> {
        let moves = (next.estimate < self.upper).then_some(Reverse(next));
        (self.open).extend(
            Reverse(progress.count()),
            moves.into_iter(),
            &mut self.memory,
        )
    }

    /// The guide's height, which across the cut falls as the other half's rises.
    fn height(&self, cell: Cell, player: Cell) -> i32 {
        let [guide, opposite] = [&self.guide, &self.plan.half].map(|it| &it.level.potential);
        let side = guide.side(cell, player);
        match opposite.height(cell, side) {
            height if height < DEAD && !self.near.contains(cell) => -height,
            _ => guide.height(cell, side),
        }
    }

    /// The pushes that are left if the boxes that are not placed waste none.
    fn cost_left(&self, boxes: &Bitboard<N>, player: Cell, progress: &Progress<N>) -> i32 {
        let heights = (*boxes - progress.placed)
            .into_iter()
            .map(|cell| self.height(cell, player));
        self.plan.cost_left(progress) + heights.sum::<i32>()
    }

    /// Drops, defers or expands a move. Returns the pushes if it ends a solution.
    fn make(&mut self, next: Move, meter: &mut Meter) -> Result<Option<Vec<Push>>, Limit> {
        let (board, budget) = (self.tables.board(), self.tables.budget);
        let (Move { step, pushes, .. }, Reverse(parent)) = (next, next.parent);
        let (boxes, progress) = match self.nodes.get(parent as usize) {
            Some(node) => (
                step.applied_to(&node.position.boxes),
                node.progress.after(step.from, step.to, next.role),
            ),
            None => (board.targets(self.mode.reversed()), Progress::START),
        };
        self.work += POSITION * 2;
        let reach = board.reach(&boxes, step.player);
        let position = Position::new(boxes, &reach);
        if pushes > 0
            && boxes == board.targets(self.mode)
            && (self.mode == PlayMode::Push || reach.contains(board.player))
        {
            let node = |number: u32| self.nodes.get(number as usize);
            let nodes = std::iter::successors(node(parent), |it| node(it.parent));
            let mut positions =
                Vec::from_iter([position].into_iter().chain(nodes.map(|it| it.position)));
            if self.mode == PlayMode::Push {
                positions.reverse();
            }
            positions.dedup();
            return Ok(((pushes as i32) < self.upper).then(|| pushes_through(board, &positions)));
        }
        let number =
            (self.seen).number((position, progress), u32::MAX, &mut self.memory, budget)?;
        if pushes >= self.seen.entries[number].1
            || step.from != step.to && self.relaxation.detector.is_dead(&boxes, &reach, step.to)?
        {
            return Ok(None);
        }
        let least = pushes as i32 + self.cost_left(&boxes, step.player, &progress);
        let allowance = (next.estimate - least).clamp(0, i32::from(HOPELESS) - 1) as u8;
        let (unplaced, length) = (
            (boxes - progress.placed) & self.near,
            self.tables.tuning.stitch_judging,
        );
        let outside = board.reach(&unplaced, step.player);
        let judged = (self.relaxation).judge(&unplaced, &outside, allowance, length, meter)?;
        let known = match judged {
            Some(known) if known.least <= allowance => known,
            _ => {
                let waste = judged.map_or(allowance + 1, |known| known.least);
                let more = (least + i32::from(waste) - next.estimate).max(1);
                let (rank, estimate) = (next.rank + more, next.estimate + more);
                if waste < HOPELESS {
                    self.offer(
                        Move {
                            rank,
                            estimate,
                            ..next
                        },
                        &progress,
                    )?;
                }
                return Ok(None);
            }
        };
        meter.expand()?;
        self.seen.entries[number].1 = pushes;
        let node = Node {
            position,
            progress,
            parent,
            pushes,
        };
        self.nodes.push(node, &mut self.memory)?;
        let estimate = least + i32::from(known.enough);
        self.expand(&node, &reach, estimate, (known.steps, known.first), meter)?;
        Ok(None)
    }

    /// Offers the moves of the node that was stored last.
    fn expand(
        &mut self,
        node: &Node<N>,
        reach: &Bitboard<N>,
        estimate: i32,
        (steps, advice): (u16, (Cell, Direction)),
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let (board, Position { boxes, player }) = (self.tables.board(), node.position);
        let unplaced = boxes - node.progress.placed;
        let mut moves = Vec::new();
        let planned = self.plan.closing(&node.progress);
        for step in board.steps(self.mode, &boxes, reach, &boxes) {
            if planned == Some((step.from, step.to)) {
                moves.push((step, 1, Role::Closing, steps));
            } else if unplaced.contains(step.from) {
                let change = if steps > 0
                    && (step.from, step.to) == (advice.0, board.step(advice.0, advice.1))
                {
                    -1
                } else {
                    1
                };
                moves.push((step, 1, Role::Nothing, steps.saturating_add_signed(change)));
            }
        }
        let arrivals = (self.plan).arrivals(&node.progress, &mut self.work, self.tables.budget)?;
        for from in arrivals & unplaced {
            moves.push((
                Step {
                    from,
                    to: from,
                    player,
                },
                0,
                Role::Arrival,
                steps,
            ));
        }
        for from in (unplaced & board.beside(reach))
            .into_iter()
            .filter(|_| !arrivals.is_empty())
        {
            self.work += POSITION / 2;
            let stops =
                (self.router).routes_of(self.mode, &boxes, reach, from, board.live(self.mode));
            for stop in stops
                .iter()
                .filter(|it| it.cell != from && arrivals.contains(it.cell))
            {
                let (to, player) = (stop.cell, board.step(stop.cell, stop.side));
                moves.push((
                    Step { from, to, player },
                    stop.distance.into(),
                    Role::Arrival,
                    steps,
                ));
            }
        }

        let visits = self.visits.entry(node.progress).or_default();
        if *visits == 0 {
            // A hash table may be less than half full, and the plan has one like this.
            self.memory.take(8 * size_of::<Progress<N>>())?;
        }
        *visits += 1;
        let delay = (*visits / self.tables.tuning.dive_patience + 1).ilog2() as i32;
        for (step, length, role, steps) in moves {
            let (boxes, progress) = (
                step.applied_to(&boxes),
                node.progress.after(step.from, step.to, role),
            );
            self.work += POSITION / 8;
            if self
                .relaxation
                .detector
                .is_plainly_dead(&boxes, step.player, step.to)
            {
                continue;
            }
            meter.generate(1);
            let pushes = node.pushes + length;
            let least = pushes as i32 + self.cost_left(&boxes, step.player, &progress);
            let estimate = estimate.max(least);
            let next = Move {
                rank: estimate + if role == Role::Nothing { delay } else { 0 },
                steps,
                parent: Reverse(self.nodes.len() as u32 - 1),
                estimate,
                pushes,
                step,
                role,
            };
            if least < DEAD / 2 {
                self.offer(next, &progress)?;
            }
        }
        Ok(())
    }
}
