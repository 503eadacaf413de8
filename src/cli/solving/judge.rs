//! `judge`: a contest's input to exactly its output.

use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::api::JudgeOptions;
use crate::cli::flags::{from_registry, jobs_parser};
use crate::cli::output::{Output, complain};
use crate::family::{Family, Registry};
use crate::runner::Tally;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Whose contest it is
    #[arg(value_parser = from_registry::<&dyn Family>, ignore_case = true)]
    family: &'static dyn Family,
    /// The contest's input [default: standard input]
    file: Option<PathBuf>,
    /// Cases at once [default: the cores]
    #[arg(short, long, value_name = "N", value_parser = jobs_parser())]
    jobs: Option<usize>,
}

pub(crate) fn execute(
    registry: &Registry,
    Arguments { family, file, jobs }: Arguments,
) -> Result<u8> {
    let (label, input): (_, Box<dyn Read>) = match file.filter(|path| path != Path::new("-")) {
        Some(path) => {
            ensure!(!path.is_dir(), "{} is a folder", path.display());
            let input =
                File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
            (path.display().to_string(), Box::new(input))
        }
        None => ("stdin".into(), Box::new(io::stdin().lock())),
    };
    let options = JudgeOptions {
        name: Some(label),
        jobs,
        ..JudgeOptions::default()
    };
    let mut tally = Tally::default();
    Output::with(|output| {
        Ok(
            registry.judge(family.name(), input, &options, |case| match case {
                Ok(lines) => output.feed(lines),
                Err(fault) => {
                    tally.add(fault.status, None);
                    complain(fault.status.name(), fault.detail);
                    ControlFlow::Continue(())
                }
            })?,
        )
    })?;
    Ok(crate::cli::exit_status(&tally))
}
