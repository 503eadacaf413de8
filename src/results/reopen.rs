//! Finds the instances behind stored rows again.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use tempfile::{NamedTempFile, TempDir, TempPath};

use super::{Manifest, Row};
use crate::corpus::{Columns, CorpusFile, Reader, built_in};
use crate::family::{Instance, Registry, Rules, Source};
use crate::files::{self, paths::path_of};

/// Knows where a results folder's files are, and under which rules they were read.
pub(crate) struct Reopener {
    registry: Registry,
    directory: PathBuf,
    rules: Rules,
    columns: Columns,
    built_in: Option<TempDir>,
}

impl Reopener {
    pub(crate) fn new(registry: &Registry, manifest: &Manifest) -> Self {
        Self {
            registry: registry.clone(),
            directory: path_of(&manifest.directory),
            rules: manifest.plan.typed_rules(registry),
            columns: manifest.plan.columns(),
            built_in: manifest
                .plan
                .built_in
                .then(built_in::unpack)
                .and_then(Result::ok),
        }
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Calls `visit` with each of `rows` whose instance is still there and has the row's
    /// fingerprint, file by file and in each by index. A file is read once.
    pub(crate) fn visit<'a>(
        &self,
        rows: impl IntoIterator<Item = &'a Row>,
        mut visit: impl FnMut(&'a Row, &dyn Instance),
    ) {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for row in rows {
            by_file
                .entry((&row.file, &row.family))
                .or_default()
                .push(row);
        }
        for ((label, family), mut rows) in by_file {
            tiny_sort::stable::sort_by_key(&mut rows, |row| row.index);
            let Some(file) = self.file(label, family).map(Arc::new) else {
                continue;
            };
            let mut rows = rows.into_iter().peekable();
            let _ = Reader::new(&self.rules).read(&file, &mut |item| {
                while let Some(row) = rows.next_if(|row| row.index <= item.index) {
                    if let Ok(instance) = &item.instance
                        && instance.fingerprint().to_string() == row.fingerprint
                    {
                        visit(row, instance.as_ref());
                    }
                }
                rows.peek()
                    .map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
            });
        }
    }

    /// The lines of a file of boards, if it still has the `digest` that the plan noted.
    pub(crate) fn unchanged(&self, label: &str, family: &str, digest: &str) -> Option<Source> {
        let file = self.file(label, family).filter(|it| !it.is_data_set())?;
        (file.digest(&self.rules) == digest).then(|| Source::open(&file.path).ok())?
    }

    /// If `label` is a data set, its valid instances as a temporary file in the family's plain
    /// format. Each of `indices` then becomes its instance's position in that file.
    pub(crate) fn plain_copy<'a>(
        &self,
        label: &str,
        family: &str,
        indices: impl Iterator<Item = &'a mut u64>,
    ) -> io::Result<Option<TempPath>> {
        let Some(file) = self.file(label, family).filter(CorpusFile::is_data_set) else {
            return Ok(None);
        };
        let (mut text, mut kept) = (String::new(), Vec::new());
        let _ = Reader::new(&self.rules).read(&Arc::new(file), &mut |item| {
            if let Ok(instance) = &item.instance {
                text += &instance.listed(&item.title);
                kept.push(item.index);
            }
            ControlFlow::Continue(())
        });
        indices.for_each(|index| *index = kept.partition_point(|it| *it <= *index) as u64);
        let path = NamedTempFile::new()?.into_temp_path();
        fs::write(&path, text).map(|()| Some(path))
    }

    fn file(&self, label: &str, family: &str) -> Option<CorpusFile> {
        let file = CorpusFile::new(
            label.to_owned(),
            self.locate(&path_of(label)),
            self.registry.family(family).ok(),
        );
        // A row may name a pipe or a device, which would never end.
        files::is_file(&file.path).then(|| file.with_columns(self.columns.clone()))
    }

    /// The run's working directory comes first; a folder that has moved is tried from ours.
    pub(crate) fn locate(&self, label: &Path) -> PathBuf {
        let path = match (&self.built_in, label.strip_prefix(built_in::LABEL)) {
            (Some(unpacked), Ok(inner)) => unpacked.path().join(inner),
            _ => self.directory.join(label),
        };
        if files::is_file(&path) {
            path
        } else {
            label.to_owned()
        }
    }
}
