//! Stretches a line that keeps the order of the stops over the vertices that it misses.
//!
//! One move cuts the line beside a vacancy and lets the two loose *heads* wander within a window of
//! the line, until they meet again. A head steps onto a vacancy, steps back, or links to a neighbour in
//! the window, whose old link gives way (Pósa's rotation, 1976). The last reverses a stretch of line,
//! which keeps the order if the stretch holds at most one stop.
//!
//! A move may trade one vacancy for another, so vacancies drift until they meet one of the other
//! colour. A vertex gains weight while it is vacant, and a move may not lose much weight, which drives
//! vacancies out of where they linger (Morris's breakout method, 1993).

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::graph::{Graph, NO_VERTEX, Role, Vertex};
use crate::puzzles::ring::board::Cell;

/// The weight of a vertex that was never vacant. The lower it is, the sooner lingering counts.
const FIRST_WEIGHT: i64 = 2;
/// How many vertices a window may take on each side of the cut. Small windows close more often, and
/// large ones carry a vacancy further.
const REACHES: [usize; 4] = [4, 8, 16, 32];
/// A move whose heads have not met after so many steps is undone.
const STEPS_PER_MOVE: usize = 80;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    Vacant,
    /// On the line outside the window, or a hole.
    Fixed,
    /// At this position of this half of the window.
    Window(u8, u16),
}

pub(super) struct Cover {
    /// The vertices before and after each one on the line.
    links: Vec<[Vertex; 2]>,
    slots: Vec<Slot>,
    weights: Vec<i64>,
    vacancies: usize,
    /// Holds every vacant vertex once, among stale entries, and `listed` says which it holds.
    candidates: Vec<Vertex>,
    listed: Vec<bool>,
    /// The window's parts before and after the cut. Each runs from the window's edge to its head.
    halves: [Vec<Vertex>; 2],
    /// The window as it was before the move.
    original: Vec<Vertex>,
}

impl Cover {
    pub(super) fn new(graph: &Graph) -> Self {
        Self {
            links: vec![[NO_VERTEX; 2]; graph.len()],
            slots: vec![Slot::Fixed; graph.len()],
            weights: vec![0; graph.len()],
            vacancies: 0,
            candidates: Vec::new(),
            listed: vec![false; graph.len()],
            halves: Default::default(),
            original: Vec::new(),
        }
    }

    /// Starts again from `line`, which runs from the first stop to the last.
    pub(super) fn reset(&mut self, graph: &Graph, line: &[Vertex]) {
        self.weights.fill(FIRST_WEIGHT);
        for (vertex, slot) in (0..).zip(&mut self.slots) {
            let is_hole = graph.role(vertex) == Role::Hole;
            *slot = if is_hole { Slot::Fixed } else { Slot::Vacant };
        }
        self.lay(line);
        self.candidates = self.vacant().collect();
        self.vacancies = self.candidates.len();
        for (listed, &slot) in self.listed.iter_mut().zip(&self.slots) {
            *listed = slot == Slot::Vacant;
        }
    }

    /// Makes `stretch` part of the line.
    fn lay(&mut self, stretch: &[Vertex]) {
        for pair in stretch.windows(2) {
            self.links[pair[0] as usize][1] = pair[1];
            self.links[pair[1] as usize][0] = pair[0];
        }
        for &vertex in stretch {
            self.slots[vertex as usize] = Slot::Fixed;
        }
    }

    pub(super) fn vacancies(&self) -> usize {
        self.vacancies
    }

    fn vacant(&self) -> impl Iterator<Item = Vertex> {
        (0..self.slots.len() as Vertex).filter(|&vertex| self.is_vacant(vertex))
    }

    fn is_vacant(&self, vertex: Vertex) -> bool {
        self.slots[vertex as usize] == Slot::Vacant
    }

    fn vertices(&self, graph: &Graph) -> impl Iterator<Item = Vertex> {
        let first = graph.stops[0];
        std::iter::successors(Some(first), move |&vertex| {
            Some(self.links[vertex as usize][1]).filter(|&next| next != NO_VERTEX && next != first)
        })
    }

    pub(super) fn line(&self, graph: &Graph) -> Vec<Cell> {
        let vertices = self.vertices(graph);
        vertices.filter_map(|vertex| graph.cell(vertex)).collect()
    }

    /// For each segment, the vertices between its two stops.
    pub(super) fn segments(&self, graph: &Graph) -> Vec<Vec<Vertex>> {
        let line: Vec<Vertex> = self.vertices(graph).skip(1).collect();
        let segments = line.split(|&vertex| graph.role(vertex) != Role::Plain);
        (segments.take(graph.stops.len() - 1).map(<[_]>::to_vec)).collect()
    }

    /// The segments that touch a vacancy, each once. A segment has the number of its first stop.
    pub(super) fn segments_beside_vacancies(&self, graph: &Graph) -> Vec<usize> {
        let (mut segments, mut stops_met) = (Vec::new(), 0usize);
        for vertex in self.vertices(graph) {
            let before = stops_met.checked_sub(1);
            stops_met += usize::from(graph.role(vertex) != Role::Plain);
            if graph.neighbours(vertex).iter().any(|&n| self.is_vacant(n)) {
                segments.extend(before);
                segments.push(stops_met - 1);
            }
        }
        segments.dedup();
        segments.retain(|&segment| segment + 1 < graph.stops.len());
        segments
    }

