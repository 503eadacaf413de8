//! The board as the local search sees it: a line has only to cover every vertex and keep the order of
//! the stops.
//!
//! Each join is a vertex of its own between its two cells, so covering it takes the link. A free end
//! of a path is a *terminal*, a stop that counts as next to every cell.

use crate::puzzles::ring::board::{Board, Cell, Kind};
use crate::puzzles::ring::links::LinkSet;

/// The cells, holes too, then the joins, then the terminals.
pub(super) type Vertex = u32;

pub(super) const NO_VERTEX: Vertex = Vertex::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Hole,
    Plain,
    Stop,
    Terminal,
}

#[derive(Clone, Copy)]
struct Node {
    neighbours: [Vertex; 4],
    degree: u8,
    role: Role,
    /// A neighbour that every solution links to this vertex, if one is known.
    partner: Vertex,
}

pub(super) struct Graph {
    nodes: Vec<Node>,
    cells: usize,
    /// The row and column of each vertex.
    pub(super) places: Vec<[u16; 2]>,
    /// In order, terminals too. A cycle's first comes again at the end.
    pub(super) stops: Vec<Vertex>,
}

impl Graph {
    pub(super) fn new(board: &Board, forced: impl Iterator<Item = (Cell, Cell, bool)>) -> Self {
        let (mut used, mut unused) = (LinkSet::default(), LinkSet::default());
        for (a, b, is_used) in forced {
            if is_used { &mut used } else { &mut unused }.insert([a, b]);
        }
        let mut graph = Self {
            nodes: Vec::new(),
            cells: board.open.len(),
            places: Vec::new(),
            stops: board.stops().into_iter().map(|c| c as Vertex).collect(),
        };
        let place = |cell: Cell| [cell / board.width, cell % board.width].map(|at| at as u16);
        for (cell, &open) in board.open.iter().enumerate() {
            graph.add(if open { Role::Plain } else { Role::Hole }, place(cell));
        }
        for &stop in &graph.stops {
            graph.nodes[stop as usize].role = Role::Stop;
        }
        for a in board.open_cells() {
            for b in board.neighbours(a).filter(|&b| b > a) {
                if board.joins.contains([a, b]) {
                    let join = graph.add(Role::Plain, place(a));
                    graph.link(a as Vertex, join, true);
                    graph.link(b as Vertex, join, true);
                } else if !unused.contains([a, b]) {
                    graph.link(a as Vertex, b as Vertex, used.contains([a, b]));
                }
            }
        }
        if board.kind == Kind::Cycle {
            graph.stops.push(graph.stops[0]);
        } else {
            for (end, at) in [(board.end, graph.stops.len()), (board.start, 0)] {
                if end.is_none() {
                    let terminal = graph.add(Role::Terminal, [0; 2]);
                    graph.stops.insert(at, terminal);
                }
            }
        }
        graph
    }

    fn add(&mut self, role: Role, place: [u16; 2]) -> Vertex {
        self.places.push(place);
        self.nodes.push(Node {
            neighbours: [NO_VERTEX; 4],
            degree: 0,
            role,
            partner: NO_VERTEX,
        });
        self.nodes.len() as Vertex - 1
    }

    fn link(&mut self, a: Vertex, b: Vertex, forced: bool) {
        for (from, to) in [(a, b), (b, a)] {
            let node = &mut self.nodes[from as usize];
            node.neighbours[usize::from(node.degree)] = to;
            node.degree += 1;
            if forced {
                node.partner = to;
            }
        }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub(super) fn role(&self, vertex: Vertex) -> Role {
        self.nodes[vertex as usize].role
    }

    #[inline]
    pub(super) fn partner(&self, vertex: Vertex) -> Vertex {
        self.nodes[vertex as usize].partner
    }

    /// Terminals are left out.
    #[inline]
    pub(super) fn neighbours(&self, vertex: Vertex) -> &[Vertex] {
        let node = &self.nodes[vertex as usize];
        &node.neighbours[..usize::from(node.degree)]
    }

    pub(super) fn cell(&self, vertex: Vertex) -> Option<Cell> {
        Some(vertex as usize).filter(|&cell| cell < self.cells)
    }

    #[inline]
    pub(super) fn are_adjacent(&self, a: Vertex, b: Vertex) -> bool {
        let ends_at =
            |terminal, end| self.role(terminal) == Role::Terminal && self.cell(end).is_some();
        self.nodes[a as usize].neighbours.contains(&b) || ends_at(a, b) || ends_at(b, a)
    }
}
