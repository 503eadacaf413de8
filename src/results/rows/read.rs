//! Streams `runs.csv`, finding its columns by name. A row is either read or named in an error,
//! except for a last one that a killed run left torn.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::StringRecord;

use super::row::COLUMNS;
use crate::files::records::{RecordEnd, Records, position};
use crate::results::{Manifest, RUNS_FILE, Row, RunSet, Status, Verdict, unguard};

/// The columns without which a file is not the `runs.csv` of a results folder.
const KEY_COLUMNS: [&str; 3] = ["file", "index", "status"];

/// The rows of the results folder `dir`.
pub(crate) fn read_rows(dir: &Path) -> Result<Rows> {
    Rows::open(&dir.join(RUNS_FILE), &KEY_COLUMNS)
}

/// What is known beforehand of a file's rows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    /// Nothing: the file is not part of a results folder that we wrote.
    Unknown,
    /// A run may still be adding rows, or may have been killed within one.
    Unfinished,
    /// The manifest says that there are this many.
    Finished(u64),
}

/// The rows of a file.
pub(crate) struct Rows {
    path: PathBuf,
    records: Records,
    /// Where each of [`COLUMNS`] stands in this file.
    places: [Option<usize>; COLUMNS.len()],
    extent: Extent,
    /// The runs of the rows so far, unless the extent is unknown.
    runs: RunSet,
    count: u64,
    /// What closed the record that was read last.
    end: RecordEnd,
}

impl Rows {
    /// Opens a file that has at least the columns `required`. The `runs.csv` of a results folder
    /// is held to the manifest beside it: no run has two rows, and a finished folder has them all.
    pub(crate) fn open(path: &Path, required: &[&str]) -> Result<Self> {
        let folder = path.parent().filter(|_| path.ends_with(RUNS_FILE));
        let manifest = folder.and_then(|dir| Manifest::load(dir).ok());
        // A manifest without variants came with another program's rows, and promises nothing.
        let extent = match manifest.filter(|manifest| !manifest.plan.algos.is_empty()) {
            None => Extent::Unknown,
            Some(manifest) if manifest.finished => Extent::Finished(manifest.rows),
            Some(_) => Extent::Unfinished,
        };
        Self::new(path, open_file(path)?, required, extent)
    }

    /// The rows of the folder `dir`, however many its manifest expects.
    pub(crate) fn so_far(dir: &Path) -> Result<Self> {
        let path = dir.join(RUNS_FILE);
        Self::new(&path, open_file(&path)?, &KEY_COLUMNS, Extent::Unfinished)
    }

    pub(crate) fn new(
        path: &Path,
        input: impl Read + 'static,
        required: &[&str],
        extent: Extent,
    ) -> Result<Self> {
        let records = Records::new(input, required)
            .map_err(|cause| anyhow!("{}:1: {cause}", path.display()))?;
        Ok(Self {
            path: path.to_owned(),
            places: COLUMNS.map(|column| position(&records.header, column)),
            records,
            extent,
            runs: RunSet::default(),
            count: 0,
            end: RecordEnd::LineEnd,
        })
    }

    /// The offset just past the header or the last row read, unless that row has no line end.
    pub(crate) fn offset(&self) -> Option<u64> {
        (self.end == RecordEnd::LineEnd).then(|| self.records.offset())
    }

    /// A column that a [`Row`] has no place for.
    pub(crate) fn unknown_column(&self) -> Option<String> {
        let mut names = self.records.header.iter().enumerate();
        let (_, name) = names.find(|(at, _)| !self.places.contains(&Some(*at)))?;
        Some(String::from_utf8_lossy(name.trim_ascii()).into_owned())
    }

    /// `cause`, with the file and the line of the last row read.
    pub(crate) fn locate(&self, cause: anyhow::Error) -> anyhow::Error {
        let line = self.records.line(self.end);
        cause.context(format!("{}:{line}", self.path.display()))
    }

    /// Reads the next row into `row`, whose strings are used again; `false` at the end.
    pub(crate) fn read_into(&mut self, row: &mut Row) -> Result<bool> {
        let found = self.read_next(row);
        found.map_err(|cause| anyhow!("{:#}", self.locate(cause)))
    }

