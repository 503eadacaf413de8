//! Tells a board's rows from the text around them, and makes a level of them.

use super::foreign::row_number;
use super::legend::Legend;
use super::run_length::{self, Fault};
use crate::family::{InputError, size_line};
use crate::puzzles::sokoban::encodings::Cell;
use crate::puzzles::sokoban::level::{Flaw, Level, MAX_SIDE, Square};

/// Ends the message for a board that may be in another legend.
pub(super) const SYMBOLS_HINT: &str = "for a board in other symbols, give `--rule symbols=` the \
    seven characters for wall, floor, goal, box, box on goal, player and player on goal, or the \
    name of an encoding, such as ragen";

pub(super) const NUMBERED_ROWS: &str = "the rows of this board are numbered; take the numbers away";

const FLOOR: u8 = 1;
const WALL: u8 = 2;
const GOAL: u8 = 4;
const BOX: u8 = 8;
const PLAYER: u8 = 16;
/// A digit, a bracket or the bar that ends a row.
const RUN_LENGTH: u8 = 32;
const STRAY: u8 = 64;
/// Marks the letters that SOK allows for a box or a player.
const LETTER: u8 = 128;

/// What each byte stands for.
const MEANING: [u8; 256] = {
    let mut table = [STRAY; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = match byte as u8 {
            b' ' | b'-' | b'_' => FLOOR,
            b'#' => WALL,
            b'.' => GOAL,
            b'$' => BOX,
            b'*' => BOX | GOAL,
            b'@' => PLAYER,
            b'+' => PLAYER | GOAL,
            b'b' => LETTER | BOX,
            b'B' => LETTER | BOX | GOAL,
            b'p' => LETTER | PLAYER,
            b'P' => LETTER | PLAYER | GOAL,
            b'0'..=b'9' | b'(' | b')' | b'|' => RUN_LENGTH,
            _ => STRAY,
        };
        byte += 1;
    }
    table
};

/// Boards copied from web pages have these for spaces.
const NO_BREAK_SPACE: char = '\u{a0}';
/// The longest expansion of a line: the largest board with its bars.
const MAX_EXPANDED: usize = (MAX_SIDE + 1) * (MAX_SIDE + 1);

fn meanings(text: &str) -> u8 {
    text.bytes()
        .fold(0, |all, byte| all | MEANING[usize::from(byte)])
}

/// How much a line looks like part of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Likeness {
    Row,
    /// A row that boxes on goals begin and end, with no wall.
    WallessRow,
    /// No wall, as in `-` or `. .`: a row only between two others.
    Filler,
    /// Starts or ends with a wall but holds other characters: a damaged row, or a heading.
    Doubtful,
    Text,
}

/// What a row or a board holds besides walls and boxes on goals, which may be mere decoration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pieces {
    None,
    /// A box off the goals, or an empty goal.
    Loose,
    Player,
    /// Characters that are no squares, between walls.
    Stray,
}

impl Pieces {
    fn among(mut meanings: impl Iterator<Item = u8> + Clone) -> Self {
        if meanings.clone().any(|meaning| meaning & PLAYER != 0) {
            Self::Player
        } else if meanings.any(|meaning| matches!(meaning & (BOX | GOAL), BOX | GOAL)) {
            Self::Loose
        } else {
            Self::None
        }
    }

    /// Whether rows that hold this are a level of their own. Beyond an empty row, loose pieces are a
    /// stranded part of the same level, but not beyond a rule.
    pub(super) fn is_level(self, is_beyond_rule: bool) -> bool {
        self != Self::None && (self != Self::Loose || is_beyond_rule)
    }
}

