//! A partial contraction hierarchy (Geisberger, Sanders, Schultes and Delling).
//!
//! Taking a node out and joining its neighbours by shortcuts keeps the distances between the others.
//! Its own arcs then lead *up*, to nodes that go later or stay in the *core*. Some shortest path
//! between any two nodes climbs, crosses the core and descends. Only nodes that are cheap to take
//! out go, since a full hierarchy takes longer to build than a scenario's queries would save.

use smallvec::SmallVec;

use super::super::super::map::Point;
use super::super::metric::{Metric, join};
use super::arcs::{Shortcut, Way};
use super::corners::Rank;

/// Nodes with more neighbours stay. More shrinks the core, but slows preparation and each climb.
const MAX_DEGREE: usize = 5;

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) to: Rank,
    pub(super) length: u32,
    pub(super) way: Way,
}

/// The graph while nodes leave it. One that has left keeps the links that it had then.
pub(super) struct Contraction<'a> {
    points: &'a [Point],
    pub(super) links: Vec<SmallVec<[Link; 4]>>,
    pub(super) shortcuts: Vec<Shortcut>,
}

impl<'a> Contraction<'a> {
    pub(super) fn new(points: &'a [Point], legs: &[[Rank; 2]], metric: Metric<u32>) -> Self {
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
    pub(super) fn contract(&mut self) -> Vec<Rank> {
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
                let way = Way::along(self.shortcuts.len());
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
