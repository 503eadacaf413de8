//! PI-corral pruning, which removes pushes and not positions.
//!
//! A corral is floor that the player cannot reach, with the boxes that fence it. Suppose that it has
//! work left in it, that every possible first push of one of its boxes goes *inward*, and that the
//! *player* can make each of them now. Every solution makes one of those pushes, and making it first
//! frees a cell outside and hinders nothing. So they alone need be tried. This keeps the fewest
//! pushes, but not the fewest moves.
//!
//! Here the push to the right can come first, whatever else is to be done.
//!
//! ```text
//! #########
//! #  @ $ .#
//! # $ #####
//! # . #
//! #####
//! ```

use crate::bitboard::{Bitboard, Direction};
use crate::puzzles::sokoban::solver::board::{Board, PlayMode};

/// The boxes worth pushing: those of the PI-corral with the fewest pushes, or else all of them.
/// `boxes` may be only some of a position's; an empty goal then does not count as work.
pub(crate) fn boxes_to_push<const N: usize>(
    board: &Board<N>,
    boxes: &Bitboard<N>,
    reach: &Bitboard<N>,
) -> Bitboard<N> {
    Bitboard::<N>::vectorized(
        #[inline(always)]
        || smallest_corral(board, boxes, reach),
    )
}

#[inline(always)]
fn smallest_corral<const N: usize>(
    board: &Board<N>,
    boxes: &Bitboard<N>,
    reach: &Bitboard<N>,
) -> Bitboard<N> {
    let hidden = board.floor - *boxes - *reach;
    if hidden.is_empty() {
        return *boxes;
    }
    // Most regions are ruled out at once, by a box of their fence that can be pushed outward.
    let lands = *reach & *board.live(PlayMode::Push);
    let [up, down, left, right] = board.movable_within(PlayMode::Push, boxes, reach, &lands);
    let outward = up | down | left | right;
    let ruled_out = hidden & board.beside(&outward);
    let mut untried = (hidden - ruled_out) & board.beside(&(*boxes & board.beside(reach)));
    if untried.is_empty() {
        return *boxes;
    }
    untried -= board.flood(ruled_out, &hidden);
    let mut work = *boxes - board.goals;
    if boxes.len() == board.layout.goals.len() {
        work |= board.goals - *boxes;
    }
    let (mut best, mut fewest) = (*boxes, usize::MAX);
    while let Some(seed) = untried.first() {
        let region = board.flood(Bitboard::of(seed), &hidden);
        untried -= region;
        if let Some((corral, pushes)) = close(board, (boxes, reach), &outward, region)
            && pushes < fewest
            && corral.intersects(&work)
        {
            (best, fewest) = (corral & *boxes, pushes);
            if fewest <= 1 {
                break;
            }
        }
    }
    best
}

/// Grows `region` by whatever stands in the way of its fence until it is a PI-corral, and counts its
/// pushes. `None` if it comes to hold one of the `escaping` boxes, which can be pushed outward.
#[inline(always)]
fn close<const N: usize>(
    board: &Board<N>,
    (boxes, reach): (&Bitboard<N>, &Bitboard<N>),
    escaping: &Bitboard<N>,
    mut region: Bitboard<N>,
) -> Option<(Bitboard<N>, usize)> {
    let mut fence = board.beside(&region) & *boxes;
    loop {
        if fence.intersects(escaping) {
            return None;
        }
        let corral = region | fence;
        let lands = *board.live(PlayMode::Push) - fence;
        let pushable =
            board.movable_within(PlayMode::Push, &fence, &(board.floor - corral), &lands);
        let (mut missing, mut pushes) = (Bitboard::EMPTY, 0);
        for direction in Direction::ALL {
            let pushable = pushable[direction.index()];
            let outward = board.shift(&pushable, direction) - corral;
            let unblocked = pushable - board.shift(&(outward - *reach), direction.opposite());
            let possible = unblocked & board.shift(reach, direction);
            missing |= (outward | board.shift(&unblocked, direction.opposite())) - *reach;
            pushes += possible.len();
        }
        if missing.is_empty() {
            return Some((corral, pushes));
        }
        fence |= missing & *boxes;
        if !missing.is_subset(boxes) {
            region |= board.flood(missing - *boxes, &(board.floor - *boxes));
            fence |= board.beside(&region) & *boxes;
        }
    }
}
