//! Simple Loop boards as puzz.link writes them in an address (`parser.js` and `Boot.js` of pzprjs).
//!
//! After the `?` come any settings such as `type=editor&`, and then one of two forms:
//!
//! - `simpleloop/WIDTH/HEIGHT/DIGITS`. The name may end in `_edit` or `_play`, and a variant `v:...`
//!   and flags may stand before the width.
//! - `pzprv3/simpleloop/HEIGHT/WIDTH/ROW/ROW/...`, a saved file with a `/` for each line break, as
//!   "Duplicate the board" makes it. The player's own lines follow the rows, and are no clues.

use crate::puzzles::ring::board::{Board, Kind, MAX_SIDE};

/// The cells in one base-32 digit.
const CELLS_PER_DIGIT: usize = 5;

/// Whether `text` is meant as an address, and not as a row that has `/` among its symbols.
pub(super) fn is_one(text: &str) -> bool {
    let mut letters = text.as_bytes().windows(3);
    text.contains('/')
        && text.contains(|c: char| c.is_ascii_digit() || c == '?')
        && letters.any(|three| three.iter().all(u8::is_ascii_alphabetic) && three[0] != three[1])
}

pub(super) fn parse(address: &str) -> Result<Board, String> {
    // Sites add a fragment or settings of their own to the addresses that they pass on.
    let query = address.split_once('?').map_or(address, |(_, query)| query);
    let query = query.split('#').next().unwrap_or(query);
    let query = query.split('&').find(|part| part.contains('/'));
    let query = query.unwrap_or_default().trim_end_matches(['=', '>', ')']);
    let mut parts = query.split('/').peekable();
    let is_file = parts.next_if(|part| part.starts_with("pzprv")).is_some();
    let genre = parts.next().unwrap_or_default().to_ascii_lowercase();
    if !["simpleloop", "simpleloop_edit", "simpleloop_play"].contains(&genre.as_str()) {
        return Err(format!(
            "an address reads simpleloop/WIDTH/HEIGHT/CELLS; this one is for `{genre:.40}`"
        ));
    }
    parts.next_if(|part| part.starts_with("v:"));
    parts.next_if(|part| part.starts_with(|c: char| c.is_ascii_alphabetic()));
    let mut side = |what: &str| {
        let side = parts.next().and_then(|part| part.parse().ok());
        side.filter(|side| (1..=MAX_SIDE).contains(side))
            .ok_or_else(|| format!("the address's {what} must be from 1 to {MAX_SIDE}"))
    };
    if is_file {
        let (height, width) = (side("height")?, side("width")?);
        read_rows(Board::full(Kind::Cycle, width, height), parts)
    } else {
        let board = Board::full(Kind::Cycle, side("width")?, side("height")?);
        read_digits(board, parts.next().unwrap_or_default())
    }
}

/// Each digit is five cells, the first in its highest bit, with 1 for a hole.
fn read_digits(mut board: Board, digits: &str) -> Result<Board, String> {
    let (found, needed) = (
        digits.chars().count(),
        board.open.len().div_ceil(CELLS_PER_DIGIT),
    );
    if found != 0 && found != needed {
        return Err(format!(
            "the address has {found} digits but a board of its size has {needed}"
        ));
    }
    for (cells, digit) in board.open.chunks_mut(CELLS_PER_DIGIT).zip(digits.chars()) {
        let holes = digit
            .to_digit(32)
            .ok_or_else(|| format!("{digit:?} in the address is no base-32 digit"))?;
        for (at, open) in cells.iter_mut().enumerate() {
            *open = holes >> (CELLS_PER_DIGIT - 1 - at) & 1 == 0;
        }
    }
    Ok(board)
}

/// A row has `.` for an open cell and `*` for a hole, with spaces, mostly escaped, between them.
fn read_rows<'a>(
    mut board: Board,
    mut rows: impl Iterator<Item = &'a str>,
) -> Result<Board, String> {
    let width = board.width;
    for (number, open) in (1..).zip(board.open.chunks_mut(width)) {
        let row = rows.next().unwrap_or_default().replace("%20", "");
        let row = row.replace([' ', '_'], "");
        if row.len() != width || !row.bytes().all(|cell| b".*".contains(&cell)) {
            return Err(format!(
                "row {number} of the address is not {width} cells, each `.` or `*`"
            ));
        }
        for (open, cell) in open.iter_mut().zip(row.bytes()) {
            *open = cell == b'.';
        }
    }
    Ok(board)
}

/// The address of a cycle that has no clues, as a line.
pub(crate) fn print(board: &Board) -> String {
    let digit = |cells: &[bool]| {
        let bits = (cells.iter().enumerate())
            .map(|(at, &open)| u32::from(!open) << (CELLS_PER_DIGIT - 1 - at));
        char::from_digit(bits.sum(), 32).expect("five bits")
    };
    let digits: String = board.open.chunks(CELLS_PER_DIGIT).map(digit).collect();
    let (width, height) = (board.width, board.height());
    format!("https://puzz.link/p?simpleloop/{width}/{height}/{digits}\n")
}
