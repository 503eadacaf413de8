//! What all the threads of the [search](super::search) in one mode share: its open list and its positions.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::SharedTables;
use super::open_moves::{OpenMove, OpenMoves};
use super::packing::Packing;
use super::potential::{Potential, roots};
use super::relaxation::RelaxedLevel;
use super::sharded_table::ShardedTable;
use crate::bitboard::Bitboard;
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Position, Push, Router, WALL};
use crate::puzzles::sokoban::solver::bounds::distances::Distances;
use crate::puzzles::sokoban::solver::bounds::matching::Matcher;
use crate::search::Limit;

/// The parent of a root.
pub(super) const ROOT: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) parent: u32,
    pub(super) pushes: u32,
}

pub(super) struct SharedSearch<'a, const N: usize> {
    pub(super) potential: &'a Potential<'a, N>,
    pub(super) distances: Distances<'a>,
    pub(super) relaxed: Arc<RelaxedLevel<'a, N>>,
    pub(super) packing: Packing<'a, N>,
    pub(super) open: Mutex<OpenMoves<'a>>,
    pub(super) nodes: ShardedTable<'a, Position<N>, Node>,
    /// Of the positions expanded lately, one with the most boxes packed: that count, and then its number.
    pub(super) furthest: AtomicU64,
}

impl<'a, const N: usize> SharedSearch<'a, N> {
    pub(super) fn new(tables: &'a SharedTables<'a, N>, mode: PlayMode) -> Result<Self, Limit> {
        let (board, budget) = (tables.board(), tables.budget);
        let [potential, opposite] =
            [mode, mode.reversed()].map(|mode| &tables.potentials[mode as usize]);
        let distances = Distances::new(board, mode, &board.targets(mode), budget)?;
        let bound = Matcher::new(&distances).load(&distances, &board.targets(mode.reversed()));
        let mut open = OpenMoves::new(bound.unwrap_or(0), budget);
        let players = roots(board, mode)
            .into_iter()
            .filter_map(|root| root.first());
        for player in players.filter(|_| bound.is_some()) {
            let root = OpenMove {
                priority: 0,
                parent: ROOT,
                pushes: 0,
                packed: 0,
                from: WALL,
                to: WALL,
                player,
            };
            open.offer(root, 0)?;
        }
        Ok(Self {
            potential,
            distances,
            relaxed: Arc::new(RelaxedLevel::new(potential.clone(), budget)),
            packing: Packing::new(opposite, budget),
            open: Mutex::new(open),
            nodes: ShardedTable::new(budget),
            furthest: AtomicU64::new(0),
        })
    }

    pub(super) fn lower_bound(&self) -> u32 {
        self.open.lock().lower_bound()
    }

    fn node(&self, number: u32) -> Option<(Position<N>, Node)> {
        (number != ROOT).then(|| self.nodes.get(number))
    }

    pub(super) fn boxes_of(&self, next: &OpenMove) -> Bitboard<N> {
        match self.node(next.parent) {
            Some((parent, _)) => parent.boxes.without(next.from).with(next.to),
            None => (self.potential.board).targets(self.potential.mode.reversed()),
        }
    }

    /// The pushes between the root and the position that has come furthest since the last call, in the
    /// order of a solution. There may be none.
    pub(super) fn take_line(&self) -> Vec<Push> {
        match self.furthest.swap(0, Relaxed) {
            0 => Vec::new(),
            furthest => self.pushes(None, furthest as u32),
        }
    }

    pub(super) fn solution(&self, last: OpenMove) -> Vec<Push> {
        let (boxes, player) = (self.boxes_of(&last), last.player);
        self.pushes(Some(Position { boxes, player }), last.parent)
    }

    /// The pushes between the root and node `number`, and on to `last` if there is one.
    fn pushes(&self, last: Option<Position<N>>, number: u32) -> Vec<Push> {
        let board = self.potential.board;
        let nodes = std::iter::successors(self.node(number), |(_, node)| self.node(node.parent));
        let mut positions = Vec::from_iter(last.into_iter().chain(nodes.map(|found| found.0)));
        if self.potential.mode == PlayMode::Push {
            positions.reverse();
        }
        pushes_through(board, &positions)
    }
}

/// The pushes that lead through `positions`, of which each has moved one box of the one before.
pub(super) fn pushes_through<const N: usize>(
    board: &Board<N>,
    positions: &[Position<N>],
) -> Vec<Push> {
    let mut router = Router::new(board);
    let legs = positions.windows(2).map(|pair| {
        let [before, after] = [0, 1].map(|at| board.reach(&pair[at].boxes, pair[at].player));
        let ends = (pair[0].boxes - pair[1].boxes)
            .first()
            .zip((pair[1].boxes - pair[0].boxes).first());
        ends.and_then(|ends| router.pushes(&pair[0].boxes, &before, ends, &after))
            .expect("a move that was made")
    });
    legs.flatten().collect()
}
