//! `analyze`: what each Sokoban level does not need, as CSV or drawn on its board.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;

use crate::api::{Analysis, AnalyzeOptions};
use crate::cli::flags::{InputFlags, jobs_parser};
use crate::cli::output::{Output, printable};
use crate::family::Registry;
use crate::results::{Status, guard};
use crate::runner::{parse_bytes, parse_duration};

const HEADER: &str =
    "file,index,title,status,floor,boxes,dead_squares,unneeded_squares,unneeded_boxes,detail\n";
const LEGEND: &str =
    "x dead square, o unneeded square, X both, b unneeded box, B unneeded box on a goal\n";

#[derive(Args)]
pub(crate) struct Arguments {
    /// Files and folders of levels; `-` reads standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Print each board with its dead and unneeded squares and boxes marked, instead of CSV
    #[arg(long)]
    draw: bool,
    /// Wall time for all the searches of one level
    #[arg(long, value_name = "D", value_parser = parse_duration, default_value = "10s")]
    time_limit: Duration,
    /// Memory for one search's tables [default: a safe share of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    memory_limit: Option<u64>,
    /// Expansions for all the searches of one level
    #[arg(long, value_name = "N")]
    node_limit: Option<u64>,
    /// Levels to analyse at once [default: the cores]
    #[arg(short, long, value_name = "N", value_parser = jobs_parser())]
    jobs: Option<usize>,
    #[command(flatten)]
    input: InputFlags,
}

pub(crate) fn execute(registry: &Registry, arguments: Arguments) -> Result<u8> {
    let options = AnalyzeOptions {
        time_limit: Some(arguments.time_limit),
        memory_limit: arguments.memory_limit,
        node_limit: arguments.node_limit,
        jobs: arguments.jobs,
        ..AnalyzeOptions::default()
    };
    let (mut count, mut has_crashed, mut has_invalid) = (0u64, false, false);
    Output::with(|output| {
        let read = arguments.input.read_options();
        Ok(
            registry.analyze(&arguments.paths, &read, &options, |analysis| {
                count += 1;
                has_crashed |= analysis.status == Status::Crashed;
                has_invalid |= analysis.status == Status::Invalid;
                let (opening, text) = match arguments.draw {
                    true => (LEGEND, drawing(&analysis).into_bytes()),
                    false => (HEADER, line(&analysis)),
                };
                if count == 1 {
                    output.feed(opening)?;
                }
                output.feed(text)
            })?,
        )
    })?;
    ensure!(count > 0, "no instance found");
    Ok(match (has_crashed, has_invalid) {
        (true, _) => crate::cli::FAILED,
        (false, true) => crate::cli::INVALID_INPUT,
        (false, false) => 0,
    })
}

fn line(analysis: &Analysis) -> Vec<u8> {
    let if_a_level = |count: usize| (analysis.floor > 0).then_some(count);
    let cells = (
        guard(&analysis.file),
        analysis.index,
        guard(&analysis.title),
        analysis.status.name(),
        if_a_level(analysis.floor),
        if_a_level(analysis.boxes),
        if_a_level(analysis.dead_squares.len()),
        analysis.unneeded_squares.as_ref().map(Vec::len),
        analysis.unneeded_boxes.as_ref().map(Vec::len),
        guard(&analysis.detail),
    );
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.serialize(cells).expect("a vector takes any row");
    writer.into_inner().expect("a vector takes any bytes")
}

fn drawing(analysis: &Analysis) -> String {
    let Analysis {
        file,
        index,
        title,
        detail,
        drawing,
        ..
    } = analysis;
    let name = format!("{file} #{index} {title}");
    printable(&format!(
        "\n{}\n{}: {detail}\n{drawing}",
        name.trim_end(),
        analysis.status.name()
    ))
}
