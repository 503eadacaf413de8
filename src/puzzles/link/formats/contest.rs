//! `.linkq` files, the input of HDU 1175: `n m`, the grid, `q` and the queries, until `0 0`.

use std::fmt::Write;

use crate::family::{Entry, InputError, Sink, Source, Transcript, Words};
use crate::puzzles::link::board::{Board, Cell, Kind, MAX_GRID_SIDE};
use crate::puzzles::link::queries::Queries;

const MAX_QUERIES: usize = 10_000_000;

pub(crate) fn read(source: &mut Source, sink: &mut Sink) -> Result<(), InputError> {
    let mut transcript = Transcript::beside(source);
    let mut words = Words::new(source);
    let mut next = size(&mut words);
    while let Some((height, width)) = next? {
        let board = grid(&mut words, height, width)?;
        let count = words.number("the number of queries", 0..=MAX_QUERIES)?;
        let case = queries(&mut words, board, count)?;
        next = size(&mut words);
        let expected = transcript.as_mut().map(|transcript| {
            (0..count).for_each(|_| _ = transcript.take_line());
            transcript.end_case(next == Ok(None))
        });
        let entry = Entry {
            expected,
            ..Entry::new(String::new(), case)
        };
        if sink(entry).is_break() {
            break;
        }
    }
    Ok(())
}

/// The next grid's rows and columns, unless the input ends here.
fn size(words: &mut Words) -> Result<Option<(usize, usize)>, InputError> {
    if !words.has_more()? {
        return Ok(None);
    }
    let height = words.number("the number of rows", 0..=MAX_GRID_SIDE)?;
    let width = words.number("the number of columns", 0..=MAX_GRID_SIDE)?;
    match (height, width) {
        (0, 0) => Ok(None),
        (0, _) | (_, 0) => Err(words.error("a grid needs rows and columns; `0 0` ends the input")),
        size => Ok(Some(size)),
    }
}

fn grid(words: &mut Words, height: usize, width: usize) -> Result<Board, InputError> {
    let kinds = (0..height * width).map(|_| words.number("a tile", 0..=Kind::MAX));
    Ok(Board {
        width,
        kinds: kinds.collect::<Result<_, _>>()?,
        names: Vec::new(),
        border: false,
        gravity: false,
    })
}

/// The inner error is a cell off the grid, which spoils this case but leaves the next in its place.
fn queries(
    words: &mut Words,
    board: Board,
    count: usize,
) -> Result<Result<Queries, InputError>, InputError> {
    let (mut pairs, mut fault) = (Vec::new(), None);
    let (height, width) = (board.height(), board.width);
    let mut cell = || {
        let row = words.number("a query's row", i32::MIN..=i32::MAX)?;
        let column = words.number("a query's column", i32::MIN..=i32::MAX)?;
        let cell = board.locate(row as usize, column as usize);
        if cell.is_none() && fault.is_none() {
            fault = Some(words.error(format_args!(
                "cell {row},{column} is off the grid, which has {height} rows and {width} columns"
            )));
        }
        Ok::<_, InputError>(cell)
    };
    for _ in 0..count {
        if let (Some(first), Some(second)) = (cell()?, cell()?) {
            pairs.push([first, second]);
        }
    }
    Ok(fault.map_or(Ok(Queries { board, pairs }), Err))
}

pub(crate) fn write(Queries { board, pairs }: &Queries) -> String {
    let mut text = format!("{} {}\n", board.height(), board.width);
    for row in board.kinds.chunks(board.width) {
        row.iter().for_each(|kind| _ = write!(text, "{kind} "));
        text.pop();
        text.push('\n');
    }
    _ = writeln!(text, "{}", pairs.len());
    for &[Cell { row, column }, other] in pairs {
        _ = writeln!(text, "{row} {column} {} {}", other.row, other.column);
    }
    text + "0 0\n"
}
