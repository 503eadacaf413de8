//! `.tiles` files: a board as rows of numbers, or a board on each line, under a `goal:` if that is
//! not the usual order.

mod one_line;
mod tokens;

use std::ops::ControlFlow;

use self::one_line::Numbering;
use self::tokens::{fields, is_words, row_texts, tile, tile_fields};
use super::board::{BLANK, Board, MAX_SIDE, Shape, Tile};
use super::letters::{self, LETTERS};
use crate::family::{
    Block, Dialect, InputError, Line, Rule, Rules, Sink, Source, each_block, size_line,
};

/// A `goal:` line may list the tiles instead.
pub(super) const GOAL: Rule = Rule::choice("goal", &["blank-last", "blank-first"]);
/// The key that gives the shape of a board written on one line.
const WIDTH: &str = "width";

pub(super) fn read(source: &mut Source, rules: &Rules, sink: &mut Sink) -> Result<(), InputError> {
    let dialect = Dialect {
        has_numeric_rows: true,
        has_blank_row: None,
        is_list: one_line::is_list,
    };
    // A size with a blank line under it, which waits for its board.
    let mut size: Option<Line> = None;
    let ending = each_block(source, dialect, |block| {
        let mut rows = Vec::from_iter(size.take());
        rows.extend_from_slice(&block.rows);
        if matches!(&rows[..], [only] if lone_number(only) > Some(1)) && block.title().is_empty() {
            size = rows.pop();
            return ControlFlow::Continue(());
        }
        read_block(block, &rows, rules, sink)
    })?;
    match size.filter(|_| ending.is_continue()) {
        Some(line) => Err(line.error("there are no rows of tiles under this size")),
        None => Ok(()),
    }
}

fn read_block(block: &Block, mut rows: &[Line], rules: &Rules, sink: &mut Sink) -> ControlFlow<()> {
    let mut title = block.title();
    if let [first, _, ..] = rows
        && is_words(first)
    {
        (title, rows) = (
            if title.is_empty() { &first.text } else { title },
            &rows[1..],
        );
    }
    let width = block
        .check(&[GOAL.key, WIDTH, LETTERS.key])
        .and_then(|()| stated_width(block));
    let whole = width
        .clone()
        .and_then(|width| whole_board(block, rows, width));
    let mut add = |title: String, line: usize, start: Result<(Shape, Vec<Tile>), InputError>| {
        let board = start.and_then(|(shape, start)| {
            let goal = goal(block, rules, shape)?;
            let board = Board { shape, start, goal };
            refuse_ambiguous(&board, block, rules).map_err(|cause| InputError::new(line, cause))?;
            Ok(board)
        });
        sink(letters::entry(title, board, block.rule(&LETTERS, rules)))
    };
    // A list may open with the number of its boards, or with their side.
    let listed = match rows {
        [first, rest @ ..] if lone_number(first).is_some() && rest.len() > 1 => rest,
        _ => rows,
    };
    let is_list = match &whole {
        _ if width.is_err() => false,
        Ok(_) => matches!(rows, [only] if one_line::is_numbered(only)) && width == Ok(None),
        Err(_) => one_line::is_list(listed),
    };
    if !is_list {
        return add(title.to_owned(), block.first_line, whole);
    }
    let numbering = Numbering::of(listed);
    listed.iter().try_for_each(|line| {
        let (number, start) = numbering.board(line, width.clone().unwrap_or_default());
        let title = format!("{title} {}", number.unwrap_or_default());
        add(title.trim().to_owned(), line.number, start)
    })
}

/// The number that `line` holds, if it holds nothing else and is too short to be a board's digits.
fn lone_number(line: &Line) -> Option<usize> {
    let is_board = one_line::is_board(line);
    line.text.parse().ok().filter(|_| !is_board)
}

