//! The positions that one search has played, each under the one it came from.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::bitboard::Cell;
use crate::puzzles::sokoban::solver::board::Position;
use crate::search::{Account, Budget, Limit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct NodeId(u32);

impl NodeId {
    /// The parent of a root.
    pub(super) const NONE: Self = Self(u32::MAX);
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node<const N: usize> {
    pub(super) position: Position<N>,
    pub(super) parent: NodeId,
    /// The moves on its path that no advisor named.
    pub(super) weight: u16,
    /// The start cell on which a box vanished to give this position, if one did.
    pub(super) sink: Option<Cell>,
}

#[derive(Debug)]
pub(super) struct Tree<'a, const N: usize> {
    nodes: Vec<Node<N>>,
    /// Bare hashes are enough, as this search proves nothing.
    seen: HashTable<u64>,
    memory: Account<'a>,
}

impl<'a, const N: usize> Tree<'a, N> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        Self {
            nodes: Vec::new(),
            seen: HashTable::new(),
            memory: budget.account(),
        }
    }

    /// `true` only the first time.
    pub(super) fn is_new(&mut self, position: &Position<N>) -> Result<bool, Limit> {
        let hash = FxBuildHasher.hash_one(position);
        if self.seen.find(hash, |&known| known == hash).is_some() {
            return Ok(false);
        }
        self.memory.reserve_slot(&mut self.seen, |&hash| hash)?;
        self.seen.insert_unique(hash, hash, |&hash| hash);
        Ok(true)
    }

    pub(super) fn add(&mut self, node: Node<N>) -> Result<NodeId, Limit> {
        self.memory.push(&mut self.nodes, node)?;
        Ok(NodeId(self.nodes.len() as u32 - 1))
    }

    pub(super) fn node(&self, id: NodeId) -> &Node<N> {
        &self.nodes[id.0 as usize]
    }

    /// Gives a node the weight of its parent, as if an advisor had named the move to it.
    pub(super) fn forgive(&mut self, id: NodeId) {
        if let Some(parent) = self.nodes.get(self.node(id).parent.0 as usize) {
            self.nodes[id.0 as usize].weight = parent.weight;
        }
    }

    /// A node and all above it.
    pub(super) fn lineage(&self, id: NodeId) -> impl Iterator<Item = &Node<N>> {
        let node = |id: NodeId| self.nodes.get(id.0 as usize);
        std::iter::successors(node(id), move |below| node(below.parent))
    }
}
