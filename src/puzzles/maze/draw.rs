//! The two layers side by side, for the terminal and for the report's viewer.

use serde_json::json;

use super::board::{Board, Spot, Square};
use super::verify;
use crate::family::{Film, Layer, Steps};

/// The most rows and columns of a layer in a terminal.
const TEXT_SIDE: usize = 64;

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

/// Both layers whole. A spot is its layer, row and column.
pub(super) fn film(board: &Board, answer: &str) -> Option<Film> {
    let (rows, columns) = (board.layers.rows, board.layers.columns);
    let layer = |layer| {
        Layer::new(columns, rows, |row, column| {
            match board.layers.at(Spot::new(layer, row, column)) {
                Square::Floor => b'.',
                Square::Wall => b'#',
                Square::Transporter => b'T',
            }
        })
    };
    // A scaled-down layer no longer shows each transporter, so the steps that take one are listed.
    let (mut walk, mut transports, mut on) = (Vec::new(), Vec::new(), board.start.layer);
    let replayed = verify::replay(board, answer, |step, next| {
        walk.push(step);
        if std::mem::replace(&mut on, next.layer) != next.layer {
            transports.push(walk.len());
        }
    });
    if replayed.is_err() && !answer.is_empty() {
        return None;
    }
    let [start, princess] = [board.start, board.princess];
    let first = usize::from(start.row) * columns + usize::from(start.column);
    let Steps { length, data } = Steps::walk(first, &walk);
    let place = |spot: Spot| [spot.layer.into(), spot.row, spot.column];
    Some(Film {
        view: "maze",
        layers: vec![layer(0), layer(1)],
        setup: json!({ "start": place(start), "princess": place(princess), "time": board.time }),
        steps: Steps {
            length,
            data: json!({ "walk": data, "transports": transports }),
        },
    })
}
