//! The banks after each crossing, for the terminal and for the report's viewer.

use super::puzzle::Puzzle;
use super::verify::{self, Banks};
use crate::family::{Film, Frame, Look, Tile};

/// The most crossings that get a line; the answer itself is printed whole elsewhere.
const LISTED_CROSSINGS: usize = 100;
/// The letters of a name that fit on a tile.
const TILE_LETTERS: usize = 4;

pub(super) fn draw(puzzle: &Puzzle, answer: Option<&str>) -> String {
    let bank = |counts: &Vec<u32>| puzzle.names(counts.iter().copied()).join(" ");
    let width = bank(&puzzle.everyone()).chars().count();
    let line = |crossing: &str, banks: &Banks| {
        let [near, far] = banks.each_ref().map(bank);
        format!("{near:>width$} ~~~ {far:<width$}  {crossing}")
            .trim_end()
            .to_owned()
            + "\n"
    };
    let (mut text, mut crossings) = (line("", &verify::start(puzzle)), 0);
    let replayed = verify::replay(puzzle, answer.unwrap_or_default(), |crossing, banks| {
        crossings += 1;
        if crossings <= LISTED_CROSSINGS {
            text += &line(crossing, banks);
        }
    });
    if replayed.is_ok() && crossings > LISTED_CROSSINGS {
        text += "...\n";
    }
    text
}

/// A column for each kind. From the top: the near bank, two rows of river with the boat in one of
/// them, and the far bank.
pub(super) fn film(puzzle: &Puzzle, answer: &str) -> Option<Film> {
    let width = puzzle.kinds.len();
    let show = |banks: &Banks, boat: usize| -> Vec<Tile> {
        let tile = |at: usize| match (at / width, at % width) {
            (row @ (1 | 2), column) if row == boat + 1 && column == width / 2 => Look::Actor.into(),
            (1 | 2, _) => Look::Outside.into(),
            (row, column) => {
                let (far, kind) = (usize::from(row > 0), &puzzle.kinds[column]);
                let look = [Look::Piece, Look::PieceOnGoal][far];
                let text = match banks[far][column] {
                    0 => return [Look::Floor, Look::Goal][far].into(),
                    _ if kind.count == 1 => format!("{:.TILE_LETTERS$}", kind.name),
                    count => format!("{count}{:.1}", kind.name),
                };
                Tile { look, text }
            }
        };
        (0..4 * width).map(tile).collect()
    };
    let tiles = show(&verify::start(puzzle), 0);
    let (mut shown, mut frames) = (tiles.clone(), Vec::new());
    let replayed = verify::replay(puzzle, answer, |crossing, banks| {
        let before = std::mem::replace(&mut shown, show(banks, (frames.len() + 1) % 2));
        let tiles = shown.iter().cloned().enumerate();
        frames.push(Frame {
            label: crossing.to_owned(),
            changes: tiles.filter(|(at, tile)| before[*at] != *tile).collect(),
        });
    });
    replayed.ok().map(|_| Film {
        width,
        tiles,
        frames,
    })
}
