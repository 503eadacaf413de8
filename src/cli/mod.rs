//! The command line: one file a command.

mod algos;
mod diff;
mod explore;
mod flags;
mod generate;
mod judge;
mod merge;
mod output;
mod pick;
mod report;
mod run;
mod solve;
mod submit;
mod verify;

use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::runner::Tally;

/// Exit statuses. A wrong answer or a crash outranks invalid input.
const FAILED: u8 = 1;
const COULD_NOT_RUN: u8 = 2;
const INVALID_INPUT: u8 = 3;

/// Solves whole folders of puzzles in parallel, checks every answer, and compares solvers.
#[derive(Parser)]
#[command(name = "puzzlemill", version, after_help = EXIT_STATUSES)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

const EXIT_STATUSES: &str = "\
Exit status: 0 finished; 1 a wrong answer or a crash; 2 could not run, or found no instance;
3 some input was invalid; 130 or 143 interrupted.";

#[derive(Subcommand)]
enum Command {
    /// Solve every instance in files and folders, and write a results folder
    Run(run::Arguments),
    /// Solve one instance and draw its answer
    Solve(solve::Arguments),
    /// Replay stored solutions, and print a verdict for each as CSV
    Verify(verify::Arguments),
    /// Walk an instance's whole state space, and print the states at each depth as CSV
    Explore(explore::Arguments),
    /// Read a contest's input and print its output
    Judge(judge::Arguments),
    /// Print a reproducible corpus of solvable instances
    Generate(generate::Arguments),
    /// List the algorithms with their families, goals and parameters
    Algos(algos::Arguments),
    /// Rebuild the summary, plots and report.html of results folders
    Report(report::Arguments),
    /// List what changed between two results folders; exit status 1 on a regression
    Diff(diff::Arguments),
    /// Join the shards of a run into one results folder
    Merge(merge::Arguments),
    /// Do a run as a Slurm job array, then merge its shards
    Submit(submit::Arguments),
    /// Print a script that completes these commands in a shell
    Completions {
        /// The shell that will load it
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// Returns the exit status.
    fn execute(self, matches: &ArgMatches) -> Result<u8> {
        match self {
            Self::Run(arguments) => run::execute(arguments),
            Self::Solve(arguments) => solve::execute(arguments),
            Self::Verify(arguments) => verify::execute(arguments),
            Self::Explore(arguments) => explore::execute(arguments),
            Self::Judge(arguments) => judge::execute(arguments),
            Self::Generate(arguments) => generate::execute(arguments),
            Self::Algos(arguments) => algos::execute(arguments),
            Self::Report(arguments) => report::execute(arguments),
            Self::Diff(arguments) => diff::execute(arguments),
            Self::Merge(arguments) => merge::execute(arguments),
            Self::Submit(arguments) => submit::execute(arguments, matches),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(
                    shell,
                    &mut CommandLine::command(),
                    "puzzlemill",
                    &mut script,
                );
                output::print(&String::from_utf8_lossy(&script)).map(|()| 0)
            }
        }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    crate::os::prepare_process();
    let matches = CommandLine::command().try_get_matches();
    let matches = matches.unwrap_or_else(|error| with_known_flags(error).exit());
    let line = CommandLine::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let (_, matches) = matches.subcommand().expect("a command is required");
    ExitCode::from(line.command.execute(matches).unwrap_or_else(|error| {
        output::complain("error", format_args!("{error:#}"));
        COULD_NOT_RUN
    }))
}

fn exit_status(tally: &Tally) -> u8 {
    match (tally.failed, tally.invalid) {
        (0, 0) => 0,
        (0, _) => INVALID_INPUT,
        _ => FAILED,
    }
}

/// Adds the command's flags to the complaint about one that it lacks.
fn with_known_flags(mut error: clap::Error) -> clap::Error {
    use clap::error::{ContextKind, ContextValue, ErrorKind};

    if error.kind() == ErrorKind::UnknownArgument {
        let root = CommandLine::command();
        let words = std::env::args_os().skip(1);
        let command = words.fold(&root, |command, word| {
            command.find_subcommand(word).unwrap_or(command)
        });
        let flags: Vec<_> = command
            .get_arguments()
            .filter_map(clap::Arg::get_long)
            .chain(["help"])
            .collect();
        let tip = format!("the flags are --{}", flags.join(", --"));
        error.insert(
            ContextKind::Suggested,
            ContextValue::StyledStrs(vec![tip.into()]),
        );
    }
    error
}
