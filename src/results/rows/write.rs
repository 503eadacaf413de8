//! Rows as CSV. Workers encode their own rows, so that the one writer only copies bytes.

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::row::COLUMNS;
use crate::results::{RUNS_FILE, Row, TracePoint, Verdict, guard, replace_file};

/// The first line of `runs.csv`.
pub(crate) fn header() -> String {
    COLUMNS.join(",") + "\n"
}

/// Makes `rows` the whole `runs.csv` of the folder `dir`. If one is an error, nothing changes.
pub(crate) fn write_rows(dir: &Path, rows: impl Iterator<Item = Result<Row>>) -> Result<()> {
    write_rows_to(&dir.join(RUNS_FILE), rows)
}

/// As [`write_rows`], into the file `path`.
pub(crate) fn write_rows_to(path: &Path, rows: impl Iterator<Item = Result<Row>>) -> Result<()> {
    replace_file(path, |file| {
        file.write_all(header().as_bytes())?;
        let mut encoder = RowEncoder::default();
        for row in rows {
            file.write_all(encoder.encode(&row?))?;
        }
        Ok(())
    })
}

/// Turns rows into lines. A run can take a few microseconds, so this avoids `std::fmt`.
#[derive(Default)]
pub(crate) struct RowEncoder(Vec<u8>);

impl RowEncoder {
    pub(crate) fn encode(&mut self, row: &Row) -> &[u8] {
        self.0.clear();
        self.text(&row.file);
        self.whole(Some(row.index));
        for text in [
            &row.title,
            &row.family,
            &row.fingerprint,
            &row.algo,
            &row.goal,
        ] {
            self.text(text);
        }
        self.whole(Some(row.repeat.into()));
        self.whole(Some(row.threads as u64).filter(|&threads| threads > 0));
        self.word(row.status.name());
        self.word(row.verdict.map_or("", Verdict::name));
        self.flag(row.optimal);
        self.whole(row.moves);
        self.whole(row.pushes);
        self.cost(row.cost);
        self.word(row.count.as_deref().unwrap_or_default());
        self.flag(row.unique);
        for time in [row.wall_ms, row.cpu_ms, row.setup_ms] {
            self.milliseconds(time);
        }
        for number in [row.expanded, row.generated, row.peak_bytes] {
            self.whole(number);
        }
        self.text(&row.answer);
        // A detail is one line, so that tools that work line by line see whole rows.
        if row.detail.contains(['\n', '\r']) {
            self.text(&row.detail.replace(['\n', '\r'], " "));
        } else {
            self.text(&row.detail);
        }
        self.cost(row.lower_bound);
        self.text(&row.found_by);
        for number in [row.seed, row.start_moves, row.start_pushes] {
            self.whole(number);
        }
        self.end_line();
        &self.0
    }

    /// A line of another table, whose cells `add_cells` adds.
    pub(crate) fn encode_cells(&mut self, add_cells: impl FnOnce(&mut Self)) -> &[u8] {
        self.0.clear();
        add_cells(self);
        self.end_line();
        &self.0
    }

    /// The lines of `trace.csv` for `points`, which are of the run of `row`.
    pub(crate) fn encode_trace(&mut self, row: &Row, points: &[TracePoint]) -> &[u8] {
        self.0.clear();
        self.add_trace(row, points);
        &self.0
    }

    /// The line of `row` followed by those of its `points`, and where the first ends.
    pub(crate) fn encode_with_trace(&mut self, row: &Row, points: &[TracePoint]) -> (&[u8], usize) {
        let row_bytes = self.encode(row).len();
        self.add_trace(row, points);
        (&self.0, row_bytes)
    }

    fn add_trace(&mut self, row: &Row, points: &[TracePoint]) {
        for point in points {
            self.text(&row.file);
            self.whole(Some(row.index));
            self.text(&row.algo);
            self.whole(Some(row.repeat.into()));
            self.milliseconds(Some(point.ms));
            self.whole(point.expanded);
            self.cost(point.size);
            self.cost(point.lower_bound);
            self.end_line();
        }
    }

    fn end_line(&mut self) {
        self.0.pop();
        self.0.push(b'\n');
    }

    /// A cell that needs neither quotes nor a guard.
    pub(crate) fn word(&mut self, word: &str) {
        self.0.extend_from_slice(word.as_bytes());
        self.0.push(b',');
    }

    pub(crate) fn text(&mut self, text: &str) {
        let text = guard(text);
        let is_special = |byte| matches!(byte, b',' | b'"' | b'\n' | b'\r');
        // Without an early exit, the loop is vectorised.
        if text.bytes().fold(false, |any, byte| any | is_special(byte)) {
            let mut quoting = csv::WriterBuilder::new();
            let mut writer = quoting.buffer_capacity(256).from_writer(&mut self.0);
            // The empty cell after it makes the writer close the quotes and add the comma.
            let written = [&*text, ""].map(|cell| writer.write_field(cell).is_ok());
            debug_assert_eq!(written, [true; 2], "a vector takes any bytes");
        } else {
            self.word(&text);
        }
    }

    fn flag(&mut self, flag: Option<bool>) {
        self.word(flag.map_or("", |flag| if flag { "true" } else { "false" }));
    }

    pub(crate) fn whole(&mut self, number: Option<u64>) {
        let mut digits = itoa::Buffer::new();
        self.word(number.map_or("", |number| digits.format(number)));
    }

    /// A number with all its digits.
    pub(crate) fn real(&mut self, number: Option<f64>) {
        if let Some(number) = number {
            write!(self.0, "{number}").expect("a vector takes any bytes");
        }
        self.0.push(b',');
    }

    /// Eight decimals, as published grid lengths have, hide the order in which steps were added.
    fn cost(&mut self, cost: Option<f64>) {
        match cost {
            Some(cost) if cost != cost as u64 as f64 => {
                let rounded = (cost * 1e8).round() / 1e8;
                write!(self.0, "{rounded},").expect("a vector takes any bytes");
            }
            whole => self.whole(whole.map(|cost| cost as u64)),
        }
    }

    fn milliseconds(&mut self, time: Option<f64>) {
        if let Some(time) = time {
            let micros = (time * 1000.0 + 0.5) as u64;
            let digit = |place: u64| b'0' + (micros / place % 10) as u8;
            self.0
                .extend_from_slice(itoa::Buffer::new().format(micros / 1000).as_bytes());
            self.0.extend([b'.', digit(100), digit(10), digit(1)]);
        }
        self.0.push(b',');
    }
}
