//! The solutions among a level's notes, each with its heading and the notes that are about it.

use super::moves::{continues_moves, is_moves, is_reverse_mode};
use super::pieces::{Line, Piece, names_author};
use super::reverse;
use super::text::after_key;
use crate::puzzles::sokoban::level::Level;
use crate::puzzles::sokoban::verify;

/// The length of a line of moves, as YASC and JSoko wrap them.
const MOVES_PER_LINE: usize = 70;
/// How the notes begin that Sokoban programs write under a solution.
const ABOUT_A_SOLUTION: [&str; 8] = [
    "solver",
    "optimizer",
    "optimality",
    "time",
    "date",
    "moves",
    "pushes",
    "metrics",
];

pub(super) struct Solution {
    pub(super) moves: String,
    /// As a SOK file has it.
    pub(super) lines: Vec<Line>,
}

impl Solution {
    /// `moves` under a heading such as `Solution 230/97 (puzzlemill auto)`: moves, pushes and solver.
    pub(super) fn new(level: Option<&Level>, solver: Option<&str>, moves: &str) -> Self {
        let Some(letters) = level.and_then(|level| letters(level, moves)) else {
            let lines = Line::all(&format!("Solution\n{}", moves.trim_end()));
            return Self {
                moves: moves.to_owned(),
                lines,
            };
        };
        let [count, pushes] = sizes(&letters);
        let mut heading = format!("Solution {count}/{pushes}");
        if let Some(solver) = solver {
            heading += &format!(" ({})", solver.replace(char::is_control, " "));
        }
        let starts = (0..count).step_by(MOVES_PER_LINE);
        let rows = starts.map(|start| &letters[start..count.min(start + MOVES_PER_LINE)]);
        let lines = [heading.as_str()]
            .into_iter()
            .chain(rows)
            .map(Line::new)
            .collect();
        Self {
            moves: letters,
            lines,
        }
    }

    /// Its heading and notes, without the moves.
    pub(super) fn credit(&self) -> Vec<Line> {
        let is_part = |text: &str| self.moves.contains(text.trim());
        let lines = self.lines.iter().filter(|line| !is_part(&line.text));
        let without_moves = |line: &Line| match line.text.split_once(':') {
            Some((heading, moves)) if is_part(moves) => Line::new(heading),
            _ => line.clone(),
        };
        lines.map(without_moves).collect()
    }
}

/// A letter for each move of a solution that replays, in capitals for a push.
fn letters(level: &Level, moves: &str) -> Option<String> {
    verify::replay(level, moves).ok()?;
    let mut letters = String::new();
    verify::play(level, moves, |step| letters.push(step.letter)).ok()?;
    Some(letters)
}

/// The moves and the pushes.
fn sizes(letters: &str) -> [usize; 2] {
    [
        letters.len(),
        letters.bytes().filter(u8::is_ascii_uppercase).count(),
    ]
}

/// Keeps the solution with the fewest moves and that with the fewest pushes. The other size breaks
/// a tie, and then the earlier one stays, so that it keeps its credit.
pub(super) fn keep_best(level: Option<&Level>, solutions: &mut Vec<Solution>) {
    let measured = |(at, it): (usize, &Solution)| Some((sizes(&letters(level?, &it.moves)?), at));
    let measured = Vec::from_iter(solutions.iter().enumerate().filter_map(measured));
    let by_pushes = measured
        .iter()
        .min_by_key(|&&([moves, pushes], at)| (pushes, moves, at));
    let best = [measured.iter().min(), by_pushes].map(|best| best.map(|&(_, at)| at));
    let mut positions = 0..;
    solutions.retain(|_| best.contains(&positions.next()));
}

/// The solutions of a `.sol` file beside the level's.
pub(super) fn beside(piece: &Piece) -> Vec<Solution> {
    let lists = (piece.beside.iter()).filter(|list| list.moves.lines().all(is_moves));
    lists
        .map(|list| {
            let heading = list.heading.join("; ");
            let credit = after_key(&heading, "solution ").unwrap_or(&heading);
            let credit = Some(credit.trim_matches([';', ':', ' '])).filter(|it| !it.is_empty());
            Solution::new(piece.level.as_ref(), credit, &list.moves)
        })
        .collect()
}

