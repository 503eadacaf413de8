//! What each cell allows, and what finishing it does to the frontier.

use super::word::{Plug, Rewrite, Word};
use crate::puzzles::ring::board::{Board, Cell, Kind};

/// An open cell as the sweep meets it.
#[derive(Clone, Copy)]
pub(super) struct Gate {
    /// Whether the line must take the edge, or must not; `None` where it may.
    down: Option<bool>,
    right: Option<bool>,
    fixed_end: bool,
    pub(super) colour: usize,
    /// At the last cell, the kind of line that may be completed there.
    completes: Option<Kind>,
}

/// The board in rows that run along its narrow side.
pub(crate) struct Gates {
    pub(super) width: usize,
    pub(super) cells: Vec<Option<Gate>>,
}

impl Gates {
    /// `forced` lists links between neighbours that every solution has (`true`) or lacks.
    pub(crate) fn new(board: &Board, forced: impl Iterator<Item = (Cell, Cell, bool)>) -> Self {
        let [rows, columns] = board.bounds();
        let width = rows.len().min(columns.len());
        let place = |cell: Cell| {
            let (row, column) = (
                cell / board.width - rows.start,
                cell % board.width - columns.start,
            );
            if width == columns.len() {
                row * width + column
            } else {
                column * width + row
            }
        };
        let mut cells = vec![None; rows.len() * columns.len()];
        for cell in board.open_cells() {
            cells[place(cell)] = Some(Gate {
                down: Some(false),
                right: Some(false),
                fixed_end: board.is_fixed_end(cell),
                colour: board.colour(cell),
                completes: None,
            });
        }
        let links = board.open_cells().flat_map(|cell| {
            let later = board.neighbours(cell).filter(move |&next| next > cell);
            later.map(move |next| (cell, next, None))
        });
        let joins = board.joins.iter(board.width).map(|[a, b]| (a, b, true));
        let known = joins.chain(forced).map(|(a, b, used)| (a, b, Some(used)));
        for (a, b, value) in links.chain(known) {
            match &mut cells[place(a.min(b))] {
                Some(gate) if place(a).abs_diff(place(b)) == width => gate.down = value,
                Some(gate) => gate.right = value,
                None => {}
            }
        }
        if let Some(last) = cells.iter_mut().flatten().next_back() {
            last.completes = Some(board.kind);
        }
        Self { width, cells }
    }
}

/// One way to finish a cell.
pub(super) struct Transition {
    pub(super) word: Word,
    pub(super) rewrite: Option<Rewrite>,
    pub(super) takes_free_end: bool,
}

impl Gate {
    /// The plugs at `at` and `at + 1` come from the left and from above, and are replaced by those
    /// that go down and right.
    #[inline]
    pub(super) fn transitions(
        self,
        word: Word,
        at: usize,
        has_free_end: bool,
    ) -> impl Iterator<Item = Transition> {
        let arriving = [word.get(at), word.get(at + 1)];
        let word = word.with(at, Plug::Empty).with(at + 1, Plug::Empty);
        let arrivals = arriving.iter().filter(|&&plug| plug != Plug::Empty).count();
        let exits = [(false, false), (true, false), (false, true), (true, true)];
        exits.into_iter().filter_map(move |(down, right)| {
            let takes_free_end = match arrivals + usize::from(down) + usize::from(right) {
                _ if self.down == Some(!down) || self.right == Some(!right) => return None,
                1 if self.fixed_end => false,
                1 if has_free_end => true,
                2 if !self.fixed_end => false,
                _ => return None,
            };
            let (word, rewrite) = match (down, right, arriving) {
                (false, false, _) => self.join(word, at, arriving)?,
                (true, true, _) => (word.with(at, Plug::Open).with(at + 1, Plug::Close), None),
                (.., [Plug::Empty, Plug::Empty]) => {
                    (word.with(at + usize::from(right), Plug::Loose), None)
                }
                (.., [Plug::Empty, plug] | [plug, _]) => {
                    (word.with(at + usize::from(right), plug), None)
                }
            };
            Some(Transition {
                word,
                rewrite,
                takes_free_end,
            })
        })
    }

    /// The arriving pieces stop here: they meet each other, or an end of the path.
    fn join(self, word: Word, at: usize, arriving: [Plug; 2]) -> Option<(Word, Option<Rewrite>)> {
        use Plug::{Close, Empty, Loose, Open};
        let complete = |kind| (self.completes == Some(kind)).then_some((word, None));
        match arriving {
            [Open, Close] => complete(Kind::Cycle),
            [Loose | Empty, Loose | Empty] => complete(Kind::Path),
            [Close, Open] => Some((word, None)),
            [Open, Open] => Some(word.relink(at, Open, Open)),
            [Close, Close] => Some(word.relink(at, Close, Close)),
            [Loose | Empty, bracket] | [bracket, Loose | Empty] => {
                Some(word.relink(at, bracket, Loose))
            }
        }
    }
}
