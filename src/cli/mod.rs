//! The command line: one file for each command, in a folder for its role.

mod corpora;
mod flags;
mod output;
mod results;
mod solving;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::family::Registry;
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
    Run(solving::run::Arguments),
    /// Solve one instance and draw its answer
    Solve(solving::solve::Arguments),
    /// Shorten the known solutions of Sokoban levels or sliding tiles, and write a results folder
    #[command(visible_alias = "optimise")]
    Optimize(solving::run::OptimizeArguments),
    /// Replay stored solutions, and print a verdict for each as CSV
    Verify(verify::Arguments),
    /// Walk an instance's whole state space, and print the states at each depth as CSV
    Explore(solving::explore::Arguments),
    /// Read a contest's input and print its output
    Judge(solving::judge::Arguments),
    /// Print a reproducible corpus of solvable instances
    Generate(corpora::generate::Arguments),
    /// Print each instance's shape and difficulty as CSV
    Rate(corpora::rate::Arguments),
    /// Print the dead squares of Sokoban levels, and the floor and boxes that they do not need
    #[command(visible_alias = "analyse")]
    Analyze(corpora::analyze::Arguments),
    /// Print the instances that are distinct, or of some difficulty or result
    Select(corpora::select::Arguments),
    /// List the algorithms with their families, goals and parameters
    Algos(solving::algos::Arguments),
    /// Rebuild the summary, plots and report.html of results folders
    Report(results::report::Arguments),
    /// Find the best settings of a variant, and compare them with its defaults
    Tune(solving::tune::Arguments),
    /// List what changed between two results folders; exit status 1 on a regression
    Diff(results::diff::Arguments),
    /// Join the shards of a run into one results folder
    Merge(results::merge::Arguments),
    /// Do a run as a Slurm job array, then merge its shards
    Submit(solving::submit::Arguments),
    /// Print a script that completes these commands in a shell
    Completions {
        /// The shell that will load it
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// Returns the exit status.
    fn execute(self, registry: &Registry, matches: &ArgMatches) -> Result<u8> {
        match self {
            Self::Run(arguments) => solving::run::execute(registry, arguments),
            Self::Solve(arguments) => solving::solve::execute(registry, arguments),
            Self::Optimize(arguments) => solving::run::optimize(registry, arguments),
            Self::Verify(arguments) => verify::execute(registry, arguments),
            Self::Explore(arguments) => solving::explore::execute(registry, arguments),
            Self::Judge(arguments) => solving::judge::execute(registry, arguments),
            Self::Generate(arguments) => corpora::generate::execute(registry, arguments),
            Self::Rate(arguments) => corpora::rate::execute(registry, arguments),
            Self::Analyze(arguments) => corpora::analyze::execute(registry, arguments),
            Self::Select(arguments) => corpora::select::execute(registry, arguments),
            Self::Algos(arguments) => solving::algos::execute(registry, arguments),
            Self::Report(arguments) => results::report::execute(registry, arguments),
            Self::Tune(arguments) => solving::tune::execute(registry, arguments),
            Self::Diff(arguments) => results::diff::execute(registry, arguments),
            Self::Merge(arguments) => results::merge::execute(registry, arguments),
            Self::Submit(arguments) => solving::submit::execute(registry, arguments, matches),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut command(registry), "puzzlemill", &mut script);
                output::print(&String::from_utf8_lossy(&script)).map(|()| 0)
            }
        }
    }
}

/// The whole command line, with the families, rules and variants of `registry` in its flags.
fn command(registry: &Registry) -> clap::Command {
    CommandLine::command().mut_subcommands(|command| match command.get_name() {
        "generate" => corpora::generate::with_families(registry, command),
        "optimize" => flags::complete(registry, command)
            .mut_arg("goal", |goal| {
                goal.help("min-moves or min-pushes; the other breaks ties [default: min-moves]")
            })
            .mut_arg("algo", |algo| {
                algo.help("`auto`, with any of its parameters")
            }),
        "explore" => flags::complete(registry, command).mut_arg("algo", |algo| {
            algo.help("`auto` or `par-bfs`, which are the same, or `bfs` for one thread")
        }),
        "tune" => solving::tune::with_own_help(flags::complete(registry, command)),
        "rate" | "select" => {
            flags::complete(registry, command).after_help(corpora::rate::measures(registry))
        }
        _ => flags::complete(registry, command),
    })
}

impl Registry {
    /// Is the `puzzlemill` command, with this registry's families and variants: reads the process's
    /// arguments, does what they say, and returns the exit status.
    pub fn main(&self) -> ExitCode {
        ExitCode::from(self.main_with(std::env::args_os()))
    }

    /// As [`main`](Self::main), with these arguments. The first stands for the program's name.
    ///
    /// Like the command, it prints, and takes over Ctrl-C for the rest of the process's life.
    pub fn main_with(&self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
        crate::os::prepare_process();
        let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
        crate::os::invocation::record(&arguments);
        crate::os::on_large_stack(|| self.obey(&arguments))
    }

    fn obey(&self, arguments: &[OsString]) -> u8 {
        let parsed = command(self).try_get_matches_from(arguments);
        let parsed =
            parsed.and_then(|matches| Ok((CommandLine::from_arg_matches(&matches)?, matches)));
        let (line, matches) = match parsed {
            Ok(parsed) => parsed,
            Err(error) => {
                let error = with_known_flags(error, &command(self), arguments);
                // There is nowhere left to report a failure to.
                let _ = error.print();
                return if error.use_stderr() { COULD_NOT_RUN } else { 0 };
            }
        };
        let (_, matches) = matches.subcommand().expect("a command is required");
        line.command.execute(self, matches).unwrap_or_else(|error| {
            output::complain("error", format_args!("{error:#}"));
            COULD_NOT_RUN
        })
    }
}

fn exit_status(tally: &Tally) -> u8 {
    match (tally.failed, tally.invalid) {
        (0, 0) => 0,
        (0, _) => INVALID_INPUT,
        _ => FAILED,
    }
}

/// Adds the command's flags to the complaint about one that it lacks.
fn with_known_flags(
    mut error: clap::Error,
    root: &clap::Command,
    arguments: &[OsString],
) -> clap::Error {
    use clap::error::{ContextKind, ContextValue, ErrorKind};

    if error.kind() == ErrorKind::UnknownArgument {
        let command = arguments.iter().skip(1).fold(root, |command, word| {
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
