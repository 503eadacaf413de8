//! Maze files: the contest's cases of two layers, or mazes of one layer as text or as a picture.

mod case;
mod contest;
mod legend;
mod lines;
pub(super) mod one_layer;
mod picture;
pub(super) mod posts;
pub(super) mod prompt;
#[cfg(test)]
mod tests;

pub(super) use legend::SYMBOLS;

use self::lines::SEPARATORS;
use super::board::{Board, Style};
use crate::family::{Dialect, Entry, InputError, Rules, Sink, Source, each_block, size_line};
use crate::files::{has_extension, read_whole};

pub(super) const PICTURE_EXTENSIONS: &[&str] = &["png"];
/// How far into a file the numbers of the contest's first case may stand.
const OPENING_BYTES: usize = 32 << 10;

pub(super) fn read(source: &mut Source, rules: &Rules, sink: &mut Sink) -> Result<(), InputError> {
    if has_extension(source.path(), PICTURE_EXTENSIONS) {
        let bytes = read_whole(source.bytes()).map_err(|error| InputError::new(1, error))?;
        let board = picture::parse(&bytes).map_err(|cause| InputError::new(1, cause));
        let _ = sink(Entry::new(String::new(), board));
        return Ok(());
    }
    let opening = String::from_utf8_lossy(source.peek(OPENING_BYTES));
    if is_contest(&opening, rules.text(&SYMBOLS).is_some()) {
        return contest::read(source, sink);
    }
    let dialect = Dialect {
        has_blank_row: Some(legend::may_have_blank_row),
        ..Dialect::COMMON
    };
    let ending = each_block(source, dialect, |block| {
        // A count of the mazes, or the size of the next.
        if matches!(&block.rows[..], [only] if size_line(&only.text).is_some()) {
            return std::ops::ControlFlow::Continue(());
        }
        let (title, board) = one_layer::parse(block, rules);
        sink(Entry::new(title.to_owned(), board))
    });
    ending.map(drop)
}

/// Whether a file that opens so is the contest's: it has `N M T` above a row, or nothing that could
/// be a maze at all.
fn is_contest(opening: &str, has_legend: bool) -> bool {
    let lines = opening
        .split(['\n', '\r'])
        .map(|line| line.trim_matches(SEPARATORS));
    let (mut numbers, mut has_row) = (0, false);
    for line in lines.filter(|line| !line.is_empty()) {
        let words = line.split(SEPARATORS).filter(|word| !word.is_empty());
        if words.clone().all(|word| word.parse::<i128>().is_ok()) {
            numbers += words.count();
            continue;
        }
        let is_row = line
            .chars()
            .all(|it| ".*#SPsp".contains(it) || SEPARATORS.contains(&it));
        if is_row && (3..=4).contains(&numbers) {
            return true;
        }
        has_row |= numbers > 4 || !one_layer::is_title(line) || line.contains(':');
        numbers = 0;
    }
    !has_row && !has_legend && numbers <= 2
}

/// A maze as it stands in a file, which for the contest's is below the number of cases.
pub(super) fn write(board: &Board) -> String {
    match board.style {
        Style::Contest => contest::write(board),
        Style::Squares => one_layer::write(board),
        Style::Cells => posts::write(board, |_| None),
    }
}
