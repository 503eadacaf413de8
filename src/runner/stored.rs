//! The answers of a `runs.csv`, matched to a corpus that may have moved since.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::corpus::{Corpus, Item};
use crate::family::{Family, Registry, Rules};
use crate::results::{Manifest, RUNS_FILE, Row, Rows, Status};

#[derive(Default)]
pub(crate) struct Stored {
    /// Each is taken by the first instance that it matches.
    answers: Vec<Option<Box<str>>>,
    /// Positions in `answers`, sorted by index or by fingerprint.
    by_file: BTreeMap<String, Vec<(u64, usize)>>,
    by_fingerprint: Vec<(u128, usize)>,
    /// For a file of the corpus, the name that the rows give it.
    names: HashMap<String, String>,
    /// That of the results folder, if the file still lies in it.
    manifest: Option<Manifest>,
}

impl Stored {
    /// Reads a `runs.csv`, or that of a results folder. Only `file` and `answer` have to be there.
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let path = if path.is_dir() {
            path.join(RUNS_FILE)
        } else {
            path.to_owned()
        };
        let manifest = path.parent().and_then(|dir| Manifest::load(dir).ok());
        let mut stored = Self {
            manifest,
            ..Self::default()
        };
        let (mut rows, mut row) = (Rows::open(&path, &["file", "answer"])?, Row::default());
        while rows.read_into(&mut row)? {
            // A puzzle that is solved at the start has an empty answer; a count needs none.
            if row.answer.is_empty() && (row.status != Status::Solved || row.count.is_some()) {
                continue;
            }
            let at = stored.answers.len();
            stored.answers.push(Some(row.answer.as_str().into()));
            stored
                .by_file
                .entry(row.file.clone())
                .or_default()
                .push((row.index, at));
            let fingerprint = u128::from_str_radix(&row.fingerprint, 16);
            stored
                .by_fingerprint
                .extend(fingerprint.map(|fingerprint| (fingerprint, at)));
        }
        stored
            .by_file
            .values_mut()
            .for_each(|places| places.sort_unstable());
        stored.by_fingerprint.sort_unstable();
        Ok(stored)
    }

    /// Fills in from the run what the command line leaves out.
    pub(crate) fn complete(
        &self,
        registry: &Registry,
        paths: &mut Vec<PathBuf>,
        family: &mut Option<&'static dyn Family>,
        rules: &mut Rules,
    ) {
        let plan = self.manifest.as_ref().map(|manifest| &manifest.plan);
        if paths.is_empty() && !plan.is_some_and(|plan| plan.built_in) {
            paths.extend(self.by_file.keys().map(PathBuf::from));
        }
        if let Some(plan) = plan {
            *family = family.or(plan
                .family
                .as_deref()
                .and_then(|name| registry.family(name).ok()));
            *rules = std::mem::take(rules).or(plan.typed_rules(registry));
        }
    }

    /// Pairs files with the rows' names for them: the same text, or another path to the same file.
    pub(super) fn match_files(&mut self, corpus: &Corpus) {
        let directory = Path::new(
            self.manifest
                .as_ref()
                .map_or("", |manifest| &manifest.directory),
        );
        let real_paths = self
            .by_file
            .keys()
            .filter_map(|name| Some((directory.join(name).canonicalize().ok()?, name)));
        let by_real_path: HashMap<_, _> = real_paths.collect();
        let names = corpus.files.iter().filter_map(|file| {
            let same_text = self
                .by_file
                .get_key_value(&file.label)
                .map(|(name, _)| name);
            let name =
                same_text.or_else(|| by_real_path.get(&file.path.canonicalize().ok()?).copied())?;
            Some((file.label.clone(), name.clone()))
        });
        self.names = names.collect();
    }

    /// The answers for `item`: by its index if the rows name its file, else by its fingerprint.
    pub(super) fn claim(&mut self, item: &Item) -> Vec<String> {
        let found = match (self.names.get(&item.file.label), &item.instance) {
            (Some(name), _) => places_of(&self.by_file[name], item.index),
            (None, Ok(instance)) => places_of(&self.by_fingerprint, instance.fingerprint().0),
            (None, Err(_)) => Vec::new(),
        };
        found
            .into_iter()
            .filter_map(|at| self.answers[at].take())
            .map(String::from)
            .collect()
    }

    /// The answers to files of the corpus that no instance has claimed.
    pub(super) fn strays(&self) -> impl Iterator<Item = (&str, u64)> {
        let named = BTreeMap::from_iter(&self.names).into_iter();
        named.flat_map(|(label, name)| {
            let unclaimed = self.by_file[name]
                .iter()
                .filter(|(_, at)| self.answers[*at].is_some());
            unclaimed.map(|(index, _)| (label.as_str(), *index))
        })
    }
}

fn places_of<K: Ord>(sorted: &[(K, usize)], key: K) -> Vec<usize> {
    let first = sorted.partition_point(|(found, _)| *found < key);
    sorted[first..]
        .iter()
        .take_while(|(found, _)| *found == key)
        .map(|(_, at)| *at)
        .collect()
}
