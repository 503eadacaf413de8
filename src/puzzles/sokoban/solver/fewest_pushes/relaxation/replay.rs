//! Plays through the solution that has been found for a position of the relaxed level.

use super::VanishingRelaxation;
use crate::bitboard::{Bitboard, Cell, Direction};
use crate::search::Limit;

/// What a solution of the relaxed level does with one box, and the position before that.
#[derive(Clone, Copy)]
pub(in super::super) struct Event<const N: usize> {
    pub(in super::super) boxes: Bitboard<N>,
    pub(in super::super) reach: Bitboard<N>,
    pub(in super::super) cell: Cell,
    /// The way that it is moved. Without one it vanishes, or it is left where it is at the end.
    pub(in super::super) direction: Option<Direction>,
}

impl<const N: usize> VanishingRelaxation<'_, N> {
    /// [`Self::judge`] must have found the position solvable.
    pub(in super::super) fn replay(
        &mut self,
        mut boxes: Bitboard<N>,
        mut reach: Bitboard<N>,
    ) -> Result<Vec<Event<N>>, Limit> {
        let (board, mut events) = (self.tables.board(), Vec::new());
        while let Some(first) = boxes.first() {
            let potential = &self.level.potential;
            let mut within = (boxes & board.beside(&reach)).into_iter();
            let (cell, direction) = match within.find(|&it| potential.is_loose(&boxes, &reach, it))
            {
                Some(cell) => (cell, None),
                None if boxes.is_subset(&potential.ends) => (first, None),
                None => {
                    let (from, direction) = self.reduce(boxes, reach)?.1.first;
                    (from, Some(direction))
                }
            };
            let event = Event {
                boxes,
                reach,
                cell,
                direction,
            };
            self.memory.push(&mut events, event)?;
            boxes.remove(cell);
            reach = match direction {
                None => board.flood(reach, &(board.floor - boxes)),
                Some(direction) => {
                    let (to, player) = board.after(self.level.potential.mode, cell, direction);
                    boxes.insert(to);
                    board.reach(&boxes, player)
                }
            };
        }
        Ok(events)
    }
}
