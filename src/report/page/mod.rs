//! `report.html`: one file that needs no network. Each part has a share of its 5 MB, and says what
//! did not fit.

mod films;
mod run_tables;
mod sections;
mod selection;
mod setup;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::films::Films;
pub(super) use self::selection::Selection;
use super::pairs::Pair;
use super::plots::Plots;
use super::study::Study;
use super::units::{clip, counted};
use crate::family::Registry;

/// The plots bound themselves, at about 1.6 MB.
const TABLE_BYTES: usize = 1_300_000;
const FILM_BYTES: usize = 1_200_000;
/// For each of the problems, the pairs, the summary and the set-up.
const SECTION_BYTES: usize = 150_000;

/// Should some text ever escape its element, it can still load nothing.
const CONTENT_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// The sections that every page has.
const PLACES: [(&str, &str); 4] = [
    ("#summary", "Summary"),
    ("#viewer", "Solutions"),
    ("#runs", "Runs"),
    ("#setup", "Set-up"),
];

pub(super) fn render(
    registry: &Registry,
    study: &Study,
    pairs: &[Pair],
    plots: &Plots,
    mut selection: Selection,
) -> String {
    run_tables::sort(study, &mut selection.rows);
    let films = Films::new(registry, study, &selection.rows, FILM_BYTES);
    let names: Vec<_> = study.folders.iter().map(|folder| folder.name()).collect();
    let name = clip(&names.join(", "), 100);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(CONTENT_POLICY);
                title { (name) " · puzzlemill report" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { (name) }
                    p.note {
                        "A puzzlemill report on " (counted(study.row_count(), "run")) ". "
                        (setup::sharing(study))
                    }
                    nav { @for (place, name) in PLACES { a href=(place) { (name) } } }
                }
                (setup::waiting(study))
                (run_tables::problems(study, &selection))
                (sections::summary(study))
                (sections::pairs(study, pairs))
                (sections::plots(plots, pairs.len()))
                (sections::viewer(&films))
                (run_tables::runs(study, &selection, &films))
                (setup::section(study))
                script #films type="application/json" { (PreEscaped(films.json())) }
                script { (PreEscaped(include_str!("table.js"))) }
                script { (PreEscaped(include_str!("viewer.js"))) }
            }
        }
    };
    page.into_string()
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
