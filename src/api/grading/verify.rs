//! Grading answers to puzzles that are in memory.

use std::ops::ControlFlow;

use crate::api::corpora::rate::measure;
use crate::api::{Error, Puzzle, Verification, VerifyOptions};
use crate::runner::Feed;
use crate::verify::Grader;

impl Puzzle {
    /// Replays `answer`, which is in the family's notation or says that there is no solution.
    pub fn verify(&self, answer: &str) -> Verification {
        self.verify_with(answer, &VerifyOptions::default())
    }

    /// As [`verify`](Self::verify), by the forgiving rules of `puzzlemill verify --lenient`.
    pub fn verify_lenient(&self, reply: &str) -> Verification {
        let options = VerifyOptions {
            lenient: true,
            ..VerifyOptions::default()
        };
        self.verify_with(reply, &options)
    }

    /// Grades `reply` as `puzzlemill verify` does with these options, on the calling thread. Being
    /// cancelled counts as reaching the time limit.
    pub fn verify_with(&self, reply: &str, options: &VerifyOptions) -> Verification {
        let options = VerifyOptions {
            jobs: Some(1),
            ..options.clone()
        };
        self.grade(&Grader::new(options), reply)
    }

    fn grade(&self, grader: &Grader, reply: &str) -> Verification {
        grader.grade(self.instance(), reply, self.item.expected.as_deref())
    }
}

/// Grades each reply on the puzzle in the same place, in parallel. Replies to equal puzzles share
/// their searches. `on_grade` sees the grades in order, perhaps on another thread.
///
/// ```
/// use puzzlemill::{ReadOptions, Registry, VerifyOptions, verify_many};
///
/// let level = Registry::built_in().parse("######\n#@ $.#\n######", &ReadOptions::default())?;
/// let mut options = VerifyOptions::default();
/// (options.lenient, options.progress) = (true, true);
/// let replies = ["<answer>right, right</answer>", "Final answer: →"];
/// let grades = verify_many(&[level.clone(), level], &replies, &options, |_| ())?;
/// assert_eq!((grades[0].progress, grades[1].progress), (Some(1.0), Some(0.5)));
/// # Ok::<(), puzzlemill::Error>(())
/// ```
///
/// # Errors
///
/// If the puzzles and the replies differ in number, or if it is cancelled.
pub fn verify_many(
    puzzles: &[Puzzle],
    replies: &[impl AsRef<str> + Sync],
    options: &VerifyOptions,
    mut on_grade: impl FnMut(&Verification) + Send,
) -> Result<Vec<Verification>, Error> {
    if puzzles.len() != replies.len() {
        let (puzzles, replies) = (puzzles.len(), replies.len());
        return Err(Error::invalid(format_args!(
            "each reply needs its puzzle, but there are {puzzles} puzzles and {replies} replies"
        )));
    }
    let grader = Grader::new(options.clone());
    let places = |feed: &mut Feed<usize>| {
        let _ = (0..puzzles.len()).try_for_each(|place| feed(place, 0));
    };
    let grade = |place: usize| {
        let reply = replies[place].as_ref();
        measure(Ok(puzzles[place].clone()), |it| it.grade(&grader, reply))
    };
    let mut grades = Vec::with_capacity(puzzles.len());
    let jobs = Some(grader.jobs.min(puzzles.len().max(1)));
    options.cancel.map_in_order(jobs, places, grade, |grade| {
        grades.push(grade.inspect(&mut on_grade));
        ControlFlow::Continue(())
    })?;
    grades.into_iter().collect()
}
