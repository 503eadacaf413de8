//! The flags that several commands share.

pub(super) mod pick;
pub(super) mod run_flags;

use std::collections::BTreeSet;

use anyhow::Result;
use clap::Command;
use clap::builder::{
    PathBufValueParser, PossibleValue, PossibleValuesParser, TypedValueParser, ValueParser,
};

pub(super) use self::run_flags::{InputFlags, SearchFlags};
use crate::family::{Family, Goal, Registry, Rules};
use crate::runner::output_folder;

/// Stands in for the parser of a flag whose values depend on the registry, until [`complete`] runs.
pub(super) fn from_registry<T>(_: &str) -> Result<T, &'static str> {
    Err("this flag has not been given the registry")
}

/// Gives `--family`, `--rule` and `--algo` of `command` the values and help that `registry` decides,
/// and `--out` its check.
pub(super) fn complete(registry: &Registry, command: Command) -> Command {
    let needs_contest = command.get_name() == "judge";
    let is_eligible = |family: &dyn Family| !needs_contest || family.contest_extension().is_some();
    command.mut_args(|argument| match argument.get_id().as_str() {
        "family" => argument.value_parser(family_parser(registry, is_eligible)),
        "rule" | "rules" => {
            let registry = registry.clone();
            argument
                .value_parser(move |typed: &str| Rules::from_pairs(&registry, Rules::split(typed)))
        }
        "algo" => argument.help(algo_help(registry)),
        "out" => argument.value_parser(PathBufValueParser::new().try_map(output_folder)),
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
