//! An entry of the solvers file, and what it makes of its program's output.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use regex_lite::Regex;

use super::answer;
use super::watch::Watched;
use crate::family::{Family, Instance, Outcome};
use crate::os::process;
use crate::search::Limit;

pub(crate) struct Solver {
    pub(super) name: String,
    pub(super) family: &'static dyn Family,
    /// The folder of the solvers file.
    pub(super) home: PathBuf,
    pub(super) program: String,
    pub(super) arguments: Vec<String>,
    pub(super) answer: Option<glob::Pattern>,
    pub(super) unsolvable: Option<Regex>,
    /// Each parameter's default.
    pub(super) parameters: BTreeMap<String, String>,
    /// Each has one group, which matches the number.
    pub(super) expanded: Option<Regex>,
    pub(super) generated: Option<Regex>,
    /// For a persistent solver: how long it may take to become ready.
    pub(super) load_limit: Option<Duration>,
}

/// How a run ended. An answer is only a claim until it is verified.
#[derive(Debug, PartialEq)]
pub(crate) enum Ending {
    Outcome(Outcome),
    Limit(Limit),
    Crashed(String),
}

/// What a program says of its own work.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counters {
    pub(crate) expanded: Option<u64>,
    pub(crate) generated: Option<u64>,
}

impl Counters {
    /// Reads a count as programs print it: `1234567`, `1,234,567` or `1.2e6`.
    pub(super) fn read(printed: &str) -> Option<u64> {
        let digits = printed.replace([',', '_', '\'', ' '], "");
        let real = || {
            digits
                .parse()
                .ok()
                .filter(|real: &f64| (0.0..1e19).contains(real))
        };
        (digits.parse().ok()).or_else(|| real().map(|real| real.round() as u64))
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self {
            expanded: self.expanded.or(other.expanded),
            generated: self.generated.or(other.generated),
        }
    }
}

impl Solver {
    /// What the solvers file says of it, for the plan of a results folder. A key that is left out
    /// adds nothing, so the text for an entry stays the same from release to release.
    pub(super) fn definition(&self) -> String {
        let command = Vec::from_iter(std::iter::once(&self.program).chain(&self.arguments));
        let pattern = |regex: &Option<Regex>| regex.as_ref().map(Regex::to_string);
        let parameters = Some(&self.parameters).filter(|defaults| !defaults.is_empty());
        let options = [
            ("answer", self.answer.as_ref().map(ToString::to_string)),
            ("unsolvable", pattern(&self.unsolvable)),
            ("parameters", parameters.map(|it| format!("{it:?}"))),
            ("expanded", pattern(&self.expanded)),
            ("generated", pattern(&self.generated)),
            ("persistent", self.load_limit.map(|_| "true".into())),
        ];
        let options = options.map(|(key, value)| value.map(|value| format!(" {key}={value}")));
        let options: String = options.into_iter().flatten().collect();
        format!("{} {command:?}{options}", self.family.name())
    }

    /// The program runs in a folder of its own, so its path is made absolute first.
    pub(super) fn find_program(&self) -> Result<PathBuf> {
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

    /// The counters in `outputs`. The last match counts, since programs print running totals.
    pub(super) fn count(&self, outputs: &[&str]) -> Counters {
        let count = |pattern: &Option<Regex>| {
            let pattern = pattern.as_ref()?;
            let last = (outputs.iter()).find_map(|output| pattern.captures_iter(output).last())?;
            Counters::read(last.get(1)?.as_str())
        };
        Counters {
            expanded: count(&self.expanded),
            generated: count(&self.generated),
        }
    }

    /// How a program that ran in `dir` for `instance` alone has ended, and what it had counted.
    pub(super) fn interpret(
        &self,
        watched: &Watched,
        dir: &Path,
        instance: &dyn Instance,
    ) -> (Ending, Counters) {
        let written = (self.answer.as_ref()).map(|name| answer::read_newest(dir, name));
        let counted = [
            &watched.stdout,
            &watched.stderr,
            written.as_deref().unwrap_or(""),
        ];
        let text = written.as_deref().unwrap_or(&watched.stdout);
        (self.ending(watched, text, instance), self.count(&counted))
    }

    /// `text` is the output in which the answer is sought.
    fn ending(&self, watched: &Watched, text: &str, instance: &dyn Instance) -> Ending {
        let status = match watched.end {
            Ok(status) => status,
            Err(limit) => return Ending::Limit(limit),
        };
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
            let why = format!("the program says: {}", answer::quote(claim.as_str()));
            return Ending::Outcome(Outcome::Unsolvable(why));
        }
        let last_words = answer::last_words(&[&watched.stdout, &watched.stderr]);
        let why = format!("no answer ({status}){last_words}");
        if status.success() {
            Ending::Outcome(Outcome::GaveUp(why))
        } else {
            Ending::Crashed(why)
        }
    }
}
