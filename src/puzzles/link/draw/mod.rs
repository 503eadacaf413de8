//! Boards and their lines, for the terminal and for the viewer.

mod canvas;

use std::fmt::Write;

use super::board::{Board, Cell, EMPTY, Pair};
use super::notation;
use super::occupancy::Occupancy;
use super::position::Position;
use super::queries::{NO, Queries, YES};
use crate::family::Film;
use canvas::Canvas;

/// A larger board has no film, and a larger grid of queries no picture: neither could be followed.
const MAX_SHOWN_CELLS: usize = 10_000;
/// Later queries are left to `judge`.
const MAX_SHOWN_QUERIES: usize = 500;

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