    /// A vacant vertex, or any vertex once none is.
    fn pick(&mut self, random: &mut ChaCha8Rng) -> Vertex {
        while !self.candidates.is_empty() {
            let at = random.random_range(0..self.candidates.len());
            let vertex = self.candidates[at];
            if self.is_vacant(vertex) {
                self.weights[vertex as usize] += 1;
                return vertex;
            }
            self.listed[vertex as usize] = false;
            self.candidates.swap_remove(at);
        }
        random.random_range(0..self.slots.len() as Vertex)
    }

    /// Tries one move, and says whether it was made.
    pub(super) fn rearrange(&mut self, graph: &Graph, random: &mut ChaCha8Rng) -> bool {
        let aim = self.pick(random);
        let Some(&pivot) = graph.neighbours(aim).choose(random) else {
            return false;
        };
        let side = usize::from(random.random::<bool>());
        let across = self.links[pivot as usize][1 - side];
        if self.is_vacant(pivot) || across == NO_VERTEX {
            return false;
        }
        let mut heads = [across; 2];
        heads[side] = pivot;
        self.open_window(heads, REACHES[random.random_range(0..REACHES.len())]);
        // Half of the moves may leave two more vacancies, which makes room for the neighbours.
        let mut spare = 0;
        if random.random() {
            spare = 2 * self.weights[pivot as usize];
        }
        if self.is_vacant(aim) {
            spare += self.weights[aim as usize];
            self.push(side, aim);
        }
        let mut closed = false;
        for _ in 0..STEPS_PER_MOVE {
            let side = usize::from(random.random::<bool>());
            if self.step(graph, side, &mut spare, random)
                && graph.are_adjacent(self.head(0), self.head(1))
            {
                closed = true;
                break;
            }
        }
        self.close_window(closed);
        closed
    }

    /// Cuts the line between `heads`, and takes up to `reach` vertices on each side into the window.
    fn open_window(&mut self, heads: [Vertex; 2], reach: usize) {
        for (side, head) in heads.into_iter().enumerate() {
            let half = &mut self.halves[side];
            half.clear();
            let mut next = head;
            // On a short cycle, neither half may run into the other.
            while half.len() < reach
                && next != heads[1 - side]
                && self.slots.get(next as usize) == Some(&Slot::Fixed)
            {
                half.push(next);
                next = self.links[next as usize][side];
            }
            half.reverse();
            self.renumber(side, 0);
        }
        let [before, after] = &self.halves;
        self.original.clear();
        self.original.extend(before.iter().chain(after));
    }

    /// Writes the window back to the line if its heads have met, and undoes the move otherwise.
    fn close_window(&mut self, closed: bool) {
        let mut stretch = std::mem::take(&mut self.halves[0]);
        stretch.extend(self.halves[1].iter().rev());
        if closed {
            self.lay(&stretch);
            self.vacancies = self.vacancies + self.original.len() - stretch.len();
            for &vertex in &self.original {
                if self.is_vacant(vertex) && !self.listed[vertex as usize] {
                    self.listed[vertex as usize] = true;
                    self.candidates.push(vertex);
                }
            }
        } else {
            for (vertices, slot) in [(&stretch, Slot::Vacant), (&self.original, Slot::Fixed)] {
                (vertices.iter()).for_each(|&vertex| self.slots[vertex as usize] = slot);
            }
        }
        self.halves[0] = stretch;
    }

    fn head(&self, side: usize) -> Vertex {
        self.halves[side][self.halves[side].len() - 1]
    }

    fn push(&mut self, side: usize, vertex: Vertex) {
        self.halves[side].push(vertex);
        self.renumber(side, self.halves[side].len() - 1);
    }

    /// Brings the slots of one half up to date, from position `first` on.
    fn renumber(&mut self, side: usize, first: usize) {
        for (at, &vertex) in self.halves[side].iter().enumerate().skip(first) {
            self.slots[vertex as usize] = Slot::Window(side as u8, at as u16);
        }
    }

    /// Moves one head toward a random neighbour, if it can. `spare` is the weight that the move may
    /// still lose.
    fn step(
        &mut self,
        graph: &Graph,
        side: usize,
        spare: &mut i64,
        random: &mut ChaCha8Rng,
    ) -> bool {
        let (head, length) = (self.head(side), self.halves[side].len());
        let Some(&next) = graph.neighbours(head).choose(random) else {
            return false;
        };
        let is_reversible = |stretch: &[Vertex]| {
            let mut stops = stretch.iter().filter(|&&v| graph.role(v) != Role::Plain);
            stops.nth(1).is_none()
        };
        match self.slots[next as usize] {
            Slot::Fixed => return false,
            Slot::Vacant => {
                *spare += self.weights[next as usize];
                self.push(side, next);
            }
            Slot::Window(half, at) => match (usize::from(half) == side, usize::from(at)) {
                (true, at) if at + 2 == length => {
                    if graph.role(head) != Role::Plain || *spare < self.weights[head as usize] {
                        return false;
                    }
                    *spare -= self.weights[head as usize];
                    self.halves[side].pop();
                    self.slots[head as usize] = Slot::Vacant;
                }
                (true, at) if is_reversible(&self.halves[side][at + 1..]) => {
                    self.halves[side][at + 1..].reverse();
                    self.renumber(side, at + 1);
                }
                (false, at) if at > 0 && is_reversible(&self.halves[1 - side][at..]) => {
                    let [before, after] = &mut self.halves;
                    let (own, other) = if side == 0 {
                        (before, after)
                    } else {
                        (after, before)
                    };
                    own.extend(other.drain(at..));
                    self.renumber(side, length);
                }
                _ => return false,
            },
        }
        true
    }
}
