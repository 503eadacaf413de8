//! Boxes that can never move again.
//!
//! Take away every box that could move if the player could stand anywhere, and repeat. Each box that
//! is left is held by walls, dead squares and others that are left, so none of them can be the
//! first to move. If one is off its target, the position is dead.
//!
//! Here each box holds the other against the wall.
//!
//! ```text
//! #######
//! # $$..#
//! #@    #
//! #######
//! ```

use crate::bitboard::{Bitboard, Cell, Direction};
use crate::puzzles::sokoban::solver::board::{Board, PlayMode};

/// The boxes that stay where they are in every solution.
#[inline]
pub(crate) fn frozen<const N: usize>(
    board: &Board<N>,
    mode: PlayMode,
    boxes: &Bitboard<N>,
) -> Bitboard<N> {
    frozen_beside(board, mode, *boxes, &Bitboard::EMPTY, board.live(mode))
}

/// The boxes that stay put when `fixed` are walls and a box may move only onto `live`.
#[inline]
pub(super) fn frozen_beside<const N: usize>(
    board: &Board<N>,
    mode: PlayMode,
    mut boxes: Bitboard<N>,
    fixed: &Bitboard<N>,
    live: &Bitboard<N>,
) -> Bitboard<N> {
    Bitboard::<N>::vectorized(
        #[inline(always)]
        move || loop {
            let free = board.floor - boxes - *fixed;
            let [up, down, left, right] =
                board.movable_within(mode, &boxes, &free, &(free & *live));
            let loose = up | down | left | right;
            boxes -= loose;
            if loose.is_empty() || boxes.is_empty() {
                return boxes;
            }
        },
    )
}

/// Whether the box on `cell` has no free move as things stand. Otherwise its arrival froze nothing.
#[inline]
pub(crate) fn is_held<const N: usize>(
    board: &Board<N>,
    mode: PlayMode,
    boxes: &Bitboard<N>,
    cell: Cell,
) -> bool {
    let is_open = |cells: &Bitboard<N>, cell: Cell| cells.contains(cell) & !boxes.contains(cell);
    !Direction::ALL.into_iter().fold(false, |loose, direction| {
        let to = board.step(cell, direction);
        let stand = match mode {
            PlayMode::Push => board.step(cell, direction.opposite()),
            PlayMode::Pull => board.step(to, direction),
        };
        loose | (is_open(board.live(mode), to) & is_open(&board.floor, stand))
    })
}

/// Whether the box that has just arrived on `moved` froze some box off its target.
#[inline]
pub(crate) fn is_freeze_deadlock<const N: usize>(
    board: &Board<N>,
    mode: PlayMode,
    boxes: &Bitboard<N>,
    moved: Cell,
) -> bool {
    is_held(board, mode, boxes, moved)
        && !frozen(board, mode, boxes).is_subset(&board.targets(mode))
}
