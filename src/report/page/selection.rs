//! Which rows go on the page, when it cannot hold them all.

use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use crate::report::runs::{RowNumber, Runs, Standing};
use crate::report::study::Study;
use crate::report::units::clip;
use crate::results::{Row, Status, Verdict};

/// About as many as a browser sorts without a pause.
const TABLE_ROWS: usize = 3000;
/// Of each kind, so that a flood of invalid input cannot hide a wrong answer.
const PROBLEM_ROWS: usize = 100;
/// A longer answer would not fit the viewer's share of the page.
const ANSWER_BYTES: usize = 32 << 10;
const NAME_CHARS: usize = 100;
const DETAIL_CHARS: usize = 300;

/// The kinds of row that the page opens with, worst first.
pub(super) const PROBLEMS: [&str; 3] = ["wrong", "crashed", "invalid"];

/// A row's position in [`PROBLEMS`].
pub(super) fn problem(row: &Row) -> Option<usize> {
    let wrong = row.verdict == Some(Verdict::Wrong);
    let kinds = [
        wrong,
        row.status == Status::Crashed,
        row.status == Status::Invalid,
    ];
    kinds.iter().position(|&is| is)
}

pub(super) struct Shown {
    pub(super) folder: usize,
    pub(super) row: Row,
}

pub(crate) struct Selection {
    /// `None` where every row fits.
    wanted: Option<FxHashSet<RowNumber>>,
    pub(super) rows: Vec<Shown>,
    /// How many rows there are of each of [`PROBLEMS`], shown or not.
    pub(super) problems: [usize; PROBLEMS.len()],
}

impl Selection {
    pub(in crate::report) fn new(study: &Study, runs: &Runs) -> Self {
        let instances = (TABLE_ROWS / study.series.len().max(1)).max(3);
        Self {
            wanted: (study.row_count() > TABLE_ROWS as u64).then(|| telling_rows(runs, instances)),
            rows: Vec::new(),
            problems: Default::default(),
        }
    }

    pub(in crate::report) fn offer(&mut self, number: RowNumber, folder: usize, row: &Row) {
        let listed_problem = problem(row).is_some_and(|kind| {
            self.problems[kind] += 1;
            self.problems[kind] <= PROBLEM_ROWS
        });
        if listed_problem
            || self
                .wanted
                .as_ref()
                .is_none_or(|rows| rows.contains(&number))
        {
            let mut row = row.clone();
            row.title = clip(&row.title, NAME_CHARS);
            row.detail = clip(&row.detail, DETAIL_CHARS);
            row.count = row.count.map(|count| clip(&count, NAME_CHARS));
            if row.answer.len() > ANSWER_BYTES {
                row.answer = String::new();
            }
            self.rows.push(Shown { folder, row });
        }
    }

    /// The first few of each kind, worst kind first.
    pub(super) fn problem_rows(&self) -> impl Iterator<Item = &Shown> {
        (0..PROBLEMS.len()).flat_map(|kind| {
            let of_kind = self
                .rows
                .iter()
                .filter(move |it| problem(&it.row) == Some(kind));
            of_kind.take(PROBLEM_ROWS)
        })
    }

    pub(super) fn is_sampled(&self) -> bool {
        self.wanted.is_some()
    }
}

/// The typical run of each series on about `instances` instances: up to a third that only some
/// series solve, a third that took longest to solve, and the rest a fair sample.
fn telling_rows(runs: &Runs, instances: usize) -> FxHashSet<RowNumber> {
    let (mut disputed, mut sample) = (Vec::new(), Vec::new());
    let mut slowest = BinaryHeap::new();
    let rows = |instance: &[Standing]| {
        instance
            .iter()
            .map(|it| it.typical().row)
            .collect::<Vec<_>>()
    };
    runs.each_instance(|instance| {
        let times = instance.iter().filter_map(|standing| standing.solved_ms());
        let solvers = times.clone().count();
        if 0 < solvers && solvers < instance.len() && disputed.len() < instances / 3 {
            return disputed.push(rows(instance));
        }
        if sample.len() < instances {
            sample.push(rows(instance));
        }
        // The heap's top is the quickest that it holds.
        let quickness = std::cmp::Reverse(times.fold(0.0, f64::max).to_bits());
        if slowest.len() < instances / 3 {
            slowest.push((quickness, rows(instance)));
        } else if let Some(mut top) = slowest.peek_mut().filter(|top| quickness < top.0) {
            *top = (quickness, rows(instance));
        }
    });
    let mut seen = FxHashSet::default();
    let slowest = slowest.into_iter().map(|(_, rows)| rows);
    let all = disputed.into_iter().chain(slowest).chain(sample);
    let distinct = all.filter(|rows| seen.insert(rows[0]));
    distinct.take(instances).flatten().collect()
}
