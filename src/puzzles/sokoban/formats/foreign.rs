//! Finds boards that are drawn in symbols which the reader has not been given.
//!
//! Their legend is never guessed. They are found only so that each gets its `invalid` row, and the
//! levels after it keep their numbers.

use std::collections::BTreeSet;
use std::ops::Range;

use super::legend::is_separator;
use super::moves::is_moves;

/// A wall above, a wall below and a row between them.
const MIN_ROWS: usize = 3;
/// A level has at least walls, a player and a box. It may have all seven kinds of cell, and one more
/// symbol for the outside.
const SYMBOL_COUNTS: Range<usize> = 3..9;
/// Narrower columns of digits without spaces between them are more likely numbers, such as years.
const MIN_PACKED_DIGITS: usize = 5;

/// The first board among `lines`, which follow each other in a file.
pub(super) fn find(lines: &[&str]) -> Option<Range<usize>> {
    (0..lines.len()).find_map(|start| {
        let pieces = lines[start].split(['|', ']']);
        let rows: Vec<_> = pieces.filter(|row| cells(row).next().is_some()).collect();
        let is_on_one_line = height(&rows) == Some(rows.len());
        let height = is_on_one_line
            .then_some(1)
            .or_else(|| height(&lines[start..]))
            .or_else(|| height(&numbered(&lines[start..])));
        Some(start..start + height?)
    })
}

/// The number that stands before a row and apart from it, as in `2 #@$.#` or `2: #@$.#`, and the row.
pub(super) fn row_number(line: &str) -> Option<(usize, &str)> {
    let (number, row) = line.trim_start().split_once([' ', '\t', ':'])?;
    Some((number.parse().ok()?, row))
}

/// The first of `lines` without their numbers, for as long as those count up from 0 or 1.
fn numbered<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let mut rows = lines.iter().map_while(|line| row_number(line)).peekable();
    let first = rows.peek().map_or(0, |&(number, _)| number.min(1));
    let counted = rows.zip(first..).take_while(|&((is, _), due)| is == due);
    counted.map(|((_, row), _)| row).collect()
}

/// Whether the rows of a board that [`find`] has found have numbers before them.
pub(super) fn is_numbered(rows: &[&str]) -> bool {
    height(rows).is_none() && numbered(rows).len() >= MIN_ROWS
}

fn cells(row: &str) -> impl DoubleEndedIterator<Item = char> {
    row.chars().filter(|&symbol| !is_separator(symbol))
}

fn symbols(rows: &[&str]) -> BTreeSet<char> {
    rows.iter().flat_map(|row| cells(row)).collect()
}

/// The number of rows of a board that starts with the first of `rows`.
fn height(rows: &[&str]) -> Option<usize> {
    if rows.len() < MIN_ROWS {
        return None;
    }
    // The top row holds walls, and perhaps the symbol of the outside.
    let top = Some(symbols(&rows[..1])).filter(|top| top.len() <= 2);
    let walled = (top.into_iter().flatten()).map(|wall| walled_height(rows, wall));
    let is_board = |&height: &usize| {
        let board = &rows[..height];
        height >= MIN_ROWS
            && SYMBOL_COUNTS.contains(&symbols(board).len())
            && !board.iter().all(|row| is_moves(row))
    };
    walled
        .chain([matrix_height(rows)])
        .filter(is_board)
        .chain(framed_height(rows))
        .max()
}

/// How many of `rows` begin and end with `wall`, down to the last that could be a bottom wall.
fn walled_height(rows: &[&str], wall: char) -> usize {
    let mut outside = None;
    let mut is_walled = |row: &str| {
        let mut is_outside = |cell: &char| *cell != wall && *outside.get_or_insert(*cell) == *cell;
        let first = cells(row).find(|cell| !is_outside(cell));
        let last = cells(row).rfind(|cell| !is_outside(cell));
        [first, last] == [Some(wall); 2]
    };
    let walled = rows.iter().take_while(|row| is_walled(row)).count();
    let is_solid = |row: &&str| cells(row).all(|cell| cell == wall || Some(cell) == outside);
    let height = rows[..walled]
        .iter()
        .rposition(is_solid)
        .map_or(0, |at| at + 1);
    if is_framed_text(&rows[..height], wall) {
        0
    } else {
        height
    }
}

/// The number of rows of a board whose outer wall is drawn with lines, as in `+--+` or `┌──┐`.
fn framed_height(rows: &[&str]) -> Option<usize> {
    let is_line = |symbol: char| matches!(symbol, '+' | '-' | '|' | '\u{2500}'..='\u{257f}');
    let is_edge =
        |row: &str| row.trim().chars().count() >= MIN_ROWS && row.trim().chars().all(is_line);
    let is_inner = |row: &&&str| {
        !is_edge(row) && row.trim().starts_with(is_line) && row.trim().ends_with(is_line)
    };
    let inside = &rows[1..=rows[1..].iter().take_while(is_inner).count()];
    let has_word = |row: &&str| {
        row.split(|symbol: char| !symbol.is_alphabetic())
            .any(|word| word.len() > 2)
    };
    let players: usize = inside.iter().map(|row| row.matches('@').count()).sum();
    let is_framed = is_edge(rows[0]) && is_edge(rows.get(inside.len() + 1)?);
    (is_framed && players == 1 && !inside.iter().any(has_word)).then_some(inside.len() + 2)
}

/// Whether `rows` are words in a frame of punctuation, with a margin inside it.
fn is_framed_text(rows: &[&str], frame: char) -> bool {
    let mut insides = rows.iter().map(|row| row.trim().trim_matches(frame));
    let has_word = |inside: &str| {
        let mut pairs = inside.chars().zip(inside.chars().skip(1));
        pairs.any(|(one, next)| one != next && one.is_alphanumeric() && next.is_alphanumeric())
    };
    !frame.is_alphanumeric()
        && insides.clone().any(has_word)
        && insides.all(|it| it.is_empty() || (it.starts_with(' ') && it.ends_with(' ')))
}

/// How many of `rows` are a rectangle of the digits 0 to 6, as an array without its outer wall is.
fn matrix_height(rows: &[&str]) -> usize {
    let width = cells(rows[0]).count();
    let is_row = |row: &&&str| {
        let is_spaced = row.split(is_separator).all(|word| word.len() <= 1);
        cells(row).all(|cell| ('0'..='6').contains(&cell))
            && cells(row).count() == width
            && width
                >= if is_spaced {
                    MIN_ROWS
                } else {
                    MIN_PACKED_DIGITS
                }
    };
    rows.iter().take_while(is_row).count()
}
