//! The memo in which all searches of a level meet.
//!
//! It holds whole positions, each with the move by which it was first reached. That move's origin
//! was there before it, so following moves back always ends at the start or at the solved board,
//! whichever searches made them. A position reached in both modes is a solution.

use std::hash::BuildHasher;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use dashmap::{DashMap, Entry};
use rustc_hash::FxBuildHasher;

use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::{PlayMode, Position, WALL};

/// Enough that no shard's rehash is a long pause.
const SHARDS: usize = 256;
/// Small enough to stay in the cache; past a million positions it filters less and less.
const FILTER_WORDS: usize = 1 << 17;

/// How a position was reached: a box went from `from` to `to`, and the player was at `player` before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Link {
    pub(super) from: Cell,
    pub(super) to: Cell,
    pub(super) player: Cell,
}

impl Link {
    /// Where a search begins.
    pub(super) const ROOT: Self = Self {
        from: WALL,
        to: WALL,
        player: WALL,
    };

    fn origin<const N: usize>(self, position: &Position<N>) -> Position<N> {
        Position {
            boxes: position.boxes.without(self.to).with(self.from),
            player: self.player,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Record {
    link: Link,
    mode: PlayMode,
    /// The exhaustive search of this mode has been here.
    closed: bool,
}

pub(super) enum Arrival<const N: usize> {
    New,
    Known {
        closed: bool,
    },
    /// The positions of a solution, from the start on.
    Met(Vec<Position<N>>),
}

#[derive(Debug)]
pub(super) struct Memo<const N: usize> {
    records: DashMap<Position<N>, Record, FxBuildHasher>,
    /// A Bloom filter of the box sets in `records`, which spares most look-ups a flood fill.
    filter: Vec<AtomicU64>,
}

impl<const N: usize> Memo<N> {
    pub(super) const FIXED_BYTES: usize = FILTER_WORDS * size_of::<AtomicU64>();
    /// A hash table may be as little as seven sixteenths full.
    pub(super) const BYTES_A_POSITION: usize = (size_of::<(Position<N>, Record)>() + 1) * 2;

    pub(super) fn new() -> Self {
        Self {
            records: DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS),
            filter: (0..FILTER_WORDS).map(|_| AtomicU64::new(0)).collect(),
        }
    }

    /// `close` marks the position as seen by the exhaustive search.
    pub(super) fn arrive(
        &self,
        mode: PlayMode,
        position: &Position<N>,
        link: Link,
        close: bool,
    ) -> Arrival<N> {
        let other = match self.records.entry(*position) {
            Entry::Vacant(entry) => {
                entry.insert(Record {
                    link,
                    mode,
                    closed: close,
                });
                let (word, bits) = self.filter_bits(mode, &position.boxes);
                word.fetch_or(bits, Relaxed);
                return Arrival::New;
            }
            Entry::Occupied(mut entry) if entry.get().mode == mode => {
                let closed = entry.get().closed;
                entry.get_mut().closed |= close;
                return Arrival::Known { closed };
            }
            Entry::Occupied(entry) => entry.get().link,
        };
        let (forward, backward) = if mode == PlayMode::Push {
            (link, other)
        } else {
            (other, link)
        };
        let mut path = self.trail(*position, forward);
        path.reverse();
        path.extend(&self.trail(*position, backward)[1..]);
        Arrival::Met(path)
    }

    /// `false` only if no search in `mode` has reached these boxes.
    #[inline]
    pub(super) fn may_hold(&self, mode: PlayMode, boxes: &Bitboard<N>) -> bool {
        let (word, bits) = self.filter_bits(mode, boxes);
        word.load(Relaxed) & bits == bits
    }

    pub(super) fn holds(&self, mode: PlayMode, position: &Position<N>) -> bool {
        self.records
            .get(position)
            .is_some_and(|record| record.mode == mode)
    }

    #[inline]
    fn filter_bits(&self, mode: PlayMode, boxes: &Bitboard<N>) -> (&AtomicU64, u64) {
        let hash = FxBuildHasher.hash_one((boxes, mode));
        let bits = 1 << (hash >> 58) | 1 << (hash >> 52 & 63) | 1 << (hash >> 46 & 63);
        (&self.filter[hash as usize % FILTER_WORDS], bits)
    }

    /// `position` and all before it, back to where its search began.
    fn trail(&self, mut position: Position<N>, mut link: Link) -> Vec<Position<N>> {
        let mut trail = vec![position];
        while link != Link::ROOT {
            position = link.origin(&position);
            link = self
                .records
                .get(&position)
                .expect("a move's origin is recorded first")
                .link;
            trail.push(position);
        }
        trail
    }
}
