//! The pair test, on bitmaps of the empty cells by row and by column.
//!
//! A line of at most three segments leaves one tile along its row, crosses over in some column and
//! reaches the other along that one's row, or does the same with rows and columns exchanged. Any
//! segment may have no length. So the test takes the columns that both tiles can see, and ANDs them
//! with each row in between: 64 columns at a step.
//!
//! ```text
//! A . . . x      A sees columns 1-4
//! x x . x x      of 2-4, only 3 is empty here
//! x . . . A      A sees columns 2-5
//! ```

use super::board::{Board, Cell, EMPTY, Pair};

const BITS: usize = u64::BITS as usize;

/// The places along a lane from `first` to `last`; none if `first` is the greater.
#[derive(Clone, Copy, Debug)]
struct Span {
    first: u16,
    last: u16,
}

impl Span {
    #[inline]
    fn overlap(self, other: Self) -> Self {
        Self {
            first: self.first.max(other.first),
            last: self.last.min(other.last),
        }
    }
}

/// A cell with what it sees of its row and of its column: itself, and the empty cells either side.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sight {
    pub(super) cell: Cell,
    columns: Span,
    rows: Span,
}

impl Sight {
    /// Whether the two see some column or some row in common, as any line needs. Most pairs fail
    /// this, at the price of one branch.
    #[inline]
    pub(super) fn faces(&self, other: &Self) -> bool {
        let (columns, rows) = (
            self.columns.overlap(other.columns),
            self.rows.overlap(other.rows),
        );
        (columns.first <= columns.last) | (rows.first <= rows.last)
    }

    /// Whether no neighbour is empty, so that a line can lead only to a neighbour.
    pub(super) fn is_buried(&self) -> bool {
        self.columns.first == self.columns.last && self.rows.first == self.rows.last
    }
}

/// All rows or all columns, the border included, with a bit set for each empty cell.
#[derive(Clone, Debug)]
struct Lanes {
    /// The first word of every lane, then the second... so that crossing lanes reads in order.
    /// A lane ends with at least one clear bit.
    words: Vec<u64>,
    count: usize,
}

impl Lanes {
    fn new(count: usize, length: usize) -> Self {
        Self {
            words: vec![0; count * (length / BITS + 1)],
            count,
        }
    }

    #[inline]
    fn flip(&mut self, lane: u16, place: u16) {
        let place = usize::from(place);
        self.words[place / BITS * self.count + usize::from(lane)] ^= 1 << (place % BITS);
    }

    #[inline(always)]
    fn span(&self, lane: u16, place: u16) -> Span {
        let (lane, place) = (usize::from(lane), usize::from(place));
        let taken = |word: usize| !self.words[word * self.count + lane];
        let (home, bit) = (place / BITS, place % BITS);

        let (mut word, mut after) = (home, taken(home) & (!1 << bit));
        while after == 0 {
            word += 1;
            after = taken(word);
        }
        let last = word * BITS + after.trailing_zeros() as usize - 1;

        let (mut word, mut before) = (home, taken(home) & !(!0 << bit));
        while word > 0 && before == 0 {
            word -= 1;
            before = taken(word);
        }
        let first = (word + 1) * BITS - before.leading_zeros() as usize;
        Span {
            first: first as u16,
            last: last as u16,
        }
    }

    /// The places of `span` within `word` that are empty in every lane strictly between two.
    #[inline]
    fn open(&self, word: usize, span: Span, (one, other): (u16, u16)) -> u64 {
        let below = usize::from(span.first).saturating_sub(word * BITS);
        let above = (word * BITS + BITS - 1).saturating_sub(span.last.into());
        let mut open = (!0 << below) & (!0 >> above);
        let mut lane = one.min(other) + 1;
        while open != 0 && lane < one.max(other) {
            open &= self.words[word * self.count + usize::from(lane)];
            lane += 1;
        }
        open
    }

