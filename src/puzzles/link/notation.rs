//! Answers as text: `1,1-3,4 2,2-2,5`.

use std::fmt::Write;

use super::board::{Board, Pair};

pub(super) const UNREADABLE: &str = "is not written like 1,1-3,4";

pub(super) fn write(pairs: &[Pair]) -> String {
    let mut text = String::with_capacity(pairs.len() * 12);
    for &[a, b] in pairs {
        _ = write!(text, "{}-{} ", a.min(b), a.max(b));
    }
    text.pop();
    text
}

/// The rows and columns that one word names.
pub(super) fn coordinates(word: &str) -> Option<[(usize, usize); 2]> {
    let cell = |text: &str| {
        let (row, column) = text.split_once(',')?;
        Some((row.parse().ok()?, column.parse().ok()?))
    };
    let (first, second) = word.split_once('-')?;
    Some([cell(first)?, cell(second)?])
}

pub(super) fn read(word: &str, board: &Board) -> Result<Pair, &'static str> {
    let ends = coordinates(word).ok_or(UNREADABLE)?;
    match ends.map(|(row, column)| board.locate(row, column)) {
        [Some(first), Some(second)] => Ok([first, second]),
        _ => Err("names a cell off the board"),
    }
}
