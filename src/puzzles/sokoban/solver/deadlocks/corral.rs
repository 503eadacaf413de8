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

use super::freeze::{frozen, is_freeze_deadlock};
use super::patterns::{Pattern, Patterns};
use super::pi_corral::boxes_to_push;
use super::relaxed::Relaxation;
use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::{Board, PlayMode};

pub(super) struct Corrals<'a, const N: usize> {
    pub(super) board: &'a Board<N>,
    pub(super) mode: PlayMode,
    pub(super) patterns: &'a mut Patterns<N>,
}

impl<const N: usize> Relaxation<N> for Corrals<'_, N> {
    fn mode(&self) -> PlayMode {
        self.mode
    }

    fn worth_moving(&self, node: &Pattern<N>) -> Bitboard<N> {
        match self.mode {
            PlayMode::Push => boxes_to_push(self.board, &node.boxes, &node.reach),
            PlayMode::Pull => node.boxes,
        }
    }

    #[inline(always)]
    fn is_dead(&mut self, boxes: &Bitboard<N>, player: Cell, moved: Cell) -> bool {
        is_freeze_deadlock(self.board, self.mode, boxes, moved)
            || self.patterns.matches(boxes, player, moved)
    }

    /// Keeps the boxes that fence a corral, the boxes beside those, and the frozen ones.
    #[inline(always)]
    fn relax(&mut self, node: Pattern<N>, _effort: &mut u64) -> Pattern<N> {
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
}
