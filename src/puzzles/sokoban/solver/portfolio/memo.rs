//! The memo in which all searches of a level meet.
//!
//! For each position that any search has reached it holds the move by which it was first reached.
//! That move's origin was there before it, so following moves back always ends at the start or at the
//! solved board, whichever searches made them. A position reached in both modes is a solution.
//!
//! Positions are named by Zobrist hashes. That is safe because no proof rests on the memo: a collision
//! can only hide a meeting, or suggest one whose moves do not lead back, and that one is ignored.

use dashmap::{DashMap, Entry};
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxBuildHasher;

use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::{PlayMode, Position, Step, WALL};

/// Enough that no shard's rehash is a long pause.
const SHARDS: usize = 256;
/// DashMap pads each shard to two cache lines.
const SHARD_BYTES: usize = 128;

/// How a position was reached: a box went from `from` to `to`, and the player was at `player` before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Link {
    from: Cell,
    to: Cell,
    player: Cell,
}

impl Link {
    /// Where a search begins.
    pub(super) const ROOT: Self = Self {
        from: WALL,
        to: WALL,
        player: WALL,
    };

    pub(super) fn new<const N: usize>(origin: &Position<N>, step: Step) -> Self {
        Self {
            from: step.from,
            to: step.to,
            player: origin.player,
        }
    }

    fn origin<const N: usize>(self, position: &Position<N>) -> Position<N> {
        Position {
            boxes: position.boxes.without(self.to).with(self.from),
            player: self.player,
        }
    }
}

/// The Zobrist hash of a set of boxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BoxHash(pub(super) u64);

#[derive(Clone, Copy, Debug)]
struct Record {
    link: Link,
    mode: PlayMode,
}

pub(super) enum Arrival<const N: usize> {
    New,
    Known,
    /// The positions of a solution, from the start on.
    Met(Vec<Position<N>>),
}

#[derive(Debug)]
pub(super) struct Memo {
    /// A random number for each cell.
    keys: Vec<u64>,
    records: DashMap<u64, Record, FxBuildHasher>,
}

impl Memo {
    /// A hash table may be as little as seven sixteenths full.
    pub(super) const BYTES_A_POSITION: usize = (size_of::<(u64, Record)>() + 1) * 2;

    /// What an empty memo takes for a board of so many cells.
    pub(super) fn fixed_bytes(cells: usize) -> usize {
        SHARDS * SHARD_BYTES + cells * size_of::<u64>()
    }

    pub(super) fn new(cells: usize) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        Self {
            keys: (0..cells).map(|_| random.next_u64()).collect(),
            records: DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS),
        }
    }

    pub(super) fn hash<const N: usize>(&self, boxes: &Bitboard<N>) -> BoxHash {
        boxes
            .into_iter()
            .fold(BoxHash(0), |hash, cell| self.toggled(hash, cell))
    }

    /// The hash with a box added on `cell`, or taken from it.
    #[inline(always)]
    fn toggled(&self, hash: BoxHash, cell: Cell) -> BoxHash {
        BoxHash(hash.0 ^ self.keys[cell.index()])
    }

    #[inline(always)]
    pub(super) fn moved(&self, hash: BoxHash, step: Step) -> BoxHash {
        self.toggled(self.toggled(hash, step.from), step.to)
    }

    /// Records `position`, whose boxes have `hash`.
    pub(super) fn arrive<const N: usize>(
        &self,
        mode: PlayMode,
        position: &Position<N>,
        hash: BoxHash,
        link: Link,
    ) -> Arrival<N> {
        debug_assert_eq!(hash, self.hash(&position.boxes));
        let other = match self.records.entry(self.key(hash, position.player)) {
            Entry::Vacant(entry) => {
                entry.insert(Record { link, mode });
                return Arrival::New;
            }
            Entry::Occupied(entry) if entry.get().mode == mode => return Arrival::Known,
            Entry::Occupied(entry) => entry.get().link,
        };
        let (forward, backward) = match mode {
            PlayMode::Push => (link, other),
            PlayMode::Pull => (other, link),
        };
        match (
            self.trail(*position, forward),
            self.trail(*position, backward),
        ) {
            (Some(mut path), Some(rest)) => {
                path.reverse();
                path.extend(&rest[1..]);
                Arrival::Met(path)
            }
            _ => Arrival::Known,
        }
    }

    #[inline(always)]
    fn key(&self, hash: BoxHash, player: Cell) -> u64 {
        hash.0 ^ self.keys[player.index()].rotate_left(u64::BITS / 2)
    }

    /// `position` and all before it, back to where its search began. `None` after a collision.
    fn trail<const N: usize>(
        &self,
        mut position: Position<N>,
        mut link: Link,
    ) -> Option<Vec<Position<N>>> {
        let mut trail = vec![position];
        while link != Link::ROOT {
            position = link.origin(&position);
            let key = self.key(self.hash(&position.boxes), position.player);
            link = self.records.get(&key)?.link;
            trail.push(position);
        }
        Some(trail)
    }
}
