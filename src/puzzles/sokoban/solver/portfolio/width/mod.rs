//! Best-first width search (Lipovetzky and Geffner, 2017) by single pushes or pulls.
//!
//! Pushes wait in the order of their value, and one that is not [novel](novelty) waits much longer.
//! None is ever dropped for that, so a search that leaves out no box is exhaustive. A push is filed
//! under an estimate, and made and valued only when its turn comes.
//!
//! What counts most is the number of positions a second. So whatever a push cannot have changed is
//! taken from its parent, and the dear deadlock tests mostly get only a set part of the work. The patterns
//! that they learn are tried on every push.

mod nodes;
mod novelty;
mod settings;

use self::nodes::{NO_NODE, Node, Nodes};
use self::novelty::{Description, NoveltyTable};
use self::settings::Scope;
pub(super) use self::settings::Settings;
use super::memo::Link;
use super::worker::{End, Origin, Worker};
use crate::bitboard::{Bitboard, Cell, Direction};
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Position, Sides, Step, Window};
use crate::puzzles::sokoban::solver::bounds::distances::Distances;
use crate::puzzles::sokoban::solver::bounds::matching::{Matcher, SavedMatchings};
use crate::puzzles::sokoban::solver::deadlocks::is_held;
use crate::puzzles::sokoban::solver::tuning::Tuning;
use crate::search::{Account, BucketQueue, Limit, Work};

/// A push or pull that waits to be made.
#[derive(Clone, Copy, Debug)]
struct Pending {
    parent: u32,
    description: Description,
    /// About the value of the position that it leads to.
    estimate: u16,
    from: Cell,
    direction: Direction,
    /// How far from novel it was when it was filed.
    age: u8,
}

pub(super) struct WidthSearch<'a, const N: usize> {
    mode: PlayMode,
    settings: Settings,
    tuning: &'a Tuning,
    target: Bitboard<N>,
    /// As in [`Origin`].
    fixed: Bitboard<N>,
    relevance: Option<u8>,
    /// What a box on each cell adds to the value.
    cell_costs: Vec<i32>,
    distances: Distances<'a>,
    matcher: Matcher<N>,
    /// The matching of each node, from which its children's take one step.
    matchings: SavedMatchings,
    nodes: Nodes<N>,
    open: BucketQueue<Pending>,
    novelty: NoveltyTable,
    /// A linear congruential generator, which shuffles ties.
    random: u64,
    /// The positions that the dear deadlock tests may still look at. It can be overdrawn.
    allowance: i64,
    /// The least value so far, and its node.
    best: (i32, u32),
    improvements: usize,
    memory: Account<'a>,
}

