//! A board and its line in box-drawing characters, for the terminal and the viewer.

use super::board::{Board, Cell, Kind};
use super::format::symbol;
use crate::bitboard::Direction;
use crate::family::{Film, Frame, Look, Tile};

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

/// Draws the link between two neighbours, and returns its direction.
fn link(board: &Board, arms: &mut [Arms], from: Cell, to: Cell) -> Direction {
    let direction = board.direction(from, to);
    arms[from].add(direction);
    arms[to].add(direction.opposite());
    direction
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

pub(super) fn film(board: &Board, line: &[Cell]) -> Film {
    let tile = |look, glyph: char| Tile {
        look,
        text: glyph.to_string(),
    };
    let tiles = (0..board.open.len()).map(|cell| match symbol(board, cell) {
        _ if cell == line[0] => tile(Look::Actor, 'S'),
        '#' => Look::Wall.into(),
        '.' => Look::Floor.into(),
        mark => tile(Look::Goal, mark),
    });
    let mut arms = vec![Arms::default(); board.open.len()];
    let frames = line.windows(2).map(|pair| Frame {
        label: link(board, &mut arms, pair[0], pair[1]).letter().into(),
        changes: [(pair[0], Look::Trail), (pair[1], Look::Actor)]
            .map(|(cell, look)| (cell, tile(look, arms[cell].glyph())))
            .into(),
    });
    Film {
        width: board.width,
        tiles: tiles.collect(),
        frames: frames.collect(),
    }
}
