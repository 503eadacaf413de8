//! Takes needless pushes out of a solution.

mod detour;
mod shortcut;

use super::worker::{FLOOD, Work};
use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::{Board, Position, Push, Router};
use crate::search::Budget;
use std::time::Duration;

/// The most work for a solution that was found at once; a dearer one gets a quarter of its cost more.
const ALLOWANCE: Work = 2_000_000;
/// What is left of the time limit for writing the answer out.
const MARGIN: Duration = Duration::from_millis(20);
/// The most bytes of positions in a solution that is still worth the trouble.
const MAX_BYTES: usize = 16 << 20;

/// The work that shortening may still do.
struct Allowance<'a> {
    left: Work,
    budget: &'a Budget,
}

impl Allowance<'_> {
    /// Books some flood fills. `None` once it is used up.
    fn spend(&mut self, floods: usize) -> Option<()> {
        /// The clock is read whenever the work left passes a multiple of this.
        const POLL: Work = 1 << 10;
        let before = self.left;
        self.left = before.saturating_sub(FLOOD * floods as Work);
        let is_late = || {
            self.budget.check().is_err()
                || self.budget.time_left().is_some_and(|left| left < MARGIN)
        };
        if before / POLL != self.left / POLL && is_late() {
            self.left = 0;
        }
        (self.left > 0).then_some(())
    }
}

/// A solution with no more pushes than `pushes`, which took `work` to find.
pub(super) fn shorten<const N: usize>(
    board: &Board<N>,
    mut pushes: Vec<Push>,
    work: Work,
    budget: &Budget,
) -> Vec<Push> {
    // A level that starts solved would be shortened to nothing.
    if board.boxes == board.goals || pushes.len() * size_of::<Position<N>>() > MAX_BYTES {
        return pushes;
    }
    let mut allowance = Allowance {
        left: ALLOWANCE + work / 4,
        budget,
    };
    loop {
        let before = pushes.len();
        if let Some(shorter) = shortcut::shortest(board, &pushes, &mut allowance) {
            pushes = shorter;
        }
        for start in board.boxes {
            if let Some(shorter) = detour::reroute(board, &pushes, start, &mut allowance) {
                pushes = shorter;
            }
        }
        if pushes.len() == before {
            return pushes;
        }
    }
}

/// The fewest pushes from each position of `path` to the next, between which one box moves.
pub(super) fn pushes_along<const N: usize>(board: &Board<N>, path: &[Position<N>]) -> Vec<Push> {
    let mut router = Router::new(board);
    let mut pushes = Vec::new();
    for pair in path.windows(2) {
        let [before, after] = [pair[0].boxes, pair[1].boxes];
        let [reach, reach_after] = [pair[0], pair[1]].map(|at| board.reach(&at.boxes, at.player));
        let mut route = |ends| router.pushes(&before, &reach, ends, &reach_after);
        let found = match (before - after).first().zip((after - before).first()) {
            Some(ends) => route(ends),
            // A box went round and came back, to let the player through.
            None => before
                .into_iter()
                .filter_map(|cell| route((cell, cell)))
                .min_by_key(Vec::len),
        };
        pushes.extend(found.expect("one box moves between two positions of a path"));
    }
    pushes
}

/// Splits `pushes` wherever another box takes over.
fn runs<'p, const N: usize>(
    board: &Board<N>,
    pushes: &'p [Push],
) -> impl Iterator<Item = &'p [Push]> {
    pushes.chunk_by(|push, next| board.step(push.from, push.direction) == next.from)
}

/// The boxes and the player after a run of pushes of one box.
fn after<const N: usize>(
    board: &Board<N>,
    boxes: &Bitboard<N>,
    run: &[Push],
) -> (Bitboard<N>, Cell) {
    let last = run[run.len() - 1];
    (
        boxes
            .without(run[0].from)
            .with(board.step(last.from, last.direction)),
        last.from,
    )
}
