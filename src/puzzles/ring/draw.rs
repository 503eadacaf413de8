//! A board and its line: in box-drawing characters for the terminal, and for the report's viewer.

use serde_json::json;

use super::board::{Board, Cell, Kind};
use super::format::symbol;
use crate::bitboard::Direction;
use crate::family::{Film, Layer, Steps};

/// Indexed by [`Arms`].
const GLYPHS: [char; 16] = [
    '•', '╵', '╷', '│', '╴', '┘', '┐', '┤', '╶', '└', '┌', '├', '─', '┴', '┬', '┼',
];

/// The directions in which the line leaves a cell, a bit for each.
#[derive(Clone, Copy, Default)]
struct Arms(u8);

impl Arms {
    fn add(&mut self, direction: Direction) {
        self.0 |= 1 << direction.index();
    }

    fn has(self, direction: Direction) -> bool {
        self.0 >> direction.index() & 1 == 1
    }

    fn glyph(self) -> char {
        GLYPHS[usize::from(self.0)]
    }
}

/// Draws the link between two neighbours.
fn link(board: &Board, arms: &mut [Arms], from: Cell, to: Cell) {
    let direction = board.direction(from, to);
    arms[from].add(direction);
    arms[to].add(direction.opposite());
}

/// Each cell is two characters wide, which makes it about square. `line` may be empty.
pub(super) fn draw(board: &Board, line: &[Cell]) -> String {
    let mut arms = vec![Arms::default(); board.open.len()];
    for pair in line.windows(2) {
        link(board, &mut arms, pair[0], pair[1]);
    }
    let is_path = board.kind == Kind::Path;
    let mut text = String::new();
    for (cell, arms) in arms.iter().enumerate() {
        text.push(match symbol(board, cell) {
            '.' if is_path && line.first() == Some(&cell) => 'S',
            '.' if is_path && line.last() == Some(&cell) => 'E',
            '.' if !line.is_empty() => arms.glyph(),
            other => other,
        });
        text.push(match board.step(cell, Direction::Right) {
            None => '\n',
            Some(_) if arms.has(Direction::Right) => '─',
            Some(_) => ' ',
        });
    }
    text
}

/// `line` may be empty. `via` lists cells in order, and `walls` and `joins` list pairs of cells.
pub(super) fn film(board: &Board, line: &[Cell]) -> Film {
    let layer = Layer::new(board.width, board.height(), |row, column| {
        b"#."[usize::from(board.open[row * board.width + column])]
    });
    let walk = line.windows(2).map(|two| board.direction(two[0], two[1]));
    let first = line.first().copied().unwrap_or_default();
    Film {
        view: "ring",
        layers: vec![layer],
        setup: json!({
            "cycle": board.kind == Kind::Cycle,
            "start": board.start,
            "end": board.end,
            "via": [],
            "walls": [],
            "joins": [],
        }),
        steps: Steps::walk(first, &walk.collect::<Vec<_>>()),
    }
}
