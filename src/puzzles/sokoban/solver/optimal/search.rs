//! A* in one sense, which takes the most promising of all positions within the proved bound.
//!
//! No solution is shorter than `floor`, so any that is that long is optimal, and the order among
//! positions that could lead to one is free: most boxes packed, then fewest steps left in the relaxed
//! level. When none is left, the floor rises.

use std::collections::{BTreeMap, BinaryHeap};

use super::Options;
use super::packing::Packing;
use super::potential::{DEAD, Potential, roots};
use super::relaxation::{HOPELESS, Relaxation};
use crate::grid::{Bitboard, Cell, Direction};
use crate::puzzles::sokoban::solver::board::{Board, Position, Push, Router, Sense, WALL};
use crate::puzzles::sokoban::solver::deadlocks::{Detector, Lessons, boxes_to_push};
use crate::puzzles::sokoban::solver::matching::{Distances, Matcher};
use crate::puzzles::sokoban::solver::tables::Table;
use crate::search::{Account, Budget, Limit, Meter};

const ROOT: u32 = u32::MAX;

/// A move from a position that has been expanded. It is made only when its turn comes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// Higher goes first.
    promise: u32,
    parent: u32,
    pushes: u32,
    from: Cell,
    to: Cell,
    player: Cell,
}

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    pushes: u32,
}

pub(super) enum Progress {
    Solved(Vec<Push>),
    Exhausted,
    Paused,
}

pub(super) struct Search<'a, const N: usize> {
    board: &'a Board<N>,
    potential: &'a Potential<'a, N>,
    options: Options,
    distances: Distances<'a>,
    matcher: Matcher<N>,
    relaxation: Relaxation<'a, N>,
    packing: Packing<'a, N>,
    pub(super) floor: u32,
    due: BinaryHeap<Candidate>,
    /// By their bound, those above the floor.
    later: BTreeMap<u32, Vec<Candidate>>,
    nodes: Table<Position<N>, Node>,
    turns: u64,

    budget: &'a Budget,
    memory: Account<'a>,
}

impl<'a, const N: usize> Search<'a, N> {
    pub(super) fn new(
        [potential, opposite]: [&'a Potential<'a, N>; 2],
        lessons: &'a Lessons<N>,
        options: Options,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let (board, sense) = (potential.board, potential.sense);
        let distances = Distances::new(board, sense, &board.targets(sense), budget)?;
        let detector = Detector::new(board, sense, options.tests, lessons, budget);
        let mut search = Self {
            board,
            potential,
            options,
            matcher: Matcher::new(&distances),
            distances,
            relaxation: Relaxation::new(potential, detector, options.pi_corrals, budget)?,
            packing: Packing::new(opposite),
            floor: 0,
            due: BinaryHeap::new(),
            later: BTreeMap::new(),
            nodes: Table::new(),
            turns: 0,

            budget,
            memory: budget.account(),
        };
        if let Some(bound) = search
            .matcher
            .load(&search.distances, &board.targets(sense.reversed()))
        {
            search.floor = bound;
            for player in roots(board, sense).iter().filter_map(Bitboard::first) {
                search.offer(
                    Candidate {
                        promise: 0,
                        parent: ROOT,
                        pushes: 0,
                        from: WALL,
                        to: WALL,
                        player,
                    },
                    bound,
                )?;
            }
        }
        Ok(search)
    }

    /// The work so far, in units that repeat exactly.
    pub(super) fn effort(&self) -> u64 {
        2 * self.turns
            + self.relaxation.effort
            + self.relaxation.detector.effort() / 4
            + self.packing.effort / 4
    }

    /// Takes in a bound that has been proved, here or elsewhere.
    pub(super) fn raise(&mut self, floor: u32) -> Result<(), Limit> {
        self.floor = self.floor.max(floor);
        while let Some(entry) = self
            .later
            .first_entry()
            .filter(|entry| *entry.key() <= self.floor)
        {
            let candidates = entry.remove();
            for chunk in candidates.chunks(1 << 16) {
                self.budget.check()?;
                chunk
                    .iter()
                    .try_for_each(|&candidate| self.offer(candidate, 0))?;
            }
            self.memory
                .give_back(candidates.capacity() * size_of::<Candidate>());
        }
        Ok(())
    }

