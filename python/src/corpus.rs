//! The calls that give puzzles.

use std::ops::ControlFlow;
use std::path::PathBuf;

use puzzlemill::{Error, Registry, SelectOptions};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::convert::{exception, text, with_keywords};
use crate::options::{self, Pairs, parsed};
use crate::puzzle::{Puzzle, unwrapped};
use crate::worker::{Call, Wait};

/// Paths, or else puzzles.
pub(crate) type Source<'py> = (Vec<PathBuf>, Option<Vec<PyRef<'py, Puzzle>>>);

/// What a corpus gave, and the message for each of its invalid instances.
type Gathered<T> = (Vec<T>, Vec<String>);

/// Adds `item` to `gathered`, and says whether to read on.
fn gather<T>(call: &Call, gathered: &mut Gathered<T>, item: Result<T, Error>) -> ControlFlow<()> {
    match item {
        Ok(item) => gathered.0.push(item),
        Err(error) => gathered.1.push(with_keywords(&error.to_string())),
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
    content: &Bound<'_, PyString>,
    rules: Pairs,
    mut flags: Pairs,
) -> PyResult<Vec<Puzzle>> {
    let (content, options) = (text(content), options::read(&mut flags, rules));
    let puzzles = py.detach(|| Registry::built_in().parse_all(&content, &options));
    Ok(puzzles
        .map_err(exception)?
        .into_iter()
        .map(Puzzle)
        .collect())
}

/// Each record is a board and its title.
#[pyfunction]
pub(crate) fn parse_records(
    py: Python<'_>,
    records: Vec<(Bound<'_, PyString>, Bound<'_, PyString>)>,
    rules: Pairs,
    mut flags: Pairs,
) -> PyResult<Gathered<Puzzle>> {
    let records = records
        .iter()
        .map(|(board, title)| (text(board), text(title)));
    let (records, options) = (Vec::from_iter(records), options::read(&mut flags, rules));
    Wait::default().run(py, move |call| {
        let mut gathered = Gathered::default();
        Registry::built_in().parse_table(&records, &options, |puzzle| {
            gather(call, &mut gathered, puzzle.map(Puzzle))
        })?;
        Ok(gathered)
    })
}

/// The places of the puzzles in each part.
#[pyfunction]
pub(crate) fn split(
    py: Python<'_>,
    puzzles: Vec<PyRef<'_, Puzzle>>,
    shares: Vec<f64>,
    mut flags: Pairs,
) -> PyResult<Vec<Vec<usize>>> {
    let (puzzles, seed) = (unwrapped(&puzzles), options::take(&mut flags, "seed")?);
    Wait::default().run(py, move |_| puzzlemill::split(&puzzles, &shares, seed))
}

#[pyfunction]
pub(crate) fn load(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    rules: Pairs,
    mut flags: Pairs,
    progress: Option<Bound<'_, PyAny>>,
) -> PyResult<Gathered<Puzzle>> {
    let options = options::read(&mut flags, rules);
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
    source: Source<'_>,
    rules: Pairs,
    mut flags: Pairs,
    progress: Option<Bound<'_, PyAny>>,
) -> PyResult<Gathered<Rating>> {
    let (options, jobs) = (options::read(&mut flags, rules), options::run(flags)?.jobs);
    let (paths, puzzles) = (source.0, source.1.as_deref().map(unwrapped));
    let cells = |rating: puzzlemill::Rating| {
        let puzzle = rating.puzzle;
        let (file, title) = (puzzle.file().to_owned(), puzzle.title().to_owned());
        (file, puzzle.index(), title, rating.shape, rating.difficulty)
    };
    Wait::reporting_to(progress).run(py, move |call| {
        let mut gathered = Gathered::default();
        let visit = |rating: Result<_, _>| gather(call, &mut gathered, rating.map(cells));
        match puzzles {
            Some(puzzles) => Registry::built_in().rate_puzzles(&puzzles, jobs, visit),
            None => Registry::built_in().rate(&paths, &options, jobs, visit),
        }?;
        Ok(gathered)
    })
}

/// The chosen puzzles, or under `format` the text of their file.
#[derive(IntoPyObject)]
pub(crate) enum Selection {
    Puzzles(Vec<Puzzle>),
    Text(String),
}

impl Selection {
    fn text(file: &[u8]) -> Self {
        Self::Text(String::from_utf8_lossy(file).into_owned())
    }
}

/// Each of `min` and `max` pairs a column with its bound.
#[pyfunction]
pub(crate) fn select(
    py: Python<'_>,
    source: Source<'_>,
    rules: Pairs,
    mut flags: Pairs,
    min: Vec<(String, f64)>,
    max: Vec<(String, f64)>,
    results: Option<PathBuf>,
) -> PyResult<(Selection, Vec<String>)> {
    let (mut options, mut format) = (SelectOptions::default(), None);
    options.results = results;
    (options.read, options.min, options.max) = (options::read(&mut flags, rules), min, max);
    let (paths, puzzles) = (source.0, source.1.as_deref().map(unwrapped));
    for (flag, text) in flags {
        match flag.as_str() {
            "distinct" => options.distinct = parsed(&flag, &text)?,
            "status" => options.statuses.push(parsed(&flag, &text)?),
            "sort" => options.sort = Some(text),
            "reverse" => options.reverse = parsed(&flag, &text)?,
            "limit" => options.limit = Some(parsed(&flag, &text)?),
            "format" => format = Some(parsed(&flag, &text)?),
            "best" => options.best = parsed(&flag, &text)?,
            "jobs" => options.jobs = Some(parsed(&flag, &text)?),
            _ => unreachable!("the package passes no other flag"),
        }
    }
    Wait::default().run(py, move |call| {
        let (registry, mut gathered) = (Registry::built_in(), Gathered::default());
        options.cancel = call.cancel.clone();
        let mut visit = |puzzle| gather(call, &mut gathered, puzzle);
        match puzzles {
            Some(puzzles) => registry.select_puzzles(&puzzles, &options, visit)?,
            None if format.is_none() => registry.select(&paths, &options, visit)?,
            None => {
                let on_invalid = |error| _ = visit(Err(error));
                let file = registry.select_file(&paths, &options, format, on_invalid)?;
                return Ok((Selection::text(&file), gathered.1));
            }
        }
        let (chosen, faults) = gathered;
        let selection = match format {
            Some(_) => Selection::text(&registry.collection_file(&chosen, &options, format)?),
            None => Selection::Puzzles(chosen.into_iter().map(Puzzle).collect()),
        };
        Ok((selection, faults))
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
