//! The least waste when boxes vanish as soon as they are *loose*: on a target, or free to go to one
//! without waste. [`super::potential`] says what waste is.
//!
//! Taking a box away never makes a position harder, so this is a lower bound on the real waste. What
//! is left to search is the untangling of the boxes, without the countless ways to park the loose
//! ones. A depth-first search with a memo finds it for one allowance after another, and from each
//! dear failure it learns which boxes were to blame. A long search takes turns with [probing].
//!
//! PI-corral pruning is known to keep the fewest pushes, and it keeps this bound too. It rests on
//! moving one push of a solution to the front. That leaves each box its own pushes in their order,
//! and a box's waste depends on nothing else. So, for the boxes that are present, some
//! solution of the least waste begins with a push that is kept. Boxes that vanish after that push
//! only lower what is left, so by induction the search never finds more waste than is real. The
//! argument needs a corral that every solution has to open. Once a box has vanished, an empty goal
//! is no reason to open one, and `boxes_to_push` then counts only boxes that are off the goals.
//!
//! Any number of threads search one level with one memo. Each puts off the children that another is
//! in, and joins that thread only when it has nothing else left, as in ABDADA (Weill, 1996).

mod expansion;
mod learning;
mod level;
mod probing;
mod replay;

use std::sync::Arc;

pub(super) use self::level::RelaxedLevel;
use self::level::{Child, Known};
use self::probing::Probes;
pub(super) use self::replay::Event;
use super::penalties::Penalties;
use super::{POSITION, SharedTables};
use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::deadlocks::Detector;
use crate::puzzles::sokoban::solver::tables::Arena;
use crate::search::{Account, Limit, Meter, Work};

/// The waste of a dead position. Sums stop here too, so it proves no more than "at least this".
pub(super) const HOPELESS: u8 = u8::MAX;

/// What a search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    /// The position that has been asked about.
    Judgement,
    Probe,
    /// To see whether a failure needs a box. Nothing is learnt from such a search itself.
    Trial,
}

/// A position on the search's path.
#[derive(Clone, Copy)]
struct Frame {
    number: u32,
    allowance: u8,
    /// The least waste through the children that have failed.
    least: u8,
    /// Where its untried children start. The last is tried first.
    children: usize,
    /// Where the last box moved to.
    moved: Cell,
    /// What [`VanishingRelaxation::searched`] was before its expansion.
    searched: u64,
    /// How many penalties there were when it was last held to them.
    penalties: usize,
}

/// One thread's part of the search of a relaxed level.
pub(super) struct VanishingRelaxation<'a, const N: usize> {
    tables: &'a SharedTables<'a, N>,
    level: Arc<RelaxedLevel<'a, N>>,
    pub(super) detector: Detector<'a, N>,
    penalties: Penalties<N>,
    probes: Probes,
    path: Arena<Frame>,
    children: Arena<Child>,
    /// Scratch space of an expansion: each child after its rank.
    ranked: Vec<(u64, Child)>,
    /// Positions generated so far.
    generated: u64,
    /// The positions that were generated in the expansions that it has recalled and not made.
    recalled: u64,
    /// The part of both which went into learning penalties.
    learning: u64,
    memory: Account<'a>,
}

impl<'a, const N: usize> VanishingRelaxation<'a, N> {
    pub(super) fn new(
        tables: &'a SharedTables<'a, N>,
        level: Arc<RelaxedLevel<'a, N>>,
    ) -> Result<Self, Limit> {
        let (mode, budget) = (level.potential.mode, tables.budget);
        let (learnt, mut memory) = (&tables.learnt[mode as usize], budget.account());
        Ok(Self {
            tables,
            probes: Probes::new(tables.seed, &level.parts),
            level,
            detector: Detector::new(tables.board(), mode, tables.tests, learnt, budget),
            penalties: Penalties::new(&mut memory)?,
            path: Arena::new(),
            children: Arena::new(),
            ranked: Vec::new(),
            generated: 0,
            learning: 0,
            recalled: 0,
            memory,
        })
    }

    pub(super) fn work(&self) -> Work {
        let effort = self.detector.effort() + self.penalties.cover.effort;
        POSITION * (self.generated + effort / 4 + self.recalled / 8)
    }

    /// The positions that its searches have looked at, learning apart.
    fn searched(&self) -> u64 {
        self.generated + self.recalled - self.learning
    }

