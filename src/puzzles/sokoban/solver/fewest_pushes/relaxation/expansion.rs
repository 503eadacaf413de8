//! How a position of the relaxed level comes onto the path, with its children.

use super::level::{Child, Expansion, Known};
use super::{Aim, Frame, HOPELESS, VanishingRelaxation};
use crate::bitboard::{Bitboard, Cell, Direction};
use crate::puzzles::sokoban::solver::board::{PlayMode, Position};
use crate::puzzles::sokoban::solver::deadlocks::boxes_to_push;
use crate::search::{Limit, Meter};

impl<const N: usize> VanishingRelaxation<'_, N> {
    /// Lets the loose boxes vanish. Returns the number of what is left, what is known of it, and its
    /// count of boxes.
    pub(super) fn reduce(
        &mut self,
        mut boxes: Bitboard<N>,
        mut reach: Bitboard<N>,
    ) -> Result<(u32, Known, usize), Limit> {
        let (board, potential) = (self.tables.board(), &self.level.potential);
        self.generated += 1;
        loop {
            let before = boxes;
            for cell in boxes & board.beside(&reach) {
                if potential.is_loose(&boxes, &reach, cell) {
                    boxes.remove(cell);
                    reach.insert(cell);
                }
            }
            if boxes == before {
                break;
            }
            reach = board.flood(reach, &(board.floor - boxes));
        }
        let is_done = boxes.is_subset(&potential.ends);
        let known = Known {
            enough: if is_done { 0 } else { HOPELESS },
            ..Known::NOTHING
        };
        let (number, known) = (self.level.memo).number(Position::new(boxes, &reach), known)?;
        Ok((number, known, boxes.len()))
    }

    /// The least that the penalties show a position to waste. It tries harder where that is nearly
    /// more than `allowance`.
    pub(super) fn penalty(&mut self, boxes: &Bitboard<N>, player: Cell, allowance: u8) -> u8 {
        let sum = self.penalties.waste(boxes, player, allowance);
        let (tuning, unit) = (&self.tables.tuning, self.level.unit);
        let is_near = (allowance.checked_sub(sum)).is_some_and(|left| left <= tuning.cover_margin);
        // Where there are many groups, combining them for every position would take most of the time.
        let is_due =
            self.penalties.cover.effort as f64 <= self.generated as f64 * tuning.cover_share;
        match is_near
            && is_due
            && (self.penalties).exceed(boxes, allowance, unit, tuning.cover_branches)
        {
            true => (allowance / unit + 1).saturating_mul(unit),
            false => sum,
        }
    }

    /// Puts a position on the path with its children, unless it is settled without them. A box has
    /// just arrived on `moved`.
    pub(super) fn enter(
        &mut self,
        number: u32,
        allowance: u8,
        moved: Option<Cell>,
        aim: Aim,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let (Position { boxes, player }, known) = self.level.memo.get(number);
        if known.settles(allowance) {
            return Ok(());
        }
        (self.penalties).catch_up(&self.level.penalties, &mut self.memory)?;
        let penalty = self.penalty(&boxes, player, allowance);
        // In the trials of the learning, the deadlock tests cost more than they save.
        let to_test = moved.filter(|_| aim != Aim::Trial);
        let before = self.level.memo.update(number, |_, known| {
            known.least = known.least.max(penalty);
            let before = *known;
            if !known.settles(allowance) {
                known.tested |= to_test.is_some();
                known.expanded_below = known.expanded_below.max(allowance + 1);
                known.visitors = known.visitors.saturating_add(1);
            }
            before
        });
        if before.settles(allowance) {
            if before.expanded_below > 0 {
                self.level.retract(number, &before);
            }
            return Ok(());
        }
        let frame = Frame {
            number,
            allowance,
            least: HOPELESS,
            children: self.children.len(),
            moved: moved.unwrap_or(player),
            searched: self.searched(),
            penalties: self.penalties.copied,
        };
        self.path.push(frame, &mut self.memory)?;
        let is_repeat = before.expanded_below > allowance;
        let take = |child: &Child| self.children.push(*child, &mut self.memory);
        let expansion =
            if is_repeat && let Some(expansion) = self.level.recall(number, allowance, take)? {
                meter.pulse()?;
                self.recalled += u64::from(expansion.cost);
                expansion
            } else {
                let reach = self.tables.board().reach(&boxes, player);
                if let Some(moved) = to_test.filter(|_| !before.tested)
                    && self.detector.is_dead(&boxes, &reach, moved)?
                {
                    self.leave(|known| known.least = HOPELESS);
                    return Ok(());
                }
                meter.expand()?;
                if is_repeat {
                    self.tables.budget.count_repeat();
                }
                let expansion = self.expand(&boxes, &reach, allowance, moved)?;
                meter.generate(expansion.cost as usize);
                (self.level).publish(number, expansion, &self.children[frame.children..])?;
                expansion
            };
        self.path.last_mut().expect("it was pushed").least = expansion.least;
        Ok(())
    }

    /// Adds the children that may be within `allowance`, the most promising last.
    fn expand(
        &mut self,
        boxes: &Bitboard<N>,
        reach: &Bitboard<N>,
        allowance: u8,
        moved: Option<Cell>,
    ) -> Result<Expansion, Limit> {
        let (board, mode) = (self.tables.board(), self.level.potential.mode);
        let worth = if self.tables.pi_corrals && mode == PlayMode::Push {
            boxes_to_push(board, boxes, reach)
        } else {
            *boxes
        };
        let (movable, generated) = (board.movable(mode, boxes, reach), self.generated);
        let mut least = HOPELESS;
        self.ranked.clear();
        for direction in Direction::ALL {
            for from in movable[direction.index()] & worth {
                let waste = self.level.potential.waste(from, direction);
                let waste = waste.clamp(0, HOPELESS.into()) as u8;
                let (to, player) = board.after(mode, from, direction);
                let after = boxes.without(from).with(to);
                if self.detector.is_plainly_dead(&after, player, to) {
                    continue;
                }
                if waste > allowance {
                    least = least.min(waste);
                    continue;
                }
                let penalty = self.penalties.waste(&after, player, allowance - waste);
                if penalty > allowance - waste {
                    self.generated += 1;
                    least = least.min(penalty.saturating_add(waste));
                    continue;
                }
                let (number, known, count) = self.reduce(after, board.reach(&after, player))?;
                if known.least > allowance - waste {
                    least = least.min(known.least.saturating_add(waste));
                    continue;
                }
                let is_solved = known.enough <= allowance - waste;
                let [low, high] = from.0.wrapping_mul(self.level.salt | 1).to_le_bytes();
                let stays = u8::from(Some(from) == moved);
                let rank = [
                    0,
                    is_solved.into(),
                    !(count as u8),
                    stays,
                    !waste,
                    high,
                    low,
                    direction as u8,
                ];
                let child = Child {
                    number,
                    waste,
                    is_deferred: false,
                    push: (from, direction),
                };
                self.ranked.push((u64::from_be_bytes(rank), child));
            }
        }
        sort(&mut self.ranked);
        for &(_, child) in &self.ranked {
            self.children.push(child, &mut self.memory)?;
        }
        let cost = (self.generated - generated) as u32;
        Ok(Expansion {
            allowance,
            least,
            cost,
        })
    }
}

/// Apart from the generic code, so that it is compiled once.
fn sort(ranked: &mut [(u64, Child)]) {
    ranked.sort_unstable_by_key(|&(rank, _)| rank);
}
