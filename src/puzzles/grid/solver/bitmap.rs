//! A bit for each cell of a map and its border, padded to whole blocks of 64×64.

use super::super::map::{CellKind, Map, Point};

#[derive(Clone)]
pub(super) struct Bitmap {
    /// Row by row; a word's lowest bit is its leftmost cell.
    pub(super) words: Vec<u64>,
    /// Words in a row.
    pub(super) stride: usize,
}

impl Bitmap {
    /// Marks all that is not land, the padding too.
    pub(super) fn obstacles(map: &Map) -> Self {
        let stride = (map.width() + 2).div_ceil(64);
        let mut words = vec![!0; stride * (map.height() + 2).next_multiple_of(64)];
        for (row, words) in map.bordered_rows().zip(words.chunks_mut(stride)) {
            for (cells, word) in row.chunks(64).zip(words) {
                let mut land = [0; 64];
                for (flag, &terrain) in land.iter_mut().zip(cells) {
                    *flag = u8::from(terrain == CellKind::Land);
                }
                // The product gathers eight flags in its top byte.
                for (byte, &flags) in land.as_chunks().0.iter().enumerate() {
                    let bits = u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
                    *word ^= bits << (8 * byte);
                }
            }
        }
        Self { words, stride }
    }

    pub(super) fn rows(&self) -> usize {
        self.words.len() / self.stride
    }

    /// The word that holds a cell, and the cell's bit in it.
    #[inline]
    pub(super) fn locate(&self, point: Point) -> (usize, u64) {
        let (row, column) = (point.row as usize, point.column as usize);
        (row * self.stride + column / 64, 1 << (column % 64))
    }

    #[inline]
    pub(super) fn has(&self, point: Point) -> bool {
        let (word, bit) = self.locate(point);
        self.words[word] & bit != 0
    }

    /// Whether none is marked of `count` cells in a line.
    #[inline]
    pub(super) fn is_free(&self, first: Point, step: Point, count: i16) -> bool {
        let bits =
            |by: Point| isize::from(by.row) * 64 * self.stride as isize + isize::from(by.column);
        let (mut bit, step) = (bits(first) as usize, bits(step));
        for _ in 0..count {
            if self.words[bit / 64] >> (bit % 64) & 1 != 0 {
                return false;
            }
            bit = bit.wrapping_add_signed(step);
        }
        true
    }

    /// The marked cells, row by row.
    pub(super) fn points(&self) -> Vec<Point> {
        let mut points = Vec::new();
        for (at, mut word) in self.words.iter().copied().enumerate() {
            while word != 0 {
                let column = at % self.stride * 64 + word.trailing_zeros() as usize;
                points.push(Point::new((at / self.stride) as i16, column as i16));
                word &= word - 1;
            }
        }
        points
    }

    /// Computes each word from those above it, at it and below it. Each comes as the bits of the
    /// cells' left neighbours, their own, and their right neighbours'. Outside, all is marked.
    pub(super) fn convolve(&self, rule: impl Fn([[u64; 3]; 3]) -> u64) -> Self {
        let word = |at: usize| self.words.get(at).copied().unwrap_or(!0);
        let around = |at: usize| {
            let (before, here, after) =
                (word(at.wrapping_sub(1)), word(at), word(at.wrapping_add(1)));
            [here << 1 | before >> 63, here, here >> 1 | after << 63]
        };
        let above = |at: usize| around(at.wrapping_sub(self.stride));
        let words =
            (0..self.words.len()).map(|at| rule([above(at), around(at), around(at + self.stride)]));
        Self {
            words: words.collect(),
            stride: self.stride,
        }
    }

    /// Turned by half a circle.
    pub(super) fn reversed(&self) -> Self {
        Self {
            words: self
                .words
                .iter()
                .rev()
                .map(|word| word.reverse_bits())
                .collect(),
            stride: self.stride,
        }
    }

    /// With rows for columns.
    pub(super) fn transposed(&self) -> Self {
        let stride = self.rows() / 64;
        let mut words = vec![0; self.words.len()];
        for down in 0..stride {
            for across in 0..self.stride {
                let block = |row| self.words[(down * 64 + row) * self.stride + across];
                for (row, word) in transpose(std::array::from_fn(block))
                    .into_iter()
                    .enumerate()
                {
                    words[(across * 64 + row) * stride + down] = word;
                }
            }
        }
        Self { words, stride }
    }
}

/// Swaps the off-diagonal quarters of the block, then those of its quarters, and so on.
fn transpose(mut block: [u64; 64]) -> [u64; 64] {
    for size in [32, 16, 8, 4, 2, 1] {
        let low_halves = u64::MAX / ((1 << size) + 1);
        for square in block.chunks_exact_mut(2 * size) {
            let (top, bottom) = square.split_at_mut(size);
            for (top, bottom) in top.iter_mut().zip(bottom) {
                let differing = (*top >> size ^ *bottom) & low_halves;
                *top ^= differing << size;
                *bottom ^= differing;
            }
        }
    }
    block
}
