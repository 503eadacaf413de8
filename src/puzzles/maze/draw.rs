//! The two layers side by side, for the terminal and for the report's viewer.

use super::board::{Board, Spot, Square};
use super::verify;
use crate::family::{Film, Frame, Look, Tile};

/// The most rows and columns of a layer in a terminal, and in the viewer.
const TEXT_SIDE: usize = 64;
const FILM_SIDE: usize = 64;

/// Each square of the route shows the step that leaves it. A large maze is cut down to the
/// surroundings of the start.
pub(super) fn text(board: &Board, answer: &str) -> String {
    let window = |size: usize, centre: u16| {
        let first = usize::from(centre).saturating_sub(TEXT_SIDE / 2);
        let first = first.min(size.saturating_sub(TEXT_SIDE));
        first..size.min(first + TEXT_SIDE)
    };
    let rows = window(board.layers.rows, board.start.row);
    let columns = window(board.layers.columns, board.start.column);
    let mut arrows = vec![[[None; TEXT_SIDE]; TEXT_SIDE]; 2];
    let mut here = board.start;
    let _ = verify::replay(board, answer, |step, next| {
        let (row, column) = (usize::from(here.row), usize::from(here.column));
        if here != board.start && rows.contains(&row) && columns.contains(&column) {
            arrows[usize::from(here.layer)][row - rows.start][column - columns.start] =
                Some(['^', 'v', '<', '>'][step.index()]);
        }
        here = next;
    });
    let width = columns.len().max("layer 0".len());
    let mut text = format!("{:width$}   layer 1\n", "layer 0");
    for row in rows.clone() {
        let [left, right] = [0, 1].map(|layer| -> String {
            let marks = columns.clone().zip(arrows[layer][row - rows.start]);
            marks
                .map(|(column, arrow)| arrow.unwrap_or(board.symbol(Spot::new(layer, row, column))))
                .collect()
        });
        text += &format!("{left:width$}   {right}\n");
    }
    text += &format!("T = {}", board.time);
    if (rows.len(), columns.len()) != (board.layers.rows, board.layers.columns) {
        let (top, left) = (rows.start + 1, columns.start + 1);
        text += &format!("; showing {top},{left} to {},{}", rows.end, columns.end);
        text += &format!(" of {}×{}", board.layers.rows, board.layers.columns);
    }
    text + "\n"
}

pub(super) fn film(board: &Board, answer: &str) -> Option<Film> {
    let (rows, columns) = (board.layers.rows, board.layers.columns);
    if rows.max(columns) > FILM_SIDE {
        return None;
    }
    let width = 2 * columns + 1;
    let position = |spot: Spot| {
        let column = usize::from(spot.layer) * (columns + 1) + usize::from(spot.column);
        usize::from(spot.row) * width + column
    };
    let mut tiles = vec![Tile::from(Look::Outside); rows * width];
    for at in 0..2 * rows * columns {
        let spot = Spot::new(at % 2, at / 2 / columns, at / 2 % columns);
        tiles[position(spot)] = match board.layers.at(spot) {
            Square::Floor => Look::Floor.into(),
            Square::Wall => Look::Wall.into(),
            Square::Transporter => Tile {
                look: Look::Piece,
                text: "#".to_owned(),
            },
        };
    }
    let (mut here, mut frames) = (position(board.start), Vec::new());
    tiles[here] = Look::Actor.into();
    tiles[position(board.princess)] = Look::Goal.into();
    verify::replay(board, answer, |step, next| {
        frames.push(Frame {
            label: step.letter().to_string(),
            changes: vec![
                (here, Look::Trail.into()),
                (position(next), Look::Actor.into()),
            ],
        });
        here = position(next);
    })
    .ok()?;
    Some(Film {
        width,
        tiles,
        frames,
    })
}
