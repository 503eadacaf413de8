//! An outside solver with its parameters set, and one run of it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::persistent::{IdleProcesses, Process, Question};
use super::solver::{Counters, Ending, Solver};
use super::watch;
use crate::family::{Family, Instance, Outcome, Request};
use crate::os::process::Resources;
use crate::runner::Limits;
use crate::search::{Budget, Limit};

/// The placeholders of every command, beside one for each parameter.
pub(super) const PLACEHOLDERS: [&str; 7] = [
    "input",
    "dir",
    "here",
    "seconds",
    "mebibytes",
    "threads",
    "seed",
];
/// The seconds that a program is told when there is no limit. Programs multiply them by a thousand,
/// which must still fit 32 bits.
const UNLIMITED: Duration = Duration::from_secs(1_000_000);

pub(crate) struct Program {
    solver: Arc<Solver>,
    /// The value of each of the solver's parameters.
    parameters: BTreeMap<String, String>,
    idle: IdleProcesses,
}

/// What one run asks of a program.
pub(crate) struct ProgramTask<'a> {
    pub(crate) family: &'a dyn Family,
    pub(crate) instance: &'a dyn Instance,
    pub(crate) request: &'a Request,
    pub(crate) limits: &'a Limits,
    pub(crate) threads: usize,
}

/// A run of an outside solver, as the operating system measured it.
#[derive(Debug)]
pub(crate) struct MeasuredRun {
    pub(crate) ending: Ending,
    /// Until the program ended or replied. Killing its children and reading its answer come after.
    pub(crate) wall: Duration,
    /// How long a persistent program took to load, if this run had to start it.
    pub(crate) setup: Option<Duration>,
    pub(crate) resources: Resources,
    pub(crate) counters: Counters,
}

impl MeasuredRun {
    fn unstarted(ending: Ending) -> Self {
        Self {
            ending,
            wall: Duration::ZERO,
            setup: None,
            resources: Resources::default(),
            counters: Counters::default(),
        }
    }
}

impl Program {
    /// `solver` with its parameters at their defaults. Fails if there is no such program, so that
    /// a run can stop before it starts.
    pub(crate) fn new(solver: &Arc<Solver>) -> Result<Self> {
        solver.find_program()?;
        Ok(Self {
            solver: solver.clone(),
            parameters: solver.parameters.clone(),
            idle: IdleProcesses::default(),
        })
    }

    /// The value of the parameter `key`, if there is one.
    pub(crate) fn parameter_mut(&mut self, key: &str) -> Option<&mut String> {
        self.parameters.get_mut(key)
    }

    pub(crate) fn parameter_keys(&self) -> impl Iterator<Item = &str> {
        self.parameters.keys().map(String::as_str)
    }

    /// What the solvers file says of it, for the plan of a results folder.
    pub(crate) fn definition(&self) -> String {
        self.solver.definition()
    }

    /// Ends the processes that a persistent program has left waiting for another instance.
    pub(crate) fn stop(&self) {
        self.idle.stop();
    }

    /// Runs the program until it answers or a limit stops it. `start` makes the run's budget, and
    /// is called when the clock is to start: after a persistent program has loaded.
    pub(crate) fn run(
        &self,
        task: &ProgramTask,
        start: impl FnOnce() -> Arc<Budget>,
    ) -> MeasuredRun {
        let Solver { name, family, .. } = &*self.solver;
        if task.family.name() != family.name() {
            let why = format!("`{name}` solves only {}", family.name());
            return MeasuredRun::unstarted(Ending::Outcome(Outcome::Unsupported(why)));
        }
        let measured = match self.solver.load_limit {
            Some(load_limit) => self.ask(task, load_limit, start),
            None => self.run_once(task, &start()),
        };
        measured
            .unwrap_or_else(|error| MeasuredRun::unstarted(Ending::Crashed(format!("{error:#}"))))
    }

    /// Starts the program for this instance alone.
    fn run_once(&self, task: &ProgramTask, budget: &Budget) -> Result<MeasuredRun> {
        let started = Instant::now();
        let (command, folder) = self.command(task)?;
        fs::write(self.input(folder.path()), task.instance.plain())
            .context("cannot write the instance")?;
        let watched = watch::run(command, budget).with_context(|| self.cannot_run())?;
        let (ending, counters) = (self.solver).interpret(&watched, folder.path(), task.instance);
        Ok(MeasuredRun {
            ending,
            wall: watched.ended - started,
            setup: None,
            resources: watched.resources,
            counters,
        })
    }

