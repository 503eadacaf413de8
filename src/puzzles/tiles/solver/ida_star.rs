//! Iterative deepening for the fewest moves.
//!
//! It starts on the Manhattan distance, which costs nothing to set up. Whenever it has searched
//! for about as long as the next larger pattern databases take to build, it builds them and goes
//! on from the same threshold. So an easy board pays for no table, and a hard one for little that
//! it did not need.

use super::patterns::{self, Digit, MAX_CELLS, Patterns};
use super::view::View;
use crate::bitboard::Direction;
use crate::puzzles::tiles::board::{BLANK, Board, Shape, Tile, blank};
use crate::search::{Budget, Limit, Meter};

/// Expansions that are made before tables are built, for each of their placings. Building costs
/// about five expansions a placing, but a search that has come so far has usually farther to go.
const EXPANSIONS_PER_PLACING: u64 = 3;
/// Groups of two or three tiles gain too little on the Manhattan distance.
const LEAST_GROUP: usize = 4;

/// The sizes of group to go through, up to `largest`, each with the expansions to make before it.
pub(super) fn plan(shape: Shape, largest: usize) -> impl Iterator<Item = (usize, u64)> {
    (largest.clamp(2, LEAST_GROUP)..=largest).filter_map(move |size| {
        Some((
            size,
            patterns::placings(shape, size)? * EXPANSIONS_PER_PLACING,
        ))
    })
}

/// A shortest solution of a solvable board.
pub(super) fn solve(
    board: &Board,
    plan: impl IntoIterator<Item = (usize, u64)>,
    mirror: bool,
    budget: &Budget,
) -> Result<Vec<Direction>, Limit> {
    let mut larger = plan.into_iter();
    let (mut patterns, mut size) = (Patterns::new(board, 1, budget)?, 1);
    // Every solution has the parity of the blank's way home.
    let mut threshold = (board.shape).distance(blank(&board.start), blank(&board.goal));
    loop {
        let upgrade = larger.next();
        let allowance = upgrade.map_or(u64::MAX, |(_, expansions)| expansions);
        let (plain, meter) = (View::plain(board), budget.meter());
        let found = match View::mirrored(board).filter(|_| mirror && size > 1) {
            Some(mirrored) => Dive::new(board, &patterns, [plain, mirrored], meter, allowance)
                .deepen(&mut threshold),
            None => Dive::new(board, &patterns, [plain], meter, allowance).deepen(&mut threshold),
        };
        if let Some(steps) = found? {
            return Ok(steps);
        }
        // Tables that do not fit are done without.
        match upgrade.map(|(next, _)| (next, Patterns::new(board, next, budget))) {
            Some((next, Ok(built))) => (size, patterns) = (next, built),
            Some((_, Err(limit))) if limit != Limit::Memory => return Err(limit),
            _ => {}
        }
    }
}

/// The entries of the tables for one view of the board, kept up to date move by move.
struct Lookup {
    cells: [u8; MAX_CELLS],
    /// By tile.
    digits: [Digit; MAX_CELLS],
    /// By group.
    entries: [u32; MAX_CELLS],
}

impl Lookup {
    fn new(board: &Board, patterns: &Patterns, view: &View) -> Self {
        let digits = view.tiles.map(|tile| patterns.digits[usize::from(tile)]);
        let mut entries = [0; MAX_CELLS];
        (entries.iter_mut().zip(&patterns.bases)).for_each(|(entry, &base)| *entry = base as u32);
        for (cell, &tile) in board
            .start
            .iter()
            .enumerate()
            .filter(|pair| *pair.1 != BLANK)
        {
            let Digit { group, shift } = digits[usize::from(tile)];
            entries[usize::from(group)] += u32::from(view.cells[cell]) << shift;
        }
        Self {
            cells: view.cells,
            digits,
            entries,
        }
    }

    /// The group of `tile`, and its entry before and after the tile slides.
    #[inline]
    fn after(&self, tile: Tile, from: u8, to: u8) -> (usize, u32, u32) {
        let Digit { group, shift } = self.digits[slot(tile)];
        let worth = |cell: u8| u32::from(self.cells[slot(cell)]) << shift;
        let entry = self.entries[slot(group)];
        (slot(group), entry, entry - worth(from) + worth(to))
    }
}

/// A cell, tile or group as an index that needs no bounds check.
#[inline]
fn slot(number: impl Into<usize>) -> usize {
    number.into() % MAX_CELLS
}

/// A move that is within the threshold, waiting to be made.
#[derive(Clone, Copy)]
struct Branch<const VIEWS: usize> {
    blank: u8,
    /// Moves from the start, this one included.
    depth: u16,
    bounds: [u16; VIEWS],
}

/// Up to four cells, and how many.
type Onward = ([u8; 4], u8);

