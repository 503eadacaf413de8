//! The command line, as users and their scripts meet it.

mod commands;
mod format_1;
mod inputs;
mod long_runs;
mod parsers;
#[cfg(unix)]
mod signals;
mod support;