    fn offer(&mut self, candidate: Candidate, bound: u32) -> Result<(), Limit> {
        if bound > self.floor {
            // Every push changes the colour of one box's square, so all solutions share a parity.
            let bound = bound + (bound - self.floor) % 2;
            return self
                .memory
                .push(self.later.entry(bound).or_default(), candidate);
        }
        if self.due.len() == self.due.capacity() {
            let more = self.due.len() / 2 + 64;
            self.memory.take(more * size_of::<Candidate>())?;
            self.due.reserve_exact(more);
        }
        self.due.push(candidate);
        Ok(())
    }

    /// Works for about `effort`.
    pub(super) fn advance(&mut self, effort: u64) -> Result<Progress, Limit> {
        let (mut meter, until) = (self.budget.meter(), self.effort() + effort);
        while self.effort() < until {
            match (self.due.pop(), self.later.first_key_value()) {
                (Some(candidate), _) => {
                    if let Some(last) = self.consider(candidate, until, &mut meter)? {
                        return Ok(Progress::Solved(self.pushes(last)));
                    }
                }
                (None, Some((&bound, _))) => self.raise(bound)?,
                (None, None) => return Ok(Progress::Exhausted),
            }
        }
        Ok(Progress::Paused)
    }

    fn boxes_of(&self, candidate: &Candidate) -> Bitboard<N> {
        match self.nodes.entries.get(candidate.parent as usize) {
            Some((parent, _)) => parent.boxes.without(candidate.from).with(candidate.to),
            None => self.board.targets(self.potential.sense.reversed()),
        }
    }

    /// Drops, defers or expands a candidate. Returns it if it is a solution.
    fn consider(
        &mut self,
        candidate: Candidate,
        until: u64,
        meter: &mut Meter,
    ) -> Result<Option<Candidate>, Limit> {
        let (board, sense) = (self.board, self.potential.sense);
        let Candidate {
            parent,
            pushes,
            player,
            ..
        } = candidate;
        self.turns += 1;
        let boxes = self.boxes_of(&candidate);
        let reach = board.reach(&boxes, player);
        if parent != ROOT
            && boxes == board.targets(sense)
            && (sense == Sense::Push || reach.contains(board.player))
        {
            return Ok(Some(candidate));
        }
        let unseen = Node {
            parent,
            pushes: u32::MAX,
        };
        let number = self.nodes.number(
            Position::new(boxes, &reach),
            unseen,
            &mut self.memory,
            self.budget,
        )?;
        let Some(bound) = self
            .potential
            .bound(&boxes, player)
            .filter(|_| pushes < self.nodes.entries[number].1.pushes)
        else {
            return Ok(None);
        };
        if parent != ROOT
            && self
                .relaxation
                .detector
                .is_dead(&boxes, &reach, candidate.to)?
        {
            self.nodes.entries[number].1.pushes = 0;
            return Ok(None);
        }
        let bound = pushes as i32 + bound;
        let Ok(allowance) = u32::try_from(self.floor as i32 - bound) else {
            return self.offer(candidate, bound as u32).map(|()| None);
        };
        let mut guide = (0, None);
        if self.options.relaxation && allowance < HOPELESS.into() {
            let until = self.relaxation.effort + until.saturating_sub(self.effort()).max(1000);
            match self
                .relaxation
                .judge(&boxes, &reach, allowance as u8, until, meter)?
            {
                Some(known) if u32::from(known.least) <= allowance => {
                    guide = (known.steps, Some(known.first))
                }
                Some(known) => {
                    return self
                        .offer(candidate, (bound + i32::from(known.least)) as u32)
                        .map(|()| None);
                }
                None => return self.offer(candidate, 0).map(|()| None),
            }
        }
        meter.expand()?;
        self.nodes.entries[number].1 = Node { parent, pushes };
        self.expand(number, &reach, bound, guide, meter)
            .map(|()| None)
    }

