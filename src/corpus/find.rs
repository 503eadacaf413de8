//! Which files a command line means, and whose they are.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

use super::file::label;
use super::records::{Columns, Format, Layout, probe};
use super::sorting::{Kind, Scope};
use super::{CorpusFile, built_in};
use crate::family::{Family, Registry, Rules};
use crate::files::{self, Archive, MANIFEST_FILE, RUNS_FILE};

/// How many skipped files are named; the rest are only counted.
pub(super) const MAX_SKIPPED_LABELS: usize = 100;

/// Files of instances, in natural order within each path.
#[derive(Default)]
pub(crate) struct Corpus {
    pub(crate) files: Vec<Arc<CorpusFile>>,
    /// Files that are no family's, or not that of `--family`.
    pub(crate) skipped: u64,
    /// The labels of the first of them.
    pub(crate) skipped_labels: Vec<String>,
    pub(crate) warnings: Vec<String>,
    pub(crate) is_built_in: bool,
    /// Those by which files are found in a folder.
    pub(crate) extensions: BTreeSet<String>,
    /// The fields of its data sets that are read.
    pub(crate) columns: Columns,
    /// Under `--answer-column`, the other plain fields of the records.
    pub(crate) other_columns: Vec<String>,
    /// Holds the built-in corpus and copies of pipes.
    scratch: Vec<TempDir>,
}

impl Corpus {
    /// The files under `paths`, or the built-in corpus if there is no path.
    pub(crate) fn find(
        registry: &Registry,
        paths: &[PathBuf],
        scope: impl Into<Scope>,
    ) -> Result<Self> {
        let scope = scope.into();
        ensure!(
            scope.columns.instance.is_some() || scope.columns == Columns::default(),
            "a field for titles or answers needs --column, the field that holds the instances"
        );
        let mut finder = Finder {
            registry,
            layout: Arc::new(Layout {
                columns: scope.columns.clone(),
                others: Vec::new(),
            }),
            scope,
            corpus: Self::default(),
        };
        if paths.is_empty() {
            let unpacked = built_in::unpack()?;
            finder.walk(unpacked.path(), Path::new(built_in::LABEL));
            finder.corpus.scratch.push(unpacked);
            finder.corpus.skipped = 0;
            finder.corpus.skipped_labels.clear();
            finder.corpus.is_built_in = true;
        }
        for path in paths {
            finder.add_named(path, paths.len() == 1)?;
        }
        let mut corpus = finder.finish();
        if paths.len() > 1 {
            let mut seen = HashSet::new();
            corpus.files.retain(|file| {
                let parts = Path::new(&file.label).components();
                seen.insert(
                    parts
                        .filter(|part| *part != Component::CurDir)
                        .collect::<PathBuf>(),
                )
            });
        }
        Ok(corpus)
    }

    /// The digest of each file, by its label.
    pub(crate) fn digests(&self, rules: &Rules) -> BTreeMap<String, String> {
        self.files
            .iter()
            .map(|file| (file.label.clone(), file.digest(rules)))
            .collect()
    }
}

/// Gathers a corpus.
struct Finder<'a> {
    registry: &'a Registry,
    scope: Scope,
    layout: Arc<Layout>,
    corpus: Corpus,
}

