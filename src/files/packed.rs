//! Opens input files, also those that are compressed or lie in an archive.
//!
//! A file in a zip archive has the archive for a folder in its path, as in `levels.zip/set/a.xsb`,
//! so rows can name it and every reader can find it again. Nothing is unpacked to disk.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::bufread::MultiGzDecoder;

use super::archive::Archive;

/// Compressed input may unpack to this much however small it is.
const FREE_BYTES: u64 = 512 << 20;
/// Beyond that it may unpack to this many times its size. Text of puzzles packs 5 to 100 to 1.
const MAX_RATIO: u64 = 250;
/// How much of a compressed file is unpacked to see whether it packs within that ratio.
const SAMPLE_BYTES: u64 = 1 << 20;
/// The most that is held in memory of a file that cannot be read as a stream.
const MAX_WHOLE_BYTES: u64 = 512 << 20;

const COMPRESSED: [&str; 3] = ["gz", "zst", "zstd"];
const ZIP: &str = "zip";
/// NumPy's `.npz` is a zip archive of arrays.
const ARCHIVES: [&str; 2] = [ZIP, "npz"];

/// The extensions of files that hold instances only once they are unpacked.
pub(crate) fn packed_extensions() -> impl Iterator<Item = &'static str> {
    COMPRESSED.into_iter().chain([ZIP])
}

/// The extension by which a search of a folder comes upon `path`: its archive's, or else its own.
pub(crate) fn outer_extension(path: &Path) -> String {
    let is_archive = |it: &&Path| has_extension(&unpacked_name(it), &[ZIP]);
    let outer = path.ancestors().filter(is_archive).last().unwrap_or(path);
    let extension = outer.extension().unwrap_or_default();
    extension.to_string_lossy().to_ascii_lowercase()
}

pub(crate) type Input = Box<dyn Read>;

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let found = path.extension().unwrap_or_default();
    (extensions.iter()).any(|known| found.eq_ignore_ascii_case(known))
}

pub(crate) fn is_compressed(path: &Path) -> bool {
    has_extension(path, &COMPRESSED)
}

/// `path` without the extension of its compression. This is the name that tells the format.
pub(crate) fn unpacked_name(path: &Path) -> PathBuf {
    match is_compressed(path) {
        true => path.with_extension(""),
        false => path.to_owned(),
    }
}

/// The archive that `path` leads into, and the name in it.
fn locate(path: &Path) -> Option<(&Path, String)> {
    let is_archive = |it: &&Path| has_extension(&unpacked_name(it), &ARCHIVES) && is_file(it);
    let archive = path.ancestors().skip(1).find(is_archive)?;
    let mut parts = Vec::new();
    for part in path.strip_prefix(archive).ok()? {
        match part.to_str()? {
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some((archive, parts.join("/")))
}

/// The bytes of the file as it is stored, or of the member of an archive.
pub(crate) fn size(path: &Path) -> Option<u64> {
    match fs::metadata(path) {
        Ok(found) => found.is_file().then_some(found.len()),
        Err(_) => {
            let (archive, name) = locate(path)?;
            Archive::open(archive).ok()?.size(&name)
        }
    }
}

/// Whether `path` is a regular file, on disk or in an archive.
pub(crate) fn is_file(path: &Path) -> bool {
    size(path).is_some()
}

/// The file as it is stored: a `.gz` is still compressed.
pub(crate) fn open_stored(path: &Path) -> io::Result<Input> {
    match (File::open(path), locate(path)) {
        (Ok(file), _) => Ok(Box::new(file)),
        (Err(_), Some((archive, name))) => Archive::open(archive)?.member(&name),
        (Err(error), None) => Err(error),
    }
}

/// The content of the file at `path`.
pub(crate) fn open(path: &Path) -> io::Result<Input> {
    unpack(path, open_stored(path)?)
}

/// The content of the file at `path`, whose bytes are `stored`.
pub(crate) fn unpack(path: &Path, stored: Input) -> io::Result<Input> {
    if !is_compressed(path) {
        return Ok(stored);
    }
    // Looking ahead refuses a file at once that would take minutes to read up to the limit.
    if let Ok(again) = open_stored(path) {
        Unpacker::new(path, again)?.look_ahead()?;
    }
    Ok(Box::new(Unpacker::new(path, stored)?))
}

/// All of `input`, for a format that cannot be streamed.
pub(crate) fn read_whole(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(MAX_WHOLE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_WHOLE_BYTES {
        let limit = MAX_WHOLE_BYTES >> 20;
        let cause = format!("this file has to be held in memory, and is larger than {limit} MiB");
        return Err(io::Error::other(cause));
    }
    Ok(bytes)
}

/// Fails if `packed` bytes may not unpack to `unpacked`.
pub(crate) fn check_unpacked_size(packed: u64, unpacked: u64) -> io::Result<()> {
    if unpacked <= FREE_BYTES.max(packed.saturating_mul(MAX_RATIO)) {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "it unpacks to more than {} MiB and more than {MAX_RATIO} times its size; unpack it \
         yourself if that is meant",
        FREE_BYTES >> 20
    )))
}

/// Decompresses a stream, and holds it to the limit.
struct Unpacker {
    decoder: Decoder,
    unpacked: u64,
    /// A decoder reports damage once, and would then seem to have reached its end.
    fault: Option<String>,
}

enum Decoder {
    Gzip(Box<MultiGzDecoder<Consumed>>),
    Zstd(zstd::Decoder<'static, Consumed>),
}

impl Unpacker {
    fn new(path: &Path, stored: Input) -> io::Result<Self> {
        let input = Consumed(BufReader::with_capacity(64 << 10, stored), 0);
        let decoder = match has_extension(path, &["gz"]) {
            true => Decoder::Gzip(Box::new(MultiGzDecoder::new(input))),
            false => Decoder::Zstd(zstd::Decoder::with_buffer(input)?),
        };
        Ok(Self {
            decoder,
            unpacked: 0,
            fault: None,
        })
    }

    fn packed(&self) -> u64 {
        match &self.decoder {
            Decoder::Gzip(decoder) => decoder.get_ref().1,
            Decoder::Zstd(decoder) => decoder.get_ref().1,
        }
    }

    /// Unpacks for as long as the stream is packed too well to be trusted. Damage is left for the
    /// reader to find, which keeps what comes before it.
    fn look_ahead(mut self) -> io::Result<()> {
        let mut buffer = vec![0; 64 << 10];
        while (self.unpacked < SAMPLE_BYTES || self.unpacked / MAX_RATIO > self.packed())
            && self.read(&mut buffer).is_ok_and(|length| length > 0)
        {}
        check_unpacked_size(self.packed(), self.unpacked)
    }
}

impl Read for Unpacker {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(fault) = &self.fault {
            return Err(io::Error::other(fault.clone()));
        }
        let length = match &mut self.decoder {
            Decoder::Gzip(decoder) => decoder.read(buffer),
            Decoder::Zstd(decoder) => decoder.read(buffer),
        };
        let length = length.map_err(|error| {
            io::Error::other(self.fault.insert(format!("cannot unpack: {error}")).clone())
        })?;
        self.unpacked += length as u64;
        check_unpacked_size(self.packed(), self.unpacked).map(|()| length)
    }
}

/// Counts the bytes that a decoder has taken.
struct Consumed(BufReader<Input>, u64);

impl Read for Consumed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1 += length as u64;
        Ok(length)
    }
}

impl BufRead for Consumed {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.0.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        self.1 += length as u64;
        self.0.consume(length);
    }
}
