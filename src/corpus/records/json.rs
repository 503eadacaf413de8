//! JSON and JSON Lines. Either is often saved under the other's extension, so the first line decides.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde::de::IgnoredAny;

use super::node::Node;
use super::{Place, RowSink};
use crate::family::{InputError, Source, is_fence};
use crate::files::read_whole;

/// How far to look for the end of the first line.
const FIRST_LINE_BYTES: usize = 1 << 20;

pub(super) fn read(
    mut source: Source,
    is_named_lines: bool,
    visit: &mut RowSink,
) -> Result<(), InputError> {
    let start = source.peek(FIRST_LINE_BYTES).trim_ascii_start();
    let end = memchr::memchr2(b'\n', b'\r', start).unwrap_or(start.len());
    let (first, rest) = start.split_at(end);
    let has_lines =
        match serde_json::from_str::<IgnoredAny>(&without_nan(&String::from_utf8_lossy(first))) {
            Ok(_) => !rest.trim_ascii().is_empty() || (is_named_lines && first.starts_with(b"{")),
            // No document has one brace right after another.
            Err(_) if first.trim_ascii() == b"{" => rest.trim_ascii_start().starts_with(b"{"),
            Err(_) => is_named_lines && first.trim_ascii() != b"[",
        };
    match has_lines {
        true => read_lines(source, visit),
        false => read_document(source, visit),
    }
}

fn read_lines(mut source: Source, visit: &mut RowSink) -> Result<(), InputError> {
    while source.advance()? {
        if source.line().is_empty() || is_fence(source.line()) {
            continue;
        }
        let row = serde_json::from_str(source.line())
            .or_else(|_| serde_json::from_str(&without_lone_surrogates(without_nan(source.line()))))
            .map_err(|error| cause(&error));
        if visit(Place::Line(source.line_number()), row).is_break() {
            break;
        }
    }
    Ok(())
}

fn read_document(mut source: Source, visit: &mut RowSink) -> Result<(), InputError> {
    let bytes = read_whole(source.bytes()).map_err(|error| InputError::new(1, error))?;
    let text = String::from_utf8_lossy(&bytes);
    let text = without_lone_surrogates(without_nan(&text));
    // `jq` prints one value after another, each over many lines.
    for value in serde_json::Deserializer::from_str(&text).into_iter() {
        let rows = match value.map_err(|error| InputError::new(error.line(), cause(&error)))? {
            Node::List(rows) => rows,
            Node::Object(columns) if is_by_column(&columns) => transposed(columns),
            value => vec![value],
        };
        let mut rows = rows.into_iter();
        if let ControlFlow::Break(()) = rows.try_for_each(|row| visit(Place::Unlined, Ok(row))) {
            break;
        }
    }
    Ok(())
}

/// `text` with `null` for each `NaN` and `Infinity`, which Python writes although JSON has neither.
fn without_nan(text: &str) -> Cow<'_, str> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"|NaN|-?Infinity"#).expect("a pattern"));
    if !text.contains("NaN") && !text.contains("Infinity") {
        return text.into();
    }
    TOKEN.replace_all(text, |found: &Captures| match &found[0] {
        string if string.starts_with('"') => string.to_owned(),
        _ => "null".to_owned(),
    })
}

/// `text` with U+FFFD for each escaped half of a surrogate pair that lacks the other. Python writes
/// one for a reply that was cut off inside an emoji.
fn without_lone_surrogates(mut text: Cow<'_, str>) -> Cow<'_, str> {
    const ESCAPE: usize = r"\ud83d".len();
    let unit = |text: &str, at: usize| {
        u16::from_str_radix(text.get(at..at + ESCAPE)?.strip_prefix(r"\u")?, 16).ok()
    };
    let mut at = 0;
    while let Some(rest) = text.as_bytes().get(at..)
        && let Some(skipped) = memchr::memchr(b'\\', rest)
    {
        at += skipped;
        at += match (unit(&text, at), unit(&text, at + ESCAPE)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 2 * ESCAPE,
            (Some(0xd800..0xe000), _) => {
                text.to_mut().replace_range(at..at + ESCAPE, r"\ufffd");
                ESCAPE
            }
            _ => 2,
        };
    }
    text
}

/// The library's message, without the line that the caller names.
fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let what = message.split(" at line ").next().unwrap_or_default();
    format!("this is not JSON: {what} at column {}", error.column())
}

/// Whether these are a table's columns: as pandas writes them, `{"board": {"0": ..., "1": ...}}`, or
/// as lists of one length of which one holds boards of several lines.
fn is_by_column(columns: &[(String, Node)]) -> bool {
    let length = |column: &Node| match column {
        Node::List(cells) => Some(cells.len()),
        Node::Object(cells) => Some(cells.len()),
        _ => None,
    };
    let is_sure = |column: &Node| match column {
        Node::List(cells) => matches!(cells.first(), Some(Node::Text(it)) if it.contains('\n')),
        Node::Object(cells) => cells.iter().all(|(key, _)| key.parse::<u64>().is_ok()),
        _ => false,
    };
    let holds_records = |column: &Node| match column {
        Node::Object(cells) => cells.iter().all(|it| matches!(it.1, Node::Object(_))),
        _ => false,
    };
    let mut values = columns.iter().map(|(_, column)| column);
    let first = values.clone().next().and_then(length);
    values.clone().any(|it| is_sure(it) && !holds_records(it))
        && values.all(|column| length(column) == first)
}

fn transposed(columns: Vec<(String, Node)>) -> Vec<Node> {
    let mut rows: Vec<Vec<(String, Node)>> = Vec::new();
    for (name, column) in columns {
        let cells = match column {
            Node::List(cells) => cells,
            Node::Object(cells) => cells.into_iter().map(|(_, cell)| cell).collect(),
            _ => Vec::new(),
        };
        rows.resize(rows.len().max(cells.len()), Vec::new());
        for (row, cell) in rows.iter_mut().zip(cells) {
            row.push((name.clone(), cell));
        }
    }
    rows.into_iter().map(Node::Object).collect()
}
