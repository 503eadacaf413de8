//! A run as Slurm jobs: arrays of shards, then one job that merges them and reports.
//!
//! ```text
//! OUT/slurm/    the two scripts, and each job's output
//! OUT/shards/I  the results folder of shard I
//! OUT           the merged results
//! ```

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use anyhow::{Context, Result, ensure};

/// Slurm's default `MaxArraySize` allows task numbers up to this. More shards take more arrays.
const ARRAY_TASKS: u32 = 1000;
const SHARD_SCRIPT: &str = "shard.sh";
const MERGE_SCRIPT: &str = "merge.sh";
const MERGE_LOG: &str = "merge.out";

pub(crate) struct Submission {
    /// This program, the working directory and the results folder, as absolute paths.
    pub(crate) program: String,
    pub(crate) directory: String,
    pub(crate) out: String,
    pub(crate) shards: u32,
    /// The arguments of `run`, ending with its paths.
    pub(crate) run_arguments: Vec<String>,
    pub(crate) cores_per_shard: usize,
    /// The user's, which override our defaults in both jobs.
    pub(crate) sbatch_options: Vec<String>,
}

impl Submission {
    /// Where the scripts and logs of a run into `out` are.
    pub(crate) fn folder(out: &Path) -> PathBuf {
        out.join("slurm")
    }

    fn file(&self, name: &str) -> String {
        Self::folder(self.out.as_ref())
            .join(name)
            .display()
            .to_string()
    }

    pub(crate) fn merge_log(&self) -> String {
        self.file(MERGE_LOG)
    }

    /// Each script's path and text. A task always resumes, so a requeued one loses nothing.
    fn scripts(&self) -> Result<[(String, String); 2]> {
        let [program, directory, out] =
            [&self.program, &self.directory, &self.out].map(|path| quoted([path]));
        let (program, directory, out) = (program?, directory?, out?);
        let (count, arguments) = (self.shards, quoted(&self.run_arguments)?);
        let shard = format!(
            "#!/bin/sh\n\
             cd {directory} || exit 2\n\
             shard=$(($1 + SLURM_ARRAY_TASK_ID))\n\
             exec {program} run --resume --shard \"$shard/{count}\" --out {out}/shards/\"$shard\" {arguments}\n"
        );
        let merge = format!(
            "#!/bin/sh\n\
             cd {directory} || exit 2\n\
             exec {program} merge --out {out} {out}/shards/*\n"
        );
        Ok([
            (self.file(SHARD_SCRIPT), shard),
            (self.file(MERGE_SCRIPT), merge),
        ])
    }

    /// The arguments of `sbatch`. `defaults` may be overridden, and `rest` may not.
    fn sbatch(&self, log: &str, defaults: &[String], rest: &[String]) -> Vec<String> {
        let folder = Self::folder(self.out.as_ref()).display().to_string();
        // `%` starts a pattern, and a backslash turns all patterns off and is itself escaped.
        let output = match folder.contains('\\') {
            true => format!(
                "--output={}/{}",
                folder.replace('\\', "\\\\"),
                log.replace("-%A_%a", "s")
            ),
            false => format!("--output={}/{log}", folder.replace('%', "%%")),
        };
        [
            &["--parsable".into(), output],
            defaults,
            &self.sbatch_options,
            rest,
        ]
        .concat()
    }

    fn arrays(&self) -> impl Iterator<Item = Vec<String>> {
        let cores = format!("--cpus-per-task={}", self.cores_per_shard);
        let defaults = [
            "--job-name=puzzlemill",
            "--requeue",
            "--open-mode=append",
            &cores,
        ]
        .map(String::from);
        (0..self.shards)
            .step_by(ARRAY_TASKS as usize)
            .map(move |before| {
                let tasks = format!("--array=1-{}", ARRAY_TASKS.min(self.shards - before));
                self.sbatch(
                    "shard-%A_%a.out",
                    &defaults,
                    &[tasks, self.file(SHARD_SCRIPT), before.to_string()],
                )
            })
    }

    /// It follows the shards however they end: a wrong answer or invalid input is a result, and
    /// `merge` names a shard that is unfinished.
    fn merge(&self, arrays: &[String], wait: bool) -> Vec<String> {
        let mut rest = vec![format!("--dependency=afterany:{}", arrays.join(":"))];
        rest.extend(wait.then(|| "--wait".into()));
        rest.push(self.file(MERGE_SCRIPT));
        self.sbatch(MERGE_LOG, &["--job-name=puzzlemill-merge".into()], &rest)
    }

    /// The scripts and commands, for `--dry-run`.
    pub(crate) fn describe(&self, wait: bool) -> Result<String> {
        let mut text = String::new();
        for (path, script) in self.scripts()? {
            text += &format!("# {}\n{script}\n", path.escape_debug());
        }
        let ids: Vec<_> = (1..=self.arrays().count())
            .map(|number| format!("ARRAY_{number}"))
            .collect();
        for arguments in self.arrays().chain([self.merge(&ids, wait)]) {
            text += &format!("sbatch {}\n", quoted(&arguments)?);
        }
        Ok(text)
    }

    /// Writes the scripts and submits the shards. Returns the arrays' job ids.
    pub(crate) fn submit_shards(&self) -> Result<Vec<String>> {
        let folder = Self::folder(self.out.as_ref());
        let is_new = !folder.exists();
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        for (path, script) in self.scripts()? {
            fs::write(&path, script).with_context(|| format!("cannot write {path}"))?;
        }
        let mut ids = Vec::new();
        for arguments in self.arrays() {
            let (id, _) = sbatch(&arguments).inspect_err(|_| {
                cancel(&ids);
                // So that the command can be corrected and given again.
                if is_new {
                    let _ = fs::remove_dir_all(&folder);
                    let _ = fs::remove_dir(&self.out);
                }
            })?;
            ids.push(id);
        }
        Ok(ids)
    }

    /// Returns the job's id, and under `wait` its exit status.
    pub(crate) fn submit_merge(
        &self,
        arrays: &[String],
        wait: bool,
    ) -> Result<(String, ExitStatus)> {
        sbatch(&self.merge(arrays, wait)).inspect_err(|_| cancel(arrays))
    }
}

fn sbatch(arguments: &[String]) -> Result<(String, ExitStatus)> {
    let output = (Command::new("sbatch")
        .args(arguments)
        .stderr(Stdio::inherit())
        .output())
    .context("cannot run sbatch; is Slurm installed on this machine?")?;
    // `--parsable` prints `id` or `id;cluster`.
    let printed = String::from_utf8_lossy(&output.stdout);
    let id = printed
        .lines()
        .last()
        .and_then(|line| line.split(';').next())
        .unwrap_or_default();
    ensure!(
        id.parse::<u64>().is_ok(),
        "sbatch did not accept the job ({})",
        output.status
    );
    Ok((id.to_owned(), output.status))
}

/// Takes back the part of a submission that went through.
fn cancel(ids: &[String]) {
    if !ids.is_empty() {
        let _ = Command::new("scancel").args(ids).status();
    }
}

/// `words` as a shell reads them back.
fn quoted<'a>(words: impl IntoIterator<Item = &'a String>) -> Result<String> {
    Ok(shlex::try_join(words.into_iter().map(String::as_str))?)
}
