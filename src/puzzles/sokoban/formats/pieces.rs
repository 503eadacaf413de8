//! A level file cut into pieces that can be written out again: its header, and each level with all
//! the text that belongs to it.

use std::ops::ControlFlow;
use std::path::Path;

use super::moves::HeadedList;
use super::solutions;
use super::text::{after_key, stated_legend};
use super::{Origin, Record};
use crate::family::{InputError, Rules, Source, heading_text, one_line};
use crate::puzzles::sokoban::level::{Level, MUST_PUSH};

/// A line of SOK, without its end.
#[derive(Clone)]
pub(super) struct Line {
    pub(super) text: String,
    /// As the file has it, in whatever encoding.
    pub(super) bytes: Vec<u8>,
}

impl Line {
    pub(super) fn new(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            bytes: text.into(),
        }
    }

    pub(super) fn all(text: &str) -> Vec<Self> {
        text.lines().map(Self::new).collect()
    }

    /// The line as a comment, which no reader takes for a note of the level before.
    pub(super) fn commented(mut self) -> Self {
        if !self.text.is_empty() && !self.text.starts_with("::") {
            self.text.insert_str(0, ":: ");
            self.bytes.splice(..0, *b":: ");
        }
        self
    }

    /// The value of a note `key: value`, which may stand behind a `;`.
    pub(super) fn value(&self, key: &str) -> Option<&str> {
        let rest = after_key(self.text.trim_start_matches(';'), key)?;
        Some(rest.trim_start().strip_prefix(':')?.trim()).filter(|value| !value.is_empty())
    }

    /// Whether the line is `title`, or its number or its quoted name where those stand on two lines.
    pub(super) fn is_title(&self, title: &str) -> bool {
        const QUOTES: [char; 2] = ['\'', '"'];
        let body = self.text.trim_start().trim_start_matches(';').trim();
        let body = one_line(heading_text(body).unwrap_or(body));
        let name = title
            .strip_prefix(&body)
            .and_then(|it| it.strip_prefix(' '));
        !body.is_empty()
            && (body == title
                || name.is_some_and(|name| name.starts_with(QUOTES))
                || body.starts_with(QUOTES) && title.ends_with(&body))
    }

    /// The bytes that the file has for `part` of the text.
    pub(super) fn bytes_of(&self, part: &str) -> Option<&[u8]> {
        let (before, after) = self.text.rsplit_once(part)?;
        let rest = self.bytes.strip_prefix(before.as_bytes())?;
        rest.strip_suffix(after.as_bytes())
    }
}

pub(super) struct Piece {
    pub(super) title: String,
    pub(super) level: Option<Level>,
    /// The text above the board that belongs to it, such as its title.
    pub(super) introduction: Vec<Line>,
    /// In XSB's symbols, if the level is valid, because other programs know no others.
    pub(super) board: Vec<Line>,
    /// All that follows, up to the next level's introduction.
    pub(super) notes: Vec<Line>,
    /// The move lists in the notes that claim to be solutions, and those of a `.sol` file.
    pub(super) claims: Vec<String>,
    pub(super) beside: Vec<HeadedList>,
}

impl Piece {
    /// Adds a note right under the board, where it can belong to no other level.
    pub(super) fn add_note(&mut self, line: Line) {
        self.notes.insert(0, line);
    }

    /// The first note with this key.
    pub(super) fn note(&self, key: &str) -> Option<&Line> {
        (self.introduction.iter().chain(&self.notes)).find(|line| line.value(key).is_some())
    }

    /// Notes the rule `must-push`, where the level would be another without it.
    pub(super) fn state_rule(&mut self) {
        if let Some(rule) = self.level.as_ref().and_then(Level::must_push_line)
            && self.note(MUST_PUSH.key).is_none()
        {
            self.add_note(Line::new(rule.trim_end()));
        }
    }

    /// Gives it the author that `header` names, unless it has its own.
    pub(super) fn inherit_author(&mut self, header: &[Line]) {
        let has_own = || {
            let (notes, _) = solutions::split(self);
            self.introduction.iter().chain(&notes).any(names_author)
        };
        if let Some(author) = header
            .iter()
            .find(|it| names_author(it))
            .filter(|_| !has_own())
        {
            self.add_note(author.clone());
        }
    }
}

