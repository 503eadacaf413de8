//! Goals, the description of an algorithm, and what a run asks of one.

use std::fmt;
use std::str::FromStr;

use super::{Outcome, by_name};
use crate::search::{Budget, Limit};

/// What a run is to find.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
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
    pub(crate) const ALL: [Self; 6] = [
        Self::Any,
        Self::MinMoves,
        Self::MinPushes,
        Self::MinCost,
        Self::Count,
        Self::Unique,
    ];

    /// What the goal asks for, as the help says it.
    pub(crate) fn about(self) -> &'static str {
        match self {
            Self::Any => "Any solution",
            Self::MinMoves => "A solution with the fewest moves",
            Self::MinPushes => "A solution with the fewest pushes",
            Self::MinCost => "A solution of the least cost",
            Self::Count => "The number of solutions",
            Self::Unique => "Whether there is exactly one solution",
        }
    }

    /// The word for it in `--goal` and in `runs.csv`.
    pub fn name(self) -> &'static str {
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

impl FromStr for Goal {
    type Err = String;

    /// Reads a name such as `min-moves`, in any letter case.
    fn from_str(typed: &str) -> Result<Self, String> {
        by_name(&Self::ALL, Self::name, ["goal", "goals"], typed)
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
    /// The goals under which it uses more than one thread. Under any other, a run gets only one.
    pub(crate) parallel: &'static [Goal],
}

impl VariantInfo {
    /// The outcome of a request whose goal or parameters this variant does not have.
    pub(crate) fn decline(&self, request: &Request) -> Option<Outcome> {
        let (name, goal) = (self.name, request.goal);
        let is_known = |key: &str| self.parameters.iter().any(|known| known.key == key);
        let why = if self.goals.contains(&goal) {
            let (key, _) = request.settings.iter().find(|(key, _)| !is_known(key))?;
            format!("`{name}` has no parameter `{key}` in this family")
        } else {
            format!("`{name}` does not serve goal {goal} in this family")
        };
        Some(Outcome::Unsupported(why))
    }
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
            return Ok(request.unknown_variant());
        };
        match info.decline(request) {
            Some(declined) => Ok(declined),
            None => solve(puzzle, request, budget),
        }
    }
}

/// A `key=value` that a variant takes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    pub(crate) key: &'static str,
    pub(crate) about: &'static str,
    pub(crate) values: Values,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Values {
    /// `on` (the default) or `off`.
    Switch,
    /// A switch that also takes a number, by which it multiplies something. `on` is 1.
    Factor,
    Number {
        default: f64,
        least: f64,
        most: f64,
    },
    /// A number that only tuning has a use for, so the ordinary help leaves it out.
    Tuned {
        default: f64,
        least: f64,
        most: f64,
    },
}

impl Parameter {
    pub(crate) fn is_tuned(&self) -> bool {
        matches!(self.values, Values::Tuned { .. })
    }

    /// Reads a typed value; a switch is 1 or 0.
    pub(crate) fn parse(&self, typed: &str) -> Result<f64, String> {
        let key = self.key;
        match self.values {
            Values::Switch => (parse_switch(typed).map(f64::from))
                .ok_or_else(|| format!("`{key}` is on or off, not `{typed}`")),
            Values::Factor => (parse_switch(typed).map(f64::from))
                .or(typed
                    .parse()
                    .ok()
                    .filter(|it| (0.001..=1000.0).contains(it)))
                .ok_or_else(|| {
                    format!("`{key}` is on, off or a number from 0.001 to 1000, not `{typed}`")
                }),
            Values::Number { least, most, .. } | Values::Tuned { least, most, .. } => typed
                .parse()
                .ok()
                .filter(|value| (least..=most).contains(value))
                .ok_or_else(|| {
                    format!("`{key}` is a number from {least} to {most}, not `{typed}`")
                }),
        }
    }
}

/// Reads the usual spellings of on and off.
pub(super) fn parse_switch(typed: &str) -> Option<bool> {
    match typed.to_ascii_lowercase().as_str() {
        "on" | "yes" | "true" | "1" => Some(true),
        "off" | "no" | "false" | "0" => Some(false),
        _ => None,
    }
}

/// What one run asks of a variant.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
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

    /// The outcome in a family that has no variant of the requested name.
    pub(crate) fn unknown_variant(&self) -> Outcome {
        Outcome::Unsupported(format!("this family has no `{}`", self.algorithm))
    }

    pub(crate) fn number(&self, parameter: &Parameter) -> f64 {
        match (
            self.settings.iter().find(|(key, _)| key == parameter.key),
            &parameter.values,
        ) {
            (Some((_, value)), _) => *value,
            (None, Values::Number { default, .. } | Values::Tuned { default, .. }) => *default,
            (None, Values::Switch | Values::Factor) => 1.0,
        }
    }

    pub(crate) fn is_on(&self, parameter: &Parameter) -> bool {
        self.number(parameter) != 0.0
    }
}
