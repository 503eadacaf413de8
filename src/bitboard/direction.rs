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
    #[inline]
    pub(crate) const fn letter(self) -> char {
        b"UDLR"[self as usize] as char
    }

    /// Whether `byte` is one of `UDLR`, in either case. It has no branch, so loops over it are vectorised.
    #[inline(always)]
    pub(crate) const fn is_letter(byte: u8) -> bool {
        let lower = byte | 0x20;
        (lower == b'u') | (lower == b'd') | (lower == b'l') | (lower == b'r')
    }

    /// The direction of a byte that [is a letter](Self::is_letter), also without a branch.
    #[inline(always)]
    pub(crate) const fn of_letter(letter: u8) -> Self {
        let lower = letter | 0x20;
        let (down, left, right) = (lower == b'd', lower == b'l', lower == b'r');
        match (down | right) as u8 | ((left | right) as u8) << 1 {
            0 => Self::Up,
            1 => Self::Down,
            2 => Self::Left,
            _ => Self::Right,
        }
    }

    /// Reads one of `UDLR`, in either case.
    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        let letter = u8::try_from(letter).ok().filter(|&it| Self::is_letter(it));
        letter.map(Self::of_letter)
    }
}
