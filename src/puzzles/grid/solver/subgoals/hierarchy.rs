//! The contracted graph, laid out for searching.

use super::super::super::map::Point;
use super::super::metric::{Metric, join};
use super::arcs::{Node, Shortcut, Way};
use super::contraction::Contraction;
use super::corners::Rank;

/// About as many cells across as a search's front.
const TILE_SIDE: i16 = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Arc {
    pub(super) to: Node,
    pub(super) length: u32,
}

/// Arcs that [`Hierarchy::relax`] has let through.
#[derive(Default)]
pub(super) struct RelaxedArcs {
    room: Vec<Arc>,
    count: usize,
}

impl RelaxedArcs {
    #[inline(always)]
    pub(super) fn take(&mut self) -> &[Arc] {
        &self.room[..std::mem::take(&mut self.count)]
    }
}

/// The core's nodes are numbered first, and every arc of another node leads to a lower number.
pub(super) struct Hierarchy {
    pub(super) core: usize,
    pub(super) points: Vec<Point>,
    /// The node of each [`Rank`].
    pub(super) nodes: Vec<Node>,
    /// Where each node's part of `arcs` and `ways` starts.
    starts: Vec<u32>,
    arcs: Vec<Arc>,
    ways: Vec<Way>,
    shortcuts: Vec<Shortcut>,
}

impl Hierarchy {
    pub(super) fn new(
        points: &[Point],
        legs: &[[Rank; 2]],
        metric: Metric<u32>,
        contract: bool,
    ) -> Self {
        let mut graph = Contraction::new(points, legs, metric);
        let removed = if contract {
            graph.contract()
        } else {
            Vec::new()
        };
        let mut nodes = vec![0; points.len()];
        for &rank in &removed {
            nodes[rank as usize] = Node::MAX;
        }
        let mut order: Vec<Rank> = (0..points.len() as Rank).collect();
        order.retain(|&rank| nodes[rank as usize] == 0);
        // Square by square, so that a search stays within few pages of memory.
        tiny_sort::stable::sort_by_key(&mut order, |&rank| {
            let Point { row, column } = points[rank as usize];
            (row / TILE_SIDE, column / TILE_SIDE)
        });
        let core = order.len();
        order.extend(removed.iter().rev());
        for (node, &rank) in (0..).zip(&order) {
            nodes[rank as usize] = node;
        }
        let room = 2 * legs.len();
        let (mut starts, mut arcs, mut ways) =
            (vec![0], Vec::with_capacity(room), Vec::with_capacity(room));
        for &rank in &order {
            let links = &graph.links[rank as usize];
            arcs.extend(links.iter().map(|link| Arc {
                to: nodes[link.to as usize],
                length: link.length,
            }));
            ways.extend(links.iter().map(|link| link.way));
            starts.push(arcs.len() as u32);
        }
        Self {
            core,
            points: order.iter().map(|&rank| points[rank as usize]).collect(),
            nodes,
            starts,
            arcs,
            ways,
            shortcuts: graph.shortcuts,
        }
    }

    #[inline]
    pub(super) fn arcs(&self, node: Node) -> &[Arc] {
        &self.arcs[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// Appends the arcs from `node`, with `cost` added to their lengths, that beat what is `known`
    /// of their ends. They are picked out without a branch, which would often be mispredicted.
    #[inline(always)]
    pub(super) fn relax(
        &self,
        node: Node,
        cost: u32,
        known: impl Fn(Node) -> u32,
        found: &mut RelaxedArcs,
    ) {
        let (arcs, mut count) = (self.arcs(node), found.count);
        if found.room.len() < count + arcs.len() {
            found.room.resize(2 * (count + arcs.len()), Arc::default());
        }
        let room = &mut found.room[..];
        for &Arc { to, length } in arcs {
            let length = join(cost, length);
            room[count] = Arc { to, length };
            count += usize::from(length < known(to));
        }
        found.count = count;
    }

    /// Starts a node's arcs on their way to the cache, while it waits to be expanded.
    #[inline(always)]
    pub(super) fn prefetch(&self, node: Node) {
        #[cfg(target_arch = "x86_64")]
        for line in [0, 7] {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            let arc = (self.arcs.as_ptr()).wrapping_add(self.starts[node as usize] as usize + line);
            // SAFETY: every x86-64 processor has the instruction, and it accepts any address.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(arc.cast()) };
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = node;
    }

    /// The way of an arc that exists.
    pub(super) fn way(&self, from: Node, to: Node) -> Way {
        let at = self.arcs(from).iter().position(|arc| arc.to == to);
        self.ways[self.starts[from as usize] as usize + at.expect("a search follows arcs")]
    }

    /// Pops ways, each with the point where it ends, and appends the corners along them to `path`.
    pub(super) fn unpack(&self, pending: &mut Vec<(Way, Point)>, path: &mut Vec<Point>) {
        while let Some((mut way, mut end)) = pending.pop() {
            while let Some(number) = way.shortcut() {
                let Shortcut { middle, halves } = &self.shortcuts[number];
                let backwards = way.0 & 1;
                let half = |which: u32| Way(halves[(which ^ backwards) as usize].0 ^ backwards);
                pending.push((half(1), end));
                (way, end) = (half(0), *middle);
            }
            path.push(end);
        }
    }
}
