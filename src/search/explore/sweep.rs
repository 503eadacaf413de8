//! The engine for a space whose moves can be undone, and always cross between two sides.
//!
//! Layers then lie on alternate sides, and the next layer is the neighbours of the last, less the
//! layer before that. So one bitmap for each side is enough, and the next layer overwrites the one
//! before the last in place. Each block of it *gathers* its neighbours from the other side. A block
//! is thus written by one thread alone and in order, with no atomic operation and no scattered
//! write. Empty blocks are never read.

use std::io::{self, Read, Write};

use super::hashed::{read_layers, read_shard_bits};
use super::words::{read_number, read_sparse, write_number, write_sparse};
use super::{Engine, LoadError, Space};
use crate::search::ranked::{place, ranks_in};
use crate::search::{Budget, BudgetedVec, Limit};

/// A layer is shared among threads if its blocks have this many words.
const SHARED_WORDS: usize = 1 << 15;

/// Where a state has its bit.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    /// 0 or 1.
    pub(crate) side: usize,
    pub(crate) block: usize,
    pub(crate) bit: u64,
}

/// A space of two sides, each made of equal blocks of bits. All states of a block have the same
/// moves, and each move takes the whole block to a block of the other side.
pub(crate) trait Bipartite: Sync {
    fn blocks(&self, side: usize) -> usize;

    fn block_words(&self) -> usize;

    fn place(&self, state: &[u64]) -> Place;

    fn state(&self, place: Place) -> Vec<u64>;

    /// The block that each move leads to.
    fn neighbours(&self, side: usize, block: usize) -> &[u32];

    /// Sets in `words` the states of a block whose move number `step` leads to one of `neighbour`.
    fn gather(&self, side: usize, block: usize, step: usize, neighbour: &[u64], words: &mut [u64]);
}

#[derive(Clone, Copy, Default)]
struct Block {
    states: u64,
    /// The layer that it holds. A limit may leave a side with blocks of two layers.
    depth: u64,
}

struct Side<'a> {
    words: BudgetedVec<'a, u64>,
    blocks: BudgetedVec<'a, Block>,
}

pub(super) struct Sweep<'a> {
    space: &'a dyn Bipartite,
    budget: &'a Budget,
    sides: [Side<'a>; 2],
    /// The side of the last whole layer, and its depth.
    side: usize,
    depth: u64,
}

impl<'a> Sweep<'a> {
    /// What the bitmaps take.
    pub(super) fn bytes(space: &dyn Bipartite) -> u64 {
        let block = space.block_words() * size_of::<u64>() + size_of::<Block>();
        (space.blocks(0) + space.blocks(1)) as u64 * block as u64
    }

    pub(super) fn new(
        space: &'a dyn Bipartite,
        start: &[u64],
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let words = space.block_words();
        let threads_bytes = (budget.threads() * words * size_of::<u64>()) as u64;
        if Self::bytes(space) + threads_bytes > budget.room() as u64 {
            return Err(Limit::Memory);
        }
        let side = |side| {
            Ok(Side {
                words: BudgetedVec::filled(budget, 0, space.blocks(side) * words)?,
                blocks: BudgetedVec::filled(budget, Block::default(), space.blocks(side))?,
            })
        };
        let (mut sides, start) = ([side(0)?, side(1)?], space.place(start));
        let (word, bit) = place(start.bit);
        sides[start.side].words[start.block * words + word] = bit;
        sides[start.side].blocks[start.block].states = 1;
        Ok(Self {
            space,
            budget,
            sides,
            side: start.side,
            depth: 0,
        })
    }

    /// In place of the start, takes up the layers up to `depth` that the engine for any space saved.
    /// A state has `words`.
    pub(super) fn load_hashed(
        &mut self,
        file: &mut dyn Read,
        words: usize,
        depth: u64,
    ) -> Result<(), LoadError> {
        let (space, block_words) = (self.space, self.space.block_words());
        let start = &mut self.sides[self.side];
        for (block, words) in start
            .blocks
            .iter_mut()
            .zip(start.words.chunks_mut(block_words))
        {
            if std::mem::take(&mut block.states) > 0 {
                words.fill(0);
            }
        }
        (self.side, self.depth) = ((self.side + depth as usize) % 2, depth);
        let bits = read_shard_bits(file)?;
        read_layers(file, bits, self.budget, &mut |states, _| {
            for at in states.chunks(words).map(|state| space.place(state)) {
                let (side, (word, bit)) = (&mut self.sides[at.side], place(at.bit));
                side.words[at.block * block_words + word] |= bit;
                side.blocks[at.block].states += 1;
            }
            Ok(())
        })
    }

    /// Whether `words`, which are laid out as a side is, hold the state `at`.
    fn holds(&self, words: &[u64], at: Place) -> bool {
        let (word, bit) = place(at.bit);
        words[at.block * self.space.block_words() + word] & bit != 0
    }

    /// The blocks of a side that hold a state, with their numbers.
    fn used(&self, side: usize) -> impl Iterator<Item = (usize, &[u64])> {
        let Side { words, blocks } = &self.sides[side];
        let all = words.chunks(self.space.block_words()).enumerate();
        all.filter(|&(block, _)| blocks[block].states > 0)
    }
}

