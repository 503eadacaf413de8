//! Puzzles that are in memory, where the command has files: from the cells of a table, and into a
//! results folder.

use std::collections::BTreeMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::api::{Cancel, Error, Puzzle, ReadOptions, RunSummary};
use crate::family::Registry;
use crate::results::{Folder, Row};
use crate::runner::RunOptions;

/// Where in a results folder the puzzles of a list are saved.
const PUZZLES_FOLDER: &str = "puzzles";

impl Registry {
    /// Gives `visit` the puzzle of each row of a table, until it breaks. A row is a cell as
    /// [`parse_record`](Self::parse_record) takes it, and a title. An invalid one arrives as an
    /// error that names its number, from 1.
    ///
    /// # Errors
    ///
    /// If an option is wrong.
    pub fn parse_table(
        &self,
        rows: &[(String, String)],
        options: &ReadOptions,
        mut visit: impl FnMut(Result<Puzzle, Error>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.chosen_family(options)?;
        self.typed_rules(&options.rules)?;
        let _ = (1..).zip(rows).try_for_each(|(index, (cell, title))| {
            visit(match self.parse_record(cell, options) {
                Ok(puzzle) => Ok(puzzle.with_origin("<table>", index, title)),
                Err(fault) => Err(Error::invalid(format_args!("row {index}: {fault}"))),
            })
        });
        Ok(())
    }

    /// As [`run`](Self::run), on these puzzles in place of the options' paths. They are saved in
    /// the results folder, in a file under `puzzles/` for each format, and the rows name those
    /// files. So the folder can be resumed, verified and shown like any other.
    ///
    /// # Errors
    ///
    /// As [`run`](Self::run), and if the folder already holds other puzzles.
    pub fn run_puzzles(
        &self,
        puzzles: &[Puzzle],
        options: &RunOptions,
        cancel: &Cancel,
        on_row: impl FnMut(&Row),
    ) -> Result<RunSummary, Error> {
        let with_files = || {
            ensure!(!puzzles.is_empty(), "the list of puzzles is empty");
            let mut options = options.with_plan()?;
            let out = options.out.take().map_or_else(Folder::create_dated, Ok)?;
            // A retry goes on with the rows of its first folder, which name the files there.
            let home = options.retry.as_ref().unwrap_or(&out);
            options.paths = save(puzzles, &home.join(PUZZLES_FOLDER))?;
            options.out = Some(out);
            Ok(options)
        };
        self.run(&with_files().map_err(Error::from_internal)?, cancel, on_row)
    }
}

/// Writes the puzzles into `folder`, unless they are there already, and returns the files.
fn save(puzzles: &[Puzzle], folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut files: BTreeMap<_, Vec<&Puzzle>> = BTreeMap::new();
    for puzzle in puzzles {
        let kind = if puzzle.instance().needs_header() {
            ""
        } else {
            "-bare"
        };
        let name = format!("{}{kind}.{}", puzzle.family(), puzzle.extension());
        files.entry(folder.join(name)).or_default().push(puzzle);
    }
    for (path, puzzles) in &files {
        let (first, cannot_write) = (puzzles[0], || format!("cannot write {}", path.display()));
        let header = || first.family.header(puzzles.len() as u64);
        let mut text = (first.instance().needs_header().then(header)).unwrap_or_default();
        text.extend(puzzles.iter().map(|it| it.instance().listed(it.title())));
        if path.exists() {
            ensure!(
                fs::read(path).is_ok_and(|saved| saved == text.as_bytes()),
                "{} holds other puzzles, and is never overwritten; choose another --out",
                path.display()
            );
        } else {
            fs::create_dir_all(folder).with_context(cannot_write)?;
            fs::write(path, text).with_context(cannot_write)?;
        }
    }
    Ok(files.into_keys().collect())
}
