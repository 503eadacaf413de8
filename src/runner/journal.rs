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
    /// Shows `visit` the whole rows in the folder `dir`, and returns where the last one ends.
    pub(super) fn recall(dir: &Path, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<u64> {
        let path = dir.join(RUNS_FILE);
        let edited = || format!("{} has been edited", path.display());
        let mut file = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(0),
            opened => opened.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let (header, mut start) = (results::header(), Vec::new());
        (&file).take(header.len() as u64).read_to_end(&mut start)?;
        ensure!(
            header.as_bytes().starts_with(&start),
            "{}: its first line is not the header that was written",
            edited()
        );
        if start.len() < header.len() {
            return Ok(0);
        }
        let (length, mut last) = (file.seek(SeekFrom::End(-1))? + 1, [0]);
        file.read_exact(&mut last)?;
        let (mut rows, mut row) = (results::read_rows(dir)?, Row::default());
        let mut whole = rows.end();
        while rows.read_into(&mut row)? && (rows.end() < length || last == *b"\n") {
            visit(&row).with_context(edited)?;
            whole = rows.end();
        }
        Ok(whole)
    }

    /// Goes on after the first `length` bytes of the journal in `dir`, and drops the rest.
    pub(super) fn open(dir: &Path, length: u64) -> Result<Self> {
        let path = dir.join(RUNS_FILE);
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path);
        let file = file.with_context(|| format!("cannot write {}", path.display()))?;
        let mut journal = Self { path, file, length };
        journal.cut().with_context(|| journal.cannot_write())?;
        if length == 0 {
            journal.append(results::header().as_bytes())?;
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
        format!(
            "cannot write {} (--resume will go on from its last row)",
            self.path.display()
        )
    }
}
