//! Ranks for boards of 6 to 12 cells, laid out so that one move carries 60 states at once.
//!
//! Call tiles 1 to 5 low and the rest high. A state is given by
//!
//! - its *layout*: which cells hold the blank and the low tiles;
//! - the order in which the high tiles are read, row by row;
//! - the order of the low tiles. Swapping 1 and 2 changes the parity, so among reachable states
//!   the two need not be told apart, and 60 orders are left.
//!
//! The first two pick a word of the bitmap and the third a bit. A move changes the layout and takes
//! one tile past a few others of its kind, the same way for every state of a word. So it maps a
//! word to a word: with its bits untouched unless a low tile passes low ones, and then by a table.

use super::orders::{moved, orders, position};
use super::space::{Arrangement, Packed, Space};
use crate::bitboard::Direction;
use crate::puzzles::tiles::board::{BLANK, Board, Shape, Tile};
use crate::search::{Cost, Problem, Ranked};

const LOW: usize = 5;
/// The next size, 2×7, needs 16 GiB.
const MAX_CELLS: usize = 12;

/// Where each value of each byte of a word goes.
type Shuffle = [[u64; 256]; 8];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Layout {
    blank: usize,
    /// A bit for each cell with a low tile.
    low: u16,
}

/// What a move does to the words of one layout.
struct Slide {
    /// The first word of the layout that it leads to.
    base: usize,
    /// Where its map of high orders starts in [`Cosets::reorders`].
    reorder: usize,
    shuffle: Option<usize>,
}

pub(super) struct Cosets {
    space: Space<Packed>,
    shape: Shape,
    parity: bool,
    /// These three are sorted, and a position in one is that part of a rank.
    layouts: Vec<Layout>,
    high_orders: Vec<Vec<Tile>>,
    low_orders: Vec<Vec<Tile>>,
    /// For each layout.
    slides: Vec<Vec<Slide>>,
    /// What taking the high tile at one place to another does to each order; the first map does
    /// nothing.
    reorders: Vec<u16>,
    shuffles: Vec<Shuffle>,
    goal: Option<u64>,
}

impl Cosets {
    pub(super) fn suit(shape: Shape) -> bool {
        !shape.is_line() && (LOW + 1..=MAX_CELLS).contains(&shape.cells())
    }

    pub(super) fn new(board: &Board) -> Self {
        let (shape, cells) = (board.shape, board.shape.cells());
        let masks = (0..1u16 << cells).filter(|low| low.count_ones() as usize == LOW);
        let layouts = (0..cells).flat_map(|blank| {
            let masks = masks.clone().filter(move |low| low >> blank & 1 == 0);
            masks.map(move |low| Layout { blank, low })
        });
        let mut cosets = Self {
            space: Space::new(board, false),
            shape,
            parity: shape.parity(&board.start),
            layouts: layouts.collect(),
            high_orders: orders((LOW as Tile + 1..cells as Tile).collect()),
            low_orders: orders(vec![2, 2, 3, 4, 5]),
            slides: Vec::new(),
            reorders: Vec::new(),
            shuffles: Vec::new(),
            goal: None,
        };
        cosets.tabulate();
        cosets.goal = (board.obstacle().is_none()).then(|| cosets.rank(&Packed::of(&board.goal)));
        cosets
    }

    fn tabulate(&mut self) {
        let words = self.high_orders.len();
        self.reorders.extend(0..words as u16);
        // Tables are made when first needed, for a pair of places among the high or the low tiles.
        let mut tables = [[[None; MAX_CELLS]; MAX_CELLS]; 2];
        for &Layout { blank, low } in &self.layouts {
            let mut slides = Vec::new();
            for (_, from) in self.shape.neighbours(blank) {
                let is_low = low >> from & 1 == 1;
                let kind = if is_low { low } else { !low & !(1 << blank) } & !(1 << from);
                let [old, new] = [from, blank].map(|at| (kind % (1 << at)).count_ones() as usize);
                let table = (old != new).then(|| {
                    *tables[usize::from(is_low)][old][new].get_or_insert_with(|| {
                        if is_low {
                            self.shuffles
                                .push(shuffle(&moved(&self.low_orders, old, new)));
                            self.shuffles.len() - 1
                        } else {
                            self.reorders.extend(moved(&self.high_orders, old, new));
                            self.reorders.len() - words
                        }
                    })
                });
                let low = if is_low { kind | 1 << blank } else { low };
                slides.push(Slide {
                    base: position(&self.layouts, &Layout { blank: from, low }) * words,
                    reorder: table.filter(|_| !is_low).unwrap_or(0),
                    shuffle: table.filter(|_| is_low),
                });
            }
            self.slides.push(slides);
        }
    }
}

