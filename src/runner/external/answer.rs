//! Finding the answers in what an external solver wrote.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, Instant};

use regex_lite::Regex;
use walkdir::WalkDir;

use super::output::{KEPT_BYTES, Output};
use crate::family::{Goal, Instance};
use crate::runner::run::check::measure;

/// How much of a program's line goes into `detail`.
const QUOTED_CHARS: usize = 200;
/// How many answer files are read. A program that numbers its answers writes the best last.
const MAX_FILES: usize = 256;
/// How long the answers of one run are replayed, from the last one back, before the rest are left.
const REPLAY_TIME: Duration = Duration::from_secs(2);

/// Text that may be an answer.
pub(super) struct Candidate {
    pub(super) text: String,
    pub(super) printed: Instant,
}

/// An answer that replays.
#[derive(Debug)]
pub(crate) struct Answer {
    pub(crate) text: String,
    /// How long the program had run when it gave it.
    pub(crate) after: Duration,
    /// In the goal's measure.
    pub(crate) size: Option<f64>,
}

/// The end of the newest files under `dir` whose names match, oldest first and each timed by its
/// last change.
pub(super) fn read_files(dir: &Path, name: &glob::Pattern) -> Output {
    let files = WalkDir::new(dir).sort_by_file_name().into_iter().flatten();
    let files = files
        .filter(|file| file.file_type().is_file())
        .filter(|file| (file.path().strip_prefix(dir)).is_ok_and(|path| name.matches_path(path)))
        .filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file.into_path())));
    let mut files = Vec::from_iter(files);
    tiny_sort::stable::sort_by_key(&mut files, |file| Reverse(file.clone()));
    let (mut room, mut newest) = (KEPT_BYTES, Vec::new());
    for (changed, path) in files.into_iter().take(MAX_FILES) {
        let bytes = read_end(&path, room as u64).unwrap_or_default();
        room -= bytes.len();
        newest.push((changed, bytes));
    }
    let mut output = Output::default();
    for (changed, bytes) in newest.into_iter().rev() {
        let (now, age) = (Instant::now(), changed.elapsed().unwrap_or_default());
        let written = now.checked_sub(age).unwrap_or(now);
        output.push(&bytes, written);
        // An empty line keeps the answers of two files apart.
        output.push(b"\n\n", written);
    }
    output
}

fn read_end(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let skipped = file.metadata()?.len().saturating_sub(most);
    file.seek(SeekFrom::Start(skipped))?;
    let mut bytes = Vec::new();
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// What the one group of `pattern` matches in `output`, in order.
pub(super) fn matches(output: &Output, pattern: &Regex) -> Vec<Candidate> {
    let groups = (pattern.captures_iter(&output.text)).filter_map(|found| found.get(1));
    let candidates = groups
        .filter(|_| !output.text.is_empty())
        .map(|group| Candidate {
            text: group.as_str().trim().to_owned(),
            printed: output.time_of(group.end()),
        });
    candidates.collect()
}

/// Each reading of the lines of `output` that hold nothing but notation. The last is the last block
/// of such lines as one answer.
///
/// A block may be one answer of several lines, an answer on each line, or several answers that are
/// each wrapped. Only a replay can tell, so all of these are candidates.
pub(super) fn readings(output: &Output, is_notation: impl Fn(&str) -> bool) -> Vec<Candidate> {
    let mut end = 0;
    let lines = Vec::from_iter(output.text.split_inclusive('\n').map(|line| {
        end += line.len();
        (line.trim(), end)
    }));
    let mut candidates = Vec::new();
    let mut add = |lines: &[(&str, usize)]| {
        let printed = output.time_of(lines[lines.len() - 1].1);
        let texts = Vec::from_iter(lines.iter().map(|(text, _)| *text));
        // Lines are either wrapped in the middle of a word, or hold a few steps each.
        let separators = if lines.len() == 1 {
            &[""][..]
        } else {
            &["", " "]
        };
        candidates.extend(separators.iter().map(|separator| Candidate {
            text: texts.join(separator),
            printed,
        }));
    };
    let blocks = lines.split(|(line, _)| line.is_empty() || !is_notation(line));
    for block in blocks.filter(|block| !block.is_empty()) {
        let width = block.iter().map(|(line, _)| line.len()).max();
        let wrapped = block.split_inclusive(|(line, _)| Some(line.len()) < width);
        let parts = block.chunks(1).chain(wrapped.filter(|part| part.len() > 1));
        parts
            .filter(|part| part.len() < block.len())
            .for_each(&mut add);
        add(block);
    }
    candidates
}

/// The `candidates` that replay and are better than all before them, of a program that `started`
/// then. The last is the best.
pub(super) fn improving(
    candidates: &[Candidate],
    instance: &dyn Instance,
    goal: Goal,
    started: Instant,
) -> Vec<Answer> {
    let deadline = Instant::now() + REPLAY_TIME;
    let mut replayed = Vec::new();
    for candidate in candidates.iter().rev() {
        if let Ok(sizes) = instance.verify(&candidate.text) {
            replayed.push((candidate, (measure(sizes, goal), sizes.moves, sizes.pushes)));
        }
        if Instant::now() > deadline {
            break;
        }
    }
    replayed.reverse();
    tiny_sort::stable::sort_by_key(&mut replayed, |(candidate, _)| candidate.printed);
    let (mut answers, mut best) = (Vec::<Answer>::new(), None);
    for (candidate, rank) in replayed {
        if best.is_some_and(|best| rank >= best) {
            continue;
        }
        best = Some(rank);
        // One that gains only in the measure that breaks ties takes the other's place and time.
        let equal = answers.pop_if(|last| last.size == rank.0);
        answers.push(Answer {
            text: candidate.text.clone(),
            after: equal.map_or(candidate.printed.saturating_duration_since(started), |it| {
                it.after
            }),
            size: rank.0,
        });
    }
    answers
}

/// A program's line as it goes into `detail`.
pub(super) fn quote(line: &str) -> String {
    let printable = line.trim().chars().filter(|c| !c.is_control());
    printable.take(QUOTED_CHARS).collect()
}

/// The last line of `outputs` that is not blank.
pub(super) fn last_line<'a>(outputs: &[&'a str]) -> Option<&'a str> {
    let mut lines = outputs.iter().flat_map(|output| output.lines());
    lines.rfind(|line| !line.trim().is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        let mut output = Output::default();
        output.push(text.as_bytes(), Instant::now());
        let lurd = |line: &str| line.chars().all(|c| "lurdLURD".contains(c));
        Vec::from_iter(readings(&output, lurd).into_iter().map(|it| it.text))
    }

    #[test]
    fn a_block_is_read_whole_and_by_line_and_chatter_is_passed_over() {
        let text = "first try\nuu\n\nrrD \r\n  lL\n\ndone in 3 s\n";
        assert_eq!(read(text), ["uu", "rrD", "lL", "rrDlL", "rrD lL"]);
        assert!(read("nothing\n\n").is_empty());
    }

    #[test]
    fn wrapped_answers_that_follow_each_other_are_told_apart() {
        let found = read("uuu\nddd\nl\nrrr\nL\n");
        assert!(found.contains(&"uuudddl".into()) && found.contains(&"rrrL".into()));
    }
}
