//! Writing a report's files, with errors that name them.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

pub(super) fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(path, content))
        .with_context(|| format!("cannot write {}", path.display()))
}

pub(super) fn append_file(path: &Path, content: &[u8]) -> Result<()> {
    let file = OpenOptions::new().append(true).open(path);
    file.and_then(|mut file| file.write_all(content))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Text cells must be guarded already.
pub(super) fn write_csv<R>(path: &Path, records: impl IntoIterator<Item = R>) -> Result<()>
where
    R: IntoIterator<Item: AsRef<[u8]>>,
{
    let mut writer = csv::Writer::from_writer(Vec::new());
    for record in records {
        writer.write_record(record)?;
    }
    write_file(path, writer.into_inner()?)
}

/// As [`write_csv`], under a header.
pub(super) fn write_records<const N: usize>(
    path: &Path,
    header: [&str; N],
    records: impl IntoIterator<Item = [String; N]>,
) -> Result<()> {
    write_csv(path, [header.map(String::from)].into_iter().chain(records))
}
