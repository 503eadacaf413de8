//! What a results folder is meant to hold. `--resume` and `merge` compare it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::path::Path;
use std::str::FromStr;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use crate::corpus::Columns;
use crate::family::{Registry, Rules};
use crate::files::outer_extension;
use crate::results::{Indices, Row};

/// How many changed files a message names.
const NAMED_FILES: usize = 5;
/// The [extensions](Plan::extensions) of the releases that did not store theirs.
const FIRST_EXTENSIONS: &str = "jugs link maze ring river scen slc sok tiles txt warchess xsb";

/// All that decides a folder's rows, and nothing that was taken from the machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Plan {
    /// The variants as their rows name them.
    pub(crate) algos: Vec<String>,
    pub(crate) goal: String,
    /// Whether runs begin with known solutions.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) optimize: bool,
    /// A digest of the answers of `--solutions`.
    pub(crate) solutions: Option<String>,
    pub(crate) repeats: u32,
    /// That of the first repeat.
    pub(crate) seed: Option<u64>,
    pub(crate) index: Option<Indices>,
    pub(crate) time_limit_seconds: Option<f64>,
    pub(crate) memory_limit_bytes: Option<u64>,
    pub(crate) node_limit: Option<u64>,
    /// A number, or `auto`.
    pub(crate) threads: String,
    /// `--family`, which says how files of unknown extension were read.
    pub(crate) family: Option<String>,
    /// The fields of data sets that were read.
    pub(crate) column: Option<String>,
    pub(crate) title_column: Option<String>,
    pub(crate) answer_column: Option<String>,
    /// Whether the files are those built into the binary.
    pub(crate) built_in: bool,
    /// Those by which the program found files in folders. A later release knows more.
    pub(crate) extensions: Option<BTreeSet<String>>,
    pub(crate) rules: BTreeMap<String, String>,
    /// A [digest](solver_digest) of each external solver among the variants.
    pub(crate) solvers: BTreeMap<String, String>,
    /// A digest of each file of instances, by the name in its rows.
    pub(crate) files: BTreeMap<String, String>,
}

impl Plan {
    /// The runs of each instance.
    pub(crate) fn series(&self) -> usize {
        self.algos.len() * self.repeats as usize
    }

    /// Fails if `row` is not that of one of the plan's variants and repeats.
    pub(crate) fn check_row(&self, row: &Row) -> Result<()> {
        let is_planned = row.algo.is_empty() || self.algos.contains(&row.algo);
        ensure!(
            is_planned && (1..=self.repeats).contains(&row.repeat),
            "the row of {} is no part of the plan",
            row.run_name()
        );
        Ok(())
    }

    /// The rules as readers take them.
    pub(crate) fn typed_rules(&self, registry: &Registry) -> Rules {
        // A rule of a family that this program lacks concerns no file that it can read.
        let known = (self.rules.iter()).flat_map(|pair| Rules::from_pairs(registry, [pair]));
        known.fold(Rules::default(), Rules::or)
    }

    pub(crate) fn columns(&self) -> Columns {
        Columns {
            instance: self.column.clone(),
            title: self.title_column.clone(),
            answer: self.answer_column.clone(),
        }
    }

