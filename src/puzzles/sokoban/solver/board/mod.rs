//! A level as bitboards, and how boxes and the player move on it.

mod components;
mod layout;
mod lurd;
mod router;
mod sides;
#[cfg(test)]
pub(crate) mod tests;
mod window;

pub(crate) use layout::{Layout, OnBoard};
pub(crate) use router::{Router, Stop};
pub(crate) use sides::Sides;
pub(crate) use window::Window;

use crate::bitboard::{Bitboard, Cell, Direction};

/// Stands for every wall when stepping. It is never floor, and every step from it leads back to it.
pub(crate) const WALL: Cell = Cell(0);

/// Whether time runs forward or backward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PlayMode {
    /// From the start, pushing boxes to the goals.
    Push,
    /// From the solved board, pulling boxes to where they start.
    Pull,
}

impl PlayMode {
    pub(crate) const BOTH: [Self; 2] = [Self::Push, Self::Pull];

    pub(crate) fn reversed(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// The boxes and the player's region, which its lowest cell stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Position<const N: usize> {
    pub(crate) boxes: Bitboard<N>,
    pub(crate) player: Cell,
}

impl<const N: usize> Position<N> {
    #[inline]
    pub(crate) fn new(boxes: Bitboard<N>, reach: &Bitboard<N>) -> Self {
        Self {
            boxes,
            player: reach.first().unwrap_or(WALL),
        }
    }
}

/// The box on `from` moves one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Push {
    pub(crate) from: Cell,
    pub(crate) direction: Direction,
}

/// The push that a move of the box on `from` is or undoes.
#[inline(always)]
pub(crate) fn as_push(mode: PlayMode, from: Cell, to: Cell, direction: Direction) -> Push {
    match mode {
        PlayMode::Push => Push { from, direction },
        PlayMode::Pull => Push {
            from: to,
            direction: direction.opposite(),
        },
    }
}

/// A box goes from one cell to another, by one push or pull or by many, and leaves the player
/// beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Step {
    pub(crate) from: Cell,
    pub(crate) to: Cell,
    pub(crate) player: Cell,
}

impl Step {
    #[inline]
    pub(crate) fn applied_to<const N: usize>(self, boxes: &Bitboard<N>) -> Bitboard<N> {
        boxes.without(self.from).with(self.to)
    }
}

/// The part of a level that the player could ever enter.
#[derive(Clone, Debug)]
pub(crate) struct Board<const N: usize> {
    pub(crate) layout: Layout,
    pub(crate) floor: Bitboard<N>,
    pub(crate) goals: Bitboard<N>,
    /// The boxes at the start.
    pub(crate) boxes: Bitboard<N>,
    /// The player at the start.
    pub(crate) player: Cell,
    live: [Bitboard<N>; 2],
}

impl<const N: usize> Board<N> {
    pub(crate) fn new(layout: Layout) -> Self {
        let set = |cells: &[Cell]| cells.iter().copied().collect::<Bitboard<N>>();
        let floor = set(&layout.floor);
        let (goals, boxes) = (set(&layout.goals), set(&layout.boxes));
        let mut board = Self {
            player: layout.player,
            layout,
            floor,
            goals,
            boxes,
            live: [floor; 2],
        };
        let mut router = Router::new(&board);
        let live = PlayMode::BOTH.map(|mode| router.span(mode.reversed(), &board.targets(mode)));
        board.live = live;
        board
    }

    /// One more than the highest cell, to size tables.
    pub(crate) fn cells(&self) -> usize {
        self.layout.steps.len()
    }

    /// Where a search in this mode must bring the boxes.
    #[inline]
    pub(crate) fn targets(&self, mode: PlayMode) -> Bitboard<N> {
        match mode {
            PlayMode::Push => self.goals,
            PlayMode::Pull => self.boxes,
        }
    }

    /// The cells from which a lone box can reach a target; the rest are the dead squares.
    #[inline]
    pub(crate) fn live(&self, mode: PlayMode) -> &Bitboard<N> {
        &self.live[mode as usize]
    }

    /// The neighbouring floor cell, or [`WALL`].
    #[inline]
    pub(crate) fn step(&self, cell: Cell, direction: Direction) -> Cell {
        self.layout.steps[cell.index()][direction.index()]
    }

    #[inline(always)]
    pub(crate) fn shift(&self, cells: &Bitboard<N>, direction: Direction) -> Bitboard<N> {
        cells.shifted(direction, self.layout.stride)
    }

