//! What the strategies of one level share, and what each thread has of its own.

use std::sync::OnceLock;

use super::fess::Terrain;
use super::memo::{Arrival, Link, Memo};
use crate::bitboard::Bitboard;
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Position, Router};
use crate::puzzles::sokoban::solver::deadlocks::{Detector, Lessons, Tests, boxes_to_push};
use crate::puzzles::sokoban::solver::matching::Distances;
use crate::search::{Account, Budget, Limit, Meter};

/// Effort in units of some tens of nanoseconds, counted and not timed, so that one thread always does the same.
pub(super) type Work = u64;

/// The work of a flood fill and what usually goes with it.
pub(super) const FLOOD: Work = 12;

/// What ends all the searches of a level. It travels as an error so that `?` carries it out.
#[derive(Debug)]
pub(super) enum End<const N: usize> {
    /// The positions of a solution; one box moves from each to the next.
    Solved(Vec<Position<N>>),
    /// An exhaustive search ran out of positions.
    Exhausted,
    /// The caller has no more use for a solution.
    Stopped,
    Limit(Limit),
}

impl<const N: usize> From<Limit> for End<N> {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

/// The pruning that is switched on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pruning {
    pub(super) tests: Tests,
    pub(super) pi_corrals: bool,
}

#[derive(Debug)]
pub(super) struct Shared<'a, const N: usize> {
    pub(super) board: &'a Board<N>,
    pub(super) budget: &'a Budget,
    pub(super) pruning: Pruning,
    pub(super) memo: Memo<N>,
    lessons: [Lessons<N>; 2],
    terrain: OnceLock<Result<Terrain<N>, Limit>>,
    distances: [Distances<'a>; 2],
    roots: [Vec<Position<N>>; 2],
    _memory: Account<'a>,
}

impl<'a, const N: usize> Shared<'a, N> {
    pub(super) fn new(
        board: &'a Board<N>,
        pruning: Pruning,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let distances = |mode| Distances::new(board, mode, &board.targets(mode), budget);
        let distances = [distances(PlayMode::Push)?, distances(PlayMode::Pull)?];
        let mut memory = budget.account();
        memory.take(Memo::<N>::FIXED_BYTES)?;
        let mut roots = [Vec::new(), Vec::new()];
        for region in board.regions(board.floor - board.goals) {
            budget.check()?;
            memory.push(
                &mut roots[PlayMode::Pull as usize],
                Position::new(board.goals, &region),
            )?;
        }
        let reach = board.reach(&board.boxes, board.player);
        if board.boxes == board.goals {
            for step in board.steps(PlayMode::Push, &board.boxes, &reach, &board.boxes) {
                budget.check()?;
                let root = board.position(step.applied_to(&board.boxes), step.player);
                memory.push(&mut roots[PlayMode::Push as usize], root)?;
            }
        } else {
            roots[PlayMode::Push as usize].push(Position::new(board.boxes, &reach));
        }
        Ok(Self {
            board,
            budget,
            pruning,
            memo: Memo::new(),
            lessons: Default::default(),
            terrain: OnceLock::new(),
            distances,
            roots,
            _memory: memory,
        })
    }

    /// To the targets of `mode`.
    pub(super) fn distances(&self, mode: PlayMode) -> &Distances<'a> {
        &self.distances[mode as usize]
    }

    /// Where searches in `mode` begin. A solution needs a push, so a level that starts solved
    /// begins after each possible one.
    pub(super) fn roots(&self, mode: PlayMode) -> &[Position<N>] {
        &self.roots[mode as usize]
    }
}

#[derive(Debug)]
pub(super) struct Worker<'a, const N: usize> {
    pub(super) shared: &'a Shared<'a, N>,
    pub(super) router: Router<'a, N>,
    pub(super) meter: Meter<'a>,
    detectors: [Detector<'a, N>; 2],
    memory: Account<'a>,
    /// Positions that the memo can take before more memory is booked.
    room: usize,
    work: Work,
}

impl<'a, const N: usize> Worker<'a, N> {
    pub(super) fn new(shared: &'a Shared<'a, N>) -> Self {
        let Shared {
            board,
            budget,
            pruning,
            ..
        } = *shared;
        Self {
            shared,
            router: Router::new(board),
            meter: budget.meter(),
            detectors: PlayMode::BOTH.map(|mode| {
                Detector::new(
                    board,
                    mode,
                    pruning.tests,
                    &shared.lessons[mode as usize],
                    budget,
                )
            }),
            memory: budget.account(),
            room: 0,
            work: 0,
        }
    }

    /// The first to ask for it builds it.
    pub(super) fn terrain(&mut self) -> Result<&'a Terrain<N>, Limit> {
        let Shared {
            board,
            budget,
            terrain,
            ..
        } = self.shared;
        terrain
            .get_or_init(|| Terrain::new(board, budget, &mut self.memory))
            .as_ref()
            .map_err(|&limit| limit)
    }

    #[inline]
    pub(super) fn detector(&mut self, mode: PlayMode) -> &mut Detector<'a, N> {
        &mut self.detectors[mode as usize]
    }

    #[inline]
    pub(super) fn charge(&mut self, work: Work) {
        self.work += work;
    }

    pub(super) fn work(&self) -> Work {
        self.work + FLOOD * (self.detectors[0].effort() + self.detectors[1].effort())
    }

    /// The boxes that a search need move.
    #[inline]
    pub(super) fn boxes_to_move(
        &self,
        mode: PlayMode,
        boxes: &Bitboard<N>,
        reach: &Bitboard<N>,
    ) -> Bitboard<N> {
        if mode == PlayMode::Push && self.shared.pruning.pi_corrals {
            boxes_to_push(self.shared.board, boxes, reach)
        } else {
            *boxes
        }
    }

    /// Records a position, and tells whether the exhaustive search had closed it before.
    pub(super) fn arrive(
        &mut self,
        mode: PlayMode,
        position: &Position<N>,
        link: Link,
        close: bool,
    ) -> Result<bool, End<N>> {
        const BATCH: usize = 32;
        if self.room == 0 {
            self.memory.take(BATCH * Memo::<N>::BYTES_A_POSITION)?;
            self.room = BATCH;
        }
        self.charge(FLOOD);
        match self.shared.memo.arrive(mode, position, link, close) {
            Arrival::New => {
                self.room -= 1;
                Ok(false)
            }
            Arrival::Known { closed } => Ok(closed),
            Arrival::Met(path) => Err(End::Solved(path)),
        }
    }
}
