//! Replays the blank's steps.

use super::board::{Board, Tile, blank};
use crate::family::Sizes;

pub(super) fn verify(board: &Board, answer: &str) -> Result<Sizes, String> {
    let mut moves = 0;
    if replay(board, answer, |_, _, _| moves += 1)? != board.goal {
        return Err("the tiles do not end as in the goal".to_owned());
    }
    Ok(Sizes {
        moves: Some(moves),
        ..Sizes::default()
    })
}

/// Shows `watch` each step, the tiles after it and the two cells that it changed, and returns the
/// tiles at the end.
pub(super) fn replay(
    board: &Board,
    answer: &str,
    mut watch: impl FnMut(char, &[Tile], [usize; 2]),
) -> Result<Vec<Tile>, String> {
    let (mut tiles, width) = (board.start.clone(), board.shape.width);
    let mut from = blank(&tiles);
    for (number, step) in (1u64..).zip(answer.chars().filter(|step| !step.is_whitespace())) {
        let to = match step.to_ascii_uppercase() {
            'U' => from.checked_sub(width),
            'D' => Some(from + width).filter(|&to| to < tiles.len()),
            'L' => (!from.is_multiple_of(width)).then(|| from - 1),
            'R' => Some(from + 1).filter(|to| to % width > 0),
            _ => return Err(format!("step {number}: {step:?} is not one of UDLR")),
        };
        let to = to.ok_or_else(|| format!("step {number} takes the blank off the board"))?;
        tiles.swap(from, to);
        watch(step, &tiles, [from, to]);
        from = to;
    }
    Ok(tiles)
}
