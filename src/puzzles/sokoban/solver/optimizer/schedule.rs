//! Which pass comes next.
//!
//! This is variable neighbourhood search (Mladenović and Hansen, 1997). A *neighbourhood* lets so many
//! boxes deviate from the solution at once. One that has just gained goes again; otherwise they share
//! the work, and each widens after every pass that fails. The estimates are drawn anew for each
//! pass, so that it keeps other positions than the last one did.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::solution::Objective;
use crate::family::Request;
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::puzzles::sokoban::solver::tuning::Tuning;

/// For each neighbourhood, the boxes that may deviate. Each gets half the work of the one before.
const DEVIATIONS: [usize; 4] = [1, 2, 3, 5];
/// With this width the tables of a stage have long outgrown every cache.
const MAX_WIDTH: u32 = 1 << 18;

/// What a position's rank is made of. Only the ratios matter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Weights {
    /// For each move made, and each step that the player is from where the solution goes on.
    pub(super) per_move: i32,
    /// For each push made, beyond its move.
    pub(super) per_push: i32,
    /// For each push that a box still needs. It costs the player's way back as well.
    pub(super) per_push_left: i32,
    /// For each step round a box that it still needs.
    pub(super) per_turn_left: i32,
    /// The most that chance adds to the value of a cell.
    pub(super) noise: i32,
}

/// How one pass searches.
#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
    pub(super) mode: PlayMode,
    /// The most boxes that may deviate at once.
    pub(super) deviation: usize,
    /// The positions that a stage expands for each deviation, while the solution stays with one box.
    pub(super) width: u32,
    /// The same where the solution turns to another box. That is where there is most to choose.
    pub(super) junction_width: u32,
    pub(super) weights: Weights,
    /// Whether positions that differ only in the tie-breaking measure count as one.
    pub(super) ignores_ties: bool,
    pub(super) seed: u64,
}

/// What a pass has improved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gain {
    Objective,
    TieBreak,
    Nothing,
}

struct Neighbourhood {
    width: u32,
    mode: PlayMode,
    /// Its work since it last gained.
    spent: u64,
    /// The work of its last pass, as a guess at that of the next.
    last_work: u64,
}

/// A time without a gain.
#[derive(Clone, Copy, Default)]
struct Drought {
    work_before: u64,
    passes: u32,
}

pub(super) struct Schedule {
    objective: Objective,
    neighbourhoods: [Neighbourhood; DEVIATIONS.len()],
    random: ChaCha8Rng,
    work: u64,
    /// Since the last gain in the objective, and since the last in either measure.
    droughts: [Drought; 2],
    /// It has not stalled until this many passes in a row have failed.
    stall_passes: u32,
}

impl Schedule {
    /// For a solution of about `pushes` pushes.
    pub(super) fn new(objective: Objective, pushes: usize, request: &Request) -> Self {
        let tuning = Tuning::of(request);
        Self {
            objective,
            neighbourhoods: DEVIATIONS.map(|deviation| Neighbourhood {
                width: tuning.first_width,
                mode: PlayMode::Push,
                spent: 0,
                last_work: 2 * u64::from(tuning.first_width) * (pushes * deviation) as u64,
            }),
            random: ChaCha8Rng::seed_from_u64(request.seed),
            work: 0,
            droughts: Default::default(),
            stall_passes: tuning.stall_passes,
        }
    }

    pub(super) fn has_stalled(&self, counts_ties: bool) -> bool {
        let drought = self.droughts[usize::from(counts_ties)];
        drought.passes >= self.stall_passes && self.work > 2 * drought.work_before
    }

    pub(super) fn next(&mut self) -> Settings {
        let (at, next) = (self.neighbourhoods.iter_mut().enumerate())
            .min_by_key(|(at, it)| (it.spent + it.last_work) << at)
            .expect("there are neighbourhoods");
        let mode = next.mode;
        next.mode = mode.reversed();
        let mut draw = |choices: &[i32]| *choices.choose(&mut self.random).expect("some choice");
        // The choices were tuned on the classic levels. Any mix of them did better than any one.
        let ignores_ties = self.objective == Objective::Pushes && draw(&[0, 1, 1]) == 1;
        let (per_move, per_push) = match self.objective {
            Objective::Moves => (4, 0),
            Objective::Pushes if ignores_ties => (1, 16),
            Objective::Pushes => (2, 24),
        };
        let weights = Weights {
            per_move,
            per_push,
            per_push_left: per_push + per_move * draw(&[8, 9, 10, 12]) / 4,
            per_turn_left: per_move * draw(&[4, 5, 6]) / 5,
            noise: per_move * draw(&[0, 2, 6]) / 4,
        };
        Settings {
            mode,
            deviation: DEVIATIONS[at],
            width: next.width,
            junction_width: next.width * draw(if ignores_ties { &[2, 4] } else { &[3, 8] }) as u32,
            weights,
            ignores_ties,
            seed: self.random.random(),
        }
    }

    /// Takes in how a pass went. It `was_exhaustive` if its width dropped no position.
    pub(super) fn record(&mut self, pass: &Settings, work: u64, gain: Gain, was_exhaustive: bool) {
        self.work += work;
        let gains = [gain == Gain::Objective, gain != Gain::Nothing];
        for (drought, has_gained) in self.droughts.iter_mut().zip(gains) {
            drought.passes += 1;
            if has_gained {
                (drought.work_before, drought.passes) = (self.work, 0);
            }
        }
        let used = self.neighbourhood_of(pass);
        used.last_work = work;
        if gain == Gain::Objective {
            used.spent = 0;
        } else if was_exhaustive {
            // Another pass would see much the same, so the other neighbourhoods go first.
            used.spent += 4 * work;
        } else {
            used.spent += work;
            used.width = (used.width + used.width.div_ceil(5) * 2).min(MAX_WIDTH);
        }
    }

    /// After a pass that outgrew the memory.
    pub(super) fn narrow(&mut self, pass: &Settings) {
        self.neighbourhood_of(pass).width = pass.width.div_ceil(3);
    }

    fn neighbourhood_of(&mut self, pass: &Settings) -> &mut Neighbourhood {
        &mut self.neighbourhoods[DEVIATIONS.partition_point(|&boxes| boxes < pass.deviation)]
    }
}
