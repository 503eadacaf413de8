//! `.ring` files: rows of cells, or a puzz.link Simple Loop address.

use super::board::{Board, Cell, Kind, MAX_SIDE};
use crate::family::{Block, InputError, Line, Rule, Rules};

pub(super) const KIND: Rule = Rule::choice("kind", &["path", "cycle"]);

/// The cells in one base-32 digit of an address.
const CELLS_PER_DIGIT: usize = 5;

pub(super) fn parse(block: &Block, rules: &Rules) -> Result<Board, InputError> {
    let kind = Kind::named(block.rule(&KIND, rules)?);
    let board = match &block.rows[..] {
        [] => return Err(block.error("the board has no rows; they follow with no blank line")),
        [address, rest @ ..] if address.text.contains('/') => {
            let board = parse_address(&address.text).map_err(|cause| address.error(cause))?;
            if let Some(extra) = rest.first() {
                return Err(extra.error("an address is a whole board; put a blank line after it"));
            }
            if let Some(stated) = block.header(KIND.key).filter(|_| kind == Kind::Path) {
                return Err(stated.error("a simpleloop address is a cycle, not a path"));
            }
            board
        }
        rows => parse_rows(rows, kind)?,
    };
    if board.open_cells().next().is_none() {
        return Err(block.error("the board has no open cell"));
    }
    Ok(board)
}

fn parse_rows(rows: &[Line], kind: Kind) -> Result<Board, InputError> {
    if let Some(extra) = rows.get(MAX_SIDE) {
        return Err(extra.error(format_args!("a board has at most {MAX_SIDE} rows")));
    }
    let mut board = Board::full(kind, 0, 0);
    for row in rows {
        let first = board.open.len();
        for (column, symbol) in row.fields().flat_map(str::chars).enumerate() {
            if column == MAX_SIDE {
                return Err(row.error(format_args!("a board has at most {MAX_SIDE} columns")));
            }
            add_cell(&mut board, symbol)
                .map_err(|cause| row.error(format_args!("column {}: {cause}", column + 1)))?;
        }
        let length = board.open.len() - first;
        if first == 0 {
            board.width = length;
        } else if length != board.width {
            let width = board.width;
            return Err(row.error(format_args!(
                "this row has {length} cells but the first has {width}"
            )));
        }
    }
    Ok(board)
}

fn add_cell(board: &mut Board, symbol: char) -> Result<(), String> {
    let cell = board.open.len();
    let mark = |slot: &mut Option<Cell>| match slot.replace(cell) {
        Some(_) => Err(format!("a second `{symbol}`")),
        None => Ok(true),
    };
    let open = match symbol.to_ascii_lowercase() {
        '.' | '0' | 'o' => true,
        '#' | 'x' => false,
        's' => mark(&mut board.start)?,
        'e' if board.kind == Kind::Cycle => return Err("a cycle has no end `E`".into()),
        'e' => mark(&mut board.end)?,
        _ => {
            return Err(format!(
                "{symbol:?} is no cell: use . 0 o (open), # x (hole), S (start) or E (end); \
                 a title needs `title:` before it"
            ));
        }
    };
    board.open.push(open);
    Ok(())
}

/// Reads `simpleloop/W/H/data`, alone or as the query of a URL.
fn parse_address(address: &str) -> Result<Board, String> {
    let query = address.rsplit('?').next().unwrap_or(address);
    let mut parts = query.split('/').filter(|part| !part.starts_with("v:"));
    let genre = parts.next().unwrap_or_default().to_ascii_lowercase();
    if !matches!(genre.as_str(), "simpleloop" | "simpleloop_edit") {
        return Err(format!(
            "an address reads simpleloop/WIDTH/HEIGHT/CELLS; this one is for `{genre:.40}`"
        ));
    }
    let mut side = |what: &str| {
        let side = parts.next().and_then(|part| part.parse().ok());
        side.filter(|side| (1..=MAX_SIDE).contains(side))
            .ok_or_else(|| format!("the address's {what} must be from 1 to {MAX_SIDE}"))
    };
    let mut board = Board::full(Kind::Cycle, side("width")?, side("height")?);
    let data = parts.next().unwrap_or_default();
    let (found, needed) = (
        data.chars().count(),
        board.open.len().div_ceil(CELLS_PER_DIGIT),
    );
    if found != 0 && found != needed {
        return Err(format!(
            "the address has {found} digits but a board of its size has {needed}"
        ));
    }
    for (cells, digit) in board.open.chunks_mut(CELLS_PER_DIGIT).zip(data.chars()) {
        let holes = digit
            .to_digit(32)
            .ok_or_else(|| format!("{digit:?} in the address is no base-32 digit"))?;
        for (at, open) in cells.iter_mut().enumerate() {
            *open = holes >> (CELLS_PER_DIGIT - 1 - at) & 1 == 0;
        }
    }
    Ok(board)
}

pub(super) fn symbol(board: &Board, cell: Cell) -> char {
    match cell {
        _ if board.start == Some(cell) => 'S',
        _ if board.end == Some(cell) => 'E',
        _ if board.open[cell] => '.',
        _ => '#',
    }
}

pub(super) fn print(board: &Board) -> String {
    let mut text = format!("kind: {}\n", board.kind.name());
    for first in (0..board.open.len()).step_by(board.width) {
        text.extend((first..first + board.width).map(|cell| symbol(board, cell)));
        text.push('\n');
    }
    text
}