fn likeness(line: &str) -> Likeness {
    let line = line.trim_start();
    let mut found = meanings(line);
    if found & STRAY != 0 && line.contains(NO_BREAK_SPACE) {
        found = meanings(&line.replace(NO_BREAK_SPACE, " "));
    }
    let is_encoded = found & RUN_LENGTH != 0;
    let is_malformed = || run_length::expand(line, MAX_EXPANDED) == Err(Fault::Malformed);
    if found & STRAY != 0 || (is_encoded && is_malformed()) {
        let (starts, ends) = (line.starts_with('#'), line.ends_with('#'));
        let has_word = || {
            line.split(|c: char| !c.is_alphanumeric())
                .any(|word| word.len() > 1)
        };
        return match (starts, ends) {
            (true, true) if !has_word() => Likeness::Row,
            (true, _) | (_, true) if !line.starts_with(';') => Likeness::Doubtful,
            _ => Likeness::Text,
        };
    }
    let body = line.trim_matches(['-', '_', ' ', '|']);
    if is_encoded && is_numbered_title(line) {
        Likeness::Doubtful
    } else if found & WALL != 0 {
        Likeness::Row
    } else if body.starts_with('*') && body.ends_with('*') {
        Likeness::WallessRow
    } else if line.is_empty() || (is_encoded && found & (GOAL | BOX | PLAYER) != 0) {
        Likeness::Text
    } else {
        Likeness::Filler
    }
}

/// Whether `line` is like `#2b` or `## 3.`. As run lengths those would be rows that no wall ends.
fn is_numbered_title(line: &str) -> bool {
    let rest = line.strip_prefix('#').unwrap_or_default();
    let rest = rest.trim_start_matches('#').trim_start();
    rest.starts_with(|c: char| c.is_ascii_digit()) && !rest.contains(['#', '*', '|'])
}

fn likeness_in(legend: &Legend, line: &str) -> Likeness {
    let cells = legend.rows(line).flat_map(|row| legend.cells(row));
    let cells: Vec<_> = cells.skip_while(|cell| *cell == Ok(Cell::Floor)).collect();
    let has_stray = cells.iter().any(Result::is_err);
    let wall = Some(&Ok(Cell::Wall));
    let is_digits = |row| {
        legend
            .cells(row)
            .all(|cell| cell.err().is_none_or(|it| it.is_ascii_digit()))
    };
    let is_array = legend.is_numeric()
        && legend.rows(line).all(is_digits)
        && line.contains(|c: char| c.is_ascii_digit());
    if is_array {
        // A shorter number is a level's title, and two numbers such as `10 12` are its size.
        let is_size = size_line(line).is_some() && line.trim().parse::<usize>().is_err();
        let count = line.bytes().filter(u8::is_ascii_digit).count();
        if count >= 3 && !is_size {
            Likeness::Row
        } else {
            Likeness::Text
        }
    } else if has_stray {
        let is_walled = cells.first() == wall || cells.last() == wall;
        if is_walled && !line.starts_with(';') {
            Likeness::Doubtful
        } else {
            Likeness::Text
        }
    } else if cells.contains(&Ok(Cell::Wall)) {
        Likeness::Row
    } else if line.is_empty() {
        Likeness::Text
    } else {
        Likeness::Filler
    }
}

struct Row {
    line: usize,
    /// Its part of [`Rows::meanings`].
    start: usize,
    end: usize,
}

/// The rows of one board. The buffers serve a whole file.
#[derive(Default)]
pub(super) struct Rows {
    /// The symbols of the boards, if they are not XSB's.
    pub(super) legend: Option<Legend>,
    meanings: Vec<u8>,
    rows: Vec<Row>,
    /// The tabs before the first row, which every other must repeat.
    tabs: Option<usize>,
    seen: u8,
    walled_rows: usize,
    /// The number that the last line started with.
    row_number: Option<usize>,
    error: Option<InputError>,
}

impl Rows {
    /// With room for a small board. A data set's records are read as a file each, and growing the
    /// buffers would be much of their time.
    pub(super) fn new(legend: Option<Legend>) -> Self {
        Self {
            legend,
            meanings: Vec::with_capacity(256),
            rows: Vec::with_capacity(16),
            ..Self::default()
        }
    }

    pub(super) fn clear(&mut self) {
        self.meanings.clear();
        self.rows.clear();
        self.row_number = None;
        (self.tabs, self.seen, self.walled_rows, self.error) = (None, 0, 0, None);
    }

    pub(super) fn likeness(&self, line: &str) -> Likeness {
        match &self.legend {
            None => likeness(line),
            Some(legend) => likeness_in(legend, line),
        }
    }

