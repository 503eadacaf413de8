//! Fills a pattern database by breadth-first search from the goal, on bitmaps.
//!
//! A state is split into a *layout*, which is the set of cells that the group's tiles stand on with
//! the region in which the blank roams, and the [order](super::orders) of the tiles on those cells.
//! Each layout has a bit for each order. Moves and regions are thus worked out once for hundreds of
//! states, and a move that passes no tile of the group carries 64 states in one instruction.

use super::orders::{moved, orders};
use super::patterns::{MAX_CELLS, MAX_GROUP, cell_bits};
use crate::puzzles::tiles::board::{Shape, Tile};
use crate::search::{Budget, BudgetedVec, Limit};

/// A set of cells has fewer regions than this on average, on any board but a line.
const REGIONS_A_SET: usize = 3;

/// Sets of cells as words, and steps on all of their members at once.
struct Grid {
    width: u32,
    all: u64,
    not_first_column: u64,
    not_last_column: u64,
}

impl Grid {
    fn new(shape: Shape) -> Self {
        let all = u64::MAX >> (MAX_CELLS - shape.cells());
        let first_column = (0..shape.height).fold(0u64, |set, row| set | 1 << (row * shape.width));
        Self {
            width: shape.width as u32,
            all,
            not_first_column: all & !first_column,
            not_last_column: all & !(first_column << (shape.width - 1)),
        }
    }

    /// The neighbours of `set`, and perhaps cells below the board.
    #[inline]
    fn around(&self, set: u64) -> u64 {
        let sideways = (set & self.not_first_column) >> 1 | (set & self.not_last_column) << 1;
        sideways | set.unbounded_shl(self.width) | set.unbounded_shr(self.width)
    }

    /// All of `free` that is connected to `region`.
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

/// The members of a set, lowest first.
#[inline]
fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(member)
    })
}

/// The number of ways to choose `size` of `cells`.
fn choose(cells: usize, size: usize) -> usize {
    (0..size).fold(1, |ways, taken| {
        ways * cells.saturating_sub(taken) / (taken + 1)
    })
}

#[derive(Clone, Copy)]
struct Layout {
    tiles: u64,
    blank: u64,
}

/// What is the same for all groups of one size on one shape of board.
pub(super) struct Builder<'a> {
    grid: Grid,
    cell_bits: usize,
    size: usize,
    /// `ways[place][cell]` is what a set's member at that place adds to the set's rank.
    ways: [[u32; MAX_CELLS]; MAX_GROUP],
    /// Sorted by their sets of tiles, and for each set's rank the first that has it.
    layouts: BudgetedVec<'a, Layout>,
    first_layouts: BudgetedVec<'a, u32>,
    /// For each order, how far the tile at each place has its cell shifted in a table's index.
    shifts: Vec<[u8; MAX_GROUP]>,
    /// At `old * size + new`, what taking the tile at place `old` to place `new` does to each order.
    reorders: Vec<Vec<u16>>,
    /// The words that hold a bit for each order.
    words: usize,
    budget: &'a Budget,
}

impl<'a> Builder<'a> {
    /// About the most that a builder and one [`Self::fill`] book.
    pub(super) fn scratch_bytes(shape: Shape, size: usize) -> usize {
        let bitmap = (1..=size).product::<usize>().div_ceil(64) * size_of::<u64>();
        let layout = 2 * size_of::<Layout>() + 3 * bitmap;
        choose(shape.cells(), size) * (REGIONS_A_SET * layout + bitmap)
    }

    pub(super) fn new(shape: Shape, size: usize, budget: &'a Budget) -> Result<Self, Limit> {
        let (grid, cell_bits) = (Grid::new(shape), cell_bits(shape));
        let (mut layouts, mut first_layouts) = (BudgetedVec::new(budget), BudgetedVec::new(budget));
        let (mut tiles, mut meter) = ((1u64 << size) - 1, budget.meter());
        for _ in 0..choose(shape.cells(), size) {
            meter.pulse()?;
            first_layouts.push(layouts.len() as u32)?;
            let mut free = grid.all & !tiles;
            while free != 0 {
                let blank = grid.flood(1 << free.trailing_zeros(), free);
                layouts.push(Layout { tiles, blank })?;
                free &= !blank;
            }
            // The next larger word with as many bits (Gosper, HAKMEM item 175).
            let carried = tiles.wrapping_add(1 << tiles.trailing_zeros());
            tiles = carried | (carried ^ tiles) >> 2 >> tiles.trailing_zeros();
        }
        let orders = orders((0..size as Tile).collect());
        let shifts = |order: &Vec<Tile>| {
            std::array::from_fn(|at| {
                order
                    .get(at)
                    .map_or(0, |&tile| tile as u8 * cell_bits as u8)
            })
        };
        let ways = |place| std::array::from_fn(|cell| choose(cell, place + 1) as u32);
        Ok(Self {
            grid,
            cell_bits,
            size,
            ways: std::array::from_fn(ways),
            layouts,
            first_layouts,
            shifts: orders.iter().map(shifts).collect(),
            reorders: (0..size * size)
                .map(|pair| moved(&orders, pair / size, pair % size))
                .collect(),
            words: orders.len().div_ceil(64),
            budget,
        })
    }

