//! `expected.csv`: known answers for the files beside it.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use num_bigint::BigUint;

use crate::family::{Expected, InputError, Source};
use crate::files::records::{DELIMITERS, Records, position};
use crate::files::unguard;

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
/// The statuses of `runs.csv` that say nothing of an instance, so that one can serve as this file.
const UNDECIDED: [&str; 7] = [
    "timeout",
    "memout",
    "node-limit",
    "gave-up",
    "invalid",
    "unsupported",
    "crashed",
];
/// Above any board's count. Reading a decimal takes time that grows as the square of its length.
const MAX_COUNT_DIGITS: usize = 100_000;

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
            .find(|path| crate::files::is_file(path))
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
            tiny_sort::stable::sort_by_key(rows, |known| known.index);
            rows.shrink_to_fit();
        }
        answers
    }

    fn read_rows(&mut self, source: &mut Source) -> Result<(), InputError> {
        let mut text = String::new();
        let read = self.read_lines(source, &mut text);
        if text.trim().is_empty() {
            return read;
        }
        let no_header = || {
            let answers = COLUMNS[2..].join(", ");
            let cause = format!("no header names the columns file, index and one of {answers}");
            InputError::new(1, cause)
        };
        let mut records =
            Records::new(Cursor::new(text), &COLUMNS[..2]).map_err(|_| no_header())?;
        let places = COLUMNS.map(|column| position(&records.header, column));
        if places[2..].iter().all(Option::is_none) {
            return Err(no_header());
        }
        while let Ok(Some(end)) = records.advance() {
            let cell = |at| str::from_utf8(records.record.get(at)?).ok();
            if let Err(cause) = self.add(places.map(|at| at.and_then(cell).unwrap_or("").trim())) {
                (self.error).get_or_insert(InputError::new(records.line(end) as usize, cause));
            }
        }
        read
    }

    /// Adds the lines of `source` to `text`. No cell of this file spans lines, so a line that leaves
    /// a quote open is left blank, and does not swallow the rows after it.
    fn read_lines(&mut self, source: &mut Source, text: &mut String) -> Result<(), InputError> {
        while source.advance()? {
            let line = source.line();
            let mut cells = line.as_bytes().split(|byte| DELIMITERS.contains(byte));
            if line.matches('"').count() % 2 == 1 && cells.any(|cell| cell.starts_with(b"\"")) {
                let cause = "a quote opens in this row and does not close in it";
                self.error.get_or_insert(source.error(cause));
            } else {
                text.push_str(line);
            }
            text.push('\n');
        }
        Ok(())
    }

    fn add(&mut self, cells: [&str; COLUMNS.len()]) -> Result<(), String> {
        if cells.iter().all(|cell| cell.is_empty()) {
            return Ok(());
        }
        let [file, index, status, moves, pushes, cost, count] = cells;
        let cost = value("min_cost", cost, |text| {
            text.replace(',', ".")
                .parse()
                .ok()
                .filter(|cost: &f64| cost.is_finite())
        })?;
        if count.len() > MAX_COUNT_DIGITS {
            return Err(format!("`count` has more than {MAX_COUNT_DIGITS} digits"));
        }
        let count = value("count", count, whole)?;
        let solvable = value("status", status, |text| {
            match text.to_ascii_lowercase().as_str() {
                "solved" => Some(Some(true)),
                "unsolvable" => Some(Some(false)),
                other => UNDECIDED.contains(&other).then_some(None),
            }
        })?;
        let known = Known {
            index: value("index", index, whole)?
                .filter(|&index| index > 0)
                .ok_or("`index` counts from 1")?,
            solvable: solvable.flatten(),
            min_moves: value("min_moves", moves, whole)?,
            min_pushes: value("min_pushes", pushes, whole)?,
            cost_and_count: (cost.is_some() || count.is_some()).then(|| Box::new((cost, count))),
        };
        self.by_file
            .entry(unguard(file).trim_start_matches("./").to_owned())
            .or_default()
            .push(known);
        Ok(())
    }

    /// The rows of `file`. A name in another letter case will do, unless a file has that one too.
    pub(super) fn of(&self, file: &Path) -> FileAnswers<'_> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let respelt = || {
            let mut listed = self.by_file.iter();
            listed.find(|(listed, _)| {
                listed.eq_ignore_ascii_case(&name) && !is_another_file(listed, file)
            })
        };
        let found = self.by_file.get_key_value(&*name).or_else(respelt);
        FileAnswers(found.map_or(&[], |(_, rows)| rows))
    }
}

