//! `expected.csv`: known answers for the files beside it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use csv::StringRecord;
use num_bigint::BigUint;

use crate::puzzles::frame::{Expected, InputError, Source};
use crate::results::{Status, unguard};

pub(super) const FILE: &str = "expected.csv";
const COLUMNS: [&str; 7] = [
    "file",
    "index",
    "status",
    "min_moves",
    "min_pushes",
    "min_cost",
    "count",
];
/// Spreadsheets save CSV with the separator of their locale.
const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];

/// One row, kept small because there may be a million.
struct Known {
    index: u32,
    solvable: Option<bool>,
    min_moves: Option<u32>,
    min_pushes: Option<u32>,
    cost_and_count: Option<Box<(Option<f64>, Option<BigUint>)>>,
}

/// The known answers of one folder.
#[derive(Default)]
pub(super) struct Answers {
    by_file: HashMap<String, Vec<Known>>,
    /// The first thing wrong with the file. Its other rows still count.
    pub(super) error: Option<InputError>,
}

impl Answers {
    /// Where the file in `folder` is, if it has one.
    pub(super) fn find(folder: &Path) -> Option<PathBuf> {
        let names = [FILE, "expected.CSV", "Expected.csv", "EXPECTED.CSV"];
        names
            .iter()
            .map(|name| folder.join(name))
            .find(|path| path.is_file())
    }

    pub(super) fn load(path: &Path) -> Self {
        match Source::open(path) {
            Ok(mut source) => Self::read(&mut source),
            Err(error) => Self {
                error: Some(InputError::new(1, error)),
                ..Self::default()
            },
        }
    }

    pub(super) fn read(source: &mut Source) -> Self {
        let mut answers = Self::default();
        if let Err(error) = answers.read_rows(source) {
            answers.error.get_or_insert(error);
        }
        for rows in answers.by_file.values_mut() {
            rows.sort_by_key(|known| known.index);
            rows.shrink_to_fit();
        }
        answers
    }

    fn read_rows(&mut self, source: &mut Source) -> Result<(), InputError> {
        let Some((separator, places)) = read_header(source)? else {
            return Ok(());
        };
        let header_line = source.line_number();
        let mut reader = csv_reader(separator, source.bytes());
        let mut record = StringRecord::new();
        for line in header_line + 1.. {
            match reader.read_record(&mut record) {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => return Err(InputError::new(line, error)),
            }
            let cells =
                places.map(|place| place.and_then(|at| record.get(at)).unwrap_or("").trim());
            if let Err(cause) = self.add(cells) {
                self.error.get_or_insert(InputError::new(line, cause));
            }
        }
        Ok(())
    }

    fn add(&mut self, cells: [&str; COLUMNS.len()]) -> Result<(), String> {
        if cells.iter().all(|cell| cell.is_empty()) {
            return Ok(());
        }
        let [file, index, status, moves, pushes, cost, count] = cells;
        let cost = value("min_cost", cost, |text| {
            text.parse().ok().filter(|cost: &f64| cost.is_finite())
        })?;
        let count = value("count", count, whole)?;
        let status = value("status", status, |text| {
            Status::ALL
                .into_iter()
                .find(|status| status.name().eq_ignore_ascii_case(text))
        })?;
        let known = Known {
            index: value("index", index, whole)?
                .filter(|&index| index > 0)
                .ok_or("`index` counts from 1")?,
            solvable: match status {
                Some(Status::Solved) => Some(true),
                Some(Status::Unsolvable) => Some(false),
                _ => None,
            },
            min_moves: value("min_moves", moves, whole)?,
            min_pushes: value("min_pushes", pushes, whole)?,
            cost_and_count: (cost.is_some() || count.is_some()).then(|| Box::new((cost, count))),
        };
        self.by_file
            .entry(unguard(file).to_owned())
            .or_default()
            .push(known);
        Ok(())
    }

    /// Adds what is known of an instance to what its own file says.
    pub(super) fn complete(&self, file: &str, index: u64, expected: &mut Option<Box<Expected>>) {
        let rows = self.by_file.get(file).map_or(&[][..], Vec::as_slice);
        let first = rows.partition_point(|known| u64::from(known.index) < index);
        for known in rows[first..]
            .iter()
            .take_while(|known| u64::from(known.index) == index)
        {
            let expected = expected.get_or_insert_default();
            expected.solvable = known.solvable.or(expected.solvable);
            expected.min_moves = known.min_moves.map(u64::from).or(expected.min_moves);
            expected.min_pushes = known.min_pushes.map(u64::from).or(expected.min_pushes);
            if let Some((cost, count)) = known.cost_and_count.as_deref() {
                expected.min_cost = cost.or(expected.min_cost);
                expected.count = count.clone().or(expected.count.take());
            }
        }
    }
}

fn csv_reader<R: std::io::Read>(separator: u8, input: R) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(input)
}

type Places = [Option<usize>; COLUMNS.len()];

/// The separator, and where each of [`COLUMNS`] stands; `None` for an empty file. A title may stand
/// above the header.
fn read_header(source: &mut Source) -> Result<Option<(u8, Places)>, InputError> {
    let mut is_empty = true;
    while source.advance()? {
        is_empty &= source.line().is_empty();
        for separator in SEPARATORS {
            let names = csv_reader(separator, source.line().as_bytes())
                .into_records()
                .next();
            let names = names.and_then(Result::ok).unwrap_or_default();
            let places = COLUMNS.map(|column| {
                names.iter().position(|name| {
                    name.trim()
                        .replace([' ', '-'], "_")
                        .eq_ignore_ascii_case(column)
                })
            });
            if let [Some(_), Some(_), answers @ ..] = places
                && answers.iter().any(Option::is_some)
            {
                return Ok(Some((separator, places)));
            }
        }
    }
    let cause = format!(
        "no header names the columns file, index and one of {}",
        COLUMNS[2..].join(", ")
    );
    if is_empty {
        Ok(None)
    } else {
        Err(InputError::new(1, cause))
    }
}

fn value<T>(
    column: &str,
    text: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, String> {
    match parse(text) {
        None if !text.is_empty() => Err(format!("`{text:.40}` is no value for `{column}`")),
        value => Ok(value),
    }
}

/// Data frames save a column that has gaps as `12.0`.
fn whole<T: FromStr>(text: &str) -> Option<T> {
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}
