//! The command line, as users and their scripts meet it.

mod cases;
mod commands;
mod experiments;
mod grading;
mod sok;
mod format_1;
mod inputs;
mod long_runs;
mod parsers;
#[cfg(unix)]
mod persistent;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod slurm;
mod support;
