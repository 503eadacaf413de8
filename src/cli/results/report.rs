//! `report`: summaries, plots and the page, from results folders.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use crate::api::{Cancel, CollectionFormat, ErrorKind, ReportOptions};
use crate::cli::output::{self, Output};
use crate::family::Registry;
use crate::os::Interrupt;
use crate::report::{Grouping, Measure, TableFormat};

#[derive(Args)]
pub(crate) struct Arguments {
    /// Results folders; several are compared with each other
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Where to write the report [default: DIR, if there is only one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// What the ratios, the ranking and the plots compare: wall time, processor time or expansions
    #[arg(long, ignore_case = true, default_value = "wall")]
    measure: Measure,
    /// Compare each variant with this one only
    #[arg(long, value_name = "VARIANT")]
    baseline: Option<String>,
    /// The name to show for a variant in tables and plots; may be repeated
    #[arg(long = "label", value_name = "VARIANT=NAME")]
    labels: Vec<String>,
    /// Also write limits.csv, with the counts as they stood at these shorter time limits
    #[arg(long, value_name = "1s,10s", value_delimiter = ',', value_parser = crate::runner::parse_duration)]
    at: Vec<Duration>,
    /// Print the ranking as a table, in place of the summary
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    table: Option<TableFormat>,
    /// Make that the coverage table, with a row for each of these and a column for each variant
    #[arg(long, value_name = "GROUP", ignore_case = true)]
    by: Option<Grouping>,
    /// Also export the Sokoban collections with the solutions added, for other programs to open; `-` prints them
    #[arg(long, value_name = "FILE")]
    sok: Option<PathBuf>,
    /// Export only each level's best solution in moves and its best in pushes
    #[arg(long)]
    best: bool,
    /// Overwrite files that puzzlemill did not make
    #[arg(long)]
    force: bool,
    /// No summary
    #[arg(short, long)]
    quiet: bool,
}

/// Lets clap list and read enums that have `ALL` and `name`.
macro_rules! by_name {
    ($($choice:ty),*) => {$(
        impl ValueEnum for $choice {
            fn value_variants<'a>() -> &'a [Self] {
                &Self::ALL
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(PossibleValue::new(self.name()))
            }
        }
    )*};
}
by_name!(CollectionFormat, Grouping, Measure, TableFormat);

pub(crate) fn execute(registry: &Registry, arguments: Arguments) -> Result<u8> {
    let options = ReportOptions {
        folders: arguments.folders,
        out: arguments.out,
        measure: arguments.measure,
        baseline: arguments.baseline,
        labels: arguments.labels,
        at: arguments.at,
        table: arguments.table,
        by: arguments.by,
        sok: arguments.sok,
        best: arguments.best,
        force: arguments.force,
    };
    let cancel = Cancel(Interrupt::on_signals()?);
    let report = match registry.report(&options, &cancel) {
        Err(error) if error.kind() == ErrorKind::Cancelled => {
            output::complain("interrupted", "nothing was written");
            return Ok(cancel.0.exit_status().unwrap_or(crate::cli::COULD_NOT_RUN));
        }
        report => report?,
    };
    for warning in report.warnings {
        output::complain("warning", warning);
    }
    if let Some(text) = report.table.map(String::into_bytes).or(report.sok) {
        Output::with(|output| output.write(text))?;
    } else if !arguments.quiet {
        let mut said = report.summary + "\n\n";
        said.extend(
            report
                .page
                .map(|page| format!("Report: {}\n", page.display())),
        );
        if let Some((path, levels)) = options.sok.zip(report.exported) {
            let noun = if levels == 1 { "level" } else { "levels" };
            said += &format!(
                "Solutions: {}, with {levels} {noun} solved\n",
                path.display()
            );
        }
        output::print(&output::printable(&said))?;
    }
    Ok(0)
}
