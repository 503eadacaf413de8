//! A board with a line on it, as text.

use std::fmt::Write;

use crate::puzzles::link::board::{Board, Cell, EMPTY};

/// The board and its border, row by row.
pub(super) struct Canvas<'a> {
    board: &'a Board,
    width: usize,
    texts: Vec<String>,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(board: &'a Board) -> Self {
        let width = board.width + 2;
        let text = |at: usize| {
            let cell = board.locate(at / width, at % width);
            cell.map_or(String::new(), |cell| board.name(board.kind(cell)))
        };
        Self {
            board,
            width,
            texts: (0..width * (board.height() + 2)).map(text).collect(),
        }
    }

    /// `line` lists its ends and corners.
    pub(super) fn draw_line(&mut self, line: &[Cell]) {
        for (at, segment) in line.windows(2).enumerate() {
            let (from, to) = (segment[0].min(segment[1]), segment[0].max(segment[1]));
            let stroke = if from.row == to.row { "-" } else { "|" };
            for row in usize::from(from.row)..=to.row.into() {
                for column in usize::from(from.column)..=to.column.into() {
                    let cell = self.board.locate(row, column);
                    if cell.is_none_or(|cell| self.board.kind(cell) == EMPTY) {
                        let is_corner = at > 0 && Cell::new(row, column) == segment[0];
                        self.texts[row * self.width + column] =
                            if is_corner { "+" } else { stroke }.to_owned();
                    }
                }
            }
        }
    }

    /// With the rows and columns numbered.
    pub(super) fn text(&self) -> String {
        let longest = self.texts.iter().map(|text| text.chars().count()).max();
        let width = longest.unwrap_or(0).max((self.width - 2).to_string().len()) + 1;
        let mut text = " ".repeat(4 + width);
        (1..self.width - 1).for_each(|column| _ = write!(text, "{column:>width$}"));
        let last = self.texts.len() / self.width - 1;
        for (row, cells) in self.texts.chunks(self.width).enumerate() {
            let label = if row % last == 0 {
                String::new()
            } else {
                row.to_string()
            };
            _ = write!(text, "\n{label:>4}");
            for cell in cells {
                _ = write!(text, "{cell:>width$}");
            }
            text.truncate(text.trim_end_matches(' ').len());
        }
        text + "\n"
    }
}
