//! Labels the states of one level, by a bidirectional search whose backward half they share.
//!
//! A state that the table lacks is searched forward until it meets the table. Each step adds a
//! layer to whichever side is cheaper, and the table's cost is divided among all the states that
//! wait. So one state gets an ordinary search from both ends, and many get a whole table.
//!
//! The forward search leaves out what a lower bound puts beyond its horizon. If no solution lies
//! within that, it begins again with a wider one, as in iterative deepening (Korf, 1985).
//!
//! Such a search shows that a state is dead only by running out of states. So once the table's
//! layers grow dear, the solver is asked first, whose deadlock tests mostly tell at once.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::Label;
use super::forward::ForwardSearch;
use super::layers::Wave;
use super::move_bound::MoveBound;
use super::proofs::Proofs;
use super::room::{FloorPlan, Room};
use super::table::DistanceTable;
use crate::bitboard::{Bitboard, Cell, Direction};
use crate::family::{Cancel, Distance, LabelOptions, SearchLimits};
use crate::search::{Budget, Limit};

/// The work, in waves times the words of a bitboard, that is spent on a table before any state is
/// asked about. It is ample for any Boxoban level, and is lost on a level too large for a table.
const WORK_IN_ADVANCE: u64 = 2_000_000;
/// None is spent where the boxes can stand in more ways than this, as it would surely be lost.
const PLACEMENTS_IN_ADVANCE: f64 = 500_000.0;
/// The states on solutions are forgotten once their boxes take this much memory.
const SOLUTION_BYTES: usize = 1 << 20;
/// The waves of a table's layer that cost about as much as a proof by the solver.
const WAVES_PER_PROOF: usize = 64;
/// The moves by which a horizon widens at first. A smaller step repeats more work, and a larger one
/// searches further past the solution. It doubles whenever the work fails to.
const HORIZON_STEP: u32 = 3;

/// The player and the boxes on a [`FloorPlan`]. There are as many boxes as goals.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct State<'a> {
    pub(super) player: Cell,
    pub(super) boxes: &'a [Cell],
}

/// What is to be found out about each state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    /// A state that is neither dead nor solved is labelled [`Distance::Alive`].
    IsDead,
    /// So may be one that is at least so many moves from the end.
    DistanceBelow(u32),
}

/// What the labelling of one level is to do, and may use.
#[derive(Clone, Debug)]
pub(super) struct Limits {
    pub(super) question: Question,
    /// For each distinct state that needs a search, as are the nodes of `search`.
    pub(super) time: Option<Duration>,
    /// Half of its memory is for the table, and half for the search from one state.
    pub(super) search: SearchLimits,
}

impl Limits {
    /// The limits of one of `jobs`, for a call that begins now.
    pub(super) fn new(options: &LabelOptions, jobs: usize, cancel: &Cancel) -> Self {
        Self {
            question: match options.dead_only {
                true => Question::IsDead,
                false => Question::DistanceBelow(u32::MAX),
            },
            time: options.time_limit,
            search: options.limits(jobs, cancel),
        }
    }

    /// The time and nodes of so many states together, with half of the memory.
    fn share(&self, states: usize) -> SearchLimits {
        let states = states.try_into().unwrap_or(u32::MAX);
        SearchLimits {
            nodes: (self.search.nodes).map(|nodes| nodes.saturating_mul(states.into())),
            memory: self.search.memory / 2,
            ..(self.search).within(self.time.map(|time| time.saturating_mul(states)))
        }
    }
}

/// A level's table, on bitboards of whatever size. The only error is [`Limit::Interrupted`].
pub(super) trait Labeller: Send + Sync {
    /// Grows the table as far as is cheap.
    fn prepare(&mut self, limits: &Limits) -> Result<(), Limit>;

    /// Whether every label is now a look-up.
    fn is_complete(&self) -> bool;

    /// The memory that the table holds.
    fn bytes(&self) -> usize;

    /// The labels in order. `done` is told of each further number of states that have theirs.
    fn label(
        &mut self,
        states: &[State],
        limits: &Limits,
        done: &dyn Fn(usize),
    ) -> Result<Vec<Label>, Limit>;
}

/// A labeller on the smallest bitboards that hold `plan`.
pub(super) fn labeller(plan: &FloorPlan) -> Box<dyn Labeller> {
    macro_rules! try_words {
        ($($words:literal)*) => {$(
            if Bitboard::<$words>::holds(plan.width * plan.height, plan.width) {
                return Box::new(Bidirectional::<$words>::new(plan));
            }
        )*};
    }
    try_words!(1 2 4 32);
    Box::new(Bidirectional::<1024>::new(plan))
}

