//! `report`: summaries, plots and the page, from results folders.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::output;
use crate::family::Registry;
use crate::report::{self, Comparison, TableFormat};
use crate::results::RUNS_FILE;

#[derive(Args)]
pub(super) struct Arguments {
    /// Results folders; several are compared with each other
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Where to write the report [default: DIR, if there is only one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Compare each variant with this one only
    #[arg(long, value_name = "VARIANT")]
    baseline: Option<String>,
    /// Print the ranking as a table, in place of the summary
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    table: Option<TableFormat>,
    /// Also export the Sokoban collections with the solutions added, for other programs to open
    #[arg(long, value_name = "FILE")]
    sok: Option<PathBuf>,
    /// Overwrite files that puzzlemill did not make
    #[arg(long)]
    force: bool,
    /// No summary
    #[arg(short, long)]
    quiet: bool,
}

impl ValueEnum for TableFormat {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Markdown, Self::Latex]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::Markdown => "markdown",
            Self::Latex => "latex",
        }))
    }
}

impl Arguments {
    /// A results folder's summary and page must stay those of its own rows. A table needs no place
    /// for a report.
    fn out(&self) -> Result<Option<&PathBuf>> {
        let out = match (&self.folders[..], &self.out) {
            (_, Some(out)) => out,
            (_, None) if self.table.is_some() => return Ok(None),
            ([only], None) => only,
            (_, None) => bail!("a report on several folders needs --out DIR"),
        };
        let is_own = matches!(&self.folders[..], [only] if only.canonicalize().ok() == out.canonicalize().ok());
        ensure!(
            is_own || !out.join(RUNS_FILE).exists(),
            "{} holds results of its own; choose another --out",
            out.display()
        );
        if let Some(file) = report::foreign_file(out, is_own).filter(|_| !self.force) {
            bail!(
                "{} is not from a puzzlemill report; choose another --out, or add --force",
                file.display()
            );
        }
        Ok(Some(out))
    }
}

pub(super) fn execute(registry: &Registry, arguments: Arguments) -> Result<u8> {
    let out = arguments.out()?;
    if let Some(path) = arguments.sok.as_ref().filter(|_| !arguments.force) {
        report::check_sok_target(path)?;
    }
    let comparison = Comparison::new(&arguments.folders, arguments.baseline.as_deref())?;
    let mut said = comparison.for_terminal() + "\n\n";
    if let Some(out) = out {
        comparison.write(registry, out)?;
        said += &format!("Report: {}\n", out.join(report::PAGE_FILE).display());
    }
    if let Some(path) = &arguments.sok {
        let export = report::export_sok(registry, &arguments.folders, path, arguments.force)?;
        said += &format!("Solutions: {}, with {}\n", path.display(), export.written);
        if let Some(lost) = export.lost {
            output::complain("warning", lost);
        }
    }
    if let Some(format) = arguments.table {
        output::print(&comparison.table(format)?)?;
    } else if !arguments.quiet {
        output::print(&output::printable(&said))?;
    }
    Ok(0)
}
