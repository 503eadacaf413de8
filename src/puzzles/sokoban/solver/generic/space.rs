//! Sokoban as a [`Problem`], for the generic searches and `explore`.
//!
//! States have one type at every size of board, so each search is compiled once and not once a size.
//! Moves are still generated on the smallest bitboard that holds the level.

use std::sync::{Mutex, OnceLock};

use smallvec::{SmallVec, smallvec};

use crate::bitboard::{Bitboard, Cell, Direction};
use crate::family::{Goal, Request};
use crate::puzzles::sokoban::solver::board::{Board, OnBoard, PlayMode, Push, WALL};
use crate::puzzles::sokoban::solver::bounds::distances::Distances;
use crate::puzzles::sokoban::solver::bounds::matching::Matcher;
use crate::puzzles::sokoban::solver::deadlocks::{boxes_to_push, is_freeze_deadlock};
use crate::puzzles::sokoban::solver::switches::{DEAD_SQUARES, FREEZE, PI_CORRALS};
use crate::search::{Account, Budget, Cost, Limit, Problem};

/// Beyond this many words, one expansion can outlast the time limit, so it watches the clock.
const QUICK_WORDS: usize = 16;
const PLAYER_BITS: usize = 16;

/// The player's cell in the lowest bits, then a bit for each cell that a box may stand on.
pub(super) type State = SmallVec<[u64; 2]>;

/// The boxes of a state, lowest first, as places in [`StateSpace::box_cells`].
#[inline]
pub(super) fn box_numbers(state: &State) -> impl Iterator<Item = usize> {
    let words = &state[..];
    let (mut at, mut word) = (0, words[0] >> PLAYER_BITS << PLAYER_BITS);
    std::iter::from_fn(move || {
        while word == 0 {
            at += 1;
            word = *words.get(at)?;
        }
        let bit = word.trailing_zeros() as usize;
        word &= word - 1;
        Some(at * 64 + bit - PLAYER_BITS)
    })
}

/// Whether a box stands on the cell at place `number` in [`StateSpace::box_cells`].
#[inline]
pub(super) fn has_box(state: &State, number: usize) -> bool {
    let bit = PLAYER_BITS + number;
    state[bit / 64] >> (bit % 64) & 1 != 0
}

#[inline]
pub(super) fn player(state: &State) -> Cell {
    Cell(state[0] as u16)
}

#[inline]
pub(super) fn heap_bytes(state: &State) -> usize {
    if state.spilled() {
        size_of_val(&state[..])
    } else {
        0
    }
}

/// What counts as one move of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MoveUnit {
    /// A push. The player is anywhere in a region, which its lowest cell stands for.
    Push,
    /// A shortest walk and a push, priced by their steps.
    WalkAndPush,
    /// One step of the player, which may push.
    Step,
}

/// The tests that cut the space down. By default there are none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pruning {
    dead_squares: bool,
    freeze: bool,
    pi_corrals: bool,
    /// Whether states get the matching bound, which also finds some of them dead.
    pub(super) matching: bool,
}

impl Pruning {
    /// Every test that keeps the least cost when moves are of this unit.
    pub(super) fn all(move_unit: MoveUnit) -> Self {
        Self {
            dead_squares: true,
            freeze: true,
            pi_corrals: move_unit == MoveUnit::Push,
            matching: true,
        }
    }

    /// The tests that `request` leaves on, without the matching bound.
    pub(super) fn requested(request: &Request) -> Self {
        Self {
            dead_squares: request.is_on(&DEAD_SQUARES),
            freeze: request.is_on(&FREEZE),
            pi_corrals: request.is_on(&PI_CORRALS) && request.goal != Goal::MinMoves,
            matching: false,
        }
    }
}

/// A state space whose size of board is hidden.
pub(super) trait StateSpace: Sync {
    fn root(&self) -> State;
    fn is_solved(&self, state: &State) -> bool;
    /// A step that pushes nothing is `None`.
    fn expand(&self, state: &State, emit: &mut dyn FnMut(Option<Push>, State, Cost));
    fn estimate(&self, state: &State) -> Option<Cost>;
    fn lurd(&self, moves: &[Option<Push>]) -> String;
    /// The cells that a box may stand on, in the order in which [`box_numbers`] counts them.
    fn box_cells(&self) -> &[Cell];
    /// The limit that cut an expansion short, after which a search proves nothing.
    fn cut_short(&self) -> Option<Limit>;
}

