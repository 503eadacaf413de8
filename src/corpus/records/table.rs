//! CSV with a header, separated by commas, semicolons, tabs or bars.

use std::io::{self, Read};

use csv::ByteRecord;

use super::node::Node;
use super::{Place, RowSink};
use crate::family::{InputError, Source, is_fence};
use crate::files::records::{HEAD_BYTES, Header, RecordEnd, Records};

/// The longest record, which bounds what a quote that never closes can cost.
const MAX_RECORD_BYTES: u64 = 16 << 20;

pub(super) fn read(
    mut source: Source,
    column: Option<&str>,
    visit: &mut RowSink,
) -> Result<(), InputError> {
    let header = find_header(source.peek(HEAD_BYTES), column);
    let lines = Lines {
        source,
        line: Vec::new(),
        at: 0,
        room: MAX_RECORD_BYTES,
    };
    let mut records = Records::under(header, b'\n', lines).map_err(|it| InputError::new(1, it))?;
    let header = Vec::from_iter(cells(&records.header).map(|name| name.trim().to_owned()));
    loop {
        records.input_mut().room = MAX_RECORD_BYTES;
        let next_line = records.next_line() as usize;
        let advanced = records.advance();
        let Some(end) = advanced.map_err(|error| InputError::new(next_line, error))? else {
            return Ok(());
        };
        let cells = Vec::from_iter(cells(&records.record));
        // Files joined with `cat` each bring their header.
        if cells == header || matches!(&cells[..], [only] if is_fence(only)) {
            continue;
        }
        let place = Place::Line(records.line(end) as usize);
        if visit(place, row(&header, cells, end)).is_break() {
            return Ok(());
        }
    }
}

fn row(header: &[String], cells: Vec<String>, end: RecordEnd) -> Result<Node, String> {
    if end == RecordEnd::OpenQuote {
        return Err("a quote opens in this row and does not close".to_owned());
    }
    if (cells.iter().skip(header.len())).any(|extra| !extra.trim().is_empty()) {
        return Err(format!(
            "the row has {} cells and the header {}; a cell with a separator in it needs quotes",
            cells.len(),
            header.len()
        ));
    }
    let values = cells.into_iter().map(Node::Text);
    Ok(Node::Object(header.iter().cloned().zip(values).collect()))
}

fn cells(record: &ByteRecord) -> impl Iterator<Item = String> {
    (record.iter()).map(|cell| String::from_utf8_lossy(cell).into_owned())
}

/// The header is the first row that names `column`, or else the first that has several cells.
fn find_header(head: &[u8], column: Option<&str>) -> Header {
    let naming = column.and_then(|name| {
        let names = |cell: String| cell.trim().eq_ignore_ascii_case(name.trim());
        Header::find(head, |row| cells(row).any(names))
    });
    let is_wide = |row: &ByteRecord| cells(row).filter(|it| !it.trim().is_empty()).count() > 1;
    (naming.or_else(|| Header::find(head, is_wide))).unwrap_or(Header {
        delimiter: b',',
        above: 0,
    })
}

/// The lines of a source, each ended by a line feed alone, so that the CSV reader counts them as
/// every other reader does.
struct Lines {
    source: Source,
    line: Vec<u8>,
    at: usize,
    /// What the current record may still take.
    room: u64,
}

impl Read for Lines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.at == self.line.len() {
            let advanced = self.source.advance();
            if !advanced.map_err(|error| io::Error::other(error.cause))? {
                return Ok(0);
            }
            self.line.clear();
            self.line.extend(self.source.untrimmed_line());
            self.line.push(b'\n');
            self.at = 0;
            let too_long = || io::Error::other("a quote opens here and does not close in 16 MiB");
            self.room = (self.room.checked_sub(self.line.len() as u64)).ok_or_else(too_long)?;
        }
        let length = (&self.line[self.at..]).read(buffer)?;
        self.at += length;
        Ok(length)
    }
}
