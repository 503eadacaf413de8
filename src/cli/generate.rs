//! `generate`: a reproducible corpus. Each family adds its own options to its subcommand.

use anyhow::{Context, Result, anyhow};
use clap::builder::{OsStringValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueHint};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::flags::{self, RuleFlags, jobs_parser};
use super::output::Output;
use crate::corpus::catch_panic;
use crate::family::{GeneratorOption, OptionKind, Registry};
use crate::os;
use crate::runner::{Feed, map_in_order};

/// The family's name and options, which only it can read.
pub(super) struct Arguments(ArgMatches);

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
    #[command(flatten)]
    rules: RuleFlags,
}

/// Adds to `generate` a subcommand for each family that has a generator.
pub(super) fn with_families(registry: &Registry, command: Command) -> Command {
    command.subcommands(registry.families.iter().filter_map(|family| {
        let generator = family.generator()?;
        let common = flags::complete(registry, Common::augment_args(Command::new(family.name())));
        let options = generator.options.iter().map(argument);
        Some(common.about(generator.about).args(options))
    }))
}

fn argument(option: &'static GeneratorOption) -> Arg {
    let argument = (Arg::new(option.key).long(option.key))
        .aliases(option.alias)
        .help(option.about);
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

pub(super) fn execute(registry: &Registry, Arguments(matches): Arguments) -> Result<u8> {
    let (name, options) = matches.subcommand().context("name a family")?;
    let family = registry.family(name).map_err(anyhow::Error::msg)?;
    let info = family.generator().context("this family has no generator")?;
    let Common {
        count,
        seed,
        jobs,
        rules,
    } = Common::from_arg_matches(options)?;
    let typed = (info.options.iter())
        .filter_map(|option| Some((option.key, options.get_raw(option.key)?.next()?)));
    let generator = info
        .configure(typed, &rules.rules())
        .map_err(anyhow::Error::msg)?;
    let numbers = |feed: &mut Feed<u64>| {
        let _ = (1..=count).try_for_each(|number| feed(number, 0));
    };
    let make = |number| {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(number);
        let made = catch_panic(|| generator.instance(number, &mut random)).and_then(|made| made);
        made.map_err(|why| anyhow!("instance {number}: {why}"))
    };
    Output::with(|output| {
        output.write(generator.header(count))?;
        map_in_order(jobs.unwrap_or_else(os::cores), numbers, make, |text| {
            output.write(text?)
        })
    })?;
    Ok(0)
}
