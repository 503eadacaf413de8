//! Mazes of one layer, with no limit on time: rows of squares, or posts and walls.

use std::collections::BTreeSet;

use super::super::board::{Board, Layers, MAX_SIDE, Spot, Square, Style};
use super::legend::{Legend, Meaning, SYMBOLS};
use super::posts;
use crate::family::{Block, InputError, Line, Rules, is_size_line, size_line};

/// A maze of one layer as it is read. Places count row by row.
#[derive(Default)]
pub(super) struct Drawing {
    pub(super) width: usize,
    pub(super) is_wall: Vec<bool>,
    pub(super) start: Option<usize>,
    pub(super) ends: Vec<usize>,
}

impl Drawing {
    pub(super) fn height(&self) -> usize {
        self.is_wall.len() / self.width.max(1)
    }

    /// The places on the border that are no wall, in the order of reading.
    pub(super) fn gaps(&self) -> Vec<usize> {
        let (width, height) = (self.width, self.height());
        let border = (0..height).flat_map(|row| {
            let is_outer = row == 0 || row + 1 == height;
            let step = if is_outer { 1 } else { (width - 1).max(1) };
            (row * width..(row + 1) * width).step_by(step)
        });
        border.filter(|&at| !self.is_wall[at]).collect()
    }

    /// Takes the two gaps in the border for the start and the end, if neither is marked.
    pub(super) fn enter_by_gaps(&mut self) -> Result<(), String> {
        if self.start.is_some() || !self.ends.is_empty() {
            return Ok(());
        }
        let gaps = self.gaps();
        let [start, end] = gaps[..] else {
            let found = gaps.len();
            return Err(format!(
                "the maze marks no start and no end, and its border has {found} gaps, not two"
            ));
        };
        (self.start, self.ends) = (Some(start), vec![end]);
        Ok(())
    }

    /// The second layer is solid wall.
    pub(super) fn into_board(self, style: Style) -> Result<Board, String> {
        let (rows, columns) = (self.height(), self.width);
        check_size(rows, columns)?;
        let spot = |&at: &usize| Spot::new(0, at / columns, at % columns);
        let start = self
            .start
            .as_ref()
            .map(spot)
            .ok_or("the maze has no start")?;
        let mut ends = self.ends.iter().map(spot);
        let princess = ends.next().ok_or("the maze has no end")?;
        let (mut layers, mut text) = (Layers::new(rows, columns), Vec::new());
        for (row, squares) in self.is_wall.chunks(columns).enumerate() {
            text.clear();
            text.extend(squares.iter().map(|&is_wall| b".*"[usize::from(is_wall)]));
            layers.set_row(0, row, &text);
        }
        text.fill(b'*');
        (0..rows).for_each(|row| layers.set_row(1, row, &text));
        Ok(Board {
            layers,
            start,
            princess,
            time: u64::MAX,
            style,
            more_ends: ends.collect(),
        })
    }
}

pub(super) fn check_size(rows: usize, columns: usize) -> Result<(), String> {
    match rows.max(columns) <= MAX_SIDE {
        true => Ok(()),
        false => Err(format!(
            "a maze has at most {MAX_SIDE} rows and as many columns"
        )),
    }
}

/// Whether `line` is a title, and no row.
pub(super) fn is_title(line: &str) -> bool {
    let has_word = |word: &str| word.chars().filter(|it| it.is_lowercase()).count() > 2;
    // A row seldom has all four symbols of a legend in a run.
    let has_capitals = |word: &str| BTreeSet::from_iter(word.chars()).len() > 3;
    let words = line.split(|c: char| !c.is_alphabetic());
    words.clone().any(has_word)
        || words.clone().any(has_capitals) && !line.contains(['#', '%', '*', '█'])
}

