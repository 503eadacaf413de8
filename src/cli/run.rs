//! `run`: a corpus into a results folder.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Args;

use super::flags::{InputFlags, SearchFlags, jobs_parser};
use super::output::{complain, print, printable};
use crate::corpus::Corpus;
use crate::family::Registry;
use crate::os::Interrupt;
use crate::report::{self, Totals};
use crate::results::Shard;
use crate::runner::{Destination, Order, Session};
use crate::search::Limit;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

#[derive(Args)]
pub(super) struct Arguments {
    /// Do only what --out still lacks; start it if it does not exist
    #[arg(long, requires = "out")]
    resume: bool,
    /// Do the I-th of N disjoint parts, from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    flags: RunFlags,
}

/// What `run` and `submit` both take.
#[derive(Args)]
pub(super) struct RunFlags {
    /// Files and folders of instances [default: the corpus built into the binary]
    #[arg(value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    /// The results folder; earlier results are never overwritten [default: a dated one under results/runs/]
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
    /// Runs at once [default: the cores, divided by --threads]
    #[arg(short, long, value_name = "N", value_parser = jobs_parser())]
    pub(super) jobs: Option<usize>,
    /// Times to repeat each run
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
    /// No progress, no summary
    #[arg(short, long)]
    pub(super) quiet: bool,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    input: InputFlags,
}

impl RunFlags {
    pub(super) fn order(&self, registry: &Registry, shard: Option<Shard>) -> Result<Order> {
        let contenders = self.search.contenders(registry)?;
        let plain = Order::new(
            Corpus::find(registry, &self.paths, self.input.family)?,
            contenders,
        );
        Ok(Order {
            family: self.input.family,
            rules: self.input.rules.rules(),
            repeats: self.repeat,
            time_limit: self.search.time_limit.or(Some(DEFAULT_TIME_LIMIT)),
            memory_limit: self.search.memory_limit,
            node_limit: self.search.node_limit,
            threads: self.search.threads.unwrap_or(plain.threads),
            jobs: self.jobs,
            shard,
            ..plain
        })
    }
}

pub(super) fn execute(
    registry: &Registry,
    Arguments {
        resume,
        shard,
        flags,
    }: Arguments,
) -> Result<u8> {
    let order = flags.order(registry, shard)?;
    let interrupt = Interrupt::on_signals()?;
    let destination = Destination {
        out: flags.out.as_deref(),
        resume,
        show_progress: !flags.quiet,
        warn: Some(|warning| complain("warning", warning)),
    };
    let session = Session::run(order, &destination, &mut |_| (), &interrupt);
    let stopped = || interrupt.exit_status().unwrap_or(super::COULD_NOT_RUN);
    let session = match session {
        Err(error) if error.is::<Limit>() => {
            complain("interrupted", "the results folder is as it was");
            return Ok(stopped());
        }
        session => session?,
    };
    let (is_finished, out) = (session.manifest.finished, session.folder.path().to_owned());
    let status = conclude(registry, session, flags.quiet)?;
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
    let Session {
        folder,
        manifest,
        tally,
        totals,
        warnings,
    } = session;
    for warning in warnings {
        complain("warning", warning);
    }
    // A stop must be quick, so it draws no page.
    let comparing = manifest.plan.algos.len() > 1 && manifest.finished;
    let summary = report::conclude(registry, folder.path(), totals, comparing)?;
    if !quiet {
        let skipped = match manifest.skipped_files {
            0 => String::new(),
            1 => "Skipped 1 file that holds no instance.\n".into(),
            files => format!("Skipped {files} files that hold no instance.\n"),
        };
        let (summary, out) = (summary.trim_end(), folder.path().display());
        print(&printable(&format!(
            "{summary}\n{skipped}Results are in {out}\n"
        )))?;
    }
    Ok(super::exit_status(&tally))
}