    /// What the rows so far hold.
    pub(super) fn pieces(&self) -> Pieces {
        match self.error {
            Some(_) => Pieces::Stray,
            None => Pieces::among(self.meanings.iter().copied()),
        }
    }

    /// What `line` would add, if it is a row with a wall at each end.
    pub(super) fn pieces_of(&self, line: &str) -> Pieces {
        let meanings: Vec<_> = match &self.legend {
            None => (line.trim().bytes())
                .map(|byte| MEANING[usize::from(byte)])
                .collect(),
            Some(legend) => (legend.cells(line.trim()))
                .map(|cell| cell.map_or(STRAY, |cell| MEANING[cell.symbol() as usize]))
                .collect(),
        };
        match meanings[..] {
            [WALL, .., WALL] if meanings.contains(&STRAY) && !line.contains(NO_BREAK_SPACE) => {
                Pieces::Stray
            }
            _ => Pieces::among(meanings.iter().copied()),
        }
    }

    /// Whether this is meant as a level, and is no rule or frame drawn in the text.
    pub(super) fn is_board(&self) -> bool {
        let has_pieces = self.seen & (BOX | GOAL) != 0;
        self.seen & PLAYER != 0 || self.walled_rows >= if has_pieces { 2 } else { 3 }
    }

    /// Whether the rows so far lack a bottom wall: they are no level, and do not end in solid wall
    /// under a row that has floor.
    pub(super) fn is_unfinished(&self) -> bool {
        let [.., above, last] = &self.rows[..] else {
            return true;
        };
        let enclosed = |row: &Row| {
            let cells = &self.meanings[row.start..row.end];
            let first_wall = cells.iter().position(|&meaning| meaning == WALL);
            (first_wall.unwrap_or(cells.len())..cells.len()).any(|at| cells[at] != WALL)
        };
        (enclosed(last) || !enclosed(above)) && self.level(0).is_err()
    }

    /// Adds the rows that a line of the file holds. The first fault is kept for [`Self::level`].
    pub(super) fn add(&mut self, line: usize, text: &str) {
        let added = match self.legend {
            None => self.add_xsb(line, text),
            Some(_) => self.add_translated(line, text),
        };
        if let Err(cause) = added {
            self.error.get_or_insert(InputError::new(line, cause));
        }
    }

    fn add_xsb(&mut self, line: usize, text: &str) -> Result<(), String> {
        let found = meanings(text);
        self.seen |= found;
        if found & (RUN_LENGTH | STRAY) == 0 && self.tabs.is_none_or(|tabs| tabs == 0) {
            self.tabs = Some(0);
            self.add_row(line, text)
        } else {
            self.add_unusual(line, text)
        }
    }

    fn add_translated(&mut self, line: usize, text: &str) -> Result<(), String> {
        let translate =
            |legend: &Legend| Vec::from_iter(legend.rows(text).map(|row| legend.translate(row)));
        let rows = self.legend.as_ref().map(translate).unwrap_or_default();
        if rows.is_empty() {
            return self.add_row(line, "");
        }
        for row in rows {
            self.walled_rows += usize::from(row.is_err());
            let row = row.map_err(|stray| format!("{stray:?} is none of the given `symbols`"))?;
            self.add_xsb(line, &row)?;
        }
        Ok(())
    }

    fn add_unusual(&mut self, line: usize, text: &str) -> Result<(), String> {
        // As run lengths, the numbers would shift each row by another amount. No encoder writes a 1.
        let number = row_number(text).map(|(number, _)| number);
        if (std::mem::replace(&mut self.row_number, number), number) == (Some(1), Some(2)) {
            return Err(NUMBERED_ROWS.into());
        }
        let body = text.trim_start_matches('\t');
        let tabs = text.len() - body.len();
        if *self.tabs.get_or_insert(tabs) != tabs {
            return Err("rows are indented with unequal numbers of tabs; use spaces".into());
        }
        let body = body.replace(NO_BREAK_SPACE, " ");
        if let Some(stray) = body
            .chars()
            .find(|&c| !c.is_ascii() || MEANING[c as usize] == STRAY)
        {
            return Err(format!(
                "{stray:?} is no square of a Sokoban board; {SYMBOLS_HINT}"
            ));
        }
        let expanded = run_length::expand(&body, MAX_EXPANDED).map_err(|fault| {
            if fault != Fault::Malformed {
                self.seen |= PLAYER;
            }
            fault.to_string()
        })?;
        expanded
            .split_terminator('|')
            .try_for_each(|row| self.add_row(line, row))
    }

