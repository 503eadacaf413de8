//! One pass of vicinity search: a shortest path among positions that are nearly those of a solution.
//!
//! Vicinity search is Sébastien Gouëzel's method, known from the optimisers of YASC and JSoko. They list
//! all placements with a box or two moved to a nearby square, and search them all. Here they are met
//! as the search goes, a box may be anywhere, and only the most promising are expanded, as in beam
//! search. So taking the boxes in another order, or to other goals, needs no method of its own.
//!
//! The pass has one *stage* for each position of the solution. A successor goes to the earliest stage,
//! from its parent's on, from whose position it *deviates* by the fewest boxes. Each stage expands its
//! positions best first, up to a fixed number for each deviation, so that a crowd of hopeful
//! positions with many boxes astray cannot push out those with few.
//!
//! The cheapest known way to the solution's own position is carried from stage to stage. A pass
//! therefore never ends with a longer solution, and one that is cut short keeps its gains.

mod stages;

use std::sync::Arc;

use self::stages::{Link, Placement, ROOT, Stages, Successor};
use super::estimate::Estimator;
use super::reference::{Reference, stance};
use super::schedule::Settings;
use super::solution::{Cost, Objective, Solution};
use super::transpositions::Transpositions;
use super::walker::{CellWalker, UNREACHED, Walker};
use super::window::{MAX_DEVIATION, WINDOW, Window};
use crate::bitboard::{Bitboard, Direction};
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Step, WALL};
use crate::puzzles::sokoban::solver::deadlocks::is_freeze_deadlock;
use crate::search::{Account, BucketQueue, Budget, Limit, Meter};

/// Priorities further than half of this from the anchor's share the first or the last bucket.
const BUCKETS: i32 = 2048;
/// Slots of the transposition table for each position that a narrow stage expands.
const SLOTS_PER_POSITION: usize = 32;
/// What a pass holds beside its growing tables, for each cell and for each push of the solution.
const BYTES_PER_CELL: usize = 48;
const BYTES_PER_PUSH: usize = 32;

pub(super) struct Pass<'a, const N: usize> {
    board: &'a Board<N>,
    objective: Objective,
    settings: Settings,
    start: Arc<Solution>,
    reference: Reference,
    /// The estimate for a box on each cell.
    values: Vec<i32>,

    /// The steps of the solution that lead to the current stage's position.
    stage: usize,
    placement: Placement<N>,
    /// The cheapest known way to that position.
    anchor: Successor,
    window: Window<N>,
    /// Walks on the empty board, from where the solution goes on.
    distances: CellWalker,
    /// For each deviation, the positions that the stage may still expand.
    room: [u32; MAX_DEVIATION + 1],
    queue: BucketQueue<Successor>,
    /// The priority of the stage's anchor, which has the middle bucket.
    centre: i32,

    stages: Stages<'a, N>,
    transpositions: Transpositions<'a>,
    walker: Walker<N>,
    /// The cheapest solution that has been met.
    cheapest: Option<(Cost, Link)>,
    work: u64,
    is_finished: bool,
    has_filled_a_stage: bool,
    budget: &'a Budget,
    memory: Account<'a>,
}

impl<'a, const N: usize> Pass<'a, N> {
    pub(super) fn new(
        board: &'a Board<N>,
        objective: Objective,
        start: Arc<Solution>,
        settings: Settings,
        budget: &'a Budget,
    ) -> Self {
        debug_assert!(settings.deviation <= MAX_DEVIATION);
        // A solution may leave the player anywhere, so a backward pass starts from everywhere.
        let player = match settings.mode {
            PlayMode::Push => board.player,
            PlayMode::Pull => WALL,
        };
        Self {
            board,
            objective,
            settings,
            reference: Reference::new(board, &start, settings.mode),
            start,
            values: Vec::new(),
            stage: 0,
            placement: Placement {
                boxes: board.targets(settings.mode.reversed()),
                hash: 0,
            },
            anchor: Successor {
                cost: 0,
                rank: 0,
                parent: ROOT,
                step: Step {
                    from: WALL,
                    to: WALL,
                    player,
                },
                deviation: 0,
                parent_stage: 0,
            },
            window: Window::new(board.cells()),
            distances: CellWalker::new(board.cells()),
            room: [0; MAX_DEVIATION + 1],
            queue: BucketQueue::default(),
            centre: 0,
            stages: Stages::new(budget),
            transpositions: Transpositions::empty(budget),
            walker: Walker::new(board),
            cheapest: None,
            work: 0,
            is_finished: false,
            has_filled_a_stage: false,
            budget,
            memory: budget.account(),
        }
    }

