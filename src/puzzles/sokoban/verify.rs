//! Replays a solution square by square. Shares no move code with the solvers.

use std::borrow::Cow;
use std::hint::select_unpredictable;

use super::formats::{is_reverse_mode, run_length};
use super::level::Level;
use crate::bitboard::Direction::{self, Down, Left, Up};
use crate::family::{Rejection, Sizes};

/// What counts and brackets may expand a solution to.
const MAX_EXPANDED_MOVES: usize = 10_000_000;

/// A legal move of the player.
pub(super) struct Step {
    /// A capital for a push, whatever the solution's own case.
    pub(super) letter: char,
    pub(super) to: usize,
    /// Where the box went, if one was pushed.
    pub(super) pushed_to: Option<usize>,
}

/// The letters of `moves`, with counts and brackets spelled out.
pub(super) fn letters(moves: &str) -> Result<Cow<'_, str>, Rejection> {
    let is_letter = Direction::is_letter;
    // Without an early exit, the loop is vectorised.
    if moves.bytes().fold(true, |all, byte| all & is_letter(byte)) {
        return Ok(moves.into());
    }
    if is_reverse_mode(moves) {
        let detail = "this is a reverse-mode list, and it does not replay as a solution";
        return Err(Rejection::unreadable(detail));
    }
    // Lines wrap even inside a count. `*` marks where a saved game was left.
    let joined = moves.replace(|c: char| c.is_whitespace() || c == '*', "");
    let expanded = run_length::expand(&joined, MAX_EXPANDED_MOVES.max(joined.len()));
    let letters = expanded.map_err(|fault| Rejection::unreadable(fault.to_string()))?;
    let mut numbered = (1u64..).zip(letters.chars());
    match numbered.find(|&(_, letter)| !u8::try_from(letter).is_ok_and(is_letter)) {
        Some((number, letter)) => Err(Rejection::unreadable(format!(
            "move {number} is {letter:?}, not one of LURD"
        ))),
        None => Ok(letters.into()),
    }
}

/// Makes the move, or leaves the position as it is and says what stops it.
#[inline(always)]
pub(super) fn step(now: &mut Level, way: Direction) -> Result<Step, &'static str> {
    let is = |one: Direction, other: Direction| (way == one) | (way == other);
    let stride = select_unpredictable(is(Up, Down), now.width as isize, 1);
    let offset = select_unpredictable(is(Up, Left), -stride, stride);
    // The level is closed, so a square beside an open one is on the board.
    let to = now.player.wrapping_add_signed(offset);
    if now.squares[to].wall {
        return Err("walks into a wall");
    }
    let pushed_to = (now.squares[to].has_box).then(|| to.wrapping_add_signed(offset));
    if let Some(beyond) = pushed_to {
        if now.squares[beyond].wall {
            return Err("pushes a box into a wall");
        }
        if now.squares[beyond].has_box {
            return Err("pushes a box into another");
        }
        now.squares[to].has_box = false;
        now.squares[beyond].has_box = true;
    }
    now.player = to;
    Ok(Step {
        letter: pushed_to.map_or(way.letter().to_ascii_lowercase(), |_| way.letter()),
        to,
        pushed_to,
    })
}

/// Makes the moves, which must be legal but need not solve the level, and returns the end position.
pub(super) fn play(
    level: &Level,
    moves: &str,
    mut watch: impl FnMut(Step),
) -> Result<Level, Rejection> {
    let mut now = level.clone();
    for (at, letter) in letters(moves)?.bytes().enumerate() {
        match step(&mut now, Direction::of_letter(letter)) {
            Ok(made) => watch(made),
            Err(cause) => {
                let (number, letter) = (at + 1, char::from(letter));
                return Err(format!("move {number} ({letter}) {cause}").into());
            }
        }
    }
    Ok(now)
}

/// Counts the moves and pushes of a solution, or says why it is none.
pub(crate) fn replay(level: &Level, answer: &str) -> Result<Sizes, Rejection> {
    let (mut moves, mut pushes) = (0, 0);
    let end = play(level, answer, |step| {
        moves += 1;
        pushes += u64::from(step.pushed_to.is_some());
    })?;
    let detail = match end.boxes_off_goals() {
        0 if pushes == 0 && level.must_push => {
            "a solution needs at least one push, unless `--rule must-push=no`".to_owned()
        }
        0 => {
            return Ok(Sizes {
                moves: Some(moves),
                pushes: Some(pushes),
                cost: None,
            });
        }
        1 => "the moves leave 1 box off the goals".to_owned(),
        left => format!("the moves leave {left} boxes off the goals"),
    };
    Err(Rejection::unfinished(detail))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pushes_are_counted_by_replay_whatever_the_spelling() {
        let level = Level::from_text("17#|#@ $11 .#|17#");
        for answer in ["rRRRRRRRRRRRR", "Rrrrrrrrrrrrr", "1\r\n3r", "r 2(3(rR))"] {
            let sizes = replay(&level, answer).unwrap();
            assert_eq!(
                (sizes.moves, sizes.pushes),
                (Some(13), Some(12)),
                "{answer}"
            );
        }
    }

    #[test]
    fn each_fault_is_named() {
        let level = Level::from_text("#######|#@$ $.#|#   . #|#######");
        for (answer, cause) in [
            ("u", "move 1 (u) walks into a wall"),
            ("RR", "move 2 (R) pushes a box into another"),
            ("drU", "move 3 (U) pushes a box into a wall"),
            ("dé", "move 2 is 'é'"),
            ("", "2 boxes off"),
            ("9999(9999(9999(du)))", "expand"),
        ] {
            let found = replay(&level, answer).unwrap_err().detail;
            assert!(found.contains(cause), "{answer}: {found}");
        }
        let solved = Level::from_text("#####|#@ *#|#####").with_must_push(true);
        assert!(
            replay(&solved, "r")
                .unwrap_err()
                .detail
                .contains("one push")
        );
        assert!(replay(&solved.with_must_push(false), "").is_ok());
    }
}