impl<'a, const N: usize> WidthSearch<'a, N> {
    pub(super) fn new(
        worker: &mut Worker<'a, N>,
        origin: Origin<N>,
        settings: Settings,
        target: Bitboard<N>,
    ) -> Result<Self, Limit> {
        let shared = worker.shared;
        let (board, mut memory) = (shared.board, shared.budget.account());
        let cost = |cell: Cell| {
            let is_target = target.contains(cell);
            i32::from(origin.penalties.of_box(cell, is_target))
                + i32::from(!is_target) * settings.misplaced
        };
        // The costs are shifted so that the board aimed at, which has the least, is worth about 0.
        let least: i32 = target.into_iter().map(cost).sum();
        let mut cell_costs = memory.filled(0, board.cells())?;
        for &cell in &board.layout.floor {
            cell_costs[cell.index()] = cost(cell);
        }
        let distances = worker.distances(origin.mode, &target)?;
        let mut search = Self {
            mode: origin.mode,
            settings,
            tuning: &shared.tuning,
            target,
            fixed: origin.fixed,
            relevance: origin.relevance,
            cell_costs,
            matcher: Matcher::new(&distances),
            distances,
            matchings: SavedMatchings::default(),
            nodes: Nodes::default(),
            open: BucketQueue::default(),
            novelty: NoveltyTable::new(settings.table_bits, &mut memory)?,
            random: origin.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15),
            allowance: 0,
            best: (i32::MAX, NO_NODE),
            improvements: 0,
            memory,
        };
        worker.charge(Work::ticks(
            board.cells() + (1 << settings.table_bits >> 12),
        ));
        for &Position { boxes, player } in origin.roots {
            worker.charge(Work::ticks(8 + boxes.len() / 4));
            let Some(distance) = search.matcher.load(&search.distances, &boxes) else {
                continue;
            };
            let reach = board.reach(&boxes, player);
            let regions = search.regions(board, &boxes, &reach);
            let costs = boxes.into_iter().map(cost).sum::<i32>() - least;
            let root = Node {
                boxes,
                reach,
                hash: shared.memo.hash(&boxes),
                parent: NO_NODE,
                value: costs + distance as i32 + settings.regions * i32::from(regions),
                distance: distance as i32,
                regions,
                misplaced: (boxes - target).len() as u16,
            };
            search.expand_root(worker, &root, player)?;
        }
        Ok(search)
    }

    /// How often a position has been clearly better than all before it.
    pub(super) fn improvements(&self) -> usize {
        self.improvements
    }

    /// The positions from a root to the best one found.
    pub(super) fn best_line(&self) -> Vec<Position<N>> {
        self.nodes.line_to(self.best.1)
    }

    /// Takes up the next waiting move. `false` when none is left.
    pub(super) fn advance(&mut self, worker: &mut Worker<'a, N>) -> Result<bool, End<N>> {
        let Some(pending) = self.open.pop() else {
            return Ok(false);
        };
        worker.charge(Work::ticks(1));
        let age = self.novelty.age(pending.description);
        if age > pending.age {
            self.file(Pending { age, ..pending })?;
        } else {
            Bitboard::<N>::vectorized(
                #[inline(always)]
                || self.play(worker, pending),
            )?;
        }
        Ok(true)
    }

    /// Makes a move and expands its position, unless that is known or dead.
    #[inline(always)]
    fn play(&mut self, worker: &mut Worker<'a, N>, pending: Pending) -> Result<(), End<N>> {
        let (shared, mode, from) = (worker.shared, self.mode, pending.from);
        let (board, settings) = (shared.board, &self.settings);
        let parent = self.nodes.get(pending.parent).expect("it filed the move");
        let (to, player) = board.after(mode, from, pending.direction);
        let step = Step { from, to, player };
        let boxes = step.applied_to(&parent.boxes);
        let hash = shared.memo.moved(parent.hash, step);
        worker.charge(Work::ticks(3));
        if self.nodes.holds(&boxes, hash, player)
            || worker.detector(mode).is_plainly_dead(&boxes, player, to)
        {
            return Ok(());
        }

        worker.charge(Work::ticks(4 + board.layout.goals.len() / 8));
        (self.matcher).restore(&self.matchings, pending.parent as usize, &parent.boxes);
        let Some(distance) = (self.matcher).shift(&self.distances, (from, to), parent.distance)
        else {
            return Ok(());
        };
        let (reach, is_same_shape) = reach_after(board, parent, step, pending.direction);
        let mut regions = parent.regions;
        if !is_same_shape {
            regions = self.regions(board, &boxes, &reach);
            worker.charge(Work::ticks(6));
        }
        let value = parent.value + distance - parent.distance + self.cell_costs[to.index()]
            - self.cell_costs[from.index()]
            + settings.regions * (i32::from(regions) - i32::from(parent.regions));

        self.allowance =
            (self.allowance + settings.test_allowance).min(self.tuning.saved_allowance.into());
        let is_affordable = || self.allowance > 0 && reach.len() + 1 < parent.reach.len();
        let searches =
            value < self.best.0 || !is_same_shape && (settings.is_thorough || is_affordable());
        // A box that freezes on a target is a wall from then on, which often spoils the rest.
        if searches || board.targets(mode).contains(to) && is_held(board, mode, &boxes, to) {
            worker.charge(Work::ticks(6));
            let detector = worker.detector(mode);
            let before = detector.effort();
            let is_dead = detector.is_dead_by(&boxes, &reach, to, searches)?;
            self.allowance -= i64::from(searches) * (2 + (detector.effort() - before) as i64);
            if is_dead {
                return Ok(());
            }
        }

        let node = Node {
            boxes,
            reach,
            hash,
            parent: pending.parent,
            value,
            distance,
            regions,
            misplaced: self.misplaced_after(parent, from, to),
        };
        self.novelty.record(pending.description);
        let position = node.position();
        // The memo goes by hashes, so a search that is to prove something compares the end itself.
        if settings.scope == Scope::Exhaustive
            && node.misplaced <= 1
            && shared.roots(mode.reversed()).contains(&position)
        {
            return Err(self.solution(pending.parent, position));
        }
        worker.arrive(mode, &position, hash, Link::new(&parent.position(), step))?;
        Ok(self.expand(worker, &node, to)?)
    }

    /// The line through node `id` to `end`, at which the other mode begins.
    #[cold]
    fn solution(&self, id: u32, end: Position<N>) -> End<N> {
        let mut line = self.nodes.line_to(id);
        line.push(end);
        if self.mode == PlayMode::Pull {
            line.reverse();
        }
        End::Solved(line)
    }

    #[inline(always)]
    fn file(&mut self, pending: Pending) -> Result<(), Limit> {
        let delay = self.settings.age_penalty * i32::from(pending.age);
        let bucket = usize::from(pending.estimate) + delay as usize;
        self.open.push_booked(bucket, pending, &mut self.memory)
    }

    #[inline(always)]
    fn regions(&self, board: &Board<N>, boxes: &Bitboard<N>, reach: &Bitboard<N>) -> u16 {
        match self.settings.regions {
            0 => 0,
            _ => board.count_regions(&(board.floor - *boxes - *reach)) as u16,
        }
    }

    #[inline(always)]
    fn misplaced_after(&self, node: &Node<N>, from: Cell, to: Cell) -> u16 {
        node.misplaced + u16::from(self.target.contains(from)) - u16::from(self.target.contains(to))
    }

    /// Keeps the rarely run copy of [`Self::expand`] out of its caller.
    #[inline(never)]
    fn expand_root(
        &mut self,
        worker: &mut Worker<'a, N>,
        root: &Node<N>,
        player: Cell,
    ) -> Result<(), Limit> {
        self.expand(worker, root, player)
    }

    /// Adds the node whose matching is in hand, in which a box has arrived on `moved`, and files its moves.
    #[inline(always)]
    fn expand(
        &mut self,
        worker: &mut Worker<'a, N>,
        node @ Node { boxes, reach, .. }: &Node<N>,
        moved: Cell,
    ) -> Result<(), Limit> {
        let (board, mode) = (worker.shared.board, self.mode);
        worker.meter.expand()?;
        let id = self.nodes.add(node, &mut self.memory)?;
        self.matcher.save(&mut self.matchings, &mut self.memory)?;
        if node.value < self.best.0 {
            let bits = self.tuning.progress_bits;
            self.improvements += usize::from(node.value >> bits < self.best.0 >> bits);
            self.best = (node.value, id);
        }

        let movable @ [up, down, left, right] = board.movable(mode, boxes, reach);
        let mut worth =
            ((up | down | left | right) - self.fixed) & worker.boxes_to_move(mode, boxes, reach);
        if let Some(steps) = self.relevance {
            worth &= board.widened(*boxes ^ self.target, steps.into());
        }
        // The boxes that could have moved before the last push, which has done nothing for them.
        let mut unrelated = Bitboard::EMPTY;
        if let Some(parent) = self.nodes.get(node.parent) {
            unrelated = worth.without(moved) - board.beside(&(*reach - parent.reach));
            let has_gained = node.value + 1 < parent.value || node.value == self.best.0;
            if self.settings.scope == Scope::Closing && !has_gained {
                worth -= unrelated - board.widened(Bitboard::of(moved), self.tuning.near_steps);
            }
        }

        let free = board.floor - *boxes;
        let fences = board.beside(&(free - *reach));
        let mut children = 0;
        for from in worth {
            let window = Window::around(board, &free, from);
            // Hopes that moving a box of a fence opens a region.
            let opens = fences.contains(from) & !window.is_passable(None);
            self.random = (self.random.wrapping_mul(6_364_136_223_846_793_005)).wrapping_add(1);
            let lifted = node.value
                - self.cell_costs[from.index()]
                - self.settings.regions * i32::from(opens)
                + self.tuning.unrelated_penalty * i32::from(unrelated.contains(from))
                + i32::from((from != moved) & (self.random >> 63 == 1));
            let potential = self.matcher.potential(&self.distances, from);
            for direction in Sides::holding(&movable, from).iter() {
                let to = board.step(from, direction);
                let farther = self.matcher.potential(&self.distances, to) - potential;
                let estimate =
                    lifted + self.cell_costs[to.index()] + farther.min(self.tuning.most_farther);
                let misplaced = self.misplaced_after(node, from, to);
                let description = self.novelty.describe((from, direction), window, misplaced);
                self.file(Pending {
                    parent: id,
                    description,
                    estimate: estimate.clamp(0, u16::MAX.into()) as u16,
                    from,
                    direction,
                    age: self.novelty.age(description),
                })?;
                children += 1;
            }
        }
        worker.meter.generate(children);
        worker.charge(Work::ticks(12 + children));
        Ok(())
    }
}

/// The player's reach after one `step` in `direction`, and whether that has surely neither split a region
/// nor joined two. Most steps need no flood fill.
#[inline(always)]
fn reach_after<const N: usize>(
    board: &Board<N>,
    Node { boxes, reach, .. }: &Node<N>,
    step @ Step { from, to, player }: Step,
    direction: Direction,
) -> (Bitboard<N>, bool) {
    let free = board.floor - *boxes;
    let hidden = free - *reach;
    let is_beside_hidden = (Direction::ALL.into_iter()).fold(false, |is, side| {
        is | hidden.contains(board.step(from, side))
    });
    let can_go_round = Window::around(board, &free, from).is_passable(Some(direction));
    let plain = reach.with(from).without(to);
    let mut after = plain;
    if is_beside_hidden || !can_go_round {
        let seeds = if can_go_round {
            plain
        } else {
            Bitboard::of(player)
        };
        after = board.flood(seeds, &free.with(from).without(to));
    }
    debug_assert_eq!(after, board.reach(&step.applied_to(boxes), player));
    (after, !is_beside_hidden && after == plain)
}
