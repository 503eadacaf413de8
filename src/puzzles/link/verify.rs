//! Replays answers on a plain grid, trying each row and column as a line's middle segment.

use super::board::{Board, Cell, EMPTY, Kind, Pair};
use super::notation;
use super::queries::{NO, Queries, YES};
use crate::family::Rejection;

/// A grid inside a ring of empty cells.
pub(super) struct Grid {
    pub(super) rows: Vec<Vec<Kind>>,
    border: bool,
    gravity: bool,
}

/// The numbers from one to the other, in either order.
fn between(one: u16, other: u16) -> std::ops::Range<u16> {
    one.min(other)..one.max(other) + 1
}

impl Grid {
    pub(super) fn new(board: &Board) -> Self {
        let mut rows = vec![vec![EMPTY; board.width + 2]; board.height() + 2];
        for (row, kinds) in rows[1..].iter_mut().zip(board.kinds.chunks(board.width)) {
            row[1..=board.width].copy_from_slice(kinds);
        }
        Self {
            rows,
            border: board.border,
            gravity: board.gravity,
        }
    }

    fn kind(&self, cell: Cell) -> Kind {
        self.rows[usize::from(cell.row)][usize::from(cell.column)]
    }

    /// Whether the straight segment holds no tile but the two `ends` of the line.
    fn is_clear(&self, from: Cell, to: Cell, ends: Pair) -> bool {
        between(from.row, to.row).all(|row| {
            let mut cells = between(from.column, to.column).map(|column| Cell { row, column });
            cells.all(|cell| self.kind(cell) == EMPTY || ends.contains(&cell))
        })
    }

    /// `is_clear` is as [`Self::is_clear`].
    fn check(
        &self,
        [a, b]: Pair,
        is_clear: impl Fn(Cell, Cell) -> bool,
    ) -> Result<(), &'static str> {
        if a == b {
            return Err("names one cell twice");
        } else if self.kind(a) == EMPTY || self.kind(b) == EMPTY {
            return Err("names an empty cell");
        } else if self.kind(a) != self.kind(b) {
            return Err("names tiles that differ");
        }
        let margin = u16::from(!self.border);
        let mut rows = margin..self.rows.len() as u16 - margin;
        let mut columns = margin..self.rows[0].len() as u16 - margin;
        let through = |p, q| is_clear(a, p) && is_clear(q, b) && is_clear(p, q);
        let joined = rows.any(|row| through(Cell { row, ..a }, Cell { row, ..b }))
            || columns.any(|column| through(Cell { column, ..a }, Cell { column, ..b }));
        joined
            .then_some(())
            .ok_or("has no line of at most three segments")
    }

    pub(super) fn remove(&mut self, pair: Pair) -> Result<(), &'static str> {
        self.check(pair, |from, to| self.is_clear(from, to, pair))?;
        for cell in pair {
            self.rows[usize::from(cell.row)][usize::from(cell.column)] = EMPTY;
        }
        Ok(())
    }

    pub(super) fn fall(&mut self, columns: impl IntoIterator<Item = usize>) {
        for column in columns.into_iter().filter(|_| self.gravity) {
            let mut floor = self.rows.len() - 1;
            for row in (1..floor).rev() {
                let kind = std::mem::replace(&mut self.rows[row][column], EMPTY);
                if kind != EMPTY {
                    floor -= 1;
                    self.rows[floor][column] = kind;
                }
            }
        }
    }
}

/// Removes the pairs of `answer`, which need not be all. Returns what is left, and how many they were.
pub(super) fn play(board: &Board, answer: &str) -> Result<(Board, u64), Rejection> {
    let (mut grid, mut moves) = (Grid::new(board), 0);
    for word in answer.split_whitespace() {
        moves += 1;
        let refuse = |fault| format!("pair {moves}, `{word:.40}`, {fault}");
        if notation::coordinates(word).is_none() {
            return Err(Rejection::unreadable(refuse(notation::UNREADABLE)));
        }
        let pair = notation::read(word, board).map_err(refuse)?;
        grid.remove(pair).map_err(refuse)?;
        if moves == 1 {
            grid.fall(1..=board.width);
        } else {
            grid.fall(pair.map(|cell| cell.column.into()));
        }
    }
    let rows = grid.rows[1..=board.height()].iter();
    let kinds = rows
        .flat_map(|row| &row[1..=board.width])
        .copied()
        .collect();
    Ok((
        Board {
            kinds,
            ..board.clone()
        },
        moves,
    ))
}

/// The number of pairs in `answer`, if they clear the board.
pub(super) fn clearance(board: &Board, answer: &str) -> Result<u64, Rejection> {
    let (rest, moves) = play(board, answer)?;
    match rest.kinds.iter().filter(|&&kind| kind != EMPTY).count() {
        0 => Ok(moves),
        left => Err(Rejection::unfinished(format!("{left} tiles are left"))),
    }
}

/// The grid never changes, so running sums count a segment's tiles without walking it.
pub(super) fn replies(case: &Queries, answer: &str) -> Result<(), String> {
    let grid = Grid::new(&case.board);
    // `sums[r][c]` counts the tiles above row `r` and left of column `c`.
    let mut sums = vec![vec![0u32; grid.rows[0].len() + 1]; grid.rows.len() + 1];
    for (row, kinds) in grid.rows.iter().enumerate() {
        let mut so_far = 0;
        for (column, &kind) in kinds.iter().enumerate() {
            so_far += u32::from(kind != EMPTY);
            sums[row + 1][column + 1] = sums[row][column + 1] + so_far;
        }
    }
    let sum = |row: u16, column: u16| sums[usize::from(row)][usize::from(column)];

    let mut lines = answer.split_whitespace();
    for (number, &pair) in (1..).zip(&case.pairs) {
        let is_clear = |from: Cell, to: Cell| {
            let (rows, columns) = (between(from.row, to.row), between(from.column, to.column));
            let tiles = sum(rows.end, columns.end) + sum(rows.start, columns.start)
                - sum(rows.start, columns.end)
                - sum(rows.end, columns.start);
            let holds = |end: &&Cell| rows.contains(&end.row) && columns.contains(&end.column);
            tiles as usize == pair.iter().filter(holds).count()
        };
        let reply = grid.check(pair, is_clear).map_or(NO, |()| YES);
        let given = lines.next().unwrap_or("nothing");
        if given != reply {
            return Err(format!("query {number} is {reply}, not {given:.40}"));
        }
    }
    lines.next().map_or(Ok(()), |extra| {
        Err(format!("`{extra:.40}` follows the last query's reply"))
    })
}
