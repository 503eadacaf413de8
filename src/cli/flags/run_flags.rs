//! The flags that come from the table of a run's options.

use std::ffi::OsString;
use std::marker::PhantomData;
use std::ops::Deref;

use anyhow::Result;
use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueHint};

use super::goal_parser;
use crate::api::ReadOptions;
use crate::family::Registry;
use crate::runner::Section::{self, Batch, Input, Optimize, Search, Sitting};
use crate::runner::external::Solvers;
use crate::runner::{Contender, OPTIONS, RunOption, RunOptions};

/// The sections of the table that a command has as flags.
pub(crate) trait Sections {
    const SECTIONS: &[Section];
}

macro_rules! flags_of {
    ($(#[$doc:meta])* $flags:ident, $marker:ident: $($section:ident),*) => {
        pub(crate) struct $marker;

        impl Sections for $marker {
            const SECTIONS: &[Section] = &[$($section),*];
        }

        $(#[$doc])*
        pub(crate) type $flags = Flags<$marker>;
    };
}

flags_of!(
    /// The variants, the goal and the limits.
    SearchFlags, OfSearch: Search
);
flags_of!(
    /// Which files are read, and how.
    InputFlags, OfInput: Input
);
flags_of!(SubmitFlags, OfSubmit: Batch, Search, Input);
flags_of!(RunFlags, OfRun: Batch, Sitting, Search, Input);
flags_of!(OptimizeFlags, OfOptimize: Optimize, Batch, Sitting, Search, Input);

/// The options that the flags of the sections `S` have set.
pub(crate) struct Flags<S>(RunOptions, PhantomData<S>);

impl<S> Deref for Flags<S> {
    type Target = RunOptions;

    fn deref(&self) -> &RunOptions {
        &self.0
    }
}

impl<S: Sections> Flags<S> {
    fn declared() -> impl Iterator<Item = &'static RunOption> {
        (OPTIONS.iter()).filter(|option| S::SECTIONS.contains(&option.flag.section))
    }

    /// Each option that is on the command line with each of its values, which for a switch is `true`.
    pub(crate) fn typed(matches: &ArgMatches) -> Vec<(&'static RunOption, OsString)> {
        let mut typed = Vec::new();
        for option in Self::declared() {
            if matches.value_source(option.flag.key) == Some(ValueSource::CommandLine) {
                let values = matches.get_raw(option.flag.key).into_iter().flatten();
                typed.extend(values.map(|value| (option, value.to_owned())));
            }
        }
        typed
    }

    /// The options of a run that has these flags and no others.
    pub(crate) fn options(&self) -> RunOptions {
        self.0.clone()
    }
}

impl InputFlags {
    pub(crate) fn read_options(&self) -> ReadOptions {
        ReadOptions {
            family: self.family.clone(),
            rules: self.rules.clone(),
            column: self.column.clone(),
            title_column: self.title_column.clone(),
            ..ReadOptions::default()
        }
    }
}

impl SearchFlags {
    pub(crate) fn contenders(&self, registry: &Registry) -> Result<Vec<Contender>> {
        let solvers = (self.solvers.as_deref()).map(|path| Solvers::load(registry, path));
        let solvers = solvers.transpose()?.unwrap_or_default();
        let goal = self.goal.unwrap_or_default();
        let mut contenders = Contender::parse_all(registry, &self.algos, goal, &solvers)?;
        (contenders.iter_mut()).for_each(|it| it.offer_seed(self.seed.unwrap_or(0)));
        Ok(contenders)
    }
}

fn argument(option: &'static RunOption) -> Arg {
    let flag = option.flag;
    let heading = match flag.section {
        Search => Some("Search"),
        Input => Some("Input"),
        _ => None,
    };
    let argument = Arg::new(flag.key).help(option.help).help_heading(heading);
    let argument = match flag.key {
        "paths" => argument,
        key => argument.long(key).short(flag.short),
    };
    let Some(value_name) = flag.value_name else {
        return argument.action(ArgAction::SetTrue);
    };
    let argument = argument
        .value_name(value_name)
        .allow_negative_numbers(!flag.is_file)
        .action(match flag.takes_several {
            true => ArgAction::Append,
            false => ArgAction::Set,
        });
    let checked = OsStringValueParser::new()
        .try_map(move |typed| (option.set)(&mut RunOptions::default(), &typed));
    match flag.key {
        // These two list their values in the help, and the second gets them from the registry.
        "goal" => argument.value_parser(goal_parser()).ignore_case(true),
        "family" => argument.value_parser(checked).ignore_case(true),
        _ if flag.is_file => (argument.value_parser(checked)).value_hint(ValueHint::AnyPath),
        _ => argument.value_parser(checked),
    }
}

impl<S: Sections> Args for Flags<S> {
    fn augment_args(command: Command) -> Command {
        command.args(Self::declared().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<S: Sections> FromArgMatches for Flags<S> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self(RunOptions::default(), PhantomData);
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        (Self::typed(matches).into_iter())
            .try_for_each(|(option, value)| (option.set)(&mut self.0, &value))
            .map_err(|cause| clap::Error::raw(ErrorKind::InvalidValue, cause))
    }
}
