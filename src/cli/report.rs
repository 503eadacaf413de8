//! `report`: summaries, plots and the page, from results folders.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::output;
use crate::family::Registry;
use crate::report;
use crate::results::RUNS_FILE;

#[derive(Args)]
pub(super) struct Arguments {
    /// Results folders; several are compared with each other
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Where to write the report [default: DIR, if there is only one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also export the Sokoban levels with their solutions, for other programs to open
    #[arg(long, value_name = "FILE")]
    sok: Option<PathBuf>,
    /// No summary
    #[arg(short, long)]
    quiet: bool,
}

impl Arguments {
    /// A results folder's summary and page must stay those of its own rows.
    fn out(&self) -> Result<&PathBuf> {
        match (&self.folders[..], &self.out) {
            ([only], None) => Ok(only),
            ([only], Some(out)) if only.canonicalize().ok() == out.canonicalize().ok() => Ok(out),
            (_, None) => bail!("a report on several folders needs --out DIR"),
            (_, Some(out)) => {
                let shown = out.display();
                ensure!(
                    !out.join(RUNS_FILE).exists(),
                    "{shown} holds results of its own; choose another --out"
                );
                Ok(out)
            }
        }
    }
}

pub(super) fn execute(registry: &Registry, arguments: Arguments) -> Result<u8> {
    let out = arguments.out()?;
    let summary = report::rebuild(registry, &arguments.folders, out)?;
    let mut said = format!(
        "{summary}\n\nReport: {}\n",
        out.join(report::PAGE_FILE).display()
    );
    if let Some(path) = &arguments.sok {
        let export = report::export_sok(registry, &arguments.folders, path)?;
        said += &format!("Solutions: {}, with {}\n", path.display(), export.written);
        if let Some(lost) = export.lost {
            output::complain("warning", lost);
        }
    }
    if !arguments.quiet {
        output::print(&output::printable(&said))?;
    }
    Ok(0)
}
