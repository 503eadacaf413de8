//! HDU 2102 input: the number of cases, then for each `N M T` and two layers of N rows.
//!
//! No row holds a digit, so after a bad case reading resumes at the next line of numbers.

use super::board::{Board, Layers, MAX_SIDE, Spot};
use crate::puzzles::frame::{Entry, Expected, InputError, Sink, Source};

/// A case as it stands in a file.
pub(super) fn write(board: &Board) -> String {
    let Layers { rows, columns, .. } = board.layers;
    let mut text = format!("{rows} {columns} {}\n", board.time);
    for layer in 0..2 {
        for row in 0..rows {
            text.extend((0..columns).map(|column| board.symbol(Spot::new(layer, row, column))));
            text.push('\n');
        }
        text.push('\n');
    }
    text
}

const SEPARATORS: [char; 4] = [' ', '\t', ',', ';'];

/// The lines that are not blank, with one to look ahead at.
struct Lines<'a> {
    source: &'a mut Source,
    ended: bool,
}

impl Lines<'_> {
    fn advance(&mut self) -> Result<(), InputError> {
        loop {
            self.ended = !self.source.advance()?;
            if self.ended || !self.text().is_empty() {
                return Ok(());
            }
        }
    }

    fn text(&self) -> &str {
        self.source.line().trim_matches(SEPARATORS)
    }

    fn at_numbers(&self) -> bool {
        (self.text().trim_start_matches(['-', '+'])).starts_with(|c: char| c.is_ascii_digit())
    }

    fn skip_to_numbers(&mut self) -> Result<(), InputError> {
        while !self.ended && !self.at_numbers() {
            self.advance()?;
        }
        Ok(())
    }

    /// The words of the lines of numbers that start here, until there are enough for a case.
    fn numbers(&mut self, wanted: usize) -> Result<Vec<(usize, String)>, InputError> {
        let mut words = Vec::new();
        while words.len() < wanted && self.at_numbers() {
            let line = self
                .text()
                .split(SEPARATORS)
                .filter(|word| !word.is_empty());
            let number = self.source.line_number();
            words.extend(line.take(wanted + 1).map(|word| (number, word.to_owned())));
            self.advance()?;
        }
        Ok(words)
    }
}

fn number(
    (line, word): &(usize, String),
    what: &str,
    least: u64,
    most: u64,
) -> Result<u64, InputError> {
    let number = word
        .parse()
        .ok()
        .filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| {
        let cause =
            format!("{what} must be a whole number from {least} to {most}, not `{word:.40}`");
        InputError::new(*line, cause)
    })
}

/// Where `S` and `P` have been seen.
#[derive(Default)]
struct Ends {
    start: Option<Spot>,
    princess: Option<Spot>,
}

impl Ends {
    /// Copies a row that holds more than `.*#` to `squares`, with floor under `S` and `P`.
    fn sift(
        &mut self,
        text: &str,
        [layer, row]: [usize; 2],
        squares: &mut Vec<u8>,
    ) -> Result<(), String> {
        for symbol in text.chars().filter(|symbol| !SEPARATORS.contains(symbol)) {
            let end = match symbol {
                '.' | '*' | '#' => {
                    squares.push(symbol as u8);
                    continue;
                }
                'S' | 's' => &mut self.start,
                'P' | 'p' => &mut self.princess,
                _ => {
                    return Err(format!(
                        "`{symbol}` is no square; a maze is made of S P . * #"
                    ));
                }
            };
            if end.replace(Spot::new(layer, row, squares.len())).is_some() {
                return Err(format!("the maze has a second `{symbol}`"));
            }
            squares.push(b'.');
        }
        Ok(())
    }
}

