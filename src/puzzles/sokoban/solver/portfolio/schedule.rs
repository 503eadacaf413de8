//! Strategies take turns by work done. Each free thread takes the one that is furthest behind its
//! share, and forks it if other threads have all of its searches.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::BetweenTurns;
use super::memo::Link;
use super::worker::{End, Shared, Work, Worker};
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::search::Limit;

/// A turn grows with the work done so far, between these bounds: short turns find an easy level's
/// strategy soon, and long ones keep its tables in the cache.
const SHORTEST_TURN: Work = 5_000;
const LONGEST_TURN: Work = 250_000;
/// The member that has come nearest to a solution gets this many times its share.
const LEADER_BOOST: f64 = 3.0;
const WORK_PER_MICROSECOND: Work = 32;

/// A search that can be taken up and put down.
pub(super) trait Resumable<'a, const N: usize>: Send {
    /// Does a little more.
    fn advance(&mut self, worker: &mut Worker<'a, N>) -> Result<(), End<N>>;

    /// A search that another thread can run beside this one, if the work can be divided.
    fn fork(&self) -> Option<Box<dyn Resumable<'a, N> + 'a>> {
        None
    }

    /// How near it has come to a solution, if it can tell. Less is nearer.
    fn gap(&self) -> Option<u32> {
        None
    }
}

type Search<'a, const N: usize> = Box<dyn Resumable<'a, N> + 'a>;

/// A strategy at work.
pub(super) struct Member<'a, const N: usize> {
    name: &'static str,
    /// Its searches that no thread has in hand, the longest waiting first.
    idle: VecDeque<Search<'a, N>>,
    /// A fork that has not begun, for when `idle` is empty.
    spare: Option<Search<'a, N>>,
    share: f64,
    /// Its work so far over its share. The least has the next turn.
    clock: f64,
    /// The least that its searches have reported.
    gap: u32,
}

impl<'a, const N: usize> Member<'a, N> {
    /// `head_start` is the work that it does before members without one begin.
    pub(super) fn new(
        name: &'static str,
        search: Search<'a, N>,
        share: f64,
        head_start: Work,
    ) -> Self {
        Self {
            name,
            spare: search.fork(),
            idle: VecDeque::from([search]),
            share,
            clock: -(head_start as f64) / share,
            gap: u32::MAX,
        }
    }

    fn is_available(&self) -> bool {
        !self.idle.is_empty() || self.spare.is_some()
    }

    fn take(&mut self) -> Option<Search<'a, N>> {
        (self.idle.pop_front()).or_else(|| self.spare.as_ref()?.fork())
    }
}

/// Runs until one of `members`, of which there must be some, ends the search. Returns that end
/// with the work it took.
pub(super) fn race<'a, const N: usize>(
    shared: &'a Shared<'a, N>,
    members: Vec<Member<'a, N>>,
    between_turns: Option<BetweenTurns>,
) -> (End<N>, Work) {
    let race = Race {
        members: Mutex::new(members),
        end: OnceLock::new(),
        between_turns,
    };
    let work = shared.budget.team(|member| {
        let mut worker = match Worker::new(shared) {
            Ok(worker) => worker,
            Err(limit) => {
                // Any other thread for whose tables there is no room just stays idle.
                if member == 0 {
                    race.end.get_or_init(|| limit.into());
                }
                return 0;
            }
        };
        let mut strategy = None;
        if let Err(end) = race.take_turns(&mut worker, &mut strategy) {
            race.end.get_or_init(|| {
                if let (End::Solved(_) | End::Exhausted, Some(name)) = (&end, strategy) {
                    shared.budget.report_found_by(name);
                }
                end
            });
        }
        worker.work()
    });
    let end = race.end.into_inner().expect("a race runs until it ends");
    (end, work.iter().sum())
}

struct Race<'a, 'b, const N: usize> {
    members: Mutex<Vec<Member<'a, N>>>,
    end: OnceLock<End<N>>,
    between_turns: Option<BetweenTurns<'b>>,
}

impl<'a, const N: usize> Race<'a, '_, N> {
    fn members(&self) -> MutexGuard<'_, Vec<Member<'a, N>>> {
        self.members.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Drops the searches that never restart, when one of member `at` has run out of memory and is
    /// dropped too. Says whether that frees any and leaves some member to go on. Nothing can be
    /// proved after this, so it is for runs that a time limit will end.
    fn make_room(&self, at: usize) -> bool {
        let mut members = self.members();
        let mut is_freed = members[at].spare.is_none();
        for member in members.iter_mut().filter(|member| member.spare.is_none()) {
            is_freed |= member.idle.pop_front().is_some();
        }
        is_freed && members.iter().any(Member::is_available)
    }

    /// One thread's work. `strategy` names the member whose turn it is.
    fn take_turns(
        &self,
        worker: &mut Worker<'a, N>,
        strategy: &mut Option<&'static str>,
    ) -> Result<(), End<N>> {
        let shared = worker.shared;
        for mode in PlayMode::BOTH {
            for root in shared.roots(mode) {
                worker.arrive(mode, root, shared.memo.hash(&root.boxes), Link::ROOT)?;
            }
        }
        while self.end.get().is_none() {
            let start = worker.work();
            let turn = (start / 32).clamp(SHORTEST_TURN, LONGEST_TURN);
            let mut members = self.members();
            let least_gap = members.iter().map(|member| member.gap).min().unwrap_or(0);
            let available = members
                .iter_mut()
                .enumerate()
                .filter(|(_, it)| it.is_available());
            let Some((at, member)) = available.min_by(|a, b| a.1.clock.total_cmp(&b.1.clock))
            else {
                break;
            };
            let mut search = member.take().expect("it is available");
            let is_leading = member.gap == least_gap && least_gap < u32::MAX;
            let share = member.share * if is_leading { LEADER_BOOST } else { 1.0 };
            // The turn is booked in advance, or all free threads would choose the same member.
            member.clock += turn as f64 / share;
            *strategy = Some(member.name);
            drop(members);

            let mut advanced = Ok(());
            while advanced.is_ok() && worker.work() - start < turn && self.end.get().is_none() {
                worker.meter.pulse()?;
                advanced = search.advance(worker);
            }
            if let Err(End::Limit(Limit::Memory)) = advanced
                && shared.budget.time_left().is_some()
                && self.make_room(at)
            {
                continue;
            }
            advanced?;
            let work = worker.work() - start;
            let mut members = self.members();
            let member = &mut members[at];
            member.clock += work.saturating_sub(turn) as f64 / share;
            member.gap = member.gap.min(search.gap().unwrap_or(u32::MAX));
            member.idle.push_back(search);
            drop(members);
            if let Some(other_work) = self.between_turns
                && other_work(work / WORK_PER_MICROSECOND)?.is_break()
            {
                return Err(End::Stopped);
            }
        }
        Ok(())
    }
}
