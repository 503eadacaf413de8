//! `run.toml`: what is needed to do a run again.

pub(super) mod indices;
pub(super) mod inputs;
pub(super) mod plan;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files::paths::{
    abbreviated, label, located_from, path_of, resolved, stored_from, without_home,
};
use crate::os::{Machine, invocation};
use crate::results::{Inputs, MANIFEST_FILE, Plan, Shard, replace_file, solver_digest};

/// Raised when an older release could misread a folder.
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Manifest {
    pub(crate) format_version: u32,
    pub(crate) version: String,
    pub(crate) commit: String,
    /// The command line, without the program's name. Empty for a run through the library.
    pub(crate) arguments: Vec<String>,
    /// The working directory, from which relative paths in the rows lead. It is absolute here, and
    /// the file holds the way to it from the results folder.
    pub(crate) directory: String,
    /// RFC 3339, in UTC.
    pub(crate) started: String,
    /// Whether every run of the plan, or of its shard, has its row.
    pub(crate) finished: bool,
    /// The rows that a finished folder holds.
    pub(crate) rows: u64,
    /// Wall time, summed over resumes and merged shards. A killed process adds nothing.
    pub(crate) elapsed_seconds: f64,
    /// Files in the corpus's folders that hold no instance.
    pub(crate) skipped_files: u64,
    /// The names of the first of those.
    pub(crate) skipped: Vec<String>,
    pub(crate) shard: Option<Shard>,
    pub(crate) machine: Machine,
    pub(crate) settings: Settings,
    /// Release 0.1.0 did not store these; see [`Manifest::inputs`].
    pub(crate) inputs: Option<Inputs>,
    pub(crate) plan: Plan,
}

/// What the runs were given, defaults included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// How many runs shared the machine.
    pub(crate) jobs: usize,
    pub(crate) threads: usize,
    pub(crate) memory_limit_bytes: u64,
}

/// Files that stay out of a folder, because the release that began it did not read them.
#[derive(Default)]
pub(crate) struct LeftOut(pub(crate) BTreeSet<String>);

impl LeftOut {
    pub(crate) fn warning(&self) -> Option<String> {
        let (count, first) = (self.0.len(), self.0.first()?);
        Some(format!(
            "files that an earlier release did not read stay out: {count}, such as {first}"
        ))
    }
}

impl Manifest {
    /// The manifest of a run that this process starts now.
    pub(crate) fn new(plan: Plan, shard: Option<Shard>, inputs: Inputs) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            version: env!("CARGO_PKG_VERSION").into(),
            commit: env!("PUZZLEMILL_COMMIT").into(),
            arguments: invocation::arguments(),
            directory: label(&resolved(Path::new("."))),
            started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            shard,
            machine: Machine::this(),
            inputs: Some(inputs),
            plan,
            ..Self::default()
        }
    }

    /// Reads the manifest of the results folder `dir`.
    pub(crate) fn load(dir: &Path) -> Result<Self> {
        let path = dir.join(MANIFEST_FILE);
        let bytes = std::fs::read(&path).with_context(|| cannot_read(&path))?;
        Self::parse(&encoding_rs::UTF_8.decode(&bytes).0, &path)
    }

    /// Reads `text`, which is that of the file `path`.
    pub(crate) fn parse(text: &str, path: &Path) -> Result<Self> {
        let mut manifest: Self = toml::from_str(text).with_context(|| cannot_read(path))?;
        ensure!(
            manifest.format_version == FORMAT_VERSION,
            "{} has format version {}, and this release reads version {FORMAT_VERSION}",
            path.display(),
            manifest.format_version
        );
        let directory = located_from(path.parent().unwrap_or(path), &manifest.directory);
        manifest.directory = label(&resolved(&directory));
        for definition in manifest.plan.solvers.values_mut() {
            *definition = solver_digest(definition);
        }
        Ok(manifest)
    }

    /// What the run was started from.
    pub(crate) fn inputs(&self) -> Inputs {
        (self.inputs.clone()).unwrap_or_else(|| Inputs::from_first_release(&self.arguments))
    }

    /// Takes the files out of the plan that the release which wrote `other` would not have found.
    pub(crate) fn drop_files_unknown_to(&mut self, other: &Self) -> LeftOut {
        let named = self.inputs().paths;
        LeftOut(BTreeSet::from_iter(
            self.plan.drop_files_unknown_to(&other.plan, &named),
        ))
    }

    /// This manifest of the folder `dir`, if `now` asks for the same.
    pub(crate) fn continued(self, now: Self, dir: &Path) -> Result<Self> {
        let mut differences = self.plan.differences(&now.plan);
        let [was, is] = [self.shard, now.shard].map(|shard| shard.unwrap_or(Shard::WHOLE));
        if was != is {
            differences.push(format!("--shard was {was} and is now {is}"));
        }
        ensure!(
            differences.is_empty(),
            "cannot resume {}, because the plan has changed: {}",
            dir.display(),
            differences.join("; ")
        );
        // The variants may be typed in another order, which numbers their runs.
        let has_moved = !path_of(&self.directory).is_dir();
        Ok(Self {
            plan: now.plan,
            directory: if has_moved {
                now.directory
            } else {
                self.directory
            },
            ..self
        })
    }

    /// How the program and the processor of `other` differ from ours, a phrase for each. Neither
    /// is part of the plan, but both move every time, and another program may answer otherwise.
    pub(crate) fn setup_changes(&self, other: &Self) -> Vec<String> {
        let program = |it: &Self| match it.commit.as_str() {
            "" => it.version.clone(),
            commit => format!("{} ({commit:.12})", it.version),
        };
        let cpu = |it: &Self| it.machine.cpu.clone();
        [
            ("the program's version", program(self), program(other)),
            ("the processor (CPU)", cpu(self), cpu(other)),
        ]
        .into_iter()
        .filter(|(_, was, is)| was != is)
        .map(|(what, was, is)| format!("{what} was {was} and is now {is}"))
        .collect()
    }

    /// The command line, with `.` for the working directory and `~` for the home folder.
    pub(crate) fn public_arguments(&self) -> Vec<String> {
        let directory = path_of(&self.directory);
        let public =
            |word: &String| without_home(&abbreviated(&label(word.as_ref()), &directory, "."));
        self.arguments.iter().map(public).collect()
    }

    /// This manifest as the folder `dir` stores it, which may be published or moved.
    fn as_stored(&self, dir: &Path) -> Self {
        let (directory, mut inputs) = (path_of(&self.directory), self.inputs());
        for file in inputs.other_files().filter(|it| path_of(it).is_absolute()) {
            *file = stored_from(&directory, &path_of(file));
        }
        Self {
            arguments: self.public_arguments(),
            directory: stored_from(dir, &directory),
            inputs: Some(inputs),
            ..self.clone()
        }
    }

    pub(crate) fn save(&self, dir: &Path) -> Result<()> {
        let text = toml::to_string(&self.as_stored(dir))?;
        replace_file(&dir.join(MANIFEST_FILE), |file| {
            Ok(file.write_all(text.as_bytes())?)
        })
    }
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
