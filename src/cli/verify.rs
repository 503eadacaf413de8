//! `verify`: replays solutions that came from elsewhere.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::flags::InputFlags;
use super::output::{Output, complain};
use crate::corpus::Corpus;
use crate::family::{Reason, Registry};
use crate::results::{Answers, RowEncoder, Status};
use crate::runner::{Tally, parse_bytes, parse_duration};
use crate::verify::{Grader, Replayed, Replayer, VerifyOptions};

/// The columns that are printed before the user's own.
const COLUMNS: [&str; 12] = [
    "file",
    "index",
    "verdict",
    "moves",
    "pushes",
    "detail",
    "gap",
    "push_gap",
    "reason",
    "steps",
    "wasted",
    "first_illegal",
];
/// Those that `--progress` adds to them.
const PROGRESS_COLUMNS: [&str; 3] = ["first_dead", "first_suboptimal", "progress"];

#[derive(Args)]
pub(super) struct Arguments {
    /// Files and folders of instances [default with --solutions: those that it names]
    #[arg(value_name = "PATH", required_unless_present = "solutions")]
    paths: Vec<PathBuf>,
    /// Replay the answers of this CSV file (columns file, index, answer) or a TSPLIB .tour, in place of those stored with the instances
    #[arg(long, value_name = "FILE")]
    solutions: Option<PathBuf>,
    /// In a data set, the field that holds the answer; the record's other plain fields are printed too
    #[arg(long, value_name = "NAME", conflicts_with = "solutions")]
    answer_column: Option<String>,
    #[command(flatten)]
    grading: GradingFlags,
    #[command(flatten)]
    input: InputFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Grading")]
struct GradingFlags {
    /// Take the final answer out of a model's reply, in letters, words or arrows; a blocked step does nothing, and play stops once solved
    #[arg(long)]
    lenient: bool,
    /// Stop play after N steps as written
    #[arg(long, value_name = "N")]
    max_moves: Option<u64>,
    /// An answer with more than N wasted steps is wrong
    #[arg(long, value_name = "N")]
    max_wasted: Option<u64>,
    /// Search for how far each answer got: adds first_dead, first_suboptimal and progress
    #[arg(long)]
    progress: bool,
    /// Time for the searches behind one grade, under --progress or for a claim that there is no solution [default: 10s]
    #[arg(long, value_name = "D", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Expansions for each of those searches
    #[arg(long, value_name = "N")]
    node_limit: Option<u64>,
    /// Memory for each of those searches [default: a safe share of the machine's]
    #[arg(long, value_name = "B", value_parser = parse_bytes)]
    memory_limit: Option<u64>,
    /// Answers to grade at once [default: the cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
}

impl GradingFlags {
    fn options(&self) -> VerifyOptions {
        let defaults = VerifyOptions::default();
        VerifyOptions {
            lenient: self.lenient,
            max_moves: self.max_moves,
            max_wasted: self.max_wasted,
            progress: self.progress,
            time_limit: self.time_limit.or(defaults.time_limit),
            node_limit: self.node_limit,
            memory_limit: self.memory_limit,
            jobs: self.jobs.map(usize::from),
            ..defaults
        }
    }
}

pub(super) fn execute(
    registry: &Registry,
    Arguments {
        mut paths,
        solutions,
        answer_column,
        grading,
        input,
    }: Arguments,
) -> Result<u8> {
    let (mut scope, mut rules) = registry.scope_and_rules(&input.read_options())?;
    let is_tour =
        |path: &Path| (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("tour"));
    let answers = match (solutions.as_deref(), &paths[..]) {
        (Some(tour), [graph]) if is_tour(tour) => Some(Answers::of_file(tour, graph)?),
        (Some(tour), _) if is_tour(tour) => {
            bail!("a .tour answers one graph: name that graph's file")
        }
        (table, _) => table.map(Answers::load).transpose()?,
    };
    scope.columns.answer = answer_column;
    let (mut header, mut declined) = (COLUMNS.map(String::from).to_vec(), 0);
    if grading.progress {
        header.extend(PROGRESS_COLUMNS.map(String::from));
    }
    if let Some(answers) = &answers {
        answers.complete(registry, &mut paths, &mut scope.family, &mut rules);
        answers.complete_columns(&mut scope.columns);
        declined = answers.declined;
    }
    let corpus = Corpus::find(registry, &paths, scope)?;
    let other_columns = (answers.as_ref()).map_or(&corpus.other_columns, |it| &it.other_columns);
    let others = other_columns.len();
    for name in other_columns {
        header.push(unused_name(name, &header));
    }
    let replayer = Replayer {
        corpus: &corpus,
        rules: &rules,
        answers,
        grader: &Grader::new(grading.options()),
    };
    let (mut tally, mut left) = (Tally::default(), Default::default());
    Output::with(|output| {
        let mut encoder = RowEncoder::default();
        output
            .write(encoder.encode_cells(|line| header.iter().for_each(|it| add_text(line, it))))?;
        left = replayer.run(|replayed| {
            match &replayed.grade {
                Ok(grade) => tally.add(Status::Solved, Some(grade.verdict)),
                Err((status, _)) => tally.add(*status, None),
            }
            let add_cells = |line: &mut _| add_cells(line, &replayed, grading.progress, others);
            output.write(encoder.encode_cells(add_cells))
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

/// Adds our cells of `row`, and then so many `others`.
fn add_cells(line: &mut RowEncoder, row: &Replayed, with_progress: bool, others: usize) {
    add_text(line, &row.file);
    line.whole(Some(row.index));
    let (verdict, detail, grade) = match &row.grade {
        Ok(grade) => (grade.verdict.name(), &grade.detail, Some(grade)),
        Err((status, detail)) => (status.name(), detail, None),
    };
    line.word(verdict);
    line.whole(grade.and_then(|it| it.moves));
    line.whole(grade.and_then(|it| it.pushes));
    add_text(line, detail);
    line.real(grade.and_then(|it| it.gap));
    line.real(grade.and_then(|it| Some(it.push_gap? as f64)));
    line.word(grade.and_then(|it| it.reason).map_or("", Reason::name));
    line.whole(grade.and_then(|it| it.steps));
    line.whole(grade.and_then(|it| it.wasted));
    line.whole(grade.and_then(|it| it.first_illegal));
    if with_progress {
        line.whole(grade.and_then(|it| it.first_dead));
        line.whole(grade.and_then(|it| it.first_suboptimal));
        line.real(grade.and_then(|it| it.progress));
    }
    for at in 0..others {
        add_text(line, row.others.get(at).map_or("", String::as_str));
    }
}

fn add_text(line: &mut RowEncoder, text: &str) {
    // A negative number is no formula, and has to stay a number.
    match text.starts_with('-') && text.parse::<f64>().is_ok_and(f64::is_finite) {
        true => line.word(text),
        false => line.text(text),
    }
}
