//! One outside solver, and one run of it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result};
use regex_lite::Regex;

use super::answer;
use super::watch::{self, Watched};
use crate::family::{Family, Instance, Outcome};
use crate::os::process::{self, Resources};
use crate::search::{Budget, Limit};

/// What `{seconds}` and `{mebibytes}` say when there is no limit. Programs multiply these by
/// about a thousand, which must still fit 32 bits.
const UNLIMITED: u64 = 1_000_000;
/// How much of a program's last words goes into `detail`.
const QUOTED_CHARS: usize = 200;

pub(crate) struct Solver {
    pub(super) name: String,
    pub(super) family: &'static dyn Family,
    /// The folder of the solvers file.
    pub(super) home: PathBuf,
    pub(super) program: String,
    pub(super) arguments: Vec<String>,
    pub(super) answer: Option<glob::Pattern>,
    pub(super) unsolvable: Option<Regex>,
}

/// How a run of an outside solver ended. An answer is only a claim until it is verified.
#[derive(Debug, PartialEq)]
pub(crate) enum Ending {
    Outcome(Outcome),
    Limit(Limit),
    Crashed(String),
}

/// A run of an outside solver, as the operating system measured it.
#[derive(Debug)]
pub(crate) struct Report {
    pub(crate) ending: Ending,
    /// Until the program ended. Killing its children and reading its answer come after.
    pub(crate) wall: Duration,
    pub(crate) cpu: Duration,
    pub(crate) peak_bytes: u64,
}

impl Report {
    fn unstarted(ending: Ending) -> Self {
        Self {
            ending,
            wall: Duration::ZERO,
            cpu: Duration::ZERO,
            peak_bytes: 0,
        }
    }
}

impl Solver {
    /// What the solvers file says of it, for the plan of a results folder.
    pub(crate) fn definition(&self) -> String {
        let command = std::iter::once(&self.program).chain(&self.arguments);
        let answer = (self.answer.iter()).map(|name| format!(" answer={name}"));
        let claim = (self.unsolvable.iter()).map(|claim| format!(" unsolvable={claim}"));
        let options: String = answer.chain(claim).collect();
        let (family, command) = (self.family.name(), Vec::from_iter(command));
        format!("{family} {command:?}{options}")
    }

    /// Fails if there is no such program, so that a run can stop before it starts.
    pub(crate) fn check_program(&self) -> Result<()> {
        self.find_program().map(drop)
    }

    /// The program runs in a folder of its own, so its path is made absolute first.
    fn find_program(&self) -> Result<PathBuf> {
        let typed = Path::new(&self.program);
        let typed = typed
            .strip_prefix("{here}")
            .map_or(typed.into(), |rest| self.home.join(rest));
        let (folders, place) = if typed.components().count() > 1 {
            (vec![self.home.clone(), PathBuf::new()], "at that path")
        } else {
            let path = env::var_os("PATH").unwrap_or_default();
            (env::split_paths(&path).collect(), "on PATH")
        };
        let mut candidates = folders.iter().map(|folder| folder.join(&typed));
        let found = candidates.find(|path| process::is_executable(path));
        let Self { name, program, .. } = self;
        let found = found.with_context(|| {
            format!("solver `{name}`: program `{program}` not found: no executable file {place}")
        })?;
        Ok(std::path::absolute(found)?)
    }

    /// Runs the program on `instance` until it ends or `budget` stops it.
    pub(crate) fn run(
        &self,
        family: &dyn Family,
        instance: &dyn Instance,
        budget: &Budget,
    ) -> Report {
        if family.name() != self.family.name() {
            let why = format!("`{}` solves only {}", self.name, self.family.name());
            return Report::unstarted(Ending::Outcome(Outcome::Unsupported(why)));
        }
        self.try_run(instance, budget)
            .unwrap_or_else(|error| Report::unstarted(Ending::Crashed(format!("{error:#}"))))
    }

    fn try_run(&self, instance: &dyn Instance, budget: &Budget) -> Result<Report> {
        let started = Instant::now();
        let folder = tempfile::tempdir().context("cannot make a working folder")?;
        let dir = std::path::absolute(folder.path())?;
        let input = dir
            .join("level")
            .with_extension(self.family.extensions()[0]);
        fs::write(&input, instance.plain()).context("cannot write the instance")?;

        let seconds =
            (budget.time_left()).map_or(UNLIMITED, |left| left.as_secs_f64().ceil() as u64);
        let mebibytes = (budget.memory_limit()).map_or(UNLIMITED, |bytes| bytes as u64 >> 20);
        let values = [
            ("{input}", input.into()),
            ("{dir}", dir.clone().into()),
            ("{here}", self.home.clone().into()),
            ("{seconds}", seconds.to_string().into()),
            ("{mebibytes}", mebibytes.to_string().into()),
            ("{threads}", budget.threads().to_string().into()),
        ];
        let mut command = Command::new(self.find_program()?);
        command.args(self.arguments.iter().map(|typed| fill(typed, &values)));
        command.current_dir(&dir);
        let watched = watch::run(command, budget)
            .with_context(|| format!("cannot run `{}`", self.program))?;
        let Resources { cpu, peak_bytes } = watched.resources;
        Ok(Report {
            ending: self.interpret(&watched, &dir, instance),
            wall: watched.ended - started,
            cpu,
            peak_bytes,
        })
    }

    fn interpret(&self, watched: &Watched, dir: &Path, instance: &dyn Instance) -> Ending {
        let status = match watched.end {
            Ok(status) => status,
            Err(limit) => return Ending::Limit(limit),
        };
        let written = self
            .answer
            .as_ref()
            .map(|name| answer::read_newest(dir, name));
        let text = written.as_deref().unwrap_or(&watched.stdout);
        let block = answer::last_block(text, |line| self.family.is_notation(line));
        if !block.is_empty() {
            // Lines are either wrapped in the middle of a word, or hold a few steps each.
            let unwrapped = Some(block.concat()).filter(|text| instance.verify(text).is_ok());
            return Ending::Outcome(Outcome::Solved {
                answer: unwrapped.unwrap_or_else(|| block.join(" ")),
                optimal: false,
            });
        }
        let outputs = [text, &watched.stdout, &watched.stderr];
        let claim = (self.unsolvable.as_ref())
            .and_then(|pattern| outputs.iter().find_map(|output| pattern.find(output)));
        if let Some(claim) = claim {
            let why = format!("the program says: {}", quote(claim.as_str()));
            return Ending::Outcome(Outcome::Unsolvable(why));
        }
        let mut lines = watched.stdout.lines().chain(watched.stderr.lines());
        let last_words = lines.rfind(|line| !line.trim().is_empty());
        let last_words = last_words.map_or(String::new(), |line| format!(": {}", quote(line)));
        let why = format!("no answer ({status}){last_words}");
        if status.success() {
            Ending::Outcome(Outcome::GaveUp(why))
        } else {
            Ending::Crashed(why)
        }
    }
}

/// Replaces the placeholders in one pass, so that braces in a folder's name stay as they are.
fn fill(mut typed: &str, values: &[(&str, OsString)]) -> OsString {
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

fn quote(line: &str) -> String {
    let printable = line.trim().chars().filter(|c| !c.is_control());
    printable.take(QUOTED_CHARS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filled_in_value_is_not_searched_for_placeholders() {
        let values = [("{dir}", "/{input}".into()), ("{input}", "a b".into())];
        assert_eq!(fill("-o={dir}/{input}{x}", &values), "-o=/{input}/a b{x}");
    }
}
