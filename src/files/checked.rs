//! Large binary files that are either whole or refused.
//!
//! Such a file is a heading, a body, and a checksum of both. It is written under another name and
//! then renamed, so a reader never sees half of one, whoever else writes it and however they end.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, ErrorKind, Read, Seek, Write};
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

use super::replace_through;

const BUFFER_BYTES: usize = 1 << 18;
const CHECKSUM_BYTES: u64 = 8;

/// Passes bytes on, and hashes them.
struct Hashing<W>(W, Xxh3);

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.0.write(bytes)?;
        self.1.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Replaces the file at `path` by `heading` and what `body` writes. Meanwhile it is called
/// `partial`, a name that no other writer may be using.
pub(crate) fn write_checked(
    path: &Path,
    partial: &Path,
    heading: &str,
    body: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    replace_through(path, partial, |file| {
        let file = Hashing(file, Xxh3::new());
        let mut file = BufWriter::with_capacity(BUFFER_BYTES, file);
        file.write_all(heading.as_bytes())?;
        body(&mut file)?;
        let Hashing(mut file, hasher) = file.into_inner().map_err(|error| error.into_error())?;
        file.write_all(&hasher.digest().to_le_bytes())?;
        // A power cut must not leave the new name on a file whose bytes were never stored.
        file.sync_all()
    })
}

/// The body of the file at `path`, or `None` if the file has another heading. Damage is an error.
pub(crate) fn read_checked(path: &Path, heading: &str) -> io::Result<Option<impl Read + use<>>> {
    let file = File::open(path)?;
    let length = file.metadata()?.len().saturating_sub(CHECKSUM_BYTES);
    let mut file = BufReader::with_capacity(BUFFER_BYTES, file);
    let (mut hashing, mut checksum) = (Hashing(io::sink(), Xxh3::new()), Vec::new());
    io::copy(&mut file.by_ref().take(length), &mut hashing)?;
    file.read_to_end(&mut checksum)?;
    if checksum != hashing.1.digest().to_le_bytes() {
        return Err(io::Error::new(ErrorKind::InvalidData, "it is damaged"));
    }
    file.rewind()?;
    let (mut file, mut found) = (file.take(length), Vec::new());
    (file.by_ref().take(heading.len() as u64)).read_to_end(&mut found)?;
    Ok((found == heading.as_bytes()).then_some(file))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_file_reads_back_unless_any_byte_is_changed_or_lost() {
        let folder = tempfile::tempdir().unwrap();
        let [path, partial] = ["whole", "partial"].map(|name| folder.path().join(name));
        write_checked(&path, &partial, "one\n", &mut |file| {
            file.write_all(b"body")
        })
        .unwrap();
        let failing = &mut |_: &mut dyn Write| Err(ErrorKind::StorageFull.into());
        assert!(write_checked(&path, &partial, "two\n", failing).is_err() && !partial.exists());
        let body = read_checked(&path, "one\n").unwrap().unwrap();
        assert_eq!(io::read_to_string(body).unwrap(), "body");
        assert!(read_checked(&path, "two\n").unwrap().is_none());

        let whole = fs::read(&path).unwrap();
        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 1;
            for damaged in [&changed[..], &whole[..at]] {
                fs::write(&path, damaged).unwrap();
                assert!(read_checked(&path, "one\n").is_err());
            }
        }
    }
}