/// The maze of `block`, and its title.
pub(super) fn parse<'a>(block: &'a Block, rules: &Rules) -> (&'a str, Result<Board, InputError>) {
    let (mut title, mut rows) = (block.title(), &block.rows[..]);
    let stated = (block.check(&[SYMBOLS.key])).and_then(|()| block.text_rule(&SYMBOLS, rules));
    let stated = match stated {
        Ok(stated) => stated.map(Legend::stated),
        Err(fault) => return (title, Err(fault)),
    };
    let is_row = |line: &Line| stated.as_ref().is_some_and(|it| it.spells(&line.text));
    if let [first, rest @ ..] = rows
        && is_title(&first.text)
        && !is_row(first)
        && !rest.is_empty()
    {
        (title, rows) = (if title.is_empty() { &first.text } else { title }, rest);
    }
    let board = match rows {
        [] => Err(block.error("the maze has no rows; they follow with no blank line")),
        _ if stated.is_none() && posts::are_drawn(rows) => posts::parse(rows),
        // In a legend of digits, the size is told from a row by its length.
        [size, rest @ ..] if size_line(&size.text).is_some() && !rest.is_empty() => {
            match (squares(rows, stated.clone()), squares(rest, stated)) {
                (Err(_), Ok(it)) if is_size_line(&size.text, it.layers.rows, it.layers.columns) => {
                    Ok(it)
                }
                (whole, _) => whole,
            }
        }
        _ => squares(rows, stated),
    };
    (title, board)
}

fn squares(rows: &[Line], stated: Option<Legend>) -> Result<Board, InputError> {
    let whole = |cause: String| rows[0].error(cause);
    let legend = stated
        .map_or_else(|| Legend::usual(rows), Ok)
        .map_err(whole)?;
    // Where the floor has a mark, a line of spaces above the maze is none of its rows.
    let is_spare = |row: &&Line| row.text.is_empty() && !legend.has_blank_floor();
    let rows = &rows[rows.iter().take_while(is_spare).count()..];
    let symbols = legend.symbols_of(rows);
    let width = match legend.has_blank_floor() {
        // Editors drop the spaces that end a line.
        true => symbols.iter().map(Vec::len).max().unwrap_or(0),
        false => symbols[0].len(),
    };
    check_size(rows.len(), width).map_err(whole)?;
    let mut drawing = Drawing {
        width,
        ..Drawing::default()
    };
    for (row, mut symbols) in rows.iter().zip(symbols) {
        if legend.has_blank_floor() {
            symbols.resize(width, ' ');
        }
        for &symbol in &symbols {
            let (meaning, at) = (legend.meaning(symbol), drawing.is_wall.len());
            let meaning = meaning.map_err(|cause| row.error(cause))?;
            let is_second = match meaning {
                Meaning::Start => drawing.start.replace(at).is_some(),
                Meaning::End => std::mem::replace(&mut drawing.ends, vec![at]).len() == 1,
                Meaning::Wall | Meaning::Floor => false,
            };
            if is_second {
                let cause =
                    format!("the maze has a second `{symbol}`; it has one start and one end");
                return Err(row.error(cause));
            }
            drawing.is_wall.push(meaning == Meaning::Wall);
        }
        if symbols.len() != width {
            let found = symbols.len();
            return Err(row.error(format_args!(
                "this row has {found} squares, but the first has {width}"
            )));
        }
    }
    drawing.enter_by_gaps().map_err(whole)?;
    drawing.into_board(Style::Squares).map_err(whole)
}

/// A square in the legend that [`write`] uses.
pub(in crate::puzzles::maze) fn symbol(board: &Board, spot: Spot) -> char {
    match board.layers.at(spot) {
        _ if spot == board.start => 'S',
        _ if board.is_end(spot) => 'E',
        Square::Floor => '.',
        _ => '#',
    }
}

pub(super) fn write(board: &Board) -> String {
    let mut text = String::new();
    for row in 0..board.layers.rows {
        let spots = (0..board.layers.columns).map(|column| Spot::new(0, row, column));
        text.extend(spots.map(|spot| symbol(board, spot)));
        text.push('\n');
    }
    text
}
