//! Goals, the description of an algorithm, and what a run asks of one.

use std::fmt;

use clap::ValueEnum;

use super::Outcome;
use crate::search::{Budget, Limit};

/// What a run is to find.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, ValueEnum)]
pub(crate) enum Goal {
    /// Any solution
    #[default]
    Any,
    /// A solution with the fewest moves
    MinMoves,
    /// A solution with the fewest pushes
    MinPushes,
    /// A solution of the least cost
    MinCost,
    /// The number of solutions
    Count,
    /// Whether there is exactly one solution
    Unique,
}

impl Goal {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::MinMoves => "min-moves",
            Self::MinPushes => "min-pushes",
            Self::MinCost => "min-cost",
            Self::Count => "count",
            Self::Unique => "unique",
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// An algorithm as `algos` lists it.
#[derive(Debug)]
pub(crate) struct VariantInfo {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) goals: &'static [Goal],
    pub(crate) parameters: &'static [Parameter],
    /// Given time and memory, it ends with a solution or a proof that there is none.
    pub(crate) complete: bool,
    pub(crate) parallel: bool,
}

/// A row of a family's table of algorithms, for instances of type `P`.
pub(crate) struct Variant<P> {
    pub(crate) info: VariantInfo,
    pub(crate) solve: fn(&P, &Request, &Budget) -> Result<Outcome, Limit>,
}

impl<P> Variant<P> {
    pub(crate) fn infos(table: &'static [Self]) -> Vec<&'static VariantInfo> {
        table.iter().map(|variant| &variant.info).collect()
    }

    /// Runs the row of `table` that `request` names, if it has the goal and the parameters.
    pub(crate) fn dispatch(
        table: &[Self],
        puzzle: &P,
        request: &Request,
        budget: &Budget,
    ) -> Result<Outcome, Limit> {
        let name = &request.algorithm;
        let Some(Self { info, solve }) = table.iter().find(|row| row.info.name == name) else {
            return Ok(Outcome::Unsupported(format!("this family has no `{name}`")));
        };
        if !info.goals.contains(&request.goal) {
            let goal = request.goal;
            return Ok(Outcome::Unsupported(format!(
                "`{name}` does not serve goal {goal} in this family"
            )));
        }
        for (key, _) in &request.settings {
            if !info.parameters.iter().any(|parameter| parameter.key == key) {
                return Ok(Outcome::Unsupported(format!(
                    "`{name}` has no parameter `{key}` in this family"
                )));
            }
        }
        solve(puzzle, request, budget)
    }
}

/// A `key=value` that a variant takes.
#[derive(Debug)]
pub(crate) struct Parameter {
    pub(crate) key: &'static str,
    pub(crate) about: &'static str,
    pub(crate) values: Values,
}

#[derive(Debug)]
pub(crate) enum Values {
    /// `on` (the default) or `off`.
    Switch,
    Number {
        default: f64,
        least: f64,
        most: f64,
    },
}

impl Parameter {
    /// Reads a typed value; a switch is 1 or 0.
    pub(crate) fn parse(&self, typed: &str) -> Result<f64, String> {
        let key = self.key;
        match self.values {
            Values::Switch => match typed.to_ascii_lowercase().as_str() {
                "on" | "yes" | "true" | "1" => Ok(1.0),
                "off" | "no" | "false" | "0" => Ok(0.0),
                _ => Err(format!("`{key}` is on or off, not `{typed}`")),
            },
            Values::Number { least, most, .. } => typed
                .parse()
                .ok()
                .filter(|value| (least..=most).contains(value))
                .ok_or_else(|| {
                    format!("`{key}` is a number from {least} to {most}, not `{typed}`")
                }),
        }
    }
}

/// What one run asks of an instance.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Request {
    pub(crate) algorithm: String,
    /// The parameters that were typed, as [`Parameter::parse`] read them.
    pub(crate) settings: Vec<(String, f64)>,
    pub(crate) goal: Goal,
    /// Numbers the pair of variant and repeat. Runs of different series share no preparation.
    pub(crate) series: usize,
    /// Varies every random choice of a search. Zero is the default.
    pub(crate) seed: u64,
}

impl Request {
    pub(crate) fn new(algorithm: &str, goal: Goal) -> Self {
        Self {
            algorithm: algorithm.to_owned(),
            settings: Vec::new(),
            goal,
            series: 0,
            seed: 0,
        }
    }

    pub(crate) fn number(&self, parameter: &Parameter) -> f64 {
        match (
            self.settings.iter().find(|(key, _)| key == parameter.key),
            &parameter.values,
        ) {
            (Some((_, value)), _) | (None, Values::Number { default: value, .. }) => *value,
            (None, Values::Switch) => 1.0,
        }
    }

    pub(crate) fn is_on(&self, parameter: &Parameter) -> bool {
        self.number(parameter) != 0.0
    }
}
