//! One thread's part of an iteration: a depth-first search up to a threshold.
//!
//! Whether a move stays within the threshold cannot be predicted, and each lookup may miss the
//! cache. So nodes are whole states, which need no undoing, and a batch of them is taken off the
//! stack at once. Its moves pass through a few flat loops for each sum of tables, which keep or
//! drop them without a branch, so that their lookups overlap.

use std::ops::ControlFlow;

use super::automaton::Automaton;
use super::database::rises;
use super::layouts::{Placing, Transition};
use super::lookups::{MAX_VIEWS, Node, Sum};
use crate::os::prefetch;
use crate::search::{Limit, Meter};

/// The nodes that are expanded together. More of them stray farther from the depth-first order.
const BATCH: usize = 64;
const MOVES: usize = 4 * BATCH;

/// What all threads of an iteration share.
pub(super) struct Context<'a, const CELLS: usize> {
    pub(super) sums: Vec<Sum<'a, CELLS>>,
    pub(super) automaton: &'a Automaton,
    /// What each step adds to the blank's cell, modulo 256.
    pub(super) offsets: [u8; 4],
    /// For each depth, the highest bound that is within the threshold.
    pub(super) most: Vec<i16>,
}

/// A move from a node of the batch.
#[derive(Clone, Copy, Default)]
struct Move {
    history: u32,
    /// The highest bound that is within the threshold after it.
    most: i16,
    parent: u8,
    step: u8,
}

/// What a move makes of one sum: the placing of the tile's group, and the distances in its half.
#[derive(Clone, Copy, Default)]
struct Change {
    placing: Placing,
    sum: u16,
    group: u8,
    half: u8,
}

pub(super) struct DepthFirst<const CELLS: usize, const GROUPS: usize, const SUMS: usize> {
    pub(super) stack: Vec<Node<CELLS, GROUPS, SUMS>>,
    /// The parent and the blank's cell of each expanded node that a node on the stack may descend
    /// from. Parents never fall along the stack, so this is a stack too.
    trail: Vec<(u32, u8)>,
    batch: Vec<Node<CELLS, GROUPS, SUMS>>,
    moves: [Move; MOVES],
    /// The tile that each move slides.
    tiles: [u8; MOVES],
    changes: [[Change; MOVES]; SUMS],
    /// The moves that are still within the threshold.
    open: [u8; MOVES],
}

impl<const CELLS: usize, const GROUPS: usize, const SUMS: usize> DepthFirst<CELLS, GROUPS, SUMS> {
    pub(super) fn new() -> Self {
        Self {
            stack: Vec::new(),
            trail: Vec::new(),
            batch: Vec::new(),
            moves: [Move::default(); MOVES],
            tiles: [0; MOVES],
            changes: [[Change::default(); MOVES]; SUMS],
            open: [0; MOVES],
        }
    }

    /// Gives every other node of the stack, and so about half of the work, to `idle`.
    pub(super) fn share_with(&mut self, idle: &mut Self) {
        idle.trail.clone_from(&self.trail);
        idle.stack.extend(self.stack.iter().skip(1).step_by(2));
        self.stack = self.stack.iter().step_by(2).copied().collect();
    }

    /// Expands batches until the stack is empty or `quota` nodes are done. Returns their number,
    /// or else the blank's cells on the way to the goal, the last first.
    pub(super) fn advance(
        &mut self,
        context: &Context<CELLS>,
        quota: u64,
        meter: &mut Meter,
    ) -> Result<ControlFlow<Vec<u8>, u64>, Limit> {
        let mut expanded = 0;
        while let Some(top) = self.stack.last().filter(|_| expanded < quota) {
            let first_link = top.parent.wrapping_add(1);
            self.trail.truncate(first_link as usize);
            let rest = self.stack.len().saturating_sub(BATCH);
            self.batch.clear();
            self.batch.extend_from_slice(&self.stack[rest..]);
            self.stack.truncate(rest);
            debug_assert!(
                self.batch
                    .is_sorted_by_key(|node| node.parent.wrapping_add(1))
            );
            for node in &self.batch {
                // Only a group that is home is at distance zero.
                if node.best[0] == [0, 0] {
                    let before =
                        |&(parent, _): &(u32, u8)| self.trail.get(parent as usize).copied();
                    let back = std::iter::successors(Some((node.parent, node.blank)), before);
                    return Ok(ControlFlow::Break(back.map(|(_, cell)| cell).collect()));
                }
                meter.expand()?;
                self.trail.push((node.parent, node.blank));
            }
            let mut count = self.list_moves(context);
            meter.generate(count);
            for (number, sum) in context.sums.iter().enumerate() {
                count = self.filter(sum, number, count);
            }
            self.push_children(context, count, first_link);
            expanded += self.batch.len() as u64;
        }
        Ok(ControlFlow::Continue(expanded))
    }

