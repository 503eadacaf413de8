//! What the strategies of one level share, and what each thread has of its own.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::cell_penalties::CellPenalties;
use super::memo::{Arrival, BoxHash, Link, Memo};
use super::remoteness::Remoteness;
use crate::bitboard::Bitboard;
use crate::family::Request;
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Position, Router};
use crate::puzzles::sokoban::solver::bounds::distances::{DistanceMap, Distances};
use crate::puzzles::sokoban::solver::deadlocks::{Detector, LearntDeadlocks, Tests, boxes_to_push};
use crate::puzzles::sokoban::solver::switches::PI_CORRALS;
use crate::puzzles::sokoban::solver::tuning::Tuning;
use crate::search::{Account, Advance, Budget, Limit, Meter, Work};

/// The work of a flood fill and what usually goes with it.
pub(super) const FLOOD: Work = Work::ticks(12);

/// About what a thread's five routers and two indexes of patterns take.
const WORKER_BYTES_A_CELL: usize = 450;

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
pub(super) struct PruningSwitches {
    pub(super) tests: Tests,
    pub(super) pi_corrals: bool,
}

#[derive(Debug)]
pub(super) struct Shared<'a, const N: usize> {
    pub(super) board: &'a Board<N>,
    pub(super) budget: &'a Budget,
    pub(super) pruning: PruningSwitches,
    pub(super) tuning: Tuning,
    pub(super) memo: Memo,
    /// Tells the other threads that one has ended the search.
    pub(super) is_over: AtomicBool,
    learnt: [LearntDeadlocks<N>; 2],
    remoteness: OnceLock<Result<Remoteness, Limit>>,
    /// In each mode, the distances to each cell that has been a target.
    distance_maps: [Vec<OnceLock<DistanceMap>>; 2],
    roots: [Vec<Position<N>>; 2],
    _memory: Account<'a>,
}

impl<'a, const N: usize> Shared<'a, N> {
    pub(super) fn new(
        board: &'a Board<N>,
        request: &Request,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let mut memory = budget.account();
        memory.take(Memo::fixed_bytes(board.cells()))?;
        let distance_maps = [
            memory.filled(OnceLock::new(), board.cells())?,
            memory.filled(OnceLock::new(), board.cells())?,
        ];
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
            pruning: PruningSwitches {
                tests: Tests::of(request),
                pi_corrals: request.is_on(&PI_CORRALS),
            },
            tuning: Tuning::of(request),
            is_over: AtomicBool::new(false),
            memo: Memo::new(board.cells()),
            learnt: Default::default(),
            remoteness: OnceLock::new(),
            distance_maps,
            roots,
            _memory: memory,
        })
    }

    /// The origin of a search of the whole level.
    pub(super) fn origin(&self, mode: PlayMode, seed: u64) -> Origin<'_, N> {
        Origin {
            mode,
            roots: self.roots(mode),
            fixed: Bitboard::EMPTY,
            relevance: None,
            penalties: CellPenalties::NONE,
            seed,
        }
    }

    /// Where searches in `mode` begin. A solution needs a push, so a level that starts solved
    /// begins after each possible one.
    pub(super) fn roots(&self, mode: PlayMode) -> &[Position<N>] {
        &self.roots[mode as usize]
    }
}

/// Where one search begins.
#[derive(Clone, Copy, Debug)]
pub(super) struct Origin<'r, const N: usize> {
    pub(super) mode: PlayMode,
    /// All of them are in the memo.
    pub(super) roots: &'r [Position<N>],
    /// Boxes that the search takes for walls. If there are any, it proves nothing.
    pub(super) fixed: Bitboard<N>,
    pub(super) penalties: &'r CellPenalties,
    /// If given, a box moves only while it is within so many steps of a cell that differs from the
    /// board aimed at. Such a search proves nothing either.
    pub(super) relevance: Option<u8>,
    /// Varies the ties.
    pub(super) seed: u64,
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
    /// How near the search that it ran last has come to a solution. Less is nearer.
    pub(super) gap: u32,
}

impl<'a, const N: usize> Worker<'a, N> {
    pub(super) fn new(shared: &'a Shared<'a, N>) -> Result<Self, Limit> {
        let Shared {
            board,
            budget,
            pruning,
            ..
        } = *shared;
        let mut memory = budget.account();
        memory.take(board.cells() * WORKER_BYTES_A_CELL)?;
        Ok(Self {
            shared,
            router: Router::new(board),
            meter: budget.meter(),
            detectors: PlayMode::BOTH.map(|mode| {
                Detector::new(
                    board,
                    mode,
                    pruning.tests,
                    &shared.learnt[mode as usize],
                    budget,
                )
            }),
            memory,
            room: 0,
            work: Work::ZERO,
            gap: u32::MAX,
        })
    }

    /// The first to ask for it builds it.
    pub(super) fn remoteness(&mut self) -> Result<&'a Remoteness, Limit> {
        let shared = self.shared;
        let made =
            (shared.remoteness).get_or_init(|| Remoteness::new(shared.board, &mut self.memory));
        made.as_ref().map_err(|&limit| limit)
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

    /// Takes `step` after step, as one turn of about `length`.
    pub(super) fn repeat(
        &mut self,
        length: Work,
        mut step: impl FnMut(&mut Self) -> Result<(), End<N>>,
    ) -> Result<Advance<End<N>>, Limit> {
        let start = self.work();
        while self.work() - start < length && !self.shared.is_over.load(Relaxed) {
            self.meter.pulse()?;
            match step(self) {
                Ok(()) => {}
                Err(End::Limit(limit)) => return Err(limit),
                Err(end) => return Ok(Advance::Ended(end)),
            }
        }
        Ok(Advance::Paused(self.work() - start))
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

    /// The distances of a lone box to each of `targets`.
    pub(super) fn distances(
        &mut self,
        mode: PlayMode,
        targets: &Bitboard<N>,
    ) -> Result<Distances<'a>, Limit> {
        let Shared {
            board,
            budget,
            distance_maps,
            ..
        } = self.shared;
        self.router.place(&Bitboard::EMPTY);
        Distances::from_maps(board, targets, budget, |targets| {
            self.work += Work::ticks(board.cells() / 32);
            let &[target] = targets else {
                return Ok(Cow::Owned(DistanceMap::new(
                    board,
                    &mut self.router,
                    mode,
                    targets,
                )));
            };
            let slot = &distance_maps[mode as usize][target.index()];
            if slot.get().is_none() {
                self.memory.take(board.cells() * size_of::<u16>())?;
                self.work += Work::ticks(board.layout.floor.len());
            }
            Ok(Cow::Borrowed(slot.get_or_init(|| {
                DistanceMap::new(board, &mut self.router, mode, targets)
            })))
        })
    }

    /// Records a position whose boxes have `hash`, and ends the search if the other mode has been there.
    pub(super) fn arrive(
        &mut self,
        mode: PlayMode,
        position: &Position<N>,
        hash: BoxHash,
        link: Link,
    ) -> Result<(), End<N>> {
        const BATCH: usize = 32;
        if self.room == 0 {
            self.memory.take(BATCH * Memo::BYTES_A_POSITION)?;
            self.room = BATCH;
        }
        self.charge(FLOOD);
        match self.shared.memo.arrive(mode, position, hash, link) {
            Arrival::New => {
                self.room -= 1;
                Ok(())
            }
            Arrival::Known => Ok(()),
            Arrival::Met(path) => Err(End::Solved(path)),
        }
    }
}
