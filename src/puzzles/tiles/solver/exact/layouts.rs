//! The states of a group of tiles when all other tiles are alike and move for free.
//!
//! Such a state is a *layout*, which is the set of cells that the group's tiles stand on with the
//! region in which the blank roams, and the [order](super::super::orders) of the tiles on those
//! cells. What a move makes of a layout does not depend on the order, and what it makes of the
//! order depends only on the places between which the tile goes. So two tables hold every move of
//! every group of one size.

use std::collections::HashMap;
use std::sync::LazyLock;

use parking_lot::Mutex;

use super::super::orders::{moved, orders, position};
use crate::bitboard::Direction;
use crate::os::zeroed_for_random_reads;
use crate::puzzles::tiles::board::{Shape, Tile};
use crate::search::{Budget, Limit};

/// A set of cells is one word.
pub(crate) const MAX_CELLS: usize = 64;
pub(super) const MAX_GROUP: usize = 6;
/// The layout of a [`Placing`] has the bits from here up.
const LAYOUT_SHIFT: u32 = 12;
pub(super) const MAX_LAYOUTS: usize = 1 << (32 - LAYOUT_SHIFT);

/// A group's state, and its distance from the goal modulo 4. From the top, the bits are the layout,
/// the order and the distance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Placing(pub(super) u32);

impl Placing {
    #[inline]
    pub(super) fn new(layout: usize, order: usize, distance: u32) -> Self {
        Self((layout as u32) << LAYOUT_SHIFT | (order as u32) << 2 | (distance % 4))
    }

    #[inline]
    pub(super) fn layout(self) -> usize {
        (self.0 >> LAYOUT_SHIFT) as usize
    }

    #[inline]
    pub(super) fn order(self) -> usize {
        (self.0 % (1 << LAYOUT_SHIFT) / 4) as usize
    }

    #[inline]
    pub(super) fn distance(self) -> u32 {
        self.0 % 4
    }

    /// With `more` added to its distance.
    #[inline]
    pub(super) fn moved_by(self, more: u32) -> Self {
        Self(self.0 & !3 | (self.0.wrapping_add(more) % 4))
    }
}

/// What a move makes of a layout: the next one, and the pair of places between which the tile goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Transition(u32);

impl Transition {
    /// The blank cannot get to where the move needs it.
    const NONE: u32 = u32::MAX;

    #[inline]
    pub(super) fn of(bits: u32) -> Self {
        Self(bits)
    }

    #[inline]
    pub(super) fn layout(self) -> usize {
        (self.0 >> 8) as usize
    }

    /// [`MAX_GROUP`] times the tile's old place, plus its new one.
    #[inline]
    pub(super) fn places(self) -> usize {
        usize::from(self.0 as u8)
    }
}

/// For one order of a group's tiles: the place of each tile.
pub(super) type Places = [u8; 8];
/// For one order: the order after a tile has gone between each pair of places.
pub(super) type Reorderings = [u16; MAX_GROUP * MAX_GROUP];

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

    /// All of `free` that is connected to `region`.
    fn flood(&self, mut region: u64, free: u64) -> u64 {
        loop {
            let sideways =
                (region & self.not_first_column) >> 1 | (region & self.not_last_column) << 1;
            let upright = region.unbounded_shl(self.width) | region.unbounded_shr(self.width);
            let wider = region | (sideways | upright) & free;
            if wider == region {
                return region;
            }
            region = wider;
        }
    }

    /// Every layout of `size` tiles, sorted by their sets.
    fn layouts(&self, size: usize) -> impl Iterator<Item = Layout> {
        // The next larger word with as many bits (Gosper, HAKMEM item 175).
        let next = |&tiles: &u64| {
            let carried = tiles.checked_add(1 << tiles.trailing_zeros())?;
            Some(carried | (carried ^ tiles) >> 2 >> tiles.trailing_zeros())
        };
        let sets = std::iter::successors(Some((1 << size) - 1), next);
        sets.take_while(|&tiles| tiles <= self.all)
            .flat_map(move |tiles| {
                let mut free = self.all & !tiles;
                std::iter::from_fn(move || {
                    let blank =
                        (free != 0).then(|| self.flood(free & free.wrapping_neg(), free))?;
                    free &= !blank;
                    Some(Layout { tiles, blank })
                })
            })
    }
}

/// The first cell that a blank on `cell` can get to, while tiles stand still on `tiles`.
pub(super) fn first_of_region(shape: Shape, tiles: &[usize], cell: usize) -> usize {
    let grid = Grid::new(shape);
    let free = tiles
        .iter()
        .fold(grid.all, |free, tile| free & !(1 << tile));
    grid.flood(1 << cell, free).trailing_zeros() as usize
}

/// The members of a set, lowest first.
#[inline]
pub(super) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(member)
    })
}

