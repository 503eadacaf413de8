//! A partial contraction hierarchy (Geisberger, Sanders, Schultes and Delling).
//!
//! Taking a node out and joining its neighbours by shortcuts keeps the distances between the others.
//! Its own arcs then lead *up*, to nodes that go later or stay in the *core*. Some shortest path
//! between any two nodes climbs, crosses the core and descends. Only nodes that are cheap to take
//! out go, since a full hierarchy takes longer to build than a scenario's queries would save.

use smallvec::SmallVec;

use super::super::super::map::Point;
use super::super::metric::{Metric, join};
use super::Node;
use super::corners::Rank;

/// Nodes with more neighbours stay. More shrinks the core, but slows preparation and each climb.
const MAX_DEGREE: usize = 5;
/// About as many cells across as a search's front.
const TILE_SIDE: i16 = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Arc {
    pub(super) to: Node,
    pub(super) length: u32,
}

/// What an arc stands for: one leg, or a shortcut's number doubled, plus 1 if it is walked backwards.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Way(u32);

impl Way {
    const LEG: Self = Self(0);

    pub(super) fn reversed(self) -> Self {
        Self(self.0 ^ 1)
    }

    fn shortcut(self) -> Option<usize> {
        (self.0 as usize / 2).checked_sub(1)
    }
}

struct Shortcut {
    middle: Point,
    halves: [Way; 2],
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
        let mut graph = Shrinking::new(points, legs, metric);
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
        order.sort_by_key(|&rank| {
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

    /// The arcs from `node`, with `cost` added to their lengths, that beat what is `known` of their
    /// ends. They are sifted without a branch, which would be mispredicted half the time.
    #[inline(always)]
    pub(super) fn improving<'a>(
        &self,
        node: Node,
        cost: u32,
        known: impl Fn(Node) -> u32,
        room: &'a mut Vec<Arc>,
    ) -> &'a [Arc] {
        let arcs = self.arcs(node);
        if room.len() < arcs.len() {
            room.resize(arcs.len(), Arc::default());
        }
        let (room, mut count) = (&mut room[..], 0);
        for &Arc { to, length } in arcs {
            let length = join(cost, length);
            room[count] = Arc { to, length };
            count += usize::from(length < known(to));
        }
        &room[..count]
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

#[derive(Clone, Copy)]
struct Link {
    to: Rank,
    length: u32,
    way: Way,
}

/// The graph while nodes leave it. One that has left keeps the links that it had then.
struct Shrinking<'a> {
    points: &'a [Point],
    links: Vec<SmallVec<[Link; 4]>>,
    shortcuts: Vec<Shortcut>,
}

impl<'a> Shrinking<'a> {
    fn new(points: &'a [Point], legs: &[[Rank; 2]], metric: Metric<u32>) -> Self {
        let mut degrees = vec![0; points.len()];
        for &rank in legs.as_flattened() {
            degrees[rank as usize] += 1;
        }
        let mut links: Vec<_> = degrees.into_iter().map(SmallVec::with_capacity).collect();
        for &[one, other] in legs {
            let length = metric.between(points[one as usize], points[other as usize]);
            for (from, to) in [(one, other), (other, one)] {
                let way = Way::LEG;
                links[from as usize].push(Link { to, length, way });
            }
        }
        Self {
            points,
            links,
            shortcuts: Vec::new(),
        }
    }

    /// Takes nodes out and returns them in order. No two neighbours go in one round, which keeps the
    /// climb out of a long corridor logarithmic.
    fn contract(&mut self) -> Vec<Rank> {
        let mut removed = Vec::new();
        let mut candidates: Vec<Rank> = (0..self.links.len() as Rank).collect();
        let mut changed = vec![false; candidates.len()];
        while !candidates.is_empty() {
            for rank in std::mem::take(&mut candidates) {
                if changed[rank as usize] || !self.is_cheap(rank) {
                    continue;
                }
                self.remove(rank);
                removed.push(rank);
                for link in &self.links[rank as usize] {
                    if !std::mem::replace(&mut changed[link.to as usize], true) {
                        candidates.push(link.to);
                    }
                }
            }
            for &rank in &candidates {
                changed[rank as usize] = false;
            }
        }
        removed
    }

    /// Whether the graph has no more links without the node than with it.
    fn is_cheap(&self, rank: Rank) -> bool {
        let links = &self.links[rank as usize];
        if links.len() > MAX_DEGREE {
            return false;
        }
        let unlinked = links.iter().enumerate().map(|(at, one)| {
            let known = &self.links[one.to as usize];
            let is_new = |other: &&Link| known.iter().all(|link| link.to != other.to);
            links[..at].iter().filter(is_new).count()
        });
        links.len() <= 3 || unlinked.sum::<usize>() <= links.len()
    }

    fn remove(&mut self, rank: Rank) {
        let links = std::mem::take(&mut self.links[rank as usize]);
        for link in &links {
            self.links[link.to as usize].retain(|back| back.to != rank);
        }
        for (at, one) in links.iter().enumerate() {
            for other in &links[..at] {
                let length = join(one.length, other.length);
                let way = Way(2 * (self.shortcuts.len() as u32 + 1));
                if self.improve(one.to, other.to, length, way) {
                    self.improve(other.to, one.to, length, way.reversed());
                    self.shortcuts.push(Shortcut {
                        middle: self.points[rank as usize],
                        halves: [one.way.reversed(), other.way],
                    });
                }
            }
        }
        self.links[rank as usize] = links;
    }

    /// Sets a link, unless one that is no longer is there.
    fn improve(&mut self, from: Rank, to: Rank, length: u32, way: Way) -> bool {
        let (links, link) = (&mut self.links[from as usize], Link { to, length, way });
        match links.iter_mut().find(|old| old.to == to) {
            Some(old) if old.length <= length => return false,
            Some(old) => *old = link,
            None => links.push(link),
        }
        true
    }
}
