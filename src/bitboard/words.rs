//! Sets of cells as arrays of words, sized at compile time.

use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Sub, SubAssign};

use super::{Direction, vector};

/// Up to this many words a row must be shorter than a word, which makes shifts branch-free.
const NARROW_WORDS: usize = 16;
/// Up to this many words a flood grows everywhere at once; beyond, sweeping word by word is faster.
const LOCKSTEP_WORDS: usize = 8;

/// A cell's bit: `row * stride + column`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Cell(pub(crate) u16);

impl Cell {
    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of cells, row by row. Steps sideways wrap, so a grid keeps one column out of all its sets.
/// `a - b` is the difference.
#[derive(Clone, Copy, Debug, Eq)]
pub(crate) struct Bitboard<const N: usize>([u64; N]);

impl<const N: usize> Bitboard<N> {
    pub(crate) const EMPTY: Self = Self([0; N]);
    /// At these sizes a shift is written as two in each word, which the compiler turns into vector
    /// instructions. The other sizes shift pairs of words.
    const SHIFTS_IN_LANES: bool = N >= 4 && N <= NARROW_WORDS;

    /// Whether a grid of `cells` cells in rows of `stride` fits this size.
    pub(crate) const fn holds(cells: usize, stride: usize) -> bool {
        cells <= N * 64 && (stride < 64 || N > NARROW_WORDS)
    }

    /// [`vector::vectorized`] for work on sets of this size. The largest sets gain too little to be
    /// worth compiling twice, and so does a debug build.
    #[inline(always)]
    pub(crate) fn vectorized<R>(work: impl FnOnce() -> R) -> R {
        if const { N <= 16 && !cfg!(debug_assertions) } {
            vector::vectorized(work)
        } else {
            work()
        }
    }

    /// Runs `work`, which goes through all words. For a large set it is a function of its own, since
    /// a copy at every use would lengthen a build by about as much as it gains on the few largest levels.
    #[inline(always)]
    fn on_all_words<R>(work: impl FnOnce() -> R) -> R {
        if const { N > NARROW_WORDS } {
            out_of_line(work)
        } else {
            work()
        }
    }

    #[inline]
    pub(crate) fn of(cell: Cell) -> Self {
        Self::EMPTY.with(cell)
    }

    #[inline(always)]
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.0[cell.index() / 64 % N] >> (cell.0 % 64) & 1 != 0
    }

    #[inline]
    pub(crate) fn insert(&mut self, cell: Cell) {
        self.0[cell.index() / 64 % N] |= 1 << (cell.0 % 64);
    }

    #[inline]
    pub(crate) fn remove(&mut self, cell: Cell) {
        self.0[cell.index() / 64 % N] &= !(1 << (cell.0 % 64));
    }

    #[inline(always)]
    pub(crate) fn with(mut self, cell: Cell) -> Self {
        self.insert(cell);
        self
    }

    #[inline(always)]
    pub(crate) fn without(mut self, cell: Cell) -> Self {
        self.remove(cell);
        self
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.folded() == 0
    }

    /// All its words laid over each other. A subset's fold has no bit that the set's lacks.
    #[inline(always)]
    pub(crate) fn folded(&self) -> u64 {
        Self::on_all_words(
            #[inline(always)]
            || self.0.iter().fold(0, |any, word| any | word),
        )
    }

    #[inline(always)]
    pub(crate) fn intersects(&self, other: &Self) -> bool {
        Self::on_all_words(
            #[inline(always)]
            || !(*self & *other).is_empty(),
        )
    }

    #[inline(always)]
    pub(crate) fn is_subset(&self, other: &Self) -> bool {
        Self::on_all_words(
            #[inline(always)]
            || (*self - *other).is_empty(),
        )
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        Self::on_all_words(
            #[inline(always)]
            || self.0.iter().map(|word| word.count_ones() as usize).sum(),
        )
    }

    #[inline(always)]
    pub(crate) fn first(&self) -> Option<Cell> {
        let at = Self::on_all_words(
            #[inline(always)]
            || self.0.iter().position(|&word| word != 0),
        )?;
        Some(Cell((at * 64) as u16 + self.0[at].trailing_zeros() as u16))
    }

