//! A board for the terminal and for the report's viewer.

use super::board::{BLANK, Board, Tile};
use super::{format, verify};
use crate::family::{self, Film, Frame, Look};

/// The most slid tiles that are listed; the answer itself is printed whole elsewhere.
const LISTED_TILES: usize = 200;

/// The start beside the goal, and the tiles that the answer slides.
pub(super) fn draw(board: &Board, answer: Option<&str>) -> String {
    let [start, goal] = [&board.start, &board.goal].map(|t| format::rows(t, board.shape, "."));
    let mut text = String::new();
    for (row, (start, goal)) in start.iter().zip(goal).enumerate() {
        let arrow = if row == (board.shape.height - 1) / 2 {
            "->"
        } else {
            "  "
        };
        text += &format!("{start}  {arrow}  {goal}\n");
    }
    let mut slid = Vec::new();
    let note = |_, tiles: &[Tile], [from, _]: [usize; 2]| slid.push(tiles[from]);
    if verify::replay(board, answer.unwrap_or_default(), note).is_ok() && !slid.is_empty() {
        let listed: Vec<_> = slid
            .iter()
            .take(LISTED_TILES)
            .map(Tile::to_string)
            .collect();
        let more = if slid.len() > LISTED_TILES {
            " ..."
        } else {
            ""
        };
        text += &format!("\nslide {}{more}\n", listed.join(" "));
    }
    text
}

pub(super) fn film(board: &Board, answer: &str) -> Option<Film> {
    let show = |tiles: &[Tile], cell: usize| match tiles[cell] {
        BLANK => Look::Floor.into(),
        tile => family::Tile {
            look: if tile == board.goal[cell] {
                Look::PieceOnGoal
            } else {
                Look::Piece
            },
            text: tile.to_string(),
        },
    };
    let mut frames = Vec::new();
    let shoot = |step: char, tiles: &[Tile], cells: [usize; 2]| {
        frames.push(Frame {
            label: step.to_string(),
            changes: cells.map(|cell| (cell, show(tiles, cell))).to_vec(),
        });
    };
    verify::replay(board, answer, shoot).ok()?;
    Some(Film {
        width: board.shape.width,
        tiles: (0..board.start.len())
            .map(|cell| show(&board.start, cell))
            .collect(),
        frames,
    })
}