    /// Lists the moves that the automaton allows, and returns how many they are. Here and below,
    /// remainders spare the bounds checks.
    #[inline(never)]
    fn list_moves(&mut self, context: &Context<CELLS>) -> usize {
        let mut count = 0;
        for (parent, node) in (0..).zip(&self.batch) {
            let most = context.most[usize::from(node.depth) + 1];
            for (step, history) in (0..).zip(context.automaton.0[node.history as usize]) {
                let from = node.blank.wrapping_add(context.offsets[usize::from(step)]);
                self.moves[count % MOVES] = Move {
                    history,
                    most,
                    parent,
                    step,
                };
                self.tiles[count % MOVES] = node.tiles[usize::from(from) % CELLS];
                count += usize::from(history != Automaton::FORBIDDEN);
            }
        }
        self.open = const {
            let (mut all, mut at) = ([0; MOVES], 0);
            while at < MOVES {
                (all[at], at) = (at as u8, at + 1);
            }
            all
        };
        count
    }

    /// Keeps those of the `count` open moves that `sum` finds within the threshold, and returns how
    /// many they are. Each loop asks for the memory that the next one reads.
    #[inline(never)]
    fn filter(&mut self, sum: &Sum<CELLS>, number: usize, count: usize) -> usize {
        let (changes, open) = (&mut self.changes[number], &self.open[..count]);
        let lookup_of = |at: u8| &sum.lookups[usize::from(self.tiles[usize::from(at)]) % CELLS];
        let (mut transitions, mut entries, mut room) =
            ([&0u32; MOVES], [&0u8; MOVES], [0i16; MOVES]);
        for ((&at, transition), room) in open.iter().zip(&mut transitions).zip(&mut room) {
            let (step, lookup) = (self.moves[usize::from(at)], lookup_of(at));
            let (node, half) = (
                &self.batch[usize::from(step.parent)],
                usize::from(lookup.half) % 2,
            );
            let placing = node.placings[usize::from(lookup.group) % GROUPS];
            let place = lookup.places[placing.order()][usize::from(lookup.member) % 8];
            let column = 4 * place + sum.steps[usize::from(step.step) % 4];
            *transition = &lookup.transitions
                [placing.layout() * usize::from(lookup.row) + usize::from(column)];
            prefetch(*transition);
            *room = step.most - node.best[sum.view % MAX_VIEWS][half ^ 1] as i16;
            changes[usize::from(at)] = Change {
                placing,
                sum: node.sums[number][half],
                group: lookup.group,
                half: lookup.half,
            };
        }
        for ((&at, transition), entry) in open.iter().zip(&transitions).zip(&mut entries) {
            let (lookup, placing) = (lookup_of(at), &mut changes[usize::from(at)].placing);
            let next = Transition::of(**transition);
            let order = usize::from(lookup.reorderings[placing.order()][next.places()]);
            *entry = &lookup.table[next.layout() * usize::from(lookup.row_bytes) + order / 8];
            prefetch(*entry);
            *placing = Placing::new(next.layout(), order, placing.distance());
        }
        for ((&at, entry), room) in open.iter().zip(&entries).zip(&mut room) {
            let change = &mut changes[usize::from(at)];
            let rise = 2 * u16::from(rises(
                change.placing,
                *entry >> (change.placing.order() % 8) & 1,
            ));
            change.sum = change.sum + rise - 1;
            change.placing = change.placing.moved_by(u32::from(rise) + 3);
            *room -= change.sum as i16;
        }
        // This loop stands apart, or each lookup would wait to learn where the last one is stored.
        let mut kept = 0;
        for (place, room) in room[..count].iter().enumerate() {
            self.open[kept % MOVES] = self.open[place];
            kept += usize::from(*room >= 0);
        }
        kept
    }

    #[inline(never)]
    fn push_children(&mut self, context: &Context<CELLS>, count: usize, first_link: u32) {
        let (open, rest) = (&self.open[..count], self.stack.len());
        let parent_of = |&at: &u8| self.batch[usize::from(self.moves[usize::from(at)].parent)];
        self.stack.extend(open.iter().map(parent_of));
        for (node, &at) in self.stack[rest..].iter_mut().zip(open) {
            let (at, step) = (usize::from(at), self.moves[usize::from(at)]);
            prefetch(&context.automaton.0[step.history as usize]);
            let from = node
                .blank
                .wrapping_add(context.offsets[usize::from(step.step) % 4]);
            node.tiles[usize::from(node.blank) % CELLS] = self.tiles[at];
            (node.blank, node.depth) = (from, node.depth + 1);
            (node.history, node.parent) = (step.history, first_link + u32::from(step.parent));
            let mut best = [(0, 0); MAX_VIEWS];
            for (number, sum) in context.sums.iter().enumerate().take(SUMS) {
                let change = self.changes[number][at];
                let (half, best) = (
                    usize::from(change.half) % 2,
                    &mut best[sum.view % MAX_VIEWS],
                );
                node.placings[usize::from(change.group) % GROUPS] = change.placing;
                node.sums[number][half] = change.sum;
                *best = (half, change.sum.max(best.1));
            }
            for (view, (half, best)) in best.into_iter().enumerate() {
                node.best[view][half % 2] = best;
            }
        }
    }
}