    /// Finds out whether the position can be solved within `allowance`. `None` if that is still open
    /// after about `length`; asking again, on any thread, goes on from there.
    pub(super) fn judge(
        &mut self,
        boxes: &Bitboard<N>,
        reach: &Bitboard<N>,
        allowance: u8,
        length: Work,
        meter: &mut Meter,
    ) -> Result<Option<Known>, Limit> {
        let (number, mut known, _) = self.reduce(*boxes, *reach)?;
        let until = self.generated + 1 + length / POSITION;
        let tuning = &self.tables.tuning;
        while !known.settles(allowance) {
            let before = self.generated;
            let pause = until.min(before + 1 + tuning.probe_delay / POSITION);
            if before >= until {
                return Ok(None);
            } else if self.probes.are_due_in(number) {
                self.probe(until, meter)?;
            } else if !self.search(number, known.least, pause, Aim::Judgement, meter)? {
                self.probes.grant(self.generated - before, tuning);
            }
            known = self.known(number);
        }
        Ok(Some(known))
    }

    fn known(&self, number: u32) -> Known {
        self.level.memo.update(number, |_, known| *known)
    }

    /// Leaves the position's `least` above `allowance` or its `enough` within it; `false` if it had
    /// generated `until` positions first. Only wasteful moves close a cycle, so the search ends.
    fn search(
        &mut self,
        root: u32,
        allowance: u8,
        until: u64,
        aim: Aim,
        meter: &mut Meter,
    ) -> Result<bool, Limit> {
        let base = self.path.len();
        self.enter(root, allowance, None, aim, meter)?;
        while self.path.len() > base {
            if self.generated >= until {
                if aim == Aim::Judgement {
                    (self.probes).note_pause(self.path.iter().map(|frame| frame.number));
                }
                while self.path.len() > base {
                    self.leave(|_| {});
                }
                return Ok(false);
            }
            if self.backjump()? {
                continue;
            }
            let top = self.path.len() - 1;
            let frame = self.path[top];
            let Some(child) = self.children[frame.children..].last_mut() else {
                // Of several threads that fail here together, the first learns from it.
                let mut is_first = false;
                self.leave(|known| {
                    is_first = known.least <= frame.allowance;
                    known.least = known.least.max(frame.least);
                });
                let spent = self.searched() - frame.searched;
                if aim != Aim::Trial && is_first && spent >= self.tables.tuning.learning_threshold {
                    self.learn_penalty(&frame, spent, meter)?;
                }
                continue;
            };
            let known = self.level.memo.update(child.number, |_, known| *known);
            let [least, enough] =
                [known.least, known.enough].map(|it| it.saturating_add(child.waste));
            let Child {
                number,
                waste,
                push,
                ..
            } = *child;
            if least > frame.allowance {
                self.path[top].least = frame.least.min(least);
                self.children.pop();
            } else if enough <= frame.allowance {
                self.leave(|own| {
                    if enough < own.enough {
                        (own.enough, own.steps, own.first) =
                            (enough, known.steps.saturating_add(1), push);
                    }
                });
            } else if known.visitors > 0 && !std::mem::replace(&mut child.is_deferred, true) {
                self.children[frame.children..].rotate_right(1);
            } else {
                let moved = self.tables.board().step(push.0, push.1);
                self.enter(number, frame.allowance - waste, Some(moved), aim, meter)?;
            }
        }
        Ok(true)
    }

    /// Leaves the last position if penalties that are newer than it show it to fail.
    fn backjump(&mut self) -> Result<bool, Limit> {
        (self.penalties).catch_up(&self.level.penalties, &mut self.memory)?;
        let (frame, count) = (
            self.path.last_mut().expect("the path is not empty"),
            self.penalties.copied,
        );
        if std::mem::replace(&mut frame.penalties, count) == count {
            return Ok(false);
        }
        let (position, allowance) = (self.level.memo.get(frame.number).0, frame.allowance);
        let penalty = self.penalty(&position.boxes, position.player, allowance);
        if penalty > allowance {
            self.leave(|known| known.least = known.least.max(penalty));
        }
        Ok(penalty > allowance)
    }

    /// Takes the last position off the path, with what `conclude` adds to the knowledge of it.
    fn leave(&mut self, conclude: impl FnOnce(&mut Known)) {
        let frame = self.path.pop().expect("the path is not empty");
        self.children.truncate(frame.children);
        let known = self.level.memo.update(frame.number, |_, known| {
            conclude(known);
            known.visitors = known.visitors.saturating_sub(1);
            *known
        });
        if known.settles(frame.allowance) {
            self.level.retract(frame.number, &known);
        }
    }
}