    /// The solution whose vicinity it searches.
    pub(super) fn start(&self) -> &Arc<Solution> {
        &self.start
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The positions expanded so far, with the set-up counted as some more.
    pub(super) fn work(&self) -> u64 {
        self.work
    }

    pub(super) fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// Whether it came to its end and dropped no position for want of width.
    pub(super) fn was_exhaustive(&self) -> bool {
        self.is_finished && !self.has_filled_a_stage
    }

    /// Does one stage. After an error the pass cannot go on, but still has its result.
    pub(super) fn advance(&mut self, estimator: &Estimator<N>) -> Result<(), Limit> {
        if self.stage == 0 {
            let (cells, pushes) = (self.board.cells(), self.reference.steps.len());
            self.work += (cells + pushes) as u64;
            self.memory
                .take(cells * BYTES_PER_CELL + pushes * BYTES_PER_PUSH)?;
            self.values = estimator.values(&self.settings, self.budget)?;
            let positions = self.settings.width as usize * self.settings.deviation;
            self.transpositions = Transpositions::new(positions * SLOTS_PER_POSITION, self.budget)?;
        }
        self.open_stage()?;
        let mut meter = self.budget.meter();
        while let Some(next) = self.queue.pop() {
            if self.room[usize::from(next.deviation)] > 0 {
                self.consider(next, &mut meter)?;
            }
        }
        self.has_filled_a_stage |= self.room[..=self.settings.deviation].contains(&0);
        let Some(&step) = self.reference.steps.get(self.stage) else {
            self.is_finished = true;
            return Ok(());
        };
        let number = self
            .stages
            .keep(self.stage, self.anchor.link(), self.placement)?;
        let walk = self.reference.walks[self.stage];
        self.anchor = self.successor(&self.anchor, number, step, walk, 0);
        (self.stage, self.placement) = (self.stage + 1, self.placement.after(step));
        Ok(())
    }

    /// The shortest solution that the pass has found so far; at worst, one as long as its start.
    pub(super) fn result(&self) -> Option<Solution> {
        let by_anchor = self.anchor.cost + self.reference.cost_after(self.stage, self.objective);
        let (last, rest) = match self.cheapest {
            Some((cost, link)) if cost <= by_anchor => (link, &[][..]),
            _ => (self.anchor.link(), &self.reference.steps[self.stage..]),
        };
        let found = self.stages.line_to(last);
        let rest = rest.iter().map(|step| (step.from, step.to));
        self.reference.solution(self.board, found.chain(rest))
    }

    fn open_stage(&mut self) -> Result<(), Limit> {
        let (board, settings) = (self.board, self.settings);
        let ahead = &self.reference.steps[self.stage..];
        self.window.place(&self.placement.boxes, ahead);
        let onward = match (ahead.first(), settings.mode) {
            (Some(step), mode) => stance(mode, step),
            (None, PlayMode::Push) => self.anchor.step.player,
            (None, PlayMode::Pull) => board.player,
        };
        self.distances
            .walk(board, &board.floor, [onward], |_, _| false);
        self.room
            .fill(match self.reference.stays_with_its_box(self.stage) {
                true => settings.width,
                false => settings.junction_width,
            });
        self.room[0] = u32::MAX;
        self.queue.clear();
        self.centre = self.priority(&self.anchor);
        self.enqueue(self.anchor)?;
        for at in 0..self.stages.waiting(self.stage).len() {
            self.enqueue(self.stages.waiting(self.stage)[at])?;
        }
        self.stages.open(self.stage);
        self.work += 1;
        Ok(())
    }

    #[inline]
    fn priority(&self, successor: &Successor) -> i32 {
        let steps = match self.distances.distance(successor.step.player) {
            UNREACHED => 0,
            steps => steps as i32,
        };
        successor.rank + steps * self.settings.weights.per_move
    }

    #[inline]
    fn enqueue(&mut self, successor: Successor) -> Result<(), Limit> {
        let offset = self.priority(&successor).wrapping_sub(self.centre);
        let bucket = offset.clamp(-BUCKETS / 2, BUCKETS / 2 - 1) + BUCKETS / 2;
        (self.queue).push_booked(bucket as usize, successor, &mut self.memory)
    }

    /// Expands a position, unless it is dead or a better way to it is known.
    fn consider(&mut self, next: Successor, meter: &mut Meter) -> Result<(), Limit> {
        let (board, mode, player) = (self.board, self.settings.mode, next.step.player);
        let is_root = next.parent == ROOT;
        let placement = if is_root {
            self.placement
        } else {
            self.stages.placement(&next)
        };
        let Placement { boxes, hash } = placement;
        if next.deviation == 0 && !is_root {
            self.note_arrival(&next, &boxes);
        }
        let significant = if self.settings.ignores_ties {
            !0 << 32
        } else {
            !0
        };
        let cost = next.cost & significant;
        if self.transpositions.repeats(hash, player, cost)
            || (!is_root && is_freeze_deadlock(board, mode, &boxes, next.step.to))
        {
            return Ok(());
        }
        meter.expand()?;
        self.work += 1;
        let free = board.floor - boxes;
        let origins = if player == WALL {
            free
        } else {
            Bitboard::of(player)
        };
        let reach = self.walker.walk(board, &free, origins);
        if let Some((rival, its_cost)) = self.transpositions.rival(hash, player, cost)
            && reach.contains(rival)
            && (its_cost + self.objective.cost(self.walker.distance(rival), 0)) & significant
                <= cost
        {
            return Ok(());
        }
        self.room[usize::from(next.deviation)] -= 1;
        let number = self.stages.keep(self.stage, next.link(), placement)?;
        self.expand(&next, number, &boxes, &reach, meter)
    }

    /// Takes note if `next`, which deviates in no box, is a better anchor or a better solution.
    fn note_arrival(&mut self, next: &Successor, boxes: &Bitboard<N>) {
        let (board, mode, player) = (self.board, self.settings.mode, next.step.player);
        if self.stage > 0 && player == self.anchor.step.player && next.cost <= self.anchor.cost {
            debug_assert_eq!(*boxes, self.placement.boxes);
            self.anchor = *next;
        }
        if *boxes != board.targets(mode) {
            return;
        }
        let mut cost = next.cost;
        if mode == PlayMode::Pull {
            let reach = self
                .walker
                .walk(board, &(board.floor - *boxes), Bitboard::of(player));
            if !reach.contains(board.player) {
                return;
            }
            cost += self.objective.cost(self.walker.distance(board.player), 0);
        }
        if self.cheapest.is_none_or(|(least, _)| cost < least) {
            self.cheapest = Some((cost, next.link()));
        }
    }

    /// Hands each push or pull of a position to its stage. The walker holds the player's distances.
    #[inline]
    fn expand(
        &mut self,
        parent: &Successor,
        number: u32,
        boxes: &Bitboard<N>,
        reach: &Bitboard<N>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let (board, mode) = (self.board, self.settings.mode);
        let likeness = self.window.likeness(boxes);
        for (direction, movable) in Direction::ALL
            .into_iter()
            .zip(board.movable(mode, boxes, reach))
        {
            for from in movable {
                let (to, player) = board.after(mode, from, direction);
                let (deviation, positions) = self.window.nearest(&likeness, from, to);
                let ahead = positions.trailing_zeros() as usize;
                if deviation > self.settings.deviation || (ahead == 0 && self.room[deviation] == 0)
                {
                    continue;
                }
                meter.generate(1);
                let step = Step { from, to, player };
                let walk = self.walker.distance(stance(mode, &step));
                let next = self.successor(parent, number, step, walk, deviation);
                match ahead {
                    0 => self.enqueue(next)?,
                    _ => self.stages.hand_on(self.stage + ahead, next)?,
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn successor(
        &self,
        parent: &Successor,
        number: u32,
        step: Step,
        walk: u32,
        deviation: usize,
    ) -> Successor {
        let weights = self.settings.weights;
        let spent = (walk + 1) as i32 * weights.per_move + weights.per_push;
        Successor {
            cost: parent.cost + self.objective.cost(walk + 1, 1),
            rank: parent.rank + spent + self.values[step.to.index()]
                - self.values[step.from.index()],
            parent: number,
            step,
            deviation: deviation as u8,
            parent_stage: (self.stage % WINDOW) as u8,
        }
    }
}
