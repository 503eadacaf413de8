//! All that follows the prover's head start: its turns with the portfolio, and then with the optimiser.

use std::ops::ControlFlow;

use parking_lot::Mutex;

use super::first_bound::FirstBound;
use super::proving::{Credit, Proving, unless_out_of_memory};
use super::stretches::{self, Stretches};
use super::{Minimize, Purpose};
use crate::family::Outcome;
use crate::puzzles::sokoban::solver::board::{Board, Layout, OnBoard};
use crate::puzzles::sokoban::solver::bounds::flow::FlowBound;
use crate::puzzles::sokoban::solver::fewest_pushes;
use crate::puzzles::sokoban::solver::optimizer::{Objective, Optimizer, Solution};
use crate::puzzles::sokoban::solver::portfolio::{self, Found, strategies};
use crate::puzzles::sokoban::solver::prover::{Proof, Task};
use crate::puzzles::sokoban::solver::tuning::Tuning;
use crate::search::{Limit, Work};

pub(super) struct Rounds<'a> {
    run: Minimize<'a>,
    proving: Proving<'a>,
    tuning: Tuning,
}

impl<'a> Rounds<'a> {
    pub(super) fn new(run: Minimize<'a>, proving: Proving<'a>, tuning: Tuning) -> Self {
        Self {
            run,
            proving,
            tuning,
        }
    }

    pub(super) fn finish(mut self, layout: Layout) -> Result<Outcome, Limit> {
        let run @ Minimize { budget, .. } = self.run;
        let first = layout.clone().dispatch(FirstBound(run.objective(), budget));
        // Without the memory for it there is just no bound.
        if let Some(bound) = unless_out_of_memory(first)? {
            budget.report_lower_bound(bound);
        }
        if run.objective() == Objective::Moves
            && let Some(Some(flow)) = unless_out_of_memory(FlowBound::new(&layout, budget))?
        {
            self.proving.add(flow);
        }
        let start = match run.purpose {
            Purpose::Shorten(Some(letters)) => Some(letters.to_owned()),
            _ => self.find_solution(&layout)?,
        };
        let start = match (start, &mut self.proving, run.purpose) {
            (Some(start), ..) => start,
            (
                None,
                Proving::Settled(Proof {
                    answer: Some(answer),
                    found_by,
                }),
                Purpose::Shorten(_),
            ) => {
                run.report(answer);
                budget.report_found_by(found_by);
                answer.clone()
            }
            (None, Proving::Settled(proof), _) => return Ok(run.proved(std::mem::take(proof))),
            (None, ..) => return Err(Limit::Memory),
        };
        layout.dispatch(Shortening(self, start))
    }

    fn is_proved(&self, best: &Solution) -> bool {
        let size = best.size(self.run.objective());
        matches!(self.proving, Proving::Settled(..))
            || self.run.budget.progress().lower_bound >= Some(size)
    }

    /// Runs the portfolio, and the prover between its turns. `None` once the prover has settled the
    /// level or both are out of memory.
    fn find_solution(&mut self, layout: &Layout) -> Result<Option<String>, Limit> {
        let Minimize {
            request, budget, ..
        } = self.run;
        let task = |has_team| Task {
            has_team,
            ..Task::default()
        };
        let sprint = self.tuning.portfolio_sprint;
        let shared = Mutex::new((&mut self.proving, Credit::default(), Work::ZERO));
        let between_turns = |work: Work| {
            // While one thread is in the prover, the others stay with the portfolio.
            let Some(mut guard) = shared.try_lock() else {
                return Ok(ControlFlow::Continue(()));
            };
            let (proving, credit, total) = &mut *guard;
            *total += work;
            // The portfolio solves most levels that it ever will within its sprint.
            let owed = if *total < sprint { work / 3 } else { work * 3 };
            credit.pay(proving, &mut task(false), owed)?;
            Ok(match proving {
                Proving::Settled(..) => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            })
        };
        let found = portfolio::find(
            layout,
            &strategies::ALL,
            request,
            budget,
            Some(&between_turns),
        );
        match unless_out_of_memory(found)? {
            _ if matches!(self.proving, Proving::Settled(..)) => {}
            Some(Found::Solution(letters)) => {
                self.run.report(&letters);
                return Ok(Some(letters));
            }
            Some(Found::Unsolvable) => {
                self.proving = Proving::Settled(Proof {
                    answer: None,
                    found_by: "portfolio",
                });
            }
            Some(Found::Nothing) | None => {}
        }
        while let Proving::Open(_) = self.proving {
            self.proving
                .advance(&mut task(true), self.tuning.longest_round)?;
        }
        Ok(None)
    }

