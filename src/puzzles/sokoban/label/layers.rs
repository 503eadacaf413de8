//! The layers of a breadth-first search over moves, forward or backward. All the squares that the
//! player first reaches at one depth among the same boxes advance together, as a wave.

use std::ops::Range;

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use crate::bitboard::{Bitboard, Cell};
use crate::search::{Account, Limit};

/// Stands for the place of a wave where there is none.
const NO_WAVE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Wave<const N: usize> {
    pub(super) boxes: Bitboard<N>,
    pub(super) players: Bitboard<N>,
}

struct Stored<const N: usize> {
    wave: Wave<N>,
    depth: u32,
    /// The place of the wave before it among the same boxes.
    earlier: u32,
}

/// Where the player has been while the boxes stand in one way.
struct Visited<const N: usize> {
    players: Bitboard<N>,
    /// The place of the latest wave among these boxes.
    latest: u32,
}

/// Some finished layers, and one that is being made. Only [`Self::add`] sees the latter.
pub(super) struct Layers<const N: usize> {
    visited: HashMap<Bitboard<N>, Visited<N>, FxBuildHasher>,
    /// Layer after layer.
    waves: Vec<Stored<N>>,
    /// The places of the last finished layer.
    frontier: Range<usize>,
    depth: u32,
}

impl<const N: usize> Layers<N> {
    /// One finished layer, of depth zero.
    pub(super) fn new(wave: Wave<N>) -> Self {
        let (players, latest) = (wave.players, 0);
        let (depth, earlier) = (0, NO_WAVE);
        Self {
            visited: HashMap::from_iter([(wave.boxes, Visited { players, latest })]),
            waves: vec![Stored {
                wave,
                depth,
                earlier,
            }],
            frontier: 0..1,
            depth,
        }
    }

    /// Forgets all but the first layer, and keeps the memory.
    pub(super) fn restart(&mut self) {
        let (Wave { boxes, players }, latest) = (self.wave(0), 0);
        self.visited.clear();
        self.visited.insert(boxes, Visited { players, latest });
        self.waves.truncate(1);
        (self.frontier, self.depth) = (0..1, 0);
    }

    /// The depth of the last finished layer.
    pub(super) fn depth(&self) -> u32 {
        self.depth
    }

    /// The places of that layer's waves.
    pub(super) fn frontier(&self) -> Range<usize> {
        self.frontier.clone()
    }

    #[inline]
    pub(super) fn wave(&self, place: usize) -> Wave<N> {
        self.waves[place].wave
    }

    /// The waves of one finished layer.
    pub(super) fn layer(&self, depth: u32) -> impl Iterator<Item = Wave<N>> {
        let start = self.waves.partition_point(|stored| stored.depth < depth);
        let stored = self.waves[start..].iter();
        stored.map_while(move |stored| (stored.depth == depth).then_some(stored.wave))
    }

    /// The player's cells among `boxes`, in all finished layers.
    #[inline]
    pub(super) fn players(&self, boxes: &Bitboard<N>) -> Option<Bitboard<N>> {
        let Visited { players, latest } = *self.visited.get(boxes)?;
        Some(match latest as usize >= self.frontier.end {
            true => players - self.wave(latest as usize).players,
            false => players,
        })
    }

    /// The depth of a state, if a finished layer holds it.
    #[inline]
    pub(super) fn depth_of(&self, boxes: &Bitboard<N>, player: Cell) -> Option<u32> {
        let visited = (self.visited.get(boxes)).filter(|it| it.players.contains(player))?;
        let mut stored = &self.waves[visited.latest as usize];
        while !stored.wave.players.contains(player) {
            stored = &self.waves[stored.earlier as usize];
        }
        (stored.depth <= self.depth).then_some(stored.depth)
    }

    /// Puts what is new of `players` into the layer that is being made. An error changes nothing.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        boxes: Bitboard<N>,
        players: Bitboard<N>,
        memory: &mut Account,
    ) -> Result<(), Limit> {
        memory.reserve_entry(&mut self.visited)?;
        memory.reserve(&mut self.waves, 1)?;
        let place = (u32::try_from(self.waves.len()).ok()).filter(|&place| place != NO_WAVE);
        let place = place.ok_or(Limit::Memory)?;
        let visited = self.visited.entry(boxes).or_insert(Visited {
            players: Bitboard::EMPTY,
            latest: NO_WAVE,
        });
        let players = players - visited.players;
        if players.is_empty() {
            return Ok(());
        }
        visited.players |= players;
        if (self.frontier.end..self.waves.len()).contains(&(visited.latest as usize)) {
            self.waves[visited.latest as usize].wave.players |= players;
        } else {
            self.waves.push(Stored {
                wave: Wave { boxes, players },
                depth: self.depth + 1,
                earlier: std::mem::replace(&mut visited.latest, place),
            });
        }
        Ok(())
    }

    pub(super) fn finish_layer(&mut self) {
        self.frontier = self.frontier.end..self.waves.len();
        self.depth += 1;
    }

    pub(super) fn bytes(&self) -> usize {
        self.visited.allocation_size() + self.waves.capacity() * size_of::<Stored<N>>()
    }
}
