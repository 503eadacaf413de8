//! Finding the answer in what an outside solver wrote.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use walkdir::WalkDir;

/// How much of the end of an output is kept: room for an answer of millions of steps.
pub(super) const KEPT_BYTES: usize = 8 << 20;
/// How much of a program's line goes into `detail`.
const QUOTED_CHARS: usize = 200;

/// The end of the last file written under `dir` whose name matches; empty if there is none.
pub(super) fn read_newest(dir: &Path, name: &glob::Pattern) -> String {
    let files = WalkDir::new(dir).sort_by_file_name().into_iter().flatten();
    files
        .filter(|file| file.file_type().is_file())
        .filter(|file| (file.path().strip_prefix(dir)).is_ok_and(|path| name.matches_path(path)))
        .max_by_key(|file| file.metadata().ok().and_then(|about| about.modified().ok()))
        .and_then(|file| read_end(file.path()).ok())
        .unwrap_or_default()
}

fn read_end(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let skipped = file.metadata()?.len().saturating_sub(KEPT_BYTES as u64);
    file.seek(SeekFrom::Start(skipped))?;
    let mut bytes = Vec::new();
    file.take(KEPT_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// The last run of lines that hold nothing but notation.
pub(super) fn last_block(text: &str, is_notation: impl Fn(&str) -> bool) -> Vec<&str> {
    let belongs = |line: &&str| !line.is_empty() && is_notation(line);
    let backwards = text.lines().rev().map(str::trim);
    let mut block: Vec<_> = (backwards.skip_while(|line| !belongs(line)))
        .take_while(belongs)
        .collect();
    block.reverse();
    block
}

/// A program's line as it goes into `detail`.
pub(super) fn quote(line: &str) -> String {
    let printable = line.trim().chars().filter(|c| !c.is_control());
    printable.take(QUOTED_CHARS).collect()
}

/// A colon and the last line of `outputs` that is not blank, to end a message; empty without one.
pub(super) fn last_words(outputs: &[&str]) -> String {
    let mut lines = outputs.iter().flat_map(|output| output.lines());
    let last = lines.rfind(|line| !line.trim().is_empty());
    last.map_or(String::new(), |line| format!(": {}", quote(line)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_block_wins_and_chatter_is_passed_over() {
        let lurd = |line: &str| line.chars().all(|c| "lurdLURD".contains(c));
        let text = "first try\nuu\n\nrrD \r\n  lL\n\ndone in 3 s\n";
        assert_eq!(last_block(text, lurd), ["rrD", "lL"]);
        assert!(last_block("nothing\n\n", lurd).is_empty());
    }
}
