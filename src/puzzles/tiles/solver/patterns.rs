//! Additive pattern databases.
//!
//! The tiles are split into groups. A group's table holds, for each placing of its tiles, the
//! fewest moves *of those tiles* that bring them home when all others are alike and move for free.
//! Each real move is counted by one group only, so the sum over the groups is a lower bound. With
//! one tile in a group it is the Manhattan distance.

use crate::puzzles::tiles::board::{Board, Shape, blank};
use crate::search::{Budget, BudgetedVec, Limit};

/// A set of cells is one word.
pub(super) const MAX_CELLS: usize = 64;
const MAX_GROUP: usize = 7;
/// The most entries in one table, which take some seconds to fill.
const MAX_ENTRIES: usize = 1 << 25;

/// A tile's part in the index of its group's entry.
#[derive(Clone, Copy, Default)]
pub(super) struct Digit {
    pub(super) group: u8,
    /// The index grows by the tile's cell, shifted by this.
    pub(super) shift: u8,
}

pub(super) struct Patterns<'a> {
    /// By tile.
    pub(super) digits: [Digit; MAX_CELLS],
    /// Where each group's table starts in `moves`.
    pub(super) bases: Vec<usize>,
    pub(super) moves: BudgetedVec<'a, u8>,
}

fn cell_bits(shape: Shape) -> usize {
    shape.cells().next_power_of_two().ilog2() as usize
}

/// How many placings the tables for groups of `size` have, if they are of a sensible size.
pub(super) fn placings(shape: Shape, size: usize) -> Option<u64> {
    let cells = shape.cells();
    // With three other tiles, parity rules out no placing.
    let fits = size <= MAX_GROUP && size + 3 < cells;
    (fits && cell_bits(shape) * size <= MAX_ENTRIES.ilog2() as usize).then(|| {
        let placings: u64 = (0..size).map(|placed| (cells - placed) as u64).product();
        placings * ((cells - 1) / size) as u64
    })
}

impl<'a> Patterns<'a> {
    /// Tables for groups of up to `size` tiles.
    pub(super) fn new(board: &Board, size: usize, budget: &'a Budget) -> Result<Self, Limit> {
        let (groups, bits) = (partition(board, size), cell_bits(board.shape));
        let entries = |homes: &Vec<usize>| 1 << (bits * homes.len());
        let mut patterns = Self {
            digits: [Digit::default(); MAX_CELLS],
            bases: Vec::new(),
            moves: BudgetedVec::filled(budget, 0, groups.iter().map(entries).sum())?,
        };
        let mut base = 0;
        for (group, homes) in groups.iter().enumerate() {
            for (place, &home) in homes.iter().enumerate() {
                patterns.digits[usize::from(board.goal[home])] = Digit {
                    group: group as u8,
                    shift: (place * bits) as u8,
                };
            }
            let table = &mut patterns.moves[base..base + entries(homes)];
            match (&homes[..], board.shape.cells()) {
                (&[home], _) => (table.iter_mut().enumerate())
                    .for_each(|(cell, moves)| *moves = board.shape.distance(cell, home) as u8),
                (_, ..=16) => fill::<u16>(table, board, homes, budget)?,
                (_, ..=32) => fill::<u32>(table, board, homes, budget)?,
                _ => fill::<u64>(table, board, homes, budget)?,
            }
            patterns.bases.push(base);
            base += table.len();
        }
        Ok(patterns)
    }
}

/// Groups of goal cells. Tiles that end close together hinder each other most, so each group grows
/// as a clump, from the cell that is farthest from the blank.
fn partition(board: &Board, size: usize) -> Vec<Vec<usize>> {
    let (shape, hole) = (board.shape, blank(&board.goal));
    let mut left: Vec<usize> = (0..shape.cells()).filter(|&cell| cell != hole).collect();
    left.sort_by_key(|&cell| std::cmp::Reverse(shape.distance(cell, hole)));
    let mut groups: Vec<Vec<usize>> = Vec::new();
    while !left.is_empty() {
        let mut group = vec![left.remove(0)];
        let spread = |cell, group: &[usize]| -> usize {
            group
                .iter()
                .map(|&member| shape.distance(cell, member))
                .sum()
        };
        while group.len() < size
            && let Some(at) = (0..left.len()).min_by_key(|&at| spread(left[at], &group))
        {
            group.push(left.remove(at));
        }
        groups.push(group);
    }
    groups
}

