//! The library's public face: what the command does, as calls on a [`Registry`](crate::Registry).
//! Nothing here prints, or touches a signal handler or a global thread pool.

mod cancel;
mod corpora;
mod custom;
mod explore;
mod grading;
mod puzzle;
mod results;
mod solving;

pub use crate::family::{Cancel, Distance, Error, ErrorKind, LabelOptions};
pub use crate::verify::{Verification, VerifyOptions};
pub use corpora::analyze::{Analysis, AnalyzeOptions};
pub use corpora::collection::CollectionFormat;
pub use corpora::generate::GenerateOptions;
pub use corpora::rate::Rating;
pub use corpora::select::SelectOptions;
pub use corpora::split::split;
pub use custom::family::CustomPuzzle;
pub use custom::variant::{Claim, CustomVariant};
pub use explore::{Exploration, ExploreEvent, ExploreOptions};
pub use grading::label::{PuzzleLabel, label};
pub use grading::verify::verify_many;
pub use puzzle::Puzzle;
pub use puzzle::read::ReadOptions;
pub use results::diff::{Changes, DiffOptions};
pub use results::report::{Ranked, Report, ReportOptions};
pub use results::row::Value;
pub use solving::judge::{CaseFault, JudgeOptions};
pub use solving::run::RunSummary;
pub use solving::solve::{Snapshot, SolveOptions, Solver};
pub(crate) use solving::tune::tune;
pub use solving::tune::{TuneOptions, Tuned};
