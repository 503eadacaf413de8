//! The layout that `.ring`, `.link`, `.jugs`, `.river` and `.tiles` files share: blank lines
//! separate instances, an instance may open with `key: value` lines, and `;` starts a comment line.
//! Markdown may stand around the instances.

use std::ops::ControlFlow;

use super::arrays::unbracket;
use crate::family::{
    Entry, InputError, Instance, Rule, Rules, Sink, Source, heading_text, is_fence, is_rule,
};

/// The most text kept for one instance; a line counts for at least [`LINE_OVERHEAD`].
const MAX_BLOCK_BYTES: usize = 16 << 20;
const LINE_OVERHEAD: usize = 64;
/// A list with an instance on each line is handed over in parts of this many, so it may be of any length.
const LIST_PART_ROWS: usize = 1024;

/// Trimmed text, and where it stands in its file.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub(crate) number: usize,
    pub(crate) text: String,
    /// The text before it was trimmed, for boards in which a space is a cell.
    pub(crate) raw: String,
}

impl Line {
    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> InputError {
        InputError::new(self.number, cause)
    }

    /// The parts between white space and commas.
    pub(crate) fn fields(&self) -> impl Iterator<Item = &str> {
        self.text
            .split(|c: char| c.is_whitespace() || c == ',')
            .filter(|field| !field.is_empty())
    }
}

/// The lines of one instance.
#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    pub(crate) first_line: usize,
    /// Keys in lower case, with their values.
    headers: Vec<(String, Line)>,
    pub(crate) rows: Vec<Line>,
    /// The last Markdown heading above the rows.
    heading: String,
    bytes: usize,
}

impl Block {
    pub(crate) fn header(&self, key: &str) -> Option<&Line> {
        self.headers
            .iter()
            .find(|(found, _)| found == key)
            .map(|(_, value)| value)
    }

    pub(crate) fn title(&self) -> &str {
        self.header("title")
            .map_or(&self.heading, |line| &line.text)
    }

    /// The rule's value as the block states it, or else as the command line does.
    pub(crate) fn rule(&self, rule: &Rule, rules: &Rules) -> Result<&'static str, InputError> {
        match self.header(rule.key) {
            Some(value) => rule.parse(&value.text).map_err(|cause| value.error(cause)),
            None => Ok(rules.get(rule)),
        }
    }

    /// As [`Self::rule`], but `None` if neither states it.
    pub(crate) fn stated_rule(
        &self,
        rule: &Rule,
        rules: &Rules,
    ) -> Result<Option<&'static str>, InputError> {
        let is_stated = self.header(rule.key).is_some() || rules.stated(rule).is_some();
        is_stated.then(|| self.rule(rule, rules)).transpose()
    }

    /// The same for a rule that takes free text, which has no default.
    pub(crate) fn text_rule<'a>(
        &'a self,
        rule: &Rule,
        rules: &'a Rules,
    ) -> Result<Option<&'a str>, InputError> {
        let Some(value) = self.header(rule.key) else {
            return Ok(rules.text(rule));
        };
        let accepted = rule.accept(&value.text);
        accepted.map(Some).map_err(|cause| value.error(cause))
    }

    /// An error at the block's first line.
    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> InputError {
        InputError::new(self.first_line, cause)
    }

    fn add(&mut self, number: usize, text: &str) {
        if self.bytes == 0 {
            self.first_line = number;
        }
        self.bytes += text.len() + LINE_OVERHEAD;
        if self.bytes > MAX_BLOCK_BYTES {
            return;
        }
        let line = |text: &str| Line {
            number,
            text: text.trim().to_owned(),
            raw: text.to_owned(),
        };
        match split_header(text.trim_start()).filter(|_| self.rows.is_empty()) {
            Some((key, value)) => self.headers.push((key.to_ascii_lowercase(), line(value))),
            None => self.rows.push(line(text)),
        }
    }

    /// Checks the size, and that each header is `title` or one of `keys`, and is given once.
    pub(crate) fn check(&self, keys: &[&str]) -> Result<(), InputError> {
        if self.bytes > MAX_BLOCK_BYTES {
            return Err(self.error("the instance is larger than 16 MiB"));
        }
        for (at, (key, value)) in self.headers.iter().enumerate() {
            if key != "title" && !keys.contains(&key.as_str()) {
                let known = keys.join(", ");
                return Err(value.error(format_args!(
                    "unknown key `{key:.40}`; the keys are title, {known}"
                )));
            }
            if self.headers[..at].iter().any(|(earlier, _)| earlier == key) {
                return Err(value.error(format_args!(
                    "`{key}` is given twice; a blank line separates instances"
                )));
            }
        }
        Ok(())
    }

    pub(crate) fn has_headers(&self) -> bool {
        !self.headers.is_empty()
    }

    fn is_only_a_rule(&self) -> bool {
        matches!(&self.rows[..], [row] if self.headers.is_empty() && is_rule(&row.text))
    }

    /// A `title:` with a blank line under it belongs to what follows.
    fn awaits_more(&self) -> bool {
        self.rows.is_empty()
            && self.headers.len() <= 1
            && self.headers.iter().all(|(key, _)| key == "title")
    }
}