struct Dive<'a, const VIEWS: usize> {
    board: &'a Board,
    moves: &'a [u8],
    lookups: [Lookup; VIEWS],
    tiles: [Tile; MAX_CELLS],
    /// By the blank's cell and its cell before (the same at the start): where it may go next.
    onward: Vec<[Onward; MAX_CELLS]>,
    root: Branch<VIEWS>,
    meter: Meter<'a>,
    allowance: u64,
}

impl<'a, const VIEWS: usize> Dive<'a, VIEWS> {
    fn new(
        board: &'a Board,
        patterns: &'a Patterns,
        views: [View; VIEWS],
        meter: Meter<'a>,
        allowance: u64,
    ) -> Self {
        let lookups = views.map(|view| Lookup::new(board, patterns, &view));
        let bound = |lookup: &Lookup| {
            let entries = lookup.entries[..patterns.bases.len()].iter();
            entries
                .map(|&at| u16::from(patterns.moves[at as usize]))
                .sum()
        };
        let mut tiles = [BLANK; MAX_CELLS];
        tiles[..board.start.len()].copy_from_slice(&board.start);
        let mut onward = vec![[Onward::default(); MAX_CELLS]; board.start.len()];
        for (cell, onward) in onward.iter_mut().enumerate() {
            let around = || board.shape.neighbours(cell).map(|(_, to)| to);
            for back in around().chain([cell]) {
                let (cells, count) = &mut onward[back];
                for to in around().filter(|&to| to != back) {
                    cells[usize::from(*count)] = to as u8;
                    *count += 1;
                }
            }
        }
        Self {
            board,
            moves: &patterns.moves,
            root: Branch {
                blank: blank(&board.start) as u8,
                depth: 0,
                bounds: lookups.each_ref().map(bound),
            },
            lookups,
            tiles,
            onward,
            meter,
            allowance,
        }
    }

    /// Raises `threshold` until a solution of that length is found, or the allowance is spent.
    fn deepen(mut self, threshold: &mut usize) -> Result<Option<Vec<Direction>>, Limit> {
        loop {
            if let Some(trail) = self.dive(*threshold)? {
                let step = |pair: &[u8]| {
                    let mut steps = self.board.shape.neighbours(pair[0].into());
                    steps.find_map(|(step, to)| (to == usize::from(pair[1])).then_some(step))
                };
                return Ok(Some(trail.windows(2).filter_map(step).collect()));
            }
            if self.allowance == 0 {
                return Ok(None);
            }
            *threshold += 2;
        }
    }

    /// The blank's cells along a solution of at most `threshold` moves.
    fn dive(&mut self, threshold: usize) -> Result<Option<Vec<u8>>, Limit> {
        if self.root.bounds.iter().any(|&b| usize::from(b) > threshold) {
            return Ok(None);
        }
        let mut trail = vec![self.root.blank; threshold + 1];
        let mut branches = vec![self.root; 3 * threshold + 5];
        let (mut waiting, mut depth, mut here) = (0, 0, self.root);
        loop {
            // All tiles are home only where the bound is zero.
            if here.bounds[0] == 0 && self.tiles[..self.board.goal.len()] == self.board.goal {
                trail.truncate(depth + 1);
                return Ok(Some(trail));
            }
            if self.allowance == 0 {
                return Ok(None);
            }
            self.allowance -= 1;
            self.meter.expand()?;
            let back = trail[depth.saturating_sub(1)];
            let (cells, count) = &self.onward[slot(here.blank)][slot(back)];
            self.meter.generate((*count).into());
            // Every move is written down, and kept or not without a branch: none can be predicted.
            for &from in &cells[..usize::from(*count)] {
                let mut next = here;
                (next.blank, next.depth) = (from, here.depth + 1);
                for (bound, lookup) in next.bounds.iter_mut().zip(&self.lookups) {
                    let (_, old, new) = lookup.after(self.tiles[slot(from)], from, here.blank);
                    *bound += u16::from(self.moves[new as usize]);
                    *bound -= u16::from(self.moves[old as usize]);
                }
                let least = next.depth + next.bounds.into_iter().fold(0, u16::max);
                branches[waiting] = next;
                waiting += usize::from(usize::from(least) <= threshold);
            }
            let resume = waiting.checked_sub(1).map(|top| branches[top]);
            while depth > resume.map_or(0, |branch| usize::from(branch.depth) - 1) {
                self.slide(trail[depth - 1], trail[depth]);
                depth -= 1;
            }
            let Some(branch) = resume else {
                return Ok(None);
            };
            self.slide(branch.blank, trail[depth]);
            (here, waiting, depth) = (branch, waiting - 1, depth + 1);
            trail[depth] = here.blank;
        }
    }

    #[inline]
    fn slide(&mut self, from: u8, to: u8) {
        let tile = std::mem::replace(&mut self.tiles[slot(from)], BLANK);
        self.tiles[slot(to)] = tile;
        for lookup in &mut self.lookups {
            let (group, _, entry) = lookup.after(tile, from, to);
            lookup.entries[group] = entry;
        }
    }
}
