//! No text makes a reader or a verifier panic, and whatever is read prints as text that reads the same.

use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use puzzlemill::bench_hooks::runner::read_and_replay;

use crate::support::fixture;

/// What tends to upset a reader: separators, brackets, wide characters and numbers at the edges.
const SNIPPETS: &[&str] = &[
    "",
    "\n",
    "\n\n",
    "\r",
    " ",
    ",",
    ":",
    ";",
    "-",
    "*",
    "/",
    "|",
    "(",
    ")",
    "<",
    ">",
    "#",
    ".",
    "é",
    "\u{a0}",
    "0",
    "1",
    "2",
    "256",
    "65536",
    "4294967296",
    "18446744073709551615",
];

/// Puts a snippet, or the byte that stands elsewhere in the file, in place of up to three bytes.
fn edits() -> impl Strategy<Value = Vec<(Index, usize, Result<&'static str, Index>)>> {
    let insertion = prop::result::maybe_ok(select(SNIPPETS), any::<Index>());
    vec((any::<Index>(), 0..4usize, insertion), 0..4)
}

#[test]
fn a_mangled_file_of_any_format_is_refused_or_reads_back_the_same() {
    for file in fs::read_dir(fixture("puzzles")).unwrap() {
        let path = file.unwrap().path();
        let original = fs::read(&path).unwrap();
        let config = Config {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::with_cases(400)
        };
        let answers = "([0-9]{1,2}[,>:*-]?|[lurdLURD() <>+é]|fill:|goat){0,12}";
        let outcome = TestRunner::new(config).run(&(edits(), answers), |(edits, answer)| {
            let mut bytes = original.clone();
            for (at, cut, insertion) in edits {
                let at = at.index(bytes.len() + 1);
                let insertion = match insertion {
                    Ok(snippet) => snippet.as_bytes(),
                    Err(from) => std::slice::from_ref(from.get(&original)),
                };
                bytes.splice(at..bytes.len().min(at + cut), insertion.iter().copied());
            }
            read_and_replay(&path, &bytes, &answer);
            Ok(())
        });
        assert!(outcome.is_ok(), "{}: {outcome:?}", path.display());
    }
}
