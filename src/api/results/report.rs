//! Comparing the variants of results folders.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::api::{Cancel, Error};
use crate::family::Registry;
use crate::report::{self, Comparison, Grouping, Measure, Settings, SokExport, TableFormat};
use crate::results::RUNS_FILE;

/// The flags of `puzzlemill report`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReportOptions {
    /// Results folders. Several are compared with each other.
    pub folders: Vec<PathBuf>,
    /// Where to write the report. By default that is the folder, if there is only one and neither a
    /// table nor the text of an export is asked for.
    pub out: Option<PathBuf>,
    /// What the ratios, the ranking and the plots compare.
    pub measure: Measure,
    /// Compare each variant with this one only.
    pub baseline: Option<String>,
    /// Names to show, each as `VARIANT=NAME`.
    pub labels: Vec<String>,
    /// Also write `limits.csv`, with the counts at these shorter time limits.
    pub at: Vec<Duration>,
    /// Fill [`Report::table`] in this language.
    pub table: Option<TableFormat>,
    /// Make that table the coverage of each of these, in place of the ranking.
    pub by: Option<Grouping>,
    /// Also export the Sokoban collections, with the solutions added, to this file. `-` fills
    /// [`Report::sok`] instead.
    pub sok: Option<PathBuf>,
    /// Export only each level's best solution in moves and its best in pushes.
    pub best: bool,
    /// Overwrite files that puzzlemill did not make.
    pub force: bool,
}

impl ReportOptions {
    /// A report on these results folders.
    pub fn new(folders: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            folders: folders.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    /// Reads time limits for [`at`](Self::at) as the command does, such as `1s,10s`.
    ///
    /// # Errors
    ///
    /// If one is no time above zero.
    pub fn parse_limits(typed: &str) -> Result<Vec<Duration>, Error> {
        let limits = typed
            .split(',')
            .map(|limit| crate::runner::parse_duration(limit.trim()));
        limits.collect::<Result<_, _>>().map_err(Error::invalid)
    }

    fn prints_sok(&self) -> bool {
        self.sok.as_deref() == Some(Path::new("-"))
    }

    /// A results folder's summary and page must stay those of its own rows.
    fn destination(&self) -> Result<Option<&PathBuf>> {
        let out = match (&self.folders[..], &self.out) {
            ([], _) => bail!("a report needs a results folder"),
            (_, Some(out)) => out,
            (_, None) if self.table.is_some() || self.prints_sok() => {
                ensure!(
                    self.at.is_empty(),
                    "--at writes limits.csv, so here it needs --out DIR"
                );
                return Ok(None);
            }
            ([only], None) => only,
            (_, None) => bail!("a report on several folders needs --out DIR"),
        };
        ensure!(
            out != Path::new("-"),
            "a report is a folder and cannot be printed; type --out DIR, or --table markdown to print the ranking"
        );
        let is_own = matches!(&self.folders[..], [only] if only.canonicalize().ok() == out.canonicalize().ok());
        ensure!(
            is_own || !out.join(RUNS_FILE).exists(),
            "{} holds results of its own; choose another --out",
            out.display()
        );
        Ok(Some(out))
    }
}

/// A variant's line in a ranking.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranked {
    /// The family that the ranking covers, or `None` where one ranking covers all.
    pub family: Option<String>,
    /// From 1. Variants that no test tells apart share a rank.
    pub rank: u64,
    /// The variant as the report calls it.
    pub variant: String,
    /// The instances that it attempted.
    pub instances: u64,
    /// Those on which it gave a wrong answer.
    pub wrong: u64,
    /// Those that it solved.
    pub solved: u64,
    /// Those that it proved unsolvable.
    pub unsolvable: u64,
    /// Under a goal that asks for a minimum: those that it proved optimal or unsolvable.
    pub proved: Option<u64>,
    /// Under such a goal: the sum over instances of the best size known divided by its own.
    pub score: Option<f64>,
    /// The geometric mean of its measure over that of the baseline, or else of the first variant.
    /// That variant itself has none.
    pub ratio: Option<f64>,
}

