//! Feature-space search (FESS, by Yaron Shoham and Jonathan Schaeffer) over macro moves, each of
//! which takes one box as far as it likes.
//!
//! A position is filed in the cell of the best features on its path, so only progress opens a cell.
//! Within a cell the move with the fewest unadvised moves behind it is played first.

mod advisors;
mod evaluator;
mod moves;
mod novelty;
mod plan;
mod score;
mod sinks;
mod tree;
mod waiting;

use std::cmp::Reverse;

pub(super) use novelty::Novelty;
pub(super) use plan::StagePlan;
pub(super) use score::{Feature, FeatureOrder};
pub(super) use sinks::{Sinks, Supply};

use self::advisors::Advisors;
use self::evaluator::Evaluator;
use self::moves::MoveGenerator;
use self::novelty::Novelties;
use self::score::Score;
use self::tree::{Node, NodeId, Tree};
use self::waiting::{ScoredMove, Waiting};
use super::memo::Link;
use super::worker::{End, FLOOD, Origin, Worker};
use crate::bitboard::Bitboard;
use crate::puzzles::sokoban::solver::board::Position;
use crate::search::{Account, Limit, RoundRobinQueue, Work};

/// What a search is after.
pub(super) enum Aim<'a, const N: usize> {
    /// Good features, wherever they lead.
    Features,
    /// The stages of a plan, in order.
    StagePlan(StagePlan<'a, N>),
    /// An empty board, from which boxes vanish at the sinks.
    Sinks(Sinks<'a, N>),
}

pub(super) struct Fess<'a, const N: usize> {
    order: FeatureOrder,
    generator: MoveGenerator<'a, N>,
    tree: Tree<'a, N>,
    /// The waiting moves, by their cell.
    open: RoundRobinQueue<Score, Reverse<Waiting>>,
    novelties: Novelties,
    best: Option<(Score, NodeId)>,
    improvements: usize,
    moves: Vec<ScoredMove>,
    /// How much of the room in `moves` has been booked.
    booked_moves: usize,
    advised: Vec<ScoredMove>,
    memory: Account<'a>,
}

impl<'a, const N: usize> Fess<'a, N> {
    pub(super) fn new(
        worker: &mut Worker<'a, N>,
        origin @ Origin {
            mode,
            roots,
            fixed,
            relevance,
            seed,
            ..
        }: Origin<N>,
        order: FeatureOrder,
        aim: Aim<'a, N>,
    ) -> Result<Self, Limit> {
        let shared = worker.shared;
        let (plan, sinks) = match aim {
            Aim::Features => (None, None),
            Aim::StagePlan(plan) => (Some(plan), None),
            Aim::Sinks(sinks) => (None, Some(sinks)),
        };
        let mut memory = shared.budget.account();
        let evaluator = Evaluator::new(worker, origin, &order, plan, &mut memory)?;
        let mut search = Self {
            order,
            generator: MoveGenerator {
                mode,
                evaluator,
                sinks,
                fixed,
                relevance,
                seed,
            },
            tree: Tree::new(shared.budget),
            open: RoundRobinQueue::default(),
            novelties: Novelties::new(order.novelty, &mut memory)?,
            best: None,
            improvements: 0,
            moves: Vec::new(),
            booked_moves: 0,
            advised: Vec::new(),
            memory,
        };
        for &position in roots {
            search.tree.is_new(&position)?;
            search.expand(
                worker,
                Node {
                    position,
                    parent: NodeId::NONE,
                    weight: 0,
                    sink: None,
                },
                &shared.board.reach(&position.boxes, position.player),
                None,
            )?;
        }
        Ok(search)
    }