    /// The plan but for its files, by the flag that sets each part.
    fn flags(&self) -> [(&'static str, String); 16] {
        fn or_unset(value: Option<impl Display>, unit: &str) -> String {
            value.map_or("unset".into(), |value| format!("{value}{unit}"))
        }
        fn pairs(map: &BTreeMap<String, String>) -> String {
            let pairs: Vec<_> = map
                .iter()
                .map(|(key, value)| format!("{key}={value}"))
                .collect();
            or_unset((!pairs.is_empty()).then(|| pairs.join(" ")), "")
        }
        let mut algos = self.algos.clone();
        tiny_sort::stable::sort(&mut algos);
        let command = if self.optimize { "optimize" } else { "run" };
        [
            ("the command", command.to_owned()),
            (
                "the digest of --solutions",
                or_unset(self.solutions.as_ref(), ""),
            ),
            ("--algo", algos.join(",")),
            ("--goal", self.goal.clone()),
            ("--repeat", self.repeats.to_string()),
            ("--seed", or_unset(self.seed, "")),
            ("--index", or_unset(self.index.as_ref(), "")),
            ("--time-limit", or_unset(self.time_limit_seconds, "s")),
            ("--memory-limit", or_unset(self.memory_limit_bytes, "B")),
            ("--node-limit", or_unset(self.node_limit, "")),
            ("--threads", self.threads.clone()),
            ("--rule", pairs(&self.rules)),
            ("--column", or_unset(self.column.as_ref(), "")),
            ("--title-column", or_unset(self.title_column.as_ref(), "")),
            ("--answer-column", or_unset(self.answer_column.as_ref(), "")),
            ("--solvers", pairs(&self.solvers)),
        ]
    }

    /// How `other` differs from this plan, a phrase for each difference.
    pub(crate) fn differences(&self, other: &Self) -> Vec<String> {
        let flags = self.flags().into_iter().zip(other.flags());
        flags
            .filter(|(ours, theirs)| ours != theirs)
            .map(|((flag, ours), (_, theirs))| format!("{flag} was {ours} and is now {theirs}"))
            .chain(self.file_differences(other))
            .collect()
    }

    /// How the files of `other` differ from this plan's, a phrase for each of the first few.
    pub(crate) fn file_differences(&self, other: &Self) -> Vec<String> {
        let lost = self
            .files
            .iter()
            .filter_map(|(file, digest)| match other.files.get(file) {
                None => Some((file, "are gone")),
                Some(now) => (now != digest && !self.programs_explain(other, file))
                    .then_some((file, "have changed")),
            });
        let added = other
            .files
            .keys()
            .filter(|file| !self.files.contains_key(*file));
        let mut files = lost.chain(added.map(|file| (file, "are new")));
        let named = files.by_ref().take(NAMED_FILES);
        let mut found =
            Vec::from_iter(named.map(|(file, change)| format!("the instances of {file} {change}")));
        match files.count() {
            0 => {}
            more => found.push(format!("{more} more files differ")),
        }
        found
    }

    /// Takes out and returns the files that `earlier` lacks only because another release made it.
    /// Those that the command line has `named` were chosen by the user, and stay.
    pub(super) fn drop_files_unknown_to(
        &mut self,
        earlier: &Self,
        named: &[String],
    ) -> Vec<String> {
        let is_unknown = |file: &&String| {
            !earlier.files.contains_key(*file)
                && !named.iter().any(|path| Path::new(file) == Path::new(path))
                && self.programs_explain(earlier, file)
        };
        let unknown = Vec::from_iter(self.files.keys().filter(is_unknown).cloned());
        for file in &unknown {
            self.files.remove(file);
            // The file then stays out when this plan is resumed or merged in its turn.
            if let (Some(extensions), false) = (&mut self.extensions, self.built_in) {
                extensions.remove(&outer_extension(Path::new(file)));
            }
        }
        unknown
    }

    /// Whether a difference in `file` between this plan and `other` comes from the programs that made
    /// them, and not from the user. A release may add or reword a built-in file, though each instance
    /// keeps its place and fingerprint. It may also find a kind of file that was passed over before.
    fn programs_explain(&self, other: &Self, file: &str) -> bool {
        let extension = outer_extension(Path::new(file));
        let is_new_kind =
            self.finds(&extension) && !other.finds(&extension) && !other.files.contains_key(file);
        self.family == other.family && (self.built_in && other.built_in || is_new_kind)
    }

    /// Whether a file with this extension would be part of the plan, if its folders held one.
    fn finds(&self, extension: &str) -> bool {
        // `--family` takes every file that no other family claims.
        self.family.is_some()
            || match &self.extensions {
                Some(extensions) => extensions.contains(extension),
                None => FIRST_EXTENSIONS.split(' ').any(|known| known == extension),
            }
    }
}

/// What stands in a plan for the `definition` of an external solver, whose command line may hold a
/// secret. A digest stays as it is, so this also serves for older folders, which hold the text.
pub(crate) fn solver_digest(definition: &str) -> String {
    match definition.len() == 32 && definition.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        true => definition.to_owned(),
        false => format!("{:032x}", xxh3_128(definition.as_bytes())),
    }
}

/// The `number`-th of `count` disjoint parts of a plan, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Shard {
    pub(crate) number: u32,
    pub(crate) count: u32,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self {
        number: 1,
        count: 1,
    };

    pub(crate) fn holds(self, hash: u64) -> bool {
        hash % u64::from(self.count) + 1 == u64::from(self.number)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').map(|(i, n)| (i.parse(), n.parse()));
        match numbers {
            Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => {
                Ok(Self { number, count })
            }
            _ => Err("a shard is I/N, with I from 1 to N".into()),
        }
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
