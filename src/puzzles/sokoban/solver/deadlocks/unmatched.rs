//! Too many boxes for the targets that they can still reach.
//!
//! In a solution each open target receives a box of its own, by a way that the frozen boxes leave.
//! So the position is dead unless the targets can be matched to boxes that could come to them on a
//! board with nothing else on it.
//!
//! ```text
//! ############
//! #@         #     Each box can reach a goal and each goal can be reached, but the two boxes on
//! # $ $.# $..#     the left have one goal between them.
//! #          #
//! ############
//! ```

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::CACHE_BYTES;
use crate::bitboard::Bitboard;
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Router};
use crate::puzzles::sokoban::solver::bounds::assignment::Assignment;

/// A set of frozen boxes costs a search for each target, so it must first come up this often.
const WORTH_ASKING: u32 = 4;
/// With more floor cells times targets, those searches would overrun a time limit.
const MAX_STEPS: usize = 1 << 17;
const STEPS_AN_EFFORT: usize = 12;

/// What is known of one set of frozen boxes.
#[derive(Debug, Default)]
struct Record<const N: usize> {
    asked: u32,
    /// For each open target, the cells from which a box can come to it. The narrowest are first.
    spans: Vec<Bitboard<N>>,
}

#[derive(Debug)]
pub(super) struct Unmatched<'a, const N: usize> {
    board: &'a Board<N>,
    mode: PlayMode,
    cache: HashMap<Bitboard<N>, Record<N>, FxBuildHasher>,
    bytes: usize,
    assignment: Assignment<N>,
}

impl<'a, const N: usize> Unmatched<'a, N> {
    pub(super) fn new(board: &'a Board<N>, mode: PlayMode) -> Self {
        Self {
            board,
            mode,
            cache: HashMap::default(),
            bytes: 0,
            assignment: Assignment::default(),
        }
    }

    pub(super) fn cache_bytes(&self) -> usize {
        self.cache.allocation_size() + self.bytes
    }

    /// `frozen` are all on targets. Nothing is found unless `boxes` are all of the level's.
    pub(super) fn is_dead(
        &mut self,
        boxes: &Bitboard<N>,
        frozen: &Bitboard<N>,
        router: &mut Router<'a, N>,
        effort: &mut u64,
    ) -> bool {
        let (board, mode) = (self.board, self.mode);
        let targets = board.layout.goals.len();
        if targets * board.layout.floor.len() > MAX_STEPS || boxes.len() < targets {
            return false;
        }
        if self.bytes > CACHE_BYTES {
            self.cache.clear();
            self.bytes = 0;
        }
        let Record { asked, spans } = self.cache.entry(*frozen).or_insert_with(|| {
            self.bytes += size_of::<(Bitboard<N>, Record<N>)>();
            Record::default()
        });
        *asked = asked.saturating_add(1);
        if *asked == WORTH_ASKING {
            router.place(frozen);
            let open = (board.targets(mode) - *frozen).into_iter();
            spans.extend(open.map(|target| router.span(mode.reversed(), &Bitboard::of(target))));
            tiny_sort::stable::sort_by_key(spans, Bitboard::len);
            self.bytes += spans.capacity() * size_of::<Bitboard<N>>();
            for span in &*spans {
                *effort += (1 + span.len() / STEPS_AN_EFFORT) as u64;
            }
        }
        !self.assignment.exists(&*spans, &(*boxes - *frozen))
    }
}
