//! The instance in one field of a record: text, a list of rows, or an array of cells.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::ControlFlow;
use std::path::Path;

use super::node::Node;
use super::prompt;
use crate::family::{Entry, Family, InputError, Rules, Source, quoted_rows};

/// `value` as a file of the instance alone would have it.
pub(super) fn text(value: &Node) -> Result<Cow<'_, str>, String> {
    match value {
        Node::Null => Err("the field is empty".to_owned()),
        Node::Text(text) => Ok(text.into()),
        Node::List(items) => rows(items).map(Cow::from).ok_or_else(|| {
            "the field is neither text, a list of rows nor an array of cells".to_owned()
        }),
        // The keys of a jugs or river puzzle.
        Node::Object(fields) => Ok(fields.iter().map(key_line).collect()),
        _ => Ok(value.to_cell().into()),
    }
}

fn key_line((key, value): &(String, Node)) -> String {
    let value = match value {
        Node::List(items) => row(items, false).unwrap_or_default(),
        Node::Bool(is_on) => ["no", "yes"][usize::from(*is_on)].to_owned(),
        _ => value.to_cell(),
    };
    format!("{key}: {value}\n")
}

fn rows(items: &[Node]) -> Option<String> {
    let texts = items.iter().map(|item| match item {
        Node::Text(text) => Some(text.as_str()),
        _ => None,
    });
    // Short strings, as in `["1", "2", "_", "15"]`, are the cells of one row.
    if let Some(texts) = texts.collect::<Option<Vec<_>>>()
        && (texts.iter().any(|it| it.len() > 3) || texts.iter().all(|it| it.len() > 1))
    {
        return Some(texts.join("\n"));
    }
    if items.iter().all(Node::is_plain) {
        return row(items, false);
    }
    let rows = items.iter().map(|item| match item {
        Node::List(cells) => Some(&cells[..]),
        _ => None,
    });
    let rows: Vec<_> = rows.collect::<Option<_>>()?;
    // Symbols run together, because a space may be one of them. Numbers and names stand apart.
    let is_symbol = |cell: &Node| matches!(cell, Node::Text(it) if it.chars().count() == 1);
    let is_digit = |cell: &Node| matches!(cell, Node::Text(it) if it.parse::<u8>().is_ok());
    let cells = || rows.iter().copied().flatten();
    let is_packed = cells().all(is_symbol) && !cells().any(is_digit);
    let rows: Option<Vec<_>> = rows.iter().map(|cells| row(cells, is_packed)).collect();
    Some(rows?.join("\n"))
}

fn row(cells: &[Node], is_packed: bool) -> Option<String> {
    let mut text = String::with_capacity(2 * cells.len());
    for cell in cells {
        match cell {
            Node::Text(symbol) if is_packed || !symbol.trim().is_empty() => text += symbol,
            // Every family that has a blank cell takes a dot for it.
            Node::Null | Node::Text(_) => text.push('.'),
            Node::Bool(is_set) => text.push(if *is_set { '1' } else { '0' }),
            Node::Integer(number) => text += itoa::Buffer::new().format(*number),
            Node::Real(number) => _ = write!(text, "{number}"),
            Node::List(_) | Node::Object(_) => return None,
        }
        text.extend((!is_packed).then_some(' '));
    }
    Some(text)
}

/// The one instance in `text`, which may be a prompt with the board inside, or a list of rows as a
/// table's cell holds one. `path` is the file that the text is read as.
pub(crate) fn read_text(
    family: &dyn Family,
    path: &Path,
    rules: &Rules,
    text: &str,
) -> Result<Entry, String> {
    let text = unescaped(text);
    let read = |text: String| entries(family, path, rules, text);
    let mut found = read(text.to_string());
    if !matches!(&found[..], [only] if only.instance.is_ok()) && prompt::is_prompt(&text) {
        let restated = family.restate_prompt(&text);
        found = restated.map_or_else(|| prompt::boards(&text, &read), read);
    }
    if found.len() > 1 {
        return Err(
            match found.iter().find_map(|it| it.instance.as_ref().err()) {
                Some(fault) => describe(fault),
                None => "the field holds several instances, and a record is one".to_owned(),
            },
        );
    }
    let entry = found.pop().ok_or_else(|| {
        let name = family.name();
        format!("the field holds no {name} instance; see --column, --family and --rule symbols")
    })?;
    entry.instance.as_ref().map_err(describe)?;
    Ok(entry)
}

/// The instance of the last record. A data set of replies mostly has several to each, one after
/// another, and they share one reading of it.
#[derive(Default)]
pub(super) struct LastBoard(Option<(String, Entry)>);

impl LastBoard {
    /// The entry of `text`, which `read` makes unless the last record had the same.
    pub(super) fn entry(
        &mut self,
        text: &str,
        read: impl FnOnce() -> Result<Entry, String>,
    ) -> Result<Entry, String> {
        let last = self.0.take().filter(|(last, _)| last == text);
        let last = last.map_or_else(|| read().map(|entry| (text.to_owned(), entry)), Ok)?;
        Ok(self.0.insert(last).1.clone())
    }
}

fn describe(fault: &InputError) -> String {
    format!("line {} of the board: {}", fault.line, fault.cause)
}

/// What a table's cell has made of a list, or of line ends, as the lines that it stands for.
fn unescaped(text: &str) -> Cow<'_, str> {
    if text.starts_with('[') {
        let from_json = || {
            let list = serde_json::from_str(text).ok()?;
            self::text(&list).ok().map(Cow::into_owned)
        };
        let from_python = || Some(quoted_rows(text)?.join("\n"));
        if let Some(rows) = from_json().or_else(from_python) {
            return rows.into();
        }
    }
    match !text.contains('\n') && text.contains("\\n") {
        true => text.replace("\\n", "\n").into(),
        false => text.into(),
    }
}

/// The first two entries of `text`, with the error that ends it as one.
fn entries(family: &dyn Family, path: &Path, rules: &Rules, text: String) -> Vec<Entry> {
    let mut found = Vec::with_capacity(1);
    let ending = family.read(&mut Source::of_text(path, text), rules, &mut |entry| {
        found.push(entry);
        match found.len() {
            1 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    });
    found.extend(ending.err().map(Entry::invalid));
    found
}
