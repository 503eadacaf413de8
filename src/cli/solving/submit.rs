//! `submit`: `run` as a Slurm job array.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgMatches, Args};

use crate::cli::flags::run_flags::SubmitFlags;
use crate::cli::output::{complain, print, printable};
use crate::family::Registry;
use crate::results::{Folder, Manifest, Shard};
use crate::runner::{Experiment, Submission, sbatch_options};

#[derive(Args)]
pub(crate) struct Arguments {
    /// How many parts to split the run into, a task each
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    shards: u32,
    /// Wait for the merged results, print their summary, and exit as `run` would
    #[arg(long)]
    wait: bool,
    /// Print the scripts and the sbatch commands, and do nothing
    #[arg(long)]
    dry_run: bool,
    /// Submit again what the shards in --out still lack
    #[arg(long)]
    resume: bool,
    /// An option for sbatch, as in --sbatch=--partition=long; or put them all after `--`
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    #[command(flatten)]
    flags: SubmitFlags,
    /// Options for sbatch
    #[arg(last = true, value_name = "SBATCH_OPTION", help_heading = "Arguments")]
    trailing: Vec<String>,
}

pub(crate) fn execute(
    registry: &Registry,
    arguments: Arguments,
    matches: &ArgMatches,
) -> Result<u8> {
    let Arguments {
        shards,
        wait,
        dry_run,
        resume,
        sbatch,
        flags,
        trailing,
    } = arguments;
    let mut options = flags.options();
    options.resume = resume;
    let options = options.with_plan()?;
    if let Some(path) = options
        .paths
        .iter()
        .find(|path| *path == "-" || path.exists() && !path.is_dir() && !path.is_file())
    {
        bail!(
            "other machines cannot read the pipe {}; save it as a file",
            path.display()
        );
    }
    let sbatch_options = sbatch_options([sbatch, trailing].concat())?;
    // Mistakes show here, and not in every task's log.
    let experiment = options.experiment(registry)?;
    ensure!(!experiment.corpus.files.is_empty(), "no instance found");
    let out = match options.out {
        Some(out) => out,
        None if dry_run => Folder::dated(),
        None => Folder::create_dated()?,
    };
    check_folder(&out, &experiment, shards, options.resume)?;
    let submission = Submission {
        program: text(crate::os::invocation::program()?)?,
        directory: text(std::env::current_dir()?)?,
        out: text(std::path::absolute(&out)?)?,
        shards,
        run_arguments: run_arguments(matches)?,
        cores_per_shard: experiment.inputs.jobs.unwrap_or(1) * experiment.most_threads(),
        sbatch_options,
    };
    if dry_run {
        return print(&submission.describe(wait)?).map(|()| 0);
    }
    let say = |text: &str| {
        if options.quiet {
            Ok(())
        } else {
            print(&printable(text))
        }
    };
    let arrays = submission.submit_shards()?;
    // The shards are queued by now, so nothing may keep their merge from following.
    let jobs = Vec::from_iter(arrays.iter().map(ToString::to_string)).join(", ");
    let _ = say(&format!("Submitted {shards} shards as job {jobs}\n"));
    let (id, status) = submission.submit_merge(&arrays, wait)?;
    if !wait {
        return say(&format!(
            "Job {id} will merge them into {}\n",
            out.display()
        ))
        .map(|()| 0);
    }
    let log = std::fs::read_to_string(submission.merge_log()).unwrap_or_default();
    match status.code() {
        Some(code @ (0 | 1 | 3)) if Manifest::load(&out).is_ok() => say(&log).map(|()| code as u8),
        _ => {
            let logs = Submission::folder(&out);
            complain(
                "error",
                format_args!(
                    "job {id} did not merge the shards; the logs are in {}\n{log}",
                    logs.display()
                ),
            );
            Ok(crate::cli::COULD_NOT_RUN)
        }
    }
}

fn check_folder(out: &Path, experiment: &Experiment, shards: u32, resume: bool) -> Result<()> {
    let shown = out.display();
    Folder::ensure_unused(out, "")?;
    ensure!(
        resume || !Submission::folder(out).exists(),
        "{shown} has been submitted before; choose another --out, or continue with --resume"
    );
    Submission::ensure_own_folder(out)?;
    let mut warnings = experiment.corpus.warnings.clone();
    let manifest = experiment.manifest(&mut warnings)?;
    warnings
        .iter()
        .for_each(|warning| complain("warning", warning));
    let mut started = (1..=shards).map(|number| out.join(format!("shards/{number}")));
    if let Some((stored, dir)) = started.find_map(|dir| Some((Manifest::load(&dir).ok()?, dir))) {
        let shard = stored.shard.map(|shard| Shard {
            count: shards,
            ..shard
        });
        stored.continued(Manifest { shard, ..manifest }, &dir)?;
    }
    Ok(())
}

/// The flags of `run` that were typed, and then its paths.
fn run_arguments(matches: &ArgMatches) -> Result<Vec<String>> {
    let (mut flags, mut paths) = (Vec::new(), vec!["--".to_owned()]);
    for (option, value) in SubmitFlags::typed(matches) {
        match option.flag.key {
            "out" | "quiet" => {}
            "paths" => paths.push(text(value)?),
            key if option.flag.value_name.is_none() => flags.push(format!("--{key}")),
            key => flags.push(format!("--{key}={}", text(value)?)),
        }
    }
    Ok([flags, paths].concat())
}

fn text(word: impl AsRef<OsStr>) -> Result<String> {
    let word = word.as_ref();
    let text = word
        .to_str()
        .with_context(|| format!("{} is not UTF-8, so no script can name it", word.display()))?;
    Ok(text.to_owned())
}
