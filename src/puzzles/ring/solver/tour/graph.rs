//! The board as a bipartite graph whose Hamiltonian cycles are its solutions, one for one.
//!
//! A path is closed through *hubs*: vertices off the board that are joined to every cell where it
//! may end. Ends of one colour share a hub. Ends of two colours have one each, joined to each other.

use crate::bitboard::Direction;
use crate::puzzles::ring::board::{Board, Cell, Kind};
use crate::puzzles::ring::solver::refute::FreeEnds;

/// The open cells in order, then the hubs.
pub(super) type Vertex = u32;
pub(super) type Edge = u32;

/// An edge as one of its vertices sees it.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    pub(super) to: Vertex,
    pub(super) edge: Edge,
}

#[derive(Default)]
pub(super) struct Graph {
    /// The cell of each vertex that is no hub.
    pub(super) cells: Vec<Cell>,
    pub(super) black: Vec<bool>,
    /// Horizontal edges, then vertical ones, then the hubs'. A hub is the second of its pair.
    pub(super) ends: Vec<[Vertex; 2]>,
    /// Edges that every solution uses.
    pub(super) required: Vec<Edge>,
    /// The vertices that the cycle meets in this order, one way round or the other. A path's first
    /// hub stands between its last waypoint and its first. Empty where order rules nothing out.
    pub(super) stops: Vec<Vertex>,
    first_link: Vec<u32>,
    links: Vec<Link>,
}

impl Graph {
    pub(super) fn new(board: &Board, free_ends: FreeEnds) -> Self {
        let cells: Vec<Cell> = board.open_cells().collect();
        let mut vertex_at = vec![None; board.open.len()];
        for (vertex, &cell) in (0..).zip(&cells) {
            vertex_at[cell] = Some(vertex);
        }
        let mut graph = Self::default();
        for direction in [Direction::Right, Direction::Down] {
            graph
                .ends
                .extend((0..).zip(&cells).filter_map(|(from, &cell)| {
                    let next = board.step(cell, direction)?;
                    Some([from, vertex_at[next]?]).filter(|_| !board.walls.contains([cell, next]))
                }));
        }
        if !board.joins.is_empty() {
            let link = |edge: Edge| graph.ends[edge as usize].map(|end| cells[end as usize]);
            let edges = 0..graph.ends.len() as Edge;
            graph.required = (edges.filter(|&edge| board.joins.contains(link(edge)))).collect();
        }
        graph.black = cells.iter().map(|&cell| board.colour(cell) == 0).collect();
        graph.cells = cells;
        graph.add_hubs(board, free_ends);
        graph.index_links();
        if board.is_ordered() {
            let hub = (board.kind == Kind::Path).then_some(graph.cells.len() as Vertex);
            let stops = board.stops().into_iter().filter_map(|cell| vertex_at[cell]);
            graph.stops = hub.into_iter().chain(stops).collect();
        }
        graph
    }

    fn add_hubs(&mut self, board: &Board, free_ends: FreeEnds) {
        for (colour, free) in free_ends.into_iter().enumerate() {
            if free == 0 && board.fixed_ends().all(|end| board.colour(end) != colour) {
                continue;
            }
            let (hub, black) = (self.black.len() as Vertex, colour == 0);
            self.black.push(!black);
            for (vertex, &cell) in self.cells.iter().enumerate() {
                let fixed = board.is_fixed_end(cell);
                if self.black[vertex] == black && (fixed || free > 0) {
                    self.required
                        .extend(fixed.then_some(self.ends.len() as Edge));
                    self.ends.push([vertex as Vertex, hub]);
                }
            }
            if self.is_hub(hub - 1) {
                self.required.push(self.ends.len() as Edge);
                self.ends.push([hub - 1, hub]);
            }
        }
    }

    fn index_links(&mut self) {
        self.first_link = vec![0; self.vertices() + 1];
        for &vertex in self.ends.as_flattened() {
            self.first_link[vertex as usize] += 1;
        }
        let mut total = 0;
        for count in &mut self.first_link {
            total += *count;
            *count = total;
        }
        self.links = vec![Link::default(); total as usize];
        for (edge, &[a, b]) in self.ends.iter().enumerate().rev() {
            for (from, to) in [(a, b), (b, a)] {
                let (slot, edge) = (&mut self.first_link[from as usize], edge as Edge);
                *slot -= 1;
                self.links[*slot as usize] = Link { to, edge };
            }
        }
    }

    pub(super) fn vertices(&self) -> usize {
        self.black.len()
    }

    pub(super) fn edges(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(super) fn is_hub(&self, vertex: Vertex) -> bool {
        vertex as usize >= self.cells.len()
    }

    /// Whether `edge` stands for an end of the path.
    #[inline]
    pub(super) fn meets_hub(&self, edge: Edge) -> bool {
        self.is_hub(self.ends[edge as usize][1])
    }

    #[inline]
    pub(super) fn links(&self, vertex: Vertex) -> &[Link] {
        let at = vertex as usize;
        &self.links[self.first_link[at] as usize..self.first_link[at + 1] as usize]
    }

    /// The edges between consecutive cells of `line`.
    pub(super) fn edges_along(&self, line: &[Cell]) -> impl Iterator<Item = Edge> {
        let vertex = |cell| Some(self.cells.binary_search(&cell).ok()? as Vertex);
        (line.windows(2))
            .filter_map(move |pair| self.edge_between(vertex(pair[0])?, vertex(pair[1])?))
    }

    pub(super) fn edge_between(&self, a: Vertex, b: Vertex) -> Option<Edge> {
        // Hubs come last and have many links, so the lesser vertex is the one to scan.
        let mut links = self.links(a.min(b)).iter();
        links.find(|link| link.to == a.max(b)).map(|link| link.edge)
    }
}
