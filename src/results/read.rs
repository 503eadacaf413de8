//! Streams `runs.csv`, finding its columns by name.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail};
use csv::{ByteRecord, StringRecord};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::row::COLUMNS;
use super::{RUNS_FILE, Row, Status, Verdict, unguard};

/// The rows of the results folder `dir`.
pub(crate) fn read_rows(dir: &Path) -> Result<Rows> {
    Rows::open(&dir.join(RUNS_FILE), &["file", "index", "status"])
}

/// The rows of a file, without a last one that a killed run left short of cells.
pub(crate) struct Rows {
    path: PathBuf,
    reader: csv::Reader<Box<dyn Read>>,
    /// Where each of [`COLUMNS`] stands in this file.
    places: [Option<usize>; COLUMNS.len()],
    width: usize,
    record: ByteRecord,
    end: u64,
}

impl Rows {
    /// Opens a file that has at least the columns `required`.
    pub(crate) fn open(path: &Path, required: &[&str]) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        Self::new(path, file, required)
    }

    pub(super) fn new(path: &Path, input: impl Read + 'static, required: &[&str]) -> Result<Self> {
        let cannot_read = || format!("cannot read {}", path.display());
        let decoded = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(input);
        let mut reader = csv::ReaderBuilder::new()
            .flexible(true)
            .buffer_capacity(64 << 10)
            .from_reader(Box::new(decoded) as Box<dyn Read>);
        let names = reader.byte_headers().with_context(cannot_read)?.clone();
        let place = |column: &str| {
            let mut names = names.iter().map(<[u8]>::trim_ascii);
            names.position(|name| name.eq_ignore_ascii_case(column.as_bytes()))
        };
        if let Some(column) = required.iter().find(|column| place(column).is_none()) {
            bail!("{}:1: there is no column `{column}`", path.display());
        }
        Ok(Self {
            path: path.to_owned(),
            places: COLUMNS.map(place),
            width: names.len(),
            record: ByteRecord::new(),
            end: reader.position().byte(),
            reader,
        })
    }

    /// The offset just past the last row read.
    pub(crate) fn end(&self) -> u64 {
        self.end
    }

    /// Reads the next row into `row`, whose strings are used again; `false` at the end.
    pub(crate) fn read_into(&mut self, row: &mut Row) -> Result<bool> {
        let line = self.reader.position().line();
        self.read_unplaced(row)
            .map_err(|cause| anyhow!("{}:{line}: {cause}", self.path.display()))
    }

    fn read_unplaced(&mut self, row: &mut Row) -> Result<bool> {
        let is_blank = |record: &ByteRecord| record.as_slice().trim_ascii().is_empty();
        loop {
            if !self.reader.read_byte_record(&mut self.record)? {
                return Ok(false);
            }
            if !is_blank(&self.record) {
                break;
            }
        }
        let cells = self.record.len();
        if cells < self.width && !self.reader.read_byte_record(&mut self.record)? {
            return Ok(false);
        }
        if cells != self.width {
            bail!("the row has {cells} cells and the header {}", self.width);
        }
        self.end = self.reader.position().byte();
        // An empty record costs an allocation, which is less than checking each cell's UTF-8.
        let record = StringRecord::from_byte_record_lossy(std::mem::take(&mut self.record));
        let cell = |column: usize| Cell {
            column: COLUMNS[column],
            text: self.places[column].map_or("", |place| &record[place]),
        };
        let filled = fill(row, std::array::from_fn(cell));
        self.record = record.into_byte_record();
        filled.map(|()| true)
    }
}

impl Iterator for Rows {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        let mut row = Row::default();
        let found = self.read_into(&mut row);
        found.map(|found| found.then_some(row)).transpose()
    }
}

#[derive(Clone, Copy)]
struct Cell<'a> {
    column: &'static str,
    text: &'a str,
}

impl Cell<'_> {
    fn copy_to(self, text: &mut String) {
        text.clear();
        text.push_str(unguard(self.text));
    }

    fn read<T>(self, parse: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>> {
        match self.text.trim_ascii() {
            "" => Ok(None),
            text => match parse(text) {
                None => bail!("`{text:.40}` is no value for `{}`", self.column),
                value => Ok(value),
            },
        }
    }

    fn number<T: FromStr>(self) -> Result<Option<T>> {
        self.read(|text| text.parse().ok())
    }

    fn real(self) -> Result<Option<f64>> {
        self.read(|text| text.parse().ok().filter(|real: &f64| real.is_finite()))
    }

    fn one_of<T: Copy>(self, all: &[T], name: fn(T) -> &'static str) -> Result<Option<T>> {
        self.read(|text| {
            all.iter()
                .copied()
                .find(|&one| name(one).eq_ignore_ascii_case(text))
        })
    }

    fn flag(self) -> Result<Option<bool>> {
        self.one_of(&[false, true], |flag| if flag { "true" } else { "false" })
    }
}

fn fill(row: &mut Row, cells: [Cell; COLUMNS.len()]) -> Result<()> {
    #[rustfmt::skip]
    let [
        file, index, title, family, fingerprint, algo, goal, repeat, threads, status, verdict,
        optimal, moves, pushes, cost, count, unique, wall_ms, cpu_ms, setup_ms, expanded,
        generated, peak_bytes, answer, detail,
    ] = cells;
    file.copy_to(&mut row.file);
    title.copy_to(&mut row.title);
    family.copy_to(&mut row.family);
    fingerprint.copy_to(&mut row.fingerprint);
    algo.copy_to(&mut row.algo);
    goal.copy_to(&mut row.goal);
    answer.copy_to(&mut row.answer);
    detail.copy_to(&mut row.detail);
    row.index = index.number()?.unwrap_or(1);
    row.repeat = repeat.number()?.unwrap_or(1);
    row.threads = threads.number()?.unwrap_or(0);
    row.status = status
        .one_of(&Status::ALL, Status::name)?
        .unwrap_or_default();
    row.verdict = verdict.one_of(&Verdict::ALL, Verdict::name)?;
    row.optimal = optimal.flag()?;
    row.moves = moves.number()?;
    row.pushes = pushes.number()?;
    row.cost = cost.real()?;
    row.count = count.read(|text| Some(text.to_owned()))?;
    row.unique = unique.flag()?;
    row.wall_ms = wall_ms.real()?;
    row.cpu_ms = cpu_ms.real()?;
    row.setup_ms = setup_ms.real()?;
    row.expanded = expanded.number()?;
    row.generated = generated.number()?;
    row.peak_bytes = peak_bytes.number()?;
    Ok(())
}
