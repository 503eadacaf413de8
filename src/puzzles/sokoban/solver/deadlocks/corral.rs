//! A small search that proves a corral can never be opened.
//!
//! Taking boxes away only makes a position easier. So keep just the boxes around floor that the
//! player cannot reach, try every way to move them, and drop each as soon as it fences nothing. If no
//! line ends with all that are left on targets, the position is dead. Any other end, a spent budget
//! too, proves nothing and counts as alive.
//!
//! ```text
//! ######
//! #  $      Either box can be pushed, but only to freeze.
//! #$$
//! ```

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashSet;
use rustc_hash::FxBuildHasher;

use super::freeze::{frozen, is_freeze_deadlock};
use super::patterns::{Pattern, Patterns};
use super::pi_corral::boxes_to_push;
use crate::grid::{Bitboard, Direction};
use crate::puzzles::sokoban::solver::board::{Board, Position, Sense};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Finding {
    Dead,
    Alive,
    Unknown,
}

#[derive(Debug)]
pub(super) struct CorralSearch<'a, const N: usize> {
    board: &'a Board<N>,
    sense: Sense,
    nodes: Vec<Pattern<N>>,
    /// Fewest boxes first, then the smallest corral, then the newest.
    open: BinaryHeap<(Reverse<u32>, u32)>,
    seen: HashSet<Position<N>, FxBuildHasher>,
    /// Positions looked at, in all searches so far.
    pub(super) effort: u64,
}

impl<'a, const N: usize> CorralSearch<'a, N> {
    pub(super) fn new(board: &'a Board<N>, sense: Sense) -> Self {
        Self {
            board,
            sense,
            nodes: Vec::new(),
            open: BinaryHeap::new(),
            seen: HashSet::default(),
            effort: 0,
        }
    }

    /// Looks at no more than `allowance` positions.
    pub(super) fn run(
        &mut self,
        root: Pattern<N>,
        patterns: &mut Patterns<N>,
        allowance: u32,
    ) -> Finding {
        let (board, sense) = (self.board, self.sense);
        if self.is_finished(&root) {
            return Finding::Alive;
        }
        self.nodes.clear();
        self.open.clear();
        self.seen.clear();
        self.seen.shrink_to(allowance as usize * 4);
        self.offer(root);
        let end = self.effort + u64::from(allowance);
        while let Some((_, at)) = self.open.pop() {
            if self.effort >= end {
                return Finding::Unknown;
            }
            let Pattern { boxes, reach } = self.nodes[at as usize];
            let worth = if sense == Sense::Push {
                boxes_to_push(board, &boxes, &reach)
            } else {
                boxes
            };
            let movable = board.movable(sense, &boxes, &reach);
            self.effort += 1;
            for direction in Direction::ALL {
                for from in movable[direction.index()] & worth {
                    let (to, player) = board.after(sense, from, direction);
                    let boxes = boxes.without(from).with(to);
                    if patterns.matches(&boxes, player, to)
                        || is_freeze_deadlock(board, sense, &boxes, to)
                    {
                        continue;
                    }
                    self.effort += 1;
                    let child = self.relaxed(&boxes, &board.reach(&boxes, player));
                    if self.is_finished(&child) {
                        return Finding::Alive;
                    }
                    self.offer(child);
                }
            }
        }
        Finding::Dead
    }

    /// Keeps the boxes that fence a corral, the boxes beside those, and the frozen ones.
    fn relaxed(&self, boxes: &Bitboard<N>, reach: &Bitboard<N>) -> Pattern<N> {
        let board = self.board;
        let fence = board.beside(&(board.floor - *boxes - *reach)) & *boxes;
        if fence.is_empty() {
            return Pattern {
                boxes: fence,
                reach: board.floor,
            };
        }
        let mut kept = fence | (board.beside(&fence) & *boxes);
        if kept == *boxes {
            return Pattern {
                boxes: kept,
                reach: *reach,
            };
        }
        kept |= frozen(board, self.sense, boxes);
        Pattern {
            boxes: kept,
            reach: board.flood(*reach, &(board.floor - kept)),
        }
    }

    fn is_finished(&self, node: &Pattern<N>) -> bool {
        node.boxes.is_subset(&self.board.targets(self.sense))
            && (self.sense == Sense::Push || node.reach.contains(self.board.player))
    }

    fn offer(&mut self, node: Pattern<N>) {
        if self.seen.insert(Position::new(node.boxes, &node.reach)) {
            let hidden = (self.board.floor - node.reach).len();
            self.open.push((
                Reverse((node.boxes.len() << 16 | hidden) as u32),
                self.nodes.len() as u32,
            ));
            self.nodes.push(node);
        }
    }
}
