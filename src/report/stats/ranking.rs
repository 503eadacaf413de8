//! The series from best to worst, each held against one of them.

use anyhow::Result;

use super::order;
use super::pairs::{Comparer, Pair};
use super::scores::{FamilyId, Field, Scores};
use crate::results::Status;

/// What one series achieved. Each instance counts once, by its typical run.
#[derive(Clone, Default)]
pub(crate) struct Record {
    pub(crate) series: usize,
    /// One more than the number of series that rank above it.
    pub(crate) rank: u64,
    pub(crate) attempted: u64,
    pub(crate) wrong: u64,
    pub(crate) solved: u64,
    pub(crate) unsolvable: u64,
    pub(crate) proved: u64,
    pub(crate) score: f64,
    /// Instances on which it reached a limit, but had a solution by then.
    pub(crate) unfinished: u64,
    /// Instances that it decides and that every other series that tried does not.
    pub(crate) alone: u64,
    /// The geometric mean of its efforts, where it decides.
    pub(crate) mean_effort: Option<f64>,
    /// Against the reference, which is A. The reference itself has none.
    pub(crate) pair: Option<Pair>,
}

impl Record {
    pub(crate) fn new(scores: &Scores, series: usize, family: Option<FamilyId>) -> Self {
        let mut record = Self::default();
        let (mut logarithms, mut efforts) = (0.0, 0.0);
        for mark in scores.of(series, family) {
            record.attempted += 1;
            record.wrong += u64::from(mark.wrong);
            record.solved += u64::from(mark.decides && mark.status == Status::Solved);
            record.unsolvable += u64::from(mark.decides && mark.status == Status::Unsolvable);
            record.proved += u64::from(mark.proves);
            record.score += f64::from(mark.score);
            record.unfinished += u64::from(mark.unfinished);
            record.alone += u64::from(mark.alone);
            if let Some(effort) = mark.effort() {
                (logarithms, efforts) = (logarithms + effort.ln(), efforts + 1.0);
            }
        }
        Self {
            series,
            mean_effort: (efforts > 0.0).then(|| f64::exp(logarithms / efforts)),
            ..record
        }
    }

    pub(crate) fn decided(&self) -> u64 {
        self.solved + self.unsolvable
    }

    /// Lower is better. This orders only the series that share a rank.
    fn totals(&self, seeks_minimum: bool) -> [f64; 4] {
        let (answers, score) = match seeks_minimum {
            true => (self.proved, self.score),
            false => (self.decided(), 0.0),
        };
        let effort = self.mean_effort.unwrap_or(f64::MAX);
        [self.wrong as f64, -(answers as f64), -score, effort]
    }
}

pub(crate) struct Ranking {
    /// The one family that it covers, unless it covers all.
    pub(crate) family: Option<String>,
    /// The best first, and never empty.
    pub(crate) records: Vec<Record>,
    /// The series that the others are held against: the baseline, or else the first.
    pub(crate) reference: usize,
    /// The first as A against its closest rival: the next that shares its rank, or else the next that
    /// it beats.
    pub(crate) lead: Option<Pair>,
}

/// If all series serve the same families, there is one field.
/// Otherwise each family has its own, and those with the most series come first.
pub(crate) fn fields(scores: &Scores) -> Vec<Field> {
    let families = (0..scores.families.len() as FamilyId).map(Some);
    let mut fields = Vec::from_iter(families.map(|family| (family, scores.entrants(family))));
    fields.retain(|(_, entrants)| !entrants.is_empty());
    if fields.windows(2).all(|two| two[0].1 == two[1].1) {
        return Vec::from_iter(fields.pop().map(|(_, entrants)| (None, entrants)));
    }
    tiny_sort::stable::sort_by_key(&mut fields, |(_, entrants)| {
        std::cmp::Reverse(entrants.len())
    });
    fields
}

impl Ranking {
    pub(crate) fn new(
        comparer: Comparer,
        (family, mut entrants): Field,
        baseline: Option<usize>,
    ) -> Result<Self> {
        let Comparer {
            study,
            scores,
            tests,
        } = comparer;
        let mut by_series = vec![Record::default(); study.series.len()];
        for &series in &entrants {
            by_series[series] = Record::new(scores, series, family);
        }
        tiny_sort::stable::sort_by(&mut entrants, |&a, &b| {
            let [a, b] = [a, b].map(|series| by_series[series].totals(tests.seeks_minimum));
            a.partial_cmp(&b).expect("the totals are numbers")
        });
        let pair = |series| (study.check_interrupt()).map(|()| comparer.pair(series, family));
        let tiers = order::tiers(&entrants, |series| {
            Ok(pair(series)?.decision().map(|decision| decision.side))
        })?;

        let first = tiers[0][0];
        let reference = baseline.filter(|it| entrants.contains(it)).unwrap_or(first);
        let (mut records, mut lead) = (Vec::new(), None);
        for tier in tiers {
            let rank = records.len() as u64 + 1;
            for series in tier {
                if lead.is_none() && series != first {
                    let wins = |pair: &Pair| pair.decision().is_some_and(|it| it.side == 0);
                    lead = Some(pair([first, series])?).filter(|it| rank == 1 || wins(it));
                }
                let against = (series != reference).then(|| pair([reference, series]));
                records.push(Record {
                    rank,
                    pair: against.transpose()?.filter(|pair| pair.attempted > 0),
                    ..std::mem::take(&mut by_series[series])
                });
            }
        }
        Ok(Self {
            family: family.map(|family| scores.families[family as usize].clone()),
            records,
            reference,
            lead,
        })
    }

    /// Those that share the first rank.
    pub(crate) fn leaders(&self) -> &[Record] {
        &self.records[..self.records.partition_point(|record| record.rank == 1)]
    }
}
