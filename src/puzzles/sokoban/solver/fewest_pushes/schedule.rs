//! The turns of the searches for the fewest pushes, and the bound that they share.
//!
//! A free thread gives a slice of work to the search that is furthest behind its share. A search that
//! runs out of memory is dropped, and the others go on in the room that it leaves.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::split::PLACES;
use super::{Bounds, End, Search};
use crate::puzzles::sokoban::solver::board::{PlayMode, Push};
use crate::puzzles::sokoban::solver::prover::Task;
use crate::puzzles::sokoban::solver::tuning::Tuning;
use crate::search::{Advance, Budget, FairShare, Limit, Share, Turn, Work};

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Complete(PlayMode),
    /// With the number of its place.
    Split(usize),
}

/// The members of the schedule.
const KINDS: [Kind; 2 + PLACES.len()] = [
    Kind::Complete(PlayMode::Push),
    Kind::Complete(PlayMode::Pull),
    Kind::Split(0),
    Kind::Split(1),
    Kind::Split(2),
];

/// Makes a part for one more thread in a search.
type Join<'a, 'b> = &'b (dyn Fn(Kind) -> Result<Search<'a>, Limit> + Sync);

/// The pushes of a shortest solution, or `None` if none is shorter than the upper bound.
type Answer = Option<Vec<Push>>;

pub(super) struct Schedule<'a> {
    state: Mutex<State<'a>>,
    tuning: &'a Tuning,
    budget: &'a Budget,
}

struct State<'a> {
    turns: FairShare<Search<'a>>,
    bounds: Bounds,
    work: Work,
    /// What has ended the search as a whole.
    end: Option<Result<Answer, Limit>>,
}

impl State<'_> {
    /// Takes in a bound that `member` has proved. The first to prove the highest leads.
    fn raise(&mut self, member: usize, bound: u32, budget: &Budget) {
        if let Some(gain @ 1..) = bound.checked_sub(self.bounds.lower) {
            // Every push changes the colour of one box's square, so all solutions share a parity.
            self.bounds.lower += gain.next_multiple_of(2);
            self.turns.note_gap(member, gap(self.bounds.lower));
            budget.report_lower_bound(self.bounds.lower.into());
        }
    }
}

/// The higher a search has raised the bound, the less is left to do.
fn gap(bound: u32) -> u32 {
    u32::MAX - 1 - bound
}

impl<'a> Schedule<'a> {
    /// `lower` must have the parity of every solution's pushes, as the matching bound has.
    pub(super) fn new(
        forward: Search<'a>,
        lower: u32,
        splits: bool,
        tuning: &'a Tuning,
        budget: &'a Budget,
    ) -> Self {
        let share = |kind: &Kind| Share {
            weight: match kind {
                Kind::Complete(_) => 1.0,
                Kind::Split(_) => tuning.split_share,
            },
            head_start: match kind {
                Kind::Complete(_) => tuning.split_delay,
                Kind::Split(_) => Work::ZERO,
            },
            is_divisible: true,
        };
        let kinds = if splits { &KINDS[..] } else { &KINDS[..2] };
        let mut turns = FairShare::new(kinds.iter().map(share), tuning.bound_leader_boost);
        turns.note_gap(0, gap(lower));
        turns.keep(0, forward);
        budget.report_lower_bound(lower.into());
        let upper = u32::MAX;
        let state = State {
            turns,
            bounds: Bounds { lower, upper },
            work: Work::ZERO,
            end: None,
        };
        Self {
            state: Mutex::new(state),
            tuning,
            budget,
        }
    }

