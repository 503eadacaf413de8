//! `run` and `optimize`: a corpus into a results folder.

use anyhow::Result;

use crate::api::RunSummary;
use crate::cli::flags::run_flags::{OptimizeFlags, RunFlags};
use crate::cli::output::{complain, print, printable};
use crate::family::Registry;
use crate::os::Interrupt;
use crate::report::Totals;
use crate::runner::{Destination, RunOptions, Session, Tally};
use crate::search::Limit;

pub(crate) type Arguments = RunFlags;
pub(crate) type OptimizeArguments = OptimizeFlags;

pub(crate) fn execute(registry: &Registry, arguments: Arguments) -> Result<u8> {
    conduct(registry, &arguments.with_plan()?)
}

pub(crate) fn optimize(registry: &Registry, arguments: OptimizeArguments) -> Result<u8> {
    let mut options = arguments.with_plan()?;
    options.optimize = true;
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
    let session = Session::<Totals>::run(experiment, &destination, &mut |_| (), &interrupt);
    let stopped = || interrupt.exit_status().unwrap_or(crate::cli::COULD_NOT_RUN);
    let session = match session {
        Err(error) if error.is::<Limit>() => {
            complain("interrupted", "the results folder is as it was");
            return Ok(stopped());
        }
        session => session?,
    };
    let run = RunSummary::conclude(registry, session, &interrupt)?;
    let status = announce(&run, options.quiet)?;
    if run.finished {
        return Ok(interrupt.exit_status().unwrap_or(status));
    }
    let out = run.out.display();
    complain(
        "interrupted",
        format_args!("to go on, run the same command with --resume --out {out}"),
    );
    Ok(stopped())
}

/// Prints what `run` or `merge` has written, and returns the exit status.
pub(crate) fn announce(run: &RunSummary, quiet: bool) -> Result<u8> {
    for warning in &run.warnings {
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
    Ok(crate::cli::exit_status(&Tally {
        failed: run.failed,
        invalid: run.invalid,
        ..Tally::default()
    }))
}
