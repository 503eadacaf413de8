//! Breadth-first search with a byte for each square, on one thread or several.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::super::board::{Board, Spot};
use super::{too_late, trace, walled_off};
use crate::grid::Direction;
use crate::puzzles::frame::Outcome;
use crate::search::{Budget, Crew, Limit, Meter};

/// The squares of a wave that make one task. Fewer balance better, but each task has its overhead.
const SHARE: usize = 512;

const FLOOR: u8 = 0;
const TRANSPORTER: u8 = 1;
/// A wall, or the start.
const CLOSED: u8 = 2;
/// Set on reached floor, with the direction of entry in the lowest two bits.
const REACHED: u8 = 8;
const TRANSPORTED: u8 = 4;

/// Positions in a [`Table`].
type Wave = Vec<u32>;

/// Both layers row by row, with walls round each.
struct Table {
    squares: Vec<AtomicU8>,
    stride: usize,
    span: usize,
}

impl Table {
    fn new(board: &Board, budget: &Budget) -> Result<Self, Limit> {
        let layers = &board.layers;
        let (stride, span) = Self::shape(board);
        let mut squares = Vec::with_capacity(2 * span + stride);
        let wall = || AtomicU8::new(CLOSED);
        for layer in 0..2 {
            squares.resize_with(layer * span + stride, wall);
            for row in 0..layers.rows {
                if row % 64 == 0 {
                    budget.check()?;
                }
                let (first, _) = layers.locate(Spot::new(layer, row, 0));
                for block in &layers.blocks[first..first + stride / 8] {
                    let bytes = |bits: u64| lowest_bit_of_each_byte((bits >> (row % 8 * 8)) as u8);
                    let eight = bytes(block.walls) * u64::from(CLOSED) + bytes(block.transporters);
                    squares.extend(eight.to_le_bytes().map(AtomicU8::new));
                }
            }
        }
        squares.resize_with(2 * span + stride, wall);
        let table = Self {
            squares,
            stride,
            span,
        };
        table.squares[table.position(board.start)].store(CLOSED, Relaxed);
        Ok(table)
    }

    /// From a square to the one below it, and to the one that it faces.
    fn shape(board: &Board) -> (usize, usize) {
        let stride = 8 * board.layers.stride;
        (stride, (board.layers.rows + 1) * stride)
    }

    fn position(&self, spot: Spot) -> usize {
        let row = usize::from(spot.row) + 1;
        usize::from(spot.layer) * self.span + row * self.stride + usize::from(spot.column)
    }

    fn mark(&self, spot: Spot) -> u8 {
        self.squares[self.position(spot)].load(Relaxed)
    }

    /// Appends the new floor next to `wave`. `SHARED` is for when other threads claim floor too.
    fn spread<const SHARED: bool>(
        &self,
        wave: &[u32],
        next: &mut Wave,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let (before, span) = (next.len(), self.span);
        for &from in wave {
            meter.expand()?;
            let from = from as usize;
            let around = [from - self.stride, from + self.stride, from - 1, from + 1];
            for (mut mark, mut to) in (REACHED..).zip(around) {
                if self.squares[to].load(Relaxed) == TRANSPORTER {
                    (mark, to) = (
                        mark | TRANSPORTED,
                        if to < span { to + span } else { to - span },
                    );
                }
                let square = &self.squares[to];
                if square.load(Relaxed) != FLOOR {
                    continue;
                }
                if !SHARED {
                    square.store(mark, Relaxed);
                } else if square
                    .compare_exchange(FLOOR, mark, Relaxed, Relaxed)
                    .is_err()
                {
                    continue;
                }
                next.push(to as u32);
            }
        }
        meter.generate(next.len() - before);
        Ok(())
    }
}

/// Spreads a byte's bits over a word.
fn lowest_bit_of_each_byte(bits: u8) -> u64 {
    const EACH: u64 = 0x0101_0101_0101_0101;
    ((u64::from(bits) * EACH & 0x8040_2010_0804_0201) + 0x7f * EACH) >> 7 & EACH
}

/// Walks wave after wave while `go_on`, which sees the width of each before it spreads, allows.
fn walk(
    board: &Board,
    threads: usize,
    budget: &Budget,
    mut go_on: impl FnMut(&Table, usize) -> Result<bool, Limit> + Send,
) -> Result<Table, Limit> {
    let mut work = |crew: Crew| {
        let table = Table::new(board, budget)?;
        let (mut meter, mut account) = (budget.meter(), budget.account());
        let (mut wave, mut next) = (vec![table.position(board.start) as u32], Wave::new());
        let mut shares = Vec::new();
        while go_on(&table, wave.len())? && !wave.is_empty() {
            account.reserve(&mut next, 4 * wave.len())?;
            if crew == Crew::Alone || wave.len() < 2 * SHARE {
                table.spread::<false>(&wave, &mut next, &mut meter)?;
            } else {
                shares.resize(wave.len().div_ceil(SHARE), Wave::new());
                crew.each(&mut shares, |(at, found)| {
                    // Neighbouring shares lie in one cache line, so each grows apart from it.
                    let mut own = std::mem::take(found);
                    let part = &wave[at * SHARE..wave.len().min((at + 1) * SHARE)];
                    table.spread::<true>(part, &mut own, &mut budget.meter())?;
                    *found = own;
                    Ok(())
                })?;
                shares.iter_mut().for_each(|found| next.append(found));
            }
            std::mem::swap(&mut wave, &mut next);
            next.clear();
        }
        Ok(table)
    };
    // A small maze has no wave wide enough to share.
    if threads > 1 && board.layers.rows.min(board.layers.columns) >= SHARE / 2 {
        Crew::gather(budget, work)
    } else {
        work(Crew::Alone)
    }
}

fn table_bytes(board: &Board) -> usize {
    let (stride, span) = Table::shape(board);
    2 * span + stride
}

pub(super) fn search(board: &Board, threads: usize, budget: &Budget) -> Result<Outcome, Limit> {
    let mut account = budget.account();
    account.take(table_bytes(board))?;
    let (mut times, mut ran_dry) = (0..board.time, false);
    let table = walk(board, threads, budget, |table, width| {
        ran_dry = width == 0;
        Ok(table.mark(board.princess) == FLOOR && times.next().is_some())
    })?;
    match table.mark(board.princess) {
        FLOOR if ran_dry => Ok(walled_off()),
        FLOOR => Ok(too_late(board)),
        _ => trace(board, budget, |spot| {
            let mark = table.mark(spot);
            (
                Direction::ALL[usize::from(mark & 3)],
                mark & TRANSPORTED != 0,
            )
        }),
    }
}

/// How many squares lie at each number of steps from the start, whatever T is.
pub(crate) fn layers(board: &Board, budget: &Budget) -> Result<Vec<u64>, Limit> {
    let (mut sizes, mut account) = (Vec::new(), budget.account());
    account.take(table_bytes(board))?;
    walk(board, budget.threads(), budget, |_, width| {
        account.push(&mut sizes, width as u64).map(|()| true)
    })?;
    sizes.pop();
    Ok(sizes)
}
