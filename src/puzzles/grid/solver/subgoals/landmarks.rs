//! Lower bounds by the triangle inequality (Goldberg and Harrelson): two places are at least as far
//! apart as their distances to any landmark differ. Each component of the core has its own landmarks.

use super::super::metric::HORIZON;
use super::arcs::Node;
use super::buckets::Buckets;
use super::hierarchy::{Arc, Hierarchy, RelaxedArcs};

/// As many as fill a cache line. Each costs one search of the core to prepare.
const MAX_LANDMARKS: usize = 16;
/// A small core gets fewer, as its searches are short without them.
const NODES_PER_LANDMARK: usize = 64;
/// How much being on the rim counts against being spread out, in choosing a landmark.
const RIM_POWER: i32 = 6;
/// Buckets narrower than a step, the shortest arc, so that no node is expanded twice.
const BUCKET_SHIFT: u32 = 15;

/// From one place to each landmark. Signed, because every processor has those vector instructions.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct LandmarkDistances([i32; MAX_LANDMARKS]);

impl LandmarkDistances {
    #[inline(always)]
    pub(super) fn bound(&self, other: &Self) -> u32 {
        let mut widest = 0;
        for at in 0..MAX_LANDMARKS {
            widest = (self.0[at] - other.0[at]).abs().max(widest);
        }
        widest as u32
    }

    /// The most by which any landmark is nearer to `other`.
    pub(super) fn lead(&self, other: &Self) -> i32 {
        let gaps = self.0.iter().zip(&other.0).map(|(one, other)| one - other);
        gaps.fold(0, i32::max)
    }
}

pub(super) struct Landmarks {
    count: usize,
    /// For each node of the core.
    pub(super) components: Vec<u32>,
    pub(super) distances: Vec<LandmarkDistances>,
}

impl Landmarks {
    pub(super) fn new(graph: &Hierarchy, wanted: bool) -> Self {
        let (components, mut sources) = components(graph);
        let count = usize::from(wanted) * (graph.core / NODES_PER_LANDMARK).min(MAX_LANDMARKS);
        let (mut nearest, mut total) = (vec![u32::MAX; graph.core], vec![0.0; graph.core]);
        let (mut columns, mut queue) = (Vec::new(), Buckets::default());
        for _ in 0..count {
            let reached = spread(graph, &sources, &mut queue);
            // The next lies far from the nearest so far, and on the rim: from the middle of a map
            // a landmark is behind few goals.
            let mut best = vec![0.0; sources.len()];
            for (node, &distance) in reached.iter().enumerate() {
                nearest[node] = nearest[node].min(distance);
                total[node] += f64::from(distance);
                let score = f64::from(nearest[node]) * total[node].powi(RIM_POWER);
                let component = components[node] as usize;
                if score > best[component] {
                    (best[component], sources[component]) = (score, node as Node);
                }
            }
            columns.push(reached);
        }
        let row = |node: usize| {
            let mut row = LandmarkDistances::default();
            for (distance, column) in row.0.iter_mut().zip(&columns) {
                *distance = column[node] as i32;
            }
            row
        };
        let distances = (0..graph.core).map(row).collect();
        Self {
            count,
            components,
            distances,
        }
    }

    /// The distances of a place, given every node where its climbs enter the core and how far that is.
    pub(super) fn via(&self, entries: impl Iterator<Item = (Node, u32)>) -> LandmarkDistances {
        let mut least = [HORIZON; MAX_LANDMARKS];
        for (node, length) in entries {
            for (least, &beyond) in least.iter_mut().zip(&self.distances[node as usize].0) {
                *least = (*least).min(length + beyond as u32);
            }
        }
        least[self.count..].fill(0);
        LandmarkDistances(least.map(|distance| distance as i32))
    }
}

/// Each core node's component, and each component's first node, which is on its top edge.
fn components(graph: &Hierarchy) -> (Vec<u32>, Vec<Node>) {
    let (mut components, mut firsts) = (vec![u32::MAX; graph.core], Vec::new());
    let mut pending = Vec::new();
    for first in 0..graph.core {
        if components[first] != u32::MAX {
            continue;
        }
        components[first] = firsts.len() as u32;
        firsts.push(first as Node);
        pending.push(first as Node);
        while let Some(node) = pending.pop() {
            for arc in graph.arcs(node) {
                if components[arc.to as usize] == u32::MAX {
                    components[arc.to as usize] = components[first];
                    pending.push(arc.to);
                }
            }
        }
    }
    (components, firsts)
}

/// Dijkstra's search from one node of each component at once.
fn spread(graph: &Hierarchy, sources: &[Node], queue: &mut Buckets<BUCKET_SHIFT>) -> Vec<u32> {
    let (mut reached, mut relaxed) = (vec![u32::MAX; graph.core], RelaxedArcs::default());
    queue.clear();
    for &source in sources {
        reached[source as usize] = 0;
        queue.push(0, source);
    }
    // The nodes of one bucket cannot improve each other, so they are expanded as a batch.
    while queue.drain_lowest(|distance, node| {
        if distance == reached[node as usize] {
            graph.relax(node, distance, |to| reached[to as usize], &mut relaxed);
        }
    }) {
        for &Arc { to, length } in relaxed.take() {
            if length < reached[to as usize] {
                reached[to as usize] = length;
                graph.prefetch(to);
                queue.push(length, to);
            }
        }
    }
    reached
}