    /// `cells` and the floor within so many `steps` of them, boxes or no boxes.
    #[inline(always)]
    pub(crate) fn widened(&self, mut cells: Bitboard<N>, steps: u32) -> Bitboard<N> {
        for _ in 0..steps {
            cells |= self.beside(&cells) & self.floor;
        }
        cells
    }

    /// The cells one step from `cells`, walls among them.
    #[inline(always)]
    pub(crate) fn beside(&self, cells: &Bitboard<N>) -> Bitboard<N> {
        cells.neighbours(self.layout.stride)
    }

    /// All of `open` that is connected to `seeds`, which must lie within it.
    #[inline(always)]
    pub(crate) fn flood(&self, seeds: Bitboard<N>, open: &Bitboard<N>) -> Bitboard<N> {
        seeds.flooded(open, self.layout.stride)
    }

    /// Where the player can walk.
    #[inline(always)]
    pub(crate) fn reach(&self, boxes: &Bitboard<N>, player: Cell) -> Bitboard<N> {
        self.flood(Bitboard::of(player), &(self.floor - *boxes))
    }

    pub(crate) fn position(&self, boxes: Bitboard<N>, player: Cell) -> Position<N> {
        Position::new(boxes, &self.reach(&boxes, player))
    }

    /// The connected parts of `open`.
    pub(crate) fn regions(&self, mut open: Bitboard<N>) -> impl Iterator<Item = Bitboard<N>> {
        std::iter::from_fn(move || {
            let region = self.flood(Bitboard::of(open.first()?), &open);
            open -= region;
            Some(region)
        })
    }

    /// The number of connected parts of `open`. Single cells, which crowded boards have by the dozen,
    /// are counted all at once.
    #[inline(always)]
    pub(crate) fn count_regions(&self, open: &Bitboard<N>) -> usize {
        let mut larger = *open & self.beside(open);
        let mut count = (*open - larger).len();
        while let Some(seed) = larger.first() {
            larger -= self.flood(Bitboard::of(seed), &larger);
            count += 1;
        }
        count
    }

    /// For each direction, the boxes that the player can now move one step onto a live cell.
    #[inline(always)]
    pub(crate) fn movable(
        &self,
        mode: PlayMode,
        boxes: &Bitboard<N>,
        reach: &Bitboard<N>,
    ) -> [Bitboard<N>; 4] {
        self.movable_within(mode, boxes, reach, &(*self.live(mode) - *boxes))
    }

    /// As [`Self::movable`], where the player may stand on `stands` and a box may land on `lands`.
    #[inline(always)]
    pub(crate) fn movable_within(
        &self,
        mode: PlayMode,
        boxes: &Bitboard<N>,
        stands: &Bitboard<N>,
        lands: &Bitboard<N>,
    ) -> [Bitboard<N>; 4] {
        use Direction::{Down, Left, Right, Up};
        macro_rules! toward {
            ($ahead:expr, $back:expr) => {
                *boxes
                    & match mode {
                        PlayMode::Push => self.shift(stands, $ahead) & self.shift(lands, $back),
                        PlayMode::Pull => self.shift(&(*lands & self.shift(stands, $back)), $back),
                    }
            };
        }
        [
            toward!(Up, Down),
            toward!(Down, Up),
            toward!(Left, Right),
            toward!(Right, Left),
        ]
    }

    /// Every single push or pull of the boxes in `only` onto a live cell, box by box.
    #[inline]
    pub(crate) fn steps(
        &self,
        mode: PlayMode,
        boxes: &Bitboard<N>,
        reach: &Bitboard<N>,
        only: &Bitboard<N>,
    ) -> impl Iterator<Item = Step> + use<'_, N> {
        let movable @ [up, down, left, right] = self.movable(mode, boxes, reach);
        ((up | down | left | right) & *only)
            .into_iter()
            .flat_map(move |from| {
                Sides::holding(&movable, from).iter().map(move |direction| {
                    let (to, player) = self.after(mode, from, direction);
                    Step { from, to, player }
                })
            })
    }

    /// Where the box and the player stand after the box on `from` has moved one step.
    #[inline]
    pub(crate) fn after(&self, mode: PlayMode, from: Cell, direction: Direction) -> (Cell, Cell) {
        let to = self.step(from, direction);
        match mode {
            PlayMode::Push => (to, from),
            PlayMode::Pull => (to, self.step(to, direction)),
        }
    }
}