    fn read_next(&mut self, row: &mut Row) -> Result<bool> {
        let Some(end) = self.records.advance()? else {
            return self.check_count().map(|()| false);
        };
        self.end = end;
        let (cells, width) = (self.records.record.len(), self.records.header.len());
        // A user's own file may have answers of many lines, with any number of commas.
        let is_stray_quote = self.records.has_swallowed_a_row()
            && (self.extent != Extent::Unknown || cells != width);
        let is_cut = end == RecordEnd::OpenQuote || end == RecordEnd::FileEnd && cells < width;
        if is_cut && !is_stray_quote && self.extent == Extent::Unfinished {
            return Ok(false);
        }
        ensure!(
            !is_stray_quote && end != RecordEnd::OpenQuote,
            "a quote opens in this row and does not close in it"
        );
        ensure!(
            cells == width,
            "the row has {cells} cells and the header {width}"
        );
        // An empty record costs an allocation, which is less than checking each cell's UTF-8.
        let record = std::mem::take(&mut self.records.record);
        let record = StringRecord::from_byte_record_lossy(record);
        let cell = |column: usize| Cell {
            column: COLUMNS[column],
            text: match self.places[column] {
                Some(last) if last + 1 == width => record[last].trim_end_matches('\r'),
                Some(place) => &record[place],
                None => "",
            },
            has_decimal_comma: self.records.delimiter != b',',
        };
        let filled = fill(row, std::array::from_fn(cell));
        self.records.record = record.into_byte_record();
        filled?;
        if self.extent != Extent::Unknown {
            self.runs.insert_new(row)?;
        }
        self.count += 1;
        Ok(true)
    }

    fn check_count(&self) -> Result<()> {
        match self.extent {
            Extent::Finished(rows) if rows != self.count => bail!(
                "the file ends after {} rows, but the run finished with {rows}{}",
                self.count,
                if self.count < rows {
                    "; `run --resume` does the missing runs again"
                } else {
                    ""
                }
            ),
            _ => Ok(()),
        }
    }
}

fn open_file(path: &Path) -> Result<File> {
    File::open(path).with_context(|| format!("cannot read {}", path.display()))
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
pub(crate) struct Cell<'a> {
    pub(crate) column: &'static str,
    pub(crate) text: &'a str,
    /// Whether `1,5` may stand for 1.5, as in a file that is not separated by commas.
    pub(crate) has_decimal_comma: bool,
}

impl Cell<'_> {
    pub(crate) fn copy_to(self, text: &mut String) {
        text.clear();
        text.push_str(unguard(self.text));
    }

    /// For a name, which never starts or ends with a space.
    pub(crate) fn trimmed(self) -> Self {
        Self {
            text: self.text.trim_ascii(),
            ..self
        }
    }

    fn read<T>(self, parse: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>> {
        match self.text.trim_ascii() {
            // R writes an empty cell as `NA`.
            "" | "NA" => Ok(None),
            text => match parse(text) {
                None => bail!("`{text:.40}` is no value for `{}`", self.column),
                value => Ok(value),
            },
        }
    }

    pub(crate) fn number<T: FromStr>(self) -> Result<Option<T>> {
        // pandas writes the whole numbers of a column with empty cells as `2.0`.
        self.read(|text| text.strip_suffix(".0").unwrap_or(text).parse().ok())
    }

    pub(crate) fn real(self) -> Result<Option<f64>> {
        self.read(|text| {
            let real = match text.parse() {
                Err(_) if self.has_decimal_comma => text.replace(',', ".").parse(),
                real => real,
            };
            real.ok().filter(|real: &f64| real.is_finite())
        })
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
        generated, peak_bytes, answer, detail, lower_bound, found_by, seed, start_moves,
        start_pushes,
    ] = cells;
    file.copy_to(&mut row.file);
    title.copy_to(&mut row.title);
    family.trimmed().copy_to(&mut row.family);
    fingerprint.trimmed().copy_to(&mut row.fingerprint);
    algo.trimmed().copy_to(&mut row.algo);
    goal.trimmed().copy_to(&mut row.goal);
    answer.copy_to(&mut row.answer);
    detail.copy_to(&mut row.detail);
    found_by.trimmed().copy_to(&mut row.found_by);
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
    row.lower_bound = lower_bound.real()?;
    row.seed = seed.number()?;
    row.start_moves = start_moves.number()?;
    row.start_pushes = start_pushes.number()?;
    Ok(())
}
