//! The tables of single runs: the problems, and the one to sort and filter.

use maud::{Markup, html};

use super::films::Films;
use super::selection::{PROBLEMS, Selection, Shown, problem};
use super::{SECTION_BYTES, TABLE_BYTES, fit, left_out};
use crate::report::study::Study;
use crate::report::units::{cell, clip, count, counted, decimal};
use crate::results::{Row, Verdict};

const FILE_CHARS: usize = 200;

struct Column {
    name: &'static str,
    numeric: bool,
    text: fn(&Row) -> String,
}

const fn words(name: &'static str, text: fn(&Row) -> String) -> Column {
    Column {
        name,
        numeric: false,
        text,
    }
}

const fn number(name: &'static str, text: fn(&Row) -> String) -> Column {
    Column {
        name,
        numeric: true,
        text,
    }
}

/// Those after the instance and the variant.
const COLUMNS: [Column; 13] = [
    words("status", |row| row.status.name().into()),
    words("verdict", |row| cell(row.verdict.map(Verdict::name))),
    number("repeat", |row| row.repeat.to_string()),
    number("ms", |row| decimal(row.wall_ms)),
    number("moves", |row| cell(row.moves)),
    number("pushes", |row| cell(row.pushes)),
    number("cost", |row| {
        cell(row.cost.map(|cost| (cost * 1e3).round() / 1e3))
    }),
    number("count", |row| cell(row.count.as_ref())),
    words("optimal", |row| {
        cell(row.optimal.filter(|&is| is).map(|_| "yes"))
    }),
    words("unique", |row| {
        cell(row.unique.map(|is| if is { "yes" } else { "no" }))
    }),
    number("expanded", |row| cell(row.expanded)),
    number("KiB", |row| {
        cell(row.peak_bytes.map(|bytes| bytes.div_ceil(1024)))
    }),
    words("detail", |row| row.detail.clone()),
];

/// Problems first, worst first, and then in the order of the corpus.
pub(super) fn sort(study: &Study, rows: &mut [Shown]) {
    let rank = |it: &Shown| problem(&it.row).unwrap_or(PROBLEMS.len());
    let run = |it: &Shown| {
        (
            it.row.index,
            study.series_of(it.folder, &it.row.algo),
            it.row.repeat,
        )
    };
    rows.sort_by(|a, b| {
        (rank(a).cmp(&rank(b)))
            .then_with(|| natord::compare(&a.row.file, &b.row.file))
            .then_with(|| run(a).cmp(&run(b)))
    });
}

fn name_headings() -> Markup {
    html! { th { "file" } th.n { "index" } th { "title" } th { "variant" } }
}

fn name_cells(study: &Study, Shown { folder, row }: &Shown) -> Markup {
    let series = study.series_of(*folder, &row.algo);
    html! {
        td { (clip(&row.file, FILE_CHARS)) }
        td.n { (row.index) }
        td { (row.title) }
        td { (cell(series.map(|series| study.label(series)))) }
    }
}

pub(super) fn problems(study: &Study, selection: &Selection) -> Markup {
    let line = |shown: &Shown| {
        let kind = cell(problem(&shown.row).map(|kind| PROBLEMS[kind]));
        html! { tr { td { b { (kind) } } (name_cells(study, shown)) td { (shown.row.detail) } } }
    };
    let (body, shown) = fit(selection.problem_rows().map(line), SECTION_BYTES);
    let kinds = selection
        .problems
        .iter()
        .zip(PROBLEMS)
        .filter(|(rows, _)| **rows > 0);
    let kinds: Vec<_> = kinds
        .map(|(&rows, kind)| format!("{} {kind}", count(rows as u64)))
        .collect();
    let unfinished = study.folders.iter().filter(|folder| folder.is_unfinished());
    let unfinished: Vec<_> = unfinished.map(|folder| folder.name()).collect();
    html! {
        @if !unfinished.is_empty() {
            p.warning { "Not finished, so runs are missing: " (clip(&unfinished.join(", "), 300)) "." }
        }
        @if kinds.is_empty() {
            p.clean { "No answer was wrong, no run crashed and no input was invalid." }
        } @else {
            section #problems {
                h2 { "Problems: " (kinds.join(", ")) }
                div.scroll.short { table {
                    thead { tr { th { "problem" } (name_headings()) th { "detail" } } }
                    tbody { (body) }
                } }
                (left_out(shown, selection.problems.iter().sum(), "more row", "runs.csv"))
            }
        }
    }
}

pub(super) fn runs(study: &Study, selection: &Selection, films: &Films) -> Markup {
    let rows = &selection.rows;
    let is_telling = |column: &&Column| match column.name {
        "repeat" => rows.iter().any(|it| it.row.repeat > 1),
        _ => rows.iter().any(|it| !(column.text)(&it.row).is_empty()),
    };
    let columns: Vec<_> = COLUMNS.iter().filter(is_telling).collect();
    let line = |shown: &Shown| {
        html! { tr.problem[problem(&shown.row).is_some()] {
            td { @if let Some(film) = films.number(&shown.row) { button value=(film) {} } }
            (name_cells(study, shown))
            @for column in &columns { td.n[column.numeric] { ((column.text)(&shown.row)) } }
        } }
    };
    let (body, shown) = fit(rows.iter().map(line), TABLE_BYTES);
    let all = study.row_count();
    html! {
        section #runs {
            h2 { "Runs" }
            @if (shown as u64) < all {
                p.note {
                    "Shown: " (count(shown as u64)) " of " (counted(all, "run"))
                    @if selection.is_sampled() {
                        ": problems, then each variant's median run on instances that only some "
                        "solve, on the slowest, and on a sample"
                    }
                    ". The other " (count(all - shown as u64)) " are left out here, but are in "
                    "runs.csv and count in every figure above."
                }
            }
            div.controls {
                input #filter type="search" placeholder="Filter by words, such as: astar timeout" aria-label="Filter";
                output #matches {}
            }
            div.scroll.long { table {
                thead { tr {
                    th {} (name_headings())
                    @for column in &columns { th.n[column.numeric] { (column.name) } }
                } }
                tbody { (body) }
            } }
        }
    }
}
