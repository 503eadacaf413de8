//! A line of pushes from the start and a line of pulls from the solved board, with a gap between
//! their ends. Once the gap is closed they are a solution.

use rand::Rng;

use super::memo::Link;
use super::worker::{End, FLOOD, Worker};
use crate::bitboard::Bitboard;
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Position, Step};
use crate::puzzles::sokoban::solver::bounds::matching::Matcher;
use crate::search::{Limit, Work};

/// All of their positions are in the memo. Either may be empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Lines<const N: usize>([Vec<Position<N>>; 2]);

impl<const N: usize> Lines<N> {
    /// The boxes at the end of a line.
    pub(super) fn end(&self, board: &Board<N>, mode: PlayMode) -> Bitboard<N> {
        let last = self.0[mode as usize].last();
        last.map_or(board.targets(mode.reversed()), |last| last.boxes)
    }

    /// The boxes along a line from its end back to its root, which is a plan for the other mode.
    pub(super) fn stages(&self, mode: PlayMode) -> Vec<Bitboard<N>> {
        let backward = self.0[mode as usize].iter().rev();
        backward.map(|position| position.boxes).collect()
    }

    /// The cells that hold a box at only one of the two ends.
    pub(super) fn gap(&self, board: &Board<N>) -> Bitboard<N> {
        self.end(board, PlayMode::Push) ^ self.end(board, PlayMode::Pull)
    }

    /// An estimate of how hard the gap is to close.
    pub(super) fn gap_size(&self, worker: &mut Worker<N>) -> Result<u32, Limit> {
        let board = worker.shared.board;
        let [pushed, pulled] = PlayMode::BOTH.map(|mode| self.end(board, mode));
        let distances = worker.distances(PlayMode::Push, &pulled)?;
        worker.charge(Work::ticks(pushed.len() * pushed.len() / 4));
        let Some(pushes) = Matcher::new(&distances).load(&distances, &pushed) else {
            return Ok(u32::MAX);
        };
        let regions = [pushed, pulled].map(|boxes| board.count_regions(&(board.floor - boxes)));
        let flaws = (pushed - pulled).len() + regions[0] + regions[1];
        Ok(pushes + worker.shared.tuning.flaw_pushes * flaws as u32)
    }

    /// The end of a line, and then ever more thinly the positions before it. The end of a greedy
    /// search is often dead in a way that no test sees, so the next one may also begin earlier.
    pub(super) fn restart_points(&self, mode: PlayMode) -> impl Iterator<Item = Position<N>> {
        let line = &self.0[mode as usize];
        let steps_back = std::iter::successors(Some(0), |back| Some(4 * back + 2));
        steps_back.map_while(|back| Some(line[line.len().checked_sub(back + 1)?]))
    }

    /// Replaces a line, from the first position of `onward` on, with `onward`.
    pub(super) fn extend(&mut self, mode: PlayMode, onward: &[Position<N>]) {
        let (line, Some(first)) = (&mut self.0[mode as usize], onward.first()) else {
            return;
        };
        line.truncate(line.iter().position(|known| known == first).unwrap_or(0));
        line.extend(onward);
    }

    /// Drops a random part of each line's end.
    pub(super) fn cut_back(&mut self, random: &mut impl Rng) {
        for line in &mut self.0 {
            line.truncate(random.random_range(line.len() / 3..=line.len()));
        }
    }

    /// Plays both lines again without their moves into or out of `area`, from a random point on, and
    /// without the moves that then fail. What was achieved in other parts of the level is kept.
    pub(super) fn take_back(
        &mut self,
        worker: &mut Worker<N>,
        area: &Bitboard<N>,
        random: &mut impl Rng,
    ) -> Result<(), End<N>> {
        let (board, memo) = (worker.shared.board, &worker.shared.memo);
        for mode in PlayMode::BOTH {
            let line = &mut self.0[mode as usize];
            let kept = match random.random_bool(0.5) {
                true => 1,
                false => random.random_range(0..=line.len()).max(1),
            };
            let Some(&(mut position)) = line.get(kept - 1) else {
                continue;
            };
            let old = line.split_off(kept - 1);
            line.push(position);
            let mut reach = board.reach(&position.boxes, position.player);
            let mut hash = memo.hash(&position.boxes);
            for pair in old.windows(2) {
                worker.meter.pulse()?;
                let [before, after] = [pair[0].boxes, pair[1].boxes];
                let Some((from, to)) = (before - after).first().zip((after - before).first())
                else {
                    continue;
                };
                if area.contains(from) || area.contains(to) || !position.boxes.contains(from) {
                    continue;
                }
                let router = &mut worker.router;
                let stops = router.routes_of(mode, &position.boxes, &reach, from, board.live(mode));
                let side = stops.iter().find(|it| it.cell == to).map(|it| it.side);
                let work = stops.len() + board.layout.goals.len();
                worker.charge(FLOOD + Work::ticks(work));
                let Some(player) = side.map(|side| board.step(to, side)) else {
                    continue;
                };
                let step = Step { from, to, player };
                let boxes = step.applied_to(&position.boxes);
                let next_reach = board.reach(&boxes, player);
                if !worker.detector(mode).is_dead(&boxes, &next_reach, to)? {
                    let link = Link::new(&position, step);
                    (reach, hash) = (next_reach, memo.moved(hash, step));
                    position = Position::new(boxes, &reach);
                    worker.arrive(mode, &position, hash, link)?;
                    line.push(position);
                }
            }
        }
        Ok(())
    }
}
