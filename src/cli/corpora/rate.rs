//! `rate`: the shape and the difficulty of each instance, as CSV.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use crate::api::Rating;
use crate::cli::flags::{InputFlags, jobs_parser};
use crate::cli::output::{Output, complain};
use crate::family::Registry;
use crate::results::guard;

#[derive(Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    corpus: CorpusFlags,
}

/// What `rate` and `select` both take.
#[derive(Args)]
pub(crate) struct CorpusFlags {
    /// Files and folders of instances; `-` reads standard input
    #[arg(value_name = "PATH", required = true)]
    pub(crate) paths: Vec<PathBuf>,
    /// Instances to rate at once [default: the cores]
    #[arg(short, long, value_name = "N", value_parser = jobs_parser())]
    pub(crate) jobs: Option<usize>,
    #[command(flatten)]
    pub(crate) input: InputFlags,
}

/// What `difficulty` measures in each family that has one, for the end of the help.
pub(crate) fn measures(registry: &Registry) -> String {
    let measures = (registry.families.iter()).filter_map(|family| {
        Some(format!(
            "\n  {}: {}",
            family.name(),
            family.difficulty_measure()?
        ))
    });
    format!(
        "Difficulty is higher for harder instances. It measures:{}",
        String::from_iter(measures)
    )
}

pub(crate) fn execute(registry: &Registry, Arguments { corpus }: Arguments) -> Result<u8> {
    let (mut rated, mut invalid) = (0u64, 0u64);
    Output::with(|output| {
        let read = corpus.input.read_options();
        Ok(
            registry.rate(&corpus.paths, &read, corpus.jobs, |rating| match rating {
                Ok(rating) => {
                    rated += 1;
                    output.feed(line(&rating, rated == 1))
                }
                Err(error) => {
                    invalid += 1;
                    complain("invalid", error);
                    std::ops::ControlFlow::Continue(())
                }
            })?,
        )
    })?;
    ensure!(rated + invalid > 0, "no instance found");
    Ok(if invalid > 0 {
        crate::cli::INVALID_INPUT
    } else {
        0
    })
}

fn line(rating: &Rating, is_first: bool) -> Vec<u8> {
    let header = if is_first {
        "file,index,title,shape,difficulty\n"
    } else {
        ""
    };
    let mut writer = csv::WriterBuilder::new()
        .buffer_capacity(256)
        .from_writer(Vec::from(header));
    let Rating {
        puzzle,
        shape,
        difficulty,
    } = rating;
    let cells = (
        guard(puzzle.file()),
        puzzle.index(),
        guard(puzzle.title()),
        shape,
        difficulty,
    );
    writer.serialize(cells).expect("a vector takes any row");
    writer.into_inner().expect("a vector takes any bytes")
}
