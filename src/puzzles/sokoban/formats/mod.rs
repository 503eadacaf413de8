//! Level files as people publish them.

mod legend;
mod moves;
mod notes;
mod rows;
pub(super) mod run_length;
mod slc;
#[cfg(test)]
pub(super) mod tests;
mod text;

use std::ops::ControlFlow;

pub(super) use legend::SYMBOLS;
pub(super) use moves::{is_moves, is_reverse_mode};

use super::level::Level;
use crate::family::{InputError, Source};

/// A board with what its file says about it.
#[derive(Debug, PartialEq)]
pub(super) struct Record {
    pub(super) title: String,
    pub(super) level: Result<Level, InputError>,
    pub(super) solutions: Vec<String>,
}

impl Record {
    fn new(level: Result<Level, InputError>) -> Self {
        Self {
            title: String::new(),
            level,
            solutions: Vec::new(),
        }
    }
}

/// Takes each record, and whether it is known to be the file's last.
type RecordSink<'a> = dyn FnMut(Record, bool) -> ControlFlow<()> + 'a;

/// Streams the levels of a file of any format to `sink`.
pub(super) fn read(
    source: &mut Source,
    mut sink: impl FnMut(Record) -> ControlFlow<()>,
) -> Result<(), InputError> {
    let companion = source
        .companion("sol")
        .map(|path| moves::Companion::read(&path));
    let mut companion = companion.unwrap_or_default();
    let mut with_solutions = |mut record: Record, is_last| {
        record.solutions.extend(companion.take(is_last));
        sink(record)
    };
    if source
        .path()
        .extension()
        .is_some_and(|found| found.eq_ignore_ascii_case("slc"))
    {
        slc::read(source, &mut with_solutions)
    } else {
        text::read(source, &mut with_solutions)
    }
}