/// Sets of cells, and steps on all of their members at once.
struct Cells {
    width: usize,
    all: u64,
    not_first_column: u64,
    not_last_column: u64,
}

impl Cells {
    fn new(shape: Shape) -> Self {
        let all = u64::MAX >> (MAX_CELLS - shape.cells());
        let first_column = (0..shape.height).fold(0u64, |set, row| set | 1 << (row * shape.width));
        Self {
            width: shape.width,
            all,
            not_first_column: all & !first_column,
            not_last_column: all & !(first_column << (shape.width - 1)),
        }
    }

    /// The neighbours of `set`, and perhaps cells below the board.
    #[inline]
    fn around(&self, set: u64) -> u64 {
        let sideways = (set & self.not_first_column) >> 1 | (set & self.not_last_column) << 1;
        sideways | set.unbounded_shl(self.width as u32) | set.unbounded_shr(self.width as u32)
    }

    /// All of `free` that is connected to `region`.
    #[inline]
    fn flood(&self, mut region: u64, free: u64) -> u64 {
        loop {
            let wider = region | self.around(region) & free;
            if wider == region {
                return region;
            }
            region = wider;
        }
    }
}

/// Breadth-first search from the goal over placings, each with the region in which the blank is
/// free to roam. `Set` is a word just wide enough for the board.
fn fill<Set>(table: &mut [u8], board: &Board, homes: &[usize], budget: &Budget) -> Result<(), Limit>
where
    Set: Copy + Default + Send + Into<u64> + TryFrom<u64> + 'static,
{
    let (cells, bits) = (Cells::new(board.shape), cell_bits(board.shape));
    let narrow = |set: u64| Set::try_from(set).unwrap_or_default();
    let index = (homes.iter().rev()).fold(0, |index, &home| index << bits | home as u32);
    // The blank's cells that each placing has been met with.
    let mut seen = BudgetedVec::filled(budget, Set::default(), table.len())?;
    let (mut layer, mut next) = (BudgetedVec::new(budget), BudgetedVec::new(budget));
    let taken = homes.iter().fold(0, |set, home| set | 1 << home);
    let region = narrow(cells.flood(1 << blank(&board.goal), cells.all & !taken));
    seen[index as usize] = region;
    layer.push((index, region))?;
    let (mut meter, mut depth) = (budget.meter(), 0u8);
    while !layer.is_empty() {
        depth = depth.saturating_add(1);
        for &(index, region) in layer.iter() {
            meter.pulse()?;
            let shifts = (0..homes.len()).map(|place| place * bits);
            let cell = |shift| index >> shift & ((1 << bits) - 1);
            let free = shifts
                .clone()
                .fold(cells.all, |set, shift| set & !(1 << cell(shift)));
            for shift in shifts {
                let from = cell(shift);
                let mut targets = cells.around(1 << from) & region.into();
                while targets != 0 {
                    let to = targets.trailing_zeros();
                    targets &= targets - 1;
                    let index = index ^ (from ^ to) << shift;
                    let met: u64 = seen[index as usize].into();
                    if met >> from & 1 == 0 {
                        let region = cells.flood(1 << from, free ^ 1 << from ^ 1 << to);
                        seen[index as usize] = narrow(met | region);
                        if met == 0 {
                            table[index as usize] = depth;
                        }
                        next.push((index, narrow(region)))?;
                    }
                }
            }
        }
        std::mem::swap(&mut layer, &mut next);
        next.clear();
    }
    Ok(())
}
