//! SLC collections: XML with one `<L>` a row. The DTD that they name is never fetched.

use std::io::{BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::rows::Rows;
use super::{Record, RecordSink};
use crate::family::{InputError, Source};

const MAX_DEPTH: usize = 32;
/// The longest tag or stretch of text, which bounds the memory that a file can cost.
const MAX_EVENT_BYTES: u64 = 1 << 20;
/// Enough of the file to hold its XML declaration.
const DECLARATION_BYTES: u64 = 256;

/// The `<Level>` that is being read.
struct OpenLevel {
    line: usize,
    title: String,
    /// The text of the open `<L>`.
    row: Option<String>,
}

pub(super) fn read(source: &mut Source, sink: &mut RecordSink) -> Result<(), InputError> {
    let text = decoded(source.bytes()).map_err(|error| InputError::new(1, error))?;
    let mut reader = Reader::from_reader(BufReader::new(text).take(0));
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut rows, mut open) = (Vec::new(), Rows::default(), None::<OpenLevel>);
    let (mut line, mut depth) = (1, 0);
    loop {
        line += memchr::memchr_iter(b'\n', &buffer).count();
        buffer.clear();
        reader.get_mut().set_limit(MAX_EVENT_BYTES);
        let fail =
            |cause: &dyn std::fmt::Display| InputError::new(line, format_args!("bad XML: {cause}"));
        let event = reader.read_event_into(&mut buffer);
        if reader.get_ref().limit() == 0 {
            return Err(fail(&"a tag or its text is longer than 1 MiB"));
        }
        let mut add_to_row = |text: &str| {
            if let Some(OpenLevel { row: Some(row), .. }) = &mut open
                && row.len() < MAX_EVENT_BYTES as usize
            {
                row.push_str(text);
            }
        };
        match event.map_err(|error| fail(&error))? {
            Event::Text(text) => add_to_row(&text),
            Event::CData(text) => add_to_row(&text),
            Event::GeneralRef(name) => {
                let symbol = name.resolve_char_ref().ok().flatten().unwrap_or('&');
                add_to_row(symbol.encode_utf8(&mut [0; 4]));
            }
            Event::Start(_) if depth == MAX_DEPTH => return Err(fail(&"tags are nested too deep")),
            Event::Start(tag) => {
                depth += 1;
                match (&*tag.local_name().as_ref().to_ascii_lowercase(), &mut open) {
                    ("level", _) => {
                        rows.clear();
                        open = Some(OpenLevel {
                            line,
                            title: title(&tag),
                            row: None,
                        });
                    }
                    ("l", Some(level)) => level.row = Some(String::new()),
                    _ => {}
                }
            }
            Event::End(tag) => {
                depth -= 1;
                if let Some(row) = open.as_mut().and_then(|level| level.row.take()) {
                    rows.add(line, row.trim_end());
                } else if tag.local_name().as_ref().eq_ignore_ascii_case("level")
                    && let Some(OpenLevel { line, title, .. }) = open.take()
                    && sink(
                        Record {
                            title,
                            ..Record::new(rows.level(line))
                        },
                        false,
                    )
                    .is_break()
                {
                    return Ok(());
                }
            }
            Event::Eof if depth > 0 => return Err(fail(&"the file ends inside a tag")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// The file as UTF-8, from the encoding that it declares.
fn decoded(mut bytes: impl Read) -> std::io::Result<impl Read> {
    let mut start = Vec::new();
    bytes
        .by_ref()
        .take(DECLARATION_BYTES)
        .read_to_end(&mut start)?;
    let declared = match Reader::from_reader(&start[..]).read_event() {
        Ok(Event::Decl(declaration)) => declaration.encoder(),
        _ => None,
    };
    // UTF-16 has been turned into UTF-8 already.
    let encoding = declared.map_or(encoding_rs::UTF_8, encoding_rs::Encoding::output_encoding);
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding))
        .build(std::io::Cursor::new(start).chain(bytes)))
}

fn title(level: &BytesStart) -> String {
    let mut attributes = level.attributes();
    let id = attributes
        .with_checks(false)
        .map_while(Result::ok)
        .find(|found| found.key.0.eq_ignore_ascii_case("id"));
    id.map_or_else(String::new, |id| {
        let unescaped = id.normalized_value(XmlVersion::Implicit1_0);
        unescaped.unwrap_or(id.value).into_owned()
    })
}
