//! `generate`: a reproducible corpus. Each family adds its own options to its subcommand.

use anyhow::{Context, Result};
use clap::builder::{OsStringValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueHint};

use crate::api::GenerateOptions;
use crate::cli::flags::{self, from_registry, jobs_parser};
use crate::cli::output::Output;
use crate::family::{GeneratorOption, OptionKind, Registry, Rules};

/// The family's name and options, which only it can read.
pub(crate) struct Arguments(ArgMatches);

/// The options of every family.
#[derive(Args)]
#[command(about = None)]
struct Common {
    /// How many instances to print
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// The same seed and options give the same instances, on any number of cores
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Instances to make at once [default: the cores]
    #[arg(short, long, value_name = "N", value_parser = jobs_parser())]
    jobs: Option<usize>,
    /// Keep only one instance of each shape, wherever its player stands
    #[arg(long)]
    distinct: bool,
    /// Keep only instances of at least this difficulty, as `rate` measures it
    #[arg(long, value_name = "D")]
    min_difficulty: Option<f64>,
    /// Keep only instances of at most this difficulty
    #[arg(long, value_name = "D")]
    max_difficulty: Option<f64>,
    /// Set a rule under which the instances are to be played
    #[arg(long = "rule", value_name = "KEY=VALUE", value_parser = from_registry::<Rules>)]
    rules: Vec<Rules>,
}

/// Adds to `generate` a subcommand for each family that has a generator.
pub(crate) fn with_families(registry: &Registry, command: Command) -> Command {
    command.subcommands(registry.families.iter().filter_map(|family| {
        let generator = family.generator()?;
        let common = flags::complete(registry, Common::augment_args(Command::new(family.name())));
        let common = common.mut_args(|argument| {
            let needs_measure = argument.get_id().as_str().ends_with("difficulty");
            argument.hide(needs_measure && family.difficulty_measure().is_none())
        });
        let options = generator.options.iter().map(argument);
        Some(common.about(generator.about).args(options))
    }))
}

fn argument(option: &'static GeneratorOption) -> Arg {
    let argument = (Arg::new(option.key).long(option.key)).help(option.about);
    let capitals = || option.key.to_uppercase().replace('-', "_");
    let valued = (argument.clone())
        .value_name(option.value_name.map_or_else(capitals, String::from))
        .default_values(option.default);
    match option.kind {
        OptionKind::Flag => argument.action(ArgAction::SetTrue),
        OptionKind::File => (valued.required(true).value_hint(ValueHint::AnyPath))
            .value_parser(OsStringValueParser::new()),
        OptionKind::Choice(choices) => {
            let choices = choices.iter().map(|&(name, about)| match about {
                "" => PossibleValue::new(name),
                about => PossibleValue::new(name).help(about),
            });
            valued.value_parser(PossibleValuesParser::new(choices))
        }
        OptionKind::Integer(..) | OptionKind::Real(_) => {
            valued.value_parser(OsStringValueParser::new().try_map(|typed| option.check(&typed)))
        }
    }
}

impl Args for Arguments {
    fn augment_args(command: Command) -> Command {
        command
            .subcommand_required(true)
            .arg_required_else_help(true)
            .subcommand_value_name("FAMILY")
            .subcommand_help_heading("Families")
            .disable_help_subcommand(true)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Arguments {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0 = matches.clone();
        Ok(())
    }
}

pub(crate) fn execute(registry: &Registry, Arguments(matches): Arguments) -> Result<u8> {
    let (name, matches) = matches.subcommand().context("name a family")?;
    let common = Common::from_arg_matches(matches)?;
    let options = GenerateOptions {
        count: common.count,
        seed: common.seed,
        jobs: common.jobs,
        rules: (common.rules.iter().flat_map(Rules::iter))
            .map(|(key, value)| (key.into(), value.into()))
            .collect(),
        min_difficulty: common.min_difficulty,
        max_difficulty: common.max_difficulty,
        distinct: common.distinct,
        ..GenerateOptions::default()
    };
    let own = registry
        .family(name)
        .ok()
        .and_then(|family| family.generator());
    let typed = (own.iter().flat_map(|own| own.options))
        .filter_map(|option| Some((option.key, matches.get_raw(option.key)?.next()?)));
    let generation = registry.generation(name, typed, &options)?;
    Output::with(|output| Ok(generation.write(|text| output.feed(text))?))?;
    Ok(0)
}