impl Engine for Sweep<'_> {
    fn advance(&mut self) -> Result<u64, Limit> {
        let (space, budget, words) = (self.space, self.budget, self.space.block_words());
        let (side, depth) = (1 - self.side, self.depth + 1);
        let is_wide = self.used(self.side).count() * words >= SHARED_WORDS;
        let [from, to] =
            (self.sides.get_disjoint_mut([self.side, side])).expect("the sides differ");
        let from = &*from;
        let (mut width, mut meter) = (0, budget.meter());
        for (number, block) in from.blocks.iter().enumerate() {
            width += block.states;
            meter.generate(block.states as usize * space.neighbours(1 - side, number).len());
        }
        // No block expands states of its own, so each books an equal part of the layer.
        let count = to.blocks.len() as u64;
        let part = |number: u64| width * (number + 1) / count - width * number / count;
        let blocks = to
            .words
            .chunks_mut(words)
            .zip(to.blocks.iter_mut())
            .enumerate();
        let local = || (vec![0; words], budget.meter());
        budget.share_out(is_wide, blocks, local, |local, (number, (own, block))| {
            let (reached, meter) = local;
            budget.claim(part(number as u64))?;
            if block.depth == depth {
                return Ok(());
            }
            meter.pulse()?;
            let mut is_touched = block.states > 0;
            for (step, &neighbour) in space.neighbours(side, number).iter().enumerate() {
                if from.blocks[neighbour as usize].states > 0 {
                    let neighbour = &from.words[neighbour as usize * words..][..words];
                    space.gather(side, number, step, neighbour, reached);
                    is_touched = true;
                }
            }
            let states = if is_touched { replace(own, reached) } else { 0 };
            *block = Block { states, depth };
            Ok(())
        })?;
        let found = to.blocks.iter().map(|block| block.states).sum();
        if found > 0 {
            (self.side, self.depth) = (side, depth);
        }
        Ok(found)
    }

    fn each_state(&self, visit: &mut dyn FnMut(&[u64]) -> Result<(), Limit>) -> Result<(), Limit> {
        let side = self.side;
        for (block, words) in self.used(side) {
            for bit in (words.iter().enumerate()).flat_map(|(word, &bits)| ranks_in(word, bits)) {
                visit(&self.space.state(Place { side, block, bit }))?;
            }
        }
        Ok(())
    }

    fn save(&self, file: &mut dyn Write) -> io::Result<()> {
        write_number(file, self.side as u64)?;
        write_number(file, self.depth)?;
        for side in &self.sides {
            let words = side.words.chunks(self.space.block_words());
            for (block, words) in side.blocks.iter().zip(words) {
                write_number(file, block.states)?;
                write_number(file, block.depth)?;
                if block.states > 0 {
                    write_sparse(file, words.iter().copied())?;
                }
            }
        }
        Ok(())
    }

    fn load(&mut self, file: &mut dyn Read) -> Result<(), LoadError> {
        (self.side, self.depth) = (read_number(file)? as usize % 2, read_number(file)?);
        for side in &mut self.sides {
            let words = side.words.chunks_mut(self.space.block_words());
            for (block, words) in side.blocks.iter_mut().zip(words) {
                self.budget.check()?;
                if block.states > 0 {
                    words.fill(0);
                }
                (block.states, block.depth) = (read_number(file)?, read_number(file)?);
                if block.states > 0 {
                    read_sparse(file, |at, word| words[at] = word)?;
                }
            }
        }
        Ok(())
    }
}

/// Makes `own` those of `reached` that it does not hold, empties `reached`, and counts the states.
fn replace(own: &mut [u64], reached: &mut [u64]) -> u64 {
    let words = own.iter_mut().zip(reached).map(|(own, reached)| {
        *own = std::mem::take(reached) & !*own;
        u64::from(own.count_ones())
    });
    words.sum()
}

/// The states of a shortest path from the start of `space` to `goal`, or `None` if there is none.
/// `blocks` is the same space.
///
/// A state's neighbours lie one layer before it or one after. A second bit for each state, which is
/// set in two layers out of every four, tells those apart on the way back.
pub(crate) fn shortest_path(
    space: &dyn Space,
    blocks: &dyn Bipartite,
    goal: &[u64],
    budget: &Budget,
) -> Result<Option<Vec<Vec<u64>>>, Limit> {
    let (mut sweep, end) = (
        Sweep::new(blocks, &space.start(), budget)?,
        blocks.place(goal),
    );
    let plane = |side: usize| BudgetedVec::filled(budget, 0u64, sweep.sides[side].words.len());
    let (mut marks, is_marked) = ([plane(0)?, plane(1)?], |depth: u64| depth & 2 != 0);
    loop {
        for (block, words) in sweep.used(sweep.side).filter(|_| is_marked(sweep.depth)) {
            budget.check()?;
            let marks = marks[sweep.side][block * words.len()..].iter_mut();
            marks.zip(words).for_each(|(mark, word)| *mark |= word);
        }
        if sweep.side == end.side && sweep.holds(&sweep.sides[end.side].words, end) {
            break;
        } else if sweep.advance()? == 0 {
            return Ok(None);
        }
    }
    let mut path = vec![goal.to_vec()];
    for depth in (0..sweep.depth).rev() {
        let mut neighbours = Vec::new();
        space.expand(&path[path.len() - 1], &mut neighbours)?;
        let parent = neighbours.chunks(goal.len()).find(|state| {
            let at = blocks.place(state);
            // The layer after the goal's has no marks, but the one before it is still whole.
            match depth + 1 == sweep.depth {
                true => sweep.holds(&sweep.sides[at.side].words, at),
                false => sweep.holds(&marks[at.side], at) == is_marked(depth),
            }
        });
        path.push(parent.expect("a state has a parent").to_vec());
    }
    path.reverse();
    Ok(Some(path))
}
