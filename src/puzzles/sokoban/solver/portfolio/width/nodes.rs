//! The positions that a search by single pushes has expanded.

use hashbrown::HashTable;

use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::Position;
use crate::puzzles::sokoban::solver::portfolio::memo::BoxHash;
use crate::search::{Account, Limit};

pub(super) const NO_NODE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Node<const N: usize> {
    pub(super) boxes: Bitboard<N>,
    pub(super) reach: Bitboard<N>,
    pub(super) hash: BoxHash,
    pub(super) parent: u32,
    /// Less is better.
    pub(super) value: i32,
    /// The matching bound, which is a part of the value.
    pub(super) distance: i32,
    /// Those that the player is not in; 0 if they have no weight.
    pub(super) regions: u16,
    /// The boxes that are not where the board aimed at has one.
    pub(super) misplaced: u16,
}

impl<const N: usize> Node<N> {
    #[inline(always)]
    pub(super) fn position(&self) -> Position<N> {
        Position::new(self.boxes, &self.reach)
    }
}

/// Numbered from zero in the order of their arrival.
#[derive(Debug, Default)]
pub(super) struct Nodes<const N: usize> {
    all: Vec<Node<N>>,
    /// Each node's number and the low half of its hash.
    known: HashTable<(u32, u32)>,
}

impl<const N: usize> Nodes<N> {
    #[inline(always)]
    pub(super) fn get(&self, id: u32) -> Option<&Node<N>> {
        self.all.get(id as usize)
    }

    /// Whether a node has these boxes and the player within its reach. Whole positions are compared.
    #[inline(always)]
    pub(super) fn holds(&self, boxes: &Bitboard<N>, hash: BoxHash, player: Cell) -> bool {
        let is_same = |&(id, tag): &(u32, u32)| {
            tag == hash.0 as u32 && {
                let node = &self.all[id as usize];
                node.boxes == *boxes && node.reach.contains(player)
            }
        };
        self.known.find(spread(hash.0 as u32), is_same).is_some()
    }

    /// Returns the new node's number.
    #[inline(always)]
    pub(super) fn add(&mut self, node: &Node<N>, memory: &mut Account) -> Result<u32, Limit> {
        let id = self.all.len() as u32;
        memory.push(&mut self.all, *node)?;
        let rehash = |&(_, tag): &(u32, u32)| spread(tag);
        memory.reserve_slot(&mut self.known, rehash)?;
        let entry = (id, node.hash.0 as u32);
        self.known.insert_unique(rehash(&entry), entry, rehash);
        Ok(id)
    }

    /// The positions from a root to node `id`.
    pub(super) fn line_to(&self, id: u32) -> Vec<Position<N>> {
        let lineage = std::iter::successors(self.get(id), |below| self.get(below.parent));
        let mut line: Vec<_> = lineage.map(Node::position).collect();
        line.reverse();
        line
    }
}

/// A table's hash for the low half of a Zobrist hash.
#[inline(always)]
fn spread(tag: u32) -> u64 {
    u64::from(tag) << 32 | u64::from(tag)
}