impl Problem for &dyn StateSpace {
    type State = State;
    type Move = Option<Push>;

    fn start(&self) -> State {
        self.root()
    }

    fn is_goal(&self, state: &State) -> bool {
        self.is_solved(state)
    }

    fn successors(&self, state: &State, mut emit: impl FnMut(Self::Move, State, Cost)) {
        self.expand(state, &mut emit);
    }

    fn bound(&self, state: &State) -> Option<Cost> {
        self.estimate(state)
    }

    fn heap_bytes(&self, state: &State) -> usize {
        heap_bytes(state)
    }
}

/// Describes a level's state space. [`Layout::dispatch`](crate::puzzles::sokoban::solver::board::Layout::dispatch) builds it.
pub(super) struct SpaceBuilder<'a> {
    pub(super) move_unit: MoveUnit,
    pub(super) pruning: Pruning,
    /// Whether the start is no goal even if every box is on one.
    pub(super) needs_push: bool,
    /// Whether a slow expansion stops when the run is over. The caller must then ask
    /// [`StateSpace::cut_short`] before it believes a search.
    pub(super) watches_clock: bool,
    pub(super) budget: &'a Budget,
}

impl<'a> OnBoard for SpaceBuilder<'a> {
    type Output = Result<Box<dyn StateSpace + 'a>, Limit>;

    fn run<const N: usize>(self, board: &Board<N>) -> Self::Output {
        let Self {
            move_unit,
            pruning,
            budget,
            ..
        } = self;
        let lands = if pruning.dead_squares {
            *board.live(PlayMode::Push)
        } else {
            board.floor
        };
        let cells: Vec<Cell> = (lands | board.boxes).into_iter().collect();
        let mut bits = vec![0; board.cells()];
        for (bit, cell) in (PLAYER_BITS..).zip(&cells) {
            bits[cell.index()] = bit;
        }
        let distances = pruning
            .matching
            .then(|| Distances::new(board, PlayMode::Push, &board.goals, budget))
            .transpose()?;
        let matchers = distances
            .iter()
            .flat_map(|distances| {
                (0..budget.threads()).map(|_| Mutex::new(Matcher::new(distances)))
            })
            .collect();
        let mut space = BoardSpace {
            board: board.clone(),
            move_unit,
            pruning,
            unpushed: self.needs_push && board.boxes == board.goals,
            lands,
            cells,
            bits,
            solved: State::new(),
            distances,
            matchers,
            clock: (self.watches_clock && !board.layout.fits::<QUICK_WORDS>()).then_some(budget),
            cut: OnceLock::new(),
            memory: budget.account(),
        };
        space.solved = space.pack(&board.goals, WALL);
        // The successors of one state, which a search holds before it books them.
        let successors = budget.threads() * Direction::ALL.len() * board.boxes.len();
        let bytes = successors * size_of_val(&space.solved[..]);
        space.memory.take(bytes)?;
        Ok(Box::new(space))
    }
}

struct BoardSpace<'a, const N: usize> {
    board: Board<N>,
    move_unit: MoveUnit,
    pruning: Pruning,
    /// The level starts solved, so states before the first push carry a mark: a last word more.
    unpushed: bool,
    /// The cells onto which a box may be pushed.
    lands: Bitboard<N>,
    /// The cell of each bit of a state, and the bit of each cell.
    cells: Vec<Cell>,
    bits: Vec<usize>,
    solved: State,
    distances: Option<Distances<'a>>,
    /// One for each thread. Each repairs the last assignment that it made.
    matchers: Vec<Mutex<Matcher<N>>>,
    /// The budget that expansions watch, if they do.
    clock: Option<&'a Budget>,
    /// The limit that cut an expansion short, after which the search proves nothing.
    cut: OnceLock<Limit>,
    memory: Account<'a>,
}

fn with_player(mut state: State, player: Cell) -> State {
    state[0] = state[0] >> PLAYER_BITS << PLAYER_BITS | u64::from(player.0);
    state
}

