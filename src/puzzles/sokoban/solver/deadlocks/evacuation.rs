//! A deeper search, for a position in which a strategy has got stuck.
//!
//! Taking boxes away only makes a position easier. So take away each box that can be brought to a
//! target, try every way to move the rest, and go on taking away. If no line ends with all that are
//! left on targets, the position is dead. This finds traps that enclose no floor.
//!
//! The same holds from the other end: the finished board must come apart into the boxes as they
//! now stand, with the frozen ones as walls.

use super::freeze::{frozen_beside, is_held};
use super::patterns::Pattern;
use super::relaxed::Relaxation;
use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Router};

/// The most spent on taking boxes away from one position. To leave some is always sound.
const MAX_EFFORT: u64 = 4096;

pub(super) struct Evacuation<'r, 'a, const N: usize> {
    board: &'a Board<N>,
    router: &'r mut Router<'a, N>,
    mode: PlayMode,
    /// Boxes that never move.
    fixed: Bitboard<N>,
    targets: Bitboard<N>,
    live: Bitboard<N>,
}

impl<'r, 'a, const N: usize> Evacuation<'r, 'a, N> {
    /// `fixed` are among the `targets`.
    pub(super) fn new(
        board: &'a Board<N>,
        router: &'r mut Router<'a, N>,
        mode: PlayMode,
        fixed: Bitboard<N>,
        targets: Bitboard<N>,
    ) -> Self {
        router.place(&fixed);
        let live = router.span(mode.reversed(), &(targets - fixed));
        Self {
            board,
            router,
            mode,
            fixed,
            targets,
            live,
        }
    }
}

impl<const N: usize> Relaxation<N> for Evacuation<'_, '_, N> {
    fn mode(&self) -> PlayMode {
        self.mode
    }

    fn worth_moving(&self, node: &Pattern<N>) -> Bitboard<N> {
        node.boxes - self.fixed
    }

    fn is_dead(&mut self, boxes: &Bitboard<N>, _player: Cell, moved: Cell) -> bool {
        !self.live.contains(moved)
            || is_held(self.board, self.mode, boxes, moved)
                && !frozen_beside(
                    self.board,
                    self.mode,
                    *boxes - self.fixed,
                    &self.fixed,
                    &self.live,
                )
                .is_subset(&self.targets)
    }

    fn relax(
        &mut self,
        Pattern {
            mut boxes,
            mut reach,
        }: Pattern<N>,
        effort: &mut u64,
    ) -> Pattern<N> {
        let (board, end) = (self.board, *effort + MAX_EFFORT);
        loop {
            let before = boxes;
            let [up, down, left, right] = board.movable_within(
                self.mode,
                &(boxes - self.fixed),
                &reach,
                &(self.live - boxes),
            );
            for cell in up | down | left | right {
                if *effort > end {
                    return Pattern { boxes, reach };
                }
                let is_loose = self.targets.contains(cell) || {
                    let stops = self
                        .router
                        .routes_of(self.mode, &boxes, &reach, cell, &self.live);
                    *effort += 1 + stops.len() as u64 / 12;
                    stops.iter().any(|stop| self.targets.contains(stop.cell))
                };
                if is_loose {
                    boxes.remove(cell);
                    reach = board.flood(reach, &(board.floor - boxes));
                    *effort += 1;
                }
            }
            if boxes == before {
                return Pattern { boxes, reach };
            }
        }
    }

    fn is_finished(&self, node: &Pattern<N>) -> bool {
        node.boxes.is_subset(&self.targets)
    }
}
