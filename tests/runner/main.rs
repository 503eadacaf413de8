//! The command line, as users and their scripts meet it.

mod commands;
mod inputs;
mod long_runs;
#[cfg(unix)]
mod signals;
mod support;
