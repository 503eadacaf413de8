//! How much a variant's count of solved instances varies with the seed.

use std::collections::BTreeMap;

use super::study::Study;
use super::tally::Trial;
use crate::report::output::Files;
use crate::report::text::table::{Cell, Table};
use crate::report::text::units::{self, clip_apart, precise};
use crate::results::guard;

const NAME_CHARS: usize = 80;

/// One variant under two seeds or more, whether they came from `--seed` or from a sweep.
pub(crate) struct Spread {
    /// Without its `seed` parameter.
    name: String,
    instances: u64,
    /// For each seed, the instances solved: a mean, where the seed was repeated.
    solved: BTreeMap<u64, f64>,
}

impl Spread {
    /// The least, the mean, the most and the sample's standard deviation.
    fn figures(&self) -> [f64; 4] {
        let counts = || self.solved.values().copied();
        let seeds = self.solved.len() as f64;
        let mean = counts().sum::<f64>() / seeds;
        let squares: f64 = counts().map(|count| (count - mean).powi(2)).sum();
        let (least, most) = (counts().fold(mean, f64::min), counts().fold(mean, f64::max));
        [least, mean, most, (squares / (seeds - 1.0)).sqrt()]
    }
}

pub(crate) fn spreads(study: &Study) -> Vec<Spread> {
    // Counts belong together if all but the seed is the same, down to the number of instances,
    // which sets aside a repeat that was cut short.
    let mut groups = BTreeMap::<_, (usize, BTreeMap<u64, Vec<u64>>)>::new();
    for (number, series) in study.series.iter().enumerate() {
        let mut trials = BTreeMap::<_, Trial>::new();
        for (&key, part) in study.tallies_of(number).flat_map(|tally| &tally.trials) {
            let trial = trials.entry(key).or_default();
            trial.attempted += part.attempted;
            trial.solved += part.solved;
        }
        let plan = (study.folders[series.folder].manifest.as_ref()).map(|it| &it.plan);
        let limits = plan.map(|it| (it.time_limit_seconds.map(f64::to_bits), it.node_limit));
        let setting = (
            &series.goal,
            series.threads,
            limits,
            plan.map(|it| &it.files),
        );
        for ((seed, _), trial) in trials {
            let key = (series.algo_without("seed"), trial.attempted, setting);
            let (_, seeds) = groups.entry(key).or_insert((number, BTreeMap::new()));
            seeds.entry(seed).or_default().push(trial.solved);
        }
    }
    let mut groups: Vec<_> = groups.into_iter().filter(|it| it.1.1.len() > 1).collect();
    tiny_sort::stable::sort_by_key(&mut groups, |(_, (first, _))| *first);
    let algos: Vec<_> = groups.iter().map(|(key, _)| key.0.as_str()).collect();
    let mut namesakes = BTreeMap::<&str, usize>::new();
    algos
        .iter()
        .for_each(|algo| *namesakes.entry(algo).or_default() += 1);
    let mean = |counts: &Vec<u64>| counts.iter().sum::<u64>() as f64 / counts.len() as f64;
    let named = groups.iter().zip(clip_apart(&algos, NAME_CHARS));
    let spreads = named.map(|(((algo, instances, _), (first, seeds)), name)| Spread {
        name: match namesakes[algo.as_str()] {
            1 if study.label(*first) == study.series[*first].name => name,
            _ => study.label(*first).to_owned(),
        },
        instances: *instances,
        solved: seeds.iter().map(|(&seed, it)| (seed, mean(it))).collect(),
    });
    spreads.collect()
}

pub(crate) fn table(spreads: &[Spread]) -> Table {
    let number = |value: f64| match value.fract() {
        0.0 => units::count(value as u64),
        _ => format!("{value:.1}"),
    };
    Table::new(spreads.iter().map(|spread| {
        let [least, mean, most, deviation] = spread.figures();
        vec![
            Cell::words("variant", spread.name.clone()),
            Cell::nonzero("seeds", spread.solved.len() as u64),
            Cell::nonzero("instances", spread.instances),
            Cell::figure("solved", format!("{} to {}", number(least), number(most))),
            Cell::figure("mean", number(mean)),
            Cell::figure("std. dev.", format!("{deviation:.2}")),
        ]
    }))
}

/// A paragraph to follow the summary, or nothing.
pub(crate) fn for_terminal(spreads: &[Spread]) -> String {
    match spreads {
        [] => String::new(),
        _ => format!("\n\nOver seeds:\n{}", table(spreads).for_terminal()),
    }
}

/// `seeds.csv`: a row for each variant and seed, if any variant had several.
pub(crate) fn write(spreads: &[Spread], files: &mut Files) {
    if spreads.is_empty() {
        return;
    }
    let records = spreads.iter().flat_map(|spread| {
        spread.solved.iter().map(|(seed, &solved)| {
            let name = guard(&spread.name).into_owned();
            [
                name,
                seed.to_string(),
                spread.instances.to_string(),
                precise(solved),
            ]
        })
    });
    let header = ["variant", "seed", "instances", "solved"];
    files.add_records("seeds.csv", header, records);
}
