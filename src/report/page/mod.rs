//! `report.html`: one file of under 5 MB that needs no network. The tables and plots bound their
//! own size. Instances are then added in the order of their claim to the room, and boards and
//! answers fill what is left. Each part says what did not fit.

mod banner;
mod excerpts;
mod films;
mod listed;
mod privacy;
mod sections;
mod selection;
mod setup;
mod table;

use std::fmt::Display;
use std::path::Path;

use include_dir::{Dir, include_dir};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde::Serialize;

use self::films::Films;
use self::selection::Entry;
pub(super) use self::selection::Selection;
use self::table::Packer;
use super::comparison::Comparison;
use super::plots::Plots;
use super::stats::study::Study;
use super::text::units::{NAMED, clip, count, counted};
use crate::family::Registry;

/// What the measured parts may take. The rest of the 5 MB is for the scripts, styles and controls.
const PAGE_BYTES: usize = 4_800_000;
/// The most that the list of instances and the table of runs take together.
const ENTRY_BYTES: usize = 2_500_000;
/// For each table of figures, and for the set-up.
const SECTION_BYTES: usize = 120_000;
/// The most options in a filter.
const OPTIONS: usize = 200;

/// Ends the title of every page.
const TITLE_END: &str = " · puzzlemill report";

/// Should some text ever escape its element, it can still load nothing.
const CONTENT_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// A script for each family that has a drawing of its own.
static VIEWS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/report/page/views");

/// The scripts share one scope, and each uses only those before it.
fn script() -> String {
    let before = [
        "\"use strict\";",
        include_str!("scripts/data.js"),
        include_str!("scripts/state.js"),
        include_str!("scripts/tables.js"),
        include_str!("scripts/pen.js"),
    ];
    let after = [
        include_str!("scripts/listed.js"),
        include_str!("scripts/runs.js"),
        include_str!("scripts/viewer.js"),
    ];
    let views = VIEWS.files().filter_map(|file| file.contents_utf8());
    let all: Vec<_> = before.into_iter().chain(views).chain(after).collect();
    all.join("\n")
}

/// An entry that has a place on the page.
struct Placed<'a> {
    entry: &'a Entry,
    packed: String,
    card: Option<Markup>,
}

/// As many of `entries` as fit, in their order.
fn place<'a>(
    registry: &Registry,
    study: &Study,
    entries: &'a [Entry],
    packer: &mut Packer,
) -> Vec<Placed<'a>> {
    let excerpts = excerpts::read(registry, study, entries);
    let mut room = ENTRY_BYTES;
    let placed = entries.iter().map_while(|entry| {
        let excerpt = excerpts.get(&entry.id);
        let card = entry
            .group
            .map(|group| listed::card(study, entry, group, excerpt));
        let (packed, bytes) = packer.pack(study, entry);
        room = room.checked_sub(bytes + card.as_ref().map_or(0, |card| card.0.len()))?;
        Some(Placed {
            entry,
            packed,
            card,
        })
    });
    placed.collect()
}

