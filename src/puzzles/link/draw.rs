//! Boards and their lines, for the terminal and for the viewer.

use std::fmt::Write;

use super::board::{Board, Cell, EMPTY, Kind, Pair};
use super::notation;
use super::occupancy::Occupancy;
use super::position::Position;
use super::queries::{NO, Queries, YES};
use crate::puzzles::frame::{Film, Frame, Look, Tile};

/// A larger board has no film, and a larger grid of queries no picture: neither could be followed.
const MAX_SHOWN_CELLS: usize = 10_000;
/// Later queries are left to `judge`.
const MAX_SHOWN_QUERIES: usize = 500;

/// The board and its border, row by row.
struct Canvas {
    width: usize,
    tiles: Vec<Tile>,
}

impl Canvas {
    fn new(board: &Board, kind_on: impl Fn(Cell) -> Kind) -> Self {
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

    fn with_line(mut self, line: &[Cell]) -> Self {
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
    fn text(&self) -> String {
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
    fn film(self, scenes: impl Iterator<Item = (String, Self)>) -> Film {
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

/// The pairs of a verified answer.
fn pairs(board: &Board, answer: &str) -> impl Iterator<Item = Pair> {
    answer
        .split_whitespace()
        .map_while(|word| notation::read(word, board).ok())
}

fn route(line: &[Cell]) -> String {
    let points: Vec<String> = line.iter().map(Cell::to_string).collect();
    points.join(" > ")
}

/// The board with the first line drawn on it, then every pair's shortest line.
pub(super) fn board(board: &Board, answer: Option<&str>) -> String {
    let mut canvas = Canvas::new(board, |cell| board.kind(cell));
    let (mut position, mut list) = (Position::new(board), String::new());
    for (number, pair) in (1..).zip(pairs(board, answer.unwrap_or_default())) {
        let line = position.occupancy().shortest_line(pair).unwrap_or_default();
        if number == 1 {
            canvas = canvas.with_line(&line);
            list.push_str("pair  tile  shortest line, with its corners\n");
        }
        let name = board.name(position.kind_on(pair[0], board));
        _ = writeln!(list, "{number:>4}  {name:>4}  {}", route(&line));
        position.remove(pair);
    }
    let border = if board.border { "with" } else { "no" };
    let gravity = if board.gravity { "with" } else { "no" };
    format!(
        "{border} border, {gravity} gravity\n{}{list}",
        canvas.text()
    )
}

/// Each frame shows a pair's line on the board as it then stands; the last shows it cleared.
pub(super) fn film(board: &Board, answer: &str) -> Option<Film> {
    if board.kinds.len() > MAX_SHOWN_CELLS / 4 {
        return None;
    }
    let mut position = Position::new(board);
    let scenes = pairs(board, answer).map(|pair| {
        let line = position.occupancy().shortest_line(pair).unwrap_or_default();
        let scene = Canvas::new(board, |cell| position.kind_on(cell, board));
        position.remove(pair);
        (notation::write(&[pair]), scene.with_line(&line))
    });
    let end = ("cleared".to_owned(), Canvas::new(board, |_| EMPTY));
    Some(Canvas::new(board, |cell| board.kind(cell)).film(scenes.chain([end])))
}

/// Each query that is shown with its reply, and its shortest line, if any.
fn lines(case: &Queries) -> impl Iterator<Item = (String, Vec<Cell>)> {
    let occupancy = Occupancy::new(&case.board);
    case.pairs
        .iter()
        .take(MAX_SHOWN_QUERIES)
        .map(move |&[a, b]| {
            match occupancy
                .shortest_line([a, b])
                .filter(|_| case.are_equal([a, b]))
            {
                Some(line) => (format!("{a}-{b}: {YES}, {}", route(&line)), line),
                None => (format!("{a}-{b}: {NO}"), Vec::new()),
            }
        })
}

pub(super) fn queries(case: &Queries, answered: bool) -> String {
    let board = &case.board;
    let mut text = if board.kinds.len() <= MAX_SHOWN_CELLS {
        Canvas::new(board, |cell| board.kind(cell)).text()
    } else {
        format!(
            "a grid of {} rows and {} columns\n",
            board.height(),
            board.width
        )
    };
    if answered {
        lines(case).for_each(|(label, _)| _ = writeln!(text, "{label}"));
        if let Some(rest @ 1..) = case.pairs.len().checked_sub(MAX_SHOWN_QUERIES) {
            _ = writeln!(text, "... and {rest} more queries");
        }
    }
    text
}

pub(super) fn film_queries(case: &Queries) -> Option<Film> {
    let board = &case.board;
    let plain = || Canvas::new(board, |cell| board.kind(cell));
    let scenes = || lines(case).map(|(label, line)| (label, plain().with_line(&line)));
    (board.kinds.len() <= MAX_SHOWN_CELLS && case.pairs.len() <= MAX_SHOWN_QUERIES)
        .then(|| plain().film(scenes()))
}
