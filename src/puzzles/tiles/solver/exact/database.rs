//! One pattern database: for each state of a group of tiles, the fewest moves *of those tiles* that
//! bring them home when all others are alike and move for free.
//!
//! A state includes the blank's region, so a move changes its distance by exactly 1. An entry is
//! therefore one bit, the distance's second lowest, from which a search that knows the distance
//! before a move tells whether it rose or fell. Both ideas are from Clausecker and Reinefeld,
//! "Zero-aware pattern databases with 1-bit compression for sliding tile puzzles" (2019).

use super::layouts::{Layouts, MAX_GROUP, Placing, members};
use crate::puzzles::tiles::board::Shape;
use crate::search::{Budget, BudgetedVec, Limit};

/// The bytes of a database for `size` tiles. Each layout has a whole number of words.
pub(super) fn bytes(shape: Shape, size: usize) -> usize {
    Layouts::count(shape, size) * Layouts::words(size) * size_of::<u64>()
}

/// The most that [`fill`] books.
pub(super) fn scratch_bytes(shape: Shape, size: usize) -> usize {
    2 * bytes(shape, size) + 2 * Layouts::count(shape, size)
}

/// Whether the distance rises in a move from `before` to a state whose entry is `bit`.
#[inline]
pub(super) fn rises(before: Placing, bit: u8) -> bool {
    (before.distance() + 1) >> 1 & 1 == u32::from(bit)
}

/// The distance of `start`, found by stepping down to `goal`.
pub(super) fn distance(
    table: &[u8],
    layouts: &Layouts,
    start: Placing,
    goal: Placing,
    is_odd: bool,
) -> u16 {
    let words = Layouts::words(layouts.size);
    let entry =
        |layout: usize, order: usize| table[layout * words * 8 + order / 8] >> (order % 8) & 1;
    let (mut layout, mut order, mut moves) = (start.layout(), start.order(), 0);
    while (layout, order) != (goal.layout(), goal.order()) {
        let low = u32::from(is_odd) ^ u32::from(moves % 2);
        let here = Placing::new(layout, order, 2 * u32::from(entry(layout, order)) + low);
        let moved = &layouts.reorderings[order];
        let mut next = (layouts.moves(layout)).map(|it| (it.layout(), moved[it.places()].into()));
        let nearer = next.find(|&(layout, order)| !rises(here, entry(layout, order)));
        (layout, order) = nearer.expect("only the goal has no nearer neighbour");
        moves += 1;
    }
    moves
}

/// Fills the zeroed `table` by breadth-first search from `goal`, on bitmaps. Moves are worked out
/// once for the hundreds of orders of a layout, and a move that passes no tile of the group carries
/// 64 states in one instruction.
pub(super) fn fill(
    table: &mut [u8],
    shape: Shape,
    layouts: &Layouts,
    goal: Placing,
    budget: &Budget,
) -> Result<(), Limit> {
    let (words, count) = (Layouts::words(layouts.size), layouts.len());
    let bitmap = || BudgetedVec::filled(budget, 0u64, count * words);
    // Layers lie in layouts of alternate parity, so one bitmap holds this one and the next.
    let (mut seen, mut reached) = (bitmap()?, bitmap()?);
    let flags = || BudgetedVec::filled(budget, false, count);
    let (mut is_touched, mut parities) = (flags()?, flags()?);
    let black = (0..shape.cells()).filter(|&cell| shape.distance(0, cell) % 2 == 1);
    let black = black.fold(0, |set, cell| set | 1 << cell);
    (parities.iter_mut().zip(layouts.parities(black))).for_each(|(slot, parity)| *slot = parity);
    let reorder = |places: usize| Vec::from_iter(layouts.reorderings.iter().map(|it| it[places]));
    let reorders: Vec<_> = (0..MAX_GROUP * MAX_GROUP).map(reorder).collect();

    reached[goal.layout() * words + goal.order() / 64] = 1 << (goal.order() % 64);
    is_touched[goal.layout()] = true;
    let (mut fresh, mut listed, mut meter) = (vec![0; words], Vec::new(), budget.meter());
    for depth in 0usize.. {
        let (parity, mut is_last) = (parities[goal.layout()] ^ (depth % 2 == 1), true);
        for layout in 0..count {
            if !is_touched[layout] || parities[layout] != parity {
                continue;
            }
            is_touched[layout] = false;
            listed.clear();
            let own = layout * words..(layout + 1) * words;
            let states = reached[own.clone()].iter_mut().zip(&mut seen[own.clone()]);
            for (word, ((reached, seen), fresh)) in states.zip(&mut fresh).enumerate() {
                *fresh = std::mem::take(reached) & !*seen;
                *seen |= *fresh;
                members(*fresh).for_each(|bit| listed.push((word * 64 + bit) as u16));
            }
            if listed.is_empty() {
                continue;
            }
            meter.pulse()?;
            is_last = false;
            if depth & 2 != 0 {
                for (bytes, fresh) in table.as_chunks_mut().0[own].iter_mut().zip(&fresh) {
                    *bytes = (u64::from_le_bytes(*bytes) | fresh).to_le_bytes();
                }
            }
            for next in layouts.moves(layout) {
                is_touched[next.layout()] = true;
                let target = &mut reached[next.layout() * words..][..words];
                if next.places() / MAX_GROUP == next.places() % MAX_GROUP {
                    (target.iter_mut().zip(&fresh)).for_each(|(word, bits)| *word |= bits);
                    continue;
                }
                let reorder = &reorders[next.places()];
                for order in listed.iter().map(|&order| reorder[usize::from(order)]) {
                    target[usize::from(order / 64)] |= 1 << (order % 64);
                }
            }
        }
        if is_last {
            break;
        }
    }
    Ok(())
}
