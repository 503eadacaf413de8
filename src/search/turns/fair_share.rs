//! Whose turn is next, among members that are each due a share of the work.
//!
//! The turn goes to the member that is furthest behind its share, as in stride scheduling
//! (Waldspurger and Weihl, 1995). The member that has come nearest to the end gets a larger share.
//! Threads use one schedule under a lock, which they hold only to take a turn and to give it back.

use std::collections::VecDeque;

use super::Work;

/// What a member is due.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    /// Its part of the work, against the others'.
    pub(crate) weight: f64,
    /// The work that it does before members without a head start begin.
    pub(crate) head_start: Work,
    /// Whether several threads can work on it at once, each with a search of its own.
    pub(crate) is_divisible: bool,
}

struct Member<S> {
    share: Share,
    /// Its work so far over its share. The least has the next turn.
    clock: f64,
    /// The least that it has reported to be left between it and the end.
    gap: u32,
    /// Its searches that no thread has in hand, the longest waiting first.
    idle: VecDeque<S>,
    has_begun: bool,
    is_retired: bool,
}

impl<S> Member<S> {
    fn is_available(&self) -> bool {
        !self.is_retired && (self.share.is_divisible || !self.has_begun || !self.idle.is_empty())
    }
}

/// A turn that a thread has taken.
pub(crate) struct Turn<S> {
    /// The member's place in the order in which the shares were given.
    pub(crate) member: usize,
    /// `None` if the member has no idle search, so that the thread has to begin one.
    pub(crate) search: Option<S>,
    pub(crate) length: Work,
    weight: f64,
}

/// The schedule, which also keeps the members' paused searches, of type `S`.
pub(crate) struct FairShare<S> {
    members: Vec<Member<S>>,
    leader_boost: f64,
}

impl<S> FairShare<S> {
    /// The members with the least gap get `leader_boost` times their share. Among members that are
    /// equally far behind, the earlier goes first.
    pub(crate) fn new(shares: impl IntoIterator<Item = Share>, leader_boost: f64) -> Self {
        let member = |share: Share| Member {
            share,
            clock: 0.0 - share.head_start.per(share.weight),
            gap: u32::MAX,
            idle: VecDeque::new(),
            has_begun: false,
            is_retired: false,
        };
        Self {
            members: shares.into_iter().map(member).collect(),
            leader_boost,
        }
    }

    /// A member for each of `searches`, all with the same share.
    pub(crate) fn equal(
        searches: impl IntoIterator<Item = S, IntoIter: ExactSizeIterator>,
    ) -> Self {
        let searches = searches.into_iter();
        let share = Share {
            weight: 1.0,
            head_start: Work::ZERO,
            is_divisible: false,
        };
        let mut schedule = Self::new(vec![share; searches.len()], 1.0);
        (searches.enumerate()).for_each(|(member, search)| schedule.keep(member, search));
        schedule
    }

    /// The next turn, or `None` if no member has work for another thread.
    pub(crate) fn take(&mut self, length: Work) -> Option<Turn<S>> {
        let least_gap = self.members.iter().map(|member| member.gap).min()?;
        let (at, member) = (self.members.iter_mut().enumerate())
            .filter(|(_, member)| member.is_available())
            .min_by(|a, b| a.1.clock.total_cmp(&b.1.clock))?;
        let is_leading = member.gap == least_gap && least_gap < u32::MAX;
        let weight = member.share.weight * if is_leading { self.leader_boost } else { 1.0 };
        // The turn is booked in advance, or all free threads would choose the same member.
        member.clock += length.per(weight);
        member.has_begun = true;
        Some(Turn {
            member: at,
            search: member.idle.pop_front(),
            length,
            weight,
        })
    }

    /// Ends a turn that has cost `spent`, and keeps its search for a later one.
    pub(crate) fn give_back(&mut self, turn: Turn<S>, spent: Work) {
        self.members[turn.member].clock += (spent - turn.length).per(turn.weight);
        if let Some(search) = turn.search {
            self.keep(turn.member, search);
        }
    }

    /// Keeps a search for a turn of `member`, unless that is retired.
    pub(crate) fn keep(&mut self, member: usize, search: S) {
        let member = &mut self.members[member];
        member.has_begun = true;
        if !member.is_retired {
            member.idle.push_back(search);
        }
    }

    /// Notes how far `member` has been from the end, in any measure that all members use.
    pub(crate) fn note_gap(&mut self, member: usize, gap: u32) {
        let least = &mut self.members[member].gap;
        *least = gap.min(*least);
    }

    /// Drops a member's searches and gives it no more turns. `false` if that was done before.
    pub(crate) fn retire(&mut self, member: usize) -> bool {
        let member = &mut self.members[member];
        member.idle.clear();
        !std::mem::replace(&mut member.is_retired, true)
    }

    /// Whether every member is retired.
    pub(crate) fn is_empty(&self) -> bool {
        self.members.iter().all(|member| member.is_retired)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LENGTH: Work = Work::micros(10);

    fn schedule(shares: [(f64, u64, bool); 2]) -> FairShare<()> {
        let share = |(weight, turns_ahead, is_divisible)| Share {
            weight,
            head_start: LENGTH * turns_ahead,
            is_divisible,
        };
        FairShare::new(shares.map(share), 3.0)
    }

    /// Who gets the next `count` turns, if each of member 0's runs `times` as long as was asked.
    fn turns(schedule: &mut FairShare<()>, count: usize, times: u64) -> String {
        let next = |_| {
            let mut turn = schedule.take(LENGTH).unwrap();
            let member = turn.member;
            turn.search = Some(());
            schedule.give_back(turn, LENGTH * [times, 1][member]);
            member.to_string()
        };
        (0..count).map(next).collect()
    }

    #[test]
    fn turns_follow_the_shares_the_head_starts_and_the_work_really_done() {
        let pair = |first| schedule([first, (1.0, 0, false)]);
        assert_eq!(turns(&mut pair((2.0, 0, false)), 7, 1), "0100100");
        assert_eq!(turns(&mut pair((1.0, 3, false)), 7, 1), "0000101");
        assert_eq!(turns(&mut pair((1.0, 0, false)), 7, 2), "0110110");
    }

    #[test]
    fn the_member_with_the_least_gap_gets_more() {
        let mut schedule = schedule([(1.0, 0, false); 2]);
        schedule.note_gap(0, 5);
        schedule.note_gap(1, 4);
        schedule.note_gap(1, 9);
        assert_eq!(turns(&mut schedule, 400, 1).matches('1').count(), 300);
    }

    #[test]
    fn only_a_divisible_member_serves_two_threads_and_a_retired_one_none() {
        let mut schedule = schedule([(9.0, 0, false), (1.0, 0, true)]);
        let taken = [(); 3].map(|()| schedule.take(LENGTH).unwrap());
        assert_eq!(taken.each_ref().map(|turn| turn.member), [0, 1, 1]);
        assert_eq!([schedule.retire(1), schedule.retire(1)], [true, false]);
        assert!(schedule.take(LENGTH).is_none() && !schedule.is_empty());
        schedule.retire(0);
        assert!(schedule.is_empty());
    }
}
