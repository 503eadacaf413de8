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
    obstacles: Obstacles<'a, N>,
    seen: Vec<Sides>,
    stops: Vec<Stop>,
}

impl<'a, const N: usize> Router<'a, N> {
    pub(crate) fn new(board: &'a Board<N>) -> Self {
        Self {
            board,
            obstacles: Obstacles::new(&board.layout),
            seen: vec![Sides::default(); board.cells()],
            stops: Vec::new(),
        }
    }

    /// Sets the boxes that stand still.
    pub(crate) fn place(&mut self, boxes: &Bitboard<N>) {
        self.obstacles.place(boxes, None);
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
        self.search(mode, starts, allowed)
    }

    /// [`Self::routes`], to be inlined.
    #[inline(always)]
    fn search(
        &mut self,
        mode: PlayMode,
        starts: impl IntoIterator<Item = (Cell, Sides)>,
        allowed: &Bitboard<N>,
    ) -> &[Stop] {
        for stop in &self.stops {
            self.seen[stop.cell.index()] = Sides::default();
        }
        self.stops.clear();
        for (cell, sides) in starts {
            for side in Sides(sides.0 & self.obstacles.open(cell).0).iter() {
                if !self.seen[cell.index()].contains(side) {
                    self.arrive(cell, side, 0, u32::MAX);
                }
            }
        }
        // A pushed box moves away from the player's side, and a pulled one toward it.
        let turn = usize::from(mode == PlayMode::Push);
        let mut next = 0;
        while let Some(&stop) = self.stops.get(next) {
            let neighbours = self.board.layout.steps[stop.cell.index()];
            let open = self.obstacles.open(stop.cell).0;
            // All four sides are tested without a branch, as none could be predicted.
            let mut ways = 0;
            for side in 0..4 {
                let cell = neighbours[side ^ turn];
                let is_free = open >> (side ^ turn) & u8::from(allowed.contains(cell));
                ways |= is_free << side & self.obstacles.open(cell).0 & !self.seen[cell.index()].0;
            }
            for side in Sides(ways & stop.sides.0).iter() {
                self.arrive(
                    neighbours[side.index() ^ turn],
                    side,
                    stop.distance + 1,
                    next as u32,
                );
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
        self.routes_in_turn(mode, (boxes, reach), from, allowed)
    }

    /// [`Self::routes_of`] for a hot loop, into which it is inlined. It is cheapest for one box of a
    /// position after another.
    #[inline(always)]
    pub(crate) fn routes_in_turn(
        &mut self,
        mode: PlayMode,
        (boxes, reach): (&Bitboard<N>, &Bitboard<N>),
        from: Cell,
        allowed: &Bitboard<N>,
    ) -> &[Stop] {
        self.obstacles
            .place(boxes, boxes.contains(from).then_some(from));
        let side = Direction::ALL
            .into_iter()
            .find(|&side| reach.contains(self.board.step(from, side)));
        self.search(mode, side.map(|side| (from, Sides::of(side))), allowed)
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
