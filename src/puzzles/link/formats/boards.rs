//! `.link` files: rules, then rows of tile names.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::family::{Block, InputError, Line, Rule, Rules, Sink, Source, read_blocks};
use crate::puzzles::link::board::{Board, EMPTY, Kind, MAX_BOARD_SIDE};

const MAX_NAME_CHARS: usize = 32;

pub(crate) const BORDER: Rule = Rule::choice("border", &["yes", "no"]);

pub(crate) const GRAVITY: Rule = Rule::choice("gravity", &["none", "down"]);

/// The one name that means no tile, in place of [`USUAL_EMPTY`].
pub(crate) const EMPTY_NAME: Rule = Rule::text("empty", "NAME", |typed| {
    let is_one_name =
        typed.split_whitespace().count() == 1 && !typed.contains([',', ';', ':', '"']);
    let fault = || format!("`empty` is the name of a cell, such as `-`, not `{typed:.40}`");
    is_one_name.then_some(()).ok_or_else(fault)
});

const USUAL_EMPTY: [&str; 2] = [".", "0"];

pub(crate) fn read(source: &mut Source, rules: &Rules, sink: &mut Sink) -> Result<(), InputError> {
    read_blocks(
        source,
        &[BORDER.key, GRAVITY.key, EMPTY_NAME.key],
        sink,
        |block| parse(block, rules),
    )
}

fn parse(block: &Block, rules: &Rules) -> Result<Board, InputError> {
    let mut board = Board {
        width: 0,
        kinds: Vec::new(),
        names: Vec::new(),
        border: block.rule(&BORDER, rules)? == "yes",
        gravity: block.rule(&GRAVITY, rules)? == "down",
    };
    let rows = under_size(&block.rows);
    let Some(first) = rows.first() else {
        return Err(block.error("the board has no rows; a blank line ends an instance"));
    };
    let is_packed = is_packed(rows);
    board.width = names(first, is_packed).len();
    if board.width.max(rows.len()) > MAX_BOARD_SIDE {
        let cause = format!("a board has at most {MAX_BOARD_SIDE} rows and as many columns");
        return Err(first.error(cause));
    }
    let mut kinds: FxHashMap<&str, Kind> = match block.text_rule(&EMPTY_NAME, rules)? {
        Some(name) => [(name.trim(), EMPTY)].into_iter().collect(),
        None => USUAL_EMPTY.map(|name| (name, EMPTY)).into_iter().collect(),
    };
    for row in rows {
        let start = board.kinds.len();
        for name in names(row, is_packed) {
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
                board.kinds.len() - start,
                first.number,
                board.width
            )));
        }
    }
    Ok(board)
}

/// Whether `names` are the two sides of a board of this size, in either order.
fn is_size(names: &[&str], height: usize, width: usize) -> bool {
    let sides = Vec::from_iter(names.iter().map(|name| name.parse().ok()));
    sides == [Some(height), Some(width)] || sides == [Some(width), Some(height)]
}

/// `rows` without a first line that gives the size of the others. Above rows of two tiles, such a
/// line may as well be a row, and is taken for one.
fn under_size(rows: &[Line]) -> &[Line] {
    let [first, rest @ ..] = rows else {
        return rows;
    };
    let width = rest.first().map(|row| names(row, is_packed(rest)).len());
    match width {
        Some(width) if width != 2 && is_size(&names(first, false), rest.len(), width) => rest,
        _ => rows,
    }
}

/// Whether the rows have a character for each tile and nothing between them.
///
/// They could also be one column of longer names. That is what they are taken for if they differ in
/// length and the names pair up, or if a comma ends one of them.
fn is_packed(rows: &[Line]) -> bool {
    let mut counts = FxHashMap::<&str, usize>::default();
    for row in rows {
        if row.text.contains(|c: char| c.is_whitespace() || c == ',') {
            return false;
        }
        *counts.entry(&row.text).or_default() += 1;
    }
    let width = names(&rows[0], true).len();
    rows.iter().all(|row| names(row, true).len() == width)
        || counts
            .iter()
            .any(|(name, count)| count % 2 == 1 && !USUAL_EMPTY.contains(name))
}

/// The names in `row`, up to one more than a board may have.
fn names(row: &Line, is_packed: bool) -> Vec<&str> {
    if !is_packed {
        return row.fields().take(MAX_BOARD_SIDE + 1).collect();
    }
    // A combining accent, or the selector that makes a symbol an emoji, belongs to the character before.
    let is_mark = |c| matches!(c, '\u{300}'..='\u{36f}' | '\u{fe00}'..='\u{fe0f}');
    let starts = row
        .text
        .char_indices()
        .filter(|&(at, c)| at == 0 || !is_mark(c));
    let bounds = starts.map(|(at, _)| at).chain([row.text.len()]);
    let bounds: Vec<_> = bounds.take(MAX_BOARD_SIDE + 2).collect();
    bounds
        .windows(2)
        .map(|pair| &row.text[pair[0]..pair[1]])
        .collect()
}

/// The defaults of this format that may not be what the author of `board` meant.
pub(crate) fn doubtful_defaults(board: &Board, is_solvable: bool) -> Option<String> {
    let names = || board.names.iter();
    let is_zero = |name: &str| name == "-1" || name.bytes().all(|byte| byte == b'0');
    let mut gap_like =
        names().filter(|name| is_zero(name) || name.bytes().all(|it| it.is_ascii_punctuation()));
    let lone = gap_like
        .next()
        .filter(|_| !is_solvable && gap_like.next().is_none());
    if let Some(name) = names()
        .find(|name| ["-", "_", "-1"].contains(&name.as_str()))
        .or(lone)
    {
        return Some(format!(
            "`{name}` is read as a tile; if it marks a gap, give `--rule empty={name}`"
        ));
    }
    if board.width == 2
        && let [one, other] = [0, 1].map(|at| board.name(board.kinds[at]))
        && is_size(&[&one, &other], board.kinds.len() / 2 - 1, 2)
    {
        return Some("the first line is read as two tiles; if it is the size, take it away".into());
    }
    let is_long = |name: &String| name.chars().count() > 2 && name.contains(char::is_alphabetic);
    (!is_solvable && names().count() == board.kinds.len() && names().any(is_long)).then(|| {
        "each word is read as one tile; write `title:` before a title, and `.` for a gap in a row \
         without spaces"
            .to_owned()
    })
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
    // Under `empty`, a tile may be called `.` or `0`.
    let is_tile = |name: &str| board.names.iter().any(|tile| tile == name);
    let mut empty = USUAL_EMPTY[0].to_owned();
    while is_tile(&empty) {
        empty.push('.');
    }
    if USUAL_EMPTY.into_iter().any(is_tile) {
        text += &format!("{}: {empty}\n", EMPTY_NAME.key);
    }
    let name = |&kind: &Kind| {
        if kind == EMPTY {
            empty.clone()
        } else {
            board.name(kind)
        }
    };
    let names: Vec<String> = board.kinds.iter().map(name).collect();
    let width = names
        .iter()
        .map(|name| name.chars().count())
        .max()
        .unwrap_or(0);
    for row in names.chunks(board.width) {
        row.iter()
            .for_each(|name| _ = write!(text, "{name:>width$} "));
        text.pop();
        // One column of long names would otherwise read back as rows without spaces.
        if board.width == 1 && width > 1 {
            text.push(',');
        }
        text.push('\n');
    }
    text
}
