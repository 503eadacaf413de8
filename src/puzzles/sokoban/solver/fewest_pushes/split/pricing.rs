//! Solves the two halves of one cut at one set of prices after another.
//!
//! While the [model](super::model) promises a higher bound, it chooses the prices. After that they are
//! drawn at random near the best ones, which gives the [stitch](super::stitch) other solutions to try.

use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::super::SharedTables;
use super::cut::{Cut, LEAST_SETUP};
use super::half::Half;
use super::model::Model;
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::search::{Account, Limit, Work};

/// A price moves no farther than the bound is meant to rise, and this much more. Far from the prices
/// that have been tried, the model is too hopeful.
const LEAST_RANGE: i32 = 3;
/// The model holds a cost for each box, entrance and trial. Where one trial would bring more than the
/// first of these, or all more than the second, the prices stay as they are.
const MAX_COSTS: [usize; 2] = [1 << 13, 1 << 16];
/// Halves that cannot fit together get this much less work from the stitch.
const UNFIT_DIVISOR: u64 = 8;

/// The two halves at one set of prices.
#[derive(Clone)]
pub(super) struct Trial<'a, const N: usize> {
    prices: Vec<i32>,
    /// By mode.
    pub(super) halves: [Arc<Half<'a, N>>; 2],
    /// What has been spent on them.
    work: Work,
}

impl<'a, const N: usize> Trial<'a, N> {
    fn new(tables: &SharedTables<'a, N>, cut: &Cut<'a, N>, prices: Vec<i32>, salt: u16) -> Self {
        let half = |mode| Half::new(cut.potential(mode, &prices), salt, tables.budget);
        Self {
            halves: PlayMode::BOTH.map(half),
            prices,
            work: Work::ZERO,
        }
    }

    /// No solution of the level has fewer pushes.
    pub(super) fn bound(&self) -> i32 {
        let [forward, backward] = self.halves.each_ref().map(|half| half.cost());
        forward.zip(backward).map_or(0, |costs| costs.0 + costs.1)
    }
}

pub(super) struct Pricing<'a, const N: usize> {
    cut: Cut<'a, N>,
    model: Model,
    /// For the model's pieces.
    memory: Account<'a>,
    /// The halves that are being searched, the forward one first.
    pub(super) trial: Trial<'a, N>,
    /// The mode of the one in hand; `None` once there is no more to try.
    mode: Option<PlayMode>,
    /// Of the trials that have ended, the one with the highest bound.
    best: Option<Trial<'a, N>>,
    /// By how much the next prices are meant to raise the bound.
    step: i32,
    /// The work after which a forward half is put off, so that the backward half can
    /// move the prices first. `None` once it is to be solved whatever it takes.
    patience: Option<Work>,
    has_solved_forward: bool,
    /// The trials that the model still has room for.
    trials_left: usize,
    /// The work that has gone to the random trials and their stitches.
    wandered: Work,
    random: ChaCha8Rng,
    /// The stitches that wait for a thread, each with its mode and the work that it may take.
    pub(super) stitches: Vec<(Trial<'a, N>, PlayMode, Work)>,
}

impl<'a, const N: usize> Pricing<'a, N> {
    pub(super) fn new(tables: &SharedTables<'a, N>, cut: Cut<'a, N>) -> Self {
        let costs = (cut.entrances.len() * tables.board().boxes.len()).max(1);
        Self {
            trial: Trial::new(tables, &cut, cut.first_prices(), 0),
            cut,
            model: Model::default(),
            memory: tables.budget.account(),
            mode: Some(PlayMode::Push),
            best: None,
            step: 2,
            patience: Some(tables.tuning.forward_patience),
            has_solved_forward: false,
            trials_left: if costs <= MAX_COSTS[0] {
                MAX_COSTS[1] / costs
            } else {
                0
            },
            wandered: Work::ZERO,
            random: ChaCha8Rng::seed_from_u64(tables.seed),
            stitches: Vec::new(),
        }
    }

