//! `merge`: shards into one results folder.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::api::Cancel;
use crate::family::Registry;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The results folders of all the shards
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// The new results folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// No summary
    #[arg(short, long)]
    quiet: bool,
}

pub(crate) fn execute(registry: &Registry, arguments: Arguments) -> Result<u8> {
    let merged = registry.merge(&arguments.shards, &arguments.out, &Cancel::default())?;
    crate::cli::solving::run::announce(&merged, arguments.quiet)
}
