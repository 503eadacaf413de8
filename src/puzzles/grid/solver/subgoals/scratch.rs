//! The tables of one query.

use std::collections::BinaryHeap;

use super::super::super::map::Point;
use super::arcs::{Node, Way};
use super::buckets::Buckets;
use super::hierarchy::RelaxedArcs;

/// A sixteenth of a step. Wider buckets expand more nodes twice; narrower ones overflow sooner.
const BUCKET_SHIFT: u32 = 11;
/// No length, or no node.
pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Label {
    /// The shortest known way from each end.
    pub(super) cost: [u32; 2],
    /// A lower bound on the way that is left, once the A* has met the node.
    pub(super) bound: u32,
}

const BLANK: Label = Label {
    cost: [NONE; 2],
    bound: NONE,
};

/// A thread's tables. They are kept between queries, and only what one touched is wiped.
#[derive(Default)]
pub(super) struct Scratch {
    pub(super) labels: Vec<Label>,
    /// The node before, coming from each end; [`NONE`] for one that the end sees.
    pub(super) parents: Vec<[Node; 2]>,
    pub(super) touched: Vec<Node>,
    pub(super) climbing: BinaryHeap<Node>,
    /// Where each end's climbs reach the core.
    pub(super) entries: [Vec<Node>; 2],
    pub(super) open: Buckets<BUCKET_SHIFT>,
    pub(super) relaxed: RelaxedArcs,
    pub(super) ways: Vec<(Way, Point)>,
}

impl Scratch {
    pub(super) fn reset(&mut self, nodes: usize) {
        for node in self.touched.drain(..) {
            self.labels[node as usize] = BLANK;
        }
        if self.labels.len() < nodes {
            self.labels.resize(nodes, BLANK);
            self.parents.resize(nodes, [NONE; 2]);
        }
        self.climbing.clear();
        self.entries.iter_mut().for_each(Vec::clear);
        self.open.clear();
    }
}
