//! A whole batch, from files to a results folder.

use std::path::PathBuf;

use crate::api::{Cancel, Error};
use crate::family::Registry;
use crate::os::Interrupt;
use crate::report::{self, Totals};
use crate::results::Row;
use crate::runner::{RunOptions, Session};

/// What a results folder holds once a run has ended. The counts include rows from before a resume.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunSummary {
    /// The results folder.
    pub out: PathBuf,
    /// Whether every run has its row. If not, the batch was cancelled, and can be resumed.
    pub finished: bool,
    /// The rows of `runs.csv`.
    pub rows: u64,
    /// Those that are solved and not wrong.
    pub solved: u64,
    /// Those of invalid input.
    pub invalid: u64,
    /// Wrong answers and crashes.
    pub failed: u64,
    /// The files that held no instance.
    pub skipped_files: u64,
    /// The table that the command prints.
    pub summary: String,
    /// What the command would have warned of.
    pub warnings: Vec<String>,
}

impl Registry {
    /// Does what `puzzlemill run` does, without printing. `on_row` sees each new row on the calling
    /// thread, in the order in which runs end. Variants are held against each other only at the
    /// end, so `runs.csv` may mark a row as wrong that `on_row` saw unmarked.
    ///
    /// Being cancelled keeps the rows so far, and gives a summary that is not `finished`.
    ///
    /// # Errors
    ///
    /// Where the command would exit with status 2, or if it is cancelled while it still reads the
    /// rows of an earlier run.
    pub fn run(
        &self,
        options: &RunOptions,
        cancel: &Cancel,
        mut on_row: impl FnMut(&Row),
    ) -> Result<RunSummary, Error> {
        let mut run = || {
            let options = options.with_plan()?;
            let experiment = options.experiment(self)?;
            let session = Session::run(experiment, &options.destination(), &mut on_row, &cancel.0)?;
            RunSummary::conclude(self, session, &cancel.0)
        };
        run().map_err(Error::from_internal)
    }
}

impl RunSummary {
    /// Writes the reports of a folder that `run` or `merge` has filled, and lets the folder go.
    pub(crate) fn conclude(
        registry: &Registry,
        session: Session<Totals>,
        interrupt: &Interrupt,
    ) -> anyhow::Result<Self> {
        let (manifest, tally, out) = (session.manifest, session.tally, session.folder.path());
        // A stop must be quick, so it draws no page.
        let comparing = manifest.plan.algos.len() > 1 && manifest.finished;
        let mut warnings = session.warnings;
        Ok(Self {
            summary: report::conclude(
                registry,
                out,
                session.totals,
                comparing,
                interrupt,
                &mut warnings,
            )?,
            out: out.to_owned(),
            finished: manifest.finished,
            rows: tally.rows,
            solved: tally.solved,
            invalid: tally.invalid,
            failed: tally.failed,
            skipped_files: manifest.skipped_files,
            warnings,
        })
    }
}
