//! Finds the boxes that are to blame for a failure in the relaxed level.

use super::super::penalties::Penalty;
use super::level::Known;
use super::{Aim, Frame, HOPELESS, VanishingRelaxation};
use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::Position;
use crate::search::{Limit, Meter};

impl<const N: usize> VanishingRelaxation<'_, N> {
    /// Strips a position that has failed of every box that it fails without, and keeps the rest as a
    /// penalty. Each trial may cost a multiple of what the failure did.
    pub(super) fn learn_penalty(
        &mut self,
        frame: &Frame,
        spent: u64,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let board = self.tables.board();
        let tuning = &self.tables.tuning;
        let trial = spent * tuning.trial_factor + tuning.least_trial;
        let searched = self.searched();
        let (mut core, mut allowance) = (frame.number, frame.allowance);
        let Position { boxes, player } = self.level.memo.get(core).0;
        let stride = board.layout.stride;
        let distance = |cell: Cell| {
            (cell.index() / stride).abs_diff(frame.moved.index() / stride)
                + (cell.index() % stride).abs_diff(frame.moved.index() % stride)
        };
        let mut singles: Vec<Cell> = boxes.into_iter().collect();
        tiny_sort::stable::sort_by_key(&mut singles, |&cell| std::cmp::Reverse(distance(cell)));
        let groups = self
            .penalties
            .groups(&boxes, player)
            .into_iter()
            .map(|group| (group.boxes, group.waste));
        for (dropped, waste) in
            groups.chain(singles.into_iter().map(|cell| (Bitboard::of(cell), 0)))
        {
            let Position { boxes, player } = self.level.memo.get(core).0;
            let Some(rest) = allowance
                .checked_sub(waste)
                .filter(|_| dropped.is_subset(&boxes))
            else {
                continue;
            };
            let (fewer, ..) =
                self.reduce(boxes - dropped, board.reach(&(boxes - dropped), player))?;
            self.search(fewer, rest, self.generated + trial, Aim::Trial, meter)?;
            if self.known(fewer).least > rest {
                (core, allowance) = (fewer, rest);
            }
        }
        let until = self.generated + trial;
        if core != frame.number {
            let ceiling = allowance
                .saturating_add(tuning.extra_waste)
                .min(HOPELESS - 1);
            while let Known { least, enough, .. } = self.known(core)
                && least <= ceiling
                && least < enough
                && self.search(core, least, until, Aim::Trial, meter)?
            {}
        }
        let (Position { boxes, player }, known) = self.level.memo.get(core);
        self.level.penalties.push(
            Penalty {
                boxes,
                reach: board.reach(&boxes, player),
                waste: known.least,
            },
            &mut self.memory,
        )?;
        self.learning += self.searched() - searched;
        Ok(())
    }
}
