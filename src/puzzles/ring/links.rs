//! Sets of links. A link is the step between two neighbouring cells, in either direction.

use super::board::Cell;

/// Two neighbouring cells, in either order.
pub(super) type Link = [Cell; 2];

/// Links of one board. An empty set holds no memory, and a look-up takes constant time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct LinkSet {
    /// For each cell up to the last that has a link, one bit for the link to the next cell and one
    /// for the link to the cell below.
    bits: Vec<u8>,
}

const TO_NEXT: u8 = 1;
const TO_BELOW: u8 = 2;

#[inline]
fn slot([a, b]: Link) -> (Cell, u8) {
    let bit = if a.abs_diff(b) == 1 {
        TO_NEXT
    } else {
        TO_BELOW
    };
    (a.min(b), bit)
}

impl LinkSet {
    /// The links between consecutive cells of `walk`.
    pub(super) fn along(walk: &[Cell]) -> Self {
        walk.windows(2).map(|pair| [pair[0], pair[1]]).collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bits.is_empty()
    }

    #[inline]
    pub(super) fn contains(&self, link: Link) -> bool {
        let (cell, bit) = slot(link);
        self.bits.get(cell).is_some_and(|bits| bits & bit != 0)
    }

    pub(super) fn insert(&mut self, link: Link) {
        let (cell, bit) = slot(link);
        if self.bits.len() <= cell {
            self.bits.resize(cell + 1, 0);
        }
        self.bits[cell] |= bit;
    }

    pub(super) fn remove(&mut self, link: Link) {
        let (cell, bit) = slot(link);
        if let Some(bits) = self.bits.get_mut(cell) {
            *bits &= !bit;
        }
        while self.bits.pop_if(|bits| *bits == 0).is_some() {}
    }

    /// The links in reading order, each with its earlier cell first, on a board `width` cells wide.
    pub(super) fn iter(&self, width: usize) -> impl Iterator<Item = Link> {
        self.bits.iter().enumerate().flat_map(move |(cell, &bits)| {
            let steps = [(TO_NEXT, 1), (TO_BELOW, width)].into_iter();
            steps.filter_map(move |(bit, step)| (bits & bit != 0).then_some([cell, cell + step]))
        })
    }
}

impl FromIterator<Link> for LinkSet {
    fn from_iter<I: IntoIterator<Item = Link>>(links: I) -> Self {
        let mut set = Self::default();
        links.into_iter().for_each(|link| set.insert(link));
        set
    }
}
