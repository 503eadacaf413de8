//! Summaries, statistics, plots and the page. Rows are streamed, never held: once for the figures,
//! and once more for the text of the rows that a comparison lists.

mod comparison;
mod diff;
mod earlier;
mod folder;
mod mcnemar;
mod output;
mod overview;
mod page;
mod pair_files;
mod pairs;
mod plots;
mod ranking;
mod ratio;
mod runs;
mod seeds;
mod sentences;
mod sok;
mod study;
mod summary;
mod table;
mod tally;
mod units;

use std::path::Path;

use anyhow::Result;

use crate::family::Registry;
pub(crate) use comparison::Comparison;
pub(crate) use diff::{Diff, Noise};
pub(crate) use earlier::foreign_file;
pub(crate) use sok::{check_sok_target, export_sok};
pub(crate) use study::Totals;
pub(crate) use table::TableFormat;

pub(crate) const PAGE_FILE: &str = "report.html";

/// Sums up a run's folder, and returns the text for the terminal. `comparing` adds the files of
/// each pair of variants, the plots and the page.
pub(crate) fn conclude(
    registry: &Registry,
    dir: &Path,
    totals: Totals,
    comparing: bool,
) -> Result<String> {
    if comparing {
        drop(totals);
        let comparison = Comparison::new(&[dir.to_owned()], None)?;
        comparison.write(registry, dir)?;
        return Ok(comparison.for_terminal());
    }
    let study = totals.finish(dir)?;
    summary::write(&study, dir)?;
    let spreads = seeds::spreads(&study);
    seeds::write(&spreads, dir)?;
    Ok(overview::brief(&study) + &seeds::for_terminal(&spreads))
}