/// The outer error ends the file; the inner one costs this case only.
fn case(
    lines: &mut Lines,
    header: &[(usize, String)],
) -> Result<Result<Board, InputError>, InputError> {
    let line = header
        .last()
        .map_or(lines.source.line_number(), |word| word.0);
    let sizes = match header {
        [rows, columns, time] => number(rows, "N", 1, MAX_SIDE as u64).and_then(|rows| {
            let columns = number(columns, "M", 1, MAX_SIDE as u64)?;
            Ok((
                rows as usize,
                columns as usize,
                number(time, "T", 0, u64::MAX)?,
            ))
        }),
        _ => Err(InputError::new(
            line,
            "a case opens with three numbers, N M T",
        )),
    };
    let (rows, columns, time) = match sizes {
        Ok(sizes) => sizes,
        Err(error) => return Ok(Err(error)),
    };
    let (mut layers, mut ends, mut sifted) =
        (Layers::new(rows, columns), Ends::default(), Vec::new());
    for count in 0..2 * rows {
        let refuse = |cause: String| Ok(Err(lines.source.error(cause)));
        if lines.ended || lines.at_numbers() {
            return refuse(format!(
                "the case ends after {count} of its {} rows",
                2 * rows
            ));
        }
        let (place, mut squares) = ([count / rows, count % rows], lines.text().as_bytes());
        // Without a branch, so that it is vectorised.
        let is_plain = |all, &byte| all & ((byte == b'.') | (byte == b'*') | (byte == b'#'));
        if !squares.iter().fold(true, is_plain) {
            sifted.clear();
            if let Err(cause) = ends.sift(lines.text(), place, &mut sifted) {
                return refuse(cause);
            }
            squares = &sifted;
        }
        if squares.len() != columns {
            return refuse(format!(
                "the row has {} squares, but M is {columns}",
                squares.len()
            ));
        }
        layers.set_row(place[0], place[1], squares);
        lines.advance()?;
    }
    if lines.text().starts_with(['.', '*', '#', 'S', 'P']) && lines.text().len() == columns {
        let cause = format!("the case has more than its {} rows", 2 * rows);
        return Ok(Err(lines.source.error(cause)));
    }
    Ok(match (ends.start, ends.princess) {
        (Some(start), Some(princess)) => Ok(Board {
            layers,
            start,
            princess,
            time,
        }),
        (None, _) => Err(InputError::new(line, "the maze has no start, `S`")),
        (_, None) => Err(InputError::new(line, "the maze has no princess, `P`")),
    })
}

/// The contest's output, from the `.out` file beside the input.
struct Verdicts(Option<Source>);

impl Verdicts {
    fn next(&mut self) -> Option<Box<Expected>> {
        let source = self.0.as_mut()?;
        while source.advance().ok()? {
            let solvable = match source.line().trim_matches(SEPARATORS) {
                word if word.eq_ignore_ascii_case("yes") => Some(true),
                word if word.eq_ignore_ascii_case("no") => Some(false),
                _ => continue,
            };
            return Some(Box::new(Expected {
                solvable,
                ..Expected::default()
            }));
        }
        None
    }
}

pub(super) fn read(source: &mut Source, sink: &mut Sink) -> Result<(), InputError> {
    let mut verdicts = Verdicts(
        source
            .companion("out")
            .and_then(|path| Source::open(&path).ok()),
    );
    let mut lines = Lines {
        source,
        ended: false,
    };
    lines.advance()?;
    let no_maze = (!lines.ended).then(|| lines.source.error("expected the number of cases"));
    lines.skip_to_numbers()?;
    if lines.ended {
        return no_maze.map_or(Ok(()), Err);
    }
    // `due` is what the count still promises; `None` in a file typed without one.
    let (mut due, mut last_was_bad) = (None, false);
    while !lines.ended {
        let counted = due.unwrap_or(0) == 0;
        let mut header = lines.numbers(3)?;
        if counted && header.len() == 3 {
            header.extend(lines.numbers(1)?);
        }
        // Files joined with `cat` each bring their own count.
        let stands_alone = header.get(1).is_none_or(|second| second.0 != header[0].0);
        if counted && (stands_alone || header.len() == 4) {
            due = Some(number(
                &header.remove(0),
                "the number of cases",
                0,
                u64::MAX,
            )?);
            if header.is_empty() {
                lines.skip_to_numbers()?;
                continue;
            }
        }
        if due == Some(0) {
            let cause = "there are more cases than the number that the file opens with";
            return Err(InputError::new(header[0].0, cause));
        }
        let mut entry = Entry::new(String::new(), case(&mut lines, &header)?);
        (entry.expected, last_was_bad) = (verdicts.next(), entry.instance.is_err());
        due = due.map(|due| due - 1);
        if sink(entry).is_break() {
            return Ok(());
        }
        lines.skip_to_numbers()?;
    }
    match due {
        Some(due @ 1..) if !last_was_bad => Err((lines.source).error(format_args!(
            "the file ends with {due} of its cases missing"
        ))),
        _ => Ok(()),
    }
}