    fn add_row(&mut self, line: usize, text: &str) -> Result<(), String> {
        let text = text.trim_end_matches([' ', '-', '_']);
        if text.len() > MAX_SIDE || self.rows.len() == MAX_SIDE {
            return Err(format!("the board is larger than {MAX_SIDE}x{MAX_SIDE}"));
        }
        let start = self.meanings.len();
        self.meanings
            .extend(text.bytes().map(|byte| MEANING[usize::from(byte)]));
        self.walled_rows += usize::from(self.meanings[start..].contains(&WALL));
        let end = self.meanings.len();
        self.rows.push(Row { line, start, end });
        Ok(())
    }

    /// `first_line` is blamed for what is wrong with the board as a whole.
    pub(super) fn level(&self, first_line: usize) -> Result<Level, InputError> {
        if let Some(error) = &self.error {
            return Err(error.clone());
        }
        let is_filled = |row: &Row| row.start < row.end;
        let first = self.rows.iter().position(is_filled).unwrap_or(0);
        let rows = &self.rows[first..self.rows.iter().rposition(is_filled).map_or(0, |at| at + 1)];
        let cells = |row: &Row| &self.meanings[row.start..row.end];
        let indent = rows
            .iter()
            .filter_map(|row| cells(row).iter().position(|&m| m != FLOOR))
            .min();
        let indent = indent.unwrap_or(0);
        let width = rows.iter().map(|row| cells(row).len()).max().unwrap_or(0) - indent;

        let mut squares = vec![Square::default(); width * rows.len()];
        let mut player = None;
        for (number, row) in rows.iter().enumerate() {
            let cells = cells(row).get(indent..).unwrap_or_default();
            for (at, &meaning) in (number * width..).zip(cells) {
                squares[at] = Square {
                    wall: meaning & WALL != 0,
                    goal: meaning & GOAL != 0,
                    has_box: meaning & BOX != 0,
                    inside: false,
                };
                if meaning & PLAYER != 0 && player.replace(at).is_some() {
                    return Err(self.fault(row.line, "the level has two players"));
                }
            }
        }
        let player = player.ok_or_else(|| self.fault(first_line, "the level has no player"))?;
        let encoding = self.legend.as_ref().and_then(|legend| legend.encoding);
        let level = match encoding {
            Some(encoding) => encoding.complete(width, squares, player),
            None => Level::with_outer_boxes(width, squares, player),
        };
        let level = level.map(|level| {
            // A learning environment's episode ends as soon as every box is on a goal.
            let must_push =
                !level.has_every_box_on_a_goal() || (encoding.is_none() && level.implies_push());
            level.with_must_push(must_push)
        });
        level.map_err(|flaw| match flaw {
            Flaw::Open { row } => self.fault(rows[row].line, flaw),
            _ => self.fault(first_line, flaw),
        })
    }

    /// An error that points to `symbols` if the board may use XSB's characters in another sense: it
    /// has no floor or no player, or has letters, or a space between every two cells.
    fn fault(&self, line: usize, cause: impl std::fmt::Display) -> InputError {
        let is_spaced = |row: &Row| {
            let mut neighbours = self.meanings[row.start..row.end].windows(2);
            neighbours.all(|pair| pair.contains(&FLOOR))
        };
        let is_suspect = self.seen & (FLOOR | PLAYER) != FLOOR | PLAYER
            || self.seen & LETTER != 0
            || self.rows.iter().all(is_spaced);
        match &self.legend {
            Some(_) => InputError::new(
                line,
                format_args!("{cause}, as read with the given `symbols`"),
            ),
            None if is_suspect => InputError::new(line, format_args!("{cause}; {SYMBOLS_HINT}")),
            None => InputError::new(line, cause),
        }
    }
}