    fn words_of(span: Span) -> std::ops::Range<usize> {
        if span.first > span.last {
            return 0..0;
        }
        usize::from(span.first) / BITS..usize::from(span.last) / BITS + 1
    }

    #[inline]
    fn can_cross(&self, span: Span, lanes: (u16, u16)) -> bool {
        Self::words_of(span).any(|word| self.open(word, span, lanes) != 0)
    }

    fn crossings(&self, span: Span, lanes: (u16, u16)) -> impl Iterator<Item = u16> {
        Self::words_of(span).flat_map(move |word| {
            let open = self.open(word, span, lanes);
            let bits = (0..BITS).filter(move |bit| open >> bit & 1 != 0);
            bits.map(move |bit| (word * BITS + bit) as u16)
        })
    }
}

/// Which cells a line may pass through.
#[derive(Clone, Debug)]
pub(super) struct Occupancy {
    rows: Lanes,
    columns: Lanes,
}

impl Occupancy {
    pub(super) fn new(board: &Board) -> Self {
        let (height, width) = (board.height() + 2, board.width + 2);
        let mut occupancy = Self {
            rows: Lanes::new(height, width),
            columns: Lanes::new(width, height),
        };
        for (row, kinds) in (1..).zip(board.kinds.chunks(board.width)) {
            for (column, _) in (1..).zip(kinds).filter(|&(_, &kind)| kind == EMPTY) {
                occupancy.flip(Cell { row, column });
            }
        }
        if board.border {
            for row in 0..height {
                let is_edge = row == 0 || row == height - 1;
                for column in (0..width).step_by(if is_edge { 1 } else { width - 1 }) {
                    occupancy.flip(Cell::new(row, column));
                }
            }
        }
        occupancy
    }

    /// Empties a full cell, or fills an empty one.
    #[inline]
    pub(super) fn flip(&mut self, cell: Cell) {
        self.rows.flip(cell.row, cell.column);
        self.columns.flip(cell.column, cell.row);
    }

    /// `cell` is on the board, not on its border.
    #[inline(always)]
    pub(super) fn sight(&self, cell: Cell) -> Sight {
        Sight {
            cell,
            columns: self.rows.span(cell.row, cell.column),
            rows: self.columns.span(cell.column, cell.row),
        }
    }

    /// Whether a line joins two different cells.
    #[inline]
    pub(super) fn joins(&self, one: &Sight, other: &Sight) -> bool {
        let (a, b) = (one.cell, other.cell);
        self.rows
            .can_cross(one.columns.overlap(other.columns), (a.row, b.row))
            || self
                .columns
                .can_cross(one.rows.overlap(other.rows), (a.column, b.column))
    }

    pub(super) fn links(&self, [a, b]: Pair) -> bool {
        a != b && self.joins(&self.sight(a), &self.sight(b))
    }

    /// The ends and corners of the shortest line between two different cells; of equally short
    /// lines, one with the fewest corners.
    pub(super) fn shortest_line(&self, [a, b]: Pair) -> Option<Vec<Cell>> {
        let (one, other) = (self.sight(a), self.sight(b));
        let columns = self
            .rows
            .crossings(one.columns.overlap(other.columns), (a.row, b.row));
        let rows = self
            .columns
            .crossings(one.rows.overlap(other.rows), (a.column, b.column));
        let bends = columns
            .map(|column| [Cell { column, ..a }, Cell { column, ..b }])
            .chain(rows.map(|row| [Cell { row, ..a }, Cell { row, ..b }]));
        let corners = |[first, second]: [Cell; 2]| {
            let ends = [a, b];
            let turns = move |bend: &Cell| first != second && !ends.contains(bend);
            [first, second].into_iter().filter(turns)
        };
        let best = bends.min_by_key(|&[first, second]| {
            let length = a.distance(first) + first.distance(second) + second.distance(b);
            (length, corners([first, second]).count())
        })?;
        Some([a].into_iter().chain(corners(best)).chain([b]).collect())
    }
}
