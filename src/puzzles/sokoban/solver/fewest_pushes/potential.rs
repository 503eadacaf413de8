//! The matching bound split into a share for each box, so that a push has a price of its own.
//!
//! Give each target a fixed price, and each box the *height* of its cheapest target, distance minus
//! price. Heights and prices sum to a lower bound, and with the prices of an optimal assignment it is
//! the matching bound. A push lowers one height by at most 1; what it falls short by is its *waste*.
//! A solution is longer than the bound by at least what it wastes, and the waste of separate
//! groups of boxes adds up.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::bitboard::{Bitboard, Cell, Direction};
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Router, Sides, WALL};
use crate::puzzles::sokoban::solver::bounds::prices;
use crate::search::{Budget, Limit};

/// The height of a box that can reach no target.
pub(super) const DEAD: i32 = 1 << 20;

#[derive(Clone)]
pub(super) struct Potential<'a, const N: usize> {
    pub(super) board: &'a Board<N>,
    pub(super) mode: PlayMode,
    /// Where a box is finished: the mode's targets, unless this is for a part of the way.
    pub(super) targets: Bitboard<N>,
    /// Where a box may be left at the end. It is finished on all of these, except where a
    /// [cut](super::split) keeps it in the way.
    pub(super) ends: Bitboard<N>,
    /// The height of a box, by its cell and the side of it that the player is on.
    heights: Vec<[i32; 4]>,
    /// For a cell that cuts the floor apart, the parts, each with a side that leads to it.
    parts: Arc<Vec<Vec<(Bitboard<N>, Direction)>>>,
    /// For each cell, a side that leads to the floor outside those parts.
    open_side: Vec<Direction>,
    /// The sum of the targets' prices.
    pub(super) prices: i32,
}

/// The regions in which a search in this mode starts, among its boxes.
pub(super) fn roots<const N: usize>(board: &Board<N>, mode: PlayMode) -> Vec<Bitboard<N>> {
    match mode {
        PlayMode::Push => vec![board.reach(&board.boxes, board.player)],
        PlayMode::Pull => board.regions(board.floor - board.goals).collect(),
    }
}

/// Fills in the moves that take a lone box to `target`, by its cell and the player's side of it.
pub(super) fn note_distances<const N: usize>(
    router: &mut Router<N>,
    mode: PlayMode,
    target: (Cell, Sides),
    floor: &Bitboard<N>,
    distances: &mut [[i32; 4]],
) {
    for stop in router.routes(mode.reversed(), [target], floor) {
        for side in stop.sides.iter() {
            distances[stop.cell.index()][side.index()] = stop.distance.into();
        }
    }
}

impl<'a, const N: usize> Potential<'a, N> {
    pub(super) fn new(board: &'a Board<N>, mode: PlayMode, budget: &Budget) -> Result<Self, Limit> {
        let cells = board.cells();
        let mut potential = Self {
            board,
            mode,
            targets: board.targets(mode),
            ends: board.targets(mode),
            heights: vec![[DEAD; 4]; cells],
            parts: Arc::new(vec![Vec::new(); cells]),
            open_side: vec![Direction::Up; cells],
            prices: 0,
        };
        let mut router = Router::new(board);
        for cell in board.floor {
            budget.check()?;
            let side_in = |part: &Bitboard<N>| {
                Direction::ALL
                    .into_iter()
                    .find(|&side| part.contains(board.step(cell, side)))
            };
            potential.open_side[cell.index()] = side_in(&board.floor).unwrap_or(Direction::Up);
            if router.is_narrow(cell) {
                let parts = board.regions(board.floor.without(cell));
                Arc::make_mut(&mut potential.parts)[cell.index()] = parts
                    .filter_map(|part| Some((part, side_in(&part)?)))
                    .skip(1)
                    .collect();
                let others = potential.parts[cell.index()]
                    .iter()
                    .fold(board.floor, |rest, (part, _)| rest - *part);
                potential.open_side[cell.index()] = side_in(&others).unwrap_or(Direction::Up);
            }
        }

        let (targets, mut memory) = (board.targets(mode), budget.account());
        let mut distances = memory.filled([DEAD; 4], cells * targets.len())?;
        for (target, table) in targets.into_iter().zip(distances.chunks_mut(cells)) {
            budget.check()?;
            note_distances(&mut router, mode, (target, Sides::ALL), &board.floor, table);
        }
        let players: Vec<Cell> = roots(board, mode)
            .iter()
            .filter_map(Bitboard::first)
            .collect();
        let costs: Vec<Vec<i32>> = board
            .targets(mode.reversed())
            .into_iter()
            .map(|cell| {
                let sides: SmallVec<[_; 4]> = players
                    .iter()
                    .map(|&player| potential.side(cell, player).index())
                    .collect();
                let nearest =
                    |table: &[[i32; 4]]| sides.iter().map(|&side| table[cell.index()][side]).min();
                distances
                    .chunks(cells)
                    .map(|table| nearest(table).unwrap_or(DEAD))
                    .collect()
            })
            .collect();
        for (price, table) in prices(costs, budget)?
            .into_iter()
            .zip(distances.chunks(cells))
        {
            potential.prices += price;
            potential.add_target(table, -price);
        }
        Ok(potential)
    }

