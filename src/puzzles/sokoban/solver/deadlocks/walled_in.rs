//! Boxes frozen on targets are walls from then on, and may spoil the rest of the level.
//!
//! With them as walls, every other box must still reach an open target, and every open target must
//! still be reached by a box. Also, targets whose boxes could never be moved *backward* out of the
//! finished board can never be filled, so they must be filled already.
//!
//! Here the two boxes in the corridor hold each other on their goals. The third box can move, but the
//! goal behind them is lost.
//!
//! ```text
//! #########
//! #.**    #
//! #### $@ #
//! ####    #
//! #########
//! ```

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::CACHE_BYTES;
use super::freeze::frozen_beside;
use crate::bitboard::Bitboard;
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Router, Sides};

/// Each may take a search of the whole board, and to find fewer frozen boxes is always sound.
const MAX_EXTENSIONS: usize = 4;

/// What one set of frozen boxes leaves of the level.
#[derive(Clone, Copy, Debug)]
struct Remains<const N: usize> {
    live: Bitboard<N>,
    /// Targets that no box can be brought to any more.
    sealed: Bitboard<N>,
}

#[derive(Debug)]
pub(super) struct WalledIn<'a, const N: usize> {
    board: &'a Board<N>,
    mode: PlayMode,
    router: Router<'a, N>,
    cache: HashMap<Bitboard<N>, Remains<N>, FxBuildHasher>,
}

impl<'a, const N: usize> WalledIn<'a, N> {
    pub(super) fn new(board: &'a Board<N>, mode: PlayMode) -> Self {
        Self {
            board,
            mode,
            router: Router::new(board),
            cache: HashMap::default(),
        }
    }

    /// Adds to `frozen`, which are all on targets, the boxes that can never move because of them: those
    /// whose every move would lead to a cell that is now dead, and those on targets that could never be
    /// filled again. `false` if one of them is off the targets, or such a target is empty.
    pub(super) fn extend(&mut self, boxes: &Bitboard<N>, frozen: &mut Bitboard<N>) -> bool {
        let (board, mode) = (self.board, self.mode);
        for _ in 0..MAX_EXTENSIONS {
            let Remains { live, sealed } = self.remains(frozen);
            let loose = *boxes - *frozen;
            if !loose.is_subset(&live) {
                return false;
            }
            let mut more = frozen_beside(board, mode, loose, frozen, &live);
            // A box that has been taken away might have stood on a sealed target.
            if boxes.len() == board.layout.goals.len() {
                more |= sealed;
            }
            if more.is_empty() || !more.is_subset(&(board.targets(mode) & *boxes)) {
                return more.is_empty();
            }
            *frozen |= more;
        }
        true
    }

    /// The dearer tests, for when a box has only now frozen. `frozen` have been extended. Nothing is found
    /// unless `boxes` are all of the level's.
    pub(super) fn is_dead(
        &mut self,
        boxes: &Bitboard<N>,
        reach: &Bitboard<N>,
        frozen: &Bitboard<N>,
    ) -> bool {
        let (board, mode) = (self.board, self.mode);
        if boxes.len() < board.layout.goals.len() {
            return false;
        }
        let live = self.remains(frozen).live;
        let (loose, open) = (*boxes - *frozen, board.targets(mode) - *frozen);
        let walkable = board.flood(*reach, &(board.floor - *frozen));
        if !(loose ^ open).is_subset(&walkable) {
            return true;
        }
        self.router.place(frozen);
        let stops = self.router.routes(
            mode,
            loose.into_iter().map(|cell| (cell, Sides::ALL)),
            &live,
        );
        !(open - loose).is_subset(&stops.iter().map(|stop| stop.cell).collect())
    }

    pub(super) fn cache_bytes(&self) -> usize {
        self.cache.allocation_size()
    }

    fn remains(&mut self, frozen: &Bitboard<N>) -> Remains<N> {
        if let Some(remains) = self.cache.get(frozen) {
            return *remains;
        }
        if self.cache.len() * size_of::<(Bitboard<N>, Remains<N>)>() > CACHE_BYTES {
            self.cache.clear();
        }
        let (board, backward) = (self.board, self.mode.reversed());
        let open = board.targets(self.mode) - *frozen;
        self.router.place(frozen);
        let remains = Remains {
            live: self.router.span(backward, &open),
            sealed: frozen_beside(board, backward, open, frozen, &board.floor),
        };
        self.cache.insert(*frozen, remains);
        remains
    }
}
