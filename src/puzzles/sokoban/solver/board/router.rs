//! Everywhere that one box can be taken while all the others stand still.

use super::sides::Obstacles;
use super::{Board, PlayMode, Push, Sides};
use crate::bitboard::{Bitboard, Cell, Direction};

/// A place on a box's way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop {
    pub(crate) cell: Cell,
    /// The side on which the player arrives.
    pub(crate) side: Direction,
    /// All the sides that the player can then walk to.
    pub(crate) sides: Sides,
    /// The number of separate free regions that the box has beside it here.
    pub(crate) regions: u8,
    /// The number of separate stretches of obstacle that it touches here.
    pub(crate) contacts: u8,
    /// The fewest pushes or pulls that lead here.
    pub(crate) distance: u16,
    /// The stop before this one; out of range at a start.
    pub(crate) previous: u32,
}

/// A breadth-first search over a box's cell and the player's side of it.
#[derive(Debug)]
pub(crate) struct Router<'a, const N: usize> {
    board: &'a Board<N>,
    obstacles: Obstacles<'a>,
    boxes: Bitboard<N>,
    joined: bool,
    seen: Vec<Sides>,
    stops: Vec<Stop>,
}

impl<'a, const N: usize> Router<'a, N> {
    pub(crate) fn new(board: &'a Board<N>) -> Self {
        Self {
            board,
            obstacles: Obstacles::new(&board.layout),
            boxes: Bitboard::EMPTY,
            joined: false,
            seen: vec![Sides::default(); board.cells()],
            stops: Vec::new(),
        }
    }

    /// Sets the boxes that stand still.
    pub(crate) fn place(&mut self, boxes: &Bitboard<N>) {
        for cell in self.boxes ^ *boxes {
            self.obstacles.toggle(cell);
            self.joined = false;
        }
        self.boxes = *boxes;
    }

    /// Whether a box on `cell` would send the player on a detour, or bar the way.
    pub(crate) fn is_narrow(&self, cell: Cell) -> bool {
        self.obstacles.is_narrow(cell)
    }

    /// The stops of a box that starts on any of `starts`, with the player on any of the sides given,
    /// and stays within `allowed`. They come nearest first, so the starts lead.
    pub(crate) fn routes(
        &mut self,
        mode: PlayMode,
        starts: impl IntoIterator<Item = (Cell, Sides)>,
        allowed: &Bitboard<N>,
    ) -> &[Stop] {
        for stop in self.stops.drain(..) {
            self.seen[stop.cell.index()] = Sides::default();
        }
        for (cell, sides) in starts {
            for side in Sides(sides.0 & self.obstacles.open(cell).0).iter() {
                self.arrive(cell, side, 0, u32::MAX);
            }
        }
        let (board, allowed) = (self.board, *allowed - self.boxes);
        let mut next = 0;
        while let Some(&stop) = self.stops.get(next) {
            for side in stop.sides.iter() {
                let cell = board.step(
                    stop.cell,
                    if mode == PlayMode::Push {
                        side.opposite()
                    } else {
                        side
                    },
                );
                if allowed.contains(cell) && self.obstacles.open(cell).contains(side) {
                    self.arrive(cell, side, stop.distance.saturating_add(1), next as u32);
                }
            }
            next += 1;
        }
        &self.stops
    }

    /// The stops of the box on `from` when the player has `reach`. The first is where it stands,
    /// unless the player cannot get to it.
    pub(crate) fn routes_of(
        &mut self,
        mode: PlayMode,
        boxes: &Bitboard<N>,
        reach: &Bitboard<N>,
        from: Cell,
        allowed: &Bitboard<N>,
    ) -> &[Stop] {
        self.place(&boxes.without(from));
        let side = Direction::ALL
            .into_iter()
            .find(|&side| reach.contains(self.board.step(from, side)));
        self.routes(mode, side.map(|side| (from, Sides::of(side))), allowed)
    }

    /// The cells that a box from `starts` can get to, wherever the player begins.
    pub(crate) fn span(&mut self, mode: PlayMode, starts: &Bitboard<N>) -> Bitboard<N> {
        let board = self.board;
        let stops = self.routes(
            mode,
            starts.into_iter().map(|cell| (cell, Sides::ALL)),
            &board.floor,
        );
        stops.iter().map(|stop| stop.cell).collect::<Bitboard<N>>() | *starts
    }

    /// The fewest pushes that take the box on `from` to `to` and leave the player in `reach_after`.
    pub(crate) fn pushes(
        &mut self,
        boxes: &Bitboard<N>,
        reach: &Bitboard<N>,
        (from, to): (Cell, Cell),
        reach_after: &Bitboard<N>,
    ) -> Option<Vec<Push>> {
        let board = self.board;
        let is_enough = |direction: &Direction| {
            board.step(from, *direction) == to
                && reach.contains(board.step(from, direction.opposite()))
                && reach_after.contains(from)
        };
        if let Some(direction) = Direction::ALL.into_iter().find(is_enough) {
            return Some(vec![Push { from, direction }]);
        }
        let stops = self.routes_of(PlayMode::Push, boxes, reach, from, &board.floor);
        let mut stop = stops
            .iter()
            .find(|stop| stop.cell == to && reach_after.contains(board.step(to, stop.side)))?;
        let mut pushes = Vec::new();
        while let Some(previous) = stops.get(stop.previous as usize) {
            pushes.push(Push {
                from: previous.cell,
                direction: stop.side.opposite(),
            });
            stop = previous;
        }
        pushes.reverse();
        Some(pushes)
    }

    #[inline(always)]
    fn arrive(&mut self, cell: Cell, side: Direction, distance: u16, previous: u32) {
        if self.seen[cell.index()].contains(side) {
            return;
        }
        if !self.joined && self.obstacles.is_narrow(cell) {
            self.obstacles.join(self.boxes.into_iter());
            self.joined = true;
        }
        let (sides, regions) = self.obstacles.split(cell, side);
        self.seen[cell.index()].0 |= sides.0;
        self.stops.push(Stop {
            cell,
            side,
            sides,
            regions,
            contacts: self.obstacles.contacts(cell),
            distance,
            previous,
        });
    }
}
