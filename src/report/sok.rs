//! The Sokoban collections of results folders as a SOK file, with the solutions that were found.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use xxhash_rust::xxh3::xxh3_64;

use super::output::write_file;
use super::stats::study::Study;
use super::text::units::counted;
use crate::family::{Export, Family, Fingerprint, Registry, Rules, Source};
use crate::results::{Row, Verdict};

/// The one family that the format can hold.
const FAMILY: &str = "sokoban";
/// Those under which the family reads SOK.
const TEXT_EXTENSIONS: [&str; 3] = ["sok", "xsb", "txt"];
/// Opens an export's last line, a comment. The checksum after it tells whether it has been edited.
const SIGNATURE: &str = ":: Exported by puzzlemill ";

/// The text of an export, and what could not go into it.
pub(crate) struct SokExport {
    family: &'static dyn Family,
    pub(crate) text: Vec<u8>,
    /// Those that gained a solution.
    pub(crate) levels: u64,
    /// The files and the solved levels that are gone or have changed since the run.
    gone: u64,
    lost_levels: u64,
}

/// The rows that concern one file of levels.
#[derive(Default)]
struct Collection {
    /// For each folder, a row by which to find the file, and to see whether it is still the same.
    witnesses: BTreeMap<usize, Row>,
    /// By index, fingerprint and variant: the row with the shortest answer, and its folder.
    solved: BTreeMap<(u64, String, String), (usize, Row)>,
}

impl SokExport {
    /// Refuses a name under which SOK could not be read again.
    pub(crate) fn check_name(path: &Path) -> Result<()> {
        let is_text = |found: &std::ffi::OsStr| {
            TEXT_EXTENSIONS
                .iter()
                .any(|it| found.eq_ignore_ascii_case(it))
        };
        ensure!(
            path.extension().is_none_or(is_text),
            "the export is SOK text, which would not be read under the name {}; type --sok {}, which \
             `select --format slc` can then turn into SLC",
            path.display(),
            path.with_extension("sok").display()
        );
        Ok(())
    }

    /// Refuses a `path` whose content would be lost: anything but an export that nobody has edited,
    /// and whose levels are all in this one.
    pub(crate) fn check_target(&self, path: &Path) -> Result<()> {
        if !path.is_file() {
            return Ok(());
        }
        let text = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let end = memchr::memmem::rfind(&text, SIGNATURE.as_bytes());
        let is_ours = end.is_some_and(|end| text[end..] == *signature(&text[..end]).as_bytes());
        let objection = if text.is_empty() {
            return Ok(());
        } else if !is_ours {
            "is not an export of ours, or has been edited"
        } else if self.gone > 0 {
            // The file that is left out may be the very one that would be overwritten.
            "would be overwritten without the files that have changed since the run"
        } else if !self
            .fingerprints(&text)
            .is_subset(&self.fingerprints(&self.text))
        {
            "holds levels that this export does not"
        } else {
            return Ok(());
        };
        bail!(
            "{} {objection}; choose another name, or overwrite it with --force",
            path.display()
        )
    }

    fn fingerprints(&self, text: &[u8]) -> HashSet<Fingerprint> {
        let mut source =
            Source::new("export.sok", std::io::Cursor::new(text.to_vec())).without_companions();
        let mut found = HashSet::new();
        // Both texts are ours, so a fault is that of one level, which has no fingerprint.
        let _ = self
            .family
            .read(&mut source, &Rules::default(), &mut |entry| {
                found.extend(entry.instance.ok().map(|level| level.fingerprint()));
                ControlFlow::Continue(())
            });
        found
    }

    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        write_file(path, &self.text)
    }

    /// What was left out, in words.
    pub(crate) fn warning(&self) -> Option<String> {
        let lost = [(self.gone, "file"), (self.lost_levels, "solved level")].into_iter();
        let lost = Vec::from_iter(
            lost.filter(|it| it.0 > 0)
                .map(|(count, noun)| counted(count, noun)),
        );
        (!lost.is_empty()).then(|| format!("left out, as gone or changed: {}", lost.join(" and ")))
    }

    /// Every file of levels that the rows name, whole, with a solution from each variant.
    pub(crate) fn new(registry: &Registry, study: &Study, only_best: bool) -> Result<Self> {
        join(registry, study, only_best)
    }
}

fn signature(text: &[u8]) -> String {
    format!("{SIGNATURE}{:016x}\n", xxh3_64(text))
}

