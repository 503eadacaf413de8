//! The amounts step by step, for the terminal and for the report's viewer.

use super::puzzle::{Amount, Puzzle};
use super::{format, verify};
use crate::family::{Film, Frame, Look, Tile};

/// The most steps that get a line; the answer itself is printed whole elsewhere.
const LISTED_STEPS: usize = 100;

pub(super) fn draw(puzzle: &Puzzle, answer: Option<&str>) -> String {
    let width = puzzle
        .capacities
        .iter()
        .max()
        .unwrap_or(&0)
        .to_string()
        .len()
        + 2;
    let line = |label: &str, cells: Vec<String>| {
        let cells = cells.iter().map(|cell| format!("{cell:>width$}"));
        format!("{label:<8}{}\n", cells.collect::<String>())
    };
    let texts = |amounts: &[Amount]| amounts.iter().map(Amount::to_string).collect();
    let mut text = line("holds", texts(&puzzle.capacities)) + &line("start", texts(&puzzle.start));
    let mut steps = 0;
    let replayed = verify::replay(puzzle, answer.unwrap_or_default(), |step, held| {
        steps += 1;
        if steps <= LISTED_STEPS {
            text += &line(&step.to_string(), texts(held));
        }
    });
    if replayed.is_err() || steps > LISTED_STEPS {
        text += "...\n";
    }
    text + &line("goal", format::goal(puzzle))
}

/// A row of amounts above a row of capacities.
pub(super) fn film(puzzle: &Puzzle, answer: &str) -> Option<Film> {
    let tile = |look, amount: Amount| Tile {
        look,
        text: amount.to_string(),
    };
    let show = |held: &[Amount]| -> Vec<Tile> {
        let jug = |(&held, &wanted): (&Amount, &Option<Amount>)| match wanted {
            Some(wanted) if wanted == held => tile(Look::PieceOnGoal, held),
            _ => tile(Look::Piece, held),
        };
        held.iter().zip(&puzzle.goal).map(jug).collect()
    };
    let mut frames = Vec::new();
    let replayed = verify::replay(puzzle, answer, |step, held| {
        frames.push(Frame {
            label: step.to_string(),
            changes: show(held).into_iter().enumerate().collect(),
        });
    });
    let capacities = puzzle.capacities.iter().map(|&c| tile(Look::Floor, c));
    replayed.ok().map(|_| Film {
        width: puzzle.start.len(),
        tiles: show(&puzzle.start).into_iter().chain(capacities).collect(),
        frames,
    })
}
