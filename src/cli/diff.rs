//! `diff`: what changed between two results folders.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::{FAILED, output};
use crate::report::{Diff, Noise};

/// Changes of each kind that are listed without `--all`.
const LISTED: usize = 50;

#[derive(Args)]
pub(super) struct Arguments {
    /// The results folder to compare against
    old: PathBuf,
    /// The results folder to judge
    new: PathBuf,
    /// How much slower is still noise; tripled for an instance with under three repeats
    #[arg(long, value_name = "PERCENT", default_value_t = 30)]
    tolerance: u32,
    /// A smaller loss of time is noise, whatever its ratio
    #[arg(long, value_name = "MS", default_value_t = 50)]
    floor_ms: u32,
    /// List every change, not only the first 50 of each kind
    #[arg(long)]
    all: bool,
}

pub(super) fn execute(arguments: Arguments) -> Result<u8> {
    let noise = Noise {
        tolerance: f64::from(arguments.tolerance) / 100.0,
        floor_ms: arguments.floor_ms.into(),
    };
    let most = if arguments.all { usize::MAX } else { LISTED };
    let diff = Diff::new(&arguments.old, &arguments.new, noise, most)?;
    output::print(&output::printable(&(diff.text + "\n")))?;
    Ok(if diff.regressed { FAILED } else { 0 })
}
