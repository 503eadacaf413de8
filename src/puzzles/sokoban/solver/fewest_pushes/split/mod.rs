//! A bound that adds what untangling the start costs to what packing the goals does.
//!
//! The relaxed level sees only the waste near the end that it begins from, and the forward and
//! backward bounds cannot simply be added, since both may count the same push. So the floor is cut in
//! two, with every goal beyond the cut. Forward, a box vanishes where it first crosses the cut; backward,
//! at any *entrance*, which is a place where it could have first crossed. No push is then counted twice.
//! This is a cost partitioning, as with additive pattern databases (Felner, Korf and Hanan, 2004).
//!
//! Left to themselves, the two halves use different entrances, each those that suit it. So every
//! entrance has a price, which a box pays in the forward half and gets back in the backward one. In a
//! real solution these cancel, so the sum is a bound at any prices. It rises when the entrances that the
//! forward half overuses are made dearer. This is Lagrangian relaxation (Held and Karp, 1970).

mod cut;
mod half;
mod model;
mod moving;
mod plan;
mod pricing;
mod stitch;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use parking_lot::Mutex;

use self::cut::Cut;
pub(super) use self::cut::Entrance;
use self::half::Half;
use self::moving::MovingCut;
use self::pricing::Pricing;
use self::stitch::Stitch;
use super::relaxation::VanishingRelaxation;
use super::{Bounds, End, SharedTables};
use crate::bitboard::Bitboard;
use crate::search::{Advance, Limit, Resumable, Work};

/// Where the floor is cut. No one place suits all levels.
#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    /// So many steps from the goals.
    Near(u32),
    /// Where a [`MovingCut`] comes to rest.
    Moving,
}

pub(super) const PLACES: [Place; 3] = [Place::Near(1), Place::Moving, Place::Near(0)];

/// What all the threads of one split search share. They all work on the one half that is in hand.
pub(super) struct SharedSplit<'a, const N: usize>(Mutex<Phase<'a, N>>);

