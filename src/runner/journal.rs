//! `runs.csv` while a run adds to it. Whatever ends the process, it holds whole rows and at most
//! a torn last one.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::results::{self, RUNS_FILE, Row};

pub(super) struct Journal {
    path: PathBuf,
    file: File,
    /// Where the last whole row ends.
    length: u64,
}

impl Journal {
    /// Opens or starts the journal of the folder `dir`, and shows `recall` the rows that it holds.
    pub(super) fn open(dir: &Path, recall: impl FnMut(&Row) -> Result<()>) -> Result<Self> {
        let path = dir.join(RUNS_FILE);
        let cannot_write = || format!("cannot write {}", path.display());
        let mut file = (File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false))
        .open(&path)
        .with_context(cannot_write)?;
        let header = results::header();
        let mut start = Vec::new();
        (&file).take(header.len() as u64).read_to_end(&mut start)?;
        ensure!(
            header.as_bytes().starts_with(&start),
            "{} has been edited: its first line is not the header that was written",
            path.display()
        );
        let length = if start.len() < header.len() {
            0
        } else {
            recover(dir, &mut file, recall)?
        };
        let mut journal = Self { path, file, length };
        journal.cut().with_context(|| journal.cannot_write())?;
        if length == 0 {
            journal.append(header.as_bytes())?;
        }
        Ok(journal)
    }

    /// Adds whole rows, or none of them.
    pub(super) fn append(&mut self, rows: &[u8]) -> Result<()> {
        if let Err(error) = self.file.write_all(rows) {
            // Should this fail too, resuming drops the torn row.
            let _ = self.cut();
            return Err(error).with_context(|| self.cannot_write());
        }
        self.length += rows.len() as u64;
        Ok(())
    }

    fn cut(&mut self) -> io::Result<()> {
        if self.file.seek(SeekFrom::End(0))? > self.length {
            self.file.set_len(self.length)?;
            self.file.seek(SeekFrom::Start(self.length))?;
        }
        Ok(())
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

/// Recalls the whole rows, and returns where the last one ends.
fn recover(dir: &Path, file: &mut File, mut recall: impl FnMut(&Row) -> Result<()>) -> Result<u64> {
    let (length, mut last) = (file.seek(SeekFrom::End(-1))? + 1, [0]);
    file.read_exact(&mut last)?;
    let (mut rows, mut row) = (results::read_rows(dir)?, Row::default());
    let mut whole = rows.end();
    while rows.read_into(&mut row)? && (rows.end() < length || last == *b"\n") {
        recall(&row)
            .with_context(|| format!("{} has been edited", dir.join(RUNS_FILE).display()))?;
        whole = rows.end();
    }
    Ok(whole)
}
