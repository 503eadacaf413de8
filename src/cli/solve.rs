//! `solve`: one instance, drawn with its answer.

use std::fmt::Write;

use anyhow::Result;

use super::output::{complain, print, printable};
pub(super) use super::pick::Pick as Arguments;
use crate::family::Registry;
use crate::results::{Row, Verdict};
use crate::runner::{Run, Tally};

pub(super) fn execute(registry: &Registry, arguments: Arguments) -> Result<u8> {
    let contenders = arguments.search.contenders(registry)?;
    let (item, limits) = (arguments.item(registry)?, arguments.limits()?);
    let mut tally = Tally::default();
    for (series, mut contender) in contenders.into_iter().enumerate() {
        contender.request.series = series;
        let run = Run {
            item: &item,
            contender: &contender,
            repeat: 1,
            limits: &limits,
        };
        let Some(row) = run.execute() else {
            return Ok(limits
                .interrupt
                .exit_status()
                .unwrap_or(super::COULD_NOT_RUN));
        };
        tally.add(row.status, row.verdict);
        let Ok(instance) = item.instance() else {
            complain(row.status.name(), &row.detail);
            break;
        };
        let replayed = !row.answer.is_empty() && row.verdict != Some(Verdict::Wrong);
        let board = instance.draw(replayed.then_some(&row.answer));
        let gap = if series > 0 { "\n" } else { "" };
        let heading = format!("{gap}{} #{} {}", row.file, row.index, row.title);
        print(&printable(&format!(
            "{}\n{}\n\n{}",
            heading.trim_end(),
            board.trim_end(),
            facts(&row)
        )))?;
    }
    Ok(super::exit_status(&tally))
}

/// A `name: value` line for each column that says something.
fn facts(row: &Row) -> String {
    fn text(value: Option<impl ToString>) -> String {
        value.map_or(String::new(), |value| value.to_string())
    }
    let facts = [
        ("algo", row.algo.clone()),
        ("status", row.status.name().into()),
        ("verdict", text(row.verdict.map(Verdict::name))),
        ("optimal", text(row.optimal.filter(|&proved| proved))),
        ("moves", text(row.moves)),
        ("pushes", text(row.pushes)),
        (
            "cost",
            text(row.cost.map(|cost| (cost * 1e8).round() / 1e8)),
        ),
        ("count", text(row.count.as_ref())),
        ("unique", text(row.unique)),
        (
            "time",
            text(row.wall_ms.map(|wall| format!("{wall:.3} ms"))),
        ),
        ("expanded", text(row.expanded)),
        ("detail", row.detail.clone()),
        ("answer", row.answer.clone()),
    ];
    let mut lines = String::new();
    for (name, value) in facts.iter().filter(|(_, value)| !value.is_empty()) {
        let _ = writeln!(lines, "{name}: {value}");
    }
    lines
}
