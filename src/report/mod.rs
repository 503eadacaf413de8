//! Summaries, statistics, plots and the page. Rows are streamed, never held: once for the figures,
//! and once more for the text of the rows that a comparison lists.

mod diff;
mod folder;
mod output;
mod overview;
mod page;
mod pair_files;
mod pairs;
mod plots;
mod ratio;
mod runs;
mod sok;
mod study;
mod summary;
mod tally;
mod units;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::family::Registry;
pub(crate) use diff::{Diff, Noise};
use overview::{Detail, Overview};
use pair_files::Lists;
use runs::RunsBuilder;
pub(crate) use sok::export_sok;
use study::Study;
pub(crate) use study::Totals;

pub(crate) const PAGE_FILE: &str = "report.html";
/// Every pair of six variants. The terminal leaves further pairs to `pairs.csv`.
const SPOKEN_PAIRS: usize = 15;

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
        return rebuild(registry, &[dir.to_owned()], dir);
    }
    let study = totals.finish(dir)?;
    summary::write(&study, dir)?;
    Ok(Overview::new(&study, Detail::Brief).for_terminal())
}

/// Writes every report on `folders` into `out`, and returns the text for the terminal.
pub(crate) fn rebuild(registry: &Registry, folders: &[PathBuf], out: &Path) -> Result<String> {
    let mut runs = RunsBuilder::default();
    let study = Study::load(folders, |number, series, row| runs.add(number, series, row))?;
    let runs = runs.finish();
    summary::write(&study, out)?;

    let pairs = pairs::compare(&study, &runs);
    if !pairs.is_empty() {
        pair_files::write_ratios(&study, &pairs, out)?;
    }
    let plots = plots::draw(&study, &runs, &pairs)?;
    plots.save(out)?;

    let mut lists = Lists::new(&study, &runs, &pairs, out)?;
    let mut selection = page::Selection::new(&study, &runs);
    study.reread(|number, folder, row| {
        selection.offer(number, folder, row);
        lists.offer(number, row)
    })?;
    lists.finish()?;
    let page = page::render(registry, &study, &pairs, &plots, selection);
    output::write_file(&out.join(PAGE_FILE), page)?;

    let mut lines = vec![Overview::new(&study, Detail::Brief).for_terminal()];
    lines.extend(pairs.first().map(|_| String::new()));
    lines.extend((pairs.iter().take(SPOKEN_PAIRS)).map(|pair| pair.sentence(&study)));
    if pairs.len() > SPOKEN_PAIRS {
        lines.push(format!("All {} pairs are in pairs.csv.", pairs.len()));
    }
    Ok(lines.join("\n"))
}
