//! The flags that several commands share.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::builder::{
    PathBufValueParser, PossibleValue, PossibleValuesParser, TypedValueParser, ValueParser,
};
use clap::{Args, Command};

use super::output::complain;
use crate::api::ReadOptions;
use crate::family::{Family, Goal, Registry, Rules};
use crate::runner::external::Solvers;
use crate::runner::{
    Contender, MAX_NUMBER, RunOptions, Threads, likely_mistake, parse_bytes, parse_duration,
};

#[derive(Args)]
pub(super) struct RuleFlags {
    /// Set a family's rule for boards that don't state it
    #[arg(long = "rule", value_name = "KEY=VALUE", value_parser = from_registry::<Rules>)]
    rules: Vec<Rules>,
}

impl RuleFlags {
    /// The key and value of each rule, as the library's options take them.
    pub(super) fn pairs(&self) -> Vec<(String, String)> {
        let rules = self.rules();
        rules
            .iter()
            .map(|(key, value)| (key.into(), value.into()))
            .collect()
    }

    pub(super) fn rules(&self) -> Rules {
        let given = self.rules.iter().cloned();
        given.fold(Rules::default(), |earlier, later| later.or(earlier))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub(super) struct InputFlags {
    /// Read only this family, and read files of unknown extension as it
    #[arg(long, value_name = "F", value_parser = from_registry::<&dyn Family>, ignore_case = true)]
    pub(super) family: Option<&'static dyn Family>,
    #[command(flatten)]
    pub(super) rules: RuleFlags,
}

impl InputFlags {
    pub(super) fn read_options(&self) -> ReadOptions {
        ReadOptions {
            family: self.family.map(|family| family.name().into()),
            rules: self.rules.pairs(),
            extension: None,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(super) struct SearchFlags {
    #[arg(long, value_name = "A[,B...]", value_delimiter = ',')]
    algo: Vec<String>,
    /// What to find [default: any]
    #[arg(long, value_name = "G", value_parser = goal_parser(), ignore_case = true)]
    goal: Option<Goal>,
    /// Wall time for one run: 250ms, 10s, 5m; a bare number is seconds [default: 10s for many instances, none for one]
    #[arg(long, value_name = "D", value_parser = with_warning("time-limit", parse_duration), allow_negative_numbers = true)]
    pub(super) time_limit: Option<Duration>,
    /// Memory for one run: 512MiB, 2GiB [default: a safe share of the machine's]
    #[arg(long, value_name = "B", value_parser = with_warning("memory-limit", parse_bytes))]
    pub(super) memory_limit: Option<u64>,
    /// Expansions for one run; on one thread it stops at the same place on every machine
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MAX_NUMBER))]
    pub(super) node_limit: Option<u64>,
    /// Threads inside one run, or `auto` for the spare cores [default: 1 for many instances, every core for one]
    #[arg(long, value_name = "N")]
    pub(super) threads: Option<Threads>,
    /// Varies random choices; repeat R gets N + R - 1 [default: 0 in every repeat]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MAX_NUMBER))]
    seed: Option<u64>,
    /// A TOML file of outside solvers, which --algo may then name
    #[arg(long, value_name = "FILE")]
    solvers: Option<PathBuf>,
}

impl SearchFlags {
    pub(super) fn contenders(&self, registry: &Registry) -> Result<Vec<Contender>> {
        let solvers = self
            .solvers
            .as_deref()
            .map(|path| Solvers::load(registry, path))
            .transpose()?;
        let (goal, solvers) = (self.goal.unwrap_or_default(), solvers.unwrap_or_default());
        let mut contenders = Contender::parse_all(registry, &self.algo, goal, solvers)?;
        (contenders.iter_mut()).for_each(|it| it.offer_seed(self.seed.unwrap_or(0)));
        Ok(contenders)
    }

    /// The options of a run that has these flags and no others.
    pub(super) fn options(&self) -> RunOptions {
        RunOptions {
            algos: self.algo.clone(),
            goal: self.goal,
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            node_limit: self.node_limit,
            threads: self.threads,
            seed: self.seed,
            solvers: self.solvers.clone(),
            ..RunOptions::default()
        }
    }
}

/// Stands in for the parser of a flag whose values depend on the registry, until [`complete`] runs.
pub(super) fn from_registry<T>(_: &str) -> Result<T, &'static str> {
    Err("this flag has not been given the registry")
}

/// Gives `--family`, `--rule` and `--algo` of `command` the values and help that `registry` decides,
/// and `--out` its warning.
pub(super) fn complete(registry: &Registry, command: Command) -> Command {
    let needs_contest = command.get_name() == "judge";
    let is_eligible = |family: &dyn Family| !needs_contest || family.contest_extension().is_some();
    command.mut_args(|argument| match argument.get_id().as_str() {
        "family" => argument.value_parser(family_parser(registry, is_eligible)),
        "rules" => {
            let registry = registry.clone();
            argument
                .value_parser(move |typed: &str| Rules::from_pairs(&registry, Rules::split(typed)))
        }
        "algo" => argument.help(algo_help(registry)),
        "out" => argument.value_parser(PathBufValueParser::new().map(|out| {
            warn_of_mistake("out", &out.to_string_lossy());
            out
        })),
        _ => argument,
    })
}

fn algo_help(registry: &Registry) -> String {
    let names = Vec::from_iter(
        registry
            .variants()
            .map(|(_, info)| info.name)
            .collect::<BTreeSet<_>>(),
    );
    format!(
        "Variants to run, each `name`, `name:key=value` or a sweep `name:key=1/2/3`, of: {}; see `puzzlemill algos` [default: auto]",
        names.join(", ")
    )
}

/// Reads the name of a family that is eligible.
fn family_parser(registry: &Registry, is_eligible: impl Fn(&dyn Family) -> bool) -> ValueParser {
    let families = (registry.families.iter()).filter(|family| is_eligible(**family));
    let names = PossibleValuesParser::new(families.map(|family| family.name()));
    let registry = registry.clone();
    ValueParser::new(names.try_map(move |name| registry.family(&name)))
}

/// Reads `--goal`.
pub(super) fn goal_parser() -> impl TypedValueParser<Value = Goal> {
    let goals = Goal::ALL.map(|goal| PossibleValue::new(goal.name()).help(goal.about()));
    PossibleValuesParser::new(goals).try_map(|name| name.parse::<Goal>())
}

/// Reads `--jobs`.
pub(super) fn jobs_parser() -> impl TypedValueParser<Value = usize> {
    clap::value_parser!(u16).range(1..=4096).map(usize::from)
}

/// Adds to the parser of the long flag `flag` a warning of values that are seldom meant.
fn with_warning<T: Clone + Send + Sync + 'static>(
    flag: &'static str,
    parse: fn(&str) -> Result<T, String>,
) -> impl TypedValueParser<Value = T> {
    move |typed: &str| parse(typed).inspect(|_| warn_of_mistake(flag, typed))
}

fn warn_of_mistake(flag: &str, typed: &str) {
    if let Some(warning) = likely_mistake(flag, typed) {
        complain("warning", warning);
    }
}
