//! The coverage table of a paper: a line for each group of instances, and a column for each variant.

use std::collections::BTreeMap;
use std::str::FromStr;

use super::table::{Cell, Table};
use super::units::{clip, count};
use crate::family::by_name;
use crate::report::comparison::Comparison;

const NAME_CHARS: usize = 200;

/// What a line of the coverage table stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grouping {
    /// A file of the corpus.
    File,
    /// A folder of the corpus.
    Folder,
    /// A family.
    Family,
}

impl Grouping {
    pub(crate) const ALL: [Self; 3] = [Self::File, Self::Folder, Self::Family];

    /// The word for it in `--by`.
    pub fn name(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Folder => "folder",
            Self::Family => "family",
        }
    }
}

impl FromStr for Grouping {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        by_name(&Self::ALL, Self::name, ["grouping", "groupings"], text)
    }
}

#[derive(Default)]
struct Counts {
    instances: u64,
    /// For each series that attempted any of them.
    covered: BTreeMap<usize, u64>,
}

/// What the table counts, which is the ranking's first criterion after wrong answers.
pub(crate) fn counted(comparison: &Comparison) -> String {
    match comparison.tests.seeks_minimum {
        true => "Instances proved optimal or unsolvable".to_owned(),
        false => format!("Instances {}d", comparison.study.verb()),
    }
}

pub(crate) fn table(comparison: &Comparison, by: Grouping) -> Table {
    let Comparison {
        study, runs, tests, ..
    } = comparison;
    let (mut groups, mut total) = (BTreeMap::<&str, Counts>::new(), Counts::default());
    runs.each_instance(|instance| {
        let file = runs.place(instance[0]).0;
        let name = match by {
            Grouping::File => study.roots.shown(file),
            Grouping::Folder => study.roots.shown_folder(file),
            Grouping::Family => runs.family(instance[0]),
        };
        for counts in [groups.entry(name).or_default(), &mut total] {
            counts.instances += 1;
            for standing in instance {
                let covers = match tests.seeks_minimum {
                    true => standing.mostly(|run| run.is_proof()),
                    false => standing.decides(),
                };
                *counts.covered.entry(standing.series()).or_default() += u64::from(covers);
            }
        }
    });
    let mut groups = Vec::from_iter(groups);
    tiny_sort::stable::sort_by(&mut groups, |a, b| natord::compare(a.0, b.0));
    let columns = Vec::from_iter(total.covered.keys().copied());
    let line = |(name, counts): (&str, Counts)| {
        let best = counts
            .covered
            .values()
            .max()
            .filter(|&&best| best > 0 && columns.len() > 1);
        let mut cells = vec![
            Cell::words(by.name(), clip(name, NAME_CHARS)),
            Cell::nonzero("instances", counts.instances),
        ];
        cells.extend(columns.iter().map(|series| {
            let covered = counts.covered.get(series);
            let text = covered.map_or("–".to_owned(), |&covered| count(covered));
            Cell::figure(study.label(*series), text).bold_if(best.is_some() && covered == best)
        }));
        cells
    };
    Table::new(groups.into_iter().chain([("Total", total)]).map(line)).with_total()
}