/// The width that a `width:` line gives, or the first row of a `goal:` that is set in rows.
fn stated_width(block: &Block) -> Result<Option<usize>, InputError> {
    let Some(line) = block.header(WIDTH) else {
        let rows = block.header(GOAL.key).map(|goal| row_texts(&goal.text));
        let rows = rows.filter(|rows| rows.len() > 1);
        return Ok(rows.map(|rows| tile_fields(rows[0]).len()));
    };
    match line.text.parse() {
        Ok(width @ 1..=MAX_SIDE) => Ok(Some(width)),
        _ => Err(line.error(format_args!("`width` is a number from 1 to {MAX_SIDE}"))),
    }
}

/// `rows` as one board, perhaps under a line that gives its size: `3`, `3 4` or `3x4`.
fn whole_board(
    block: &Block,
    rows: &[Line],
    width: Option<usize>,
) -> Result<(Shape, Vec<Tile>), InputError> {
    let fault = match bare_board(block, rows, width) {
        Err(fault) if rows.len() > 1 => fault,
        read => return read,
    };
    let Some([one, other]) = size_line(&rows[0].text) else {
        return Err(fault);
    };
    match bare_board(block, &rows[1..], width) {
        Ok((shape, tiles))
            if [(one, other), (other, one)].contains(&(shape.height, shape.width)) =>
        {
            Ok((shape, tiles))
        }
        // The size is plainly one, so the fault lies under it.
        Err(under) if one == other && rows.len() == one + 1 => Err(under),
        _ => Err(fault),
    }
}

fn bare_board(
    block: &Block,
    rows: &[Line],
    width: Option<usize>,
) -> Result<(Shape, Vec<Tile>), InputError> {
    match rows {
        [] => Err(block.error("there are no rows of tiles")),
        [line] => one_line::board(line, width),
        _ => {
            let split = |fields: fn(&str) -> Vec<&str>| {
                Vec::from_iter(rows.iter().map(|row| (row, fields(&row.text))))
            };
            // A column of numbers comes first, and only then rows of digits that run together.
            let column = rectangle(&split(|text| fields(text).collect()));
            let (shape, tiles) = column.or_else(|_| rectangle(&split(tile_fields)))?;
            match block.header(WIDTH).filter(|_| width != Some(shape.width)) {
                Some(line) => Err(line.error(format_args!("the rows have {} tiles", shape.width))),
                None => Ok((shape, tiles)),
            }
        }
    }
}

/// The board of these rows, each with the line that it stands on.
fn rectangle(rows: &[(&Line, Vec<&str>)]) -> Result<(Shape, Vec<Tile>), InputError> {
    for (line, row) in rows {
        if let Some(field) = row.iter().find(|field| tile(field).is_none()) {
            let hint = if field.contains(':') {
                "; keys go above the rows"
            } else {
                ""
            };
            return Err(line.error(format_args!("`{field:.40}` is not a tile's number{hint}")));
        }
    }
    let (first, width, height) = (rows[0].0, rows[0].1.len(), rows.len());
    if !(1..=MAX_SIDE).contains(&width) || height > MAX_SIDE {
        return Err(first.error(format_args!(
            "the board has {height} rows of {width}; a side is from 1 to {MAX_SIDE}"
        )));
    }
    if let Some((line, row)) = rows.iter().find(|(_, row)| row.len() != width) {
        let found = row.len();
        return Err(line.error(format_args!(
            "this row has {found} tiles, the first has {width}"
        )));
    }
    let shape = Shape { width, height };
    let (mut tiles, mut used) = (Vec::new(), vec![false; shape.cells()]);
    for (line, row) in rows {
        for field in row {
            let Some(tile) = tile(field).filter(|&tile| usize::from(tile) < used.len()) else {
                let last = used.len() - 1;
                return Err(line.error(format_args!(
                    "the tiles of this board are 0 (the blank) to {last}, not `{field:.40}`"
                )));
            };
            if std::mem::replace(&mut used[usize::from(tile)], true) {
                return Err(line.error(format_args!("tile {tile} appears twice")));
            }
            tiles.push(tile);
        }
    }
    Ok((shape, tiles))
}