/// Takes the solutions out of a level's notes. Saved games and comments stay.
pub(super) fn take(piece: &mut Piece) -> Vec<Solution> {
    let (notes, solutions) = split(piece);
    piece.notes = notes;
    solutions
}

/// The notes that are about the level, and the solutions.
pub(super) fn split(piece: &Piece) -> (Vec<Line>, Vec<Solution>) {
    let (notes, mut rest) = (&piece.notes, Vec::<Line>::new());
    let (mut taken, mut at) = (Vec::new(), 0);
    while at < notes.len() {
        let (moves, length) = list(&notes[at..], piece.level.as_ref());
        if !piece.claims.contains(&moves) {
            rest.extend_from_slice(&notes[at..at + length.max(1)]);
            at += length.max(1);
            continue;
        }
        let above = rest.iter().rposition(|line| !line.text.is_empty());
        let is_heading = |&above: &usize| {
            let key = rest[above].text.split(':').next().unwrap_or_default();
            key.to_ascii_lowercase().contains("solution")
        };
        let heading = above.filter(is_heading).unwrap_or(rest.len());
        let mut lines = rest.split_off(heading);
        let is_apart = rest.last().is_some_and(|line| line.text.is_empty());
        let end = at + length + remarks(&notes[at + length..], is_apart);
        lines.extend_from_slice(&notes[at..end]);
        taken.push(Solution { moves, lines });
        at = end;
    }
    rest.dedup_by(|a, b| a.text.is_empty() && b.text.is_empty());
    (rest, taken)
}

/// The move list that `lines` open with, as the reader joins it, and how many lines it has.
fn list(lines: &[Line], level: Option<&Level>) -> (String, usize) {
    let first = lines[0].text.trim_start();
    let inline = after_key(first, "solution").and_then(|rest| Some(rest.split_once(':')?.1.trim()));
    let mut moves = inline.unwrap_or(first).to_owned();
    if !is_moves(&moves) && !is_reverse_mode(&moves) {
        return (String::new(), 0);
    }
    let is_part = |text: &str| is_moves(text) || is_reverse_mode(text) || continues_moves(text);
    let (texts, mut length) = (
        |at: usize| lines.get(at).map_or("", |it| it.text.trim_start()),
        1,
    );
    // A line of digits is a count that the next line goes on from.
    while is_part(texts(length))
        || texts(length).parse::<u64>().is_ok() && is_part(texts(length + 1))
    {
        moves += texts(length);
        length += 1;
    }
    let forward = level.filter(|_| is_reverse_mode(&moves));
    (
        forward
            .and_then(|level| reverse::to_forward(level, &moves))
            .unwrap_or(moves),
        length,
    )
}

/// How many of the `lines` after a solution are about it. If a blank line sets the solution apart from
/// the level's notes, an author who is named before the next blank line is the solution's.
fn remarks(lines: &[Line], is_apart: bool) -> usize {
    let (mut count, mut may_name_author) = (0, is_apart);
    for (at, line) in lines.iter().enumerate() {
        let has_key = |key: &&str| after_key(&line.text, key).is_some();
        if line.text.is_empty() {
            may_name_author = false;
        } else if line.text.contains(':') && ABOUT_A_SOLUTION.iter().any(has_key)
            || may_name_author && names_author(line)
        {
            count = at + 1;
        } else {
            break;
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_in_moves_and_the_best_in_pushes_both_stay() {
        let level = Level::from_text("########|#      #|#@$.   #|#      #|########");
        let (few_moves, few_pushes) = ("RRurrdL", "udududududR");
        let all = [
            "RRuudd",
            "ududududududR",
            few_pushes,
            "udRRurrdL",
            few_moves,
            few_moves,
        ];
        let mut solutions = Vec::from(all.map(|moves| Solution::new(Some(&level), None, moves)));
        keep_best(Some(&level), &mut solutions);
        assert_eq!(
            Vec::from_iter(solutions.iter().map(|it| &it.moves)),
            [few_pushes, few_moves]
        );
    }
}