fn join(registry: &Registry, study: &Study, only_best: bool) -> Result<SokExport> {
    let collections = collect(study)?;
    let levels = |collection: &Collection| {
        HashSet::<_>::from_iter(
            collection
                .solved
                .keys()
                .map(|(index, print, _)| (index, print)),
        )
        .len()
    };
    let solved: usize = collections.iter().map(|(_, it)| levels(it)).sum();
    ensure!(solved > 0, "there is no Sokoban solution to export");

    let family = registry.family(FAMILY).map_err(|fault| anyhow!(fault))?;
    let reopeners: Vec<_> = (study.folders.iter())
        .map(|it| it.reopener(registry))
        .collect();
    let (mut text, mut written, mut gone) = (Vec::new(), 0, 0);
    for (label, collection) in &collections {
        study.check_interrupt()?;
        let is_unchanged = |(&folder, witness): (&usize, &Row)| {
            let rows = collection.solved.values().map(|(_, row)| row);
            let mut found = false;
            reopeners[folder].visit(rows.take(1).chain([witness]), |_, _| found = true);
            found.then_some(&reopeners[folder])
        };
        let Some(reopener) = collection.witnesses.iter().find_map(is_unchanged) else {
            gone += 1;
            continue;
        };
        let solvers: BTreeMap<_, _> = (collection.solved.iter())
            .map(|((.., variant), (folder, row))| {
                ((folder, &row.algo), format!("puzzlemill {variant}"))
            })
            .collect();
        let mut answers = Vec::new();
        for folder in collection.witnesses.keys() {
            let rows = collection.solved.values().filter(|(of, _)| of == folder);
            reopener.visit(rows.map(|(_, row)| row), |row, level| {
                if level.verify(&row.answer).is_ok() {
                    answers.push((row.index, &*solvers[&(folder, &row.algo)], &*row.answer));
                }
            });
        }
        let source = reopener.locate(Path::new(label));
        let copy = reopener.plain_copy(label, FAMILY, answers.iter_mut().map(|it| &mut it.0))?;
        let export = Export {
            answers: &answers,
            is_joined: collections.len() > 1,
            only_best,
        };
        let exported = match copy {
            Some(copy) => family.export(&copy, &Rules::default(), &export),
            None => family.export(&source, reopener.rules(), &export),
        };
        let exported = exported.context("the family cannot be exported")?;
        let exported = exported.map_err(|error| anyhow!("cannot export {label}:{error}"))?;
        let lines = exported.split_inclusive(|&byte| byte == b'\n');
        text.extend(
            lines
                .filter(|line| !line.starts_with(SIGNATURE.as_bytes()))
                .flatten(),
        );
        if !text.ends_with(b"\n\n") {
            text.push(b'\n');
        }
        written += HashSet::<_>::from_iter(answers.iter().map(|(index, ..)| index)).len();
    }
    ensure!(
        written > 0,
        "cannot export: the files of the levels are gone or have changed"
    );
    text.extend(signature(&text).bytes());
    Ok(SokExport {
        family,
        text,
        levels: written as u64,
        gone,
        lost_levels: (solved - written) as u64,
    })
}

/// The Sokoban rows of `study` by their file, in natural order.
fn collect(study: &Study) -> Result<Vec<(String, Collection)>> {
    let mut collections = BTreeMap::<String, Collection>::new();
    study.reread(|_, folder, row| {
        if row.family != FAMILY || row.fingerprint.is_empty() {
            return Ok(());
        }
        let collection = collections.entry(row.file.clone()).or_default();
        collection
            .witnesses
            .entry(folder)
            .or_insert_with(|| row.clone());
        // A row that reached a limit may still hold its best answer.
        if row.answer.is_empty() || row.verdict == Some(Verdict::Wrong) {
            return Ok(());
        }
        let variant = study
            .series_of(folder, &row.algo)
            .map_or("", |it| study.label(it));
        let size = |row: &Row| match row.goal.as_str() {
            "min-pushes" => (row.pushes, row.moves),
            _ => (row.moves, row.pushes),
        };
        let key = (row.index, row.fingerprint.clone(), variant.to_owned());
        if (collection.solved.get(&key)).is_none_or(|(_, kept)| size(row) < size(kept)) {
            collection.solved.insert(key, (folder, row.clone()));
        }
        Ok(())
    })?;
    let mut collections = Vec::from_iter(collections);
    tiny_sort::stable::sort_by(&mut collections, |(one, _), (other, _)| {
        natord::compare(one, other)
    });
    Ok(collections)
}