    /// Runs one turn of the prover.
    pub(super) fn run(
        &self,
        task: &Task,
        length: Work,
        join: Join<'a, '_>,
    ) -> Result<Advance<Answer>, Limit> {
        let mut state = self.state.lock();
        state.bounds.upper = task.upper_bound.map_or(u32::MAX, |pushes| pushes as u32);
        let before = state.work;
        drop(state);

        let threads = if task.has_team {
            self.budget.threads()
        } else {
            1
        } as u64;
        let until = before + length * threads;
        // A slice can run long, and the other threads go on until the last that was due has ended.
        let due = AtomicUsize::new(0);
        let member = |_| loop {
            let is_due = self.state.lock().work < until;
            let _counted = is_due.then(|| Counted::new(&due));
            if due.load(Relaxed) == 0 || self.work(join).is_none() {
                return;
            }
        };
        match threads {
            1 => member(0),
            _ => drop(self.budget.team(member)),
        }
        let mut state = self.state.lock();
        Ok(match state.end.take().transpose()? {
            Some(answer) => Advance::Ended(answer),
            None => Advance::Paused((state.work - before) / threads),
        })
    }

    /// Works through one slice. `None` if the search is over.
    fn work(&self, join: Join<'a, '_>) -> Option<()> {
        let (mut turn, mut bounds) = self.take()?;
        let search = turn.search.take();
        let search = search.map_or_else(|| join(KINDS[turn.member]), Ok);
        let advance =
            search.and_then(|search| turn.search.insert(search).advance(&mut bounds, turn.length));
        if let Ok(Advance::Paused(Work::ZERO)) = advance {
            // All that this search has to do just now is in the hands of other threads.
            std::thread::yield_now();
        }
        let mut state = self.state.lock();
        state.raise(turn.member, bounds.lower, self.budget);
        match advance {
            Ok(Advance::Paused(spent)) => {
                state.work += spent;
                state.turns.give_back(turn, spent);
            }
            // A proof stands even if another thread has met a limit meanwhile.
            Ok(Advance::Ended(End::Solved(pushes))) => state.end = Some(Ok(Some(pushes))),
            Ok(Advance::Ended(End::Exhausted)) => state.end = Some(Ok(None)),
            Ok(Advance::Ended(End::Finished)) | Err(Limit::Memory) => {
                _ = state.turns.retire(turn.member)
            }
            Err(limit) => _ = state.end.get_or_insert(Err(limit)),
        }
        Some(())
    }

    fn take(&self) -> Option<(Turn<Search<'a>>, Bounds)> {
        let mut state = self.state.lock();
        if state.end.is_some() {
            return None;
        }
        let length = (self.tuning.shortest_slice + state.work / 32).min(self.tuning.longest_slice);
        let turn = state.turns.take(length);
        if turn.is_none() {
            // The complete searches end with a proof, unless they have run out of memory.
            state.end = Some(Err(Limit::Memory));
        }
        Some((turn?, state.bounds))
    }
}

/// Counts a thread for as long as it lives, which ends even if the thread panics.
struct Counted<'a>(&'a AtomicUsize);

impl<'a> Counted<'a> {
    fn new(count: &'a AtomicUsize) -> Self {
        count.fetch_add(1, Relaxed);
        Self(count)
    }
}

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Resumable;

    /// Runs out of memory at once, or else proves after ten slices that nothing is left.
    struct Scripted(Option<u32>);

    impl Resumable<Bounds> for Scripted {
        type End = End;

        fn advance(&mut self, _: &mut Bounds, length: Work) -> Result<Advance<End>, Limit> {
            let slices = self.0.as_mut().ok_or(Limit::Memory)?;
            *slices += 1;
            Ok(match slices {
                ..10 => Advance::Paused(length),
                _ => Advance::Ended(End::Exhausted),
            })
        }
    }

    #[test]
    fn the_proof_goes_on_for_as_long_as_one_search_has_room() {
        let (tuning, budget) = (Tuning::default(), Budget::default());
        let task = Task::default();
        for has_room in [true, false] {
            let schedule = Schedule::new(Box::new(Scripted(None)), 1, true, &tuning, &budget);
            let join = |kind| match kind {
                Kind::Complete(_) => Ok(Box::new(Scripted(has_room.then_some(0))) as Search),
                Kind::Split(_) => Err(Limit::Memory),
            };
            match schedule.run(&task, Work::micros(1 << 30), &join) {
                Ok(Advance::Ended(None)) => assert!(has_room),
                Err(Limit::Memory) => assert!(!has_room),
                other => panic!("{other:?}"),
            }
        }
    }
}
