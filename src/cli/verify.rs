//! `verify`: replays solutions that came from elsewhere.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::flags::InputFlags;
use super::output::{Output, complain};
use crate::corpus::Corpus;
use crate::family::Registry;
use crate::results::{Answers, guard};
use crate::runner::Tally;
use crate::verify::{Replayed, Replayer};

/// The columns that are printed before the user's own.
const COLUMNS: [&str; 9] = [
    "file", "index", "verdict", "moves", "pushes", "detail", "gap", "push_gap", "reason",
];

#[derive(Args)]
pub(super) struct Arguments {
    /// Files and folders of instances [default with --solutions: those that it names]
    #[arg(value_name = "PATH", required_unless_present = "solutions")]
    paths: Vec<PathBuf>,
    /// Replay the answers of this CSV file (columns file, index, answer), in place of those stored with the instances
    #[arg(long, value_name = "FILE")]
    solutions: Option<PathBuf>,
    /// Also read `U,L`, `up left` and JSON lists; a blocked step does nothing, and play stops once solved
    #[arg(long)]
    lenient: bool,
    #[command(flatten)]
    input: InputFlags,
}

pub(super) fn execute(
    registry: &Registry,
    Arguments {
        mut paths,
        solutions,
        lenient,
        input,
    }: Arguments,
) -> Result<u8> {
    let mut rules = input.rules.rules();
    let answers = solutions.as_deref().map(Answers::load).transpose()?;
    let mut family = input.family;
    let (mut header, mut declined) = (COLUMNS.map(String::from).to_vec(), 0);
    if let Some(answers) = &answers {
        answers.complete(registry, &mut paths, &mut family, &mut rules);
        declined = answers.declined;
        for name in &answers.other_columns {
            header.push(unused_name(name, &header));
        }
    }
    let corpus = Corpus::find(registry, &paths, family)?;
    let replayer = Replayer {
        corpus: &corpus,
        rules: &rules,
        answers,
        lenient,
    };
    let (mut tally, mut left) = (Tally::default(), Default::default());
    Output::with(|output| {
        output.write(line(&header)?)?;
        left = replayer.run(|replayed| {
            tally.add(replayed.status, replayed.verdict);
            let mut cells = cells(replayed);
            cells.resize(header.len(), String::new());
            output.write(line(&cells)?)
        })?;
        Ok(())
    })?;
    for warning in &left.warnings {
        complain("warning", warning);
    }
    ensure!(
        tally.rows > 0,
        if left.unanswered > 0 {
            "no solution found to replay"
        } else {
            "no instance found"
        }
    );
    for (count, what) in [
        (left.unanswered, "instances with no solution to replay"),
        (declined, "rows that claim no answer"),
        (
            left.unmatched as u64,
            "answers to files outside the given paths",
        ),
    ] {
        if count > 0 {
            complain("note", format_args!("{what}: {count}"));
        }
    }
    Ok(super::exit_status(&tally))
}

/// `name`, with `input_` before it if a column is already called so.
fn unused_name(name: &str, header: &[String]) -> String {
    match header.iter().any(|taken| taken.eq_ignore_ascii_case(name)) {
        true => unused_name(&format!("input_{name}"), header),
        false => name.to_owned(),
    }
}

fn cells(row: Replayed) -> Vec<String> {
    fn or_empty(value: Option<impl ToString>) -> String {
        value.map_or_else(String::new, |value| value.to_string())
    }
    let verdict = (row.verdict).map_or(row.status.name(), |verdict| verdict.name());
    let ours: [_; COLUMNS.len()] = [
        row.file,
        row.index.to_string(),
        verdict.to_owned(),
        or_empty(row.sizes.moves),
        or_empty(row.sizes.pushes),
        row.detail,
        or_empty(row.gap),
        or_empty(row.push_gap),
        or_empty(row.reason.map(|reason| reason.name())),
    ];
    ours.into_iter().chain(row.others).collect()
}

fn line(cells: &[String]) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new()
        .buffer_capacity(256)
        .from_writer(Vec::new());
    for cell in cells {
        // A negative number is no formula, and has to stay a number.
        let is_number = cell.starts_with('-') && cell.parse::<f64>().is_ok_and(f64::is_finite);
        writer.write_field(if is_number { cell.into() } else { guard(cell) }.as_bytes())?;
    }
    writer.write_record(None::<&[u8]>)?;
    Ok(writer.into_inner()?)
}
