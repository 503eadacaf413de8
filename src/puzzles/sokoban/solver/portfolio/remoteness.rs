//! How far each cell is from the goals.

use crate::bitboard::Cell;
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Router, Sides};
use crate::search::{Account, Limit};

/// For each cell, the pushes that take a lone box from it to the nearest goal; 0 on a dead square.
#[derive(Debug)]
pub(crate) struct Remoteness {
    pushes: Vec<u16>,
    pub(super) greatest: u16,
}

impl Remoteness {
    pub(super) fn new<const N: usize>(
        board: &Board<N>,
        memory: &mut Account,
    ) -> Result<Self, Limit> {
        let mut pushes = memory.filled(0, board.cells())?;
        let goals = board.goals.into_iter().map(|cell| (cell, Sides::ALL));
        let mut router = Router::new(board);
        for stop in (router.routes(PlayMode::Pull, goals, &board.floor).iter()).rev() {
            pushes[stop.cell.index()] = stop.distance;
        }
        let greatest = pushes.iter().copied().max().unwrap_or(0);
        Ok(Self { pushes, greatest })
    }

    pub(super) fn of(&self, cell: Cell) -> u16 {
        self.pushes[cell.index()]
    }
}
