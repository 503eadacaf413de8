//! A random line on an empty grid. The cells that it misses become the holes.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::bitboard::Direction;
use crate::puzzles::ring::board::{Board, Cell, Kind};

/// Caps the cells copied while a path's ends wander, which only the largest boards notice.
const WANDER_WORK: usize = 100_000_000;

/// A unit square, by its top left cell.
pub(super) type Square = Cell;

/// What flipping a square's four sides does to a single line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flip {
    /// Pushes a link out over two holes.
    Grow,
    /// Cuts off a U-turn, leaving two holes.
    Shrink,
    /// Moves a corner into the hole across from it.
    Slide,
}

pub(super) struct Line {
    grid: Board,
    /// For each cell, a bit for each direction in which the line leaves it.
    arms: Vec<u8>,
}

impl Line {
    /// A line through all cells, but for the one that a cycle must miss if their number is odd.
    /// Both sides are at least 2.
    pub(super) fn spanning(grid: Board, random: &mut ChaCha8Rng) -> Self {
        let mut line = Self {
            arms: vec![0; grid.open.len()],
            grid,
        };
        line.join_blocks(random);
        for square in line.squares() {
            if line.effect(square) == Some(Flip::Grow) {
                line.flip(square);
            }
        }
        if line.grid.kind == Kind::Path {
            line.open_up(random);
        }
        line
    }

    /// Rings each 2×2 block, and merges the rings along a random spanning tree.
    fn join_blocks(&mut self, random: &mut ChaCha8Rng) {
        let blocks = Board::full(Kind::Cycle, self.grid.width / 2, self.grid.height() / 2);
        let width = self.grid.width;
        let corner = |block: Cell| 2 * (block / blocks.width * width + block % blocks.width);
        let (mut joined, mut fringe) = (vec![false; blocks.open.len()], vec![(0, 0)]);
        while !fringe.is_empty() {
            let (from, block) = fringe.swap_remove(random.random_range(0..fringe.len()));
            if !std::mem::replace(&mut joined[block], true) {
                self.flip(corner(block));
                if from != block {
                    self.flip(corner(from).midpoint(corner(block)));
                }
                fringe.extend(blocks.neighbours(block).map(|next| (block, next)));
            }
        }
    }

    /// Cuts the cycle, and lets the ends wander: an end joins a neighbour, whose old link gives way.
    fn open_up(&mut self, random: &mut ChaCha8Rng) {
        let mut cells = self.cells();
        self.toggle_all(&[&cells[..], &cells[..1]].concat());
        if let Some(missed) = self
            .arms
            .len()
            .checked_sub(1)
            .filter(|&last| last == cells.len())
        {
            let beside = cells.iter().position(|&cell| cell + 1 == missed);
            cells.rotate_left(beside.unwrap_or(0));
            cells.insert(0, missed);
        }
        for _ in 0..(8 * cells.len()).min(WANDER_WORK / cells.len()) {
            if random.random_ratio(1, 8) {
                cells.reverse();
            }
            let beside: Vec<Cell> = self.grid.neighbours(cells[0]).collect();
            let joined = beside.choose(random);
            let at = cells.iter().position(|cell| Some(cell) == joined);
            cells[..at.unwrap_or(0)].reverse();
        }
        self.toggle_all(&cells);
    }

    pub(super) fn squares(&self) -> Vec<Square> {
        let width = self.grid.width;
        (0..self.arms.len() - width)
            .filter(|cell| cell % width + 1 < width)
            .collect()
    }

    pub(super) fn shuffled_squares(&self, random: &mut ChaCha8Rng) -> Vec<Square> {
        let mut squares = self.squares();
        squares.shuffle(random);
        squares
    }

    /// Clockwise, each with the direction of the next.
    pub(super) fn corners(&self, square: Square) -> [(Cell, Direction); 4] {
        let below = square + self.grid.width;
        [
            (square, Direction::Right),
            (square + 1, Direction::Down),
            (below + 1, Direction::Left),
            (below, Direction::Up),
        ]
    }

    fn leaves(&self, cell: Cell, direction: Direction) -> bool {
        self.arms[cell] >> direction.index() & 1 == 1
    }

    /// `None` where a flip would not leave one line with the same ends.
    pub(super) fn effect(&self, square: Square) -> Option<Flip> {
        let corners = self.corners(square).into_iter();
        let sides = corners
            .clone()
            .filter(|&(cell, way)| self.leaves(cell, way));
        let holes = corners.filter(|&(cell, _)| self.arms[cell] == 0);
        match (sides.count(), holes.count()) {
            (1, 2) => Some(Flip::Grow),
            (2, 1) => Some(Flip::Slide),
            (3, 0) => Some(Flip::Shrink),
            _ => None,
        }
    }

    pub(super) fn flip(&mut self, square: Square) {
        let [a, b, c, d] = self.corners(square).map(|(cell, _)| cell);
        self.toggle_all(&[a, b, c, d, a]);
    }

    /// Adds or removes each link of a walk.
    pub(super) fn toggle_all(&mut self, walk: &[Cell]) {
        for pair in walk.windows(2) {
            let direction = self.grid.direction(pair[0], pair[1]);
            self.arms[pair[0]] ^= 1 << direction.index();
            self.arms[pair[1]] ^= 1 << direction.opposite().index();
        }
    }

    /// The line's cells in order.
    pub(super) fn cells(&self) -> Vec<Cell> {
        let with_arms = |count| self.arms.iter().position(|arms| arms.count_ones() == count);
        let (mut next, mut cells) = (with_arms(1).or_else(|| with_arms(2)), Vec::new());
        while let Some(cell) = next {
            let before = cells.last().copied();
            cells.push(cell);
            let ways = Direction::ALL
                .into_iter()
                .filter(|&way| self.leaves(cell, way));
            let mut onward = ways.filter_map(|way| self.grid.step(cell, way));
            next = onward.find(|&to| Some(to) != before && to != cells[0]);
        }
        cells
    }

    /// The board that the line fills, with no end marked.
    pub(super) fn board(&self) -> Board {
        Board {
            open: self.arms.iter().map(|&arms| arms != 0).collect(),
            ..self.grid.clone()
        }
    }
}
