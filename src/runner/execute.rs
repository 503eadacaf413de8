//! One run: a variant on an instance, under limits, measured and checked.

use std::fmt::Write;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use super::external::Ending;
use super::{Contender, check};
use crate::corpus::{Item, catch_panic};
use crate::family::{Family, Instance};
use crate::os::Interrupt;
use crate::results::{Row, Status};
use crate::search::{Budget, Limit};

/// What each run is allowed.
#[derive(Clone, Debug)]
pub(crate) struct Limits {
    pub(crate) time: Option<Duration>,
    pub(crate) memory: u64,
    pub(crate) nodes: Option<u64>,
    pub(crate) threads: usize,
    pub(crate) interrupt: Interrupt,
}

impl Limits {
    /// The budget of a run that starts now.
    pub(crate) fn budget(&self, threads: usize) -> Budget {
        let mut budget = Budget::default()
            .with_memory_limit(usize::try_from(self.memory).unwrap_or(usize::MAX))
            .with_threads(threads)
            .with_interrupt(self.interrupt.flag());
        if let Some(nodes) = self.nodes {
            budget = budget.with_node_limit(nodes);
        }
        match self.time {
            Some(time) => budget.with_time_limit(time),
            None => budget,
        }
    }
}

pub(crate) struct Run<'a> {
    pub(crate) item: &'a Item,
    pub(crate) contender: &'a Contender,
    pub(crate) repeat: u32,
    pub(crate) limits: &'a Limits,
}

impl Run<'_> {
    /// Does the run and describes it. `None` if it was interrupted, which leaves nothing to record.
    pub(crate) fn execute(&self) -> Option<Row> {
        let mut row = self.identify();
        let (instance, family) = match (self.item.instance(), self.item.file.family) {
            (Ok(instance), Some(family)) => (instance, family),
            (instance, _) => {
                (row.status, row.detail) = instance.err().unwrap_or_default();
                return Some(row);
            }
        };
        let ending = catch_panic(|| self.search(family, instance, &mut row));
        match ending.unwrap_or_else(|panic| Ending::Crashed(format!("the solver {panic}"))) {
            Ending::Outcome(outcome) => {
                let (goal, expected) = (self.contender.request.goal, self.item.expected.as_deref());
                if let Err(panic) =
                    catch_panic(|| check::assess(outcome, instance, goal, expected, &mut row))
                {
                    (row.status, row.verdict, row.optimal) = (Status::Crashed, None, None);
                    row.detail = format!("the verifier {panic}");
                }
            }
            Ending::Limit(limit) => {
                row.status = match limit {
                    Limit::Time => Status::Timeout,
                    Limit::Memory => Status::Memout,
                    Limit::Nodes => Status::NodeLimit,
                    Limit::Interrupted => return None,
                };
                row.detail = limit.to_string();
            }
            // Ctrl-C at a terminal or a scheduler's SIGTERM may reach an outside solver too.
            Ending::Crashed(_) if self.limits.interrupt.is_set() => return None,
            Ending::Crashed(why) => (row.status, row.detail) = (Status::Crashed, why),
        }
        Some(row)
    }

    fn identify(&self) -> Row {
        let file = &self.item.file;
        Row {
            file: file.label.clone(),
            index: self.item.index,
            title: self.item.title.clone(),
            family: file.family.map_or("", |family| family.name()).into(),
            algo: self.contender.label.clone(),
            goal: self.contender.request.goal.name().into(),
            repeat: self.repeat,
            ..Row::default()
        }
    }

    fn search(&self, family: &dyn Family, instance: &dyn Instance, row: &mut Row) -> Ending {
        let _ = write!(row.fingerprint, "{}", instance.fingerprint());
        row.threads = self.contender.threads(family, self.limits.threads);
        if let Some(solver) = self.contender.solver() {
            let report = solver.run(family, instance, &self.limits.budget(row.threads));
            row.wall_ms = Some(milliseconds(report.wall));
            row.cpu_ms = Some(milliseconds(report.cpu));
            row.peak_bytes = Some(report.peak_bytes);
            return report.ending;
        }
        let request = &self.contender.request;
        row.setup_ms = instance.prepare(request).map(milliseconds);
        let (cpu, started) = (ThreadTime::now(), Instant::now());
        let budget = self.limits.budget(row.threads);
        let result = self.contender.solve(family, instance, &budget);
        row.wall_ms = Some(milliseconds(started.elapsed()));
        row.cpu_ms = Some(milliseconds(cpu.elapsed() + budget.team_cpu()));
        let usage = budget.usage();
        row.expanded = Some(usage.expanded);
        row.generated = Some(usage.generated);
        row.peak_bytes = Some(usage.peak_bytes as u64);
        result.map_or_else(Ending::Limit, Ending::Outcome)
    }
}

/// To the microsecond, as the row is stored, so that a summary rebuilt from the file is the same.
fn milliseconds(time: Duration) -> f64 {
    (time.as_secs_f64() * 1e6).round() / 1e3
}
