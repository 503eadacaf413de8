//! The table of each family and variant, which the terminal and the page both show.

use comfy_table::{CellAlignment, Table, presets};

use super::study::Study;
use super::tally::Tally;
use super::units::{self, cell, clip};
use crate::results::{Status, Verdict};

/// The columns that name a line. The rest hold figures.
pub(super) const NAME_COLUMNS: usize = 2;

pub(super) struct Overview {
    pub(super) header: Vec<&'static str>,
    pub(super) lines: Vec<Vec<String>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    /// Narrow enough for a terminal.
    Brief,
    Full,
}

impl Overview {
    /// Leaves out the columns that would say nothing.
    pub(super) fn new(study: &Study, detail: Detail) -> Self {
        let mut lines = Vec::new();
        for (family, tallies) in &study.overall {
            for (&series, tally) in tallies {
                // Invalid input has one row, of no variant.
                let is_input = study.series[series].algo.is_empty();
                let variant = if is_input {
                    "(input)"
                } else {
                    study.label(series)
                };
                let mut line = vec![
                    ("family", Some(clip(family, 20))),
                    ("variant", Some(variant.to_owned())),
                ];
                line.extend(counts(tally));
                line.extend(figures(tally, study.time_limit_ms(series), detail));
                lines.push(line);
            }
        }
        let first = lines.first().map_or(&[][..], Vec::as_slice);
        let telling = |&column: &usize| lines.iter().any(|line| line[column].1.is_some());
        let columns: Vec<_> = (0..first.len()).filter(telling).collect();
        let cells = |line: &Vec<Cell>| {
            columns
                .iter()
                .map(|&at| cell(line[at].1.as_ref()))
                .collect()
        };
        Self {
            header: columns.iter().map(|&at| first[at].0).collect(),
            lines: lines.iter().map(cells).collect(),
        }
    }

    pub(super) fn for_terminal(&self) -> String {
        if self.lines.is_empty() {
            return "No run has finished.".to_owned();
        }
        let mut table = Table::new();
        table.load_style(presets::NOTHING);
        table.set_header(&self.header).add_rows(&self.lines);
        for (at, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, 2));
            if at >= NAME_COLUMNS {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.trim_fmt()
    }
}

/// A column's heading, and what a line has under it.
type Cell = (&'static str, Option<String>);

fn any(count: u64) -> Option<String> {
    (count > 0).then(|| units::count(count))
}

fn counts(tally: &Tally) -> Vec<Cell> {
    let mut cells = vec![("runs", any(tally.runs()))];
    for status in Status::ALL {
        let count = tally.with_status(status);
        let always = (status == Status::Solved).then(|| "0".to_owned());
        cells.push((status.name(), any(count).or(always)));
    }
    cells.push(("wrong", any(tally.with_verdict(Verdict::Wrong))));
    cells
}

fn figures(tally: &Tally, limit_ms: Option<f64>, detail: Detail) -> Vec<Cell> {
    let time = |ms: Option<f64>| ms.map(units::time);
    let times = [
        ("median", time(tally.quantile_ms(0.5))),
        ("p95", time(tally.quantile_ms(0.95))),
        ("total", time(tally.ms.sum())),
    ];
    if detail == Detail::Brief {
        return times.to_vec();
    }
    let mut cells = vec![
        ("unconfirmed", any(tally.with_verdict(Verdict::Unconfirmed))),
        ("optimal", any(tally.optimal)),
    ];
    cells.extend(times);
    cells.extend([
        ("PAR-2", time(tally.par2_ms(limit_ms))),
        ("answers /s", tally.throughput().map(units::figure)),
        (
            "expanded /s",
            tally.expansion_rate().and_then(|rate| any(rate as u64)),
        ),
        ("peak memory", tally.peak_bytes.map(units::bytes)),
        ("mean moves", tally.moves.mean().map(units::figure)),
        ("mean pushes", tally.pushes.mean().map(units::figure)),
        ("mean cost", tally.cost.mean().map(units::figure)),
    ]);
    cells
}
