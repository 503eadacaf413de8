//! XSB, SOK and Boxoban files: boards with any text around them, read as a stream.
//!
//! A line passes three stages, each of which may hold it back until it knows more: comment blocks are
//! dropped, boards in unknown symbols are picked out, and the rest is split into boards and notes.

use std::ops::{ControlFlow, Range};

use super::legend::{Legend, SYMBOLS};
use super::notes::Notes;
use super::rows::{Likeness, NUMBERED_ROWS, Pieces, Rows, SYMBOLS_HINT};
use super::{RecordSink, foreign};
use crate::family::{InputError, Source};
use crate::puzzles::sokoban::level::{Level, MAX_SIDE};

/// A `Comment:` with no `Comment-End:` within this much text was a note of one line.
const MAX_COMMENT_BYTES: usize = 256 << 10;
/// The most lines that wait to be told apart: the tallest board, and some text above it.
const MAX_HELD_LINES: usize = 2 * MAX_SIDE;
/// A longer line is no row, even with separators between its cells.
const MAX_HELD_LINE_BYTES: usize = 16 * MAX_SIDE;
/// From this length a line of dashes is a rule between levels, and not SOK's empty row.
const MIN_RULE_CHARS: usize = 3;

type Lines = Vec<(usize, String)>;

pub(super) fn read(
    source: &mut Source,
    rows: Rows,
    must_push: Option<bool>,
    sink: &mut RecordSink,
) -> Result<(), InputError> {
    let mut reader = Reader {
        sink,
        comment: None,
        suspects: Lines::new(),
        rows,
        board: None,
        opening: String::with_capacity(64),
        held: Vec::new(),
        notes: Notes::new(must_push),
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
    /// The lines since an open `Comment:`, and their size.
    comment: Option<(Lines, usize)>,
    /// A run of lines without our wall, among which may be a board in other symbols.
    suspects: Lines,
    rows: Rows,
    /// The lines of the board that is being read.
    board: Option<Range<usize>>,
    /// Its text up to where it became clear that it is a board.
    opening: String,
    /// The lines since its last row that may or may not turn out to be part of it.
    held: Vec<Held>,
    notes: Notes,
}

struct Held {
    number: usize,
    text: String,
    is_row: bool,
    /// The length of a line that is only dashes or only asterisks, and so may divide two levels.
    divider: Option<usize>,
}

/// What follows `key` at the start of `line`, in any letter case.
pub(super) fn after_key<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let (start, rest) = line.trim_start().split_at_checked(key.len())?;
    start.eq_ignore_ascii_case(key).then_some(rest)
}

/// The legend that a line `symbols: ...` states. A note that only explains the symbols states none.
pub(super) fn stated_legend(line: &str) -> Option<Legend> {
    let value = after_key(line, SYMBOLS.key)?.strip_prefix(':')?;
    Legend::parse(value.strip_prefix(' ').unwrap_or(value)).ok()
}

