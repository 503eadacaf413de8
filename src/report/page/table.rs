//! The table of runs. The page holds it as JSON, which takes a fifth of the room of its HTML, and
//! `scripts/runs.js` makes the rows.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use maud::{Markup, html};
use serde_json::{Value, json};

use super::selection::{Entry, Group, Shown};
use super::{choice, families, script_json, variants};
use crate::report::stats::runs::{is_attempt, result_name};
use crate::report::stats::study::Study;
use crate::report::text::units::{clip, count, counted};
use crate::results::{Row, Status, Verdict, log_name};

pub(super) const FILE_CHARS: usize = 200;
pub(super) const FAMILY_CHARS: usize = 40;

/// A heading, the decimals that a column of numbers shows, and a row's cell.
type Column = (&'static str, Option<u8>, fn(&Row) -> Value);

/// Those after the instance, the variant and the status. Rows leave off the empty cells at their end.
const COLUMNS: [Column; 15] = [
    ("repeat", Some(0), |row| json!(row.repeat)),
    ("ms", Some(3), |row| json!(row.wall_ms)),
    ("set-up ms", Some(3), |row| json!(row.setup_ms)),
    ("moves", Some(0), |row| json!(row.moves)),
    ("pushes", Some(0), |row| json!(row.pushes)),
    ("cost", Some(0), |row| rounded(row.cost)),
    ("lower bound", Some(0), |row| rounded(row.lower_bound)),
    ("optimal", None, |row| {
        json!(row.optimal.filter(|&is| is).map(|_| "yes"))
    }),
    ("count", Some(0), |row| json!(row.count)),
    ("unique", None, |row| {
        json!(row.unique.map(|is| if is { "yes" } else { "no" }))
    }),
    ("expanded", Some(0), |row| json!(row.expanded)),
    ("KiB", Some(0), |row| {
        json!(row.peak_bytes.map(|bytes| bytes.div_ceil(1024)))
    }),
    ("verdict", None, |row| json!(row.verdict.map(Verdict::name))),
    ("found by", None, |row| text(&row.found_by)),
    ("detail", None, |row| text(&row.detail)),
];

fn rounded(size: Option<f64>) -> Value {
    json!(size.map(|size| (size * 1e3).round() / 1e3))
}

fn text(text: &str) -> Value {
    json!((!text.is_empty()).then_some(text))
}

/// The status, or `wrong`.
pub(super) fn result(row: &Row) -> &'static str {
    result_name(row.status, row.verdict == Some(Verdict::Wrong))
}

/// Packs entries, and holds each file's name once.
pub(super) struct Packer {
    files: BTreeMap<String, usize>,
    /// The page's own folder, if that is the results folder. A link from any other to the logs would
    /// give away a path.
    own_folder: Option<PathBuf>,
    /// By the instance's id and the run's position, as in `12.0`.
    logs: BTreeMap<String, String>,
}

impl Packer {
    pub(super) fn new(study: &Study, out: &Path) -> Self {
        let is_own = |own: &PathBuf| {
            study.folders[0]
                .path
                .canonicalize()
                .is_ok_and(|it| it == *own)
        };
        Self {
            files: BTreeMap::new(),
            own_folder: out.canonicalize().ok().filter(is_own),
            logs: BTreeMap::new(),
        }
    }

    /// Notes the logs that an entry's runs have, and returns the most that this adds to the page.
    fn add_logs(&mut self, entry: &Entry) -> usize {
        let Some(folder) = &self.own_folder else {
            return 0;
        };
        let mut bytes = 0;
        for (at, Shown { row, .. }) in entry.rows.iter().enumerate() {
            let name = log_name(&row.file, row.index, &row.algo, row.repeat);
            if folder.join(&name).is_file() {
                let key = format!("{}.{at}", entry.id);
                bytes += key.len() + name.len() + r#""":"","#.len();
                self.logs.insert(key, name);
            }
        }
        bytes
    }

