//! What a search over cells knows of each. Memory comes in square pages as the search reaches
//! them, so a short query on a large map touches little.

use super::super::map::{Map, Point};
use crate::search::{Account, Budget, Limit};

const PAGE_SIDE: usize = 16;
const PAGE_CELLS: usize = PAGE_SIDE * PAGE_SIDE;

#[derive(Clone, Copy)]
pub(super) struct Label {
    pub(super) cost: u64,
    /// The start is its own parent.
    pub(super) parent: Point,
    pub(super) closed: bool,
}

pub(super) const UNREACHED: u64 = u64::MAX;

pub(super) struct Labels<'a> {
    account: Account<'a>,
    pages_across: usize,
    /// Where each page ends in `labels`; 0 for one that is not there yet.
    page_ends: Vec<u32>,
    labels: Vec<Label>,
}

impl<'a> Labels<'a> {
    pub(super) fn new(map: &Map, start: Point, budget: &'a Budget) -> Result<Self, Limit> {
        let mut account = budget.account();
        let pages_across = map.width() / PAGE_SIDE + 1;
        let mut labels = Self {
            page_ends: account.filled(0, pages_across * (map.height() / PAGE_SIDE + 1))?,
            account,
            pages_across,
            labels: Vec::new(),
        };
        let label = labels.get(start)?;
        (label.cost, label.parent) = (0, start);
        Ok(labels)
    }

    #[inline]
    pub(super) fn get(&mut self, point: Point) -> Result<&mut Label, Limit> {
        let (row, column) = (point.row as usize, point.column as usize);
        let page = row / PAGE_SIDE * self.pages_across + column / PAGE_SIDE;
        if self.page_ends[page] == 0 {
            self.add(page)?;
        }
        let first = self.page_ends[page] as usize - PAGE_CELLS;
        Ok(&mut self.labels[first + row % PAGE_SIDE * PAGE_SIDE + column % PAGE_SIDE])
    }

    #[cold]
    fn add(&mut self, page: usize) -> Result<(), Limit> {
        let blank = Label {
            cost: UNREACHED,
            parent: Point::default(),
            closed: false,
        };
        self.account.reserve(&mut self.labels, PAGE_CELLS)?;
        self.labels.extend([blank; PAGE_CELLS]);
        self.page_ends[page] = self.labels.len() as u32;
        Ok(())
    }

    /// The points from the start to `end`, which must have been reached.
    pub(super) fn path_to(&mut self, end: Point) -> Result<Vec<Point>, Limit> {
        let (mut path, mut here) = (vec![end], end);
        loop {
            let parent = self.get(here)?.parent;
            if parent == here {
                path.reverse();
                return Ok(path);
            }
            self.account.push(&mut path, parent)?;
            here = parent;
        }
    }
}
