//! Shortens a solution by solving stretches of it afresh.
//!
//! The optimiser keeps to the plan of the solution that it begins with, such as the order in which the
//! goals are filled. So one end of the solution is kept, and the rest, a *stretch*, is taken as a level of
//! its own. The portfolio finds another plan for it with each seed. That is optimised in turn, and replaces
//! the stretch unless it is longer. This is ruin and recreate (Schrimpf and others, 2000).
//!
//! Where the bound is near, some stretches go to the exact search instead. A stretch often lacks the part
//! of the level that makes the proof hard.
//!
//! The end that is kept may also come from a line of the exact search, which has untangled the start or
//! packed the goals with little waste even where it cannot finish.

use std::ops::ControlFlow;

use parking_lot::Mutex;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::proving::unless_out_of_memory;
use crate::bitboard::Bitboard;
use crate::family::Request;
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Push};
use crate::puzzles::sokoban::solver::fewest_pushes::{FewestPushes, SharedTables};
use crate::puzzles::sokoban::solver::optimizer::{Objective, Optimizer, Solution};
use crate::puzzles::sokoban::solver::portfolio::{self, Found, strategies};
use crate::puzzles::sokoban::solver::prover::Task;
use crate::puzzles::sokoban::solver::tuning::Tuning;
use crate::search::{Advance, Budget, Limit, Resumable, Work};

/// What the `found_by` column calls it.
const NAME: &str = "stretches";
/// On a larger board the tables of each stretch would take too long to make.
pub(super) const MAX_WORDS: usize = 32;
/// The largest board whose stretches go to the exact search.
const MAX_EXACT_WORDS: usize = 8;
/// About what those tables cost.
const SETUP: Work = Work::micros(2000);

pub(super) struct Stretches<'a, const N: usize> {
    board: &'a Board<N>,
    request: &'a Request,
    tuning: Tuning,
    random: ChaCha8Rng,
    /// The work that it has been granted and has done. It finishes each stretch that it begins.
    granted: Work,
    done: Work,
    budget: &'a Budget,
}

impl<'a, const N: usize> Stretches<'a, N> {
    pub(super) fn new(board: &'a Board<N>, request: &'a Request, budget: &'a Budget) -> Self {
        Self {
            board,
            request,
            tuning: Tuning::of(request),
            random: ChaCha8Rng::seed_from_u64(request.seed),
            granted: Work::ZERO,
            done: Work::ZERO,
            budget,
        }
    }

    /// Works for about `length` on the optimiser's best solution, and offers it what comes of that. It
    /// empties those of the exact search's `lines` that it uses.
    pub(super) fn advance(
        &mut self,
        optimizer: &Optimizer<N>,
        lines: &mut [Vec<Push>; 2],
        length: Work,
    ) -> Result<(), Limit> {
        self.granted += length;
        while self.done < self.granted {
            if let Some(found) = self.shorten(optimizer.best().pushes(), lines)? {
                optimizer.offer(found, NAME);
            }
        }
        Ok(())
    }

    /// Solves one stretch afresh, and returns the whole unless that is longer than `pushes`.
    fn shorten(
        &mut self,
        pushes: &[Push],
        lines: &mut [Vec<Push>; 2],
    ) -> Result<Option<Solution>, Limit> {
        let (board, kept) = (self.board, PlayMode::BOTH[self.random.random_range(0..2)]);
        let is_guided = self.random.random_bool(self.tuning.guided_stretches);
        let line = is_guided.then(|| std::mem::take(&mut lines[kept as usize]));
        let (end, most_part) = match &line {
            Some(line) if !line.is_empty() => (&line[..], 1.0),
            _ => (pushes, 1.0 - self.tuning.least_stretch),
        };
        let count = (end.len() as f64 * self.random.random_range(0.0..=most_part)) as usize;
        let (opening, ending) = match kept {
            PlayMode::Push => (&end[..at_rest(board, end, count)], &[][..]),
            PlayMode::Pull => (&[][..], &end[at_rest(board, end, end.len() - count)..]),
        };
        let most = pushes.len().saturating_sub(opening.len() + ending.len());
        let (stretch, budget) = (between(board, opening, ending), self.budget);
        let lower = budget.progress().lower_bound.unwrap_or(0) as f64;
        let is_exact = lower >= pushes.len() as f64 * (1.0 - self.tuning.small_gap)
            && self.random.random_bool(self.tuning.exact_stretches);
        // What these searches report is about another level, so it goes to a budget of their own.
        let found = budget.subproblem(u64::MAX, |own| {
            if const { N <= MAX_EXACT_WORDS } && is_exact {
                self.solve_exactly(&stretch, most, own)
            } else {
                self.solve(&stretch, most, own)
            }
        });
        let found = unless_out_of_memory(found)?.flatten().flatten();
        // The new stretch may leave the player where the ending cannot go on, which the replay finds out.
        Ok(found.and_then(|found| Solution::new(board, [opening, &found, ending].concat())))
    }

