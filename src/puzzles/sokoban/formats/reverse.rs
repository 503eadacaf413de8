//! SOK's reverse mode, in which the boxes start on the goals and are pulled to their first squares.

use std::collections::VecDeque;

use crate::bitboard::Direction;
use crate::puzzles::sokoban::level::Level;
use crate::puzzles::sokoban::verify;

/// Jumps come before the first pull, and a list needs only one.
const MAX_PARTS: usize = 8;

/// The forward solution that the reverse-mode `list` stands for, if it stands for one.
///
/// Read backward, each pull is a push. The jumps and steps before the first pull only choose where
/// the player ends. The list may stop anywhere that the player can walk to from his first square.
pub(super) fn to_forward(level: &Level, list: &str) -> Option<String> {
    // The counts of each part are capped, so the number of parts must be too.
    let parts = list.splitn(MAX_PARTS, ['[', ']']);
    let (mut place, mut undone) = (level.player, Vec::new());
    for (number, part) in parts.enumerate() {
        let is_jump = number % 2 == 1;
        for letter in verify::letters(part).ok()?.chars() {
            let step = Direction::from_letter(letter)?;
            place = beside(level, place, step);
            if !undone.is_empty() || (letter.is_ascii_uppercase() && !is_jump) {
                undone.push(step.opposite());
            }
        }
    }
    let steps = walk(level, place)?
        .into_iter()
        .chain(undone.into_iter().rev());
    let (letters, mut solution) = (
        String::from_iter(steps.map(Direction::letter)),
        String::new(),
    );
    verify::play(level, &letters, |step| solution.push(step.letter)).ok()?;
    verify::replay(level, &solution).is_ok().then_some(solution)
}

fn beside(level: &Level, square: usize, step: Direction) -> usize {
    let (rows, columns) = step.delta();
    square.wrapping_add_signed(rows * level.width as isize + columns)
}

/// A shortest walk from the player's first square to `target` that moves no box.
fn walk(level: &Level, target: usize) -> Option<Vec<Direction>> {
    let mut entered_by = vec![None; level.squares.len()];
    let mut queue = VecDeque::from([level.player]);
    while let Some(from) = queue.pop_front() {
        for step in Direction::ALL {
            let to = beside(level, from, step);
            let is_free = level.squares[to].inside && !level.squares[to].has_box;
            if is_free && entered_by[to].is_none() {
                entered_by[to] = Some(step);
                queue.push_back(to);
            }
        }
    }
    let (mut place, mut steps) = (target, Vec::new());
    while place != level.player {
        let step = (*entered_by.get(place)?)?;
        steps.push(step);
        place = beside(level, place, step.opposite());
    }
    steps.reverse();
    Some(steps)
}
