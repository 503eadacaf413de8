//! A file as lines of numbers and lines of squares.

use crate::family::{InputError, Source};

/// What should be a number, after the number of its line.
pub(super) type Word = (usize, String);

pub(super) const SEPARATORS: [char; 4] = [' ', '\t', ',', ';'];

/// The lines that are not blank, with one to look ahead at.
pub(super) struct Lines<'a> {
    pub(super) source: &'a mut Source,
    pub(super) ended: bool,
}

impl Lines<'_> {
    pub(super) fn advance(&mut self) -> Result<(), InputError> {
        loop {
            self.ended = !self.source.advance()?;
            if self.ended || !self.text().is_empty() {
                return Ok(());
            }
        }
    }

    pub(super) fn text(&self) -> &str {
        self.source.line().trim_matches(SEPARATORS)
    }

    pub(super) fn at_numbers(&self) -> bool {
        (self.text().trim_start_matches(['-', '+'])).starts_with(|c: char| c.is_ascii_digit())
    }

    pub(super) fn skip_to_numbers(&mut self) -> Result<(), InputError> {
        while !self.ended && !self.at_numbers() {
            self.advance()?;
        }
        Ok(())
    }

    /// The words of the lines of numbers that start here, until there are enough for a case.
    pub(super) fn numbers(&mut self, wanted: usize) -> Result<Vec<Word>, InputError> {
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

pub(super) fn number(
    (line, word): &Word,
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
