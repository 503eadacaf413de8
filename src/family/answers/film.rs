//! An instance and an answer to it, as the report's viewer needs them. A film holds the board and
//! the steps, never frames: the script of the same name under `report/page/views/` replays them.

use std::fmt::Write;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use crate::bitboard::Direction;

/// A layer is scaled down until it has at most this many squares a side, which is about a screen...
const LAYER_SIDE: usize = 1024;
/// ...and takes at most this much of the page.
const LAYER_BYTES: usize = 250_000;
/// The symbol of a wall, which a scaled-down square shows if it has enough to cross the square.
const WALL: u8 = b'#';
/// The digits of a packed walk, each of which holds three steps.
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/// What the page needs to draw an instance of a built-in family, and to play an answer on it.
#[derive(Clone, Debug, PartialEq)]
pub struct Film {
    /// The script that draws it.
    pub(crate) view: &'static str,
    /// Kept apart from `setup`, so that the page stores a map once for all of its queries.
    pub(crate) layers: Vec<Layer>,
    /// Whatever else the script needs to draw the start.
    pub(crate) setup: Value,
    pub(crate) steps: Steps,
}

/// An answer, in the form that its script reads.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Steps {
    pub(crate) length: usize,
    pub(crate) data: Value,
}

impl Steps {
    /// One item of `data` for each step.
    pub(crate) fn list(items: Vec<Value>) -> Self {
        Self {
            length: items.len(),
            data: items.into(),
        }
    }

    /// Steps between neighbouring cells, from the cell numbered `first`. Three steps go into a
    /// character, two bits each, the earliest in the lowest bits.
    pub(crate) fn walk(first: usize, directions: &[Direction]) -> Self {
        let digit = |three: &[Direction]| {
            let bits = (three.iter().rev()).fold(0, |bits, step| bits << 2 | step.index());
            char::from(DIGITS[bits])
        };
        Self {
            length: directions.len(),
            data: json!([first, directions.chunks(3).map(digit).collect::<String>()]),
        }
    }
}

/// A rectangle of cells, each shown by a symbol.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Layer {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// Each square of `squares` stands for `scale` × `scale` cells.
    pub(crate) scale: usize,
    /// Row by row. A number after a symbol says how many squares in a row have it.
    pub(crate) squares: Arc<str>,
}

impl Layer {
    /// `symbol` gives an ASCII character other than a digit for each row and column, from 0.
    pub(crate) fn new(width: usize, height: usize, symbol: impl Fn(usize, usize) -> u8) -> Self {
        let mut scale = width.max(height).div_ceil(LAYER_SIDE).max(1);
        loop {
            let corners = (0..height).step_by(scale).flat_map(|top| {
                let lefts = (0..width).step_by(scale);
                lefts.map(move |left| (top, left))
            });
            let shown = |(top, left): (usize, usize)| {
                let (rows, columns) = (top..height.min(top + scale), left..width.min(left + scale));
                let across = rows.len().min(columns.len());
                let cells = rows.flat_map(|row| columns.clone().map(move |column| (row, column)));
                let (mut walls, mut other) = (0, WALL);
                for (row, column) in cells {
                    match symbol(row, column) {
                        WALL if walls + 1 == across => return WALL,
                        WALL => walls += 1,
                        found => other = found,
                    }
                }
                other
            };
            let squares = run_lengths(&corners.map(shown).collect::<Vec<_>>());
            if squares.len() <= LAYER_BYTES {
                return Self {
                    width,
                    height,
                    scale,
                    squares: squares.into(),
                };
            }
            scale += scale.div_ceil(2);
        }
    }
}

fn run_lengths(symbols: &[u8]) -> String {
    let mut text = String::new();
    for alike in symbols.chunk_by(u8::eq) {
        debug_assert!(alike[0].is_ascii() && !alike[0].is_ascii_digit());
        text.push(alike[0].into());
        if alike.len() > 1 {
            _ = write!(text, "{}", alike.len());
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_is_packed_three_steps_to_a_character() {
        use Direction::{Down, Left, Right, Up};
        let steps = Steps::walk(7, &[Down, Up, Up, Right, Right, Right, Left]);
        assert_eq!((steps.length, steps.data), (7, json!([7, "B_C"])));
    }

    #[test]
    fn a_scaled_layer_keeps_a_wall_that_is_one_cell_thick() {
        let layer = Layer::new(6 * LAYER_SIDE, 6, |_, column| {
            b".#"[usize::from(column == 11)]
        });
        assert_eq!((layer.scale, &*layer.squares), (6, ".#.1022"));
    }

    #[test]
    fn a_layer_is_whole_and_is_scaled_down_only_when_it_is_too_large() {
        let halves = |width| Layer::new(width, 2, |_, column| b"#."[2 * column / width]);
        assert_eq!((halves(6).scale, &*halves(6).squares), (1, "#3.3#3.3"));
        let wide = halves(2 * LAYER_SIDE);
        assert_eq!((wide.scale, &*wide.squares), (2, "#512.512"));
        let chequered = Layer::new(501, 501, |row, column| b"#."[(row + column) % 2]);
        assert!(chequered.scale == 2 && chequered.squares.len() <= LAYER_BYTES);
    }
}
