//! Corrals that can never be opened.
//!
//! Taking boxes away only makes a position easier. So keep just the boxes around floor that the
//! player cannot reach, try every way to move them, and drop each as soon as it fences nothing. If no
//! line ends with all that are left on targets, the position is dead.
//!
//! Here each box can be pushed, but only into the corner that they fence, where it is lost.
//!
//! ```text
//! ########
//! #  $  .#
//! #$$    #
//! #   @  #
//! #. .   #
//! ########
//! ```

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashSet;
use rustc_hash::FxBuildHasher;

use super::freeze::{frozen, is_freeze_deadlock};
use super::patterns::{Pattern, Patterns};
use super::pi_corral::boxes_to_push;
use crate::bitboard::{Bitboard, Direction};
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Position};

/// How far past its allowance a search may go to finish with a position.
const SLACK: u64 = 256;

/// Only `Dead` proves anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Finding {
    Dead,
    Alive,
    Unknown,
}

#[derive(Debug)]
pub(super) struct CorralSearch<'a, const N: usize> {
    board: &'a Board<N>,
    mode: PlayMode,
    nodes: Vec<Pattern<N>>,
    /// Fewest boxes first, then the least floor out of reach, then the newest.
    open: BinaryHeap<(Reverse<u32>, u32)>,
    seen: HashSet<Position<N>, FxBuildHasher>,
    /// About the number of positions looked at, in all searches so far.
    pub(super) effort: u64,
}

impl<'a, const N: usize> CorralSearch<'a, N> {
    pub(super) fn new(board: &'a Board<N>, mode: PlayMode) -> Self {
        Self {
            board,
            mode,
            nodes: Vec::new(),
            open: BinaryHeap::new(),
            seen: HashSet::default(),
            effort: 0,
        }
    }

    /// Spends about `allowance` effort at most. `known` are dead already.
    pub(super) fn run(
        &mut self,
        root: Pattern<N>,
        known: &mut Patterns<N>,
        allowance: u32,
    ) -> Finding {
        Bitboard::<N>::vectorized(
            #[inline(always)]
            || self.search(root, known, allowance),
        )
    }

    #[inline(always)]
    fn search(&mut self, root: Pattern<N>, known: &mut Patterns<N>, allowance: u32) -> Finding {
        let (board, mode) = (self.board, self.mode);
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
            let node = self.nodes[at as usize];
            let worth = match mode {
                PlayMode::Push => boxes_to_push(board, &node.boxes, &node.reach),
                PlayMode::Pull => node.boxes,
            };
            let movable = board.movable(mode, &node.boxes, &node.reach);
            self.effort += 2;
            for direction in Direction::ALL {
                for from in movable[direction.index()] & worth {
                    let (to, player) = board.after(mode, from, direction);
                    let boxes = node.boxes.without(from).with(to);
                    if is_freeze_deadlock(board, mode, &boxes, to)
                        || known.matches(&boxes, player, to)
                    {
                        continue;
                    }
                    if self.effort >= end + SLACK {
                        return Finding::Unknown;
                    }
                    self.effort += 1;
                    let reach = board.reach(&boxes, player);
                    let child = self.fence_of(Pattern { boxes, reach });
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
    #[inline(always)]
    fn fence_of(&self, node: Pattern<N>) -> Pattern<N> {
        let board = self.board;
        let fence = board.beside(&(board.floor - node.boxes - node.reach)) & node.boxes;
        if fence.is_empty() {
            return Pattern {
                boxes: fence,
                reach: board.floor,
            };
        }
        let kept = fence | (board.beside(&fence) & node.boxes);
        if kept == node.boxes {
            return node;
        }
        Pattern::new(
            board,
            kept | frozen(board, self.mode, &node.boxes),
            &node.reach,
        )
    }

    #[inline(always)]
    fn is_finished(&self, node: &Pattern<N>) -> bool {
        node.boxes.is_subset(&self.board.targets(self.mode))
            && (self.mode == PlayMode::Push || node.reach.contains(self.board.player))
    }

    #[inline(always)]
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
