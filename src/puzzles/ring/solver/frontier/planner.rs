//! Follows which words each half of the frontier can hold, and plans the tables' arithmetic.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::gate::Gate;
use super::plan::{NO_TERM, Plan, Term, Tile};
use super::word::{Class, Plug, Rewrite, Word};
use crate::puzzles::ring::solver::refute::FreeEnds;

/// Numbers distinct values in the order in which they come.
#[derive(Default)]
struct Index<T> {
    values: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T: Copy + Eq + Hash> Index<T> {
    fn number(&mut self, value: T) -> u32 {
        *self.numbers.entry(value).or_insert_with(|| {
            self.values.push(value);
            self.values.len() as u32 - 1
        })
    }
}

/// A dense matrix of counts: a row for each word of the half being swept, and a column for each
/// word of the half that rests. Its columns are of one class.
#[derive(Default)]
struct Block {
    rows: Vec<Word>,
    columns: Index<Word>,
    /// Where the block lies in the current table. It may since have gained columns.
    offset: usize,
    width: usize,
    /// The next table's rows, and the chain of terms of each.
    next_rows: Index<Word>,
    chains: Vec<u32>,
}

/// A change of block that all the columns of a row undergo together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Route {
    from: usize,
    rewrite: Option<Rewrite>,
    free_ends: FreeEnds,
}

#[derive(Default)]
pub(super) struct Planner {
    /// Each block's class of columns, and the ends that its states have yet to place.
    keys: Index<(Class, FreeEnds)>,
    blocks: Vec<Block>,
    /// Each route's block and map. They last until the halves change places.
    routes: FxHashMap<Route, (usize, u32)>,
    maps: Vec<Arc<Vec<u32>>>,
}

impl Planner {
    /// Describes a table of one count, that of the empty frontier.
    pub(super) fn new(free_ends: FreeEnds) -> Self {
        let mut planner = Self::default();
        planner.block(Class::default(), free_ends);
        let block = &mut planner.blocks[0];
        block.rows.push(Word::default());
        block.columns.number(Word::default());
        block.width = 1;
        planner
    }

    /// The words held, which the cost of planning goes with.
    pub(super) fn words(&self) -> usize {
        let sizes = (self.blocks.iter()).map(|block| block.rows.len() + block.width);
        sizes.sum()
    }

    fn block(&mut self, class: Class, free_ends: FreeEnds) -> usize {
        let number = self.keys.number((class, free_ends)) as usize;
        if number == self.blocks.len() {
            self.blocks.push(Block::default());
        }
        number
    }

    /// Finishes the cell whose plugs are at `at` and `at + 1` of the rows' words.
    pub(super) fn finish_cell(&mut self, gate: Gate, at: usize) -> Plan {
        let mut plan = Plan::default();
        for from in 0..self.blocks.len() {
            let Block { offset, width, .. } = self.blocks[from];
            let (_, ends) = self.keys.values[from];
            for (row, word) in std::mem::take(&mut self.blocks[from].rows)
                .into_iter()
                .enumerate()
            {
                for transition in gate.transitions(word, at, ends[gate.colour] > 0) {
                    let mut route = Route {
                        from,
                        rewrite: transition.rewrite,
                        free_ends: ends,
                    };
                    route.free_ends[gate.colour] -= u8::from(transition.takes_free_end);
                    let (to, map) = if route.rewrite.is_some() || transition.takes_free_end {
                        let (to, map) = self.follow(route);
                        (to, Some(map))
                    } else {
                        (from, None)
                    };
                    let next = self.blocks[to].chain(transition.word, plan.terms.len() as u32);
                    plan.terms.push(Term {
                        offset: offset + row * width,
                        width: width as u32,
                        map,
                        next,
                    });
                }
            }
        }
        for block in &mut self.blocks {
            block.rows = std::mem::take(&mut block.next_rows.values);
            block.next_rows.numbers.clear();
            (block.offset, block.width) = (plan.entries, block.columns.values.len());
            plan.add_sums(&block.chains, block.width);
            block.chains.clear();
        }
        plan.maps.clone_from(&self.maps);
        plan
    }

    /// The block that `route` leads to, and a map that covers all the columns it starts from.
    fn follow(&mut self, route: Route) -> (usize, u32) {
        let moved = |planner: &Self, column: usize| {
            let word = planner.blocks[route.from].columns.values[column];
            route
                .rewrite
                .map_or(word, |rewrite| word.rewritten(rewrite))
        };
        let (to, map) = self.routes.get(&route).copied().unwrap_or_else(|| {
            let to = self.block(moved(self, 0).class(), route.free_ends);
            let target = (to, self.maps.len() as u32);
            self.maps.push(Arc::default());
            self.routes.insert(route, target);
            target
        });
        for column in self.maps[map as usize].len()..self.blocks[route.from].width {
            let word = moved(self, column);
            let number = self.blocks[to].columns.number(word);
            Arc::make_mut(&mut self.maps[map as usize]).push(number);
        }
        (to, map)
    }

    /// Lets the halves change places, and so transposes each block. The rows' plug at `last`, the
    /// edge between the halves, goes over to the other half.
    pub(super) fn turn(&mut self, last: usize) -> Plan {
        let old = std::mem::take(self);
        // Each new block's tiles, by the old block and the plug that they come with.
        let mut tiles: Vec<Vec<(usize, Plug, Tile)>> = Vec::new();
        for (from, block) in old.blocks.iter().enumerate() {
            for (row, word) in block.rows.iter().enumerate() {
                let (plug, rest) = (word.get(last), word.with(last, Plug::Empty));
                let to = self.block(rest.class(), old.keys.values[from].1);
                let source = (
                    self.blocks[to].columns.number(rest),
                    block.offset + row * block.width,
                );
                tiles.resize_with(self.blocks.len(), Vec::new);
                match tiles[to]
                    .iter_mut()
                    .rfind(|tile| (tile.0, tile.1) == (from, plug))
                {
                    Some((.., tile)) => tile.push(source),
                    None => tiles[to].push((from, plug, vec![source])),
                }
            }
        }
        let mut plan = Plan::default();
        for (block, tiles) in self.blocks.iter_mut().zip(tiles) {
            (block.offset, block.width) = (plan.entries, block.columns.values.len());
            for (from, plug, tile) in tiles {
                let words = &old.blocks[from].columns.values;
                block
                    .rows
                    .extend(words.iter().map(|word| word.prepended(plug)));
                plan.add_turn(tile, words.len(), block.width);
            }
        }
        plan
    }
}

impl Block {
    /// Puts `term` at the head of the chain of the next table's row for `word`, and returns the rest.
    fn chain(&mut self, word: Word, term: u32) -> u32 {
        let row = self.next_rows.number(word) as usize;
        if row == self.chains.len() {
            self.chains.push(NO_TERM);
        }
        std::mem::replace(&mut self.chains[row], term)
    }
}