    /// The optimiser's part of a round. The prover has the rest.
    fn optimizer_share(&self, has_stalled: bool) -> f64 {
        // The search for the fewest pushes proves many real levels, and that for moves only small ones.
        match (self.run.purpose, self.run.objective(), has_stalled) {
            (Purpose::Prove | Purpose::Beat(_), _, false) => self.tuning.gaining_share,
            (Purpose::Prove | Purpose::Beat(_), _, true) => self.tuning.stalled_share,
            (Purpose::Shorten(_), Objective::Pushes, false) => 0.75,
            (Purpose::Shorten(_), Objective::Pushes, true) => 0.5,
            (Purpose::Shorten(_), Objective::Moves, _) => 0.9375,
        }
    }

    /// The part of the optimiser's share that goes to stretches. They are solved on one thread while the
    /// others wait, so with more threads they get less.
    fn stretch_share(&self, has_stalled: bool) -> f64 {
        let share = self.tuning.stretch_share / self.run.budget.threads() as f64;
        if has_stalled { share } else { share / 2.0 }
    }

    /// Gives turns to the optimiser and the prover until the best solution is proved a smallest.
    fn alternate<const N: usize>(
        &mut self,
        board: &Board<N>,
        optimizer: &Optimizer<N>,
    ) -> Result<(), Limit> {
        let (run, objective) = (self.run, self.run.objective());
        let is_for_proof = matches!(run.purpose, Purpose::Prove);
        // A proof of the fewest pushes needs stretches more than it needs fewer moves.
        let counts_ties = !is_for_proof || objective == Objective::Moves;
        let (mut credit, mut total) = (Credit::default(), Work::ZERO);
        let mut stretches = Stretches::new(board, run.request, run.budget);
        let mut task = Task {
            has_team: true,
            lines: Some(Default::default()),
            ..Task::default()
        };
        loop {
            if let Proving::Settled(proof) = &mut self.proving
                && let Some(answer) = proof.answer.take()
            {
                optimizer.offer(replayed(board, &answer), proof.found_by);
            }
            if let Some(found) = task.solution.take() {
                let found = Solution::new(board, found).expect("a solution replays");
                optimizer.offer(found, fewest_pushes::NAME);
            }
            let has_stalled = optimizer.has_stalled(counts_ties);
            if self.is_proved(&optimizer.best()) {
                if is_for_proof || has_stalled {
                    return Ok(());
                }
                if let Proving::Open(_) = self.proving {
                    self.proving = Proving::Dropped;
                }
            } else if matches!(self.proving, Proving::Dropped)
                && has_stalled
                && (is_for_proof || run.budget.time_left().is_none())
            {
                return Err(Limit::Memory);
            }
            let round = (total / 16).clamp(self.tuning.shortest_round, self.tuning.longest_round);
            let shortening = round.scaled(self.optimizer_share(has_stalled));
            total += round;
            let is_due = has_stalled || total > self.tuning.stretch_delay;
            let mut passes = shortening;
            if const { N <= stretches::MAX_WORDS }
                && is_due
                && objective == Objective::Pushes
                && !self.is_proved(&optimizer.best())
            {
                passes = shortening.scaled(1.0 - self.stretch_share(has_stalled));
                let lines = task.lines.get_or_insert_default();
                stretches.advance(optimizer, lines, shortening - passes)?;
            }
            optimizer.advance(passes / Optimizer::<N>::POSITION)?;
            task.upper_bound = Some(optimizer.best().size(objective));
            credit.pay(&mut self.proving, &mut task, round - shortening)?;
        }
    }
}

/// The rounds from when there are the letters of a solution.
struct Shortening<'a>(Rounds<'a>, String);

impl OnBoard for Shortening<'_> {
    type Output = Result<Outcome, Limit>;

    fn run<const N: usize>(self, board: &Board<N>) -> Self::Output {
        let Self(mut rounds, letters) = self;
        let (run, start) = (rounds.run, replayed(board, &letters));
        let optimizer = Optimizer::new(board, run.objective(), start, run.request, run.budget)?;
        if let Purpose::Shorten(Some(_)) = run.purpose {
            optimizer.tidy(letters.len());
        }
        let ended = rounds.alternate(board, &optimizer);
        optimizer.finish();
        let best = optimizer.best();
        match ended {
            // A limit that only ends the work on the tie-breaking measure takes nothing from the proof.
            Err(limit) if !rounds.is_proved(&best) => Err(limit),
            _ => Ok(Outcome::Solved {
                answer: best.lurd(board),
                optimal: true,
            }),
        }
    }
}

fn replayed<const N: usize>(board: &Board<N>, letters: &str) -> Solution {
    Solution::from_letters(board, letters).expect("a solution replays")
}
