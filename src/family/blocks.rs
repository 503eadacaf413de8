//! The layout that `.ring`, `.link`, `.jugs`, `.river` and `.tiles` files share: blank lines
//! separate instances, an instance may open with `key: value` lines, and `;` starts a comment line.

use super::{Entry, InputError, Instance, Rule, Rules, Sink, Source};

/// The most text kept for one instance; a line counts for at least [`LINE_OVERHEAD`].
const MAX_BLOCK_BYTES: usize = 16 << 20;
const LINE_OVERHEAD: usize = 64;

/// Trimmed text, and where it stands in its file.
#[derive(Debug)]
pub(crate) struct Line {
    pub(crate) number: usize,
    pub(crate) text: String,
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
#[derive(Debug, Default)]
pub(crate) struct Block {
    pub(crate) first_line: usize,
    /// Keys in lower case, with their values.
    headers: Vec<(String, Line)>,
    pub(crate) rows: Vec<Line>,
    bytes: usize,
}

impl Block {
    pub(crate) fn header(&self, key: &str) -> Option<&Line> {
        self.headers
            .iter()
            .find(|(found, _)| found == key)
            .map(|(_, value)| value)
    }

    /// The rule's value as the block states it, or else as the command line does.
    pub(crate) fn rule(&self, rule: &Rule, rules: &Rules) -> Result<&'static str, InputError> {
        match self.header(rule.key) {
            Some(value) => rule.parse(&value.text).map_err(|cause| value.error(cause)),
            None => Ok(rules.get(rule)),
        }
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
        };
        match split_header(text).filter(|_| self.rows.is_empty()) {
            Some((key, value)) => self.headers.push((key.to_ascii_lowercase(), line(value))),
            None => self.rows.push(line(text)),
        }
    }

    fn check(&self, keys: &[&str]) -> Result<(), InputError> {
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

/// Streams each block through `parse` to `sink`. `keys` are the headers allowed beside `title`.
pub(crate) fn read_blocks<I: Instance + 'static>(
    source: &mut Source,
    keys: &[&str],
    sink: &mut Sink,
    parse: impl Fn(&Block) -> Result<I, InputError>,
) -> Result<(), InputError> {
    let mut block = Block::default();
    loop {
        let more = source.advance()?;
        // Otherwise each chance blank line before the first NUL would cost a row.
        if source.looks_binary() {
            return Err(source.error("binary data, not text"));
        }
        let text = source.line().trim_start();
        if text.starts_with(';') {
            continue;
        }
        // A spreadsheet saves an empty row as its separators.
        if !text.trim_matches([',', ' ', '\t']).is_empty() {
            block.add(source.line_number(), text);
        } else if block.bytes > 0 && !(more && block.awaits_more()) {
            let block = std::mem::take(&mut block);
            let title = block.header("title").map(|line| line.text.clone());
            let instance = block.check(keys).and_then(|()| parse(&block));
            if sink(Entry::new(title.unwrap_or_default(), instance)).is_break() {
                return Ok(());
            }
        }
        if !more {
            return Ok(());
        }
    }
}