fn shuffle(targets: &[u16]) -> Shuffle {
    let mut shuffle = [[0; 256]; 8];
    for (table, targets) in shuffle.iter_mut().zip(targets.chunks(8)) {
        for byte in 1..1usize << targets.len() {
            table[byte] = table[byte & (byte - 1)] | 1 << targets[byte.trailing_zeros() as usize];
        }
    }
    shuffle
}

impl Problem for Cosets {
    type State = Packed;
    type Move = Direction;

    fn start(&self) -> Packed {
        self.space.start()
    }

    fn is_goal(&self, tiles: &Packed) -> bool {
        self.space.is_goal(tiles)
    }

    fn successors(&self, tiles: &Packed, emit: impl FnMut(Direction, Packed, Cost)) {
        self.space.successors(tiles, emit);
    }
}

impl Ranked for Cosets {
    fn ranks(&self) -> Option<u64> {
        Some((self.layouts.len() * self.high_orders.len()) as u64 * 64)
    }

    fn rank(&self, tiles: &Packed) -> u64 {
        let (mut lows, mut highs, mut low) = (Vec::new(), Vec::new(), 0);
        for cell in 0..self.shape.cells() {
            match tiles.tile(cell) {
                BLANK => {}
                tile if usize::from(tile) > LOW => highs.push(tile),
                tile => {
                    lows.push(tile.max(2));
                    low |= 1 << cell;
                }
            }
        }
        let blank = tiles.blank();
        let base = position(&self.layouts, &Layout { blank, low }) * self.high_orders.len();
        let word = base + position(&self.high_orders, &highs);
        word as u64 * 64 + position(&self.low_orders, &lows) as u64
    }

    fn unrank(&self, rank: u64) -> Packed {
        let (word, words) = ((rank / 64) as usize, self.high_orders.len());
        let Layout { blank, low } = self.layouts[word / words];
        let mut lows = self.low_orders[rank as usize % 64].iter();
        let mut highs = self.high_orders[word % words].iter();
        let tile = |cell| match low >> cell & 1 {
            _ if cell == blank => Some(&BLANK),
            1 => lows.next(),
            _ => highs.next(),
        };
        let mut tiles: Vec<Tile> = (0..self.shape.cells()).filter_map(tile).copied().collect();
        let twins: Vec<usize> = (0..tiles.len()).filter(|&cell| tiles[cell] == 2).collect();
        tiles[twins[0]] = 1;
        if self.shape.parity(&tiles) != self.parity {
            tiles.swap(twins[0], twins[1]);
        }
        Packed::of(&tiles)
    }

    fn is_reversible(&self) -> bool {
        true
    }

    #[inline]
    fn spread(&self, word: usize, bits: u64, mut emit: impl FnMut(usize, u64)) -> usize {
        let (word, words) = (word as u32, self.high_orders.len() as u32);
        let (slides, order) = (
            &self.slides[(word / words) as usize],
            (word % words) as usize,
        );
        for slide in slides {
            let bits = slide.shuffle.map_or(bits, |table| {
                let bytes = self.shuffles[table].iter().zip(bits.to_le_bytes());
                bytes.fold(0, |bits, (table, byte)| bits | table[usize::from(byte)])
            });
            emit(
                slide.base + usize::from(self.reorders[slide.reorder + order]),
                bits,
            );
        }
        slides.len() * bits.count_ones() as usize
    }

    #[inline]
    fn goals(&self, word: usize, bits: u64) -> u64 {
        let goal = self.goal.filter(|goal| goal / 64 == word as u64);
        goal.map_or(0, |goal| bits & 1 << (goal % 64))
    }
}
