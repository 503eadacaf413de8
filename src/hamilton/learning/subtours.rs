//! Finds the cycles of a 2-factor that miss some vertex, and merges or forbids them.

use super::factor::Factor;
use super::trail::Trail;
use crate::hamilton::graph::{Arc, Edge, Graph, Vertex};
use crate::hamilton::literal::{Clause, Literal};
use crate::hamilton::marks::Marks;

/// How far the cycle through a changed edge is followed. Longer subtours wait for the next survey
/// of the whole factor, which costs a pass over the graph.
const SHORT_CYCLE: usize = 128;

pub(super) struct Subtours<'a> {
    graph: &'a Graph,
    /// Vertices to look at, each with how far to follow its cycle. The last comes first, which
    /// keeps the search at one place until that is mended.
    suspects: Vec<(Vertex, usize)>,
    /// The subtour in hand, as a list and a set.
    current: Vec<Vertex>,
    inside: Marks,
}

impl<'a> Subtours<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            suspects: Vec::new(),
            current: Vec::new(),
            inside: Marks::new(graph.vertices()),
        }
    }

    /// Takes a subtour in hand; `false` if the factor is one Hamiltonian cycle.
    pub(super) fn find(&mut self, factor: &mut Factor) -> bool {
        if self.suspects.len() + factor.touched.len() > self.graph.vertices() {
            factor.touched.clear();
            self.suspects.clear();
        }
        let touched = factor.touched.drain(..);
        self.suspects
            .extend(touched.map(|vertex| (vertex, SHORT_CYCLE)));
        loop {
            let Some(&(suspect, limit)) = self.suspects.last() else {
                if self.survey(factor) {
                    continue;
                }
                return false;
            };
            // The larger side of a cut says nothing that the smaller does not.
            let limit = limit.min(self.graph.vertices() / 2);
            self.current.clear();
            self.current.extend(factor.cycle(suspect).take(limit + 1));
            if self.current.len() <= limit {
                self.inside.clear();
                for &vertex in &self.current {
                    self.inside.insert(vertex);
                }
                return true;
            }
            self.suspects.pop();
        }
    }

    /// Suspects every cycle but the longest, the shortest first; `false` if there is only one.
    fn survey(&mut self, factor: &Factor) -> bool {
        self.inside.clear();
        let mut unseen = self.graph.vertices();
        for first in 0..self.graph.own_vertices as Vertex {
            if unseen == 0 {
                break;
            } else if !self.inside.contains(first) {
                let marked = factor.cycle(first).filter(|&v| self.inside.insert(v));
                let length = marked.count();
                unseen -= length;
                self.suspects.push((first, length + SHORT_CYCLE));
            }
        }
        tiny_sort::stable::sort_by_key(&mut self.suspects, |&(_, limit)| limit);
        self.suspects.pop();
        self.suspects.reverse();
        !self.suspects.is_empty()
    }

    /// The edges that leave the subtour from `vertex`.
    fn exits(&self, vertex: Vertex) -> impl Iterator<Item = Arc> {
        let arcs = self.graph.arcs(vertex).iter().copied();
        arcs.filter(|arc| !self.inside.contains(arc.to))
    }

    /// Four free edges whose flipping joins the subtour to another cycle.
    ///
    /// ```text
    /// ─a─b─      ─a b─
    ///        to   │ │
    /// ─c─d─      ─c d─
    /// ```
    pub(super) fn square(&self, factor: &Factor, trail: &Trail) -> Option<[Edge; 4]> {
        let is_free = |arc: &Arc| trail.is_free(arc.edge);
        for &a in self.current.iter().filter(|&&a| !self.graph.is_hub(a)) {
            for ac in self.exits(a).filter(is_free) {
                if self.graph.is_hub(ac.to) {
                    continue;
                }
                for ab in factor.used_arcs(a).filter(is_free) {
                    for cd in factor.used_arcs(ac.to).filter(is_free) {
                        let bd = self.graph.edges_between(ab.to, cd.to).next();
                        if let Some(bd) = bd.filter(|&bd| trail.is_free(bd)) {
                            return Some([ab.edge, ac.edge, bd, cd.edge]);
                        }
                    }
                }
            }
        }
        None
    }

    /// A clause that the subtour breaks. It has as many black vertices as white, so a solution
    /// leaves it as often from each colour, and at least once. The colour with less choice is taken.
    pub(super) fn cut(&self, trail: &Trail) -> Clause {
        let mut clauses = [Vec::new(), Vec::new()];
        for &vertex in &self.current {
            let exits = self.exits(vertex).map(|arc| Literal::new(arc.edge, true));
            clauses[usize::from(self.graph.black[vertex as usize])].extend(exits);
        }
        let choices = |clause: &Clause| clause.iter().filter(|l| trail.is_free(l.edge())).count();
        clauses.into_iter().min_by_key(choices).unwrap_or_default()
    }
}
