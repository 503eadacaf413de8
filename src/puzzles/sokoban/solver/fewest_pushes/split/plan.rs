//! A solution of one half, read from its end as a plan for a search in the opposite mode.
//!
//! Where the solution lets a box vanish, the plan has one *arrive* from across the cut, and the box is
//! *placed* from then on. Where the solution moves a box, the plan moves it back. Between two such
//! moves, boxes may arrive in any order that leaves the way open for the rest.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::super::POSITION;
use super::super::relaxation::Event;
use super::half::Half;
use crate::bitboard::{Bitboard, Cell};
use crate::search::{Budget, Limit, Work};

/// Some arrivals, and the move that follows them.
struct Stage<const N: usize> {
    /// The cells of the arrivals, each with what the half pays for a box there.
    arrivals: Vec<(Cell, i32)>,
    /// The placed boxes and the player's region once all have arrived.
    boxes: Bitboard<N>,
    reach: Bitboard<N>,
    /// From where and to where; `None` in the last stage.
    closing: Option<(Cell, Cell)>,
    /// What the half pays for all that follows the arrivals.
    later: i32,
}

/// How far a plan has come.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Progress<const N: usize> {
    stage: u32,
    pub(super) placed: Bitboard<N>,
}

/// What a move does for the plan.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Nothing,
    Arrival,
    Closing,
}

impl<const N: usize> Progress<N> {
    pub(super) const START: Self = Self {
        stage: 0,
        placed: Bitboard::EMPTY,
    };

    /// The arrivals and moves so far.
    pub(super) fn count(&self) -> u32 {
        self.stage + self.placed.len() as u32
    }

    pub(super) fn after(mut self, from: Cell, to: Cell, role: Role) -> Self {
        if role != Role::Nothing {
            self.placed = self.placed.without(from).with(to);
        }
        self.stage += u32::from(role == Role::Closing);
        self
    }
}

pub(super) struct Plan<'a, const N: usize> {
    pub(super) half: Arc<Half<'a, N>>,
    stages: Vec<Stage<N>>,
    /// The cells on which a box may arrive next.
    arrivals: FxHashMap<Progress<N>, Bitboard<N>>,
}

impl<'a, const N: usize> Plan<'a, N> {
    /// `None` if the half has no solution yet.
    pub(super) fn new(half: &Arc<Half<'a, N>>) -> Option<Self> {
        let (events, potential) = (half.solution.get()?, &half.level.potential);
        let (mut stages, mut closing, mut cost) = (Vec::new(), None, 0);
        for events in events.split_inclusive(|event| event.direction.is_some()) {
            let mut stage = Stage {
                arrivals: Vec::new(),
                boxes: events[0].boxes,
                reach: events[0].reach,
                closing,
                later: cost,
            };
            for event @ &Event { cell, .. } in events {
                if let Some(direction) = event.direction {
                    closing = Some((potential.board.step(cell, direction), cell));
                    cost += 1;
                } else {
                    let height = potential.height(cell, potential.side(cell, event.reach.first()?));
                    stage.arrivals.push((cell, height));
                    cost += height;
                }
            }
            stages.push(stage);
        }
        stages.reverse();
        Some(Self {
            half: Arc::clone(half),
            stages,
            arrivals: FxHashMap::default(),
        })
    }

    /// What the half pays for the rest of the plan.
    pub(super) fn cost_left(&self, progress: &Progress<N>) -> i32 {
        let stage = &self.stages[progress.stage as usize];
        let missing = stage
            .arrivals
            .iter()
            .filter(|it| !progress.placed.contains(it.0));
        stage.later + missing.map(|it| it.1).sum::<i32>()
    }

    /// The move that is due.
    pub(super) fn closing(&self, progress: &Progress<N>) -> Option<(Cell, Cell)> {
        let stage = &self.stages[progress.stage as usize];
        stage.closing.filter(|_| stage.boxes == progress.placed)
    }

    /// The cells on which a box may arrive next.
    pub(super) fn arrivals(
        &mut self,
        progress: &Progress<N>,
        work: &mut Work,
        budget: &Budget,
    ) -> Result<Bitboard<N>, Limit> {
        if let Some(&known) = self.arrivals.get(progress) {
            return Ok(known);
        }
        let (stage, potential) = (
            &self.stages[progress.stage as usize],
            &self.half.level.potential,
        );
        let board = potential.board;
        // A box that the half leaves where it is at its end needs no way.
        let left = if progress.stage == 0 {
            potential.ends
        } else {
            Bitboard::EMPTY
        };
        let mut leaves_the_way_open = |next: Cell| {
            let (mut boxes, mut reach) = (stage.boxes, stage.reach);
            let staying = progress.placed.with(next);
            loop {
                let before = boxes;
                for cell in (boxes - staying) & board.beside(&reach) {
                    *work += POSITION / 8;
                    if potential.is_loose(&boxes, &reach, cell) {
                        boxes.remove(cell);
                    }
                }
                if boxes == before {
                    return (boxes - staying).is_subset(&left);
                }
                reach = board.flood(reach, &(board.floor - boxes));
            }
        };
        let mut arrivals = Bitboard::EMPTY;
        for next in stage.boxes - progress.placed {
            budget.check()?;
            if leaves_the_way_open(next) {
                arrivals.insert(next);
            }
        }
        self.arrivals.insert(*progress, arrivals);
        Ok(arrivals)
    }
}
