//! A small exhaustive search of a position from which boxes may be taken away.
//!
//! Fewer boxes only make a position easier. So if even this search cannot finish, the position is
//! dead. Any other end proves nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashSet;
use rustc_hash::FxBuildHasher;

use super::patterns::Pattern;
use crate::bitboard::{Bitboard, Cell, Direction};
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Position};

/// How far past its allowance a search may go to finish with a position.
const SLACK: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Finding {
    Dead,
    Alive,
    Unknown,
}

/// Which boxes are taken away, and when the search is over.
pub(super) trait Relaxation<const N: usize> {
    fn mode(&self) -> PlayMode;

    /// The boxes whose moves must be tried.
    fn worth_moving(&self, node: &Pattern<N>) -> Bitboard<N>;

    /// A quick proof, after a box has arrived on `moved`.
    fn is_dead(&mut self, boxes: &Bitboard<N>, player: Cell, moved: Cell) -> bool;

    /// Takes boxes away, and adds to `effort` any work beyond a flood fill or two.
    fn relax(&mut self, node: Pattern<N>, effort: &mut u64) -> Pattern<N>;

    fn is_finished(&self, node: &Pattern<N>) -> bool;
}

#[derive(Debug)]
pub(super) struct RelaxedSearch<'a, const N: usize> {
    board: &'a Board<N>,
    nodes: Vec<Pattern<N>>,
    /// Fewest boxes first, then the least floor out of reach, then the newest.
    open: BinaryHeap<(Reverse<u32>, u32)>,
    seen: HashSet<Position<N>, FxBuildHasher>,
    /// About the number of positions looked at, in all searches so far.
    pub(super) effort: u64,
}

impl<'a, const N: usize> RelaxedSearch<'a, N> {
    pub(super) fn new(board: &'a Board<N>) -> Self {
        Self {
            board,
            nodes: Vec::new(),
            open: BinaryHeap::new(),
            seen: HashSet::default(),
            effort: 0,
        }
    }

    /// Spends about `allowance` effort at most.
    pub(super) fn run(
        &mut self,
        rules: &mut impl Relaxation<N>,
        root: Pattern<N>,
        allowance: u32,
    ) -> Finding {
        Bitboard::<N>::vectorized(
            #[inline(always)]
            || self.search(rules, root, allowance),
        )
    }

    #[inline(always)]
    fn search(
        &mut self,
        rules: &mut impl Relaxation<N>,
        root: Pattern<N>,
        allowance: u32,
    ) -> Finding {
        let (board, mode) = (self.board, rules.mode());
        if rules.is_finished(&root) {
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
            let worth = rules.worth_moving(&node);
            let movable = board.movable(mode, &node.boxes, &node.reach);
            self.effort += 2;
            for direction in Direction::ALL {
                for from in movable[direction.index()] & worth {
                    let (to, player) = board.after(mode, from, direction);
                    let boxes = node.boxes.without(from).with(to);
                    if rules.is_dead(&boxes, player, to) {
                        continue;
                    }
                    if self.effort >= end + SLACK {
                        return Finding::Unknown;
                    }
                    self.effort += 1;
                    let child = rules.relax(
                        Pattern {
                            boxes,
                            reach: board.reach(&boxes, player),
                        },
                        &mut self.effort,
                    );
                    if rules.is_finished(&child) {
                        return Finding::Alive;
                    }
                    self.offer(child);
                }
            }
        }
        Finding::Dead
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