/// The number of ways to choose `size` of `cells`.
pub(super) fn choose(cells: usize, size: usize) -> usize {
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
pub(super) struct Layouts {
    pub(super) size: usize,
    layouts: Vec<Layout>,
    /// For each layout, each place in it and each step of the blank: the [`Transition`] when that
    /// step moves the tile at that place.
    pub(super) transitions: Vec<u32>,
    /// These two are apart, since the first is small enough for the processor's nearest cache.
    pub(super) places: Vec<Places>,
    pub(super) reorderings: Vec<Reorderings>,
    sequences: Vec<Vec<Tile>>,
}

impl Layouts {
    /// How many layouts there are. Counting takes milliseconds, so it is done once.
    pub(super) fn count(shape: Shape, size: usize) -> usize {
        static COUNTS: LazyLock<Mutex<HashMap<[usize; 3], usize>>> = LazyLock::new(Mutex::default);
        let count = || Grid::new(shape).layouts(size).count();
        let key = [shape.width, shape.height, size];
        *COUNTS.lock().entry(key).or_insert_with(count)
    }

    /// The words that hold a bit for each order of `size` tiles.
    pub(super) fn words(size: usize) -> usize {
        (1..=size).product::<usize>().div_ceil(64)
    }

    pub(super) fn bytes(shape: Shape, size: usize) -> usize {
        Self::count(shape, size) * (size_of::<Layout>() + 4 * size * size_of::<u32>())
    }

    pub(super) fn new(shape: Shape, size: usize, budget: &Budget) -> Result<Self, Limit> {
        let layouts: Vec<_> = Grid::new(shape).layouts(size).collect();
        let sequences = orders((0..size as Tile).collect());
        let places_in = |sequence: &Vec<Tile>| {
            std::array::from_fn(|tile| {
                (sequence.iter().position(|&it| usize::from(it) == tile)).unwrap_or(0) as u8
            })
        };
        let places = sequences.iter().map(places_in).collect();
        let mut reorderings = vec![[0; MAX_GROUP * MAX_GROUP]; sequences.len()];
        for (old, new) in (0..size * size).map(|pair| (pair / size, pair % size)) {
            for (row, moved) in reorderings.iter_mut().zip(moved(&sequences, old, new)) {
                row[old * MAX_GROUP + new] = moved;
            }
        }
        // Sets are in the order of their ranks, and these are the terms of a rank.
        let ways: Vec<Vec<_>> = (1..=size)
            .map(|place| (0..shape.cells()).map(|cell| choose(cell, place)).collect())
            .collect();
        let is_first = |&at: &usize| at == 0 || layouts[at - 1].tiles != layouts[at].tiles;
        let firsts: Vec<_> = (0..layouts.len()).filter(is_first).collect();
        let around: Vec<Vec<_>> = (0..shape.cells())
            .map(|it| shape.neighbours(it).collect())
            .collect();
        let (mut transitions, mut meter) = (
            zeroed_for_random_reads(layouts.len() * 4 * size),
            budget.meter(),
        );
        for (layout, row) in layouts.iter().zip(transitions.chunks_mut(4 * size)) {
            meter.pulse()?;
            row.fill(Transition::NONE);
            for (old, from) in members(layout.tiles).enumerate() {
                for &(step, to) in around[from]
                    .iter()
                    .filter(|it| layout.blank >> it.1 & 1 == 1)
                {
                    let tiles = layout.tiles ^ 1 << from ^ 1 << to;
                    let new = (tiles & ((1 << to) - 1)).count_ones() as usize;
                    let rank: usize = members(tiles)
                        .zip(&ways)
                        .map(|(cell, ways)| ways[cell])
                        .sum();
                    let next = with_blank_on(from, &layouts, firsts[rank]);
                    row[4 * old + step.opposite().index()] =
                        (next << 8 | (old * MAX_GROUP + new)) as u32;
                }
            }
        }
        Ok(Self {
            size,
            layouts,
            transitions,
            places,
            reorderings,
            sequences,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.layouts.len()
    }

    /// Each move changes this: whether an odd number of a layout's tiles stand on `cells`.
    pub(super) fn parities(&self, cells: u64) -> impl Iterator<Item = bool> {
        (self.layouts.iter()).map(move |layout| (layout.tiles & cells).count_ones() % 2 == 1)
    }

    /// The moves that can be made in a layout.
    #[inline]
    pub(super) fn moves(&self, layout: usize) -> impl Iterator<Item = Transition> {
        let row = &self.transitions[layout * Direction::ALL.len() * self.size..][..4 * self.size];
        (row.iter().filter(|&&bits| bits != Transition::NONE)).map(|&bits| Transition(bits))
    }

    /// The state with the group's tiles on `cells` and the blank on `blank`, at distance 0.
    pub(super) fn placing(&self, cells: &[usize], blank: usize) -> Placing {
        let tiles = cells.iter().fold(0, |set, cell| set | 1 << cell);
        let first = self.layouts.partition_point(|layout| layout.tiles < tiles);
        let mut sequence: Vec<Tile> = (0..self.size as Tile).collect();
        tiny_sort::stable::sort_by_key(&mut sequence, |&tile| cells[usize::from(tile)]);
        let order = position(&self.sequences, &sequence);
        Placing::new(with_blank_on(blank, &self.layouts, first), order, 0)
    }
}

/// The layout whose blank can be on `cell`, among those of the same set as number `first`.
#[inline]
fn with_blank_on(cell: usize, layouts: &[Layout], first: usize) -> usize {
    let found = layouts[first..]
        .iter()
        .position(|it| it.blank >> cell & 1 == 1);
    first + found.expect("a free cell lies in some region")
}
