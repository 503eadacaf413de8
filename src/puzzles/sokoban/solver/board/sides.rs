//! Which sides of a box the player can walk between, without a flood fill.
//!
//! On a plane, two sides of a box are cut off from each other exactly when obstacles close a loop
//! through it. So it is enough to know which obstacles touch, at corners too:
//!
//! ```text
//! #######    The walls above and below the left box belong to one island:
//! #  #  #    a and b are cut off from each other.
//! # a$b #
//! #######
//! ```

use super::{Layout, WALL};
use crate::bitboard::{Cell, Direction};

/// A set of the four sides of a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sides(pub(super) u8);

impl Sides {
    pub(crate) const ALL: Self = Self(0b1111);

    #[inline]
    pub(crate) fn of(side: Direction) -> Self {
        Self(1 << side.index())
    }

    #[inline]
    pub(crate) fn contains(self, side: Direction) -> bool {
        self.0 >> side.index() & 1 != 0
    }

    #[inline]
    pub(crate) fn iter(mut self) -> impl Iterator<Item = Direction> {
        std::iter::from_fn(move || {
            let side = *Direction::ALL.get(self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(side)
        })
    }
}

/// A cell's open sides, in the groups that its open corners join. Clockwise after each group comes
/// a fence, an obstacle given by its place in the ring.
#[derive(Clone, Copy)]
struct Neighbourhood {
    count: u8,
    open: u8,
    groups: [u8; 4],
    fences: [u8; 4],
}

/// By the mask of a ring's obstacles.
static NEIGHBOURHOODS: [Neighbourhood; 256] = {
    let mut table = [Neighbourhood {
        count: 1,
        open: 0b1111,
        groups: [0b1111, 0, 0, 0],
        fences: [0; 4],
    }; 256];
    let mut blocked = 1;
    while blocked < 256 {
        table[blocked] = neighbourhood(blocked as u8);
        blocked += 1;
    }
    table
};

const fn neighbourhood(blocked: u8) -> Neighbourhood {
    const CLOCKWISE: [Direction; 4] = [
        Direction::Up,
        Direction::Right,
        Direction::Down,
        Direction::Left,
    ];
    let mut found = Neighbourhood {
        count: 0,
        open: 0,
        groups: [0; 4],
        fences: [0; 4],
    };
    let (mut group, mut turn) = (0, 1);
    while turn <= 8 {
        let at = (blocked.trailing_zeros() as usize + turn) % 8;
        if blocked >> at & 1 == 0 {
            if at.is_multiple_of(2) {
                group |= 1 << CLOCKWISE[at / 2].index();
            }
        } else if group != 0 {
            found.groups[found.count as usize] = group;
            found.fences[found.count as usize] = at as u8;
            found.count += 1;
            found.open |= group;
            group = 0;
        }
        turn += 1;
    }
    found
}

/// The walls and a changing set of boxes.
#[derive(Debug)]
pub(super) struct Obstacles<'a> {
    layout: &'a Layout,
    /// For each floor cell, which of its ring are obstacles.
    blocked: Vec<u8>,
    /// A union-find forest over boxes and islands.
    parents: Vec<Cell>,
}

impl<'a> Obstacles<'a> {
    pub(super) fn new(layout: &'a Layout) -> Self {
        let mut blocked = vec![u8::MAX; layout.rings.len()];
        for cell in &layout.floor {
            for (at, neighbour) in layout.rings[cell.index()].iter().enumerate() {
                blocked[neighbour.index()] &= !(1 << (at ^ 4));
            }
        }
        Self {
            layout,
            blocked,
            parents: vec![WALL; layout.rings.len()],
        }
    }

    /// Adds a box or takes it away. [`Self::join`] must follow before the next [`Self::split`].
    #[inline]
    pub(super) fn toggle(&mut self, cell: Cell) {
        for (at, neighbour) in self.layout.rings[cell.index()].iter().enumerate() {
            self.blocked[neighbour.index()] ^= 1 << (at ^ 4);
        }
    }

    /// Works out which obstacles touch. `boxes` lists all of them, lowest first.
    pub(super) fn join(&mut self, boxes: impl Iterator<Item = Cell>) {
        for &island in &self.layout.islands {
            self.parents[island.index()] = island;
        }
        for cell in boxes {
            let ring = &self.layout.rings[cell.index()];
            let mut mine = cell;
            self.parents[cell.index()] = cell;
            let mut touching = self.blocked[cell.index()] & self.layout.joins[cell.index()];
            while touching != 0 {
                let theirs = self.root(ring[touching.trailing_zeros() as usize % 8]);
                self.parents[mine.max(theirs).index()] = mine.min(theirs);
                mine = mine.min(theirs);
                touching &= touching - 1;
            }
        }
    }

    #[inline]
    fn root(&mut self, mut cell: Cell) -> Cell {
        loop {
            let parent = self.parents[cell.index()];
            let grandparent = self.parents[parent.index()];
            if parent == grandparent {
                return parent;
            }
            self.parents[cell.index()] = grandparent;
            cell = grandparent;
        }
    }

    #[inline]
    fn around(&self, cell: Cell) -> &'static Neighbourhood {
        &NEIGHBOURHOODS[usize::from(self.blocked[cell.index()])]
    }

    #[inline]
    pub(super) fn open(&self, cell: Cell) -> Sides {
        Sides(self.around(cell).open)
    }

    #[inline]
    pub(super) fn contacts(&self, cell: Cell) -> u8 {
        self.around(cell).count - u8::from(self.blocked[cell.index()] == 0)
    }

    /// Whether the open sides of `cell` are joined only by a detour, if at all.
    #[inline]
    pub(super) fn is_narrow(&self, cell: Cell) -> bool {
        self.around(cell).count > 1
    }

    /// With a box on `cell`: the sides that the player can walk to from `side`, and the number of
    /// regions that the box has beside it.
    #[inline]
    pub(super) fn split(&mut self, cell: Cell, side: Direction) -> (Sides, u8) {
        let around = self.around(cell);
        let count = usize::from(around.count);
        if count <= 1 {
            return (Sides(around.open), around.count);
        }
        let ring = &self.layout.rings[cell.index()];
        let mut roots = [WALL; 4];
        let (mut joined, mut regions) = (around.open, 1);
        for last in 0..count {
            roots[last] = self.root(ring[usize::from(around.fences[last]) % 8]);
            let mut enclosed = 0;
            for first in (0..last).rev() {
                enclosed |= around.groups[first + 1];
                if roots[first] == roots[last] {
                    joined &= if Sides(enclosed).contains(side) {
                        enclosed
                    } else {
                        !enclosed
                    };
                    regions += 1;
                    break;
                }
            }
        }
        (Sides(joined), regions)
    }
}