impl Finder<'_> {
    /// Gives every file the other columns of all.
    fn finish(mut self) -> Corpus {
        let of_families = self.registry.families.iter().flat_map(|it| it.extensions());
        let extensions = of_families.copied().chain(files::packed_extensions());
        self.corpus.extensions = extensions.map(str::to_ascii_lowercase).collect();
        self.corpus.columns = self.scope.columns.clone();
        let layout = Arc::new(Layout {
            columns: self.scope.columns,
            others: self.corpus.other_columns.clone(),
        });
        for file in &mut self.corpus.files {
            Arc::make_mut(file).layout = layout.clone();
        }
        self.corpus
    }

    fn add_named(&mut self, path: &Path, alone: bool) -> Result<()> {
        if path == Path::new("-") {
            return self.add_stream(path, io::stdin().lock());
        }
        let cannot_read = || format!("cannot read {}", path.display());
        if !files::is_file(path) {
            // A broken link exists, and gets its `invalid` row.
            let found = fs::metadata(path)
                .or_else(|_| fs::symlink_metadata(path))
                .with_context(cannot_read)?;
            if found.is_dir() {
                self.walk(path, path);
                return Ok(());
            }
            if !found.is_symlink() {
                return self.add_stream(path, File::open(path).with_context(cannot_read)?);
            }
        }
        match self.scope.kind_of_named(self.registry, path, alone)? {
            Kind::Instances(family) | Kind::Records(family) => {
                self.add_checked(self.file(label(path), path, Some(family)).named())?;
            }
            kind => self.add_found(label(path), path, kind),
        }
        Ok(())
    }

    /// A pipe can be read only once, so it is copied. With no name to go by, it holds Sokoban.
    fn add_stream(&mut self, path: &Path, mut stream: impl Read) -> Result<()> {
        let family = (self.scope.family)
            .or(self.registry.owner(path))
            .or(Some(self.registry.default_family()));
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let copy = scratch.path().join(path.file_name().unwrap_or_default());
        File::create(&copy)
            .and_then(|mut copy| io::copy(&mut stream, &mut copy))
            .with_context(|| format!("cannot copy {} to the temporary folder", path.display()))?;
        self.corpus.scratch.push(scratch);
        self.add_checked(self.file(label(path), &copy, family).named())
    }

    fn file(&self, label: String, path: &Path, family: Option<&'static dyn Family>) -> CorpusFile {
        CorpusFile {
            bytes: files::size(path).unwrap_or(0),
            layout: self.layout.clone(),
            ..CorpusFile::new(label, path.to_owned(), family)
        }
    }

    /// Adds `file`, unless it is a data set that lacks a field which the command names.
    fn add_checked(&mut self, file: CorpusFile) -> Result<()> {
        let format = Format::of(&file).or(Format::named(&file.path));
        if let Some(format) = format.filter(|it| it.has_fields())
            && let Some(probe) = probe(format, &file)
        {
            let (columns, fields) = (&self.scope.columns, probe.fields.join(", "));
            // A board that a spreadsheet or a program has saved has cells where the names would be.
            let is_name = |it: &String| it.chars().filter(|it| it.is_alphabetic()).count() > 1;
            let is_board = self.scope.family.is_some() && !probe.fields.iter().any(is_name);
            if columns.instance.is_none() && !is_board {
                bail!(
                    "{}: name the field that holds the instances with --column; the fields are {fields}",
                    file.label
                );
            }
            let named = [&columns.instance, &columns.title, &columns.answer];
            if let Some((Some(name), _)) =
                (named.into_iter().zip(probe.has)).find(|(name, has)| name.is_some() && !has)
            {
                bail!(
                    "{}: there is no field `{name}`; the fields are {fields}",
                    file.label
                );
            }
            let others = &mut self.corpus.other_columns;
            let new = Vec::from_iter(probe.others.into_iter().filter(|it| !others.contains(it)));
            others.extend(new);
        }
        self.corpus.files.push(Arc::new(file));
        Ok(())
    }

    fn add_found(&mut self, label: String, path: &Path, kind: Kind) {
        match kind {
            Kind::Instances(family) => {
                let file = self.file(label, path, Some(family));
                self.corpus.files.push(Arc::new(file));
            }
            Kind::Records(family) => {
                if self
                    .add_checked(self.file(label.clone(), path, Some(family)))
                    .is_err()
                {
                    self.skip(label);
                }
            }
            Kind::Archive => self.add_archive(label, path),
            Kind::Companion => {}
            Kind::Other => self.skip(label),
        }
    }

    fn skip(&mut self, label: String) {
        self.corpus.skipped += 1;
        if self.corpus.skipped_labels.len() < MAX_SKIPPED_LABELS {
            self.corpus.skipped_labels.push(label);
        }
    }

    /// Adds a folder or an archive that cannot be listed, for its `invalid` row.
    fn add_unlisted(&mut self, label: String, path: &Path) {
        let file = self.file(label, path, None);
        self.corpus.files.push(Arc::new(file));
    }

    /// Adds the files in an archive as those of a folder. An archive among them is skipped.
    fn add_archive(&mut self, label: String, path: &Path) {
        let Ok(archive) = Archive::open(path) else {
            return self.add_unlisted(label, path);
        };
        let is_hidden = |part: &str| part.starts_with('.') || part == "__MACOSX";
        let mut names = Vec::from_iter(archive.names().filter(|it| !it.split('/').any(is_hidden)));
        tiny_sort::stable::sort_by(&mut names, |a, b| {
            let parts = a.split('/').zip(b.split('/'));
            let orders = parts.map(|(a, b)| natural_order(a.as_ref(), b.as_ref()));
            orders.fold(Ordering::Equal, Ordering::then).then(a.cmp(b))
        });
        for name in names {
            let (label, member) = (format!("{label}/{name}"), path.join(name));
            match self.scope.kind_of_found(self.registry, &member) {
                Kind::Archive => self.skip(label),
                kind => self.add_found(label, &member, kind),
            }
        }
    }

    /// Adds the files under `root`, labelled as if it were `shown`.
    fn walk(&mut self, root: &Path, shown: &Path) {
        let entries = WalkDir::new(root)
            .follow_links(true)
            .sort_by(|a, b| natural_order(a.file_name(), b.file_name()));
        let label = |path: &Path| match path.strip_prefix(root) {
            Ok(inner) if root != shown => label(&shown.join(inner)),
            _ => label(path),
        };
        for entry in entries.into_iter().filter_entry(is_searched) {
            let path = match entry {
                Ok(entry) if entry.file_type().is_file() => entry.into_path(),
                Ok(entry) => {
                    if !entry.file_type().is_dir() {
                        self.skip(label(entry.path()));
                    }
                    continue;
                }
                Err(error) => match error.path() {
                    Some(path) if error.loop_ancestor().is_none() => path.to_owned(),
                    _ => {
                        self.corpus.warnings.push(error.to_string());
                        continue;
                    }
                },
            };
            if path.is_dir() {
                self.add_unlisted(label(&path), &path);
            } else {
                let kind = self.scope.kind_of_found(self.registry, &path);
                self.add_found(label(&path), &path, kind);
            }
        }
    }
}

/// `screen.2` comes before `screen.10`.
fn natural_order(a: &OsStr, b: &OsStr) -> Ordering {
    natord::compare(&a.to_string_lossy(), &b.to_string_lossy()).then(a.cmp(b))
}

/// Hidden files and our own results are no part of a corpus.
fn is_searched(entry: &DirEntry) -> bool {
    let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_results = || {
        let holds = |file| entry.path().join(file).exists();
        entry.file_type().is_dir() && holds(MANIFEST_FILE) && holds(RUNS_FILE)
    };
    entry.depth() == 0 || !(is_hidden || is_results())
}
