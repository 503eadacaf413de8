//! The states of a walk's last layer, as a file of instances.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::api::{Cancel, Puzzle};
use crate::family::Explorable;
use crate::files::{replace_through, unique_draft};
use crate::search::Limit;
use crate::search::explore::Walk;

/// What the title of the first state opens with. A file that has it near its top may be replaced.
const FIRST_TITLE: &str = "itle: Farthest state 1 at depth ";
/// No board has more rows above its title.
const TOP_LINES: usize = 300;

/// Refuses now what [`write`] would refuse at the end of the walk, or should not do.
pub(super) fn check(path: &Path, puzzle: &Puzzle, space: &dyn Explorable) -> Result<()> {
    let shown = path.display();
    ensure!(
        space.instance(&space.start(), 0).is_some(),
        "this family's files cannot hold a state in mid-game, so `farthest` cannot be written"
    );
    ensure!(
        path != Path::new("-"),
        "`farthest` needs the name of a file, not `-`"
    );
    ensure!(
        !path.is_dir(),
        "{shown} is a folder; `farthest` needs the name of a file"
    );
    if path.metadata().is_ok_and(|file| file.len() > 0) {
        let real = |path: &Path| path.canonicalize().ok();
        ensure!(
            real(path) != real(&puzzle.item.file.path),
            "{shown} exists already, and is the file that is explored; name another for the farthest states"
        );
        let file = File::open(path).with_context(|| format!("cannot read {shown}"))?;
        let mut top = BufReader::new(file)
            .lines()
            .map_while(Result::ok)
            .take(TOP_LINES);
        ensure!(
            top.any(|line| line.contains(FIRST_TITLE)),
            "{shown} exists already; remove it, or name another file for the farthest states"
        );
    }
    Ok(())
}

/// An earlier file stays as it is unless the new one is whole.
pub(super) fn write(
    path: &Path,
    puzzle: &Puzzle,
    space: &dyn Explorable,
    walk: &Walk,
    cancel: &Cancel,
) -> Result<()> {
    let depth = walk.sizes().len() - 1;
    let write = |file: File| -> Result<()> {
        let (mut file, mut number) = (BufWriter::new(file), 0);
        file.write_all(puzzle.family.header(walk.sizes()[depth]).as_bytes())?;
        walk.each_farthest(|state| -> Result<()> {
            ensure!(!cancel.is_cancelled(), Limit::Interrupted);
            number += 1;
            let instance = space.instance(state, depth as u64).expect("it was checked");
            let text = instance.listed(&format!("Farthest state {number} at depth {depth}"));
            Ok(file.write_all(text.as_bytes())?)
        })?;
        Ok(file.flush()?)
    };
    let attempt = || {
        let is_stream = path.metadata().is_ok_and(|it| !it.is_file());
        if is_stream {
            return write(File::create(path)?);
        }
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        std::fs::create_dir_all(real.parent().unwrap_or(&real))?;
        replace_through(&real, &unique_draft(&real), write)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}