    /// What the search of one stretch may take.
    fn patience(&self) -> Work {
        self.tuning.stretch_patience + self.done / 16
    }

    /// A solution of `stretch` with fewer than `most` pushes, if the exact search meets one soon enough.
    fn solve_exactly(
        &mut self,
        stretch: &Board<N>,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<Push>>, Limit> {
        let until = self.done + self.patience();
        self.done += SETUP;
        let tables = SharedTables::new(stretch, self.request, budget)?;
        let mut prover = FewestPushes::new(&tables)?;
        let mut task = Task {
            upper_bound: Some(most as u64),
            lines: Some(Default::default()),
            ..Task::default()
        };
        while self.done < until {
            match prover.advance(&mut task, SETUP)? {
                Advance::Paused(work) => self.done += work,
                Advance::Ended(proof) => {
                    let found = proof
                        .answer
                        .and_then(|it| Solution::from_letters(stretch, &it));
                    return Ok(found.map(|it| it.pushes().to_vec()));
                }
            }
        }
        Ok(task.solution)
    }

    /// A solution of `stretch` with no more than `most` pushes, if one is found soon enough.
    fn solve(
        &mut self,
        stretch: &Board<N>,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<Push>>, Limit> {
        let request = &Request {
            seed: self.random.random(),
            ..self.request.clone()
        };
        let (patience, spent) = (self.patience(), Mutex::new(SETUP));
        let between_turns = |work| {
            let mut spent = spent.lock();
            *spent += work;
            Ok(if *spent < patience {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        };
        let found = portfolio::find(
            &stretch.layout,
            &strategies::ALL,
            request,
            budget,
            Some(&between_turns),
        );
        self.done += spent.into_inner();
        let Found::Solution(letters) = found? else {
            return Ok(None);
        };
        let start = Solution::from_letters(stretch, &letters).expect("a solution replays");
        let optimizer = Optimizer::new(stretch, Objective::Pushes, start, request, budget)?;
        let size = || optimizer.best().pushes().len();
        // It goes on while it gains, unless several more such gains would still not be enough.
        loop {
            let (before, positions) = (size(), self.tuning.stretch_positions * size() as u64);
            self.done += Optimizer::<N>::POSITION * positions;
            optimizer.advance(positions)?;
            let gain = before - size();
            if gain == 0 || size() > most + self.tuning.stretch_hope * gain {
                break;
            }
        }
        optimizer.finish();
        Ok((size() <= most).then(|| optimizer.best().pushes().to_vec()))
    }
}

/// The level that is left between the first and the last pushes of a solution.
fn between<const N: usize>(board: &Board<N>, opening: &[Push], ending: &[Push]) -> Board<N> {
    let moved = |boxes: Bitboard<N>, push: &Push| {
        boxes ^ Bitboard::of(push.from).with(board.step(push.from, push.direction))
    };
    let mut layout = board.layout.clone();
    layout.boxes = Vec::from_iter(opening.iter().fold(board.boxes, moved));
    layout.goals = Vec::from_iter(ending.iter().fold(board.goals, moved));
    layout.player = opening.last().map_or(board.player, |push| push.from);
    Board::new(layout)
}

/// The first count of pushes from `done` on after which the solution ends or turns to another box.
fn at_rest<const N: usize>(board: &Board<N>, pushes: &[Push], done: usize) -> usize {
    let goes_on = |done: &usize| {
        let pair = done
            .checked_sub(1)
            .and_then(|last| pushes.get(last..=*done));
        pair.is_some_and(|pair| board.step(pair[0].from, pair[0].direction) == pair[1].from)
    };
    done + (done..).take_while(goes_on).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::family::Goal;
    use crate::puzzles::sokoban::level::Level;
    use crate::puzzles::sokoban::solver::board::Layout;

    #[test]
    fn detours_go_and_the_answers_and_bounds_of_stretches_stay_out_of_the_budget() {
        let level = Level::from_text("9#|#7-#|#@$---.-#|#7-#|#-$---.-#|#7-#|9#");
        let board = Board::<4>::new(Layout::new(&level).unwrap());
        let there_and_back = "RRurrdLulld";
        let letters = format!("{there_and_back}RRRllllddRRurrdLulldRRR");
        for exact_share in [0.0, 1.0] {
            let mut solution = Solution::from_letters(&board, &letters).unwrap();
            let (mut request, budget) = (Request::new("auto", Goal::MinPushes), Budget::default());
            let settings = [
                ("stretch-positions", 10.0),
                ("small-gap", 1.0),
                ("exact-stretches", exact_share),
            ];
            request.settings = Vec::from(settings.map(|(key, value)| (key.into(), value)));
            let mut stretches = Stretches::new(&board, &request, &budget);
            for _ in 0..12 {
                let found = stretches.shorten(solution.pushes(), &mut Default::default());
                solution = found.unwrap().unwrap_or(solution);
            }
            let progress = budget.progress();
            assert_eq!(
                (
                    solution.pushes().len(),
                    progress.incumbent,
                    progress.lower_bound
                ),
                (8, None, None)
            );
        }
    }
}
