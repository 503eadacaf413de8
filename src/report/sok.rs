//! The Sokoban solutions of results folders, as a SOK file.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::output::write_file;
use super::runs::is_answered;
use super::study::Study;
use super::units::{clip, counted};
use crate::family::Registry;
use crate::results::Row;

/// The one family that the format can hold.
const FAMILY: &str = "sokoban";
const TITLE_CHARS: usize = 200;

/// What was exported and what could not be, in words.
pub(crate) struct Export {
    pub(crate) written: String,
    pub(crate) lost: Option<String>,
}

/// Writes each solved level once, with a solution from each variant.
pub(crate) fn export_sok(registry: &Registry, folders: &[PathBuf], path: &Path) -> Result<Export> {
    let study = Study::load(folders, |_, _, _| {})?;
    // By file, index and fingerprint: the first row of a level with its folder, and its answers.
    let mut levels = BTreeMap::<_, (usize, Row, BTreeMap<_, _>)>::new();
    study.reread(|_, folder, row| {
        if row.family == FAMILY && is_answered(row) && !row.answer.is_empty() {
            let key = (row.file.clone(), row.index, row.fingerprint.clone());
            let (.., answers) = levels
                .entry(key)
                .or_insert_with(|| (folder, row.clone(), BTreeMap::new()));
            answers
                .entry(study.series_of(folder, &row.algo))
                .or_insert_with(|| row.answer.clone());
        }
        Ok(())
    })?;
    ensure!(!levels.is_empty(), "there is no Sokoban solution to export");

    let mut texts = Vec::new();
    for (number, folder) in study.folders.iter().enumerate() {
        let rows = levels.values().filter(|level| level.0 == number);
        folder
            .reopener(registry)
            .visit(rows.map(|level| &level.1), |row, level| {
                let (.., answers) =
                    &levels[&(row.file.clone(), row.index, row.fingerprint.clone())];
                let mut text = format!("{}Title: {}\n", level.plain(), title(row));
                for (series, answer) in answers.iter().filter(|(_, it)| level.verify(it).is_ok()) {
                    let label = series.map_or("", |series| study.label(series));
                    write!(text, "\nSolution by {label}\n{answer}\n")
                        .expect("a string takes any text");
                }
                texts.push((row, text));
            });
    }
    let lost = (levels.len() - texts.len()) as u64;
    ensure!(
        !texts.is_empty(),
        "cannot export: the files of the levels are gone or have changed"
    );
    texts.sort_by(|(a, _), (b, _)| natord::compare(&a.file, &b.file).then(a.index.cmp(&b.index)));
    let texts: Vec<_> = texts.into_iter().map(|(_, text)| text).collect();
    write_file(path, texts.join("\n"))?;

    Ok(Export {
        written: counted(texts.len() as u64, "level"),
        lost: (lost > 0).then(|| {
            format!(
                "left out {} whose file is gone or has changed",
                counted(lost, "level")
            )
        }),
    })
}

fn title(row: &Row) -> String {
    match row.title.trim() {
        "" => format!("{} {}", clip(&row.file, TITLE_CHARS), row.index),
        title => clip(title, TITLE_CHARS),
    }
}