fn goal(block: &Block, rules: &Rules, shape: Shape) -> Result<Vec<Tile>, InputError> {
    let line = match block.header(GOAL.key) {
        Some(line) if !is_words(line) => line,
        _ => return Ok(named_goal(block.rule(&GOAL, rules)?, shape)),
    };
    let listed: Vec<_> = row_texts(&line.text)
        .into_iter()
        .flat_map(tile_fields)
        .collect();
    if listed.len() != shape.cells() {
        let (found, cells) = (listed.len(), shape.cells());
        return Err(line.error(format_args!(
            "`goal` lists {found} tiles on its line, but the board has {cells}"
        )));
    }
    let rows = listed.chunks(shape.width).map(|row| (line, row.to_vec()));
    Ok(rectangle(&Vec::from_iter(rows))?.1)
}

/// The goal that a value of [`GOAL`] stands for.
pub(super) fn named_goal(name: &str, shape: Shape) -> Vec<Tile> {
    let mut goal = shape.ordered();
    if name == "blank-first" {
        goal.rotate_right(1);
    }
    goal
}

/// Fails if `board` has no solution only because of a default that its author may not share.
fn refuse_ambiguous(board: &Board, block: &Block, rules: &Rules) -> Result<(), String> {
    if board.obstacle().is_none() {
        return Ok(());
    }
    let has_goal = block.header(GOAL.key).is_some() || rules.stated(&GOAL).is_some();
    if !has_goal && is_solvable_only_blank_first(board) {
        return Err(
            "the board has a solution if the goal has the blank first, as in Korf's instances, and \
             none if it has it last; give `--rule goal=blank-first` or `--rule goal=blank-last`"
                .into(),
        );
    }
    let cells = board.shape.cells();
    if board.shape.height > 1 || block.header(WIDTH).is_some() {
        return Ok(());
    }
    let is_solvable = |&width: &usize| {
        let height = cells / width;
        let folded = Board {
            shape: Shape { width, height },
            ..board.clone()
        };
        folded.obstacle().is_none() || (!has_goal && is_solvable_only_blank_first(&folded))
    };
    let mut widths = (2..cells).filter(|&width| cells.is_multiple_of(width));
    widths.find(is_solvable).map_or(Ok(()), |width| {
        Err(format!(
            "these tiles have no solution in one row, but have one in rows of {width}; put \
             `width: {width}` or `width: {cells}` above them"
        ))
    })
}

fn is_solvable_only_blank_first(board: &Board) -> bool {
    let blank_first = || Board {
        goal: named_goal("blank-first", board.shape),
        ..board.clone()
    };
    board.obstacle().is_some() && blank_first().obstacle().is_none()
}

pub(super) fn print(board: &Board) -> String {
    let mut text = String::new();
    if board.shape.height == 1 {
        text = format!("{WIDTH}: {}\n", board.shape.width);
    }
    if board.goal != board.shape.ordered() || is_solvable_only_blank_first(board) {
        text += &format!(
            "goal: {}\n",
            rows(&board.goal, board.shape, "0").join(" / ")
        );
    }
    text + &rows(&board.start, board.shape, "0").join("\n") + "\n"
}

/// An arrangement in aligned columns.
pub(super) fn rows(tiles: &[Tile], shape: Shape, blank: &str) -> Vec<String> {
    let digits = (shape.cells() - 1).to_string().len();
    let cell = |&tile: &Tile| match tile {
        BLANK => format!("{blank:>digits$}"),
        tile => format!("{tile:>digits$}"),
    };
    let row = |row: &[Tile]| row.iter().map(cell).collect::<Vec<_>>().join(" ");
    tiles.chunks(shape.width).map(row).collect()
}