struct Bidirectional<const N: usize> {
    room: Room<N>,
    table: DistanceTable<N>,
    proofs: Proofs<N>,
    bound: Option<MoveBound>,
    /// States beyond the table that lie on a shortest solution of a state that was searched: by the
    /// boxes, the player's cells at each distance. Every best move from one leads to another, or
    /// into the table.
    on_solutions: FxHashMap<Bitboard<N>, Vec<(Bitboard<N>, u32)>>,
    /// The earlier searches for a distance. They foretell more, so they too count in the table's favour.
    past_searches: usize,
}

/// The table's side of one call.
struct SharedWork {
    /// The time and nodes of all the waiting states together.
    budget: Budget,
    /// How many states a layer of the table would serve. Zero once it has reached a limit.
    demand: usize,
}

impl<const N: usize> Bidirectional<N> {
    fn new(plan: &FloorPlan) -> Self {
        let room = Room::new(plan);
        Self {
            table: DistanceTable::new(&room),
            room,
            proofs: Proofs::new(plan),
            bound: MoveBound::new(plan),
            on_solutions: FxHashMap::default(),
            past_searches: 0,
        }
    }

    /// The distance of a state, if it is known.
    #[inline]
    fn distance(&self, boxes: &Bitboard<N>, player: Cell) -> Option<u32> {
        self.table.layers.depth_of(boxes, player).or_else(|| {
            let mut waves = self.on_solutions.get(boxes)?.iter();
            waves.find_map(|&(players, moves)| players.contains(player).then_some(moves))
        })
    }

    /// The label of a state that needs no search.
    #[inline]
    fn look_up(&self, boxes: Bitboard<N>, player: Cell) -> Option<Label> {
        let Some(moves) = self.distance(&boxes, player) else {
            let is_dead = self.table.is_complete() || self.room.is_deadlocked(boxes);
            return is_dead.then_some(Label::DEAD);
        };
        let distance_after = |way| {
            let (boxes, player) = self.room.after(boxes, player, way)?;
            self.distance(&boxes, player)
        };
        Some(Label {
            distance: Distance::Moves(moves),
            best: Direction::ALL.map(|way| distance_after(way).is_some_and(|next| next < moves)),
        })
    }

    /// Labels a state that the table lacks.
    ///
    /// While the two sides have not met, the state is farther from the end than their depths
    /// together. Each step deepens one side by one move, so at the first meeting the depths add up
    /// to the distance, and every shortest solution passes through the meeting. That holds as long
    /// as the depths together are within the horizon, since no state of such a solution is pruned.
    fn search(
        &mut self,
        boxes: Bitboard<N>,
        player: Cell,
        shared: &mut SharedWork,
        limits: &Limits,
    ) -> Result<Label, Limit> {
        let mut own = limits.share(1);
        let (mut is_alive, budget) = (false, own.budget());
        let goals = self.room.goals;
        let bound = self.bound.as_mut().map(|it| it.place(boxes, goals));
        // The state is at least this far from the end.
        let mut least = (bound.map_or(0, |it| it.moves(player))).max(self.table.depth() + 1);
        let (mut step, mut earlier_waves) = (HORIZON_STEP, 0);
        let horizon = limits.question.horizon(least, step);
        let mut forward = ForwardSearch::new(&self.room, boxes, player, horizon, budget.account())?;
        // Time spent on the table is not this state's alone, so only the rest uses this up.
        let mut time_left = limits.time.unwrap_or(Duration::MAX);
        loop {
            let depth = forward.depth() + self.table.depth();
            let meeting = match depth < least {
                true => Vec::new(),
                false => forward.meeting(&self.table),
            };
            if !meeting.is_empty() {
                if self.on_solutions.len() * size_of::<Bitboard<N>>() > SOLUTION_BYTES {
                    self.on_solutions.clear();
                }
                forward.trace_back(meeting, |Wave { boxes, players }, moves| {
                    let waves = self.on_solutions.entry(boxes).or_default();
                    let new = waves.iter().fold(players, |new, (known, _)| new - *known);
                    waves.extend((!new.is_empty()).then_some((new, moves + self.table.depth())));
                });
                return Ok((self.look_up(boxes, player)).expect("the state is on its solution"));
            }
            let has_run_dry = forward.frontier_len() == 0;
            if has_run_dry && !forward.has_pruned() || self.table.is_complete() {
                return Ok(Label::DEAD);
            }
            shared.budget.check()?;
            least = match has_run_dry {
                true => least.max(forward.horizon() + 1),
                false => least.max(depth + 1),
            };
            let is_settled = limits.question.is_settled_from(least);
            if is_alive && is_settled {
                return Ok(Label::ALIVE);
            }
            let is_past_horizon = least > forward.horizon();
            if is_past_horizon && !is_settled {
                let waves = forward.waves();
                if forward.has_pruned() && waves < 2 * std::mem::replace(&mut earlier_waves, waves)
                {
                    step = step.saturating_mul(2);
                }
                forward.widen(limits.question.horizon(least, step));
                continue;
            }
            let is_dear =
                |waves: usize| self.table.frontier_len() > waves.saturating_mul(shared.demand);
            let wants_proof = !is_alive
                && (is_past_horizon
                    || is_dear(WAVES_PER_PROOF)
                    || self.proofs.recall(boxes, player).is_some());
            if !wants_proof && !is_dear(forward.frontier_len()) {
                match self.table.grow(&self.room, &shared.budget) {
                    Err(Limit::Memory | Limit::Nodes) => shared.demand = 0,
                    grown => grown?,
                }
                continue;
            }
            let started = Instant::now();
            let time = time_left.min(shared.budget.time_left().unwrap_or(Duration::MAX));
            own.deadline = started.checked_add(time);
            if wants_proof {
                is_alive = !self.proofs.is_dead(&self.room, boxes, player, &own)?;
                if !is_alive {
                    return Ok(Label::DEAD);
                }
            } else {
                let layer = own.budget();
                forward.grow(self.bound.as_mut(), &layer)?;
                own.nodes = own.nodes.map(|nodes| nodes - layer.usage().expanded);
            }
            time_left = time_left.saturating_sub(started.elapsed());
        }
    }
}