    /// Gives the instance to a loaded process of a persistent program, or else to a new one.
    fn ask(
        &self,
        task: &ProgramTask,
        load_limit: Duration,
        start: impl FnOnce() -> Arc<Budget>,
    ) -> Result<MeasuredRun> {
        let (mut process, setup) = match self.idle.take() {
            Some(process) => (process, None),
            None => {
                let started = Instant::now();
                let loaded = self.load(task, load_limit)?;
                let setup = Some(started.elapsed());
                match loaded {
                    Ok(process) => (process, setup),
                    Err(ending) => {
                        return Ok(MeasuredRun {
                            setup,
                            ..MeasuredRun::unstarted(ending)
                        });
                    }
                }
            }
        };
        let question = Question {
            instance: &task.instance.plain(),
            goal: task.request.goal.name(),
            seconds: task.limits.time.unwrap_or(UNLIMITED).as_secs_f64(),
            seed: task.request.seed,
        };
        let exchange = process.ask(&question, task.instance, start);
        if process.is_quiet() {
            self.idle.put(process);
        }
        Ok(MeasuredRun {
            ending: exchange.ending,
            wall: exchange.wall,
            setup,
            resources: exchange.resources,
            counters: (exchange.counters).or(self.solver.count(&[&exchange.stderr])),
        })
    }

    /// Starts a persistent program and waits until it is ready, or says how that ended instead.
    fn load(&self, task: &ProgramTask, limit: Duration) -> Result<Result<Process, Ending>> {
        let (command, folder) = self.command(task)?;
        let mut process = Process::spawn(command, folder).with_context(|| self.cannot_run())?;
        let budget = task.limits.budget(1).with_time_limit(limit);
        Ok(match process.await_ready(&budget) {
            Ok(()) => Ok(process),
            Err(Ending::Limit(Limit::Time)) => Err(Ending::Crashed(format!(
                "the program did not print {{\"ready\": true}} within {}; it must flush its output, \
                 and `load-limit` gives it longer",
                humantime::format_duration(limit)
            ))),
            Err(ending) => Err(ending),
        })
    }

    /// The command with its placeholders filled in, and the fresh folder in which it runs.
    fn command(&self, task: &ProgramTask) -> Result<(Command, TempDir)> {
        let folder = tempfile::tempdir().context("cannot make a working folder")?;
        let dir = std::path::absolute(folder.path())?;
        let seconds = task.limits.time.unwrap_or(UNLIMITED).as_secs_f64();
        let values: [OsString; PLACEHOLDERS.len()] = [
            self.input(&dir).into(),
            dir.clone().into(),
            self.solver.home.clone().into(),
            seconds.ceil().to_string().into(),
            (task.limits.memory >> 20).to_string().into(),
            task.threads.to_string().into(),
            task.request.seed.to_string().into(),
        ];
        let parameters = (self.parameters.iter()).map(|(key, value)| (key.as_str(), value.into()));
        let values = PLACEHOLDERS.into_iter().zip(values).chain(parameters);
        let values = Vec::from_iter(values.map(|(key, value)| (format!("{{{key}}}"), value)));
        let mut command = Command::new(self.solver.find_program()?);
        command.args(
            self.solver
                .arguments
                .iter()
                .map(|typed| fill(typed, &values)),
        );
        command.current_dir(&dir);
        Ok((command, folder))
    }

    fn input(&self, dir: &Path) -> PathBuf {
        let extension = self.solver.family.extensions()[0];
        dir.join("level").with_extension(extension)
    }

    fn cannot_run(&self) -> String {
        format!("cannot run `{}`", self.solver.program)
    }
}

/// Replaces the placeholders in one pass, so that braces in a folder's name stay as they are.
fn fill(mut typed: &str, values: &[(String, OsString)]) -> OsString {
    let mut filled = OsString::new();
    while let Some((at, key, value)) = (values.iter())
        .filter_map(|(key, value)| Some((typed.find(key)?, key, value)))
        .min()
    {
        filled.push(&typed[..at]);
        filled.push(value);
        typed = &typed[at + key.len()..];
    }
    filled.push(typed);
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filled_in_value_is_not_searched_for_placeholders() {
        let values = [("{dir}", "/{input}"), ("{input}", "a b")];
        let values = values.map(|(key, value)| (key.into(), value.into()));
        assert_eq!(fill("-o={dir}/{input}{x}", &values), "-o=/{input}/a b{x}");
    }
}
