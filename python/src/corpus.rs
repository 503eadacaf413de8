//! The calls that give puzzles.

use std::ops::ControlFlow;
use std::path::PathBuf;

use puzzlemill::{Error, Registry, SelectOptions};
use pyo3::prelude::*;

use crate::convert::exception;
use crate::options::{self, Pairs, parsed};
use crate::puzzle::Puzzle;
use crate::worker::{Call, Wait};

/// What a corpus gave, and the message for each of its invalid instances.
type Gathered<T> = (Vec<T>, Vec<String>);

/// Adds `item` to `gathered`, and says whether to read on.
fn gather<T>(call: &Call, gathered: &mut Gathered<T>, item: Result<T, Error>) -> ControlFlow<()> {
    match item {
        Ok(item) => gathered.0.push(item),
        Err(error) => gathered.1.push(error.to_string()),
    }
    call.advance(1);
    match call.cancel.is_cancelled() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    }
}

#[pyfunction]
pub(crate) fn parse(
    py: Python<'_>,
    text: &str,
    family: Option<String>,
    rules: Pairs,
    extension: Option<String>,
) -> PyResult<Vec<Puzzle>> {
    let mut options = options::read(family, rules);
    options.extension = extension;
    let puzzles = py.detach(|| Registry::built_in().parse_all(text, &options));
    Ok(puzzles
        .map_err(exception)?
        .into_iter()
        .map(Puzzle)
        .collect())
}

#[pyfunction]
pub(crate) fn load(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    family: Option<String>,
    rules: Pairs,
    progress: Option<Bound<'_, PyAny>>,
) -> PyResult<Gathered<Puzzle>> {
    let options = options::read(family, rules);
    Wait::reporting_to(progress).run(py, move |call| {
        let mut gathered = Gathered::default();
        Registry::built_in().read(&paths, &options, |puzzle| {
            gather(call, &mut gathered, puzzle.map(Puzzle))
        })?;
        Ok(gathered)
    })
}

/// A puzzle's file, index, title, shape and difficulty.
type Rating = (String, u64, String, Option<String>, Option<f64>);

#[pyfunction]
pub(crate) fn rate(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    family: Option<String>,
    rules: Pairs,
    flags: Pairs,
    progress: Option<Bound<'_, PyAny>>,
) -> PyResult<Gathered<Rating>> {
    let (options, jobs) = (options::read(family, rules), options::run(flags)?.jobs);
    let cells = |rating: puzzlemill::Rating| {
        let puzzle = rating.puzzle;
        let (file, title) = (puzzle.file().to_owned(), puzzle.title().to_owned());
        (file, puzzle.index(), title, rating.shape, rating.difficulty)
    };
    Wait::reporting_to(progress).run(py, move |call| {
        let mut gathered = Gathered::default();
        Registry::built_in().rate(&paths, &options, jobs, |rating| {
            gather(call, &mut gathered, rating.map(cells))
        })?;
        Ok(gathered)
    })
}

/// Each of `min` and `max` pairs a column with its bound.
#[pyfunction]
pub(crate) fn select(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    family: Option<String>,
    rules: Pairs,
    flags: Pairs,
    min: Vec<(String, f64)>,
    max: Vec<(String, f64)>,
) -> PyResult<Gathered<Puzzle>> {
    let mut options = SelectOptions::default();
    (options.read, options.min, options.max) = (options::read(family, rules), min, max);
    for (flag, text) in flags {
        match flag.as_str() {
            "distinct" => options.distinct = parsed(&flag, &text)?,
            "results" => options.results = Some(text.into()),
            "status" => options.statuses.push(parsed(&flag, &text)?),
            "sort" => options.sort = Some(text),
            "reverse" => options.reverse = parsed(&flag, &text)?,
            "limit" => options.limit = Some(parsed(&flag, &text)?),
            "jobs" => options.jobs = Some(parsed(&flag, &text)?),
            _ => unreachable!("the package passes no other flag"),
        }
    }
    Wait::default().run(py, move |call| {
        let mut gathered = Gathered::default();
        options.cancel = call.cancel.clone();
        Registry::built_in().select(&paths, &options, |puzzle| {
            gather(call, &mut gathered, puzzle.map(Puzzle))
        })?;
        Ok(gathered)
    })
}

#[pyfunction]
pub(crate) fn generate(
    py: Python<'_>,
    family: String,
    rules: Pairs,
    flags: Pairs,
    progress: Option<Bound<'_, PyAny>>,
) -> PyResult<Vec<Puzzle>> {
    let mut options = options::generate(flags, rules)?;
    Wait::reporting_to(progress).run(py, move |call| {
        options.cancel = call.cancel.clone();
        let watch = |made| call.advance(usize::from(made > 0));
        let puzzles = Registry::built_in().generate_watched(&family, &options, watch)?;
        Ok(puzzles.into_iter().map(Puzzle).collect())
    })
}
