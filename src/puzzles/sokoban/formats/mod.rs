//! Level files as people publish them.

mod anthology;
mod export;
mod foreign;
mod legend;
mod moves;
mod notes;
mod pieces;
mod reverse;
mod rows;
pub(super) mod run_length;
mod slc;
mod solutions;
#[cfg(test)]
pub(super) mod tests;
mod text;

use std::ops::{ControlFlow, Range};

pub(crate) use anthology::{Anthology, Chosen};
pub(super) use export::export;
pub(super) use legend::SYMBOLS;
pub(super) use moves::{is_moves, is_reverse_mode};

use self::legend::Legend;
use self::rows::Rows;
use super::level::{Level, MUST_PUSH};
use crate::family::{InputError, Rules, Source};

/// A board with what its file says about it.
#[derive(Debug, PartialEq)]
pub(super) struct Record {
    pub(super) title: String,
    pub(super) level: Result<Level, InputError>,
    pub(super) solutions: Vec<String>,
    /// The last solutions are from the `.sol` file, and these are their headings there.
    companion_headings: Vec<Vec<String>>,
    origin: Origin,
}

/// What an export needs to write a level out again with all that its file says.
#[derive(Debug, PartialEq)]
enum Origin {
    Text {
        /// The line at which the level's title or other introduction starts.
        start: usize,
        board: Range<usize>,
        /// Whether the board is in other symbols than XSB's.
        has_legend: bool,
    },
    /// Each part is in whole lines of SOK.
    Xml {
        /// What the file says of the collection since the level before.
        header: String,
        board: String,
        notes: String,
    },
}

impl Record {
    fn new(title: String, level: Result<Level, InputError>, origin: Origin) -> Self {
        Self {
            title,
            level,
            solutions: Vec::new(),
            companion_headings: Vec::new(),
            origin,
        }
    }
}

/// Takes each record, and whether it is known to be the file's last.
type RecordSink<'a> = dyn FnMut(Record, bool) -> ControlFlow<()> + 'a;

/// Streams the levels of a file of any format to `sink`.
pub(super) fn read(
    source: &mut Source,
    rules: &Rules,
    mut sink: impl FnMut(Record) -> ControlFlow<()>,
) -> Result<(), InputError> {
    let companion = source
        .companion("sol")
        .map(|path| moves::Companion::read(&path));
    let mut companion = companion.unwrap_or_default();
    let mut with_solutions = |mut record: Record, is_last| {
        for list in companion.take(is_last) {
            record.companion_headings.push(list.heading);
            record.solutions.push(list.moves);
        }
        sink(record)
    };
    let rows = Rows::new(rules.text(&SYMBOLS).and_then(|it| Legend::parse(it).ok()));
    let must_push = rules.stated(&MUST_PUSH).map(|value| value == "yes");
    if source
        .path()
        .extension()
        .is_some_and(|found| found.eq_ignore_ascii_case("slc"))
    {
        slc::read(source, rows, must_push, &mut with_solutions)
    } else {
        text::read(source, rows, must_push, &mut with_solutions)
    }
}
