//! XSB, SOK and Boxoban files: boards with any text around them, read as a stream.

use std::ops::ControlFlow;

use super::notes::Notes;
use super::rows::{Likeness, Rows, likeness};
use super::{Record, RecordSink};
use crate::family::{InputError, Source};
use crate::puzzles::sokoban::level::MAX_SIDE;

/// A `Comment:` with no `Comment-End:` within this much text was a note of one line.
const MAX_COMMENT_BYTES: usize = 256 << 10;

type Lines = Vec<(usize, String)>;

pub(super) fn read(source: &mut Source, sink: &mut RecordSink) -> Result<(), InputError> {
    let mut reader = Reader {
        sink,
        rows: Rows::default(),
        first_line: None,
        fillers: Lines::new(),
        comment: None,
        notes: Notes::default(),
    };
    let ending = loop {
        match source.advance() {
            Ok(true) if reader.line(source.line_number(), source.line()).is_break() => {
                return Ok(());
            }
            Ok(true) => {}
            other => break other,
        }
    };
    // The levels before a damaged line are not lost.
    match reader.finish() {
        ControlFlow::Continue(()) => ending.map(drop),
        ControlFlow::Break(()) => Ok(()),
    }
}

struct Reader<'a, 'b> {
    sink: &'a mut RecordSink<'b>,
    rows: Rows,
    /// Where the board that is being read starts.
    first_line: Option<usize>,
    /// Lines without a wall since the last row. Another row makes them part of the board.
    fillers: Lines,
    /// The lines since an open `Comment:`, and their size.
    comment: Option<(Lines, usize)>,
    notes: Notes,
}

fn opens_with(line: &str, key: &str) -> bool {
    let start = line.trim_start().as_bytes().get(..key.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(key.as_bytes()))
}

impl Reader<'_, '_> {
    fn line(&mut self, number: usize, line: &str) -> ControlFlow<()> {
        if opens_with(line, "comment:") {
            self.reject_comment()?;
            self.comment = Some((Lines::new(), 0));
        } else if let Some((lines, bytes)) = &mut self.comment {
            *bytes += line.len() + size_of::<(usize, String)>();
            if opens_with(line, "comment-end") || opens_with(line, "comment_end") {
                self.comment = None;
                return ControlFlow::Continue(());
            }
            if *bytes <= MAX_COMMENT_BYTES {
                lines.push((number, line.to_owned()));
                return ControlFlow::Continue(());
            }
            self.reject_comment()?;
        }
        self.uncommented(number, line)
    }

    /// Reads the lines held back for a comment block that was never closed.
    fn reject_comment(&mut self) -> ControlFlow<()> {
        let (lines, _) = self.comment.take().unwrap_or_default();
        lines
            .iter()
            .try_for_each(|(number, line)| self.uncommented(*number, line))
    }

    fn uncommented(&mut self, number: usize, line: &str) -> ControlFlow<()> {
        match (likeness(line), self.first_line) {
            (Likeness::Row, _) => self.add_row(number, line),
            // A heading would not stand in the middle of an unfinished board.
            (Likeness::Doubtful, Some(_)) if self.rows.is_unfinished() => {
                self.add_row(number, line);
            }
            (Likeness::Filler, Some(_))
                if self.fillers.len() < MAX_SIDE && line.len() <= MAX_SIDE =>
            {
                self.fillers.push((number, line.to_owned()));
            }
            _ => {
                self.end_board()?;
                if line.is_empty() {
                    self.notes.blank();
                } else if !line.starts_with("::") {
                    self.notes.text(number, line);
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn add_row(&mut self, number: usize, line: &str) {
        self.first_line.get_or_insert(number);
        for (number, filler) in self.fillers.drain(..) {
            self.rows.add(number, &filler);
        }
        self.rows.add(number, line);
    }

    fn end_board(&mut self) -> ControlFlow<()> {
        let Some(first_line) = self.first_line.take() else {
            return ControlFlow::Continue(());
        };
        let level = self.rows.is_board().then(|| self.rows.level(first_line));
        self.rows.clear();
        let earlier = level.and_then(|level| self.notes.board(first_line, Record::new(level)));
        for (number, filler) in self.fillers.drain(..) {
            self.notes.text(number, &filler);
        }
        earlier.map_or(ControlFlow::Continue(()), |record| {
            (self.sink)(record, false)
        })
    }

    fn finish(&mut self) -> ControlFlow<()> {
        self.reject_comment()?;
        self.end_board()?;
        let last = self.notes.finish();
        last.map_or(ControlFlow::Continue(()), |record| {
            (self.sink)(record, true)
        })
    }
}