enum Phase<'a, const N: usize> {
    Moving(MovingCut<'a, N>),
    Pricing(Box<Pricing<'a, N>>),
    /// The cut gains nothing, or another search has the same one.
    Dropped,
}

impl<'a, const N: usize> Phase<'a, N> {
    fn pricing(tables: &'a SharedTables<'a, N>, beyond: Bitboard<N>) -> Result<Self, Limit> {
        let cut = Cut::new(tables.forward(), beyond, tables.budget)?;
        let mut taken = tables.cuts.lock();
        if taken.contains(&cut.entrances) {
            return Ok(Self::Dropped);
        }
        taken.push(cut.entrances.clone());
        Ok(Self::Pricing(Box::new(Pricing::new(tables, cut))))
    }

    /// The half in hand, and the cost at which its search may stop.
    fn half(&self) -> Option<(Arc<Half<'a, N>>, i32)> {
        match self {
            Self::Moving(cut) => Some((Arc::clone(&cut.half), cut.cost.unwrap_or(i32::MAX))),
            Self::Pricing(pricing) => Some((Arc::clone(pricing.half()?), i32::MAX)),
            Self::Dropped => None,
        }
    }
}

impl<'a, const N: usize> SharedSplit<'a, N> {
    pub(super) fn new(tables: &'a SharedTables<'a, N>, place: Place) -> Result<Self, Limit> {
        let board = tables.board();
        Ok(Self(Mutex::new(match place {
            Place::Near(steps) => Phase::pricing(tables, board.widened(board.goals, steps))?,
            Place::Moving => Phase::Moving(MovingCut::new(tables)?),
        })))
    }
}

/// One thread's part of a split search.
pub(super) struct SplitSearch<'a, const N: usize> {
    tables: &'a SharedTables<'a, N>,
    shared: Arc<SharedSplit<'a, N>>,
    /// The half that it last worked on, with its part of that search.
    last: Option<(Arc<Half<'a, N>>, VanishingRelaxation<'a, N>)>,
    /// The stitch that it has taken on, and the work that this may take.
    stitch: Option<(Stitch<'a, N>, Work)>,
}

impl<'a, const N: usize> SplitSearch<'a, N> {
    pub(super) fn new(tables: &'a SharedTables<'a, N>, shared: Arc<SharedSplit<'a, N>>) -> Self {
        Self {
            tables,
            shared,
            last: None,
            stitch: None,
        }
    }

    /// Works for about `length` on the half in hand, and returns how long. `None` if no half is left.
    fn bound(&mut self, bounds: &mut Bounds, length: Work) -> Result<Option<Work>, Limit> {
        let (tables, last) = (self.tables, self.last.take());
        let Some((half, enough)) = self.shared.0.lock().half() else {
            return Ok(None);
        };
        let relaxation = match last.filter(|last| Arc::ptr_eq(&last.0, &half)) {
            Some((_, relaxation)) => relaxation,
            None => VanishingRelaxation::new(tables, Arc::clone(&half.level))?,
        };
        let (half, relaxation) = self.last.insert((half, relaxation));
        let before = relaxation.work();
        let has_ended = half.advance(tables, relaxation, enough, length)?;
        let (mut work, mut phase) = (relaxation.work() - before, self.shared.0.lock());
        // Another thread may have ended the half meanwhile.
        let is_in_hand = phase.half().is_some_and(|it| Arc::ptr_eq(&it.0, half));
        match &mut *phase {
            Phase::Moving(cut) if is_in_hand => {
                let is_at_rest = cut.note(tables, has_ended, &mut work)?;
                if is_at_rest {
                    *phase = match cut.gains(tables) {
                        true => Phase::pricing(tables, cut.beyond)?,
                        false => Phase::Dropped,
                    };
                }
            }
            Phase::Pricing(pricing) if is_in_hand => {
                bounds.lower = bounds.lower.max(pricing.trial.bound().max(0) as u32);
                pricing.note(tables, has_ended, bounds.lower, &mut work)?;
            }
            _ => {}
        }
        Ok(Some(work))
    }

    /// Its own stitch, or else one that waits for a thread.
    fn take_stitch(&mut self) -> Result<Option<(Stitch<'a, N>, Work)>, Limit> {
        if self.stitch.is_some() {
            return Ok(self.stitch.take());
        }
        let waiting = match &mut *self.shared.0.lock() {
            Phase::Pricing(pricing) => pricing.stitches.pop(),
            _ => None,
        };
        let Some((trial, mode, most)) = waiting else {
            return Ok(None);
        };
        Ok(Stitch::new(self.tables, &trial.halves, mode)?.map(|stitch| (stitch, most)))
    }
}

impl<const N: usize> Resumable<Bounds> for SplitSearch<'_, N> {
    type End = End;

    fn advance(&mut self, bounds: &mut Bounds, length: Work) -> Result<Advance<End>, Limit> {
        let mut spent = Work::ZERO;
        while spent < length {
            let Some((mut stitch, most)) = self.take_stitch()? else {
                match self.bound(bounds, length / 2)? {
                    Some(work) => spent += work,
                    None => return Ok(Advance::Ended(End::Finished)),
                }
                continue;
            };
            let before = stitch.work();
            let found = stitch.advance(bounds.upper, (length - spent).min(most - before))?;
            spent += stitch.work() - before;
            match found {
                // The next shorter solution would have two pushes fewer.
                Some(pushes) if pushes.len() <= bounds.lower as usize + 1 => {
                    return Ok(Advance::Ended(End::Solved(pushes)));
                }
                Some(pushes) => self.tables.offer(pushes),
                None => {}
            }
            self.stitch =
                (stitch.work() < most && !stitch.is_exhausted()).then_some((stitch, most));
        }
        Ok(Advance::Paused(spent))
    }
}
