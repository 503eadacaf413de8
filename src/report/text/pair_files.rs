//! `pairs.csv`, and for each pair the instances that only one of the two decides.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::units::{cell, decimal, precise};
use crate::report::comparison::Comparison;
use crate::report::output::Files;
use crate::report::stats::mcnemar;
use crate::report::stats::pairs::{Criterion, Pair};
use crate::report::stats::ratio::Ratio;
use crate::report::stats::runs::RowNumber;
use crate::report::stats::scores::Mark;
use crate::report::stats::study::Study;
use crate::results::{Row, guard};

#[rustfmt::skip]
const COLUMNS: [&str; 21] = [
    "a", "b", "instances", "both", "only_a", "only_b", "ratio", "ratio_low", "ratio_high", "faster",
    "list", "size_ratio", "size_ratio_low", "size_ratio_high", "size_instances", "shorter",
    "solved_p", "solves_more", "winner", "criterion", "p",
];
/// Of each variant in a file's name, so that two fit any file system.
const SLUG_CHARS: usize = 60;

/// What the files of each pair are called.
pub(crate) fn stems(study: &Study, pairs: &[Pair]) -> Vec<String> {
    let slugs = slugs(study.series.iter().map(|series| series.name.as_str()));
    let stem = |pair: &Pair| format!("{}_vs_{}", slugs[pair.series[0]], slugs[pair.series[1]]);
    pairs.iter().map(stem).collect()
}

/// Names that are safe in a path, and differ even where letter case does not count.
fn slugs<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut copies = BTreeMap::<String, usize>::new();
    let slug = |name: &str| {
        let words = name.split(|c: char| !c.is_ascii_alphanumeric());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let mut base = words.join("-").to_ascii_lowercase();
        base.truncate(SLUG_CHARS);
        match *copies
            .entry(base.clone())
            .and_modify(|it| *it += 1)
            .or_insert(1)
        {
            1 => base,
            copy => format!("{base}.{copy}"),
        }
    };
    names.map(slug).collect()
}

fn list_name(stem: &str) -> String {
    format!("pairs/{stem}.csv")
}

pub(crate) fn write_ratios(comparison: &Comparison, stems: &[String], files: &mut Files) {
    let Comparison {
        study,
        pairs,
        tests,
        ..
    } = comparison;
    let record = |(pair, stem): (&Pair, &String)| {
        let labels = pair.labels(study).map(|label| guard(label).into_owned());
        let winner = |side: Option<usize>| cell(side.map(|side| &labels[side]));
        let [time, time_low, time_high] = Ratio::figures(pair.effort).map(precise);
        let [size, size_low, size_high] = Ratio::figures(pair.size).map(precise);
        let decision = pair.decision();
        [
            labels[0].clone(),
            labels[1].clone(),
            pair.attempted.to_string(),
            pair.both.to_string(),
            pair.only[0].to_string(),
            pair.only[1].to_string(),
            time,
            time_low,
            time_high,
            winner(pair.faster()),
            list_name(stem),
            size,
            size_low,
            size_high,
            pair.size.map_or(0, |ratio| ratio.instances).to_string(),
            winner(pair.shorter()),
            mcnemar::stored(pair.raw_p(Criterion::Decided)),
            winner(pair.better(Criterion::Decided)),
            winner(decision.map(|it| it.side)),
            cell(decision.map(|it| it.criterion.name(tests.measure))),
            cell(
                decision
                    .and_then(|it| pair.p_value(it.criterion))
                    .map(mcnemar::stored),
            ),
        ]
    };
    if !pairs.is_empty() {
        files.add_records("pairs.csv", COLUMNS, pairs.iter().zip(stems).map(record));
    }
}

/// Gathers the names of the listed instances while the rows are read a second time.
pub(crate) struct Lists<'a> {
    comparison: &'a Comparison,
    /// By the row of the run that decided the instance.
    names: FxHashMap<RowNumber, Name>,
}

#[derive(Default)]
struct Name {
    file: String,
    index: u64,
    title: String,
    fingerprint: String,
}

/// On each instance that only one of a pair decides: that side, its mark and the other's.
fn wins<'a>(
    comparison: &'a Comparison,
    pair: &Pair,
) -> impl Iterator<Item = (usize, &'a Mark, &'a Mark)> {
    let shared = comparison.scores.shared(pair.series, None);
    shared.filter(|[a, b]| a.decides != b.decides).map(|marks| {
        let side = usize::from(marks[1].decides);
        (side, marks[side], marks[1 - side])
    })
}

impl<'a> Lists<'a> {
    pub(crate) fn new(comparison: &'a Comparison) -> Self {
        let wins = (comparison.pairs.iter()).flat_map(|pair| wins(comparison, pair));
        let names = wins
            .map(|(_, winner, _)| (winner.row, Name::default()))
            .collect();
        Self { comparison, names }
    }

    pub(crate) fn offer(&mut self, number: RowNumber, row: &Row) {
        if let Some(name) = self.names.get_mut(&number) {
            *name = Name {
                file: row.file.clone(),
                index: row.index,
                title: row.title.clone(),
                fingerprint: row.fingerprint.clone(),
            };
        }
    }

    /// Each list is in the corpus's order, whatever the order in which the runs ended.
    pub(crate) fn write(self, stems: &[String], files: &mut Files) {
        let Comparison {
            study,
            scores,
            pairs,
            tests,
            ..
        } = self.comparison;
        let median = format!("median_{}", tests.measure.unit());
        #[rustfmt::skip]
        let header = [
            "file", "index", "title", "family", "fingerprint", "solved_by", "status", &median,
            "other", "other_status",
        ];
        for (pair, stem) in pairs.iter().zip(stems) {
            let named = wins(self.comparison, pair).map(|win| (&self.names[&win.1.row], win));
            let mut named = Vec::from_iter(named);
            tiny_sort::stable::sort_by(&mut named, |(a, _), (b, _)| {
                natord::compare(&a.file, &b.file).then(a.index.cmp(&b.index))
            });
            let (labels, text) = (pair.labels(study), |text: &str| guard(text).into_owned());
            let records = named.into_iter().map(|(name, (side, winner, loser))| {
                [
                    text(&name.file),
                    name.index.to_string(),
                    text(&name.title),
                    text(&scores.families[winner.family as usize]),
                    text(&name.fingerprint),
                    text(labels[side]),
                    text(winner.result()),
                    decimal(winner.effort()),
                    text(labels[1 - side]),
                    text(loser.result()),
                ]
            });
            files.add_records(&list_name(stem), header, records);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slugs_are_distinct_and_stay_in_their_folder() {
        let labels = ["astar:weight=1.5", "../A", "a", "A [2 threads]"];
        let expected = ["astar-weight-1-5", "a", "a.2", "a-2-threads"];
        assert_eq!(slugs(labels.into_iter()), expected);
    }
}