impl Reader<'_, '_> {
    fn line(&mut self, number: usize, line: &str) -> ControlFlow<()> {
        let opens_with = |key| after_key(line, key).is_some();
        if opens_with("comment:") {
            self.reject_comment()?;
            self.comment = Some((Lines::new(), 0));
        } else if let Some((lines, bytes)) = &mut self.comment {
            *bytes += line.len() + size_of::<(usize, String)>();
            if opens_with("comment-end") || opens_with("comment_end") {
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
        let likeness = self.rows.likeness(line);
        let is_plain = line.is_empty()
            || likeness == Likeness::Row
            || line.starts_with(';')
            || line.starts_with("::")
            || line.len() > MAX_HELD_LINE_BYTES;
        if is_plain {
            self.clear_suspects()?;
            return self.classified(number, line, likeness);
        }
        let legend = stated_legend(line);
        self.suspects.push((number, line.to_owned()));
        if legend.is_some() {
            self.clear_suspects()?;
            self.rows.legend = legend;
        } else if self.suspects.len() == MAX_HELD_LINES {
            self.clear_suspects()?;
        }
        ControlFlow::Continue(())
    }

    /// Passes the suspects on, but for any board in unknown symbols, which becomes an invalid level.
    fn clear_suspects(&mut self) -> ControlFlow<()> {
        if self.suspects.is_empty() {
            return ControlFlow::Continue(());
        }
        let suspects = std::mem::take(&mut self.suspects);
        let texts: Vec<_> = suspects.iter().map(|(_, text)| text.as_str()).collect();
        let mut done = 0;
        loop {
            let found = foreign::find(&texts[done..]).map(|it| done + it.start..done + it.end);
            let end = found.as_ref().map_or(texts.len(), |board| board.start);
            for (number, line) in &suspects[done..end] {
                self.classified(*number, line, self.rows.likeness(line))?;
            }
            let Some(board) = found else {
                return ControlFlow::Continue(());
            };
            self.end_board()?;
            let lines = suspects[board.start].0..suspects[board.end - 1].0 + 1;
            let rows = &texts[board.clone()];
            let level = match foreign::is_numbered(rows) {
                true => Err(InputError::new(lines.start, NUMBERED_ROWS)),
                false => (self.with_letter_walls(rows)).ok_or_else(|| unknown_symbols(lines.start)),
            };
            self.add_level(level, lines)?;
            done = board.end;
        }
    }

    /// The level of `lines` if they are in SOK's letters, with `W` for a wall. Elsewhere a `W` is no
    /// wall, or any word might be a row.
    fn with_letter_walls(&self, lines: &[&str]) -> Option<Level> {
        let mut rows = Rows::default();
        for line in lines {
            rows.add(0, &line.replace('W', "#"));
        }
        let has_letters = self.rows.legend.is_none() && lines[0].contains('W');
        rows.level(0).ok().filter(|_| has_letters)
    }

    fn classified(&mut self, number: usize, line: &str, likeness: Likeness) -> ControlFlow<()> {
        let is_row = matches!(likeness, Likeness::Row | Likeness::WallessRow);
        if !self.held.is_empty() && self.starts_next_level(line, likeness) {
            self.divide()?;
        }
        let can_hold = self.board.is_some()
            && self.held.len() < MAX_HELD_LINES
            && line.len() <= MAX_HELD_LINE_BYTES;
        let divider = match likeness {
            Likeness::Filler | Likeness::WallessRow => divider_length(line),
            _ => None,
        };
        let waits = match likeness {
            Likeness::Filler => true,
            _ => is_row && (divider.is_some() || self.last_divider().is_some()),
        };
        if can_hold && waits {
            self.held.push(Held {
                number,
                text: line.to_owned(),
                is_row,
                divider: divider
                    .filter(|&length| self.rows.pieces().is_level(length >= MIN_RULE_CHARS)),
            });
            return ControlFlow::Continue(());
        }
        // A heading would not stand in the middle of an unfinished board.
        let is_damaged_row =
            likeness == Likeness::Doubtful && self.board.is_some() && self.rows.is_unfinished();
        if is_row || is_damaged_row {
            self.add_held(self.held.len());
            self.add_row(number, line);
        } else {
            self.end_board()?;
            self.notes.line(number, line);
        }
        ControlFlow::Continue(())
    }

    /// Where the last line is among those held that follows a whole level and may divide it from the next.
    fn last_divider(&self) -> Option<usize> {
        self.held.iter().rposition(|held| held.divider.is_some())
    }

    /// Whether `line` shows that the rows under a divider are a level of their own, and no decoration.
    fn starts_next_level(&self, line: &str, likeness: Likeness) -> bool {
        self.last_divider().is_some_and(|at| {
            let is_rule = self.held[at].divider >= Some(MIN_RULE_CHARS);
            let is_under_row = self.held[at + 1..].iter().any(|held| held.is_row);
            match likeness {
                Likeness::Row => self.rows.pieces_of(line).is_level(is_rule),
                Likeness::Doubtful => is_under_row && self.rows.pieces_of(line) == Pieces::Stray,
                _ => false,
            }
        })
    }

    /// Ends the board at the last divider, and starts another with the rows under it.
    fn divide(&mut self) -> ControlFlow<()> {
        let below = self
            .held
            .split_off(self.last_divider().map_or(0, |at| at + 1));
        self.held.pop();
        self.end_board()?;
        for held in below.iter().skip_while(|held| !held.is_row) {
            self.add_row(held.number, &held.text);
        }
        ControlFlow::Continue(())
    }

    /// Makes the first `count` of the held lines part of the board.
    fn add_held(&mut self, count: usize) {
        if count > 0 {
            for held in Vec::from_iter(self.held.drain(..count)) {
                self.add_row(held.number, &held.text);
            }
        }
    }

    fn add_row(&mut self, number: usize, line: &str) {
        self.board.get_or_insert(number..number).end = number + 1;
        if !self.rows.is_board() && self.opening.len() < MAX_COMMENT_BYTES {
            self.opening.extend([line, "\n"]);
        }
        self.rows.add(number, line);
    }

    fn end_board(&mut self) -> ControlFlow<()> {
        let last_row = self.held.iter().rposition(|held| held.is_row);
        self.add_held(last_row.map_or(0, |at| at + 1));
        let Some(lines) = self.board.take() else {
            return ControlFlow::Continue(());
        };
        let level = if self.rows.is_board() {
            Some(self.rows.level(lines.start))
        } else {
            let opening: Vec<_> = self.opening.lines().collect();
            if let [line] = opening[..]
                && line.contains(char::is_alphanumeric)
            {
                // One line that is no board, such as `**12**`, may be a title.
                self.notes.line(lines.start, line);
            }
            foreign::find(&opening).map(|_| Err(unknown_symbols(lines.start)))
        };
        self.rows.clear();
        self.opening.clear();
        if let Some(level) = level {
            self.add_level(level, lines)?;
        }
        for held in self.held.drain(..) {
            self.notes.line(held.number, &held.text);
        }
        ControlFlow::Continue(())
    }

    fn add_level(
        &mut self,
        level: Result<Level, InputError>,
        lines: Range<usize>,
    ) -> ControlFlow<()> {
        match self.notes.board(level, lines, self.rows.legend.is_some()) {
            Some(earlier) => (self.sink)(earlier, false),
            None => ControlFlow::Continue(()),
        }
    }

    fn finish(&mut self) -> ControlFlow<()> {
        self.reject_comment()?;
        self.clear_suspects()?;
        self.end_board()?;
        let last = self.notes.finish();
        last.map_or(ControlFlow::Continue(()), |record| {
            (self.sink)(record, true)
        })
    }
}

fn divider_length(line: &str) -> Option<usize> {
    let mut marks = line.chars().filter(|mark| !mark.is_whitespace());
    let first = marks.next().filter(|first| "-_*".contains(*first))?;
    marks.try_fold(1, |length, mark| (mark == first).then_some(length + 1))
}

fn unknown_symbols(line: usize) -> InputError {
    let cause = format_args!("this looks like a board, but it cannot be read; {SYMBOLS_HINT}");
    InputError::new(line, cause)
}
