//! A picture of a board with a line on it, as text or as the frames of a film.

use std::fmt::Write;

use crate::family::{Film, Frame, Look, Tile};
use crate::puzzles::link::board::{Board, Cell, EMPTY, Kind};

/// The board and its border, row by row.
pub(super) struct Canvas {
    width: usize,
    tiles: Vec<Tile>,
}

impl Canvas {
    pub(super) fn new(board: &Board, kind_on: impl Fn(Cell) -> Kind) -> Self {
        let width = board.width + 2;
        let tile = |at: usize| match board.locate(at / width, at % width).map(&kind_on) {
            None => Look::Outside.into(),
            Some(EMPTY) => Look::Floor.into(),
            Some(kind) => Tile {
                look: Look::Piece,
                text: board.name(kind),
            },
        };
        let tiles = (0..width * (board.height() + 2)).map(tile).collect();
        Self { width, tiles }
    }

    fn at(&mut self, cell: Cell) -> &mut Tile {
        &mut self.tiles[usize::from(cell.row) * self.width + usize::from(cell.column)]
    }

    pub(super) fn with_line(mut self, line: &[Cell]) -> Self {
        for (at, segment) in line.windows(2).enumerate() {
            let (from, to) = (segment[0].min(segment[1]), segment[0].max(segment[1]));
            let stroke = if from.row == to.row { "-" } else { "|" };
            for row in from.row..=to.row {
                for column in from.column..=to.column {
                    let cell = Cell { row, column };
                    let tile = self.at(cell);
                    if tile.look == Look::Piece {
                        tile.look = Look::PieceOnGoal;
                    } else {
                        let is_corner = at > 0 && cell == segment[0];
                        tile.look = Look::Trail;
                        tile.text = if is_corner { "+" } else { stroke }.to_owned();
                    }
                }
            }
        }
        self
    }

    /// With the rows and columns numbered.
    pub(super) fn text(&self) -> String {
        let longest = self
            .tiles
            .iter()
            .map(|tile| tile.text.chars().count())
            .max();
        let width = longest.unwrap_or(0).max((self.width - 2).to_string().len()) + 1;
        let mut text = " ".repeat(4 + width);
        (1..self.width - 1).for_each(|column| _ = write!(text, "{column:>width$}"));
        let last = self.tiles.len() / self.width - 1;
        for (row, tiles) in self.tiles.chunks(self.width).enumerate() {
            let label = if row % last == 0 {
                String::new()
            } else {
                row.to_string()
            };
            _ = write!(text, "\n{label:>4}");
            for tile in tiles {
                let shown = if tile.look == Look::Floor {
                    "."
                } else {
                    &tile.text
                };
                _ = write!(text, "{shown:>width$}");
            }
            text.truncate(text.trim_end_matches(' ').len());
        }
        text + "\n"
    }

    /// A film that opens with this canvas and goes through `scenes`.
    pub(super) fn film(self, scenes: impl Iterator<Item = (String, Self)>) -> Film {
        let mut shown = self.tiles.clone();
        let frames = scenes.map(|(label, scene)| {
            let before = std::mem::replace(&mut shown, scene.tiles);
            let changed = (0..shown.len()).filter(|&at| before[at] != shown[at]);
            let changes = changed.map(|at| (at, shown[at].clone())).collect();
            Frame { label, changes }
        });
        Film {
            width: self.width,
            frames: frames.collect(),
            tiles: self.tiles,
        }
    }
}
