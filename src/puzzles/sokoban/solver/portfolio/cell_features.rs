//! What the empty board says about each cell.

use crate::bitboard::Bitboard;
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Router, Sides};
use crate::search::{Account, Budget, Limit};

/// Hotspots take a search for each cell and a bitboard to keep it, which larger boards cannot afford.
const MAX_HOTSPOT_WORDS: usize = 32;

#[derive(Debug)]
pub(crate) struct CellFeatures<const N: usize> {
    /// Cells where a lone box makes the player go round, or bars the way.
    pub(super) doors: Bitboard<N>,
    /// For each cell, those from which a box there keeps another from every goal. Empty on the
    /// largest boards.
    pub(super) shadows: Vec<Bitboard<N>>,
    /// The pushes from each cell to the nearest goal.
    pub(crate) remoteness: Vec<u16>,
    /// For each cell, on a log scale, how many shortest routes to the goals need it free.
    pub(super) traffic: Vec<u8>,
    pub(super) farthest: u16,
}

impl<const N: usize> CellFeatures<N> {
    pub(crate) fn new(
        board: &Board<N>,
        budget: &Budget,
        memory: &mut Account,
    ) -> Result<Self, Limit> {
        let mut router = Router::new(board);
        let doors = board
            .floor
            .into_iter()
            .filter(|&cell| router.is_narrow(cell))
            .collect();
        let mut remoteness = memory.filled(0, board.cells())?;
        let goals = board.goals.into_iter().map(|cell| (cell, Sides::ALL));
        let stops = router.routes(PlayMode::Pull, goals, &board.floor);
        let (mut through, mut routes) = (vec![0u32; stops.len()], vec![0u32; board.cells()]);
        for (at, stop) in stops.iter().enumerate().rev() {
            remoteness[stop.cell.index()] = stop.distance;
            routes[stop.cell.index()] += through[at];
            let onward = through[at] + 1;
            if let Some(next) = through.get_mut(stop.previous as usize) {
                *next += onward;
                routes[board.step(stop.cell, stop.side).index()] += onward;
            }
        }
        let traffic = routes
            .iter()
            .map(|routes| (routes + 1).ilog2() as u8)
            .collect();
        let mut shadows = Vec::new();
        if N <= MAX_HOTSPOT_WORDS {
            shadows = memory.filled(Bitboard::EMPTY, board.cells())?;
            let live = *board.live(PlayMode::Push);
            for cell in live {
                budget.check()?;
                router.place(&Bitboard::of(cell));
                shadows[cell.index()] =
                    live.without(cell) - router.span(PlayMode::Pull, &board.goals.without(cell));
            }
        }
        let farthest = remoteness.iter().copied().max().unwrap_or(0);
        Ok(Self {
            doors,
            shadows,
            remoteness,
            traffic,
            farthest,
        })
    }
}
