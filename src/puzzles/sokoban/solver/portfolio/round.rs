//! One attempt at a level: a series of searches, each of which builds on those before it.
//!
//! | Step | Its searches |
//! |---|---|
//! | Scout | Take one end of the level apart, or find an order in which to fill the goals |
//! | Follow | Fill the goals in that order |
//! | Close | Push and pull by turns, each toward where the other stopped. This is retargeting (Politowski and Pohl, 1984) |
//! | Repair | When the gap stops shrinking, take back some moves and close again, as in large neighbourhood search (Shaw, 1998) |

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::cell_penalties::CellPenalties;
use super::fess::{Aim, FeatureOrder, Fess, Sinks, StagePlan, Supply};
use super::lines::Lines;
use super::orders;
use super::phase::{Engine, Phase};
use super::width::{Settings, WidthSearch};
use super::worker::{End, Origin, Worker};
use crate::bitboard::Bitboard;
use crate::puzzles::sokoban::solver::board::{PlayMode, Position};
use crate::search::{Limit, Work};

/// How a strategy's rounds go.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outline {
    pub(super) scout: Scout,
    /// The work that a search of the first round may do without progress, on a board of middling size.
    pub(super) patience: Work,
    /// The most searches that try to close the gap, between two repairs.
    pub(super) closings: u32,
    /// The share of them that go by single pushes or pulls.
    pub(super) by_single_steps: f64,
    /// The repairs in a row that may fail to make the gap smaller than ever.
    pub(super) repairs: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Scout {
    /// The round begins by closing.
    None,
    /// A search in this mode for an open position.
    Open(PlayMode),
    /// A search by pulls whose boxes vanish, and one by pushes that follows its line backward. Rounds
    /// take from each list in rotation.
    Unpack {
        supplies: &'static [Supply],
        orders: &'static [FeatureOrder],
        followers: &'static [FeatureOrder],
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Step {
    Scout,
    Follow,
    /// So many have gone before since the last repair.
    Close(u32),
}

/// The smallest of some gaps, and how many have come since.
#[derive(Clone, Copy, Debug)]
struct Record {
    gap: u32,
    age: u32,
}

impl Record {
    const NONE: Self = Self {
        gap: u32::MAX,
        age: 0,
    };

    fn note(&mut self, gap: u32) {
        self.age += 1;
        if gap < self.gap {
            *self = Self { gap, age: 0 };
        }
    }
}

pub(super) struct Round<'a, const N: usize> {
    outline: Outline,
    /// Its place among its strategy's rounds.
    number: usize,
    patience: Work,
    random: ChaCha8Rng,
    step: Step,
    mode: PlayMode,
    phase: Option<Phase<'a, N>>,
    /// What an unpacking scout found. Its early stages hold only some of the boxes.
    packing_plan: Vec<Bitboard<N>>,
    lines: Lines<N>,
    penalties: CellPenalties,
    /// Of the gaps after each search since the last repair.
    closing: Record,
    /// Of the gaps before each repair.
    repairing: Record,
    /// The lines that the next repair starts from, with their gap.
    accepted: Option<(u32, Lines<N>)>,
    /// If there is one, boxes outside this area are taken for walls.
    focus: Option<Bitboard<N>>,
}

impl<'a, const N: usize> Round<'a, N> {
    pub(super) fn new(
        outline: Outline,
        number: usize,
        patience: Work,
        mut random: ChaCha8Rng,
    ) -> Self {
        let (step, mode) = match outline.scout {
            Scout::None => (Step::Close(0), any_mode(&mut random)),
            Scout::Open(mode) => (Step::Scout, mode),
            Scout::Unpack { .. } => (Step::Scout, PlayMode::Pull),
        };
        Self {
            outline,
            number,
            patience,
            random,
            step,
            mode,
            phase: None,
            packing_plan: Vec::new(),
            lines: Lines::default(),
            penalties: CellPenalties::default(),
            closing: Record::NONE,
            repairing: Record::NONE,
            accepted: None,
            focus: None,
        }
    }

    /// The smallest gap that it has left so far.
    pub(super) fn least_gap(&self) -> u32 {
        self.repairing.gap.min(self.closing.gap)
    }

    /// Does a little more. `false` once the round has failed.
    pub(super) fn advance(&mut self, worker: &mut Worker<'a, N>) -> Result<bool, End<N>> {
        if let Some(phase) = &mut self.phase {
            if phase.advance(worker)? {
                return Ok(true);
            }
            let line = phase.best_line();
            self.phase = None;
            if !self.take_in(worker, &line)? {
                return Ok(false);
            }
        }
        self.phase = Some(self.next_phase(worker)?);
        Ok(true)
    }

    /// Builds on the best line of the search that has just ended, and moves to the next step.
    /// `false` if there is none.
    fn take_in(
        &mut self,
        worker: &mut Worker<'a, N>,
        line: &[Position<N>],
    ) -> Result<bool, End<N>> {
        let (mode, step, tuning) = (self.mode, self.step, &worker.shared.tuning);
        self.mode = mode.reversed();
        self.step = match (step, self.outline.scout) {
            (Step::Scout, Scout::Unpack { .. }) => Step::Follow,
            (Step::Scout | Step::Follow, _) => Step::Close(0),
            (Step::Close(before), _) => Step::Close(before + 1),
        };
        if self.step == Step::Follow {
            self.packing_plan = line.iter().rev().map(|position| position.boxes).collect();
            return Ok(true);
        }
        self.lines.extend(mode, line);
        if step == Step::Scout {
            return Ok(true);
        }
        let gap = self.lines.gap_size(worker)?;
        self.closing.note(gap);
        if self.random.random_bool(tuning.decay) {
            self.penalties.decay();
        }
        if tuning.has_penalty {
            self.penalties.raise(&self.lines.gap(worker.shared.board));
        }
        if self.closing.age < tuning.stalls && self.step != Step::Close(self.outline.closings) {
            return Ok(true);
        }
        self.repairing.note(gap);
        if self.repairing.age >= self.outline.repairs {
            return Ok(false);
        }
        self.repair(worker, gap).map(|()| true)
    }

    /// Takes back moves of the lines, whose gap is `gap`, or of earlier lines that were better.
    fn repair(&mut self, worker: &mut Worker<'a, N>, gap: u32) -> Result<(), End<N>> {
        let (board, random) = (worker.shared.board, &mut self.random);
        let tuning = &worker.shared.tuning;
        let slack = random.random_range(0..=tuning.slack);
        match &self.accepted {
            Some((least, lines)) if gap.saturating_sub(slack) > *least => {
                self.lines.clone_from(lines)
            }
            _ => self.accepted = Some((gap, self.lines.clone())),
        }
        (self.step, self.mode) = (Step::Close(0), any_mode(random));
        (self.closing, self.focus) = (Record::NONE, None);
        let wrong = self.lines.gap(board);
        let centre = wrong.into_iter().choose(random);
        let Some(centre) = centre.filter(|_| random.random_bool(tuning.local_repairs)) else {
            self.lines.cut_back(random);
            return Ok(());
        };
        // Repairs that keep failing reach farther.
        let radius = random.random_range(2..=tuning.repair_radius + self.repairing.age / 4);
        let area = board.widened(Bitboard::of(centre), radius);
        self.lines.take_back(worker, &area, random)?;
        if random.random_bool(tuning.focused_repairs) {
            let changed = wrong ^ self.lines.gap(board);
            self.focus = Some(board.widened(area | changed, tuning.focus_margin));
        }
        Ok(())
    }

    fn next_phase(&mut self, worker: &mut Worker<'a, N>) -> Result<Phase<'a, N>, Limit> {
        let (board, budget, number) = (worker.shared.board, worker.shared.budget, self.number);
        let (mode, roots, random) = (self.mode, self.roots(worker), &mut self.random);
        let tuning = &worker.shared.tuning;
        let is_closing = matches!(self.step, Step::Close(_));
        let is_cut = is_closing && random.random_bool(tuning.relevance_cuts);
        let origin = Origin {
            mode,
            roots: &roots,
            fixed: self.lines.end(board, mode) - self.focus.unwrap_or(board.floor),
            relevance: is_cut.then(|| random.random_range(2..=4)),
            penalties: &self.penalties,
            seed: random.random(),
        };
        let planned = |stages| StagePlan::new(board, mode, stages, budget).map(Aim::StagePlan);
        let (order, aim) = match (self.step, self.outline.scout) {
            (
                Step::Scout,
                Scout::Unpack {
                    supplies, orders, ..
                },
            ) => {
                let supply = supplies[number % supplies.len()];
                let sinks = Sinks::new(board, worker.remoteness()?, supply, budget)?;
                (orders[number % orders.len()], Aim::Sinks(sinks))
            }
            (Step::Follow, Scout::Unpack { followers, .. }) => {
                let plan = std::mem::take(&mut self.packing_plan);
                (followers[number % followers.len()], planned(plan)?)
            }
            (Step::Scout, _) => {
                let order = orders::OPENING.choose(random).expect("there are some");
                (*order, Aim::Features)
            }
            _ if random.random_bool(self.outline.by_single_steps) => {
                let target = self.lines.end(board, mode.reversed());
                let settings =
                    Settings::random(random, tuning, self.patience > tuning.long_patience);
                let search = WidthSearch::new(worker, origin, settings, target)?;
                return Ok(Phase::new(Engine::Width(Box::new(search)), self.patience));
            }
            _ => (
                orders::closing(random, tuning.greedy_closings),
                planned(self.lines.stages(mode.reversed()))?,
            ),
        };
        worker.charge(Work::ticks(board.cells() + 500));
        let search = Fess::new(worker, origin, order, aim)?;
        let patience = self.patience.scaled(match self.step {
            Step::Scout => tuning.scout_patience,
            Step::Follow => tuning.follower_patience,
            Step::Close(_) => tuning.closing_patience,
        });
        Ok(Phase::new(Engine::Fess(Box::new(search)), patience))
    }

    fn roots(&self, worker: &Worker<'a, N>) -> Vec<Position<N>> {
        let mut roots = Vec::from_iter(self.lines.restart_points(self.mode));
        if self.focus.is_some() && !roots.is_empty() {
            roots.truncate(1);
            return roots;
        }
        let first = worker.shared.roots(self.mode).iter();
        let more = Vec::from_iter(first.filter(|root| !roots.contains(root)));
        roots.extend(more);
        roots
    }
}

fn any_mode(random: &mut impl Rng) -> PlayMode {
    PlayMode::BOTH[random.random_range(0..2)]
}
