//! The text between two boards: notes and solutions of the one before, the title of the one after.

use super::Record;
use super::moves::{MAX_MOVES_BYTES, is_moves};
use crate::family::InputError;
use crate::puzzles::sokoban::verify;

/// Up to this length, letters that solve nothing are taken for a word, such as `Dull`.
const MAX_WORD: usize = 8;
/// The most move lists that are read for one level.
const MAX_LISTS: usize = 1000;

#[derive(Default)]
pub(super) struct Notes {
    /// The last board, held back until its notes end.
    record: Option<Record>,
    /// A game other than Sokoban that the file's own notes name.
    foreign_game: Option<String>,
    /// The last line, if it can be the title of a board to come.
    title_line: Option<String>,
    /// A `Title:` in a paragraph of its own. It names the next board only if it touches it.
    loose_title: Option<String>,
    /// Whether the last line was text, so that the next is no title line.
    in_paragraph: bool,
    apart_from_board: bool,
    heading: Heading,
    moves: String,
    lists: usize,
    moves_bytes: usize,
}

/// What stands above a move list.
#[derive(Clone, Copy, Default, PartialEq)]
enum Heading {
    #[default]
    Nothing,
    Solution,
    Other,
}

impl Notes {
    pub(super) fn blank(&mut self) {
        self.end_moves();
        (self.in_paragraph, self.apart_from_board) = (false, true);
        if let Some(record) = &mut self.record
            && let Some(title) = self.loose_title.take()
        {
            record.title = title;
        }
    }

    pub(super) fn text(&mut self, number: usize, line: &str) {
        let line = line.trim_start();
        if self.record.is_some() && is_moves(line) {
            return self.add_moves(line);
        }
        self.end_moves();
        let body = line.trim_start_matches(';').trim_start();
        if !body.contains(char::is_alphanumeric) {
            self.in_paragraph = false;
            return;
        }
        let is_comment = body.len() < line.len();
        let names_solution = body
            .as_bytes()
            .windows(8)
            .any(|word| word.eq_ignore_ascii_case(b"solution"));
        self.heading = if names_solution {
            Heading::Solution
        } else {
            Heading::Other
        };
        let is_property = body
            .split_once(':')
            .is_some_and(|(key, value)| self.property(number, key.trim_end(), value.trim_start()));
        if is_property {
            self.title_line = self.title_line.take().filter(|_| self.in_paragraph);
        } else {
            self.title_line = (is_comment || !self.in_paragraph).then(|| body.to_owned());
        }
        self.in_paragraph = true;
    }

    /// Takes in `key: value`; `false` if it reads like a title, as `Level 3: The Hall` does.
    fn property(&mut self, number: usize, key: &str, value: &str) -> bool {
        match key.to_ascii_lowercase().as_str() {
            "title" if value.is_empty() => {}
            "title" => match &mut self.record {
                Some(record) if !self.apart_from_board => record.title = value.to_owned(),
                _ => self.loose_title = Some(value.to_owned()),
            },
            "game" if ["hexoban", "trioban", "octoban"].contains(&&*value.to_ascii_lowercase()) => {
                match &mut self.record {
                    Some(record) => record.level = Err(foreign(number, value)),
                    None => self.foreign_game = Some(value.to_owned()),
                }
            }
            key if key.starts_with("solution") && is_moves(value) => self.add_moves(value),
            key => return key != "level" && !key.contains(|c: char| c.is_ascii_digit()),
        }
        true
    }

    fn add_moves(&mut self, line: &str) {
        self.moves_bytes += line.len();
        if self.moves_bytes <= MAX_MOVES_BYTES {
            self.moves.push_str(line);
        }
    }

    /// Keeps the list that has just ended, unless it is a saved game.
    fn end_moves(&mut self) {
        if self.moves.is_empty() {
            return;
        }
        let moves = std::mem::take(&mut self.moves);
        let heading = std::mem::replace(&mut self.heading, Heading::Other);
        self.title_line = None;
        self.lists += 1;
        let Some(record) = self.record.as_mut().filter(|_| self.lists <= MAX_LISTS) else {
            return;
        };
        let is_word = moves.len() <= MAX_WORD;
        let is_claim = heading == Heading::Solution
            || record.level.as_ref().is_ok_and(|level| {
                verify::replay(level, &moves).is_ok()
                    || (heading == Heading::Nothing
                        && !is_word
                        && verify::play(level, &moves, drop).is_err())
            });
        if is_claim {
            record.solutions.push(moves);
        } else if is_word {
            self.title_line = Some(moves);
        }
    }

    /// Starts the notes of a new board, and returns the record of the one before.
    pub(super) fn board(&mut self, line: usize, mut record: Record) -> Option<Record> {
        self.end_moves();
        // Above the first board, `Title:` may be the collection's.
        let (stated, above) = (self.loose_title.take(), self.title_line.take());
        let title = if self.record.is_none() {
            above.or(stated)
        } else {
            stated.or(above)
        };
        record.title = title.unwrap_or_default();
        if let Some(game) = &self.foreign_game {
            record.level = Err(foreign(line, game));
        }
        (self.in_paragraph, self.apart_from_board) = (false, false);
        (self.heading, self.lists, self.moves_bytes) = (Heading::Nothing, 0, 0);
        self.record.replace(record)
    }

    /// The record of the file's last board.
    pub(super) fn finish(&mut self) -> Option<Record> {
        self.blank();
        self.record.take()
    }
}

fn foreign(line: usize, game: &str) -> InputError {
    InputError::new(line, format_args!("this is a {game} level, not Sokoban"))
}
