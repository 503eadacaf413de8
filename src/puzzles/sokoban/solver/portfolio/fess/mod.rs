//! Feature-space search (FESS, by Yaron Shoham and Jonathan Schaeffer) over macro moves, each of
//! which takes one box as far as it likes.
//!
//! A position is filed in the cell of the best features on its path, so only progress opens a cell.
//! Within a cell the move with the fewest unadvised moves behind it is played first.

mod advisors;
mod appraiser;
mod frontier;
mod mover;
mod novelty;
mod plan;
mod score;
mod sinks;
mod terrain;
mod tree;

pub(super) use novelty::Novelty;
pub(super) use plan::Plan;
pub(super) use score::{Compass, Feature};
pub(super) use sinks::{Sinks, Supply};
pub(super) use terrain::Terrain;

use self::advisors::Council;
use self::appraiser::Appraiser;
use self::frontier::{Candidate, Frontier, Waiting};
use self::mover::Mover;
use self::novelty::Novelties;
use self::score::Score;
use self::tree::{Node, NodeId, Tree};
use super::memo::Link;
use super::worker::{End, FLOOD, Worker};
use crate::bitboard::Bitboard;
use crate::puzzles::sokoban::solver::board::{PlayMode, Position};
use crate::search::{Account, Limit};

/// The unadvised moves that a new position files. Few positions ever need more, and listing them
/// again is cheaper than keeping hundreds for each.
const FIRST_BATCH: usize = 4;
const LATER_BATCH: usize = 32;
/// How many dead or known moves a cell may offer before its turn is over.
const TRIES_A_TURN: usize = 16;

/// What a search is after.
pub(super) enum Aim<'a, const N: usize> {
    /// Good features, wherever they lead.
    Features,
    /// The stages of a plan, in order.
    Plan(Plan<'a, N>),
    /// An empty board, from which boxes vanish at the sinks.
    Sinks(Sinks<N>),
}

pub(super) struct Fess<'a, const N: usize> {
    compass: Compass,
    mover: Mover<'a, N>,
    tree: Tree<'a, N>,
    frontier: Frontier,
    novelties: Novelties,
    /// Each node that was the best so far when it was added.
    records: Vec<(Score, NodeId)>,
    moves: Vec<Candidate>,
    advised: Vec<Candidate>,
    memory: Account<'a>,
}

impl<'a, const N: usize> Fess<'a, N> {
    pub(super) fn new(
        worker: &mut Worker<'a, N>,
        mode: PlayMode,
        compass: Compass,
        aim: Aim<'a, N>,
        seed: u64,
    ) -> Result<Self, End<N>> {
        let shared = worker.shared;
        let (plan, sinks) = match aim {
            Aim::Features => (None, None),
            Aim::Plan(plan) => (Some(plan), None),
            Aim::Sinks(sinks) => (None, Some(sinks)),
        };
        let appraiser = Appraiser::new(worker, mode, &compass, plan, seed)?;
        let mut memory = shared.budget.account();
        let mut search = Self {
            compass,
            mover: Mover {
                mode,
                appraiser,
                sinks,
                seed,
            },
            tree: Tree::new(shared.budget),
            frontier: Frontier::default(),
            novelties: Novelties::new(compass.novelty, &mut memory)?,
            records: Vec::new(),
            moves: Vec::new(),
            advised: Vec::new(),
            memory,
        };
        for &position in shared.roots(mode) {
            search.tree.is_new(&position)?;
            search.open(
                worker,
                Node {
                    position,
                    parent: NodeId::NONE,
                    weight: 0,
                    sink: None,
                },
                None,
            )?;
        }
        Ok(search)
    }

    /// Gives one cell its turn. `false` when no move is left, or no box.
    pub(super) fn advance(&mut self, worker: &mut Worker<'a, N>) -> Result<bool, End<N>> {
        let Some(cell) = self.frontier.next_cell() else {
            return Ok(false);
        };
        let (board, mode) = (worker.shared.board, self.mover.mode);
        for _ in 0..TRIES_A_TURN {
            let Some(waiting) = self.frontier.take(cell, &mut self.memory) else {
                break;
            };
            let Waiting {
                candidate,
                parent,
                weight,
                calls_for_more,
            } = waiting;
            worker.charge(2);
            if self.tree.is_dead(parent) {
                continue;
            }
            if calls_for_more {
                self.mover
                    .list(worker, (&self.tree, parent), &mut self.moves)?;
                self.moves.retain(|other| *other > candidate);
                self.file(parent, cell, LATER_BATCH)?;
            }
            let (origin, Candidate { step, vanishes, .. }) =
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
                worker.arrive(
                    mode,
                    &position,
                    Link {
                        from: step.from,
                        to: step.to,
                        player: origin.player,
                    },
                    false,
                )?;
            }
            let sink = vanishes.then_some(step.to);
            self.open(
                worker,
                Node {
                    position,
                    parent,
                    weight,
                    sink,
                },
                Some(cell),
            )?;
            self.tree.review(worker, mode, parent)?;
            while self
                .records
                .pop_if(|(_, id)| self.tree.is_dead(*id))
                .is_some()
            {}
            return Ok(!boxes.is_empty());
        }
        Ok(true)
    }

    /// The boxes of the best position found, and of all before it.
    pub(super) fn best_trail(&self) -> Vec<Bitboard<N>> {
        self.records
            .last()
            .map_or(Vec::new(), |&(_, id)| self.tree.trail(id))
    }

    /// Adds a node whose parent is filed in `parents_cell`, and files its moves.
    fn open(
        &mut self,
        worker: &mut Worker<'a, N>,
        node: Node<N>,
        parents_cell: Option<Score>,
    ) -> Result<(), End<N>> {
        let id = self.tree.add(node)?;
        let Some(score) = self.mover.list(worker, (&self.tree, id), &mut self.moves)? else {
            return Ok(());
        };
        if self.records.last().is_none_or(|&(best, _)| score < best) {
            self.records.push((score, id));
        }
        let scale = &self.mover.appraiser.scale;
        let cell = parents_cell.into_iter().fold(scale.cell(score), Score::min);
        let mut council = Council {
            worker,
            mode: self.mover.mode,
            boxes: node.position.boxes,
            moves: &mut self.moves,
            advised: &mut self.advised,
        };
        for &feature in self.compass.advisors {
            council.improve(scale, score, feature);
        }
        if council.explore(&mut self.novelties, cell) {
            self.tree.forgive(id);
        }
        Ok(self.file(id, cell, FIRST_BATCH)?)
    }

    /// Files the advised moves of `parent`, and the best `count` of the others.
    fn file(&mut self, parent: NodeId, cell: Score, count: usize) -> Result<(), Limit> {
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
                    .saturating_add(u16::from(!(self.compass.is_greedy || is_forced && at == 0))),
                candidate,
                parent,
                calls_for_more: has_more && at + 1 == count,
            });
        self.frontier
            .file(cell, advised.chain(others), &mut self.memory)
    }
}
