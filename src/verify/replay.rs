//! Replays every solution that is stored with a corpus, or that a CSV file gives for it.

use std::ops::ControlFlow;

use anyhow::Result;

use crate::corpus::{Corpus, Item, Reader, catch_panic};
use crate::family::{Expected, Reason, Rules, Sizes};
use crate::os;
use crate::results::{Answer, Answers, Status, Verdict};
use crate::runner::{Feed, map_in_order};

/// One solution replayed, or why there was no instance to replay it on.
#[derive(Default)]
pub(crate) struct Replayed {
    pub(crate) file: String,
    pub(crate) index: u64,
    pub(crate) status: Status,
    pub(crate) verdict: Option<Verdict>,
    pub(crate) sizes: Sizes,
    pub(crate) detail: String,
    /// How far a correct answer is above the known least cost, or else the known fewest moves.
    pub(crate) gap: Option<f64>,
    /// How far it is above the known fewest pushes.
    pub(crate) push_gap: Option<i64>,
    pub(crate) reason: Option<Reason>,
    /// The answer's cells under [`Answers::other_columns`]; none if no row is behind this one.
    pub(crate) others: Vec<String>,
}

/// What a replay passed over.
#[derive(Default)]
pub(crate) struct Leftovers {
    /// The instances that had no solution to replay.
    pub(crate) unanswered: u64,
    /// The answers to files that are not in the corpus.
    pub(crate) unmatched: usize,
    pub(crate) warnings: Vec<String>,
}

pub(crate) struct Replayer<'a> {
    pub(crate) corpus: &'a Corpus,
    pub(crate) rules: &'a Rules,
    /// These take the place of the solutions that are stored with the instances.
    pub(crate) answers: Option<Answers>,
    pub(crate) lenient: bool,
}

impl Replayer<'_> {
    /// Gives `report` each replay in the corpus's order.
    pub(crate) fn run(
        mut self,
        mut report: impl FnMut(Replayed) -> Result<()> + Send,
    ) -> Result<Leftovers> {
        let mut left = Leftovers::default();
        if let Some(answers) = &mut self.answers {
            answers.match_files(self.corpus);
        }
        let read = |feed: &mut Feed<(Item, Vec<Answer>)>| {
            let mut reader = Reader::new(self.rules).with_expected();
            let _ = self.corpus.files.iter().try_for_each(|file| {
                reader.read(file, &mut |mut item| {
                    // A mistake in `expected.csv` costs only a gap, so it is no row.
                    if item.file.path != file.path {
                        left.warnings
                            .extend(item.instance().err().map(|(_, why)| why));
                        return ControlFlow::Continue(());
                    }
                    let answers = match &mut self.answers {
                        Some(answers) => answers.claim(&item),
                        None => item.solutions.drain(..).map(Answer::from).collect(),
                    };
                    left.unanswered += u64::from(answers.is_empty() && item.instance.is_ok());
                    let bytes = item.bytes;
                    feed((item, answers), bytes)
                })
            });
        };
        let lenient = self.lenient;
        let replay = |(item, answers): (Item, Vec<Answer>)| replay(&item, answers, lenient);
        map_in_order(os::cores(), read, replay, |replays| {
            replays.into_iter().try_for_each(&mut report)
        })?;
        let Some(mut answers) = self.answers else {
            return Ok(left);
        };
        for (file, index, answer) in answers.claim_strays() {
            report(Replayed {
                detail: format!("{file}: there is no instance {index}"),
                file,
                index,
                status: Status::Invalid,
                others: answer.others,
                ..Replayed::default()
            })?;
        }
        left.unmatched = answers.unclaimed();
        Ok(left)
    }
}

fn replay(item: &Item, mut answers: Vec<Answer>, lenient: bool) -> Vec<Replayed> {
    // An invalid instance has a row for each row of a CSV file that answers it, and at least one.
    if item.instance.is_err() && answers.iter().all(|answer| !answer.is_from_csv) {
        answers = vec![Answer::default()];
    }
    let replay_one = |answer: Answer| {
        let mut row = Replayed {
            file: item.file.label.clone(),
            index: item.index,
            status: Status::Solved,
            ..Replayed::default()
        };
        let checked = item.instance().and_then(|instance| {
            let checked = catch_panic(|| super::check(instance, &answer.text, lenient));
            checked.map_err(|panic| (Status::Crashed, format!("the verifier {panic}")))
        });
        match checked {
            Ok(Ok(sizes)) => {
                (row.verdict, row.sizes) = (Some(Verdict::Correct), sizes);
                (row.gap, row.push_gap) = gaps(sizes, &answer, item.expected.as_deref());
            }
            Ok(Err(rejection)) => {
                row.verdict = Some(Verdict::Wrong);
                (row.reason, row.detail) = (Some(rejection.reason), rejection.detail);
            }
            Err(fault) => (row.status, row.detail) = fault,
        }
        row.others = answer.others;
        row
    };
    answers.into_iter().map(replay_one).collect()
}

/// The values of [`Replayed::gap`] and [`Replayed::push_gap`].
fn gaps(sizes: Sizes, answer: &Answer, known: Option<&Expected>) -> (Option<f64>, Option<i64>) {
    let above = |size: Option<u64>, least: Option<u64>| Some(size? as i64 - least? as i64);
    let least_moves = answer.min_moves.or(known.and_then(|known| known.min_moves));
    let least_pushes = answer
        .min_pushes
        .or(known.and_then(|known| known.min_pushes));
    let costs = sizes.cost.zip(known.and_then(|known| known.min_cost));
    // Published costs have two decimals, and adding zero drops the sign of a rounded -0.
    let cost_gap = costs.map(|(cost, least)| ((cost - least) * 100.0).round() / 100.0 + 0.0);
    let move_gap = above(sizes.moves, least_moves).map(|gap| gap as f64);
    (cost_gap.or(move_gap), above(sizes.pushes, least_pushes))
}
