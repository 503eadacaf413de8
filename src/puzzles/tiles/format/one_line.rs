//! A board on one line, and lists of them such as Korf's, with a number before each board and
//! results after it.

use super::super::board::{Shape, Tile};
use super::rectangle;
use super::tokens::{fields, row_texts, run_together, tile, tile_fields};
use crate::family::{InputError, Line};

/// The most fields after a board: an estimate, a length, and a count of nodes with commas in it.
const MAX_RESULTS: usize = 6;

type Start = Result<(Shape, Vec<Tile>), InputError>;

/// The board that is all of `line`. It has the rows that the line marks, or else is `width` wide,
/// or else is a square if it can be, and a single row if not.
pub(super) fn board(line: &Line, width: Option<usize>) -> Start {
    let rows: Vec<_> = row_texts(&line.text).into_iter().map(tile_fields).collect();
    match &rows[..] {
        [all] => shaped(line, all, width),
        _ => rectangle(&Vec::from_iter(rows.into_iter().map(|row| (line, row)))),
    }
}

fn shaped(line: &Line, tiles: &[&str], width: Option<usize>) -> Start {
    if tiles.is_empty() {
        return Err(line.error("there are no tiles on this line"));
    }
    let width = width.or(side(tiles.len())).unwrap_or(tiles.len());
    rectangle(&Vec::from_iter(
        tiles.chunks(width).map(|row| (line, row.to_vec())),
    ))
}

fn side(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|side| side * side == cells)
}

/// Whether `tiles` holds each number below its length once.
fn is_arrangement(tiles: &[&str]) -> bool {
    let mut used = vec![false; tiles.len()];
    tiles.iter().all(|field| {
        let slot = tile(field).and_then(|tile| used.get_mut(usize::from(tile)));
        slot.is_some_and(|slot| !std::mem::replace(slot, true))
    })
}

/// The square board with which `fields` begin, if what follows it can be results.
fn leading_square<'a>(fields: &[&'a str]) -> Option<Vec<&'a str>> {
    let packed = run_together(fields.first()?).filter(|tiles| tiles.len() >= 9);
    let side = fields.len().isqrt();
    let most_results = if side > 3 { MAX_RESULTS } else { 2 };
    let fits = side > 2 && fields.len() - side * side <= most_results;
    let tiles = packed.or_else(|| fits.then(|| fields[..side * side].to_vec()))?;
    is_arrangement(&tiles).then_some(tiles)
}

/// The square board on `line` if the line has no number first, and the board if it has one.
fn readings(line: &Line) -> [Option<Vec<&str>>; 2] {
    let fields: Vec<_> = fields(&line.text).collect();
    [0, 1].map(|skipped| leading_square(fields.get(skipped..)?))
}

/// Whether `line` is a whole board and nothing else.
pub(super) fn is_board(line: &Line) -> bool {
    board(line, None).is_ok_and(|(shape, _)| shape.cells() >= 4)
}

/// Whether `line` is a number and a square board. Korf's 16th instance would also pass for a row of
/// 17 tiles.
pub(super) fn is_numbered(line: &Line) -> bool {
    let [_, numbered] = readings(line);
    numbered.is_some_and(|tiles| fields(&line.text).count() == tiles.len() + 1)
}

/// Whether `rows` are a list, of which a few lines may be damaged.
pub(super) fn is_list(rows: &[Line]) -> bool {
    let holds_board = |line: &&Line| is_board(line) || readings(line).iter().any(Option::is_some);
    let boards = rows.iter().filter(holds_board).count();
    // The first row of a damaged board may well be 0 to 3, but hardly 0 to 8.
    let has_large_board = || {
        rows.iter()
            .any(|line| readings(line).iter().any(Option::is_some))
    };
    boards > 0 && (boards == rows.len() || (2 * boards >= rows.len() && has_large_board()))
}

/// Whether the lines of a list start with a number of their own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Numbering {
    Numbered,
    Bare,
}

impl Numbering {
    /// One line may read both ways, so the lines that read only one way decide.
    pub(super) fn of(rows: &[Line]) -> Self {
        let vote = |line: &Line| match readings(line) {
            [None, Some(_)] => 1,
            [Some(_), Some(_)] => 0,
            [Some(_), None] => -1,
            [None, None] => -i64::from(is_board(line)),
        };
        if rows.iter().map(vote).sum::<i64>() >= 0 {
            Self::Numbered
        } else {
            Self::Bare
        }
    }

    /// The number of `line`, if it has one, and its board.
    pub(super) fn board(self, line: &Line, width: Option<usize>) -> (Option<&str>, Start) {
        let [bare, numbered] = readings(line);
        if self == Self::Numbered {
            let mut words = fields(&line.text);
            let number = words.next().map(|word| word.trim_end_matches(['.', ':']));
            let tiles = numbered.unwrap_or_else(|| words.collect());
            return (number, listed(line, shaped(line, &tiles, width), width));
        }
        let start = match (board(line, width), bare) {
            (Err(_), Some(tiles)) => shaped(line, &tiles, width),
            // A result of 16 after 16 tiles would pass for a row of 17.
            (Ok((shape, _)), Some(tiles)) if shape.height == 1 && width.is_none() => {
                shaped(line, &tiles, width)
            }
            (whole, _) => whole,
        };
        (None, listed(line, start, width))
    }
}

/// Refuses a single row in a list, where it is a rectangle of unknown shape or has lost a tile.
fn listed(line: &Line, start: Start, width: Option<usize>) -> Start {
    match start? {
        (shape, _) if shape.height == 1 && width.is_none() => Err(line.error(format_args!(
            "{} tiles make no square; put `width:` above the list, or `/` between the rows",
            shape.width
        ))),
        start => Ok(start),
    }
}
