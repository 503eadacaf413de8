//! Which parts of the graph are joined to which, from single edges up to the whole.
//!
//! A *part* is a set of edges. Its *boundary* is the vertices that also have edges outside it, and its
//! other vertices are *inner*. To eliminate a vertex is to join all the parts that meet at it.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::order::minimum_fill;
use super::state::SLOTS;
use crate::hamilton::graph::{Edge, Graph, Vertex};
use crate::search::{Limit, Meter};

/// A position in [`Plan::parts`].
pub(super) type PartId = u32;

#[derive(Clone, Copy)]
pub(super) enum Origin {
    Edge(Edge),
    Join([PartId; 2]),
}

pub(super) struct Part {
    pub(super) origin: Origin,
    pub(super) boundary: SmallVec<[Vertex; 6]>,
    pub(super) inner_vertices: u32,
}

pub(super) struct Plan {
    /// Each part comes after its two halves.
    pub(super) parts: Vec<Part>,
    /// The parts that are no half of another. There is one, unless the graph is too wide.
    pub(super) roots: Vec<PartId>,
}

impl Plan {
    /// Leaves out the edges that `values` rules out. Each vertex must have two others.
    pub(super) fn new(
        graph: &Graph,
        values: &[Option<bool>],
        meter: &mut Meter,
    ) -> Result<Self, Limit> {
        let edges = || {
            (0..)
                .zip(&graph.ends)
                .filter(|&(edge, _)| values[edge as usize] != Some(false))
        };
        let order = minimum_fill(
            graph.vertices(),
            edges().map(|(_, &ends)| ends),
            SLOTS - 1,
            meter,
        )?;
        let mut builder = Builder {
            parts: Vec::new(),
            is_root: Vec::new(),
            parts_at: vec![Vec::new(); graph.vertices()],
            roots_at: vec![0; graph.vertices()],
        };
        for (edge, ends) in edges() {
            meter.pulse()?;
            builder.add(Part {
                origin: Origin::Edge(edge),
                boundary: ends[..].into(),
                inner_vertices: 0,
            });
        }
        for vertex in order {
            meter.pulse()?;
            builder.eliminate(vertex);
        }
        let roots = (0..).zip(builder.is_root).filter(|&(_, is_root)| is_root);
        Ok(Self {
            roots: roots.map(|(id, _)| id).collect(),
            parts: builder.parts,
        })
    }
}

struct Builder {
    parts: Vec<Part>,
    is_root: Vec<bool>,
    /// For each vertex, the parts that have it on their boundary, and how many of those are roots.
    parts_at: Vec<Vec<PartId>>,
    roots_at: Vec<u32>,
}

impl Builder {
    fn add(&mut self, part: Part) -> PartId {
        let id = self.parts.len() as PartId;
        for &vertex in &part.boundary {
            self.parts_at[vertex as usize].push(id);
            self.roots_at[vertex as usize] += 1;
        }
        self.parts.push(part);
        self.is_root.push(true);
        id
    }

    /// Joins the narrowest parts first, so that the widest table is gone through only once.
    fn eliminate(&mut self, vertex: Vertex) {
        let mut meeting = std::mem::take(&mut self.parts_at[vertex as usize]);
        meeting.retain(|&id| self.is_root[id as usize]);
        while meeting.len() > 1 {
            tiny_sort::stable::sort_by_key(&mut meeting, |&id| {
                Reverse(self.parts[id as usize].boundary.len())
            });
            let narrowest = meeting.pop().expect("there are two");
            let boundary = |id: PartId| &self.parts[id as usize].boundary;
            let width_with = |at: &usize| {
                let others = boundary(meeting[*at]).iter();
                others
                    .filter(|other| !boundary(narrowest).contains(other))
                    .count()
            };
            let partner = (0..meeting.len()).rev().min_by_key(width_with);
            let partner = meeting.remove(partner.expect("there are two"));
            meeting.push(self.join([partner, narrowest]));
        }
    }

    fn join(&mut self, halves: [PartId; 2]) -> PartId {
        let (mut boundary, mut inner_vertices) = (SmallVec::<[Vertex; 6]>::new(), 0);
        for half in halves {
            self.is_root[half as usize] = false;
            inner_vertices += self.parts[half as usize].inner_vertices;
            for &vertex in &self.parts[half as usize].boundary {
                self.roots_at[vertex as usize] -= 1;
                if !boundary.contains(&vertex) {
                    boundary.push(vertex);
                }
            }
        }
        let met = boundary.len();
        boundary.retain(|vertex| self.roots_at[*vertex as usize] > 0);
        self.add(Part {
            origin: Origin::Join(halves),
            inner_vertices: inner_vertices + (met - boundary.len()) as u32,
            boundary,
        })
    }
}