    /// The entry as `scripts/data.js` reads it, and the most that it adds to the page.
    pub(super) fn pack(&mut self, study: &Study, entry: &Entry) -> (String, usize) {
        let run = |Shown {
                       series,
                       row,
                       is_typical,
                       ..
                   }: &Shown| {
            let is_typical = *is_typical || !is_attempt(row) && row.repeat <= 1;
            let mut cells = vec![
                json!(series),
                json!(result(row)),
                json!(u8::from(is_typical)),
            ];
            cells.extend(COLUMNS.iter().map(|(.., cell)| cell(row)));
            while cells.pop_if(|cell| cell.is_null()).is_some() {}
            cells
        };
        let (row, known) = (entry.first(), self.files.len());
        let name = clip(study.roots.shown(&row.file), FILE_CHARS);
        let name_bytes = script_json(&name).len() + 1;
        let file = *self.files.entry(name).or_insert(known);
        let packed = script_json(&json!([
            entry.id,
            file,
            row.index,
            row.title,
            clip(&row.family, FAMILY_CHARS),
            entry.group.map(Group::name),
            entry.decided_by,
            entry.missed_by,
            entry.rows.iter().map(run).collect::<Vec<_>>(),
        ]));
        let bytes = packed.len() + 1 + if file == known { name_bytes } else { 0 };
        (packed, bytes + self.add_logs(entry))
    }

    pub(super) fn json(&self, study: &Study, packed: &[&str]) -> String {
        let mut files: Vec<_> = self.files.keys().collect();
        tiny_sort::stable::sort_by_key(&mut files, |file| self.files[*file]);
        let variants: Vec<_> = study.series.iter().map(|it| &it.label).collect();
        format!(
            r#"{{"variants":{},"files":{},"logs":{},"columns":{},"instances":[{}]}}"#,
            script_json(&variants),
            script_json(&files),
            script_json(&self.logs),
            script_json(&COLUMNS.map(|(name, decimals, _)| (name, decimals))),
            packed.join(",")
        )
    }
}

/// `shown` is how many rows the table holds.
pub(super) fn section(study: &Study, shown: usize) -> Markup {
    let (shown, all) = (shown as u64, study.row_count());
    let tallies = || study.overall.values().flat_map(BTreeMap::values);
    let occurs = |&status: &Status| tallies().any(|it| it.outcomes.with_status(status) > 0);
    let statuses = Status::ALL.into_iter().filter(occurs).map(Status::name);
    let wrong = tallies().any(|it| it.outcomes.wrong > 0);
    let results = statuses.chain(wrong.then_some(Verdict::Wrong.name()));
    let is_unfinished = tallies().any(|it| it.unfinished > 0);
    let results = results.chain(is_unfinished.then_some("best so far"));
    let has_repeats = tallies().any(|it| it.has_repeats);
    html! {
        section #runs {
            h2 { "Runs" }
            @if shown < all {
                p.note {
                    "Shown: " (count(shown)) " of " (counted(all, "run")) ": those of the instances "
                    "listed above, the slowest, and a sample. The other " (count(all - shown))
                    " are in runs.csv, and count in every figure."
                }
            }
            form.controls autocomplete="off" {
                (families(study))
                (choice("variant", "any variant", variants(study, "")))
                (choice("status", "any status", results.map(|it| (it, it))))
                @if has_repeats { (choice("repeats", "every repeat", [("typical", "the median repeat")].into_iter())) }
                input name="words" type="search" placeholder="Name, title or number" aria-label="Words";
                output {}
            }
            div.scroll { table { thead { tr {} } tbody {} } }
            p { button #more { "More rows" } }
            @if tallies().any(|it| it.setup_ms.sum().is_some()) {
                p.note {
                    "\"ms\" is the search alone. Set-up that instances share, such as a map's "
                    "tables, is in \"set-up ms\", on the row of the run that did it. The totals and "
                    "plots above include it."
                }
            }
        }
    }
}
