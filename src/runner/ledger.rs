//! The account of a folder's rows that decides the exit status and fills the summary.

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::check::condemn;
use super::crosscheck::CrossCheck;
use crate::report::Totals;
use crate::results::{self, Plan, RUNS_FILE, Row, RowEncoder, Status, Verdict};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub(crate) rows: u64,
    pub(crate) solved: u64,
    pub(crate) invalid: u64,
    /// Wrong answers and crashes.
    pub(crate) failed: u64,
}

impl Tally {
    pub(crate) fn add(&mut self, status: Status, verdict: Option<Verdict>) {
        let failed = status == Status::Crashed || verdict == Some(Verdict::Wrong);
        self.rows += 1;
        self.solved += u64::from(status == Status::Solved && !failed);
        self.invalid += u64::from(status == Status::Invalid);
        self.failed += u64::from(failed);
    }
}

/// Sees every row of `runs.csv` once, in the file's order.
pub(super) struct Ledger {
    pub(super) tally: Tally,
    totals: Totals,
    crosscheck: CrossCheck,
}

impl Ledger {
    pub(super) fn new(plan: &Plan) -> Self {
        Self {
            tally: Tally::default(),
            totals: Totals::new(&plan.algos),
            crosscheck: CrossCheck::new(plan),
        }
    }

    pub(super) fn add(&mut self, row: &Row) {
        self.crosscheck.add(self.tally.rows, row);
        self.tally.add(row.status, row.verdict);
        self.totals.add(row);
    }

    /// Marks in the folder `dir` the rows that others refute, which is rare enough to rewrite it for.
    pub(super) fn settle(self, dir: &Path, plan: &Plan) -> Result<(Tally, Totals)> {
        let mut refuted = self.crosscheck.finish();
        if refuted.is_empty() {
            return Ok((self.tally, self.totals));
        }
        let (mut tally, mut totals) = (Tally::default(), Totals::new(&plan.algos));
        let mut encoder = RowEncoder::default();
        results::replace_file(&dir.join(RUNS_FILE), |file| {
            file.write_all(results::header().as_bytes())?;
            for row in results::read_rows(dir)? {
                let mut row = row?;
                if let Some(why) = refuted.remove(&tally.rows) {
                    condemn(&mut row, why);
                }
                tally.add(row.status, row.verdict);
                totals.add(&row);
                file.write_all(encoder.encode(&row))?;
            }
            Ok(())
        })?;
        Ok((tally, totals))
    }
}
