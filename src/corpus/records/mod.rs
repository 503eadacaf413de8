//! Data sets: files in which each record holds an instance in one of its fields.
//!
//! The reader of a format turns each line or row into a [`Node`]. `fields.rs` finds the records and
//! their fields in it, and `board.rs` has a family read the field that holds the instance.

mod board;
mod fields;
mod json;
mod node;
mod numpy;
mod parquet;
mod probe;
mod prompt;
mod table;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::path::Path;

use self::board::LastBoard;
pub(crate) use self::board::read_text;
use self::fields::{Record, Selector};
use self::node::Node;
pub(super) use self::probe::probe;
use super::CorpusFile;
use crate::family::{Entry, Family, InputError, Rules, Source};
use crate::files::{self, Input, has_extension};

/// Which fields of a record are read: `--column`, `--title-column` and `--answer-column`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Columns {
    pub(crate) instance: Option<String>,
    pub(crate) title: Option<String>,
    pub(crate) answer: Option<String>,
}

/// An answer that a record holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reply {
    pub(crate) text: String,
    /// The cells under [`Corpus::other_columns`](super::Corpus::other_columns).
    pub(crate) others: Vec<String>,
}

/// How the records of a corpus are read.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub(crate) columns: Columns,
    /// The plain fields that go with each [`Reply`].
    pub(crate) others: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Json,
    JsonLines,
    /// CSV, with any of the usual separators.
    Table,
    Parquet,
    Numpy,
    NumpyArchive,
}

impl Format {
    /// The format that the extension of `path` names.
    pub(super) fn named(path: &Path) -> Option<Self> {
        let name = files::unpacked_name(path);
        let formats: [(&[&str], _); 6] = [
            (&["json"], Self::Json),
            (&["jsonl", "ndjson"], Self::JsonLines),
            (&["csv", "tsv"], Self::Table),
            (&["parquet"], Self::Parquet),
            (&["npy"], Self::Numpy),
            (&["npz"], Self::NumpyArchive),
        ];
        let mut formats = formats.into_iter();
        Some(formats.find(|it| has_extension(&name, it.0))?.1)
    }

    /// How `file` holds its records, or `None` if it is in a format of its family. Under `--column`,
    /// the first bytes decide for a pipe or any other file whose name says nothing.
    pub(super) fn of(file: &CorpusFile) -> Option<Self> {
        let has_column = file.layout.columns.instance.is_some();
        if let Some(format) = Self::named(&file.path) {
            return (has_column || !format.has_fields()).then_some(format);
        }
        if !has_column || file.family?.reads(&files::unpacked_name(&file.path)) {
            return None;
        }
        let mut source = Source::open(&file.path).ok()?;
        Some(match source.peek(64).trim_ascii_start() {
            [b'{' | b'[', ..] => Self::Json,
            [b'P', b'A', b'R', b'1', ..] => Self::Parquet,
            _ => Self::Table,
        })
    }

    /// Whether its records have named fields, of which `--column` has to choose one.
    pub(super) fn has_fields(self) -> bool {
        !matches!(self, Self::Numpy | Self::NumpyArchive)
    }

    /// Shows `visit` each line or row of `file`, whose content is `input`. `wanted` are the fields
    /// that have to be there, or `None` for all.
    fn each_row(
        self,
        file: &CorpusFile,
        input: Input,
        wanted: Option<&[&str]>,
        visit: &mut RowSink,
    ) -> Result<(), InputError> {
        let column = file.layout.columns.instance.as_deref();
        let outer = column.and_then(|name| Some(name.split_once('.')?.0));
        let visit = &mut |place: Place, mut row: Result<Node, String>| {
            if let (Some(outer), Ok(row)) = (outer, &mut row) {
                row.parse_json_in(outer);
            }
            visit(place, row)
        };
        match self {
            Self::Json | Self::JsonLines => {
                json::read(Source::new("", input), self == Self::JsonLines, visit)
            }
            Self::Table => table::read(Source::new("", input), column, visit),
            Self::Parquet => parquet::read(&file.path, wanted, visit),
            Self::Numpy => numpy::read(input, visit),
            Self::NumpyArchive => numpy::read(numpy::open_array(&file.path, column)?, visit),
        }
    }
}

/// Where a line or row stands.
#[derive(Clone, Copy)]
enum Place {
    Line(usize),
    /// In a format without lines, a record goes by its number.
    Unlined,
    /// The node is the whole file in its family's own layout, with any number of instances.
    WholeFile,
}

type RowSink<'a> = dyn FnMut(Place, Result<Node, String>) -> ControlFlow<()> + 'a;

/// Takes a record's instance, its answers, and the bytes of text that it came from.
pub(super) type RecordSink<'a> = dyn FnMut(Entry, Vec<Reply>, u64) -> ControlFlow<()> + 'a;

/// Streams an entry for each record of `file` to `sink`, bad ones too. An error stands for whatever
/// is left of the file.
pub(super) fn read(
    format: Format,
    file: &CorpusFile,
    family: &dyn Family,
    input: Input,
    rules: &Rules,
    sink: &mut RecordSink,
) -> Result<(), InputError> {
    let Layout { columns, others } = &*file.layout;
    let unnamed = Columns::default();
    let columns = if format.has_fields() {
        columns
    } else {
        &unnamed
    };
    let selector = Selector::new(columns);
    let named = [&columns.instance, &columns.title].into_iter().flatten();
    let wanted = Vec::from_iter(named.map(String::as_str));
    let wanted = columns.answer.is_none().then_some(&wanted[..]);
    // A record's text is in the plain format, and names other files from the data set's folder.
    let path = file.path.with_extension(family.extensions()[0]);
    let (mut number, mut fault, mut last_board) = (0, Ok(()), LastBoard::default());
    let mut visit = |place: Place, row: Result<Node, String>| {
        if let (Place::WholeFile, Ok(node)) = (place, &row) {
            let mut source =
                Source::of_text(path.clone(), board::text(node).unwrap_or_default().into());
            fault = family.read(&mut source, rules, &mut |entry| sink(entry, Vec::new(), 0));
            return ControlFlow::Break(());
        }
        let mut emit = |record: Result<&Record, &String>| {
            number += 1;
            let value = record.map_err(String::clone).and_then(Record::instance);
            let text = value.and_then(board::text);
            let bytes = text.as_ref().map_or(0, |text| text.len()) as u64;
            let entry = text.and_then(|text| {
                let read = || read_text(family, &path, rules, &text);
                match columns.answer {
                    Some(_) => last_board.entry(&text, read),
                    None => read(),
                }
            });
            let mut entry = entry.unwrap_or_else(|cause| {
                Entry::invalid(match place {
                    Place::Line(line) if !record.is_ok_and(Record::is_one_of_many) => {
                        InputError::new(line, cause)
                    }
                    Place::Line(line) => InputError::new(line, format!("record {number}: {cause}")),
                    _ => InputError::new(number, format!("record {number}: {cause}")),
                })
            });
            entry.title = record.map(Record::title).unwrap_or_default();
            let mut replies = record.map_or(Vec::new(), |record| record.replies(others));
            if columns.answer.is_some() {
                entry.solutions.clear();
                if replies.is_empty() {
                    replies.push(Reply::default());
                }
            }
            let answered: usize = replies.iter().map(|reply| reply.text.len()).sum();
            sink(entry, replies, bytes + answered as u64)
        };
        match &row {
            Ok(node) => selector.each_record(node, &mut |record| emit(Ok(record))),
            Err(cause) => emit(Err(cause)),
        }
    };
    format.each_row(file, input, wanted, &mut visit).and(fault)
}
