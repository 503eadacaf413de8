//! `select`: some of a corpus's instances, as one file.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::rate::CorpusFlags;
use crate::api::{CollectionFormat, SelectOptions};
use crate::cli::output::{Output, complain};
use crate::family::Registry;
use crate::results::Status;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Keep only the first instance of each shape, wherever its player stands
    #[arg(long)]
    distinct: bool,
    /// Keep only instances with a row in this results folder, whose columns may then be named
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// Keep instances with a row of one of these statuses
    #[arg(long, value_name = "S[,S...]", value_delimiter = ',', value_parser = status_parser(), ignore_case = true)]
    status: Vec<Status>,
    /// Keep instances with at least N in `difficulty`, or in a column of the results
    #[arg(long, value_name = "COLUMN=N", value_parser = parse_bound)]
    min: Vec<(String, f64)>,
    /// Keep instances with at most N in that column
    #[arg(long, value_name = "COLUMN=N", value_parser = parse_bound)]
    max: Vec<(String, f64)>,
    /// Sort by this column, least first
    #[arg(long, value_name = "COLUMN")]
    sort: Option<String>,
    /// Sort the greatest first
    #[arg(long)]
    reverse: bool,
    /// Print at most this many, after sorting
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// How to print them; sok and slc keep the header, authors, comments and solutions of Sokoban levels [default: sok for those, else plain]
    #[arg(long, ignore_case = true)]
    format: Option<CollectionFormat>,
    /// Keep only each Sokoban level's best solution in moves and its best in pushes
    #[arg(long)]
    best: bool,
    #[command(flatten)]
    corpus: CorpusFlags,
}

fn status_parser() -> impl TypedValueParser<Value = Status> {
    PossibleValuesParser::new(Status::ALL.map(Status::name)).try_map(|name| name.parse::<Status>())
}

fn parse_bound(typed: &str) -> Result<(String, f64), &'static str> {
    let (column, number) = typed.split_once('=').unwrap_or_default();
    match number.trim().parse::<f64>() {
        Ok(number) if !number.is_nan() => Ok((column.trim().to_ascii_lowercase(), number)),
        _ => Err("expected a column and a number, such as difficulty=12 or moves=40"),
    }
}

pub(crate) fn execute(registry: &Registry, arguments: Arguments) -> Result<u8> {
    let corpus = arguments.corpus;
    let options = SelectOptions {
        read: corpus.input.read_options(),
        distinct: arguments.distinct,
        results: arguments.results,
        statuses: arguments.status,
        min: arguments.min,
        max: arguments.max,
        sort: arguments.sort.map(|column| column.to_ascii_lowercase()),
        reverse: arguments.reverse,
        limit: arguments.limit,
        best: arguments.best,
        jobs: corpus.jobs,
        ..SelectOptions::default()
    };
    let mut invalid = 0u64;
    let file = registry.select_file(&corpus.paths, &options, arguments.format, |error| {
        invalid += 1;
        complain("invalid", error);
    })?;
    if file.is_empty() {
        complain("note", "no instance was selected");
    }
    Output::with(|output| output.write(file))?;
    Ok(if invalid > 0 {
        crate::cli::INVALID_INPUT
    } else {
        0
    })
}
