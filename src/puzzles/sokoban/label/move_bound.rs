//! A lower bound on the moves that solve a state, as the sum of a bound for each axis.
//!
//! Look only at columns. If the columns up to `c` hold `k` more boxes than goals, `k` pushes lead
//! from column `c` to `c + 1`, and in each the player steps from `c - 1` to `c`. Between two such
//! steps the player has to step back. The player also has to enter the column of each box that is
//! off the goals, and to come within a column of each empty goal. The shortest walk along a line
//! that does all this bounds the steps to the left and right. Rows bound the others in the same way.

use rustc_hash::FxHashMap;

use super::room::FloorPlan;
use crate::bitboard::{Bitboard, Cell};

/// The most rows and columns, at which the boxes of each are still counted in four bits.
const MAX_LINES: usize = 15;
const COUNT_BITS: usize = 4;
/// The walks of an axis are forgotten once there are so many.
const MAX_WALKS: usize = 1 << 14;

/// By the line on which the player starts, the fewest steps along one axis.
type Walks = [u8; MAX_LINES];

/// All that the walks along one axis depend on. A *line* is a row or a column.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Profile {
    /// The boxes on each line.
    boxes: u64,
    /// The player has to reach `first` or an earlier line, and `last` or a later one.
    first: u8,
    last: u8,
}

struct Axis {
    lines: usize,
    /// The goals on each line.
    goals: u64,
    /// Many placements of the boxes have the same profile.
    known: FxHashMap<Profile, Walks>,
}

pub(super) struct MoveBound {
    /// By cell, its row and its column.
    lines: Vec<[u8; 2]>,
    axes: [Axis; 2],
}

/// The bound for one placement of the boxes.
pub(super) struct PlacedBound<'a> {
    lines: &'a [[u8; 2]],
    walks: [Walks; 2],
}

impl MoveBound {
    /// `None` if the room is too large.
    pub(super) fn new(plan: &FloorPlan) -> Option<Self> {
        if plan.height.max(plan.width) > MAX_LINES {
            return None;
        }
        let row = |row| (0..plan.width as u8).map(move |column| [row, column]);
        let lines = Vec::from_iter((0..plan.height as u8).flat_map(row));
        let axis = |at: usize| Axis {
            lines: [plan.height, plan.width][at],
            goals: (plan
                .goals
                .iter()
                .map(|goal| one_on(lines[goal.index()][at])))
            .sum(),
            known: FxHashMap::default(),
        };
        let axes = [axis(0), axis(1)];
        Some(Self { lines, axes })
    }

    #[inline]
    pub(super) fn place<const N: usize>(
        &mut self,
        boxes: Bitboard<N>,
        goals: Bitboard<N>,
    ) -> PlacedBound<'_> {
        let mut counts = [self.axes[0].goals, self.axes[1].goals];
        // The lines with a box off the goals, and those with an empty goal, at a bit each.
        let (mut loose, mut empty) = ([0u32; 2], [0u32; 2]);
        for (from, to) in (boxes - goals).into_iter().zip(goals - boxes) {
            let (from, to) = (self.lines[from.index()], self.lines[to.index()]);
            for axis in 0..2 {
                counts[axis] = counts[axis] - one_on(to[axis]) + one_on(from[axis]);
                loose[axis] |= 1 << from[axis];
                empty[axis] |= 1 << to[axis];
            }
        }
        let mut walks = |axis: usize| {
            self.axes[axis].walks(Profile {
                boxes: counts[axis],
                first: (loose[axis] | empty[axis] << 1).trailing_zeros() as u8,
                last: (loose[axis] | empty[axis] >> 1 | 1).ilog2() as u8,
            })
        };
        PlacedBound {
            walks: [walks(0), walks(1)],
            lines: &self.lines,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let walks = self.axes.iter().map(|axis| axis.known.capacity());
        walks.sum::<usize>() * size_of::<(Profile, Walks)>()
    }
}

impl PlacedBound<'_> {
    /// No solution with the player on this cell has fewer moves.
    #[inline]
    pub(super) fn moves(&self, player: Cell) -> u32 {
        let [row, column] = self.lines[player.index()].map(usize::from);
        u32::from(self.walks[0][row]) + u32::from(self.walks[1][column])
    }
}

/// One box or goal on `line`, in the form in which they are counted.
#[inline]
fn one_on(line: u8) -> u64 {
    1 << (COUNT_BITS * usize::from(line))
}

impl Axis {
    #[inline]
    fn walks(&mut self, profile: Profile) -> Walks {
        match self.known.get(&profile) {
            Some(&walks) => walks,
            None => self.add_walks(profile),
        }
    }

    fn add_walks(&mut self, profile: Profile) -> Walks {
        // The pushes in which the player steps from each line to the next, and from the next to it.
        let (mut onward, mut back) = ([0; MAX_LINES], [0; MAX_LINES]);
        let (mut first, mut last) = (usize::from(profile.first), usize::from(profile.last));
        let mut surplus = 0;
        for line in 0..self.lines {
            let count = |all: u64| (all >> (COUNT_BITS * line) & 0xf) as i32;
            surplus += count(profile.boxes) - count(self.goals);
            // A push for which the player has no room is left out. The state is dead then.
            let gap = if surplus > 0 && line > 0 {
                onward[line - 1] = surplus;
                line - 1
            } else if surplus < 0 && line + 2 < self.lines {
                back[line + 1] = -surplus;
                line + 1
            } else {
                continue;
            };
            (first, last) = (first.min(gap), last.max(gap + 1));
        }
        // A walk that ends where it began crosses each gap equally often both ways. One that ends
        // elsewhere crosses each gap on the way there once more in that direction.
        let round_trip = |gap: usize| 2 * onward[gap].max(back[gap]).max(1);
        let saving = |gap: usize, with: &[i32], against: &[i32]| {
            round_trip(gap) - (2 * with[gap].max(against[gap] + 1) - 1)
        };
        let mut walks = [0; MAX_LINES];
        for (start, steps) in walks.iter_mut().enumerate().take(self.lines) {
            let (before, after) = (first.min(start)..start, start..last.max(start));
            let closed: i32 = (before.start..after.end).map(round_trip).sum();
            let best = |further: i32, saving: i32| (further + saving).max(0);
            let ending_before = before.map(|gap| saving(gap, &back, &onward)).fold(0, best);
            let ending_after = (after.rev().map(|gap| saving(gap, &onward, &back))).fold(0, best);
            *steps = (closed - ending_before.max(ending_after)).min(u8::MAX.into()) as u8;
        }
        if self.known.len() == MAX_WALKS {
            self.known.clear();
        }
        self.known.insert(profile, walks);
        walks
    }
}