    pub(super) fn half(&self) -> Option<&Arc<Half<'a, N>>> {
        Some(&self.trial.halves[self.mode? as usize])
    }

    /// Takes in `work` on the half in hand, and adds what it does itself. `lower` is the level's bound.
    pub(super) fn note(
        &mut self,
        tables: &SharedTables<'a, N>,
        has_ended: bool,
        lower: u32,
        work: &mut Work,
    ) -> Result<(), Limit> {
        let Some(mode) = self.mode else { return Ok(()) };
        self.trial.work += *work;
        let half = &self.trial.halves[mode as usize];
        let (is_forward, pieces) = (mode == PlayMode::Push, self.model.pieces(mode));
        if let Some(solution) = half.solution.get() {
            if is_forward && !std::mem::replace(&mut self.has_solved_forward, true) {
                pieces.clear();
                self.patience = None;
            }
            if self.trials_left > 0 {
                let piece = self.cut.piece(&half.level.potential, solution);
                self.memory.take(piece.bytes())?;
                pieces.push(piece);
            }
            *work += LEAST_SETUP;
        } else if has_ended {
            self.mode = None;
            return Ok(());
        } else if is_forward && self.patience.is_some_and(|it| self.trial.work >= it) {
            // Until there is a solution, it is taken to waste as much at any prices.
            if self.trials_left > 0 {
                let mut guess = self.cut.unhindered();
                guess.moves += i32::from(half.waste());
                *pieces = vec![guess];
            }
        } else {
            return Ok(());
        }
        match mode {
            PlayMode::Push => self.mode = Some(PlayMode::Pull),
            PlayMode::Pull => self.end_trial(tables, lower, work)?,
        }
        Ok(())
    }

    /// Offers the trial to the stitch, and begins the next.
    fn end_trial(
        &mut self,
        tables: &SharedTables<'a, N>,
        lower: u32,
        work: &mut Work,
    ) -> Result<(), Limit> {
        let (tuning, ended) = (&tables.tuning, self.trial.clone());
        let best = match self.best.take() {
            Some(best) if best.bound() >= ended.bound() => best,
            earlier => {
                self.step = (self.step << u8::from(earlier.is_some())).min(tuning.price_step);
                self.wandered = Work::ZERO;
                ended.clone()
            }
        };
        let best = &*self.best.insert(best);
        let is_wandering = self.wandered > Work::ZERO;
        let prices = loop {
            if is_wandering || self.trials_left == 0 {
                break None;
            }
            tables.budget.check()?;
            let range = (self.step + LEAST_RANGE) as f32;
            match (self.model).raise(&best.prices, range, best.bound() + self.step, work) {
                None if self.step > 1 => self.step /= 2,
                found => break found,
            }
        };
        self.trials_left = self.trials_left.saturating_sub(1);
        *work += self.cut.setup();
        self.mode = Some(PlayMode::Push);
        // Parity may add one to the bound. Halves that fall short of it cannot fit together.
        let may_fit = best.bound() + 1 >= lower as i32;
        let mut stitch = |trial: &Trial<'a, N>, length: Work| {
            self.stitches.clear();
            (self.stitches).extend(PlayMode::BOTH.map(|mode| (trial.clone(), mode, length)));
        };
        if let Some(prices) = prices {
            if self.has_solved_forward {
                stitch(&ended, ended.work / UNFIT_DIVISOR);
            }
            self.trial = Trial::new(tables, &self.cut, prices, 0);
        } else if !self.has_solved_forward {
            (self.trial, self.patience) = (best.clone(), None);
        } else if !may_fit || self.wandered >= tuning.wandering {
            stitch(best, best.work / UNFIT_DIVISOR);
            self.mode = None;
        } else {
            let trial = if is_wandering { &ended } else { best };
            let length = trial.work.max(tuning.stitch_patience) / if is_wandering { 2 } else { 1 };
            stitch(trial, length);
            self.wandered += ended.work + length * 2 + LEAST_SETUP;
            let random = &mut self.random;
            let prices =
                (best.prices.iter()).map(|price| price + [-1, 0, 0, 1][random.random_range(0..4)]);
            self.trial = Trial::new(tables, &self.cut, prices.collect(), random.random());
        }
        Ok(())
    }
}
