//! `algos`: the table of families, as a list.

use std::collections::BTreeMap;

use anyhow::Result;
use clap::Args;
use comfy_table::{Table, presets};

use crate::cli::flags::from_registry;
use crate::cli::output::print;
use crate::family::{Family, Parameter, Registry, Values};

#[derive(Args)]
pub(crate) struct Arguments {
    /// List only this family's
    #[arg(long, value_name = "F", value_parser = from_registry::<&dyn Family>, ignore_case = true)]
    family: Option<&'static dyn Family>,
    /// Also list the tuned constants, which are set like any other parameter
    #[arg(long)]
    constants: bool,
}

pub(crate) fn execute(registry: &Registry, arguments: Arguments) -> Result<u8> {
    let Arguments {
        family: only,
        constants,
    } = arguments;
    let mut algorithms = table(&[
        "algorithm",
        "family",
        "goals",
        "complete",
        "parallel",
        "parameters",
        "about",
    ]);
    let mut users = BTreeMap::<_, Vec<_>>::new();
    let yes_or_no = |flag| if flag { "yes" } else { "no" };
    for &family in only
        .as_ref()
        .map_or(&registry.families[..], std::slice::from_ref)
    {
        for info in registry.variants_of(family) {
            let goals: Vec<_> = info.goals.iter().map(|goal| goal.name()).collect();
            let keys: Vec<_> = info
                .parameters
                .iter()
                .filter(|parameter| !parameter.is_tuned())
                .map(|parameter| parameter.key)
                .collect();
            let complete = yes_or_no(info.complete);
            let parallel = info
                .goals
                .iter()
                .filter(|goal| info.parallel.contains(goal));
            let parallel = match Vec::from_iter(parallel.map(|goal| goal.name())) {
                some if some.is_empty() || some == goals => yes_or_no(some == goals).to_owned(),
                some => some.join(","),
            };
            algorithms.add_row([
                info.name,
                family.name(),
                &goals.join(","),
                complete,
                &parallel,
                &wrapped(&keys),
                info.about,
            ]);
            for parameter in (info.parameters.iter()).filter(|it| constants || !it.is_tuned()) {
                let families = users
                    .entry((parameter.key, values(parameter), parameter.about))
                    .or_default();
                families.push(family.name());
                families.dedup();
            }
        }
    }
    let mut parameters = table(&["parameter", "families", "values", "about"]);
    for ((key, values, about), families) in &users {
        parameters.add_row([*key, &families.join(","), values, about]);
    }
    let (algorithms, parameters) = (algorithms.trim_fmt(), parameters.trim_fmt());
    print(&format!(
        "{algorithms}\n\nSet a parameter as in --algo astar:weight=2, or sweep it as in astar:weight=1/1.5/2.\nEvery algorithm also takes seed=N and threads=N.\n\n{parameters}\n"
    ))?;
    Ok(0)
}

fn table(header: &[&str]) -> Table {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table
}

/// Three to a line, so that one algorithm with many does not widen the table.
fn wrapped(keys: &[&str]) -> String {
    Vec::from_iter(keys.chunks(3).map(|line| line.join(","))).join(",\n")
}

fn values(parameter: &Parameter) -> String {
    match parameter.values {
        Values::Switch => "on (default), off".into(),
        Values::Factor => "on (default), off, or a factor for its share".into(),
        Values::Number {
            default,
            least,
            most,
        }
        | Values::Tuned {
            default,
            least,
            most,
        } => format!("{least} to {most} (default {default})"),
    }
}
