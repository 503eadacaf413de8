//! `.tiles` files: rows of numbers, under a `goal:` if that is not the usual order.

use super::board::{BLANK, Board, MAX_SIDE, Shape, Tile};
use crate::family::{Block, InputError, Line};

pub(super) fn parse(block: &Block) -> Result<Board, InputError> {
    let Some(first) = block.rows.first() else {
        return Err(block.error("there are no rows of tiles"));
    };
    for row in &block.rows {
        if let Some(field) = fields(row).find(|field| tile(field).is_none()) {
            let hint = if field.contains(':') {
                "; keys go above the rows"
            } else {
                ""
            };
            return Err(row.error(format_args!("`{field:.40}` is not a tile's number{hint}")));
        }
    }
    let (width, height) = (fields(first).count(), block.rows.len());
    if !(1..=MAX_SIDE).contains(&width) || height > MAX_SIDE {
        return Err(block.error(format_args!(
            "the board has {height} rows of {width}; a side is from 1 to {MAX_SIDE}"
        )));
    }
    if let Some(row) = block.rows.iter().find(|row| fields(row).count() != width) {
        let found = fields(row).count();
        return Err(row.error(format_args!(
            "this row has {found} tiles, the first has {width}"
        )));
    }
    let shape = Shape { width, height };
    let start = arrangement(&block.rows, shape)?;
    let goal = match block.header("goal") {
        Some(goal) if fields(goal).count() != shape.cells() => {
            let (found, cells) = (fields(goal).count(), shape.cells());
            return Err(goal.error(format_args!(
                "`goal` lists {found} tiles on its line, but the board has {cells}"
            )));
        }
        Some(goal) => arrangement(std::slice::from_ref(goal), shape)?,
        None => shape.ordered(),
    };
    Ok(Board { shape, start, goal })
}

/// A goal's rows may be set apart by `/` or `|`, and some spreadsheets save cells with `;`.
fn fields(line: &Line) -> impl Iterator<Item = &str> {
    let fields = line.fields().flat_map(|field| field.split(['/', '|', ';']));
    fields.filter(|field| !field.is_empty())
}

fn tile(field: &str) -> Option<Tile> {
    match field {
        "_" | "." => Some(BLANK),
        number => number.parse().ok(),
    }
}

/// Reads one number for each cell.
fn arrangement(lines: &[Line], shape: Shape) -> Result<Vec<Tile>, InputError> {
    let (mut tiles, mut used) = (Vec::new(), vec![false; shape.cells()]);
    for line in lines {
        for field in fields(line) {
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
    Ok(tiles)
}

pub(super) fn print(board: &Board) -> String {
    let mut text = String::new();
    if board.goal != board.shape.ordered() {
        text = format!(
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