/// `key: value`, but not an address such as `https://...`.
fn split_header(text: &str) -> Option<(&str, &str)> {
    let (key, value) = text.split_once(':')?;
    let key = key.trim_end();
    let is_key = !key.is_empty()
        && key
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic() || byte == b'-');
    (is_key && !value.starts_with("//")).then_some((key, value))
}

/// How a family's files go beyond the common layout.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    /// No row holds `#` or is like `---`, so these always start a comment or end an instance.
    pub(crate) has_numeric_rows: bool,
    /// Whether each of these rows is an instance of its own.
    pub(crate) is_list: fn(&[Line]) -> bool,
    /// Where a space is a cell: whether a line of spaces beside the last of these rows, and just as
    /// wide, is a row too.
    pub(crate) has_blank_row: Option<fn(&[Line]) -> bool>,
}

impl Dialect {
    /// The common layout and no more.
    pub(crate) const COMMON: Self = Self {
        has_numeric_rows: false,
        is_list: |_| false,
        has_blank_row: None,
    };
}

/// Streams each block through `parse` to `sink`. `keys` are the headers allowed beside `title`.
pub(crate) fn read_blocks<I: Instance + 'static>(
    source: &mut Source,
    keys: &[&str],
    sink: &mut Sink,
    parse: impl Fn(&Block) -> Result<I, InputError>,
) -> Result<(), InputError> {
    let ending = each_block(source, Dialect::COMMON, |block| {
        let instance = block.check(keys).and_then(|()| parse(block));
        sink(Entry::new(block.title().to_owned(), instance))
    });
    ending.map(drop)
}

/// Shows `visit` each block, unchecked, until it asks to stop.
pub(crate) fn each_block(
    source: &mut Source,
    dialect: Dialect,
    mut visit: impl FnMut(&Block) -> ControlFlow<()>,
) -> Result<ControlFlow<()>, InputError> {
    let mut block = Block::default();
    // The last line's width, and how many lines of so many spaces stand right above the next.
    let (mut width, mut blanks) = (0, 0);
    loop {
        let more = source.advance()?;
        // Otherwise each chance blank line before the first NUL would cost a row.
        if source.looks_binary() {
            return Err(source.error("binary data, not text"));
        }
        let text = source.line().trim_start();
        let mut blanks_above = 0;
        if let Some(has_blank_row) = dialect.has_blank_row.filter(|_| more) {
            let is_as_wide = std::mem::replace(&mut width, source.width()) == width;
            blanks_above = if is_as_wide { blanks } else { 0 };
            let is_spaces = text.is_empty() && width > 0;
            if is_spaces && is_as_wide && !block.rows.is_empty() && has_blank_row(&block.rows) {
                block.add(source.line_number(), &" ".repeat(width));
                continue;
            }
            blanks = if is_spaces { blanks_above + 1 } else { 0 };
        }
        if let Some(heading) = heading(text, dialect).filter(|_| block.rows.is_empty()) {
            heading.clone_into(&mut block.heading);
            continue;
        }
        if text.starts_with(';') || (dialect.has_numeric_rows && text.starts_with('#')) {
            continue;
        }
        // A spreadsheet saves an empty row as its separators.
        let is_gap = text.trim_matches([',', ';', ' ', '\t']).is_empty()
            || is_fence(text)
            || (dialect.has_numeric_rows && is_rule(text));
        let mut flow = ControlFlow::Continue(());
        if !is_gap {
            if block.rows.len() == LIST_PART_ROWS && (dialect.is_list)(&block.rows) {
                flow = visit(&block);
                block.rows.clear();
                block.bytes = LINE_OVERHEAD;
            }
            block.add(source.line_number(), source.line());
            if blanks_above > 0
                && block.rows.len() == 1
                && dialect.has_blank_row.is_some_and(|it| it(&block.rows))
            {
                for above in (1..=blanks_above).rev() {
                    block.add(source.line_number() - above, &" ".repeat(width));
                }
                block.rows.rotate_left(1);
            }
        } else if block.bytes > 0 && !(more && block.awaits_more()) {
            let mut block = std::mem::take(&mut block);
            if !dialect.has_numeric_rows {
                unbracket(&mut block.rows);
            }
            if !block.is_only_a_rule() {
                flow = visit(&block);
            }
        }
        if flow.is_break() || !more {
            return Ok(flow);
        }
    }
}

/// The text of a Markdown heading. Where `#` may be a cell, only a word shows the line to be one.
fn heading(line: &str, dialect: Dialect) -> Option<&str> {
    let has_word = |text: &&str| {
        let mut words = text.split(|c: char| !c.is_alphabetic());
        words.any(|word| word.chars().count() > 2 && word.contains(char::is_lowercase))
    };
    heading_text(line).filter(|text| dialect.has_numeric_rows || has_word(text))
}
