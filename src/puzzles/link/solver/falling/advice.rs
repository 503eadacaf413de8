//! Which removals to try first under gravity.

use rand::Rng;
use smallvec::SmallVec;

use super::BATCH;
use crate::puzzles::link::board::{Cell, Pair};
use crate::puzzles::link::position::Position;

/// The spread of chance in a pair's appeal. With less, every restart plays the same game; with
/// more, the three weights below count for nothing. They were tuned on 18×8 shuffles.
const NOISE: i32 = 256;
/// For the last two of a kind, whose removal gives up no other pairing.
const LAST_PAIR: i32 = 300;
/// Against each tile that would fall, and might fall out of reach of its partner.
const FALLING_TILE: i32 = 10;
/// Against each half column from the middle, where buried tiles are the hardest to get at.
const OFF_CENTRE: i32 = 4;

fn is_last_pair(position: &Position, pair: Pair) -> bool {
    position.count(position.tile(pair[0]).kind) == 2
}

/// The last two of a kind must go together. If both top their columns, taking them now moves no
/// other tile and only opens lines, so whatever cleared the board still does.
pub(super) fn is_safe(position: &Position, pair: Pair) -> bool {
    is_last_pair(position, pair) && pair.iter().all(|&cell| position.top(cell.column) == cell)
}

fn appeal(position: &Position, pair: Pair) -> i32 {
    let drawback = |cell: Cell| {
        let above = cell.row - position.top(cell.column).row;
        let off_centre = (2 * cell.column).abs_diff(position.width() as u16 + 1);
        FALLING_TILE * i32::from(above) + OFF_CENTRE * i32::from(off_centre)
    };
    LAST_PAIR * i32::from(is_last_pair(position, pair)) - drawback(pair[0]) - drawback(pair[1])
}

/// Shuffles `pairs`; if `by_appeal`, so that the likelier ones tend to come last.
pub(super) fn arrange(
    pairs: &mut [Pair],
    position: &Position,
    by_appeal: bool,
    random: &mut impl Rng,
) {
    let scored = pairs.iter().map(|&pair| {
        let appeal = if by_appeal { appeal(position, pair) } else { 0 };
        (appeal + random.random_range(0..NOISE), pair)
    });
    let mut scored: SmallVec<[_; BATCH]> = scored.collect();
    tiny_sort::stable::sort_by_key(&mut scored, |&(score, _)| score);
    for (slot, (_, pair)) in pairs.iter_mut().zip(scored) {
        *slot = pair;
    }
}
