//! Replays every solution that is stored with a corpus, or that a CSV file gives for it.

use std::ops::ControlFlow;

use anyhow::Result;

use super::{Grader, Verification};
use crate::corpus::{Corpus, Item, Reader, Reply, catch_panic};
use crate::family::Rules;
use crate::results::{Answer, Answers, Status};
use crate::runner::{Feed, map_in_order};

/// One solution replayed, or why there was no instance to replay it on.
pub(crate) struct Replayed {
    pub(crate) file: String,
    pub(crate) index: u64,
    pub(crate) grade: Result<Verification, (Status, String)>,
    /// The answer's cells under the other columns of its table; none if no row is behind this one.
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
    pub(crate) grader: &'a Grader,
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
            let mut reader = Reader::new(self.rules).with_expected().with_replies();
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
                        None if !item.replies.is_empty() => {
                            let answer =
                                |it: Reply| Answer::of_record(it, &self.corpus.other_columns);
                            item.replies.drain(..).map(answer).collect()
                        }
                        None => item.solutions.drain(..).map(Answer::from).collect(),
                    };
                    left.unanswered += u64::from(answers.is_empty() && item.instance.is_ok());
                    let bytes = item.bytes;
                    feed((item, answers), bytes)
                })
            });
        };
        let grader = self.grader;
        let replay = |(item, answers): (Item, Vec<Answer>)| replay(grader, &item, answers);
        map_in_order(grader.jobs, read, replay, |replays| {
            replays.into_iter().try_for_each(&mut report)
        })?;
        let Some(mut answers) = self.answers else {
            return Ok(left);
        };
        for (file, index, answer) in answers.claim_strays() {
            report(Replayed {
                grade: Err((
                    Status::Invalid,
                    format!("{file}: there is no instance {index}"),
                )),
                file,
                index,
                others: answer.others,
            })?;
        }
        left.unmatched = answers.unclaimed();
        Ok(left)
    }
}

fn replay(grader: &Grader, item: &Item, mut answers: Vec<Answer>) -> Vec<Replayed> {
    // An invalid instance has a row for each record or CSV row that answers it, and at least one.
    if item.instance.is_err() && answers.iter().all(|answer| !answer.is_from_table) {
        answers = vec![Answer::default()];
    }
    let replay_one = |answer: Answer| {
        let mut known = item.expected.as_deref().cloned().unwrap_or_default();
        known.min_moves = answer.min_moves.or(known.min_moves);
        known.min_pushes = answer.min_pushes.or(known.min_pushes);
        let grade = item.instance().and_then(|instance| {
            let graded = catch_panic(|| grader.grade(instance, &answer.text, Some(&known)));
            graded.map_err(|panic| (Status::Crashed, format!("the verifier {panic}")))
        });
        Replayed {
            file: item.file.label.clone(),
            index: item.index,
            grade,
            others: answer.others,
        }
    };
    answers.into_iter().map(replay_one).collect()
}