pub(super) fn names_author(line: &Line) -> bool {
    line.value("author").is_some()
}

pub(super) struct Pieces {
    pub(super) header: Vec<Line>,
    /// Each with its index, from 1.
    pub(super) levels: Vec<(u64, Piece)>,
}

/// Keeps the levels whose index `is_wanted`.
pub(super) fn read(
    path: &Path,
    rules: &Rules,
    is_wanted: impl Fn(u64) -> bool,
) -> Result<Pieces, InputError> {
    let open = || Source::open(path).map_err(|error| InputError::new(1, error));
    // A level's notes end where the next level starts.
    let (mut records, mut starts) = (Vec::new(), Vec::new());
    let (mut header, mut first_two) = (Vec::new(), Vec::new());
    super::read(&mut open()?, rules, |record| {
        match &record.origin {
            Origin::Text { start, board, .. } => {
                starts.push(*start);
                if first_two.len() < 2 {
                    first_two.push((*start..board.start, record.title.clone()));
                }
            }
            Origin::Xml { header: more, .. } => {
                starts.push(0);
                header.extend(Line::all(more));
            }
        }
        if is_wanted(starts.len() as u64) {
            records.push((starts.len(), record));
        }
        ControlFlow::Continue(())
    })?;
    let mut source = open()?;
    if !header.is_empty() {
        header.push(Line::new(""));
    }
    header.extend(lines_before(
        &mut source,
        starts.first().copied().unwrap_or(0),
    )?);
    // A short header looks like a title with its notes, but then the next level would have one too.
    let mut opening = Vec::new();
    if let [(introduction, title), (next_introduction, _)] = &first_two[..]
        && next_introduction.is_empty()
    {
        opening = lines_before(&mut source, introduction.end)?;
        let is_apart = opening.last().is_some_and(|line| line.text.is_empty());
        let has_title = opening.iter().any(|line| line.is_title(title));
        if is_apart && (!has_title || opening.iter().any(names_author)) {
            header.append(&mut opening);
        }
    }
    let mut levels = Vec::new();
    for (index, record) in records {
        let end = starts.get(index).copied().unwrap_or(usize::MAX);
        let mut piece = cut(&mut source, record, end)?;
        if index == 1 {
            piece.introduction.append(&mut opening);
        }
        piece.state_rule();
        levels.push((index as u64, piece));
    }
    Ok(Pieces { header, levels })
}

/// In a text file, the level's notes go up to the line `end`.
fn cut(source: &mut Source, mut record: Record, end: usize) -> Result<Piece, InputError> {
    let level = record.level.ok();
    let plain = level.as_ref().map(|level| Line::all(&level.plain()));
    let (introduction, board, notes) = match record.origin {
        Origin::Xml { board, notes, .. } => (
            Vec::new(),
            plain.unwrap_or_else(|| Line::all(&board)),
            Line::all(&notes),
        ),
        Origin::Text {
            start,
            board,
            has_legend,
        } => {
            while source.line_number() + 1 < start && source.advance()? {}
            let introduction = lines_before(source, board.start)?;
            let rows = lines_before(source, board.end)?;
            let rows = plain.filter(|_| has_legend).unwrap_or(rows);
            (introduction, rows, lines_before(source, end)?)
        }
    };
    let own = record.solutions.len() - record.companion_headings.len();
    let beside = (record.companion_headings.into_iter())
        .zip(record.solutions.split_off(own))
        .map(|(heading, moves)| HeadedList { heading, moves })
        .collect();
    Ok(Piece {
        title: record.title,
        level,
        introduction,
        board,
        notes,
        claims: record.solutions,
        beside,
    })
}

/// The source's next lines, up to the one numbered `end`.
fn lines_before(source: &mut Source, end: usize) -> Result<Vec<Line>, InputError> {
    let mut lines = Vec::new();
    while source.line_number() + 1 < end && source.advance()? {
        let line = Line {
            text: source.line().to_owned(),
            bytes: source.undecoded_line().to_vec(),
        };
        // The boards are in XSB now, so their old legend must not be applied to them.
        lines.push(match stated_legend(&line.text) {
            Some(_) => line.commented(),
            None => line,
        });
    }
    Ok(lines)
}