    /// The 64 cells from `first` on, as the bits of a word. Cells off the board are not in the set.
    #[inline(always)]
    pub(crate) fn bits_from(&self, first: isize) -> u64 {
        let at = first.div_euclid(64) as usize;
        let pair = u128::from(self.word(at.wrapping_add(1))) << 64 | u128::from(self.word(at));
        (pair >> first.rem_euclid(64)) as u64
    }

    /// Every cell moved one step.
    #[inline(always)]
    pub(crate) fn shifted(&self, direction: Direction, stride: usize) -> Self {
        Self(match direction {
            Direction::Up => self.each_word(|at| self.lowered(at, stride)),
            Direction::Down => self.each_word(|at| self.raised(at, stride)),
            Direction::Left => self.each_word(|at| self.lowered(at, 1)),
            Direction::Right => self.each_word(|at| self.raised(at, 1)),
        })
    }

    /// The cells one step from some cell of the set.
    #[inline(always)]
    pub(crate) fn neighbours(&self, stride: usize) -> Self {
        Self(self.each_word(|at| self.neighbours_in_word(at, stride)))
    }

    /// All of `open` that is connected to the set, which must lie within `open`.
    #[inline(always)]
    pub(crate) fn flooded(mut self, open: &Self, stride: usize) -> Self {
        Self::on_all_words(
            #[inline(always)]
            move || {
                if vector::flood(&mut self.0, &open.0, stride) {
                    self
                } else if const { N >= 4 } {
                    out_of_line(move || self.flooded_by_words(open, stride))
                } else {
                    self.flooded_by_words(open, stride)
                }
            },
        )
    }

    /// [`Self::flooded`] without vector instructions.
    #[inline]
    fn flooded_by_words(mut self, open: &Self, stride: usize) -> Self {
        if N > LOCKSTEP_WORDS {
            self.sweep(open, stride);
            return self;
        }
        loop {
            let grown = Self(self.each_word(|at| self.grown_word(at, open, stride)));
            self = Self(grown.each_word(|at| grown.grown_word(at, open, stride)));
            if self == grown {
                return self;
            }
        }
    }

    fn sweep(&mut self, open: &Self, stride: usize) {
        let used = open
            .0
            .iter()
            .rposition(|&word| word != 0)
            .map_or(0, |last| last + 1);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for at in (0..used).chain((0..used).rev()) {
                let mut word = self.grown_word(at, open, stride);
                while word != self.0[at] {
                    (self.0[at], changed) = (word, true);
                    word = self.grown_word(at, open, stride);
                }
            }
        }
    }

    /// One step every way, and then to the right end of each run by the carry of an addition.
    #[inline(always)]
    fn grown_word(&self, at: usize, open: &Self, stride: usize) -> u64 {
        let open = open.0[at];
        let word = (self.0[at] | self.neighbours_in_word(at, stride)) & open;
        word | (open & !open.wrapping_add(word))
    }

    #[inline(always)]
    fn neighbours_in_word(&self, at: usize, stride: usize) -> u64 {
        self.raised(at, 1)
            | self.lowered(at, 1)
            | self.raised(at, stride)
            | self.lowered(at, stride)
    }

    /// Word `at` of the set shifted `by` bits toward higher cells.
    #[inline(always)]
    fn raised(&self, at: usize, by: usize) -> u64 {
        if Self::SHIFTS_IN_LANES {
            return self.0[at].wrapping_shl(by as u32)
                | self.word(at.wrapping_sub(1)).wrapping_shr(64 - by as u32);
        }
        let at = at.wrapping_sub(if N > NARROW_WORDS { by / 64 } else { 0 });
        let pair = u128::from(self.word(at)) << 64 | u128::from(self.word(at.wrapping_sub(1)));
        (pair << (by % 64) >> 64) as u64
    }

    /// Word `at` of the set shifted `by` bits toward lower cells.
    #[inline(always)]
    fn lowered(&self, at: usize, by: usize) -> u64 {
        if Self::SHIFTS_IN_LANES {
            return self.0[at].wrapping_shr(by as u32)
                | self.word(at + 1).wrapping_shl(64 - by as u32);
        }
        let at = at + if N > NARROW_WORDS { by / 64 } else { 0 };
        let pair = u128::from(self.word(at + 1)) << 64 | u128::from(self.word(at));
        (pair >> (by % 64)) as u64
    }

    #[inline(always)]
    fn word(&self, at: usize) -> u64 {
        self.0.get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn each_word(&self, word: impl Fn(usize) -> u64) -> [u64; N] {
        Self::on_all_words(
            #[inline(always)]
            || {
                let mut words = [0; N];
                for (at, slot) in words.iter_mut().enumerate() {
                    *slot = word(at);
                }
                words
            },
        )
    }
}

