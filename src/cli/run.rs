//! `run` and `optimize`: a corpus into a results folder.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::flags::{InputFlags, SearchFlags, jobs_parser};
use super::output::{complain, print, printable};
use crate::api::RunSummary;
use crate::family::Registry;
use crate::os::Interrupt;
use crate::report::Totals;
use crate::results::{Indices, Shard};
use crate::runner::{Destination, RunOptions, Session};
use crate::search::Limit;

#[derive(Args)]
pub(super) struct Arguments {
    /// Do only what --out still lacks; start it if it does not exist
    #[arg(long)]
    resume: bool,
    /// Do the I-th of N disjoint parts, from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    flags: RunFlags,
}

#[derive(Args)]
pub(super) struct OptimizeArguments {
    /// Begin with the answers of this results folder or CSV file (columns file, index, answer), where they beat those stored with the levels
    #[arg(long, value_name = "CSV")]
    solutions: Option<PathBuf>,
    #[command(flatten)]
    run: Arguments,
}

/// What `run` and `submit` both take.
#[derive(Args)]
pub(super) struct RunFlags {
    /// Files and folders of instances [default: the corpus built into the binary]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The results folder; earlier results are never overwritten [default: a dated one under results/runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Runs at once [default: the cores, divided by --threads]
    #[arg(short, long, value_name = "N", value_parser = jobs_parser())]
    jobs: Option<usize>,
    /// Times to repeat each run [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    repeat: Option<u32>,
    /// Only these instances of each file, from 1
    #[arg(long, value_name = "3,10-20")]
    index: Vec<Indices>,
    /// A TOML file whose keys are `paths` and these flags, or a results folder's run.toml; flags override it
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// Copy this results folder's rows, and do its runs that reached a limit again under the limits given now
    #[arg(long, value_name = "DIR")]
    retry: Option<PathBuf>,
    /// No progress, no summary
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    input: InputFlags,
}

impl RunFlags {
    /// The options that these flags and their plan file give.
    pub(super) fn options(&self, resume: bool, shard: Option<Shard>) -> Result<RunOptions> {
        let index = Vec::from_iter(self.index.iter().map(Indices::to_string)).join(",");
        let typed = RunOptions {
            paths: self.paths.clone(),
            out: self.out.clone(),
            resume,
            plan: self.plan.clone(),
            retry: self.retry.clone(),
            jobs: self.jobs,
            repeat: self.repeat,
            index: Some(index).filter(|index| !index.is_empty()),
            shard: shard.map(String::from),
            family: self.input.family.map(|family| family.name().into()),
            rules: self.input.rules.pairs(),
            quiet: self.quiet,
            ..self.search.options()
        };
        typed.with_plan()
    }
}

pub(super) fn execute(registry: &Registry, arguments: Arguments) -> Result<u8> {
    let options = (arguments.flags).options(arguments.resume, arguments.shard)?;
    conduct(registry, &options)
}

pub(super) fn optimize(registry: &Registry, arguments: OptimizeArguments) -> Result<u8> {
    let OptimizeArguments { solutions, run } = arguments;
    let mut options = run.flags.options(run.resume, run.shard)?;
    (options.optimize, options.solutions) = (true, solutions.or(options.solutions));
    conduct(registry, &options)
}

fn conduct(registry: &Registry, options: &RunOptions) -> Result<u8> {
    let experiment = options.experiment(registry)?;
    let interrupt = Interrupt::on_signals()?;
    let destination = Destination {
        show_progress: !options.quiet,
        warn: Some(|warning| complain("warning", warning)),
        ..options.destination()
    };
    let session = Session::run(experiment, &destination, &mut |_| (), &interrupt);
    let stopped = || interrupt.exit_status().unwrap_or(super::COULD_NOT_RUN);
    let session = match session {
        Err(error) if error.is::<Limit>() => {
            complain("interrupted", "the results folder is as it was");
            return Ok(stopped());
        }
        session => session?,
    };
    let (is_finished, out) = (session.manifest.finished, session.folder.path().to_owned());
    let status = conclude(registry, session, options.quiet)?;
    if is_finished {
        return Ok(status);
    }
    let out = out.display();
    complain(
        "interrupted",
        format_args!("to go on, run the same command with --resume --out {out}"),
    );
    Ok(stopped())
}

/// Sums up a folder that `run` or `merge` wrote, and returns the exit status.
pub(super) fn conclude(registry: &Registry, session: Session<Totals>, quiet: bool) -> Result<u8> {
    let tally = session.tally;
    let run = RunSummary::conclude(registry, session)?;
    for warning in run.warnings {
        complain("warning", warning);
    }
    if !quiet {
        let skipped = match run.skipped_files {
            0 => String::new(),
            1 => "Skipped 1 file that holds no instance.\n".into(),
            files => format!("Skipped {files} files that hold no instance.\n"),
        };
        let (summary, out) = (run.summary.trim_end(), run.out.display());
        print(&printable(&format!(
            "{summary}\n{skipped}Results are in {out}\n"
        )))?;
    }
    Ok(super::exit_status(&tally))
}
