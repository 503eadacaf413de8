//! `.link` files: rules, then rows of tile names.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::family::{Block, InputError, Line, Rule, Rules, Sink, Source, read_blocks};
use crate::puzzles::link::board::{Board, EMPTY, Kind, MAX_BOARD_SIDE};

const MAX_NAME_CHARS: usize = 32;

pub(crate) const BORDER: Rule = Rule::choice("border", &["yes", "no"]);

pub(crate) const GRAVITY: Rule = Rule::choice("gravity", &["none", "down"]);

pub(crate) fn read(source: &mut Source, rules: &Rules, sink: &mut Sink) -> Result<(), InputError> {
    read_blocks(source, &[BORDER.key, GRAVITY.key], sink, |block| {
        parse(block, rules)
    })
}

fn parse(block: &Block, rules: &Rules) -> Result<Board, InputError> {
    let mut board = Board {
        width: 0,
        kinds: Vec::new(),
        names: Vec::new(),
        border: block.rule(&BORDER, rules)? == "yes",
        gravity: block.rule(&GRAVITY, rules)? == "down",
    };
    let Some(first) = block.rows.first() else {
        return Err(block.error("the board has no rows; a blank line ends an instance"));
    };
    board.width = first.fields().count();
    if board.width.max(block.rows.len()) > MAX_BOARD_SIDE {
        let cause = format!("a board has at most {MAX_BOARD_SIDE} rows and as many columns");
        return Err(first.error(cause));
    }
    let mut kinds: FxHashMap<&str, Kind> = [(".", EMPTY), ("0", EMPTY)].into_iter().collect();
    for row in &block.rows {
        let start = board.kinds.len();
        for name in row.fields().take(MAX_BOARD_SIDE + 1) {
            let next = board.names.len() as Kind + 1;
            let kind = *kinds.entry(name).or_insert(next);
            if kind == next {
                check_name(name, row)?;
                board.names.push(name.to_owned());
            }
            board.kinds.push(kind);
        }
        if has_blank_field(&row.text) {
            return Err(row.error("a cell between commas is blank; write `.` for an empty cell"));
        }
        if board.kinds.len() - start != board.width {
            return Err(row.error(format_args!(
                "this row has {} cells, but line {} has {}; write `.` for an empty cell, and \
                 `title:` before a title",
                row.fields().count(),
                first.number,
                board.width
            )));
        }
    }
    Ok(board)
}

/// Skipping a spreadsheet's blank cell would shift the tiles after it.
fn has_blank_field(row: &str) -> bool {
    let mut fields = row.trim_end_matches([',', ' ', '\t']).split(',');
    fields.any(|field| field.trim().is_empty())
}

fn check_name(name: &str, row: &Line) -> Result<(), InputError> {
    let fault = if name.contains(':') {
        "`key: value` lines come before the rows"
    } else if name.contains([';', '"']) {
        "write names without quotes, with spaces or commas between them"
    } else if name.contains(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER) {
        "it is not printable text; save the file as UTF-8"
    } else if name.chars().count() > MAX_NAME_CHARS {
        "it is too long; put spaces between the tiles"
    } else {
        return Ok(());
    };
    let shown: String = name.chars().take(MAX_NAME_CHARS).collect();
    Err(row.error(format_args!("{shown:?} is not a tile's name: {fault}")))
}

pub(crate) fn write(board: &Board) -> String {
    let border = BORDER.values[usize::from(!board.border)];
    let gravity = GRAVITY.values[usize::from(board.gravity)];
    let mut text = format!("border: {border}\ngravity: {gravity}\n");
    let names: Vec<String> = board.kinds.iter().map(|&kind| board.name(kind)).collect();
    let width = names
        .iter()
        .map(|name| name.chars().count())
        .max()
        .unwrap_or(0);
    for row in names.chunks(board.width) {
        row.iter()
            .for_each(|name| _ = write!(text, "{name:>width$} "));
        text.pop();
        text.push('\n');
    }
    text
}
