//! `trace.csv`: a line for each time that a run's best answer or its bound improved.
//!
//! A run's lines stand together and in order, and are written after its row of `runs.csv`. So a
//! row may lack its lines, as in a folder of an older release, but no line is without its row.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::read::Cell;
use crate::files::records::{RecordEnd, Records, position};
use crate::results::{Row, RowEncoder, TRACE_FILE, replace_file};

const COLUMNS: [&str; 8] = [
    "file",
    "index",
    "algo",
    "repeat",
    "ms",
    "expanded",
    "size",
    "lower_bound",
];

/// How a run stood just after an improvement.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TracePoint {
    /// On the clock of `wall_ms`.
    pub(crate) ms: f64,
    pub(crate) expanded: Option<u64>,
    /// That of the best answer so far, in the goal's measure.
    pub(crate) size: Option<f64>,
    pub(crate) lower_bound: Option<f64>,
}

/// Shows `visit` each point in the results folder `dir`, with a row that holds only the file,
/// index, variant and repeat of its run. A folder without a trace has no points.
pub(crate) fn read_trace(
    dir: &Path,
    mut visit: impl FnMut(&Row, TracePoint) -> Result<()>,
) -> Result<()> {
    let path = dir.join(TRACE_FILE);
    let file = match File::open(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        file => file.with_context(|| format!("cannot read {}", path.display()))?,
    };
    let mut records =
        Records::new(file, &COLUMNS).map_err(|cause| anyhow!("{}:1: {cause}", path.display()))?;
    let places = COLUMNS.map(|column| position(&records.header, column).unwrap_or_default());
    let mut run = Row::default();
    // A line without its end is one that a kill has torn.
    while let Some(RecordEnd::LineEnd) = records.advance()? {
        let point = read_point(&records, places, &mut run).map_err(|cause| {
            let line = records.line(RecordEnd::LineEnd);
            anyhow!("{}:{line}: {cause}", path.display())
        })?;
        visit(&run, point)?;
    }
    Ok(())
}

fn read_point(records: &Records, places: [usize; 8], run: &mut Row) -> Result<TracePoint> {
    let (found, width) = (records.record.len(), records.header.len());
    anyhow::ensure!(
        found == width,
        "the row has {found} cells and the header {width}"
    );
    let texts = places.map(|at| String::from_utf8_lossy(&records.record[at]));
    let [file, index, algo, repeat, ms, expanded, size, lower_bound] =
        std::array::from_fn(|column| Cell {
            column: COLUMNS[column],
            text: texts[column].trim_end_matches('\r'),
            has_decimal_comma: records.delimiter != b',',
        });
    file.copy_to(&mut run.file);
    algo.trimmed().copy_to(&mut run.algo);
    run.index = index.number()?.unwrap_or(1);
    run.repeat = repeat.number()?.unwrap_or(1);
    Ok(TracePoint {
        ms: ms.real()?.unwrap_or_default(),
        expanded: expanded.number()?,
        size: size.real()?,
        lower_bound: lower_bound.real()?,
    })
}

/// Makes the trace of the folder `out` from those of the folders `sources`, among which `out` may
/// be. Each comes with the test of which runs to take from it.
pub(crate) fn gather_trace<'a>(
    out: &Path,
    sources: impl IntoIterator<Item = (&'a Path, &'a dyn Fn(&Row) -> bool)>,
) -> Result<()> {
    replace_file(&out.join(TRACE_FILE), |file| {
        writeln!(file, "{}", COLUMNS.join(","))?;
        let mut encoder = RowEncoder::default();
        sources.into_iter().try_for_each(|(dir, is_taken)| {
            read_trace(dir, |run, point| match is_taken(run) {
                true => Ok(file.write_all(encoder.encode_trace(run, &[point]))?),
                false => Ok(()),
            })
        })
    })
}

/// The trace of a folder while a run adds to it.
pub(crate) struct TraceFile {
    path: PathBuf,
    file: Option<File>,
}

impl TraceFile {
    pub(crate) fn new(dir: &Path) -> Self {
        Self {
            path: dir.join(TRACE_FILE),
            file: None,
        }
    }

    /// Adds whole lines. Without any, the file is not touched.
    pub(crate) fn append(&mut self, lines: &[u8]) -> Result<()> {
        let mut write = || match &mut self.file {
            _ if lines.is_empty() => Ok(()),
            Some(file) => file.write_all(lines),
            None => {
                let file = File::options().append(true).create(true).open(&self.path)?;
                let file = self.file.insert(file);
                // A finished folder of an older release has no trace, and may still gain rows.
                if file.metadata()?.len() == 0 {
                    writeln!(file, "{}", COLUMNS.join(","))?;
                }
                file.write_all(lines)
            }
        };
        write().with_context(|| format!("cannot write {}", self.path.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_read_back_from_a_folder_that_had_no_trace() {
        let dir = tempfile::tempdir().unwrap();
        let run = Row {
            file: "=a,\"b".into(),
            index: 2,
            algo: "x".into(),
            repeat: 3,
            ..Row::default()
        };
        let point = TracePoint {
            ms: 1.5,
            size: Some(2.25),
            ..TracePoint::default()
        };
        let mut encoder = RowEncoder::default();
        TraceFile::new(dir.path())
            .append(encoder.encode_trace(&run, &[point]))
            .unwrap();
        let mut read = Vec::new();
        read_trace(dir.path(), |run, point| {
            read.push((run.clone(), point));
            Ok(())
        })
        .unwrap();
        assert_eq!(read, [(run, point)]);
    }
}
