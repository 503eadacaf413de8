//! Each series against each other, on the instances that both attempted.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::ratio::{LogRatios, Ratio};
use super::runs::Runs;
use super::study::Study;
use super::units::{count, counted, figure};

/// The least ratio that counts as a difference. Caches, clock speed and the order of runs shift
/// every time of one variant by a few percent, which no resampling of instances can see.
const LEAST_DIFFERENCE: f64 = 1.05;
/// Of each label in a file's name, so that two fit any file system.
const SLUG_CHARS: usize = 60;

pub(super) struct Pair {
    /// The earlier one first.
    pub(super) series: [usize; 2],
    /// What its files are called.
    pub(super) stem: String,
    pub(super) attempted: u64,
    /// How many instances each solves that the other does not.
    pub(super) only: [u64; 2],
    /// How many times as fast as the second the first is, where both solve.
    pub(super) ratio: Option<Ratio>,
}

#[derive(Default)]
struct Score {
    attempted: u64,
    only: [u64; 2],
    ratios: LogRatios,
}

/// The pairs that share an instance, in the order of their series.
pub(super) fn compare(study: &Study, runs: &Runs) -> Vec<Pair> {
    let mut scores = BTreeMap::<_, Score>::new();
    runs.each_instance(|instance| {
        for (at, first) in instance.iter().enumerate() {
            for second in &instance[at + 1..] {
                let score = scores.entry([first.series(), second.series()]).or_default();
                score.attempted += 1;
                match (first.solved_ms(), second.solved_ms()) {
                    (Some(first), Some(second)) => score.ratios.add(second / first),
                    (Some(_), None) => score.only[0] += 1,
                    (None, Some(_)) => score.only[1] += 1,
                    (None, None) => {}
                }
            }
        }
    });
    let slugs = slugs(study.series.iter().map(|series| series.label.as_str()));
    let pair = |(series, score): ([usize; 2], Score)| Pair {
        series,
        stem: format!("{}_vs_{}", slugs[series[0]], slugs[series[1]]),
        attempted: score.attempted,
        only: score.only,
        ratio: score.ratios.estimate(),
    };
    scores.into_par_iter().map(pair).collect()
}

/// Names that are safe in a path, and differ even where letter case does not count.
fn slugs<'a>(labels: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let slug = |label: &str| {
        let words = label.split(|c: char| !c.is_ascii_alphanumeric());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let mut base = words.join("-").to_ascii_lowercase();
        base.truncate(SLUG_CHARS);
        let (mut slug, mut copy) = (base.clone(), 1);
        while !taken.insert(slug.clone()) {
            copy += 1;
            slug = format!("{base}.{copy}");
        }
        slug
    };
    labels.map(slug).collect()
}

impl Pair {
    pub(super) fn labels<'a>(&self, study: &'a Study) -> [&'a str; 2] {
        self.series.map(|series| study.label(series))
    }

    /// Which of the two is faster, if the data show it.
    pub(super) fn faster(&self) -> Option<usize> {
        let ratio = self.ratio?;
        [ratio, ratio.inverse()].iter().position(|ratio| {
            ratio.mean >= LEAST_DIFFERENCE && ratio.interval.is_some_and(|(low, _)| low > 1.0)
        })
    }

    /// The two sides in the order that makes the ratio at least 1, and that ratio.
    pub(super) fn quicker_first(&self) -> ([usize; 2], Option<Ratio>) {
        match self.ratio {
            Some(ratio) if ratio.mean < 1.0 => ([1, 0], Some(ratio.inverse())),
            ratio => ([0, 1], ratio),
        }
    }

    pub(super) fn sentence(&self, study: &Study) -> String {
        let labels = self.labels(study);
        let mut text = self.speed_sentence(labels);
        if self.only != [0, 0] {
            let (sides, _) = self.quicker_first();
            let only =
                sides.map(|side| format!("{} only by {}", count(self.only[side]), labels[side]));
            text += &format!(" Also solved: {}.", only.join(", "));
        }
        text
    }

    fn speed_sentence(&self, labels: [&str; 2]) -> String {
        let (sides, ratio) = self.quicker_first();
        let [first, second] = sides.map(|side| labels[side]);
        let Some(ratio) = ratio else {
            return format!("No instance is solved by both {first} and {second}.");
        };
        let mean = figure(ratio.mean);
        let both = format!(
            "the {} that both solve",
            counted(ratio.instances, "instance")
        );
        let Some((low, high)) = ratio.interval else {
            return format!(
                "The data are too few to show a difference in speed between {first} and {second}: \
                 the ratio is {mean}, but only on {both}."
            );
        };
        let interval = format!("95% interval {} to {}", figure(low), figure(high));
        if self.faster().is_some() {
            return format!("{first} is {mean}× as fast as {second} ({interval}) on {both}.");
        }
        let caveat = if low > 1.0 {
            ", too small to tell from drift"
        } else {
            ""
        };
        format!(
            "The data show no difference in speed between {first} and {second} on {both} \
             (ratio {mean}, {interval}{caveat})."
        )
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
