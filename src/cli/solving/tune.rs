//! `tune`: the best settings of a variant.

use std::time::Duration;

use anyhow::Result;
use clap::Args;

use crate::api::{self, Cancel, TuneOptions};
use crate::cli::flags::run_flags::RunFlags;
use crate::cli::output::{complain, print, printable};
use crate::family::Registry;
use crate::os::Interrupt;
use crate::report::Measure;
use crate::runner::parse_duration;
use crate::search::Limit;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Wall time for the whole tuning: 90s, 10m, 8h
    #[arg(long, value_name = "D", default_value = "10m", value_parser = parse_duration)]
    budget: Duration,
    /// What to make small: wall time, processor time or expansions
    #[arg(long, ignore_case = true, default_value = "wall")]
    measure: Measure,
    #[command(flatten)]
    run: RunFlags,
}

/// Rewords the flags of `run` that mean something else here, and hides those that do not apply.
pub(crate) fn with_own_help(command: clap::Command) -> clap::Command {
    let space = "The variant, with `key=1/2/4` for a choice and `key=0.5..4` for a range";
    let repeat = "Times to repeat each run of the final comparison [default: 1]";
    command
        .mut_arg("algo", |algo| algo.value_name("SPACE").help(space))
        .mut_arg("repeat", |flag| flag.help(repeat))
        .mut_arg("shard", |flag| flag.hide(true))
        .mut_arg("retry", |flag| flag.hide(true))
}

pub(crate) fn execute(registry: &Registry, arguments: Arguments) -> Result<u8> {
    let options = TuneOptions {
        run: arguments.run.with_plan()?,
        budget: arguments.budget,
        measure: arguments.measure,
    };
    let cancel = Cancel(Interrupt::on_signals()?);
    let (tuned, tally) = match api::tune(registry, &options, true, &cancel) {
        Err(error) if error.is::<Limit>() => {
            let advice = "to go on, run the same command with --resume, and --out for its folder";
            complain("interrupted", advice);
            return Ok(cancel.0.exit_status().unwrap_or(crate::cli::COULD_NOT_RUN));
        }
        tuned => tuned?,
    };
    for warning in tuned.report.warnings {
        complain("warning", warning);
    }
    if !options.run.quiet {
        print(&printable(&format!("{}\n\n", tuned.summary)))?;
    }
    print(&format!("{}\n", tuned.winner))?;
    Ok(crate::cli::exit_status(&tally))
}
