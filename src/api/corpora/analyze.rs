//! The dead squares of Sokoban levels, and the floor and the boxes that they do not need.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use crate::api::custom::family::downcast;
use crate::api::{Cancel, Error, Puzzle, ReadOptions};
use crate::corpus::{Item, catch_panic};
use crate::family::Registry;
use crate::os;
use crate::puzzles::sokoban::analysis::Findings;
use crate::puzzles::sokoban::api::{Level, Point};
use crate::results::Status;
use crate::runner::{Feed, Limits, default_memory_limit};
use crate::search::Limit;

/// The limits of an analysis. Each is for all the searches of one level together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnalyzeOptions {
    /// The wall time. The default is 10 s.
    pub time_limit: Option<Duration>,
    /// The bytes of a search's tables. The default is a safe share of the machine's.
    pub memory_limit: Option<u64>,
    /// The expansions. The default is no limit.
    pub node_limit: Option<u64>,
    /// The levels to analyse at once. The default is one for each core.
    pub jobs: Option<usize>,
    /// Stops the analysis from another thread.
    pub cancel: Cancel,
}

impl Default for AnalyzeOptions {
    fn default() -> Self {
        Self {
            time_limit: Some(Duration::from_secs(10)),
            memory_limit: None,
            node_limit: None,
            jobs: None,
            cancel: Cancel::default(),
        }
    }
}

impl AnalyzeOptions {
    fn limits(&self) -> Limits {
        let shared = || default_memory_limit(self.jobs.unwrap_or_else(os::cores).max(1));
        Limits {
            time: self.time_limit,
            memory: self.memory_limit.unwrap_or_else(shared),
            memory_is_default: self.memory_limit.is_none(),
            nodes: self.node_limit,
            threads: 1,
            interrupt: self.cancel.0.clone(),
        }
    }
}

/// What a designer may want to know of a level. Each square and each box is judged alone, so two that
/// are unneeded may not both be dispensable.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The path of the level's file.
    pub file: String,
    /// Its position in that file, from 1.
    pub index: u64,
    /// Its title, which may be empty.
    pub title: String,
    /// [`Status::Solved`] if everything was found out. Otherwise the level is unsolvable, invalid or of
    /// another family, or this is the limit that left something open.
    pub status: Status,
    /// The squares that the player could walk to if there were no boxes; 0 if there is no level.
    pub floor: usize,
    /// The boxes on those squares.
    pub boxes: usize,
    /// The fewest pushes of any solution, if they were proved.
    pub fewest_pushes: Option<u64>,
    /// The squares from which a box could reach no goal even if it were alone.
    pub dead_squares: Vec<Point>,
    /// The bare floor on which a wall would leave the fewest pushes as they are, if that was settled.
    pub unneeded_squares: Option<Vec<Point>>,
    /// The boxes that cost the other boxes no push, if that was settled. Without such a box and the goal
    /// that it ends on in a solution with the fewest pushes, the others need as many as they have there.
    pub unneeded_boxes: Option<Vec<Point>>,
    /// The fewest pushes, or the cause of any other status, in words.
    pub detail: String,
    /// The board, with `x` on a dead square, `o` on an unneeded one and `X` on one that is both. An
    /// unneeded box is `b`, or `B` on a goal.
    pub drawing: String,
}

impl Analysis {
    fn of(item: &Item, limits: &Limits) -> Self {
        let blank = |status, detail| Self {
            file: item.file.label.clone(),
            index: item.index,
            title: item.title.clone(),
            status,
            floor: 0,
            boxes: 0,
            fewest_pushes: None,
            dead_squares: Vec::new(),
            unneeded_squares: None,
            unneeded_boxes: None,
            detail,
            drawing: String::new(),
        };
        let level = match item.instance().map(downcast::<Level>) {
            Ok(Some(level)) => level,
            Ok(None) => {
                return blank(
                    Status::Unsupported,
                    "only Sokoban levels are analysed".into(),
                );
            }
            Err((status, why)) => return blank(status, why.to_string()),
        };
        let findings = match catch_panic(|| Findings::of(level, &limits.budget(1))) {
            Ok(findings) => findings,
            Err(panic) => return blank(Status::Crashed, format!("the analysis {panic}")),
        };
        let status = match (&findings.unsolvable, findings.limit) {
            (Some(_), _) => Status::Unsolvable,
            (None, None) => Status::Solved,
            (None, Some(Limit::Memory)) => Status::Memout,
            (None, Some(Limit::Nodes)) => Status::NodeLimit,
            (None, Some(Limit::Time | Limit::Interrupted)) => Status::Timeout,
        };
        let pushes = (findings.fewest_pushes).map(|pushes| format!("fewest pushes: {pushes}"));
        let parts = [
            findings.unsolvable.clone(),
            pushes,
            findings.limit.map(|it| it.to_string()),
        ];
        Self {
            floor: level.squares.iter().filter(|square| square.inside).count(),
            boxes: level.boxes().count(),
            fewest_pushes: findings.fewest_pushes,
            dead_squares: findings.dead_squares(level),
            unneeded_squares: findings.unneeded_squares(level),
            unneeded_boxes: findings.unneeded_boxes(level),
            drawing: findings.draw(level),
            ..blank(
                status,
                Vec::from_iter(parts.into_iter().flatten()).join("; "),
            )
        }
    }
}

impl Registry {
    /// Analyses each instance that [`read`](Self::read) streams, invalid ones too. `visit` sees them in
    /// order, perhaps on another thread, until it breaks.
    ///
    /// # Errors
    ///
    /// If an option is wrong, if a path does not exist, or if it is cancelled.
    pub fn analyze(
        &self,
        paths: &[impl AsRef<Path>],
        read: &ReadOptions,
        options: &AnalyzeOptions,
        mut visit: impl FnMut(Analysis) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        let (input, limits) = (self.input(paths, read)?, options.limits());
        let analyze = |item| Analysis::of(&item, &limits);
        (options.cancel).map_in_order(options.jobs, |feed| input.stream(feed), analyze, &mut visit)
    }

    /// As [`analyze`](Self::analyze), for puzzles that are in memory.
    ///
    /// # Errors
    ///
    /// If an option is wrong, or if it is cancelled.
    pub fn analyze_puzzles(
        &self,
        puzzles: &[Puzzle],
        options: &AnalyzeOptions,
        visit: impl FnMut(Analysis) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        let limits = options.limits();
        let places = |feed: &mut Feed<usize>| _ = (0..puzzles.len()).try_for_each(|at| feed(at, 0));
        let analyze = |at: usize| Analysis {
            file: puzzles[at].file().to_owned(),
            index: puzzles[at].index(),
            title: puzzles[at].title().to_owned(),
            ..Analysis::of(&puzzles[at].item, &limits)
        };
        (options.cancel).map_in_order(options.jobs, places, analyze, visit)
    }
}
