//! Finding good settings for a variant.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::api::{Cancel, Error, Report, ReportOptions};
use crate::family::Registry;
use crate::report::{Measure, Totals};
use crate::runner::{Destination, RunOptions, Session, Tally, parse_duration};
use crate::search::Limit;
use crate::tune::Tuning;

/// The flags of `puzzlemill tune`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TuneOptions {
    /// The corpus, the goal, the limits of each run and the folder. Its one variant is the space to
    /// search, in which `key=1/2/4` is a choice and `key=0.5..4` a range.
    pub run: RunOptions,
    /// Wall time for the whole tuning. The default is ten minutes.
    pub budget: Duration,
    /// What is to be made small.
    pub measure: Measure,
}

impl Default for TuneOptions {
    fn default() -> Self {
        Self {
            run: RunOptions::default(),
            budget: Duration::from_secs(600),
            measure: Measure::default(),
        }
    }
}

impl TuneOptions {
    /// Sets `budget`, `measure` or an option of the run from text, as [`RunOptions::set`] does.
    ///
    /// # Errors
    ///
    /// Says what is wrong if there is no such option, or if `text` is no value for it.
    pub fn set(&mut self, flag: &str, text: &str) -> Result<(), String> {
        let named = |cause| format!("`{flag}`: {cause}");
        match flag {
            "budget" => self.budget = parse_duration(text).map_err(named)?,
            "measure" => self.measure = text.parse().map_err(named)?,
            _ => self.run.set(flag, text)?,
        }
        Ok(())
    }
}

/// What a tuning found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuned {
    /// The best setting, as `--algo` takes it.
    pub winner: String,
    /// Whether it also beats the defaults on the held-out instances, by more than chance explains.
    pub gain_is_real: bool,
    /// The results folder of that comparison, which also holds the files of the tuning.
    pub out: PathBuf,
    /// That comparison. Its `warnings` are those of the whole tuning.
    pub report: Report,
    /// The text that the command prints above the winner.
    pub summary: String,
}

impl Registry {
    /// Does what `puzzlemill tune` does, without printing.
    ///
    /// # Errors
    ///
    /// Where the command would exit with status 2, or if it is cancelled. The folder can then be
    /// resumed.
    pub fn tune(&self, options: &TuneOptions, cancel: &Cancel) -> Result<Tuned, Error> {
        let tuned = tune(self, options, false, cancel).map_err(Error::from_internal);
        tuned.map(|(tuned, _)| tuned)
    }
}

/// Also returns the counts of the comparison's rows.
pub(crate) fn tune(
    registry: &Registry,
    options: &TuneOptions,
    show_progress: bool,
    cancel: &Cancel,
) -> Result<(Tuned, Tally)> {
    let run = options.run.with_plan()?;
    let show_progress = show_progress && !run.quiet;
    let tuning = Tuning {
        registry,
        options: &run,
        budget: options.budget,
        measure: options.measure,
        show_progress,
        interrupt: &cancel.0,
    };
    let choice = tuning.choose()?;

    let destination = Destination {
        show_progress,
        ..choice.comparison.destination()
    };
    let experiment = choice.comparison.experiment(registry)?;
    let session = Session::<Totals>::run(experiment, &destination, &mut |_| (), &cancel.0)?;
    ensure!(session.manifest.finished, Limit::Interrupted);
    let mut reporting = ReportOptions::new([session.folder.path()]);
    (reporting.measure, reporting.baseline) = (options.measure, Some(choice.defaults.clone()));
    let mut report = crate::api::results::report::compare(registry, &reporting, cancel)?;
    report.warnings.extend(session.warnings);
    if let Some(first) = choice.wrong.first() {
        report.warnings.push(format!(
            "settings that were put out for a wrong answer: {}, such as {first}",
            choice.wrong.len()
        ));
    }

    let gain_is_real = report.winner() == Some(&choice.winner);
    let summary = format!(
        "Tried {} settings in {} runs on {} instances. On the held-out instances:\n\n{}\n\n{}\n\
         Results are in {}",
        choice.settings,
        choice.runs,
        choice.training_instances,
        report.summary.trim_end(),
        match gain_is_real {
            true => "The gain over the defaults is real.",
            false => "No real gain over the defaults was shown, so they may serve as well.",
        },
        session.folder.path().display()
    );
    let tuned = Tuned {
        winner: choice.winner,
        gain_is_real,
        out: session.folder.path().to_owned(),
        report,
        summary,
    };
    Ok((tuned, session.tally))
}
