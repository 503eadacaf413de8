//! The fewest moves or pushes, with a good answer at any limit.
//!
//! An exact search, the *prover*, raises a lower bound. It starts alone, so an easy level pays for
//! nothing else. Then it takes turns with the portfolio until that has some solution, and from there on
//! with the optimiser, which shortens it. The run ends when the bound meets the solution. Both are
//! reported to the budget as they improve, which is how they outlast a limit.

mod first_bound;
mod proving;
mod rounds;
mod stretches;
#[cfg(test)]
mod tests;

use self::proving::Proving;
use self::rounds::Rounds;
use super::board::Layout;
use super::optimizer::Objective;
use super::prover::{Proof, Prover, Task, exhausted};
use super::switches::ANYTIME;
use super::tuning::Tuning;
use crate::family::{Goal, Outcome, Request};
use crate::puzzles::sokoban::level::Level;
use crate::search::{Budget, Limit};

/// What a run is for.
#[derive(Clone, Copy)]
pub(super) enum Purpose<'a> {
    /// A proof of the minimum; a short solution is for the case that there is no time for one.
    Prove,
    /// The minimum if it is below this size. Otherwise the run may end as if there were no solution.
    Beat(u64),
    /// The shortest solution in both measures, starting from these letters. They must be a
    /// solution, and have been reported.
    Shorten(Option<&'a str>),
}

/// One run under a goal that asks for a minimum.
#[derive(Clone, Copy)]
pub(super) struct Minimize<'a> {
    pub(super) level: &'a Level,
    pub(super) purpose: Purpose<'a>,
    pub(super) request: &'a Request,
    pub(super) budget: &'a Budget,
}

impl<'a> Minimize<'a> {
    /// The prover is dropped as soon as it has run out of memory, to leave that to the others.
    pub(super) fn with(self, prover: Box<Prover<'a>>) -> Result<Outcome, Limit> {
        let (mut proving, tuning) = (Proving::Open(prover), Tuning::of(self.request));
        let upper_bound = match self.purpose {
            Purpose::Beat(size) => Some(size),
            _ => None,
        };
        let is_alone = upper_bound.is_some() || !self.request.is_on(&ANYTIME);
        if !matches!(self.purpose, Purpose::Shorten(_)) {
            let mut task = Task {
                upper_bound,
                has_team: is_alone,
                ..Task::default()
            };
            while let Proving::Open(_) = proving {
                proving.advance(&mut task, tuning.proof_head_start)?;
                if !is_alone {
                    break;
                }
            }
            proving = match proving {
                Proving::Settled(proof) => return Ok(self.proved(proof)),
                Proving::Dropped if is_alone => return Err(Limit::Memory),
                unsettled => unsettled,
            };
        }
        match Layout::new(self.level) {
            Ok(layout) => Rounds::new(self, proving, tuning).finish(layout),
            Err(proof) => Ok(Outcome::Unsolvable(proof)),
        }
    }

    fn objective(&self) -> Objective {
        match self.request.goal {
            Goal::MinPushes => Objective::Pushes,
            _ => Objective::Moves,
        }
    }

    /// Reports the letters of a solution, whose pushes are capitals.
    fn report(&self, letters: &str) {
        let counts =
            |letter: &u8| self.objective() == Objective::Moves || letter.is_ascii_uppercase();
        let size = letters.bytes().filter(counts).count();
        self.budget.report_solution(letters.to_owned(), size as u64);
    }

    /// The end of a run that the prover settled with no help.
    fn proved(&self, proof: Proof) -> Outcome {
        self.budget.report_found_by(proof.found_by);
        proof
            .answer
            .map_or_else(exhausted, |answer| Outcome::Solved {
                answer,
                optimal: true,
            })
    }
}
