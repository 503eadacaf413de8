//! From pushes to the player's steps.

use super::{Board, Push, WALL};
use crate::bitboard::{Bitboard, Cell, Direction};

impl<const N: usize> Board<N> {
    /// The answer that makes `pushes` from the start, with a shortest walk before each.
    ///
    /// # Panics
    /// If a push cannot be made, which is a bug in the solver that found it.
    pub(crate) fn lurd(&self, pushes: impl IntoIterator<Item = Push>) -> String {
        let (mut free, mut player) = (self.floor - self.boxes, self.player);
        let mut walker = Walker {
            homeward: vec![None; self.cells()],
            queue: Vec::new(),
        };
        let mut answer = String::new();
        for Push { from, direction } in pushes {
            let behind = self.step(from, direction.opposite());
            assert!(behind != WALL, "a push from inside a wall");
            walker.search(self, &free, behind, player);
            while player != behind {
                let step =
                    walker.homeward[player.index()].expect("a push that the player cannot get to");
                answer.push(step.letter().to_ascii_lowercase());
                player = self.step(player, step);
            }
            answer.push(direction.letter());
            free.insert(from);
            free.remove(self.step(from, direction));
            player = from;
        }
        answer
    }
}

struct Walker {
    /// For each cell reached, its first step toward the search's origin.
    homeward: Vec<Option<Direction>>,
    queue: Vec<Cell>,
}

impl Walker {
    fn search<const N: usize>(
        &mut self,
        board: &Board<N>,
        free: &Bitboard<N>,
        origin: Cell,
        until: Cell,
    ) {
        for cell in self.queue.drain(..) {
            self.homeward[cell.index()] = None;
        }
        self.queue.push(origin);
        let mut next = 0;
        while let Some(&cell) = self.queue.get(next).filter(|&&cell| cell != until) {
            for direction in Direction::ALL {
                let neighbour = board.step(cell, direction);
                if free.contains(neighbour) && self.homeward[neighbour.index()].is_none() {
                    self.homeward[neighbour.index()] = Some(direction.opposite());
                    self.queue.push(neighbour);
                }
            }
            next += 1;
        }
    }
}