    /// Gives one cell its turn. `false` when no move is left, or no box.
    pub(super) fn advance(&mut self, worker: &mut Worker<'a, N>) -> Result<bool, End<N>> {
        let Some(cell) = self.open.next_group() else {
            return Ok(false);
        };
        let (board, mode) = (worker.shared.board, self.generator.mode);
        for _ in 0..worker.shared.tuning.cell_tries {
            let Some(Reverse(waiting)) = self.open.pop(cell, &mut self.memory) else {
                break;
            };
            let Waiting {
                candidate,
                parent,
                weight,
                calls_for_more,
            } = waiting;
            worker.charge(Work::ticks(2));
            if calls_for_more {
                let Position { boxes, player } = self.tree.node(parent).position;
                let reach = board.reach(&boxes, player);
                self.generator
                    .list(worker, (&self.tree, parent), &reach, &mut self.moves)?;
                self.moves.retain(|other| *other > candidate);
                self.file(parent, cell, worker.shared.tuning.later_batch)?;
            }
            let (origin, ScoredMove { step, vanishes, .. }) =
                (self.tree.node(parent).position, candidate);
            let boxes = if vanishes {
                origin.boxes.without(step.from)
            } else {
                step.applied_to(&origin.boxes)
            };
            let reach = board.reach(&boxes, step.player);
            let position = Position::new(boxes, &reach);
            worker.charge(FLOOD);
            if !self.tree.is_new(&position)?
                || !vanishes && worker.detector(mode).is_dead(&boxes, &reach, step.to)?
            {
                continue;
            }
            if boxes.len() == board.layout.goals.len() {
                let hash = worker.shared.memo.hash(&boxes);
                worker.arrive(mode, &position, hash, Link::new(&origin, step))?;
            }
            let sink = vanishes.then_some(step.to);
            self.expand(
                worker,
                Node {
                    position,
                    parent,
                    weight,
                    sink,
                },
                &reach,
                Some(cell),
            )?;
            return Ok(!boxes.is_empty());
        }
        Ok(true)
    }

    /// How often a position has been better than all before it.
    pub(super) fn improvements(&self) -> usize {
        self.improvements
    }

    /// The positions from a root to the best one found.
    pub(super) fn best_line(&self) -> Vec<Position<N>> {
        let best = self.best.map_or(NodeId::NONE, |(_, id)| id);
        let mut line: Vec<_> = self.tree.lineage(best).map(|node| node.position).collect();
        line.reverse();
        line
    }

    /// Adds a node whose parent is filed in `parents_cell`, and files its moves.
    fn expand(
        &mut self,
        worker: &mut Worker<'a, N>,
        node: Node<N>,
        reach: &Bitboard<N>,
        parents_cell: Option<Score>,
    ) -> Result<(), Limit> {
        let id = self.tree.add(node)?;
        let Some(score) = self
            .generator
            .list(worker, (&self.tree, id), reach, &mut self.moves)?
        else {
            return Ok(());
        };
        let layout = &self.generator.evaluator.layout;
        if self.best.is_none_or(|(best, _)| score < best) {
            let is_new_cell = |(best, _)| layout.cell(score) < layout.cell(best);
            self.improvements += usize::from(self.best.is_none_or(is_new_cell));
            self.best = Some((score, id));
        }
        let cell = parents_cell
            .into_iter()
            .fold(layout.cell(score), Score::min);
        let mut advisors = Advisors {
            worker,
            mode: self.generator.mode,
            boxes: node.position.boxes,
            moves: &mut self.moves,
            advised: &mut self.advised,
        };
        for &feature in self.order.advisors {
            advisors.improve(layout, score, feature);
        }
        if advisors.explore(&mut self.novelties, cell) {
            self.tree.forgive(id);
        }
        // Few positions ever need more moves, and listing them again is cheaper than keeping hundreds.
        self.file(id, cell, worker.shared.tuning.first_batch)
    }

    /// Files the advised moves of `parent`, and the best `count` of the others.
    fn file(&mut self, parent: NodeId, cell: Score, count: usize) -> Result<(), Limit> {
        let room = self.moves.capacity();
        self.memory.take(
            (room - std::mem::replace(&mut self.booked_moves, room)) * size_of::<ScoredMove>(),
        )?;
        let has_more = self.moves.len() > count;
        let is_forced = self.moves.len() <= 2 && self.advised.is_empty();
        if has_more {
            self.moves.select_nth_unstable(count - 1);
            self.moves.truncate(count);
        } else {
            self.moves.sort_unstable();
        }
        let weight = self.tree.node(parent).weight;
        let advised = self.advised.drain(..).map(|candidate| Waiting {
            weight,
            candidate,
            parent,
            calls_for_more: false,
        });
        let others = self
            .moves
            .iter()
            .enumerate()
            .map(|(at, &candidate)| Waiting {
                weight: weight
                    .saturating_add(u16::from(!(self.order.is_greedy || is_forced && at == 0))),
                candidate,
                parent,
                calls_for_more: has_more && at + 1 == count,
            });
        self.open
            .extend(cell, advised.chain(others).map(Reverse), &mut self.memory)
    }
}
