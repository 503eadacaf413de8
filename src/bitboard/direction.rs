//! The four steps on a square grid.

/// A step to a neighbouring cell. Rows count downward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
pub(crate) enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    /// In the order of [`Self::index`].
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self as usize
    }

    #[inline]
    pub(crate) const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// The change of row and of column.
    #[inline]
    pub(crate) const fn delta(self) -> (isize, isize) {
        [(-1, 0), (1, 0), (0, -1), (0, 1)][self as usize]
    }

    /// One of `UDLR`.
    pub(crate) const fn letter(self) -> char {
        ['U', 'D', 'L', 'R'][self as usize]
    }

    /// Reads one of `UDLR`, in either case.
    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|step| step.letter() == letter.to_ascii_uppercase())
    }
}