    /// A potential for a part of the way, in which every box is dead until targets are added.
    pub(super) fn blank(&self, mode: PlayMode, targets: Bitboard<N>, ends: Bitboard<N>) -> Self {
        Self {
            mode,
            targets,
            ends,
            heights: vec![[DEAD; 4]; self.heights.len()],
            prices: 0,
            ..self.clone()
        }
    }

    /// Lets a box go to a target with these `distances`, on which it has the height `last`.
    pub(super) fn add_target(&mut self, distances: &[[i32; 4]], last: i32) {
        let heights = self.heights.as_flattened_mut().iter_mut();
        for (height, &distance) in heights.zip(distances.as_flattened()) {
            if distance < DEAD {
                *height = (distance + last).min(*height);
            }
        }
    }

    /// What every waste is a multiple of.
    pub(super) fn unit(&self) -> u8 {
        let stride = self.board.layout.stride;
        let mut parities = self.board.floor.into_iter().flat_map(|cell| {
            let colour = (cell.index() / stride + cell.index() % stride) as i32;
            let live = self.heights[cell.index()]
                .into_iter()
                .filter(|&height| height < DEAD);
            live.map(move |height| (height + colour) & 1)
        });
        let first = parities.next();
        1 + u8::from(parities.all(|parity| Some(parity) == first))
    }

    /// A side of `cell` that the player could walk to if a box there were the only one.
    #[inline]
    pub(super) fn side(&self, cell: Cell, player: Cell) -> Direction {
        let part = self.parts[cell.index()]
            .iter()
            .find(|(part, _)| part.contains(player));
        part.map_or(self.open_side[cell.index()], |&(_, side)| side)
    }

    #[inline]
    pub(super) fn height(&self, cell: Cell, side: Direction) -> i32 {
        self.heights[cell.index()][side.index()]
    }

    /// The fewest pushes if nothing is wasted; `None` if some box is dead.
    pub(super) fn bound(&self, boxes: &Bitboard<N>, player: Cell) -> Option<i32> {
        let height =
            |cell| Some(self.height(cell, self.side(cell, player))).filter(|&height| height < DEAD);
        boxes
            .into_iter()
            .try_fold(self.prices, |sum, cell| Some(sum + height(cell)?))
    }

    /// The side of a box on which the player is before and after moving it in `direction`.
    #[inline]
    pub(super) fn handle(&self, direction: Direction) -> Direction {
        if self.mode == PlayMode::Push {
            direction.opposite()
        } else {
            direction
        }
    }

    /// The waste of a move. It is about [`DEAD`] for one that kills the box.
    #[inline]
    pub(super) fn waste(&self, from: Cell, direction: Direction) -> i32 {
        let side = self.handle(direction);
        1 + self.height(self.board.step(from, direction), side) - self.height(from, side)
    }

    /// Takes the box on `from` everywhere it can go without waste while the others stand still, until
    /// `arrive` says `true`. That is told each target on the way, and the player's side of it.
    pub(super) fn slide(
        &self,
        boxes: &Bitboard<N>,
        reach: &Bitboard<N>,
        from: Cell,
        mut arrive: impl FnMut(Cell, Direction) -> bool,
    ) -> bool {
        let (board, targets) = (self.board, self.targets);
        let free = (board.floor - *boxes).with(from);
        let mut seen = [Bitboard::<N>::EMPTY; 4];
        let mut stack = SmallVec::<[(Cell, Option<Direction>); 32]>::new();
        stack.push((from, None));
        while let Some((cell, came)) = stack.pop() {
            let mut region = None;
            for direction in Direction::ALL {
                let side = self.handle(direction);
                let (to, stand) = (board.step(cell, direction), board.step(cell, side));
                if self.waste(cell, direction) != 0
                    || !(free.contains(to)
                        & free.contains(stand)
                        & free.contains(board.step(to, side)))
                    || seen[side.index()].contains(to)
                {
                    continue;
                }
                let can_stand = came.map_or(reach.contains(stand), |came: Direction| {
                    let player = board.step(cell, came);
                    let corner = if came == side.opposite() {
                        WALL
                    } else {
                        board.step(player, side)
                    };
                    came == side
                        || free.contains(corner)
                        || region
                            .get_or_insert_with(|| {
                                board.flood(Bitboard::of(player), &free.without(cell))
                            })
                            .contains(stand)
                });
                if can_stand {
                    if targets.contains(to) && arrive(to, side) {
                        return true;
                    }
                    seen[side.index()].insert(to);
                    stack.push((to, Some(side)));
                }
            }
        }
        false
    }

    /// Whether the box on `cell` is on a target within reach, or can be taken to one without waste.
    #[inline]
    pub(super) fn is_loose(&self, boxes: &Bitboard<N>, reach: &Bitboard<N>, cell: Cell) -> bool {
        self.targets.contains(cell) || self.slide(boxes, reach, cell, |_, _| true)
    }
}
