//! Contest input: words and numbers, however they are spread over lines.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::family::{InputError, Source};

/// Splits a source at white space and commas.
pub(crate) struct Words<'a> {
    source: &'a mut Source,
    /// Where the unread part of the current line starts.
    at: usize,
}

fn is_separator(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == b','
}

impl<'a> Words<'a> {
    /// Starts after the source's current line.
    pub(crate) fn new(source: &'a mut Source) -> Self {
        let at = source.line().len();
        Self { source, at }
    }

    /// Moves to the next word; `false` at the end of the file.
    pub(crate) fn has_more(&mut self) -> Result<bool, InputError> {
        loop {
            let rest = &self.source.line().as_bytes()[self.at..];
            if let Some(gap) = rest.iter().position(|byte| !is_separator(byte)) {
                self.at += gap;
                return Ok(true);
            }
            self.at = 0;
            if !self.source.advance()? {
                return Ok(false);
            }
        }
    }

    /// The next word. `what` names it if the file ends instead.
    pub(crate) fn word(&mut self, what: &str) -> Result<&str, InputError> {
        if !self.has_more()? {
            return Err(self.error(format_args!("the file ends where {what} should be")));
        }
        let rest = &self.source.line()[self.at..];
        let length = rest
            .bytes()
            .position(|byte| is_separator(&byte))
            .unwrap_or(rest.len());
        self.at += length;
        Ok(&rest[..length])
    }

    /// The next word as a whole number in `range`.
    pub(crate) fn number<T>(
        &mut self,
        what: &str,
        range: RangeInclusive<T>,
    ) -> Result<T, InputError>
    where
        T: FromStr + PartialOrd + Display,
    {
        let word = self.word(what)?;
        if let Some(number) = word.parse().ok().filter(|number| range.contains(number)) {
            return Ok(number);
        }
        let (least, most) = (range.start(), range.end());
        let cause =
            format!("{what} must be a whole number from {least} to {most}, not `{word:.40}`");
        Err(self.error(cause))
    }

    /// What is left of the current line, which is then used up.
    pub(crate) fn rest_of_line(&mut self) -> &str {
        let start = std::mem::replace(&mut self.at, self.source.line().len());
        &self.source.line()[start..]
    }

    /// An error at the current line.
    pub(crate) fn error(&self, cause: impl Display) -> InputError {
        self.source.error(cause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_span_lines_and_errors_name_theirs() {
        let mut source = Source::from_text("a", "1,\t2\n\n 300\n");
        let mut words = Words::new(&mut source);
        assert_eq!(words.number("N", 1..=9), Ok(1));
        assert_eq!(words.number("M", 1..=9), Ok(2));
        assert_eq!(words.number("T", 1..=9).unwrap_err().line, 3);
        assert_eq!(words.has_more(), Ok(false));
    }
}
