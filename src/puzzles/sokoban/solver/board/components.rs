//! Which obstacles touch each other, directly or through others, when any one box is taken away.
//!
//! One depth-first search finds the articulation points of the graph of boxes and islands of wall
//! (Hopcroft and Tarjan, 1973). Taking a box away cuts off exactly those of its subtrees that have no
//! edge past it, and each subtree is a range of visit numbers. So the search serves every box of a position.

use super::{Layout, WALL};
use crate::bitboard::Cell;

const NO_EDGE: u32 = u32::MAX;
const UNVISITED: u16 = u16::MAX;

/// What the search knows of one box or island.
#[derive(Clone, Copy, Debug)]
struct Vertex {
    /// Its number in the order of the visits.
    number: u16,
    /// The number of the first vertex of its component.
    component: u16,
    /// The lowest number that an edge from its subtree leads to.
    low: u16,
    /// The vertices in its subtree.
    size: u16,
    parent: Cell,
    first_edge: u32,
}

impl Vertex {
    const NEW: Self = Self {
        number: UNVISITED,
        component: 0,
        low: 0,
        size: 0,
        parent: WALL,
        first_edge: NO_EDGE,
    };
}

/// An entry of a vertex's linked list of neighbours.
#[derive(Clone, Copy, Debug)]
struct Edge {
    to: Cell,
    next: u32,
}

/// The subtrees that the removed box cuts off, as their first numbers and sizes. A box has at most
/// four separate neighbours.
type CutOff = [(u16, u16); 4];

#[derive(Debug)]
pub(super) struct Components {
    vertices: Vec<Vertex>,
    edges: Vec<Edge>,
    /// The path of the search, with the edge that each vertex is to follow next.
    path: Vec<(Cell, u32)>,
    cut_off: CutOff,
}

impl Components {
    pub(super) fn new(layout: &Layout) -> Self {
        Self {
            vertices: vec![Vertex::NEW; layout.rings.len()],
            edges: Vec::new(),
            path: Vec::new(),
            cut_off: CutOff::default(),
        }
    }

    /// Searches the graph of `boxes`, which come lowest first. `blocked` gives, for each of them, the
    /// mask of the obstacles in its ring.
    pub(super) fn find(&mut self, layout: &Layout, boxes: &[Cell], blocked: &[u8]) {
        self.edges.clear();
        for &island in &layout.islands {
            self.vertices[island.index()] = Vertex::NEW;
        }
        for &cell in boxes {
            self.vertices[cell.index()] = Vertex::NEW;
            let mut touching = blocked[cell.index()] & layout.joins[cell.index()];
            while touching != 0 {
                let other = layout.rings[cell.index()][touching.trailing_zeros() as usize % 8];
                self.link(cell, other);
                self.link(other, cell);
                touching &= touching - 1;
            }
        }
        let mut visited = 0;
        for &root in layout.islands.iter().chain(boxes) {
            if self.vertices[root.index()].number == UNVISITED {
                visited = self.search(root, visited);
            }
        }
    }

    #[inline(always)]
    fn link(&mut self, from: Cell, to: Cell) {
        let first = &mut self.vertices[from.index()].first_edge;
        let next = std::mem::replace(first, self.edges.len() as u32);
        self.edges.push(Edge { to, next });
    }

    /// Numbers the component of `root` from `component` on, and returns the next free number.
    #[inline(always)]
    fn search(&mut self, root: Cell, component: u16) -> u16 {
        let enter = |vertex: &mut Vertex, number: u16, parent: Cell| {
            (vertex.number, vertex.low) = (number, number);
            (vertex.component, vertex.parent) = (component, parent);
            vertex.first_edge
        };
        let mut edge = enter(&mut self.vertices[root.index()], component, root);
        let (mut at, mut low, mut visited) = (root, component, component + 1);
        loop {
            if let Some(&Edge { to, next }) = self.edges.get(edge as usize) {
                let other = &mut self.vertices[to.index()];
                if other.number == UNVISITED {
                    edge = enter(other, visited, at);
                    self.vertices[at.index()].low = low;
                    self.path.push((at, next));
                    (at, low, visited) = (to, visited, visited + 1);
                } else {
                    (edge, low) = (next, low.min(other.number));
                }
                continue;
            }
            let done = &mut self.vertices[at.index()];
            (done.low, done.size) = (low, visited - done.number);
            let Some(above) = self.path.pop() else {
                return visited;
            };
            (at, edge) = above;
            low = low.min(self.vertices[at.index()].low);
        }
    }

    /// From now on answers as if the box on `removed` were gone, and any removed before were back.
    #[inline]
    pub(super) fn remove(&mut self, removed: Option<Cell>) {
        self.cut_off = CutOff::default();
        let Some(removed) = removed else {
            return;
        };
        let own = self.vertices[removed.index()];
        let (mut edge, mut count) = (own.first_edge, 0);
        while let Some(&Edge { to, next }) = self.edges.get(edge as usize) {
            let other = self.vertices[to.index()];
            if other.parent == removed && other.low >= own.number {
                self.cut_off[count] = (other.number, other.size);
                count += 1;
            }
            edge = next;
        }
    }

    /// A number that two obstacles share exactly if they are connected.
    #[inline(always)]
    pub(super) fn of(&self, obstacle: Cell) -> u16 {
        let Vertex {
            number, component, ..
        } = self.vertices[obstacle.index()];
        self.cut_off
            .iter()
            .fold(component, |component, &(first, size)| {
                if number.wrapping_sub(first) < size {
                    first
                } else {
                    component
                }
            })
    }
}
