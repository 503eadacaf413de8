//! A solution as a board and its changes, so that one viewer serves every family.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Film {
    pub(crate) width: usize,
    /// The board at the start, row by row.
    pub(crate) tiles: Vec<Tile>,
    pub(crate) frames: Vec<Frame>,
}

/// One step of the answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Frame {
    /// The step in the family's notation.
    pub(crate) label: String,
    /// Positions in [`Film::tiles`], each with what it now shows.
    pub(crate) changes: Vec<(usize, Tile)>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Tile {
    pub(crate) look: Look,
    /// A few characters to write on the tile, or none.
    pub(crate) text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Look {
    Outside,
    Wall,
    Floor,
    Goal,
    Piece,
    PieceOnGoal,
    Actor,
    Trail,
}

impl From<Look> for Tile {
    fn from(look: Look) -> Self {
        Self {
            look,
            text: String::new(),
        }
    }
}
