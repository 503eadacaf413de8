//! Walks an answer through the maze.

use super::board::{Board, Spot, Square};
use crate::bitboard::Direction;
use crate::family::Sizes;

/// Checks and measures an answer, showing `visit` each step and the spot where it ends.
pub(super) fn replay(
    board: &Board,
    answer: &str,
    mut visit: impl FnMut(Direction, Spot),
) -> Result<Sizes, String> {
    let layers = &board.layers;
    let (mut here, mut time) = (board.start, 0);
    for letter in answer.chars().filter(|letter| !letter.is_whitespace()) {
        time += 1;
        let step = Direction::from_letter(letter)
            .ok_or_else(|| format!("step {time} is `{letter}`, not one of UDLR"))?;
        let row = usize::from(here.row).wrapping_add_signed(step.delta().0);
        let column = usize::from(here.column).wrapping_add_signed(step.delta().1);
        if row >= layers.rows || column >= layers.columns {
            return Err(format!("step {time} leaves the maze"));
        }
        here = Spot::new(here.layer.into(), row, column);
        match layers.at(here) {
            Square::Floor => {}
            Square::Wall => return Err(format!("step {time} hits the wall at {here}")),
            Square::Transporter if layers.at(here.facing()) == Square::Floor => {
                here = here.facing()
            }
            Square::Transporter => {
                return Err(format!("step {time} takes the fatal transporter at {here}"));
            }
        }
        visit(step, here);
    }
    if here != board.princess {
        return Err(format!("the route ends at {here}, not at the princess"));
    }
    if time > board.time {
        return Err(format!("the route takes {time}, but T is {}", board.time));
    }
    Ok(Sizes {
        moves: Some(time),
        pushes: None,
        cost: Some(time as f64),
    })
}