    /// `bound` is the length of a solution that wastes nothing from here on.
    fn expand(
        &mut self,
        number: usize,
        reach: &Bitboard<N>,
        bound: i32,
        (steps, advice): (u16, Option<(Cell, Direction)>),
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let (board, potential, sense) = (self.board, self.potential, self.potential.sense);
        let (Position { boxes, .. }, Node { pushes, .. }) = self.nodes.entries[number];
        if self.matcher.load(&self.distances, &boxes).is_none() {
            return Ok(());
        }
        let targets = board.targets(sense);
        let worth = if self.options.pi_corrals && sense == Sense::Push {
            boxes_to_push(board, &boxes, reach)
        } else {
            boxes
        };
        let movable = board.movable(sense, &boxes, reach);
        let packed = self.packed(&boxes)?;

        let mut moves = Vec::new();
        for from in movable
            .iter()
            .fold(Bitboard::EMPTY, |all, some| all | *some)
            & worth
        {
            moves.clear();
            for direction in Direction::ALL
                .into_iter()
                .filter(|way| movable[way.index()].contains(from))
            {
                let steps = if advice == Some((from, direction)) {
                    steps.saturating_sub(1)
                } else {
                    steps.saturating_add(1)
                };
                moves.push((
                    board.step(from, direction),
                    potential.handle(direction),
                    1,
                    potential.waste(from, direction),
                    steps,
                ));
            }
            // Shortcuts: all the way to a target.
            if self.options.dive {
                let height = potential.height(from, moves[0].1);
                potential.slide(&boxes, reach, from, |to, side| {
                    let length = height - potential.height(to, side);
                    moves.extend((length > 1).then_some((to, side, length as u32, 0, steps)));
                    false
                });
            }
            let mut lifted = false;
            for &(to, side, length, waste, steps) in &moves {
                let (after, player) = (boxes.without(from).with(to), board.step(to, side));
                if waste > DEAD / 2 || self.relaxation.detector.is_plainly_dead(&after, player, to)
                {
                    continue;
                }
                let now_packed = if targets.contains(from) || targets.contains(to) {
                    self.packed(&after)?
                } else {
                    packed
                };
                if length > 1 && now_packed <= packed {
                    continue;
                }
                if !std::mem::replace(&mut lifted, true) {
                    self.matcher.lift(&self.distances, from);
                }
                let Some(left) = self.matcher.bound_at(&self.distances, to) else {
                    continue;
                };
                meter.generate(1);
                let promise = u32::from(now_packed) << 24
                    | (1023 - u32::from(steps).min(1023)) << 14
                    | (16383 - left.min(16383));
                let candidate = Candidate {
                    promise,
                    parent: number as u32,
                    pushes: pushes + length,
                    from,
                    to,
                    player,
                };
                self.offer(
                    candidate,
                    (candidate.pushes + left).max((bound + waste).max(0) as u32),
                )?;
            }
        }
        Ok(())
    }

    fn packed(&mut self, boxes: &Bitboard<N>) -> Result<u8, Limit> {
        if self.options.dive {
            self.packing.packed(boxes, &mut self.memory, self.budget)
        } else {
            Ok(0)
        }
    }

    fn pushes(&self, last: Candidate) -> Vec<Push> {
        let (board, node) = (self.board, |number: u32| {
            self.nodes.entries.get(number as usize)
        });
        let mut positions = vec![Position {
            boxes: self.boxes_of(&last),
            player: last.player,
        }];
        positions.extend(
            std::iter::successors(node(last.parent), |(_, found)| node(found.parent))
                .map(|found| found.0),
        );
        if self.potential.sense == Sense::Push {
            positions.reverse();
        }
        let mut router = Router::new(board);
        let legs = positions.windows(2).map(|pair| {
            let [before, after] = [0, 1].map(|at| board.reach(&pair[at].boxes, pair[at].player));
            let ends = (pair[0].boxes - pair[1].boxes)
                .first()
                .zip((pair[1].boxes - pair[0].boxes).first());
            ends.and_then(|ends| router.pushes(&pair[0].boxes, &before, ends, &after))
                .expect("a move that was made")
        });
        legs.flatten().collect()
    }
}
