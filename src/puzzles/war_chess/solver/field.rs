//! The map with who stands where, and the search for the most MV that a move can leave.
//!
//! The search is A* turned round: a square's *promise* is the MV left there, less the least that
//! the rest of the way can cost. No step raises a promise, not even one that a zone of control cuts
//! to 0, so the first visit to a square is the best, and a negative promise ends a path. Only
//! squares that were reached are reset afterwards, so a move never pays for the size of the map.

use super::frontier::Frontier;
use crate::puzzles::war_chess::game::{Cell, Character, Game};

/// A set of groups, a bit each.
type Groups = u16;

#[derive(Clone, Copy, Debug)]
struct Square {
    cost: u32,
    /// One more than the most MV found to be left here; 0 where the search has not been.
    mark: u32,
    holder: Groups,
    /// The groups that stand beside this square.
    zone: Groups,
    row: u16,
    column: u16,
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    /// The map inside a rim that nobody can afford to enter.
    squares: Vec<Square>,
    stride: usize,
    least_cost: u32,
    frontier: Frontier,
    marked: Vec<u32>,
}

impl Field {
    /// The most that a field for `game` holds. Searches need room only for the squares in reach,
    /// each of which four neighbours may push.
    pub(super) fn bytes(game: &Game) -> usize {
        let squares = (game.height + 2) * (game.width + 2);
        let least_cost = game.costs.iter().copied().min().unwrap_or(0);
        let movement = game.characters.iter().map(|one| one.movement).max();
        let in_reach = match movement.unwrap_or(0).checked_div(least_cost) {
            Some(steps) => (2 * (steps as usize + 1).saturating_pow(2)).min(squares),
            None => squares,
        };
        squares * size_of::<Square>() + in_reach * 4 * (Frontier::ENTRY_BYTES + 8)
    }

    pub(super) fn new(game: &Game) -> Self {
        let stride = game.width + 2;
        let mut squares = Vec::with_capacity((game.height + 2) * stride);
        for row in 0..game.height as i32 + 2 {
            squares.extend((0..stride as i32).map(|column| {
                let on_map = game.index(Cell { row, column });
                Square {
                    cost: on_map.map_or(u32::MAX, |at| game.costs[at]),
                    mark: 0,
                    holder: 0,
                    zone: 0,
                    row: row as u16,
                    column: column as u16,
                }
            }));
        }
        let mut field = Self {
            squares,
            stride,
            least_cost: game.costs.iter().copied().min().unwrap_or(0),
            frontier: Frontier::new(),
            marked: Vec::new(),
        };
        game.characters.iter().for_each(|one| field.place(one));
        field
    }

    fn contains(&self, cell: Cell) -> bool {
        let rows = self.squares.len() / self.stride;
        (1..rows - 1).contains(&(cell.row as usize))
            && (1..self.stride - 1).contains(&(cell.column as usize))
    }

    fn index(&self, cell: Cell) -> usize {
        cell.row as usize * self.stride + cell.column as usize
    }

    fn neighbours(&self, at: usize) -> [usize; 4] {
        [at - self.stride, at - 1, at + 1, at + self.stride]
    }

    pub(super) fn place(&mut self, character: &Character) {
        let at = self.index(character.cell);
        self.squares[at].holder = 1 << character.group;
        for beside in self.neighbours(at) {
            self.squares[beside].zone |= 1 << character.group;
        }
    }

    pub(super) fn lift(&mut self, character: &Character) {
        let at = self.index(character.cell);
        self.squares[at].holder = 0;
        for beside in self.neighbours(at) {
            if self.squares[beside].cost != u32::MAX {
                let holders = self.neighbours(beside).map(|at| self.squares[at].holder);
                self.squares[beside].zone = holders.into_iter().fold(0, |all, one| all | one);
            }
        }
    }

    /// The most MV that `mover` can have left at `target`. `tick` is called before each expansion.
    pub(super) fn left_at<E>(
        &mut self,
        mover: &Character,
        target: Cell,
        tick: impl FnMut() -> Result<(), E>,
    ) -> Result<Option<u32>, E> {
        if target == mover.cell {
            return Ok(Some(mover.movement));
        }
        if !self.contains(target) {
            return Ok(None);
        }
        let at = self.index(target);
        let (goal, least_cost) = (self.squares[at], u64::from(self.least_cost));
        if goal.holder != 0 {
            return Ok(None);
        }
        // The last step costs the same from every side, so the first to get there is the best.
        let still_to_pay = |square: &Square| {
            let steps = square.row.abs_diff(goal.row) + square.column.abs_diff(goal.column);
            steps.checked_sub(1).map_or(0, |before_last| {
                u64::from(before_last) * least_cost + u64::from(goal.cost)
            })
        };
        self.search(mover, Some(at), still_to_pay, tick)?;
        Ok(self.squares[at].mark.checked_sub(1))
    }

    /// Every cell that `mover` can move to, row by row, with the most MV left there.
    pub(super) fn range(&mut self, mover: &Character) -> Vec<(Cell, u32)> {
        let Ok(()) = self.search(mover, None, |_| 0, super::unlimited);
        self.marked.sort_unstable();
        self.marked.dedup();
        let reached = self.marked.iter().map(|&at| {
            let square = &self.squares[at as usize];
            let (row, column) = (square.row.into(), square.column.into());
            (Cell { row, column }, square.mark - 1)
        });
        reached.collect()
    }

    fn search<E>(
        &mut self,
        mover: &Character,
        target: Option<usize>,
        still_to_pay: impl Fn(&Square) -> u64,
        mut tick: impl FnMut() -> Result<(), E>,
    ) -> Result<(), E> {
        for at in self.marked.drain(..) {
            self.squares[at as usize].mark = 0;
        }
        self.frontier.clear();
        let enemies: Groups = !(1 << mover.group);
        self.offer(self.index(mover.cell), mover.movement, &still_to_pay);
        while let Some(from) = self.frontier.pop() {
            tick()?;
            let before = self.squares[from as usize].mark - 1;
            for to in self.neighbours(from as usize) {
                let square = &self.squares[to];
                let paid = before.wrapping_sub(square.cost);
                let left = if square.zone & enemies == 0 { paid } else { 0 };
                // One branch for the three tests: each alone is a coin toss to the predictor.
                if (square.cost <= before) & (square.holder == 0) & (left >= square.mark) {
                    self.offer(to, left, &still_to_pay);
                    if Some(to) == target {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn offer(&mut self, at: usize, left: u32, still_to_pay: impl Fn(&Square) -> u64) {
        let square = &mut self.squares[at];
        if let Some(promise) = u64::from(left).checked_sub(still_to_pay(square)) {
            square.mark = left + 1;
            self.marked.push(at as u32);
            self.frontier.push(promise as u32, at as u32);
        }
    }
}
