//! Python's keyword arguments as the library's options.
//!
//! They arrive as the command's long flags with their text, so that the library reads a time, a
//! size or a goal here exactly as it does on the command line.

use std::fmt::Display;
use std::str::FromStr;

use puzzlemill::sokoban::LabelOptions;
use puzzlemill::{GenerateOptions, ReadOptions, RunOptions, SolveOptions};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Keys, each with its value as text.
pub(crate) type Pairs = Vec<(String, String)>;

/// The value of a flag that the library takes only as its type.
pub(crate) fn parsed<T: FromStr<Err: Display>>(flag: &str, text: &str) -> PyResult<T> {
    let mistake =
        |cause| PyValueError::new_err(format!("`{flag}` cannot be `{text:.40}`: {cause}"));
    text.parse().map_err(mistake)
}

pub(crate) fn read(family: Option<String>, rules: Pairs) -> ReadOptions {
    let mut options = ReadOptions::default();
    (options.family, options.rules) = (family, rules);
    options
}

pub(crate) fn run(flags: Pairs) -> PyResult<RunOptions> {
    let mut options = RunOptions::default();
    for (flag, text) in flags {
        options.set(&flag, &text).map_err(PyValueError::new_err)?;
    }
    Ok(options)
}

/// The options of one search, and the number of jobs.
pub(crate) fn solve(algo: String, flags: Pairs) -> PyResult<(SolveOptions, Option<usize>)> {
    let (threads, flags): (Pairs, Pairs) =
        flags.into_iter().partition(|(flag, _)| flag == "threads");
    let given = run(flags)?;
    let mut options = SolveOptions::new(given.goal.unwrap_or_default());
    for (flag, text) in threads {
        options.threads = parsed(&flag, &text)?;
    }
    options.algo = algo;
    options.time_limit = given.time_limit;
    options.memory_limit = given.memory_limit;
    options.node_limit = given.node_limit;
    options.seed = given.seed;
    options.solvers = given.solvers;
    Ok((options, given.jobs))
}

pub(crate) fn label(flags: Pairs) -> PyResult<LabelOptions> {
    let (given, mut options) = (run(flags)?, LabelOptions::default());
    options.time_limit = given.time_limit;
    options.memory_limit = given.memory_limit;
    options.jobs = given.jobs;
    Ok(options)
}

/// Any flag that all generators do not have is left to the family.
pub(crate) fn generate(flags: Pairs, rules: Pairs) -> PyResult<GenerateOptions> {
    let mut options = GenerateOptions::default();
    options.rules = rules;
    for (flag, text) in flags {
        match flag.as_str() {
            "count" => options.count = parsed(&flag, &text)?,
            "seed" => options.seed = parsed(&flag, &text)?,
            "jobs" => options.jobs = Some(parsed(&flag, &text)?),
            "min-difficulty" => options.min_difficulty = Some(parsed(&flag, &text)?),
            "max-difficulty" => options.max_difficulty = Some(parsed(&flag, &text)?),
            "distinct" => options.distinct = parsed(&flag, &text)?,
            _ => options.options.push((flag, text)),
        }
    }
    Ok(options)
}
