//! Which sides of a box the player can walk between, without a flood fill.
//!
//! On a plane, two sides of a box are cut off from each other exactly when obstacles close a loop
//! through it. So it is enough to know which obstacles touch, at corners too.
//!
//! Here the walls above and below the left box belong to one island, the outer wall, so its left and
//! right sides are cut off from each other. The player can walk round the other box.
//!
//! ```text
//! ##########
//! #  #    .#
//! #@ $  $ .#
//! ####     #
//! ##########
//! ```

use super::Layout;
use super::components::Components;
use crate::bitboard::{Bitboard, Cell, Direction};

/// A set of the four sides of a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sides(pub(super) u8);

impl Sides {
    pub(crate) const ALL: Self = Self(0b1111);

    #[inline]
    pub(crate) fn of(side: Direction) -> Self {
        Self(1 << side.index())
    }

    /// The directions whose set, of one for each, has `cell`.
    #[inline(always)]
    pub(crate) fn holding<const N: usize>(sets: &[Bitboard<N>; 4], cell: Cell) -> Self {
        Self((0..4).fold(0, |sides, at| {
            sides | u8::from(sets[at].contains(cell)) << at
        }))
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

/// Into how many groups the obstacles of a ring, given as a mask, cut the open sides of its cell.
pub(super) const fn open_side_groups(blocked: u8) -> u8 {
    if blocked == 0 {
        1
    } else {
        neighbourhood(blocked).count
    }
}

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

/// The walls and a changing set of boxes, of which one may be lifted off the board.
#[derive(Debug)]
pub(super) struct Obstacles<'a, const N: usize> {
    layout: &'a Layout,
    /// The lifted box is among them.
    boxes: Bitboard<N>,
    lifted: Option<Cell>,
    /// For each floor cell, which of its ring are obstacles.
    blocked: Vec<u8>,
    /// Many searches never ask what touches what, so this is worked out at the first question.
    components: Components,
    known: Known,
    listed: Vec<Cell>,
}

/// How far the components are up to date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Known {
    Nothing,
    /// They are those of these boxes, with another one lifted.
    Boxes,
    Everything,
}

impl<'a, const N: usize> Obstacles<'a, N> {
    pub(super) fn new(layout: &'a Layout) -> Self {
        let mut blocked = vec![u8::MAX; layout.rings.len()];
        for cell in &layout.floor {
            for (at, neighbour) in layout.rings[cell.index()].iter().enumerate() {
                blocked[neighbour.index()] &= !(1 << (at ^ 4));
            }
        }
        Self {
            layout,
            boxes: Bitboard::EMPTY,
            lifted: None,
            blocked,
            components: Components::new(layout),
            known: Known::Nothing,
            listed: Vec::new(),
        }
    }

    /// Sets the boxes, all but `lifted` of which are obstacles. To change only `lifted` costs little.
    #[inline(always)]
    pub(super) fn place(&mut self, boxes: &Bitboard<N>, lifted: Option<Cell>) {
        debug_assert!(lifted.is_none_or(|cell| boxes.contains(cell)));
        if self.boxes != *boxes {
            for cell in self.boxes ^ *boxes {
                self.toggle(cell);
            }
            (self.boxes, self.known) = (*boxes, Known::Nothing);
        }
        if self.lifted != lifted {
            for cell in [self.lifted, lifted].into_iter().flatten() {
                self.toggle(cell);
            }
            (self.lifted, self.known) = (lifted, self.known.min(Known::Boxes));
        }
    }

    /// Adds a box or takes it away.
    #[inline(always)]
    fn toggle(&mut self, cell: Cell) {
        for (at, neighbour) in self.layout.rings[cell.index()].iter().enumerate() {
            self.blocked[neighbour.index()] ^= 1 << (at ^ 4);
        }
    }

    #[inline(never)]
    fn update_components(&mut self) {
        if self.known == Known::Nothing {
            self.listed.clear();
            self.listed.extend(self.boxes);
            let lifted = self.lifted;
            lifted.inspect(|&cell| self.toggle(cell));
            self.components
                .find(self.layout, &self.listed, &self.blocked);
            lifted.inspect(|&cell| self.toggle(cell));
        }
        self.components.remove(self.lifted);
        self.known = Known::Everything;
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
    #[inline(always)]
    pub(super) fn split(&mut self, cell: Cell, side: Direction) -> (Sides, u8) {
        let around = self.around(cell);
        let count = usize::from(around.count);
        if count <= 1 {
            return (Sides(around.open), around.count);
        }
        if self.known != Known::Everything {
            self.update_components();
        }
        let ring = &self.layout.rings[cell.index()];
        let fence = |at: usize| self.components.of(ring[usize::from(around.fences[at]) % 8]);
        if count == 2 {
            let is_cut = fence(0) == fence(1);
            let own = around.groups[usize::from(!Sides(around.groups[0]).contains(side))];
            return (
                Sides(if is_cut { own } else { around.open }),
                1 + u8::from(is_cut),
            );
        }
        let mut roots = [0; 4];
        let (mut joined, mut regions) = (around.open, 1);
        for last in 0..count {
            roots[last] = fence(last);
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