pub(super) fn render(
    registry: &Registry,
    comparison: &Comparison,
    plots: &Plots,
    mut selection: Selection,
    out: &Path,
) -> String {
    let (study, entries) = (&comparison.study, selection.take_entries());
    let mut packer = Packer::new(study, out);
    let mut placed = place(registry, study, &entries, &mut packer);
    let by_claim: Vec<_> = placed.iter().map(|it| it.entry).collect();
    // The listed instances come first, worst first, and then the order is the corpus's.
    tiny_sort::stable::sort_by(
        &mut placed,
        |Placed { entry: a, .. }, Placed { entry: b, .. }| {
            ((a.group.is_none(), a.group).cmp(&(b.group.is_none(), b.group)))
                .then_with(|| natord::compare(&a.first().file, &b.first().file))
                .then_with(|| a.first().index.cmp(&b.first().index))
        },
    );
    let cards: Vec<_> = placed.iter().filter_map(|it| it.card.as_ref()).collect();
    let packed: Vec<_> = placed.iter().map(|it| it.packed.as_str()).collect();
    let above_viewer = html! {
        (sections::ranking(comparison))
        (banner::render(comparison, &selection.counts))
        (listed::section(study, &selection.counts, &cards))
        (sections::summary(comparison))
        (sections::pairs(comparison))
        (sections::plots(comparison, plots))
    };
    let below_viewer = html! {
        (table::section(study, by_claim.iter().map(|entry| entry.rows.len()).sum()))
        (setup::section(study))
        script #table type="application/json" { (PreEscaped(packer.json(study, &packed))) }
    };
    let room = PAGE_BYTES.saturating_sub(above_viewer.0.len() + below_viewer.0.len());
    let films = Films::new(registry, study, &by_claim, room);

    let names: Vec<_> = study.folders.iter().map(|folder| folder.name()).collect();
    let name = clip(&names.join(", "), 100);
    let places = [
        (!cards.is_empty()).then_some(("#listed", "To look at")),
        Some(("#summary", "Summary")),
        plots.cactus.as_ref().map(|_| ("#cactus", "Plots")),
        Some(("#viewer", "Boards")),
        Some(("#runs", "Runs")),
        Some(("#setup", "Set-up")),
    ];
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(CONTENT_POLICY);
                title { (name) (TITLE_END) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { (name) }
                    nav { @for (place, name) in places.into_iter().flatten() { a href=(place) { (name) } } }
                }
                (above_viewer)
                (sections::viewer(&films))
                (below_viewer)
                script #films type="application/json" {
                    (PreEscaped(films.json(placed.iter().map(|it| it.entry.id))))
                }
                script { (PreEscaped(script())) }
            }
        }
    };
    page.into_string()
}

/// JSON that is safe inside a `<script>` element: without a `<`, no text can close it.
fn script_json(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("numbers and strings");
    json.replace('<', "\\u003c")
}

/// As many of `items` as fit in `bytes`, and how many that is.
fn fit(items: impl Iterator<Item = Markup>, bytes: usize) -> (Markup, usize) {
    let (mut html, mut count) = (String::new(), 0);
    for PreEscaped(item) in items {
        if html.len() + item.len() > bytes {
            break;
        }
        html += &item;
        count += 1;
    }
    (PreEscaped(html), count)
}

/// Says where the rest is, if `shown` falls short of `all`.
fn left_out(shown: usize, all: usize, noun: &str, place: &str) -> Markup {
    html! {
        @if shown < all {
            p.note { "Left out: " (counted((all - shown) as u64, noun)) ". See " (place) "." }
        }
    }
}

/// The first few of `names`, and how many more of `all` there are.
fn named<'a>(names: impl Iterator<Item = &'a str>, all: usize) -> String {
    let names = Vec::from_iter(names.take(NAMED).map(|it| clip(it, table::FILE_CHARS)));
    match all.saturating_sub(names.len()) {
        0 => names.join(", "),
        more => format!("{} and {} more", names.join(", "), count(more as u64)),
    }
}

/// A filter's menu, with a value and a text for each option. `any` is the text for no choice.
fn choice(
    name: &str,
    any: &str,
    options: impl Iterator<Item = (impl Display, impl Display)>,
) -> Markup {
    html! {
        select name=(name) aria-label=(any) {
            option value="" { (any) }
            @for (value, text) in options.take(OPTIONS) { option value=(value.to_string()) { (text.to_string()) } }
        }
    }
}

fn families(study: &Study) -> Markup {
    let names = study.overall.keys().filter(|name| !name.is_empty());
    let names = names.map(|name| clip(name, table::FAMILY_CHARS));
    choice(
        "family",
        "any family",
        names.map(|name| (name.clone(), name)),
    )
}

/// The options of a menu of variants, each label after `prefix`.
fn variants(study: &Study, prefix: &str) -> impl Iterator<Item = (String, String)> {
    let series = study
        .series
        .iter()
        .enumerate()
        .filter(|(_, it)| !it.algo.is_empty());
    series.map(move |(number, it)| (number.to_string(), format!("{prefix}{}", it.label)))
}
