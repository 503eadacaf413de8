//! Under `optimize`: the known solutions that runs begin with.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::corpus::{Corpus, Item};
use crate::family::{Goal, Instance, Sizes};
use crate::results::{Answers, Row, Verdict};
use crate::runner::Contender;
use crate::search::Budget;

/// Where the solutions to shorten come from: a CSV file, and the instances' own files.
#[derive(Default)]
pub(crate) struct Starts {
    answers: Option<Answers>,
    /// Stands in the plan for the digest of `answers`, if those are a retried folder's.
    inherited_digest: Option<String>,
}

impl Starts {
    /// Fails unless every variant can shorten a solution under its goal.
    pub(crate) fn check(contenders: &[Contender]) -> Result<()> {
        for Contender { label, request, .. } in contenders {
            let goal = request.goal;
            ensure!(
                matches!(goal, Goal::MinMoves | Goal::MinPushes),
                "the goal of `optimize` is min-moves or min-pushes, not {goal}"
            );
            ensure!(
                request.algorithm == "auto",
                "only `auto` shortens solutions, not `{label}`"
            );
        }
        Ok(())
    }

    pub(crate) fn load(csv: Option<&Path>, inherited_digest: Option<String>) -> Result<Self> {
        let answers = csv.map(Answers::load).transpose()?;
        Ok(Self {
            answers,
            inherited_digest,
        })
    }

    /// What the plan holds of `--solutions`.
    pub(crate) fn digest(&self) -> Option<String> {
        (self.inherited_digest.clone()).or_else(|| self.answers().map(Answers::digest))
    }

    /// Whether `item` is to be done. Under `--solutions`, only those that its rows name are.
    pub(crate) fn selects(&self, item: &Item) -> bool {
        // Such an item is a fault of a folder or of an `expected.csv`, which is always reported.
        item.file.family.is_none() || self.answers().is_none_or(|answers| answers.names(item))
    }

    pub(crate) fn answers(&self) -> Option<&Answers> {
        self.answers.as_ref()
    }

    pub(crate) fn matched_to(mut self, corpus: &Corpus) -> Self {
        (self.answers.iter_mut()).for_each(|answers| answers.match_files(corpus));
        self
    }

    /// The candidates for `item`: the answer of the run that is done again, which began with the
    /// best of the others, or else the CSV file's and its own.
    pub(crate) fn of(&self, item: &Item, earlier: Option<&Row>) -> Vec<String> {
        if let Some(answer) = earlier.and_then(believed_answer) {
            return vec![answer.clone()];
        }
        let listed = self.answers().into_iter().flat_map(|it| it.solutions(item));
        listed.chain(item.solutions.iter().cloned()).collect()
    }
}

/// The answer of `row`, if it replayed.
pub(crate) fn believed_answer(row: &Row) -> Option<&String> {
    (row.verdict == Some(Verdict::Correct)).then_some(&row.answer)
}

/// The best of an instance's known solutions.
pub(crate) struct Start<'a> {
    best: Option<(&'a str, Sizes)>,
    /// Why the first candidate that does not replay is wrong.
    rejection: Option<String>,
}

impl<'a> Start<'a> {
    /// Replays candidates for as long as `budget` has time, and at least one. The shortest texts
    /// come first, since they are the likeliest to be best and the quickest to replay.
    pub(crate) fn choose(
        instance: &dyn Instance,
        candidates: &'a [String],
        goal: Goal,
        budget: &Budget,
    ) -> Self {
        let (mut rejection, mut candidates) = (None, Vec::from_iter(candidates));
        tiny_sort::stable::sort_by_key(&mut candidates, |answer| answer.len());
        candidates.dedup();
        let in_time = (candidates.into_iter().enumerate())
            .take_while(|(tried, _)| *tried == 0 || budget.check().is_ok());
        let replayed = in_time.filter_map(|(_, answer)| {
            let verified = instance.verify(answer);
            let sizes = verified.map_err(|why| _ = rejection.get_or_insert(why.detail));
            Some((answer.as_str(), sizes.ok()?))
        });
        let best = replayed.min_by_key(|(_, sizes)| match goal {
            Goal::MinPushes => (sizes.pushes, sizes.moves),
            _ => (sizes.moves, sizes.pushes),
        });
        Self { best, rejection }
    }

    pub(crate) fn answer(&self) -> Option<&'a str> {
        self.best.map(|(answer, _)| answer)
    }

    /// Adds the start's sizes to a row that is otherwise complete, and a word on a wrong candidate.
    pub(crate) fn describe(&self, row: &mut Row) {
        let sizes = self.best.map(|(_, sizes)| sizes).unwrap_or_default();
        (row.start_moves, row.start_pushes) = (sizes.moves, sizes.pushes);
        if let Some(why) = &self.rejection {
            row.remark(&format!("a given solution is wrong: {why}"));
        }
    }
}