impl Question {
    /// Whether it is answered for a live state that is at least `least` moves from the end.
    fn is_settled_from(self, least: u32) -> bool {
        match self {
            Self::IsDead => true,
            Self::DistanceBelow(cap) => least >= cap,
        }
    }

    /// The horizon for a state that is at least `least` moves from the end. Unless the question sets
    /// one, it takes in the next `step` distances.
    fn horizon(self, least: u32, step: u32) -> u32 {
        match self {
            Self::IsDead => u32::MAX - 1,
            Self::DistanceBelow(u32::MAX) => least.saturating_add(step - 1).min(u32::MAX - 1),
            Self::DistanceBelow(cap) => cap.saturating_sub(1),
        }
    }

    /// `label` with no more than was asked, so that it does not depend on how it was found.
    fn trim(self, label: Label) -> Label {
        match (self, label.distance) {
            (Self::IsDead, Distance::Moves(1..)) => Label::ALIVE,
            _ => label,
        }
    }
}

impl<const N: usize> Labeller for Bidirectional<N> {
    fn prepare(&mut self, limits: &Limits) -> Result<(), Limit> {
        if self.room.placements() > PLACEMENTS_IN_ADVANCE {
            return Ok(());
        }
        let budget = (limits.share(1).budget()).with_node_limit(WORK_IN_ADVANCE / N as u64);
        while !self.table.is_complete() {
            match self.table.grow(&self.room, &budget) {
                Ok(()) => {}
                Err(Limit::Interrupted) => return Err(Limit::Interrupted),
                Err(_) => break,
            }
        }
        Ok(())
    }

    fn is_complete(&self) -> bool {
        self.table.is_complete()
    }

    fn bytes(&self) -> usize {
        self.table.layers.bytes() + self.bound.as_ref().map_or(0, MoveBound::bytes)
    }

    fn label(
        &mut self,
        states: &[State],
        limits: &Limits,
        done: &dyn Fn(usize),
    ) -> Result<Vec<Label>, Limit> {
        let boxes_of = |state: &State| Bitboard::<N>::from_iter(state.boxes.iter().copied());
        let mut labels = vec![Label::UNDECIDED; states.len()];
        // Each state that needs a search, by its first position, and then its own position.
        let mut waiting = Vec::new();
        let mut first_positions = FxHashMap::default();
        for (at, state) in states.iter().enumerate() {
            match self.look_up(boxes_of(state), state.player) {
                Some(label) => labels[at] = limits.question.trim(label),
                None => waiting.push((*first_positions.entry(state).or_insert(at), at)),
            }
        }
        done(states.len() - waiting.len());

        let mut shared = SharedWork {
            budget: limits.share(first_positions.len()).budget(),
            demand: first_positions.len() + self.past_searches,
        };
        waiting.sort_unstable();
        for copies in waiting.chunk_by(|a, b| a.0 == b.0) {
            let state = &states[copies[0].0];
            let (boxes, player) = (boxes_of(state), state.player);
            let found = self.look_up(boxes, player).map(Ok).unwrap_or_else(|| {
                let found = self.search(boxes, player, &mut shared, limits);
                let was_proof = limits.question == Question::IsDead || found == Ok(Label::DEAD);
                self.past_searches += usize::from(!was_proof);
                found
            });
            let label = match found {
                Err(Limit::Interrupted) => return Err(Limit::Interrupted),
                found => limits.question.trim(found.unwrap_or(Label::UNDECIDED)),
            };
            copies.iter().for_each(|&(_, at)| labels[at] = label);
            shared.demand = shared.demand.saturating_sub(1);
            done(copies.len());
        }
        Ok(labels)
    }
}
