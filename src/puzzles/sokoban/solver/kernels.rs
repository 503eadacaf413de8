//! The inner steps of the searches, cut loose for benches/ and for fitting the strategies' shares.

use std::hint::black_box;

use super::board::{Board, Layout, OnBoard, PlayMode};
use super::portfolio::profile::Profile;
use super::portfolio::strategies;
use super::tables::Table;
use super::word::WordBoard;
use crate::puzzles::sokoban::bench_hooks::Kernel;
use crate::puzzles::sokoban::level::Level;
use crate::search::{Budget, Limit};

/// Reachability and move generation, on the board that `auto` would use first.
pub(crate) fn of(level: &Level) -> (Kernel, Kernel) {
    let Some(board) = WordBoard::new(level) else {
        return Layout::new(level)
            .expect("a generated level")
            .dispatch(Wide);
    };
    let flood = move || board.flood(black_box(board.player), board.floor ^ board.boxes);
    let reach = flood();
    let pushes = move || {
        board
            .movable(PlayMode::Push, board.boxes, black_box(reach))
            .map(u64::count_ones)
    };
    (
        Box::new(move || flood() as usize),
        Box::new(move || pushes().iter().sum::<u32>() as usize),
    )
}

struct Wide;

impl OnBoard for Wide {
    type Output = (Kernel, Kernel);

    fn run<const N: usize>(self, board: &Board<N>) -> Self::Output {
        let [first, second] = [(); 2].map(|()| Board::<N>::new(board.layout.clone()));
        let reach = board.reach(&board.boxes, board.player);
        (
            Box::new(move || first.reach(&first.boxes, black_box(first.player)).len()),
            Box::new(move || {
                second
                    .movable(PlayMode::Push, &second.boxes, black_box(&reach))
                    .iter()
                    .map(|boxes| boxes.len())
                    .sum()
            }),
        )
    }
}

/// The names of the portfolio's strategies.
pub const STRATEGIES: [&str; strategies::ALL.len()] = {
    let (mut names, mut at) = ([""; strategies::ALL.len()], 0);
    while at < names.len() {
        names[at] = strategies::ALL[at].parameter.key;
        at += 1;
    }
    names
};

/// The traits from which the portfolio's shares follow. `None` for a plainly unsolvable level.
pub(crate) fn traits(level: &Level) -> Option<Vec<f64>> {
    let board = Board::<1024>::new(Layout::new(level).ok()?);
    Some(Profile::of(&board).traits.into())
}

/// The table that the optimal searches keep from level to level.
pub struct KeptTable(Table<u64, u32>);

impl Default for KeptTable {
    fn default() -> Self {
        Self(Table::new())
    }
}

impl KeptTable {
    /// Numbers `keys` as one run, and returns how many were distinct.
    pub fn fill(
        &mut self,
        budget: &Budget,
        keys: impl Iterator<Item = u64>,
    ) -> Result<usize, Limit> {
        let mut memory = budget.account();
        for key in keys {
            self.0.number(key, 0, &mut memory, budget)?;
        }
        let distinct = self.0.entries.len();
        self.0.release();
        Ok(distinct)
    }
}
