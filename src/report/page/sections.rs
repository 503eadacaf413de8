//! The summary, the pairs, the plots and the viewer.

use maud::{Markup, PreEscaped, html};

use super::films::Films;
use super::{SECTION_BYTES, fit, left_out};
use crate::report::overview::{Detail, NAME_COLUMNS, Overview};
use crate::report::pairs::Pair;
use crate::report::plots::{Plot, Plots};
use crate::report::study::Study;
use crate::report::units::{cell, clip, count, counted, figure};

/// How many of the files that are gone the page names.
const NAMED_FILES: usize = 5;

pub(super) fn summary(study: &Study) -> Markup {
    let Overview { header, lines } = Overview::new(study, Detail::Full);
    let line = |cells: &Vec<String>| {
        html! { tr { @for (at, text) in cells.iter().enumerate() { td.n[at >= NAME_COLUMNS] { (text) } } } }
    };
    let (body, shown) = fit(lines.iter().map(line), SECTION_BYTES);
    html! {
        section #summary {
            h2 { "Summary" }
            div.scroll { table {
                thead { tr { @for (at, name) in header.iter().enumerate() { th.n[at >= NAME_COLUMNS] { (name) } } } }
                tbody { (body) }
            } }
            p.note {
                "Times are wall times of every run, answered or not. PAR-2 is their mean with twice "
                "the time limit for each run without an answer. Sizes are means over each "
                "variant's own solutions."
            }
            (left_out(shown, lines.len(), "line", "summary.csv"))
        }
    }
}

pub(super) fn pairs(study: &Study, pairs: &[Pair]) -> Markup {
    let line = |pair: &Pair| {
        let labels = pair.labels(study);
        let ([a, b], ratio) = pair.quicker_first();
        let interval = ratio.and_then(|ratio| ratio.interval);
        html! { tr {
            td { (labels[a]) }
            td { (labels[b]) }
            td.n { (count(ratio.map_or(0, |ratio| ratio.instances))) }
            td.n { (count(pair.only[a])) }
            td.n { (count(pair.only[b])) }
            td.n { (cell(ratio.map(|ratio| figure(ratio.mean) + "×"))) }
            td.n { @if let Some((low, high)) = interval { (figure(low)) " to " (figure(high)) } }
            td { @match pair.faster() {
                Some(side) => b { (labels[side]) },
                None if interval.is_some() => "no difference shown",
                None => "too few instances",
            } }
        } }
    };
    let (body, shown) = fit(pairs.iter().map(line), SECTION_BYTES);
    html! {
        @if !pairs.is_empty() {
            section #pairs {
                h2 { "Head to head" }
                div.scroll { table {
                    thead { tr {
                        th { "A" } th { "B" }
                        th.n { "both solve" } th.n { "only A" } th.n { "only B" }
                        th.n { "speed of A over B" } th.n { "95% interval" } th { "faster" }
                    } }
                    tbody { (body) }
                } }
                p.note {
                    "The ratio is a geometric mean over the instances that both solve, each at the "
                    "median of its repeats, and the interval is a paired bootstrap. A proof that "
                    "there is no solution counts as solving; a wrong answer does not."
                }
                (left_out(shown, pairs.len(), "pair", "pairs.csv"))
            }
        }
    }
}

pub(super) fn plots(plots: &Plots, pairs: usize) -> Markup {
    // The plotting library has escaped the labels.
    let figure =
        |plot: &Plot| html! { figure { (PreEscaped(&plot.svg)) figcaption { (plot.caption) } } };
    html! {
        @if let Some(plot) = &plots.cactus {
            section #cactus { h2 { "Instances solved" } (figure(plot)) }
        }
        @if let Some(plot) = &plots.speedup {
            section #speedup { h2 { "Speed-up by thread count" } (figure(plot)) }
        }
        @if !plots.scatters.is_empty() {
            section #scatter {
                h2 { "Instance by instance" }
                p.note {
                    "A point is an instance. Above the diagonal, the variant along the bottom is "
                    "faster. A point on an orange line was not solved by one of the two."
                }
                div.plots { @for plot in &plots.scatters { (figure(plot)) } }
                (left_out(plots.scatters.len(), pairs, "pair", "pairs.csv"))
            }
        }
    }
}

pub(super) fn viewer(films: &Films) -> Markup {
    let lost = films.lost_files.iter().take(NAMED_FILES);
    let named: Vec<_> = lost.map(|file| clip(file, 200)).collect();
    let buttons = [
        ("first", "Start"),
        ("back", "Back"),
        ("play", "Play"),
        ("next", "Next"),
        ("last", "End"),
    ];
    html! {
        section #viewer {
            h2 { "Solutions" }
            @if films.is_empty() {
                p.note { "There is no solution to show." }
            } @else {
                div.controls { select #film aria-label="Solution" {} }
                div.controls {
                    @for (id, name) in buttons { button id=(id) { (name) } }
                    input #step type="range" min="0" value="0" aria-label="Step";
                    output #position {}
                }
                canvas #board tabindex="0" role="img" aria-label="The board at this step" {}
            }
            @if films.left_out > 0 {
                p.note {
                    "Left out for room: " (counted(films.left_out as u64, "solution"))
                    " of the table below. runs.csv holds every answer."
                }
            }
            @if !named.is_empty() {
                p.warning {
                    "Some solutions cannot be shown, because their files are gone or have changed "
                    "since the run: " (named.join(", "))
                    @if films.lost_files.len() > named.len() {
                        " and " (films.lost_files.len() - named.len()) " more"
                    }
                    "."
                }
            }
        }
    }
}
