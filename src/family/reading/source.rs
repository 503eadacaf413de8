//! A file as numbered lines of text. Every reader gets its input here.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::files;

/// The longest line that is read, which bounds what a file without line ends can cost.
const MAX_LINE_BYTES: usize = 16 << 20;

/// Few rows of a board are longer, so its lines are read without growing a buffer.
const SHORT_LINE_BYTES: usize = 64;

/// The byte-order mark, as UTF-8.
const MARK: &str = "\u{feff}";

/// Why some input is invalid. The runner puts the file's name in front.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}: {cause}")]
pub(crate) struct InputError {
    /// From 1.
    pub(crate) line: usize,
    pub(crate) cause: String,
}

impl InputError {
    pub(crate) fn new(line: usize, cause: impl Display) -> Self {
        Self {
            line: line.max(1),
            cause: cause.to_string(),
        }
    }
}

/// A stream of lines, so a file of any length is read in little memory.
pub(crate) struct Source {
    path: PathBuf,
    reader: Box<dyn BufRead>,
    bytes: Vec<u8>,
    text: String,
    number: usize,
    after_carriage_return: bool,
    damaged: bool,
    has_companions: bool,
    has_byte_order_mark: bool,
}

impl Source {
    /// The file may be compressed, or lie in an archive.
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        Ok(Self::new(files::unpacked_name(path), files::open(path)?))
    }

    /// `path` gives the format by its extension, and the folder in which to look for companions.
    pub(crate) fn new(path: impl Into<PathBuf>, input: impl Read + 'static) -> Self {
        // A failure to read comes again, with its line, when the first line is asked for.
        let mut input = BufReader::with_capacity(MARK.len(), input);
        let has_byte_order_mark =
            (input.fill_buf()).is_ok_and(|start| Encoding::for_bom(start).is_some());
        let decoded = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(input);
        let reader = Box::new(BufReader::with_capacity(64 << 10, decoded));
        Self {
            has_byte_order_mark,
            ..Self::of_decoded(path.into(), reader)
        }
    }

    /// The text of one record. It needs no buffer and no decoder, so a million cost little.
    pub(crate) fn of_text(path: impl Into<PathBuf>, text: String) -> Self {
        Self::of_decoded(path.into(), Box::new(Cursor::new(text))).without_companions()
    }

    fn of_decoded(path: PathBuf, reader: Box<dyn BufRead>) -> Self {
        Self {
            path,
            reader,
            bytes: Vec::with_capacity(SHORT_LINE_BYTES),
            text: String::with_capacity(SHORT_LINE_BYTES),
            number: 0,
            after_carriage_return: false,
            damaged: false,
            has_companions: true,
            has_byte_order_mark: false,
        }
    }

    /// For a stream that stands in no folder, or whose known answers are not wanted.
    pub(crate) fn without_companions(mut self) -> Self {
        self.has_companions = false;
        self
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The file beside this one with the same stem and `extension`, in lower or upper case.
    pub(crate) fn companion(&self, extension: &str) -> Option<PathBuf> {
        if !self.has_companions {
            return None;
        }
        [extension.to_owned(), extension.to_uppercase()]
            .into_iter()
            .map(|extension| self.path.with_extension(extension))
            .find(|path| files::is_file(path))
    }

    /// Moves to the next line; `false` at the end of the file.
    pub(crate) fn advance(&mut self) -> Result<bool, InputError> {
        let number = self.number + 1;
        self.bytes.clear();
        self.text.clear();
        loop {
            let chunk = self
                .reader
                .fill_buf()
                .map_err(|error| InputError::new(number, error))?;
            if chunk.is_empty() {
                if self.bytes.is_empty() {
                    return Ok(false);
                }
                break;
            }
            if std::mem::take(&mut self.after_carriage_return) && chunk[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = memchr::memchr3(b'\n', b'\r', 0, chunk).map(|at| (at, chunk[at]));
            let length = end.map_or(chunk.len(), |(at, _)| at);
            self.bytes.extend_from_slice(&chunk[..length]);
            self.reader.consume(length + usize::from(end.is_some()));
            if self.bytes.len() > MAX_LINE_BYTES {
                return Err(InputError::new(number, "the line is longer than 16 MiB"));
            }
            match end {
                Some((_, 0)) => {
                    return Err(InputError::new(
                        number,
                        "binary data (a NUL byte), not text",
                    ));
                }
                Some((_, byte)) => {
                    self.after_carriage_return = byte == b'\r';
                    break;
                }
                None => {}
            }
        }
        let (text, damaged) = encoding_rs::UTF_8.decode_without_bom_handling(&self.bytes);
        self.damaged |= damaged;
        // Files joined with `cat` keep their byte-order marks.
        self.text
            .push_str(text.trim_start_matches('\u{feff}').trim_end());
        self.number = number;
        Ok(true)
    }

    /// The lines that are left, each with a plain line end. They may be as long as one line may.
    pub(crate) fn into_text(mut self) -> Result<String, InputError> {
        let mut text = String::new();
        while self.advance()? {
            text.extend([self.line(), "\n"]);
            if text.len() > MAX_LINE_BYTES {
                return Err(self.error("the file is longer than 16 MiB"));
            }
        }
        Ok(text)
    }

    /// The current line, without its end or trailing white space.
    pub(crate) fn line(&self) -> &str {
        &self.text
    }

    /// The characters of the line, with the spaces that end it.
    pub(crate) fn width(&self) -> usize {
        let spaces = self.bytes.iter().rev().take_while(|&&byte| byte == b' ');
        self.text.chars().count() + spaces.count()
    }

    pub(crate) fn line_number(&self) -> usize {
        self.number
    }

    /// The current line without its end, but with any bytes that are not UTF-8 as they were.
    pub(crate) fn undecoded_line(&self) -> &[u8] {
        self.untrimmed_line().trim_ascii_end()
    }

    /// The same with its trailing white space.
    pub(crate) fn untrimmed_line(&self) -> &[u8] {
        let line = self.bytes.strip_prefix(MARK.as_bytes());
        line.unwrap_or(&self.bytes)
    }

    /// Up to `length` of the unread bytes, which stay unread, to tell one layout from another.
    pub(crate) fn peek(&mut self, length: usize) -> &[u8] {
        let mut rest = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        let mut start = Vec::new();
        // A failure to read comes again, with its line, when that line is asked for.
        let _ = (&mut rest).take(length as u64).read_to_end(&mut start);
        self.reader = Box::new(Cursor::new(start).chain(rest));
        self.reader.fill_buf().unwrap_or_default()
    }

    pub(crate) fn has_byte_order_mark(&self) -> bool {
        self.has_byte_order_mark
    }

    /// An error at the current line.
    pub(crate) fn error(&self, cause: impl Display) -> InputError {
        InputError::new(self.number, cause)
    }

    /// The unread bytes, for a format that declares its own encoding. A file that had a
    /// byte-order mark arrives as UTF-8.
    pub(crate) fn bytes(&mut self) -> &mut impl BufRead {
        &mut self.reader
    }

    /// Whether the current line has both bytes that are not UTF-8 and control codes, which text
    /// in another encoding does not.
    pub(crate) fn looks_binary(&self) -> bool {
        self.damaged
            && self.text.contains(char::REPLACEMENT_CHARACTER)
            && (self.text.chars()).any(|c| c.is_ascii_control() && !c.is_whitespace())
    }

    /// Whether some line was not UTF-8, which deserves one warning.
    pub(crate) fn was_damaged(&self) -> bool {
        self.damaged
    }
}

#[cfg(test)]
impl Source {
    pub(crate) fn from_text(path: &str, text: impl AsRef<[u8]>) -> Self {
        Self::new(path, Cursor::new(text.as_ref().to_vec()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: &[u8]) -> Result<Vec<String>, InputError> {
        let (mut source, mut lines) = (Source::from_text("a", bytes), Vec::new());
        while source.advance()? {
            lines.push(source.line().to_owned());
        }
        Ok(lines)
    }

    #[test]
    fn line_ends_marks_and_encodings_make_no_difference() {
        let wide: Vec<u8> = "\u{feff} é\r\n\r\nb"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for saved in [
            " é\n\nb\n".as_bytes(),
            "\u{feff} é \r\n\r\nb".as_bytes(),
            " é\r\rb\r".as_bytes(),
            &wide,
        ] {
            assert_eq!(lines(saved).unwrap(), [" é", "", "b"]);
        }
    }

    #[test]
    fn binary_data_is_refused_with_its_line() {
        assert_eq!(lines(b"a\nb\0c").unwrap_err().line, 2);
    }
}