impl<const N: usize> BoardSpace<'_, N> {
    fn flip(&self, state: &mut State, cell: Cell) {
        let bit = self.bits[cell.index()];
        state[bit / 64] ^= 1 << (bit % 64);
    }

    fn pack(&self, boxes: &Bitboard<N>, player: Cell) -> State {
        let mut state = smallvec![0; (PLAYER_BITS + self.cells.len()).div_ceil(64)];
        boxes
            .into_iter()
            .for_each(|cell| self.flip(&mut state, cell));
        with_player(state, player)
    }

    fn unpack(&self, state: &State) -> (Bitboard<N>, Cell) {
        let boxes = box_numbers(state).map(|number| self.cells[number]);
        (boxes.collect(), player(state))
    }

    /// The cell that a state records for the player.
    fn stand_in(&self, boxes: &Bitboard<N>, player: Cell) -> Cell {
        if self.move_unit == MoveUnit::Push {
            self.board.position(*boxes, player).player
        } else {
            player
        }
    }

    fn is_cut(&self) -> bool {
        let limit = self.clock.and_then(|budget| budget.check().err());
        limit.inspect(|&limit| _ = self.cut.set(limit)).is_some()
    }

    /// Emits the pushes of `worth` that a player somewhere in `stands` can make.
    fn push_from(
        &self,
        state: &State,
        (boxes, worth): (&Bitboard<N>, &Bitboard<N>),
        stands: &Bitboard<N>,
        cost: Cost,
        emit: &mut dyn FnMut(Option<Push>, State, Cost),
    ) {
        let board = &self.board;
        let movable = board.movable_within(PlayMode::Push, worth, stands, &(self.lands - *boxes));
        for direction in Direction::ALL {
            for from in movable[direction.index()] {
                if self.is_cut() {
                    return;
                }
                let to = board.step(from, direction);
                let after = boxes.without(from).with(to);
                if self.pruning.freeze && is_freeze_deadlock(board, PlayMode::Push, &after, to) {
                    continue;
                }
                debug_assert!(self.bits[to.index()] >= PLAYER_BITS, "no bit for {to:?}");
                let mut next = State::from_slice(&state[..self.solved.len()]);
                self.flip(&mut next, from);
                self.flip(&mut next, to);
                emit(
                    Some(Push { from, direction }),
                    with_player(next, self.stand_in(&after, from)),
                    cost,
                );
            }
        }
    }
}

impl<const N: usize> StateSpace for BoardSpace<'_, N> {
    fn root(&self) -> State {
        let board = &self.board;
        let mut state = self.pack(&board.boxes, self.stand_in(&board.boxes, board.player));
        state.extend(self.unpushed.then_some(0));
        state
    }

    fn is_solved(&self, state: &State) -> bool {
        (state[0] ^ self.solved[0]) >> PLAYER_BITS == 0 && state[1..] == self.solved[1..]
    }

    fn expand(&self, state: &State, emit: &mut dyn FnMut(Option<Push>, State, Cost)) {
        let board = &self.board;
        let (boxes, player) = self.unpack(state);
        let (mut stands, mut unvisited) = (Bitboard::of(player), board.floor - boxes);
        match self.move_unit {
            MoveUnit::Push => {
                let reach = board.flood(stands, &unvisited);
                let worth = if self.pruning.pi_corrals && board.layout.fits::<QUICK_WORDS>() {
                    boxes_to_push(board, &boxes, &reach)
                } else {
                    boxes
                };
                self.push_from(state, (&boxes, &worth), &reach, 1, emit);
            }
            MoveUnit::WalkAndPush => {
                for cost in (1..).take_while(|_| !self.is_cut()) {
                    self.push_from(state, (&boxes, &boxes), &stands, cost, emit);
                    unvisited -= stands;
                    stands = board.beside(&stands) & unvisited;
                    if stands.is_empty() {
                        break;
                    }
                }
            }
            MoveUnit::Step => {
                for cell in board.beside(&stands) & unvisited {
                    emit(None, with_player(State::from_slice(state), cell), 1);
                }
                self.push_from(state, (&boxes, &boxes), &stands, 1, emit);
            }
        }
    }

    fn estimate(&self, state: &State) -> Option<Cost> {
        let Some(distances) = self.distances.as_ref().filter(|_| !self.is_cut()) else {
            return Some(0);
        };
        let (boxes, _) = self.unpack(state);
        match self
            .matchers
            .iter()
            .find_map(|matcher| matcher.try_lock().ok())
        {
            Some(mut matcher) => matcher.load(distances, &boxes),
            None => Matcher::new(distances).load(distances, &boxes),
        }
    }

    fn lurd(&self, moves: &[Option<Push>]) -> String {
        self.board.lurd(moves.iter().copied().flatten())
    }

    fn box_cells(&self) -> &[Cell] {
        &self.cells
    }

    fn cut_short(&self) -> Option<Limit> {
        self.cut.get().copied()
    }
}