/// What a comparison found, and where its files are.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The variants from best to worst, family by family if they serve different ones.
    pub ranking: Vec<Ranked>,
    /// Who won and by which criterion, in words.
    pub verdict: String,
    /// The text that the command prints, which ends with the verdict.
    pub summary: String,
    /// The path of `report.html`, if it was written.
    pub page: Option<PathBuf>,
    /// The table, if one was asked for.
    pub table: Option<String>,
    /// The export, if it was asked for as `-`. It keeps the encoding of the levels' files.
    pub sok: Option<Vec<u8>>,
    /// How many levels the export has a solution for, beside those that were stored with them.
    pub exported: Option<u64>,
    /// What the command would have warned of.
    pub warnings: Vec<String>,
}

impl Report {
    /// The variant that is really better than the others: alone at the top of every ranking in which
    /// it has rivals, with no other variant at the top of any such ranking.
    pub fn winner(&self) -> Option<&str> {
        let rankings = self.ranking.chunk_by(|a, b| a.family == b.family);
        let contested = rankings.filter(|ranking| ranking.len() > 1).flatten();
        let mut leaders = contested
            .filter(|it| it.rank == 1)
            .map(|it| it.variant.as_str());
        leaders
            .next()
            .filter(|&first| leaders.all(|other| other == first))
    }
}

impl Registry {
    /// Does what `puzzlemill report` does, without printing.
    ///
    /// # Errors
    ///
    /// Where the command would exit with status 2, or if it is cancelled. That leaves an earlier
    /// report as it was.
    pub fn report(&self, options: &ReportOptions, cancel: &Cancel) -> Result<Report, Error> {
        compare(self, options, cancel).map_err(Error::from_internal)
    }
}

pub(crate) fn compare(
    registry: &Registry,
    options: &ReportOptions,
    cancel: &Cancel,
) -> Result<Report> {
    ensure!(
        options.by.is_none() || options.table.is_some(),
        "--by needs --table markdown or --table latex"
    );
    ensure!(
        !options.best || options.sok.is_some(),
        "--best needs --sok FILE"
    );
    ensure!(
        options.table.is_none() || !options.prints_sok(),
        "--table and --sok - would both be printed; give --sok a file"
    );
    options
        .sok
        .as_deref()
        .map_or(Ok(()), SokExport::check_name)?;
    let out = options.destination()?;
    let settings = Settings {
        measure: options.measure,
        baseline: options.baseline.as_deref(),
        labels: &options.labels,
        limits: &options.at,
    };
    let comparison = Comparison::new(&options.folders, &settings, &cancel.0)?;
    let table = options
        .table
        .map(|format| comparison.table(format, options.by));
    let mut report = Report {
        ranking: ranking(&comparison),
        verdict: comparison.verdict(),
        summary: comparison.for_terminal(),
        page: out.map(|out| out.join(report::PAGE_FILE)),
        table: table.transpose()?,
        sok: None,
        exported: None,
        // The summary holds these, but a table is printed in its place.
        warnings: options.table.map_or(Vec::new(), |_| comparison.caveats()),
    };
    // All that can refuse comes before anything is written.
    let export =
        (options.sok.is_some()).then(|| SokExport::new(registry, &comparison.study, options.best));
    let export = export.transpose()?;
    let target = options.sok.as_ref().filter(|_| !options.prints_sok());
    if let Some((export, path)) = export.as_ref().zip(target).filter(|_| !options.force) {
        export.check_target(path)?;
    }
    if let Some(out) = out {
        comparison.write(registry, out, options.force)?;
    }
    if let Some(export) = export {
        report.exported = Some(export.levels);
        report.warnings.extend(export.warning());
        match target {
            Some(path) => export.write(path)?,
            None => report.sok = Some(export.text),
        }
    }
    Ok(report)
}

fn ranking(comparison: &Comparison) -> Vec<Ranked> {
    let seeks_minimum = comparison.tests.seeks_minimum;
    let lines = comparison.rankings.iter().flat_map(|ranking| {
        ranking.records.iter().map(move |record| Ranked {
            family: ranking.family.clone(),
            rank: record.rank,
            variant: comparison.study.label(record.series).to_owned(),
            instances: record.attempted,
            wrong: record.wrong,
            solved: record.solved,
            unsolvable: record.unsolvable,
            proved: seeks_minimum.then_some(record.proved),
            score: seeks_minimum.then_some(record.score),
            ratio: (record.pair.as_ref()).and_then(|pair| Some(pair.effort?.mean)),
        })
    });
    lines.collect()
}
