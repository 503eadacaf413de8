//! Replays a solution square by square. Shares no move code with the solvers.

use super::formats::run_length;
use super::level::Level;
use crate::family::Sizes;

/// What counts and brackets may expand a solution to.
const MAX_EXPANDED_MOVES: usize = 10_000_000;

/// A legal move of the player.
pub(super) struct Step {
    /// A capital for a push, whatever the solution's own case.
    pub(super) letter: char,
    pub(super) from: usize,
    pub(super) to: usize,
    /// Where the box went, if one was pushed.
    pub(super) pushed_to: Option<usize>,
}

/// Makes the moves, which must be legal but need not solve the level, and returns the end position.
pub(super) fn play(
    level: &Level,
    moves: &str,
    mut watch: impl FnMut(Step),
) -> Result<Level, String> {
    let letters = if moves.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        moves.into()
    } else {
        // Lines wrap even inside a count. `*` marks where a saved game was left.
        let joined = moves.replace(|c: char| c.is_whitespace() || c == '*', "");
        let expanded = run_length::expand(&joined, MAX_EXPANDED_MOVES.max(joined.len()));
        std::borrow::Cow::from(expanded.map_err(|fault| fault.to_string())?)
    };
    let mut now = level.clone();
    let row = level.width as isize;
    for (number, letter) in (1u64..).zip(letters.chars()) {
        let offset = match letter {
            'l' | 'L' => -1,
            'r' | 'R' => 1,
            'u' | 'U' => -row,
            'd' | 'D' => row,
            _ => return Err(format!("move {number} is {letter:?}, not one of LURD")),
        };
        // The level is closed, so a square beside an open one is on the board.
        let (from, to) = (now.player, now.player.wrapping_add_signed(offset));
        if now.squares[to].wall {
            return Err(format!("move {number} ({letter}) walks into a wall"));
        }
        let pushed_to = now.squares[to]
            .has_box
            .then(|| to.wrapping_add_signed(offset));
        if let Some(beyond) = pushed_to {
            if now.squares[beyond].wall {
                return Err(format!("move {number} ({letter}) pushes a box into a wall"));
            }
            if now.squares[beyond].has_box {
                return Err(format!(
                    "move {number} ({letter}) pushes a box into another"
                ));
            }
            now.squares[to].has_box = false;
            now.squares[beyond].has_box = true;
        }
        now.player = to;
        let letter = match pushed_to {
            Some(_) => letter.to_ascii_uppercase(),
            None => letter.to_ascii_lowercase(),
        };
        watch(Step {
            letter,
            from,
            to,
            pushed_to,
        });
    }
    Ok(now)
}

/// Counts the moves and pushes of a solution, or says why it is none.
pub(crate) fn replay(level: &Level, answer: &str) -> Result<Sizes, String> {
    let (mut moves, mut pushes) = (0, 0);
    let end = play(level, answer, |step| {
        moves += 1;
        pushes += u64::from(step.pushed_to.is_some());
    })?;
    match end
        .squares
        .iter()
        .filter(|at| at.has_box && !at.goal)
        .count()
    {
        0 if pushes == 0 => Err("a solution needs at least one push".into()),
        0 => Ok(Sizes {
            moves: Some(moves),
            pushes: Some(pushes),
            cost: None,
        }),
        1 => Err("the moves leave 1 box off the goals".into()),
        left => Err(format!("the moves leave {left} boxes off the goals")),
    }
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
            let found = replay(&level, answer).unwrap_err();
            assert!(found.contains(cause), "{answer}: {found}");
        }
        let solved = Level::from_text("#####|#@ *#|#####");
        assert!(replay(&solved, "r").unwrap_err().contains("one push"));
    }
}
