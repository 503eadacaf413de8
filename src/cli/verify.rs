//! `verify`: replays solutions that came from elsewhere.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::flags::InputFlags;
use super::output::{Output, complain};
use crate::corpus::Corpus;
use crate::family::Registry;
use crate::results::guard;
use crate::runner::{Replayed, Stored, Tally, replay_all};

#[derive(Args)]
pub(super) struct Arguments {
    /// Files and folders of instances [default with --solutions: those that it names]
    #[arg(value_name = "PATH", required_unless_present = "solutions")]
    paths: Vec<PathBuf>,
    /// Replay the answers of this runs.csv, in place of those stored with the instances
    #[arg(long, value_name = "FILE")]
    solutions: Option<PathBuf>,
    #[command(flatten)]
    input: InputFlags,
}

pub(super) fn execute(
    registry: &Registry,
    Arguments {
        mut paths,
        solutions,
        input,
    }: Arguments,
) -> Result<u8> {
    let mut rules = input.rules.rules();
    let stored = solutions.as_deref().map(Stored::load).transpose()?;
    let mut family = input.family;
    if let Some(stored) = &stored {
        stored.complete(registry, &mut paths, &mut family, &mut rules);
    }
    let corpus = Corpus::find(registry, &paths, family)?;
    let (mut tally, mut bare) = (Tally::default(), 0);
    Output::with(|output| {
        output.write("file,index,verdict,moves,pushes,detail\n")?;
        bare = replay_all(&corpus, &rules, stored, |replayed| {
            tally.add(replayed.status, replayed.verdict);
            output.write(line(&replayed)?)
        })?;
        Ok(())
    })?;
    ensure!(
        tally.rows > 0,
        if bare > 0 {
            "no solution found to replay"
        } else {
            "no instance found"
        }
    );
    if bare > 0 {
        complain(
            "note",
            format_args!("instances with no solution to replay: {bare}"),
        );
    }
    Ok(super::exit_status(&tally))
}

fn line(replayed: &Replayed) -> Result<Vec<u8>> {
    let Replayed {
        file,
        index,
        status,
        verdict,
        sizes,
        detail,
    } = replayed;
    let verdict = verdict.map_or(status.name(), |verdict| verdict.name());
    let mut writer = csv::WriterBuilder::new()
        .buffer_capacity(256)
        .from_writer(Vec::new());
    writer.serialize((
        guard(file),
        index,
        verdict,
        sizes.moves,
        sizes.pushes,
        guard(detail),
    ))?;
    Ok(writer.into_inner()?)
}
