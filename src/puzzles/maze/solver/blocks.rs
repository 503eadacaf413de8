//! Steps taken by all the chosen squares of an 8×8 block at once, and the marks that they leave.

use super::super::board::{Block, Board, Layers, Spot};
use super::trace;
use crate::bitboard::Direction;
use crate::family::Outcome;
use crate::search::{Account, Budget, Limit};

pub(super) const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
const RIGHT_COLUMN: u64 = LEFT_COLUMN << 7;

/// Squares of one block for each [`Direction`].
pub(super) type Steps = [u64; 4];

/// The words kept for a block. They are plain arrays so that they come zeroed from the system,
/// page by page as a search reaches them.
type Marks = [u64; 4];
/// Floor that has been reached, and transporters through which new floor was.
const SEEN: usize = 0;
/// The two bits of the direction in which each of those was entered.
const LOW: usize = 1;
const HIGH: usize = 2;
/// The block's last position in each of the two lists, 32 bits each.
const SLOTS: usize = 3;

/// Blocks, each at most once, with squares of theirs.
pub(super) type List = Vec<(u32, u64)>;

pub(super) struct Flood<'a> {
    board: &'a Board,
    layers: &'a Layers,
    account: Account<'a>,
    marks: Vec<Marks>,
    princess: (usize, u64),
    /// Squares that have been reached and not yet left.
    pub(super) fresh: List,
}

impl<'a> Flood<'a> {
    pub(super) fn new(board: &'a Board, budget: &'a Budget) -> Result<Self, Limit> {
        let (layers, mut account) = (&board.layers, budget.account());
        let mut marks = account.filled([0; 4], layers.blocks.len())?;
        let (block, start) = layers.locate(board.start);
        marks[block][SEEN] = start;
        Ok(Self {
            board,
            layers,
            account,
            marks,
            princess: layers.locate(board.princess),
            fresh: vec![(block as u32, start)],
        })
    }

    #[inline]
    pub(super) fn has_arrived(&self) -> bool {
        self.marks[self.princess.0][SEEN] & self.princess.1 != 0
    }

    /// Adds squares to [`Self::fresh`], or to the one other list in use.
    #[inline(always)]
    pub(super) fn list(
        &mut self,
        other: Option<&mut List>,
        block: usize,
        squares: u64,
    ) -> Result<(), Limit> {
        let (list, shift) = other.map_or((&mut self.fresh, 0), |list| (list, 32));
        let slots = &mut self.marks[block][SLOTS];
        match list.get_mut((*slots >> shift) as u32 as usize) {
            Some((listed, known)) if *listed as usize == block => *known |= squares,
            _ => {
                *slots = *slots & !(0xffff_ffff << shift) | (list.len() as u64) << shift;
                self.account.push(list, (block as u32, squares))?;
            }
        }
        Ok(())
    }

    /// Enters squares of a block and returns the new floor among them. What a transporter reaches
    /// is listed as fresh.
    #[inline(always)]
    fn enter(&mut self, block: usize, entered: Steps) -> Result<u64, Limit> {
        let Block {
            walls,
            transporters,
        } = self.layers.blocks[block];
        let [up, down, left, right] = entered;
        let mut new = (up | down | left | right) & !(walls | self.marks[block][SEEN]);
        if new & transporters != 0 {
            let span = self.layers.span;
            let facing = if block < span {
                block + span
            } else {
                block - span
            };
            let beyond = self.layers.blocks[facing];
            new &=
                !(transporters & (beyond.walls | beyond.transporters | self.marks[facing][SEEN]));
            if new & transporters != 0 {
                self.marks[facing][SEEN] |= new & transporters;
                self.list(None, facing, new & transporters)?;
            }
        }
        // A square entered in several directions counts as entered in the last of them.
        let marks = &mut self.marks[block];
        marks[SEEN] |= new;
        marks[LOW] |= new & (right | down & !left);
        marks[HIGH] |= new & (right | left);
        Ok(new & !transporters)
    }

    /// Takes those of the steps that stay in the block, and returns the new floor.
    #[inline(always)]
    pub(super) fn step_within(
        &mut self,
        block: usize,
        [up, down, left, right]: Steps,
    ) -> Result<u64, Limit> {
        let (left, right) = (left & !LEFT_COLUMN, right & !RIGHT_COLUMN);
        self.enter(block, [up >> 8, down << 8, left >> 1, right << 1])
    }

    /// Takes those of the steps that leave the block, and lists the new floor as fresh.
    #[inline(always)]
    pub(super) fn step_out(
        &mut self,
        block: usize,
        [up, down, left, right]: Steps,
    ) -> Result<(), Limit> {
        let stride = self.layers.stride;
        self.cross(block - stride, [up << 56, 0, 0, 0])?;
        self.cross(block + stride, [0, down >> 56, 0, 0])?;
        self.cross(block - 1, [0, 0, (left & LEFT_COLUMN) << 7, 0])?;
        self.cross(block + 1, [0, 0, 0, (right & RIGHT_COLUMN) >> 7])
    }

    #[inline(always)]
    fn cross(&mut self, block: usize, entered: Steps) -> Result<(), Limit> {
        let any = entered[0] | entered[1] | entered[2] | entered[3];
        if any & !(self.layers.blocks[block].walls | self.marks[block][SEEN]) == 0 {
            return Ok(());
        }
        match self.enter(block, entered)? {
            0 => Ok(()),
            new => self.list(None, block, new),
        }
    }

    /// Takes all the steps, and lists the new floor as fresh.
    #[inline(always)]
    pub(super) fn step(&mut self, block: usize, steps: Steps) -> Result<(), Limit> {
        match self.step_within(block, steps)? {
            0 => {}
            new => self.list(None, block, new)?,
        }
        self.step_out(block, steps)
    }

    pub(super) fn route(&self, budget: &Budget) -> Result<Outcome, Limit> {
        trace(self.board, budget, |spot: Spot| {
            let (facing, bit) = self.layers.locate(spot.facing());
            let used = self.layers.blocks[facing].transporters & self.marks[facing][SEEN];
            let transported = used & bit != 0;
            let block = if transported {
                facing
            } else {
                self.layers.locate(spot).0
            };
            let [low, high] =
                [LOW, HIGH].map(|word| usize::from(self.marks[block][word] & bit != 0));
            (Direction::ALL[2 * high + low], transported)
        })
    }
}