#[inline(never)]
fn out_of_line<R>(work: impl FnOnce() -> R) -> R {
    work()
}

impl<const N: usize> PartialEq for Bitboard<N> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (*self ^ *other).is_empty()
    }
}

impl<const N: usize> Hash for Bitboard<N> {
    /// Folds wide products, because a plain multiplicative hasher lets the high bits of sparse
    /// words cancel.
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.iter().fold(0x243f_6a88_85a3_08d3, |hash, word| {
            let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
            product as u64 ^ (product >> 64) as u64
        }));
    }
}

macro_rules! set_operation {
    ($Op:ident $op:ident $Assign:ident $assign:ident |$a:ident, $b:ident| $word:expr) => {
        impl<const N: usize> $Assign for Bitboard<N> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                Self::on_all_words(
                    #[inline(always)]
                    || {
                        for at in 0..N {
                            let ($a, $b) = (self.0[at], other.0[at]);
                            self.0[at] = $word;
                        }
                    },
                )
            }
        }

        impl<const N: usize> $Op for Bitboard<N> {
            type Output = Self;

            #[inline(always)]
            fn $op(mut self, other: Self) -> Self {
                self.$assign(other);
                self
            }
        }
    };
}

set_operation!(BitAnd bitand BitAndAssign bitand_assign |a, b| a & b);
set_operation!(BitOr bitor BitOrAssign bitor_assign |a, b| a | b);
set_operation!(BitXor bitxor BitXorAssign bitxor_assign |a, b| a ^ b);
set_operation!(Sub sub SubAssign sub_assign |a, b| a & !b);

/// The cells of a set, lowest first.
pub(crate) struct Cells<const N: usize> {
    words: [u64; N],
    at: usize,
    word: u64,
}

impl<const N: usize> Iterator for Cells<N> {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        while self.word == 0 {
            self.at += 1;
            self.word = *self.words.get(self.at)?;
        }
        let bit = self.word.trailing_zeros();
        self.word &= self.word - 1;
        Some(Cell((self.at * 64) as u16 + bit as u16))
    }
}

impl<const N: usize> IntoIterator for Bitboard<N> {
    type Item = Cell;
    type IntoIter = Cells<N>;

    #[inline]
    fn into_iter(self) -> Cells<N> {
        Cells {
            words: self.0,
            at: 0,
            word: self.0[0],
        }
    }
}

impl<const N: usize> FromIterator<Cell> for Bitboard<N> {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::EMPTY;
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    fn floods_like_a_plain_search<const N: usize>(stride: usize) {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(stride as u64);
        for _ in 0..50 {
            let used = random.random_range(N * 16..=N * 64);
            let cells = (0..used).filter(|at| at % stride != 0 && random.random_bool(0.7));
            let open: Bitboard<N> = cells.map(|at| Cell(at as u16)).collect();
            let seed = open.into_iter().nth(open.len() / 2).unwrap();
            let (mut seen, mut stack) = (Bitboard::of(seed), vec![seed.index()]);
            while let Some(at) = stack.pop() {
                for next in [
                    at + 1,
                    at.wrapping_sub(1),
                    at + stride,
                    at.wrapping_sub(stride),
                ] {
                    if next < N * 64 && (open - seen).contains(Cell(next as u16)) {
                        seen.insert(Cell(next as u16));
                        stack.push(next);
                    }
                }
            }
            assert_eq!(Bitboard::of(seed).flooded(&open, stride), seen);
            assert_eq!(Bitboard::of(seed).flooded_by_words(&open, stride), seen);
        }
    }

    #[test]
    fn floods_agree_with_a_plain_search_at_every_size() {
        floods_like_a_plain_search::<2>(9);
        floods_like_a_plain_search::<4>(63);
        floods_like_a_plain_search::<8>(19);
        floods_like_a_plain_search::<16>(30);
        floods_like_a_plain_search::<32>(40);
        floods_like_a_plain_search::<64>(64);
        floods_like_a_plain_search::<64>(150);
    }
}
