//! Fits the model that gives each Sokoban strategy its share of the work, from which strategy solved
//! which level.
//!
//! ```sh
//! puzzlemill run levels/ --seed 1 --repeat 3 --time-limit 1s --out out
//! cargo run --example fit_shares -- out/runs.csv src/puzzles/sokoban/solver/portfolio/share_weights.rs
//! ```
//!
//! Run both from the same folder, on XSB files. A strategy with a larger share wins more often, so
//! each repetition of the two commands, with a new build, moves the shares further toward the best.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};
use puzzlemill::bench_hooks::sokoban::{STRATEGIES, traits};
use serde::Deserialize;

/// In a quicker run, who wins depends on who began.
const LEAST_MILLISECONDS: f64 = 30.0;
/// The steps of gradient ascent on the mean log-likelihood.
const STEPS: usize = 1500;
/// How hard each weight is drawn to zero, in runs' worth.
const RIDGE: f64 = 1.0;

/// The columns of `runs.csv` that matter here.
#[derive(Deserialize)]
struct Run {
    file: String,
    index: usize,
    wall_ms: Option<f64>,
    found_by: String,
}

/// A level, and how often each strategy has solved it.
struct Sample {
    traits: Vec<f64>,
    wins: [f64; STRATEGIES.len()],
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [runs, file] = &arguments[..] else {
        bail!("usage: fit_shares RUNS_CSV FILE");
    };
    let samples = samples(runs)?;
    ensure!(!samples.is_empty(), "{runs} has no run to learn from");
    let mut text = format!(
        "//! Written by `examples/fit_shares.rs`.\n\n\
         use super::profile::TRAITS;\n\n\
         /// For each strategy, the weight of each of a level's traits in its log-odds.\n\
         pub(super) const WEIGHTS: [(&str, [f64; TRAITS]); {}] = [\n",
        STRATEGIES.len(),
    );
    for (name, weights) in STRATEGIES.iter().zip(fit(&samples)) {
        writeln!(text, "    ({name:?}, {weights:.2?}),")?;
    }
    std::fs::write(file, text + "];\n")?;
    println!("fitted to {} levels", samples.len());
    Ok(())
}

fn samples(runs: &str) -> Result<Vec<Sample>> {
    let mut wins: HashMap<String, HashMap<usize, [f64; STRATEGIES.len()]>> = HashMap::new();
    for run in csv::Reader::from_path(runs)?.deserialize() {
        let run: Run = run?;
        let winner = STRATEGIES.iter().position(|name| *name == run.found_by);
        if let Some(winner) = winner.filter(|_| run.wall_ms >= Some(LEAST_MILLISECONDS)) {
            let of_file = wins.entry(run.file).or_default();
            of_file.entry(run.index).or_default()[winner] += 1.0;
        }
    }
    let mut samples = Vec::new();
    for (file, of_file) in wins {
        let text = std::fs::read_to_string(&file).with_context(|| file.clone())?;
        for (index, traits) in (1..).zip(traits(text)) {
            let both = traits.zip(of_file.get(&index));
            samples.extend(both.map(|(traits, &wins)| Sample { traits, wins }));
        }
    }
    Ok(samples)
}

/// Multinomial logistic regression: for each strategy, a weight for each trait.
fn fit(samples: &[Sample]) -> [Vec<f64>; STRATEGIES.len()] {
    let runs: f64 = samples.iter().flat_map(|sample| sample.wins).sum();
    let mut weights = STRATEGIES.map(|_| vec![0.0; samples[0].traits.len()]);
    for _ in 0..STEPS {
        let before = weights.clone();
        for Sample { traits, wins } in samples {
            let dot = |own: &Vec<f64>| own.iter().zip(traits).map(|(a, b)| a * b).sum::<f64>();
            let odds = before.each_ref().map(|own| dot(own).exp());
            let wins_for_odds = wins.iter().sum::<f64>() / odds.iter().sum::<f64>();
            for (own, (wins, odds)) in weights.iter_mut().zip(wins.iter().zip(odds)) {
                for (weight, value) in own.iter_mut().zip(traits) {
                    *weight += value * (wins - odds * wins_for_odds) / runs;
                }
            }
        }
        (weights.iter_mut().flatten()).for_each(|weight| *weight *= 1.0 - RIDGE / runs);
    }
    weights
}
