//! Additive pattern databases (Korf and Felner, "Disjoint pattern database heuristics", 2002).
//!
//! The tiles are split into groups. A group's table holds, for each placing of its tiles, the
//! fewest moves *of those tiles* that bring them home when all others are alike and move for free.
//! Each real move is counted by one group only, so the sum over the groups is a lower bound. With
//! one tile in a group it is the Manhattan distance.
//!
//! A tile is known here by its home cell. So the tables depend only on the board's shape and on
//! where the goal has its blank, and all boards that agree in those share them.

use super::pattern_builder::Builder;
use crate::puzzles::tiles::board::{Board, Shape, blank};
use crate::search::{Budget, Limit, SharedTable, TableSpec};

/// A set of cells is one word.
pub(super) const MAX_CELLS: usize = 64;
pub(super) const MAX_GROUP: usize = 7;
/// The most entries in one table, which is a byte each.
const MAX_ENTRIES: usize = 1 << 25;

/// A tile's part in the index of its group's entry.
#[derive(Clone, Copy, Default)]
pub(super) struct Digit {
    pub(super) group: u8,
    /// The index grows by the tile's cell, shifted by this.
    pub(super) shift: u8,
}

pub(super) struct Patterns {
    /// The digit of the tile whose home is each cell.
    pub(super) digits: [Digit; MAX_CELLS],
    /// Where each group's table starts in `moves`.
    pub(super) bases: Vec<usize>,
    pub(super) moves: Vec<u8>,
}

/// The bits that a cell takes in a table's index.
pub(super) fn cell_bits(shape: Shape) -> usize {
    shape.cells().next_power_of_two().ilog2() as usize
}

/// How many placings the tables for groups of `size` have, if they are of a sensible size.
pub(super) fn placings(shape: Shape, size: usize) -> Option<u64> {
    let cells = shape.cells();
    // With three other tiles, parity rules out no placing.
    let fits = size <= MAX_GROUP && size + 3 < cells && cells <= MAX_CELLS;
    (fits && cell_bits(shape) * size <= MAX_ENTRIES.ilog2() as usize).then(|| {
        let placings: u64 = (0..size).map(|placed| (cells - placed) as u64).product();
        placings * ((cells - 1) / size) as u64
    })
}

fn entries(shape: Shape, homes: &[usize]) -> usize {
    1 << (cell_bits(shape) * homes.len())
}

impl Patterns {
    /// The Manhattan distance, which costs next to nothing to set up.
    pub(super) fn manhattan(board: &Board) -> Self {
        let (shape, hole) = (board.shape, blank(&board.goal));
        let homes = (0..shape.cells()).filter(|&home| home != hole);
        let groups: Vec<_> = homes.map(|home| vec![home]).collect();
        let mut patterns = Self::empty(shape, &groups);
        for (homes, &base) in groups.iter().zip(&patterns.bases) {
            for cell in 0..shape.cells() {
                patterns.moves[base + cell] = shape.distance(cell, homes[0]) as u8;
            }
        }
        patterns
    }

    /// The tables for groups of up to `size` tiles, which are built once for each `series`.
    pub(super) fn shared<'a>(
        board: &Board,
        size: usize,
        series: usize,
        budget: &'a Budget,
    ) -> Result<SharedTable<'a, Self>, Limit> {
        let (shape, hole) = (board.shape, blank(&board.goal));
        let groups = partition(shape, hole, size);
        let spec = TableSpec {
            name: format!("tiles: {shape:?}, blank at {hole}, groups of {size}"),
            series,
            bytes: groups.iter().map(|homes| entries(shape, homes)).sum(),
            scratch_bytes: Builder::scratch_bytes(shape, size),
        };
        budget.shared_table(spec, |budget| {
            let (mut patterns, mut base) = (Self::empty(shape, &groups), 0);
            for alike in groups.chunk_by(|one, other| one.len() == other.len()) {
                let builder = Builder::new(shape, alike[0].len(), budget)?;
                for homes in alike {
                    let table = &mut patterns.moves[base..][..entries(shape, homes)];
                    builder.fill(table, homes, hole)?;
                    base += table.len();
                }
            }
            Ok(patterns)
        })
    }

    /// Lays out the tables of `groups`, with every entry zero.
    fn empty(shape: Shape, groups: &[Vec<usize>]) -> Self {
        let (mut digits, mut bases, mut total) = ([Digit::default(); MAX_CELLS], Vec::new(), 0);
        for (group, homes) in groups.iter().enumerate() {
            for (place, &home) in homes.iter().enumerate() {
                digits[home] = Digit {
                    group: group as u8,
                    shift: (place * cell_bits(shape)) as u8,
                };
            }
            bases.push(total);
            total += entries(shape, homes);
        }
        Self {
            digits,
            bases,
            moves: vec![0; total],
        }
    }
}

/// Groups of home cells, each in rising order. Tiles that end close together hinder each other
/// most, so each group grows as a clump, from the cell that is farthest from the blank's.
fn partition(shape: Shape, hole: usize, size: usize) -> Vec<Vec<usize>> {
    if let Some(groups) = fifteen_puzzle_partition(shape, hole, size) {
        return groups;
    }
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
        group.sort_unstable();
        groups.push(group);
    }
    groups
}

/// On a 4×4 board whose goal has the blank in a corner, these groups need over a third fewer expansions
/// than clumps. The maps give each cell's group, row by row, for a blank at the top left.
fn fifteen_puzzle_partition(shape: Shape, hole: usize, size: usize) -> Option<Vec<Vec<usize>>> {
    let map = match (shape.width, shape.height, hole, size) {
        (4, 4, 0 | 3 | 12 | 15, 5) => ["_011", "0011", "0021", "2222"],
        (4, 4, 0 | 3 | 12 | 15, 6) => ["_011", "0011", "0011", "0222"],
        _ => return None,
    };
    // For a corner's number, this reflects the board so that the corner is at the top left.
    let group_of = |cell: usize| map[(cell ^ hole) / 4].as_bytes()[(cell ^ hole) % 4];
    let group = |name| (0..16).filter(|&cell| group_of(cell) == name).collect();
    Some(b"012".map(group).into())
}
