//! `solve`: one instance, drawn with its answer.

use std::fmt::Write;

use anyhow::{Context, Result};
use clap::Args;
use indicatif::{HumanBytes, HumanCount, ProgressBar, ProgressStyle};

use crate::api::{Puzzle, Snapshot, Solver};
use crate::cli::flags::pick::Pick;
use crate::cli::output::{complain, print, printable};
use crate::family::Registry;
use crate::results::{Row, Status, Verdict};
use crate::runner::Tally;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Play these moves first, and solve from there
    #[arg(long, value_name = "MOVES")]
    after: Option<String>,
    #[command(flatten)]
    pick: Pick,
}

pub(crate) fn execute(registry: &Registry, Arguments { after, pick }: Arguments) -> Result<u8> {
    let contenders = pick.search.contenders(registry)?;
    let (item, limits) = (pick.item(registry)?, pick.limits()?);
    let mut tally = Tally::default();
    if let Err((status, why)) = item.instance() {
        complain(status.name(), why);
        tally.add(status, None);
        return Ok(crate::cli::exit_status(&tally));
    }
    let mut puzzle = Puzzle::from_item(item)?;
    if let Some(moves) = &after {
        puzzle = puzzle.after(moves).context("--after")?;
    }
    for (series, mut contender) in contenders.into_iter().enumerate() {
        contender.request.series = series;
        // It draws on standard error, and only if that is a terminal.
        let line =
            ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{wide_msg}")?);
        let solver = Solver::new(contender, limits.clone());
        let row = solver.solve_watched(&puzzle, |now| line.set_message(progress(now)));
        line.finish_and_clear();
        tally.add(row.status, row.verdict);

        let stop = limits.interrupt.exit_status();
        let status = match row.status {
            Status::Timeout if stop.is_some() => "interrupted",
            status => status.name(),
        };
        let believed = !row.answer.is_empty() && row.verdict != Some(Verdict::Wrong);
        let board = puzzle.draw(believed.then_some(&row.answer));
        let gap = if series > 0 { "\n" } else { "" };
        let heading = format!("{gap}{} #{} {}", row.file, row.index, row.title);
        let facts = facts(&row, status, after.as_deref().unwrap_or_default());
        print(&printable(&format!(
            "{}\n{}\n\n{facts}",
            heading.trim_end(),
            board.trim_end()
        )))?;
        if let Some(exit_status) = stop {
            return Ok(exit_status);
        }
    }
    Ok(crate::cli::exit_status(&tally))
}

/// The line that shows a search under way.
fn progress(now: &Snapshot) -> String {
    let (states, memory) = (HumanCount(now.expanded), HumanBytes(now.peak_bytes));
    let mut line = format!(
        "{:.1} s, {states} states, {memory}",
        now.elapsed.as_secs_f64()
    );
    for (name, size) in [("best", now.best), ("bound", now.lower_bound)] {
        line.extend(size.map(|size| format!(", {name} {size}")));
    }
    line + if now.is_setting_up {
        ", setting up tables"
    } else {
        ""
    }
}

/// A `name: value` line for each column that says something.
fn facts(row: &Row, status: &str, after: &str) -> String {
    fn text(value: Option<impl ToString>) -> String {
        value.map_or(String::new(), |value| value.to_string())
    }
    let facts = [
        ("algo", row.algo.clone()),
        ("after", after.trim().into()),
        ("status", status.into()),
        ("verdict", text(row.verdict.map(Verdict::name))),
        ("optimal", text(row.optimal.filter(|&proved| proved))),
        ("moves", text(row.moves)),
        ("pushes", text(row.pushes)),
        (
            "cost",
            text(row.cost.map(|cost| (cost * 1e8).round() / 1e8)),
        ),
        (
            "lower_bound",
            text(row.lower_bound.filter(|_| row.optimal != Some(true))),
        ),
        ("count", text(row.count.as_ref())),
        ("unique", text(row.unique)),
        (
            "time",
            text(row.wall_ms.map(|wall| format!("{wall:.3} ms"))),
        ),
        ("expanded", text(row.expanded)),
        ("detail", text(Some(&row.detail).filter(|&it| it != status))),
        ("answer", row.answer.clone()),
    ];
    let mut lines = String::new();
    for (name, value) in facts.iter().filter(|(_, value)| !value.is_empty()) {
        let _ = writeln!(lines, "{name}: {value}");
    }
    lines
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_live_line_shows_a_best_size_and_a_bound_once_there_are_any() {
        let mut now = Snapshot {
            elapsed: Duration::from_millis(1500),
            expanded: 12_345,
            peak_bytes: 3 << 20,
            best: None,
            lower_bound: None,
            is_setting_up: false,
        };
        assert_eq!(progress(&now), "1.5 s, 12,345 states, 3.00 MiB");
        (now.best, now.lower_bound) = (Some(97), Some(95));
        assert!(progress(&now).ends_with("MiB, best 97, bound 95"));
        now.is_setting_up = true;
        assert!(progress(&now).ends_with("bound 95, setting up tables"));
    }
}
