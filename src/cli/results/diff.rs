//! `diff`: what changed between two results folders.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::api::{Cancel, DiffOptions};
use crate::cli::{FAILED, output};
use crate::family::Registry;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The results folder to compare against
    old: PathBuf,
    /// The results folder to judge
    new: PathBuf,
    /// How much slower is still noise; tripled for an instance with under three repeats
    #[arg(long, value_name = "PERCENT", default_value_t = DiffOptions::default().tolerance)]
    tolerance: u32,
    /// A smaller loss of time is noise, whatever its ratio
    #[arg(long, value_name = "MS", default_value_t = DiffOptions::default().floor_ms)]
    floor_ms: u32,
    /// List every change, not only the first 50 of each kind
    #[arg(long)]
    all: bool,
}

pub(crate) fn execute(registry: &Registry, arguments: Arguments) -> Result<u8> {
    let options = DiffOptions {
        tolerance: arguments.tolerance,
        floor_ms: arguments.floor_ms,
        all: arguments.all,
    };
    let changes = registry.diff(arguments.old, arguments.new, &options, &Cancel::default())?;
    output::print(&output::printable(&(changes.summary + "\n")))?;
    Ok(if changes.regressed { FAILED } else { 0 })
}
