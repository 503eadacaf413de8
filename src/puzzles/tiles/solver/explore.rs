//! The arrangements of a board, as the states of `explore` and of `par-bfs` on bitmaps.

use super::cosets::Cosets;
use super::space::{Arrangement, Packed};
use crate::bitboard::Direction;
use crate::family::{Explorable, Instance};
use crate::puzzles::tiles::board::{Board, Tile, blank};
use crate::search::explore::{Bipartite, Space, shortest_path};
use crate::search::{Budget, Limit};

/// A state has a field of `bits` for each cell, as many to a word as fit. Up to 16 cells, that is
/// a [`Packed`].
pub(crate) struct Arrangements<'a> {
    board: &'a Board,
    bits: usize,
    neighbours: Vec<Vec<usize>>,
    cosets: Option<Cosets>,
}

impl<'a> Arrangements<'a> {
    pub(crate) fn new(board: &'a Board) -> Self {
        let (shape, cells) = (board.shape, board.shape.cells());
        let around = |cell| shape.neighbours(cell).map(|(_, to)| to).collect();
        Self {
            board,
            bits: cells.max(Packed::CELLS).next_power_of_two().ilog2() as usize,
            neighbours: (0..cells).map(around).collect(),
            cosets: Cosets::suit(shape).then(|| Cosets::new(board)),
        }
    }

    fn pack(&self, tiles: &[Tile]) -> Vec<u64> {
        let word = |tiles: &[Tile]| {
            (tiles.iter().rev()).fold(0, |word, &it| word << self.bits | u64::from(it))
        };
        tiles.chunks(64 / self.bits).map(word).collect()
    }

    fn unpack(&self, state: &[u64]) -> Vec<Tile> {
        let tile =
            |word: u64, at: usize| (word >> (at * self.bits) & ((1 << self.bits) - 1)) as Tile;
        let tiles =
            (state.iter()).flat_map(|&word| (0..64 / self.bits).map(move |at| tile(word, at)));
        tiles.take(self.neighbours.len()).collect()
    }

    /// A shortest solution of a solvable board by breadth-first search on bitmaps, or `None` if the
    /// board has none or they do not fit.
    pub(super) fn solve(&self, budget: &Budget) -> Result<Option<Vec<Direction>>, Limit> {
        let goal = self.pack(&self.board.goal);
        let path =
            match (self.cosets.as_ref()).map(|cosets| shortest_path(self, cosets, &goal, budget)) {
                None | Some(Err(Limit::Memory)) => return Ok(None),
                Some(path) => path?.expect("the board is solvable"),
            };
        let cells: Vec<_> = path
            .iter()
            .map(|state| blank(&self.unpack(state)))
            .collect();
        let step = |pair: &[usize]| self.board.shape.step_between(pair[0], pair[1]);
        Ok(Some(cells.windows(2).map(step).collect()))
    }
}

impl Space for Arrangements<'_> {
    fn start(&self) -> Vec<u64> {
        self.pack(&self.board.start)
    }

    fn expand(&self, state: &[u64], successors: &mut Vec<u64>) -> Result<(), Limit> {
        if self.neighbours.len() <= Packed::CELLS {
            let (tiles, blank) = (Packed(state[0]), Packed(state[0]).blank());
            successors
                .extend((self.neighbours[blank].iter()).map(|&from| tiles.slid(from, blank).0));
            return Ok(());
        }
        let tiles = self.unpack(state);
        let (blank, fields) = (blank(&tiles), 64 / self.bits);
        for &from in &self.neighbours[blank] {
            let first = successors.len();
            successors.extend_from_slice(state);
            for cell in [from, blank] {
                successors[first + cell / fields] ^=
                    u64::from(tiles[from]) << (cell % fields * self.bits);
            }
        }
        Ok(())
    }

    fn is_reversible(&self) -> bool {
        true
    }

    /// A move takes the blank to the other colour of a chessboard.
    fn always_changes_layer(&self) -> bool {
        true
    }

    fn bipartite(&self) -> Option<&dyn Bipartite> {
        Some(self.cosets.as_ref()?)
    }

    /// A bit for each state. The widest layers alone take more than that as lists.
    fn least_bytes(&self) -> Option<u64> {
        let states: f64 = (3..=self.neighbours.len()).map(|it| it as f64).product();
        (!self.board.shape.is_line()).then_some((states / 8.0) as u64)
    }
}

impl Explorable for Arrangements<'_> {
    fn instance(&self, state: &[u64], _: u64) -> Option<Box<dyn Instance>> {
        let mut board = self.board.clone();
        board.start = self.unpack(state);
        Some(Box::new(board))
    }
}
