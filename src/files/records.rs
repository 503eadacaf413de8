//! The records of a CSV file, be it ours, a spreadsheet's or a data set, each with its line and with
//! how it ends.

use std::cmp::Reverse;
use std::io::{Chain, Cursor, Read};

use anyhow::{Result, bail};
use csv::{ByteRecord, Terminator};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Spreadsheets save with a semicolon where the comma is the decimal mark.
pub(crate) const DELIMITERS: [u8; 3] = *b",;\t";
/// The start of the file in which the header is sought.
pub(crate) const HEAD_BYTES: usize = 64 << 10;
/// A title, or a spreadsheet's `sep=;`, may stand above the header in this many records.
const MAX_TITLE_RECORDS: usize = 20;
/// Follows the file's last byte, with a line end after it. The `csv` crate closes the last record
/// silently, so the place where this turns up is what tells how the file ended.
const END_MARK: &[u8] = b"\xffend\xff";

/// What closes a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RecordEnd {
    LineEnd,
    FileEnd,
    /// The file ends inside a quoted cell.
    OpenQuote,
}

/// How the cells of a file are separated, and where its header stands.
#[derive(Clone, Copy)]
pub(crate) struct Header {
    pub(crate) delimiter: u8,
    /// The records above the header that are not blank.
    pub(crate) above: usize,
}

impl Header {
    /// The first record of `head` that `is_header` accepts, under the delimiter that gives it the
    /// most cells. Beside a spreadsheet's delimiters, data sets use the bar.
    pub(crate) fn find(
        head: &[u8],
        mut is_header: impl FnMut(&ByteRecord) -> bool,
    ) -> Option<Self> {
        let found = DELIMITERS.into_iter().chain(*b"|").filter_map(|delimiter| {
            let reader = dialect(delimiter, line_end(head)).from_reader(head);
            let records = reader.into_byte_records().flatten().filter(is_filled);
            let mut records = records.take(MAX_TITLE_RECORDS + 1).enumerate();
            let (above, header) = records.find(|(_, record)| is_header(record))?;
            Some((Self { delimiter, above }, header.len()))
        });
        let best = found.min_by_key(|&(header, cells)| (header.above, Reverse(cells)));
        best.map(|(header, _)| header)
    }
}

/// Reads records of any length, and takes none for the header.
fn dialect(delimiter: u8, terminator: u8) -> csv::ReaderBuilder {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true);
    (builder.delimiter(delimiter)).terminator(Terminator::Any(terminator));
    builder
}

fn is_filled(record: &ByteRecord) -> bool {
    !record.as_slice().trim_ascii().is_empty()
}

/// The byte that ends the lines of the file that starts with `head`.
fn line_end(head: &[u8]) -> u8 {
    if head.contains(&b'\n') { b'\n' } else { b'\r' }
}

pub(crate) struct Records<R = Box<dyn Read>> {
    reader: csv::Reader<Chain<R, Cursor<Vec<u8>>>>,
    terminator: u8,
    pub(crate) delimiter: u8,
    pub(crate) header: ByteRecord,
    /// The record that was read last. After CRLF, its last cell ends with the CR.
    pub(crate) record: ByteRecord,
}

impl Records {
    /// Reads up to the header, which is the first record that has all the columns `required`.
    pub(crate) fn new(input: impl Read + 'static, required: &[&str]) -> Result<Self> {
        let mut decoded = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(input);
        let mut head = Vec::new();
        (&mut decoded)
            .take(HEAD_BYTES as u64)
            .read_to_end(&mut head)?;
        let terminator = line_end(&head);
        let missing = |header: &ByteRecord| {
            let lacks = |column: &&str| position(header, column).is_none();
            Vec::from_iter(required.iter().copied().filter(lacks))
        };
        let mut fewest_missing = required.to_vec();
        let found = Header::find(&head, |record| {
            let missing = missing(record);
            let is_header = missing.is_empty();
            if missing.len() < fewest_missing.len() {
                fewest_missing = missing;
            }
            is_header
        });
        let Some(header) = found else {
            bail!("there is no column `{}`", fewest_missing[0]);
        };
        let whole: Box<dyn Read> = Box::new(Cursor::new(head).chain(decoded));
        Self::under(header, terminator, whole)
    }
}

impl<R: Read> Records<R> {
    /// Reads up to `header`. The lines of `input` are UTF-8 and end with `terminator`.
    pub(crate) fn under(header: Header, terminator: u8, input: R) -> Result<Self> {
        let Header { delimiter, above } = header;
        let mark = Cursor::new([END_MARK, &[terminator]].concat());
        let mut builder = dialect(delimiter, terminator);
        let mut reader = (builder.buffer_capacity(64 << 10)).from_reader(input.chain(mark));
        let mut record = ByteRecord::new();
        for _ in 0..=above {
            while reader.read_byte_record(&mut record)? && !is_filled(&record) {}
        }
        Ok(Self {
            reader,
            terminator,
            delimiter,
            header: record.clone(),
            record,
        })
    }

    /// Moves to the next record that is not blank; `None` at the end.
    pub(crate) fn advance(&mut self) -> Result<Option<RecordEnd>> {
        while self.reader.read_byte_record(&mut self.record)? {
            let bytes = self.record.as_slice();
            let end = match bytes.strip_suffix(&[self.terminator]) {
                Some(rest) if rest.ends_with(END_MARK) => return Ok(Some(RecordEnd::OpenQuote)),
                _ if bytes.ends_with(END_MARK) => {
                    let last = self.record.len() - 1;
                    let cell = &self.record[last];
                    let cell = cell.strip_suffix(END_MARK).unwrap_or(cell).to_vec();
                    self.record.truncate(last);
                    self.record.push_field(&cell);
                    RecordEnd::FileEnd
                }
                _ => RecordEnd::LineEnd,
            };
            if is_filled(&self.record) {
                return Ok(Some(end));
            }
        }
        Ok(None)
    }

    pub(crate) fn input_mut(&mut self) -> &mut R {
        self.reader.get_mut().get_mut().0
    }

    /// The line after the record, if line feeds end the lines.
    pub(crate) fn next_line(&self) -> u64 {
        self.reader.position().line()
    }

    /// The line on which the record starts, which `end` closed.
    pub(crate) fn line(&self, end: RecordEnd) -> u64 {
        let after = self.reader.position();
        if self.terminator == b'\r' {
            return after.record();
        }
        let inside = memchr::memchr_iter(b'\n', self.record.as_slice()).count() as u64;
        after.line() - inside - u64::from(end != RecordEnd::OpenQuote)
    }

    /// The offset just past the record, if a line end closed it.
    pub(crate) fn offset(&self) -> u64 {
        self.reader.position().byte()
    }

    /// Whether a cell spans lines and holds a row's worth of delimiters, as after a stray quote.
    pub(crate) fn has_swallowed_a_row(&self) -> bool {
        let spans_lines = |text: &[u8]| memchr::memchr(self.terminator, text).is_some();
        let delimiters = |cell| memchr::memchr_iter(self.delimiter, cell).count();
        spans_lines(self.record.as_slice())
            && (self.record.iter())
                .any(|cell| spans_lines(cell) && delimiters(cell) + 1 >= self.header.len())
    }
}

/// Where `header` has `column`, in any letter case, and with a space or a hyphen for a `_`.
pub(crate) fn position(header: &ByteRecord, column: &str) -> Option<usize> {
    let spelt = |name| {
        String::from_utf8_lossy(name)
            .trim()
            .replace([' ', '-'], "_")
    };
    (header.iter()).position(|name| spelt(name).eq_ignore_ascii_case(column))
}