    /// The place of a set of tiles among all sets of its size, in the order of their words.
    #[inline]
    fn rank(&self, tiles: u64) -> usize {
        let terms = members(tiles).zip(&self.ways);
        terms.map(|(cell, ways)| ways[cell] as usize).sum()
    }

    /// The number of the layout of `tiles` whose blank can be on `cell`.
    #[inline]
    fn layout_of(&self, tiles: u64, cell: usize) -> usize {
        let mut number = self.first_layouts[self.rank(tiles)] as usize;
        while self.layouts[number].blank >> cell & 1 == 0 {
            number += 1;
        }
        debug_assert_eq!(self.layouts[number].tiles, tiles);
        number
    }

    /// Writes into `table`, for each placing of the tiles whose `homes` are given in rising order,
    /// the fewest moves of those tiles to the goal. The blank's home is `hole`.
    pub(super) fn fill(&self, table: &mut [u8], homes: &[usize], hole: usize) -> Result<(), Limit> {
        debug_assert!(homes.is_sorted() && table.len() == 1 << (self.cell_bits * self.size));
        let words = self.words;
        let bitmaps = |count: usize| BudgetedVec::filled(self.budget, 0u64, count * words);
        let count = self.layouts.len();
        let (mut seen, mut layer, mut next) = (bitmaps(count)?, bitmaps(count)?, bitmaps(count)?);
        // For each set of tiles, the orders that have their entry, from whichever region.
        let mut written = bitmaps(self.first_layouts.len())?;
        let goal = homes.iter().fold(0, |set, home| set | 1 << home);
        layer[self.layout_of(goal, hole) * words] = 1;
        let (mut fresh, mut meter) = (vec![0; words], self.budget.meter());
        let mut listed = Vec::with_capacity(self.shifts.len());
        for depth in 0usize.. {
            let mut is_last = true;
            let states = layer.chunks_mut(words).zip(seen.chunks_mut(words));
            for (&layout, (reached, seen)) in self.layouts.iter().zip(states) {
                let mut any = 0;
                for ((fresh, reached), seen) in fresh.iter_mut().zip(reached).zip(seen) {
                    *fresh = std::mem::take(reached) & !*seen;
                    *seen |= *fresh;
                    any |= *fresh;
                }
                if any != 0 {
                    meter.pulse()?;
                    is_last = false;
                    let written = &mut written[self.rank(layout.tiles) * words..][..words];
                    // A depth that is cut to fit an entry is still a lower bound.
                    self.write(table, layout.tiles, &fresh, written, depth.min(255) as u8);
                    self.spread(layout, &fresh, &mut listed, &mut next);
                }
            }
            if is_last {
                break;
            }
            std::mem::swap(&mut layer, &mut next);
        }
        Ok(())
    }

    /// Gives the entry `moves` to those `fresh` orders of `tiles` that are not yet `written`.
    #[inline]
    fn write(&self, table: &mut [u8], tiles: u64, fresh: &[u64], written: &mut [u64], moves: u8) {
        let mut cells = [0; MAX_GROUP];
        (cells.iter_mut().zip(members(tiles))).for_each(|(slot, cell)| *slot = cell as u32);
        for (word, (fresh, written)) in fresh.iter().zip(written).enumerate() {
            for bit in members(fresh & !*written) {
                let digits = cells.iter().zip(self.shifts[word * 64 + bit]);
                let index = digits.fold(0, |index, (cell, shift)| index | cell << shift);
                table[index as usize] = moves;
            }
            *written |= fresh;
        }
    }

    /// Marks in `next` every state that one move makes of the `fresh` orders of `layout`.
    #[inline]
    fn spread(&self, layout: Layout, fresh: &[u64], listed: &mut Vec<u16>, next: &mut [u64]) {
        listed.clear();
        for (word, &bits) in fresh.iter().enumerate() {
            listed.extend(members(bits).map(|bit| (word * 64 + bit) as u16));
        }
        for (old, from) in members(layout.tiles).enumerate() {
            for to in members(self.grid.around(1 << from) & layout.blank) {
                let tiles = layout.tiles ^ 1 << from ^ 1 << to;
                let new = (tiles & ((1 << to) - 1)).count_ones() as usize;
                let target = &mut next[self.layout_of(tiles, from) * self.words..][..self.words];
                if old == new {
                    (target.iter_mut().zip(fresh)).for_each(|(word, bits)| *word |= bits);
                    continue;
                }
                let reorder = &self.reorders[old * self.size + new];
                for order in listed.iter().map(|&order| reorder[usize::from(order)]) {
                    target[usize::from(order / 64)] |= 1 << (order % 64);
                }
            }
        }
    }
}