/// The known answers of one file, by index.
#[derive(Default)]
pub(super) struct FileAnswers<'a>(&'a [Known]);

impl FileAnswers<'_> {
    /// Adds what is known of an instance to what its own file says.
    pub(super) fn complete(&self, index: u64, expected: &mut Option<Box<Expected>>) {
        let rows = self.0;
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

/// Whether `name` is a file beside `file` other than `file` itself, which on Windows and macOS
/// answers to its name in any letter case.
fn is_another_file(name: &str, file: &Path) -> bool {
    let other = file.with_file_name(name).canonicalize();
    other.is_ok_and(|other| file.canonicalize().ok() != Some(other))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const FILE: &str = "file,index,status,min_moves,min_cost\nb.xsb,1,,,\na.xsb,2,solved,7,1.5\n";

    fn read(bytes: impl AsRef<[u8]>) -> (Option<Box<Expected>>, Option<InputError>) {
        let (answers, mut expected) = (Answers::read(&mut Source::from_text("e", bytes)), None);
        answers.of(Path::new("a.XSB")).complete(2, &mut expected);
        (expected, answers.error)
    }

    #[test]
    fn the_file_reads_the_same_however_it_was_saved() {
        let expected = Expected {
            solvable: Some(true),
            min_moves: Some(7),
            min_cost: Some(1.5),
            ..Expected::default()
        };
        let wide = format!("\u{feff}{}", FILE.replace('\n', " \r\n"));
        for saved in [
            FILE.trim_end().into(),
            wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            FILE.replace(',', ";").replace("1.5", "1,5").into_bytes(),
            FILE.replace(',', "\t")
                .replace("file", "File")
                .replace("solved", "SOLVED")
                .into(),
            FILE.replace(",7,", ", 7.0 ,")
                .replace("a.xsb", "\"a.xsb\"")
                .into(),
            format!("Known answers\n\n{FILE},,,,\n").into(),
        ] {
            assert_eq!(read(saved), (Some(Box::new(expected.clone())), None));
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_line_and_costs_only_its_row() {
        let (expected, error) = read(
            FILE.replace("\nb.xsb,1,,", "\n\nb.xsb,1,,many")
                .replace('\n', "\r\n"),
        );
        assert_eq!(expected.unwrap().min_moves, Some(7));
        assert_eq!(
            error.unwrap().to_string(),
            "3: `many` is no value for `min_moves`"
        );
    }

    #[test]
    fn a_stray_quote_costs_only_its_row() {
        let (expected, error) = read(FILE.replace("b.xsb", "\"b.xsb"));
        assert_eq!(
            (expected.unwrap().min_moves, error.unwrap().line),
            (Some(7), 2)
        );
    }

    #[test]
    fn an_endless_count_is_refused_unread() {
        let (_, error) = read(format!("file,index,count\na.xsb,2,{}", "9".repeat(1 << 22)));
        assert_eq!(error.unwrap().cause, "`count` has more than 100000 digits");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_mangled_file_is_read_or_refused_at_one_of_its_lines(at in 0..FILE.len(), byte: u8) {
            let mut bytes = FILE.as_bytes().to_vec();
            bytes[at] = byte;
            prop_assert!(read(bytes).1.is_none_or(|error| error.line <= 4));
        }
    }
}
