//! Breadth-first search forward from one state. Once it has met the table, it can go back through
//! its layers and find every state on a shortest solution.
//!
//! It has a *horizon*, which is the length of the longest solution that it is sure to find. A state
//! whose depth and lower bound add up to more lies on no such solution, and need not be expanded.

use std::convert::Infallible;

use rustc_hash::FxHashMap;

use super::layers::{Layers, Wave};
use super::move_bound::MoveBound;
use super::room::Room;
use super::table::DistanceTable;
use crate::bitboard::{Bitboard, Cell};
use crate::search::{Account, Budget, Limit};

/// The waves of a layer on which the bound is tried first, and how many of them it has to prune to be
/// worth its time on the rest. A state that is not pruned now has successors that are pruned later.
const SAMPLE: usize = 32;
const PRUNED_IN_SAMPLE: usize = 3;

/// The search, after some finished layers. An error ends it.
pub(super) struct ForwardSearch<'a, const N: usize> {
    room: &'a Room<N>,
    memory: Account<'a>,
    layers: Layers<N>,
    horizon: u32,
    /// Whether some state was not expanded.
    has_pruned: bool,
}

impl<'a, const N: usize> ForwardSearch<'a, N> {
    /// The search of depth zero.
    pub(super) fn new(
        room: &'a Room<N>,
        boxes: Bitboard<N>,
        player: Cell,
        horizon: u32,
        mut memory: Account<'a>,
    ) -> Result<Self, Limit> {
        let players = Bitboard::of(player);
        let layers = Layers::new(Wave { boxes, players });
        memory.take(layers.bytes())?;
        Ok(Self {
            room,
            memory,
            layers,
            horizon,
            has_pruned: false,
        })
    }

    pub(super) fn horizon(&self) -> u32 {
        self.horizon
    }

    pub(super) fn has_pruned(&self) -> bool {
        self.has_pruned
    }

    /// Moves the horizon out. A search that has pruned some state begins again.
    pub(super) fn widen(&mut self, horizon: u32) {
        if std::mem::take(&mut self.has_pruned) {
            self.layers.restart();
        }
        self.horizon = horizon;
    }

    /// The waves of all its layers.
    pub(super) fn waves(&self) -> usize {
        self.layers.frontier().end
    }

    pub(super) fn depth(&self) -> u32 {
        self.layers.depth()
    }

    /// The waves that the next layer would expand.
    pub(super) fn frontier_len(&self) -> usize {
        self.layers.frontier().len()
    }

    /// The states of the last layer that the table holds.
    pub(super) fn meeting(&self, table: &DistanceTable<N>) -> Vec<Wave<N>> {
        self.among(self.depth(), |boxes| table.layers.players(boxes))
    }

    /// The states of one layer whose player is on a cell that `cells` gives for their boxes.
    fn among(
        &self,
        depth: u32,
        cells: impl Fn(&Bitboard<N>) -> Option<Bitboard<N>>,
    ) -> Vec<Wave<N>> {
        let part = |Wave { boxes, players }| {
            let players = players & cells(&boxes)?;
            (!players.is_empty()).then_some(Wave { boxes, players })
        };
        self.layers.layer(depth).filter_map(part).collect()
    }

    /// Shows `visit` the states of the earlier layers that lead to `meeting` in the fewest moves,
    /// with the number of those moves.
    pub(super) fn trace_back(
        &self,
        mut meeting: Vec<Wave<N>>,
        mut visit: impl FnMut(Wave<N>, u32),
    ) {
        let mut before = FxHashMap::default();
        for moves in 1..=self.depth() {
            before.clear();
            let mut add =
                |boxes, players| *before.entry(boxes).or_insert(Bitboard::EMPTY) |= players;
            for Wave { boxes, players } in meeting {
                add(boxes, self.room.walk(boxes, players));
                let Ok(()) = self.room.pulls(boxes, players, |boxes, player| {
                    add(boxes, Bitboard::of(player));
                    Ok::<_, Infallible>(())
                });
            }
            meeting = self.among(self.depth() - moves, |boxes| before.get(boxes).copied());
            meeting.iter().for_each(|&wave| visit(wave, moves));
        }
    }

    /// Adds a layer. `clock` limits only the time and the nodes.
    pub(super) fn grow(
        &mut self,
        mut bound: Option<&mut MoveBound>,
        clock: &Budget,
    ) -> Result<(), Limit> {
        let Self {
            room,
            memory,
            layers,
            horizon,
            has_pruned,
        } = self;
        let moves_left = *horizon - layers.depth();
        let (frontier, mut meter) = (layers.frontier(), clock.meter());
        let stride = frontier.len() / SAMPLE;
        bound.take_if(|bound| {
            let sample = (0..SAMPLE).map(|at| layers.wave(frontier.start + at * stride));
            let is_pruned = |&wave: &_| within(moves_left, wave, room, bound).is_empty();
            stride == 0 || sample.filter(is_pruned).count() < PRUNED_IN_SAMPLE
        });
        for place in frontier {
            meter.expand()?;
            let wave @ Wave { boxes, mut players } = layers.wave(place);
            if let Some(bound) = &mut bound {
                players = within(moves_left, wave, room, bound);
                *has_pruned |= players != wave.players;
                if players.is_empty() {
                    continue;
                }
            }
            layers.add(boxes, room.walk(boxes, players), memory)?;
            room.pushes(boxes, players, |boxes, player| {
                if room.is_deadlocked(boxes) {
                    return Ok(());
                }
                layers.add(boxes, Bitboard::of(player), memory)
            })?;
        }
        layers.finish_layer();
        Ok(())
    }
}

/// The players of `wave` whom the bound does not put more than `moves` from the end.
#[inline(always)]
fn within<const N: usize>(
    moves: u32,
    Wave { boxes, players }: Wave<N>,
    room: &Room<N>,
    bound: &mut MoveBound,
) -> Bitboard<N> {
    let bound = bound.place(boxes, room.goals);
    let is_near = |&player: &Cell| bound.moves(player) <= moves;
    players.into_iter().filter(is_near).collect()
}
