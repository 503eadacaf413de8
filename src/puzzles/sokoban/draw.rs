//! A level and its solution for the terminal and for the report's viewer.

use super::level::{Level, Square};
use super::verify;
use crate::family::{Film, Frame, Look, Tile};

/// The start and, beside it, where `answer` ends.
pub(super) fn text(level: &Level, answer: Option<&str>) -> String {
    /// Wider boards would wrap in a terminal if they stood side by side.
    const MAX_PAIRED_WIDTH: usize = 36;
    let start = level.plain();
    let Some(end) = answer.and_then(|answer| verify::play(level, answer, drop).ok()) else {
        return start;
    };
    let (end, width) = (end.plain(), level.width);
    if width > MAX_PAIRED_WIDTH {
        return format!("{start}\n{end}");
    }
    let rows = start.lines().zip(end.lines()).enumerate();
    rows.map(|(row, (start, end))| {
        let arrow = if row == level.height / 2 { "->" } else { "" };
        format!("{start:width$}  {arrow:2}  {end}\n")
    })
    .collect()
}

pub(super) fn film(level: &Level, answer: &str) -> Option<Film> {
    let mut tiles: Vec<Tile> = level.squares.iter().map(|&square| tile(square)).collect();
    tiles[level.player] = Look::Actor.into();
    let with_box = |at: usize, has_box| {
        (
            at,
            tile(Square {
                has_box,
                ..level.squares[at]
            }),
        )
    };
    let mut frames = Vec::new();
    verify::play(level, answer, |step| {
        let mut changes = vec![with_box(step.from, false), (step.to, Look::Actor.into())];
        changes.extend(step.pushed_to.map(|at| with_box(at, true)));
        frames.push(Frame {
            label: step.letter.into(),
            changes,
        });
    })
    .ok()?;
    Some(Film {
        width: level.width,
        tiles,
        frames,
    })
}

fn tile(square: Square) -> Tile {
    Tile::from(match (square.has_box, square.goal) {
        _ if square.wall => Look::Wall,
        (true, true) => Look::PieceOnGoal,
        (true, false) => Look::Piece,
        (false, true) => Look::Goal,
        (false, false) if square.inside => Look::Floor,
        (false, false) => Look::Outside,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_views_end_on_the_solved_board() {
        let level = Level::from_text("#####|#@$.#|#####");
        assert_eq!(
            text(&level, Some("r")),
            "#####      #####\n#@$.#  ->  # @*#\n#####      #####\n"
        );
        let frames = film(&level, "r").unwrap().frames;
        let looks = [(6, Look::Floor), (7, Look::Actor), (8, Look::PieceOnGoal)];
        assert_eq!(frames[0].label, "R");
        assert_eq!(frames[0].changes, looks.map(|(at, look)| (at, look.into())));
    }
}
