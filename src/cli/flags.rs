//! The flags that several commands share.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser, ValueParser};
use clap::{Args, Command};

use crate::family::{Family, Goal, Registry, Rules};
use crate::runner::external::Solvers;
use crate::runner::{Contender, Threads};

/// The largest number that `run.toml` can hold.
const MAX_NUMBER: u64 = i64::MAX as u64;

#[derive(Args)]
pub(super) struct RuleFlags {
    /// Set a family's rule for boards that don't state it
    #[arg(long = "rule", value_name = "KEY=VALUE", value_parser = from_registry::<Rules>)]
    rules: Vec<Rules>,
}

impl RuleFlags {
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

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(super) struct SearchFlags {
    #[arg(
        long,
        value_name = "A[,B...]",
        value_delimiter = ',',
        default_value = "auto"
    )]
    algo: Vec<String>,
    /// What to find
    #[arg(
        long,
        value_name = "G",
        value_parser = goal_parser(),
        default_value_t,
        ignore_case = true
    )]
    goal: Goal,
    /// Wall time for one run: 250ms, 10s, 5m; a bare number is seconds [default: 10s for many instances, none for one]
    #[arg(long, value_name = "D", value_parser = parse_duration, allow_negative_numbers = true)]
    pub(super) time_limit: Option<Duration>,
    /// Memory for one run: 512MiB, 2GiB [default: a safe share of the machine's]
    #[arg(long, value_name = "B", value_parser = parse_bytes)]
    pub(super) memory_limit: Option<u64>,
    /// Expansions for one run; on one thread it stops at the same place on every machine
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MAX_NUMBER))]
    pub(super) node_limit: Option<u64>,
    /// Threads inside one run, or `auto` for the spare cores [default: 1 for many instances, every core for one]
    #[arg(long, value_name = "N")]
    pub(super) threads: Option<Threads>,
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
        Contender::parse_all(registry, &self.algo, self.goal, solvers.unwrap_or_default())
    }
}

/// Stands in for the parser of a flag whose values depend on the registry, until [`complete`] runs.
pub(super) fn from_registry<T>(_: &str) -> Result<T, &'static str> {
    Err("this flag has not been given the registry")
}

/// Gives `--family`, `--rule` and `--algo` of `command` the values and help that `registry` decides.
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
        "Variants to run, each `name` or `name:key=value`, of: {}; see `puzzlemill algos`",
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

fn parse_duration(typed: &str) -> Result<Duration, String> {
    let duration = match typed.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(typed).ok(),
    };
    let positive = duration.filter(|duration| !duration.is_zero());
    positive.ok_or_else(|| "expected a time above zero, such as 250ms, 10s, 5m or 1.5".into())
}

fn parse_bytes(typed: &str) -> Result<u64, String> {
    let bytes = typed
        .parse()
        .ok()
        .map(|size: bytesize::ByteSize| size.as_u64());
    let positive = bytes.filter(|bytes| (1..=MAX_NUMBER).contains(bytes));
    positive.ok_or_else(|| "expected a size above zero, such as 512MiB or 2GiB".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_are_read_as_people_type_them() {
        for (typed, millis) in [
            ("250ms", 250),
            ("1.5", 1500),
            ("0.5s", 500),
            ("5m", 300_000),
        ] {
            assert_eq!(parse_duration(typed), Ok(Duration::from_millis(millis)));
        }
        assert_eq!(parse_bytes("1.5GiB"), Ok(3 << 29));
        assert_eq!(parse_bytes("512mib"), Ok(512 << 20));
        for typed in ["0", "-1", "nan", "inf", "soon", ""] {
            assert!(
                parse_duration(typed).is_err() && parse_bytes(typed).is_err(),
                "{typed}"
            );
        }
    }
}
