//! Takes needless pushes out of a solution.

mod detour;
mod shortcut;

use std::time::Duration;

use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::{Board, Position, Push, Router};
use crate::search::Budget;

/// The most flood fills for a solution that was found at once. One that was dearer to find gets an
/// eighth of its cost more.
const ALLOWANCE: u64 = 166_667;
/// What is left of the time limit for writing the answer out.
pub(super) const MARGIN: Duration = Duration::from_millis(20);
/// The most bytes of positions in a solution that is still worth the trouble.
const MAX_BYTES: usize = 16 << 20;
/// The clock is read after flood fills of this many words in all, so a large board reads it at each.
const WORDS_PER_POLL: usize = 256;

/// The work that shortening may still do, counted in flood fills so that runs repeat exactly.
struct Allowance<'a> {
    left: u64,
    /// The size of the board's bitboards.
    words: usize,
    words_since_poll: usize,
    budget: &'a Budget,
}

impl Allowance<'_> {
    /// Books some flood fills, and watches the clock even if they are none. `None` once the
    /// allowance or the time is used up.
    fn spend(&mut self, floods: usize) -> Option<()> {
        self.left = self.left.saturating_sub(floods as u64);
        self.words_since_poll += floods.max(1) * self.words;
        if self.words_since_poll >= WORDS_PER_POLL {
            self.words_since_poll = 0;
            let is_late = self.budget.time_left().is_some_and(|left| left < MARGIN);
            if is_late || self.budget.check().is_err() {
                self.left = 0;
            }
        }
        (self.left > 0).then_some(())
    }
}

/// A solution with no more pushes than `pushes`, which took the time of `floods` flood fills to
/// find. At a limit it returns what it has.
pub(crate) fn shorten<const N: usize>(
    board: &Board<N>,
    mut pushes: Vec<Push>,
    floods: u64,
    budget: &Budget,
) -> Vec<Push> {
    // A level that starts solved would be shortened to nothing.
    if board.boxes == board.goals || pushes.len() * size_of::<Position<N>>() > MAX_BYTES {
        return pushes;
    }
    let mut allowance = Allowance {
        left: ALLOWANCE + floods / 8,
        words: N,
        words_since_poll: 0,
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
pub(crate) fn pushes_along<const N: usize>(board: &Board<N>, path: &[Position<N>]) -> Vec<Push> {
    legs(board, path).flatten().collect()
}

/// The same, one pair of positions at a time.
fn legs<const N: usize>(board: &Board<N>, path: &[Position<N>]) -> impl Iterator<Item = Vec<Push>> {
    let mut router = Router::new(board);
    path.windows(2).map(move |pair| {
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
        found.expect("one box moves between two positions of a path")
    })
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
