//! Joins the shards of one plan into the folder that one undisturbed run would have written.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::results::{
    self, Folder, LeftOut, Logs, Manifest, RUNS_FILE, Row, Rows, RunSet, Shard, Summary,
};
use crate::runner::Session;
use crate::runner::batch::totals::RunningTotals;

/// How many missing shards a message names.
const NAMED_SHARDS: usize = 20;

struct Part<'a> {
    dir: &'a Path,
    shard: Shard,
    finished: bool,
}

pub(crate) fn merge<S: Summary>(dirs: &[PathBuf], out: &Path) -> Result<Session<S>> {
    let mut warnings = Vec::new();
    let (mut manifest, parts, left_out) = gather(dirs, &mut warnings)?;
    warnings.extend(left_out.warning());
    let is_kept: &dyn Fn(&Row) -> bool = &|row| !left_out.0.contains(&row.file);
    let folder = Folder::lock(out)?;
    Folder::ensure_unused(out, "")?;
    let plan = &manifest.plan;
    let (mut runs, mut totals) = (RunSet::new(plan), RunningTotals::new(plan));
    let rows = parts.iter().flat_map(|Part { dir, .. }| {
        let (rows, unreadable) = match results::read_rows(dir) {
            Ok(rows) => (Some(rows), None),
            Err(error) => (None, Some(Err(error))),
        };
        let rows = rows.into_iter().flatten().chain(unreadable);
        let rows = rows.filter(|row| row.as_ref().map_or(true, is_kept));
        let logs = Logs::of(dir);
        rows.map(move |row| (dir, logs, row))
    });
    let checked = rows.map(|(dir, logs, row)| {
        let row = row?;
        (plan.check_row(&row).and_then(|()| runs.insert_new(&row)))
            .with_context(|| format!("{} has been edited", dir.display()))?;
        logs.copy_to(out, &row)?;
        totals.add(&row);
        Ok(row)
    });
    // Damage is found before anything is written.
    (parts.iter()).try_for_each(|part| results::read_trace(part.dir, |_, _| Ok(())))?;
    results::write_rows(out, checked)?;
    results::gather_trace(out, parts.iter().map(|part| (part.dir, is_kept)))?;
    let (tally, totals) = totals.finish(out, plan)?;
    manifest.rows = tally.rows;
    manifest.save(out)?;
    Ok(Session {
        folder,
        manifest,
        tally,
        totals,
        warnings,
    })
}

/// The manifest of the whole, the shards in order, and the files that only some releases among them
/// have read. All shards have to be there and finished.
fn gather<'a>(
    dirs: &'a [PathBuf],
    warnings: &mut Vec<String>,
) -> Result<(Manifest, Vec<Part<'a>>, LeftOut)> {
    let (mut whole, mut parts, mut problems) = (None::<Manifest>, Vec::<Part>::new(), Vec::new());
    let mut left_out = LeftOut::default();
    for dir in dirs {
        let mut manifest = match Manifest::load(dir) {
            Ok(manifest) => manifest,
            Err(error) => {
                problems.push(format!("{error:#}"));
                continue;
            }
        };
        let shard = manifest.shard.unwrap_or(Shard::WHOLE);
        let mut finished = manifest.finished;
        finished &= dir.join(RUNS_FILE).exists() && manifest.rows <= count_rows(dir)?;
        parts.push(Part {
            dir,
            shard,
            finished,
        });
        let Some(whole) = &mut whole else {
            whole = Some(Manifest {
                shard: None,
                ..manifest
            });
            continue;
        };
        let first = &parts[0];
        left_out.0.extend(manifest.drop_files_unknown_to(whole).0);
        left_out.0.extend(whole.drop_files_unknown_to(&manifest).0);
        let mut differences = whole.plan.differences(&manifest.plan);
        if first.shard.count != shard.count {
            differences.push(format!("--shard was {} and is now {shard}", first.shard));
        }
        ensure!(
            differences.is_empty(),
            "{} and {} are shards of different plans: {}",
            first.dir.display(),
            dir.display(),
            differences.join("; ")
        );
        // The first shard that differs is enough to say that times do not compare.
        if warnings.is_empty() {
            let (first, dir) = (first.dir.display(), dir.display());
            let changes = whole.setup_changes(&manifest).into_iter();
            warnings.extend(changes.map(|change| format!("from {first} to {dir}, {change}")));
        }
        whole.elapsed_seconds += manifest.elapsed_seconds;
    }
    tiny_sort::stable::sort_by_key(&mut parts, |part| part.shard.number);
    problems.extend(gaps(&parts));
    ensure!(problems.is_empty(), "cannot merge: {}", problems.join("; "));
    Ok((
        whole.context("there is no shard to merge")?,
        parts,
        left_out,
    ))
}

/// A copy of a shard may have been cut short after it finished. Rows that are too many are
/// damage, which is named when they are copied.
fn count_rows(dir: &Path) -> Result<u64> {
    let (mut rows, mut row, mut count) = (Rows::so_far(dir)?, Row::default(), 0);
    while rows.read_into(&mut row)? {
        count += 1;
    }
    Ok(count)
}

/// What keeps the sorted `parts` from being a whole.
fn gaps(parts: &[Part]) -> Vec<String> {
    let mut gaps = Vec::new();
    for pair in parts
        .windows(2)
        .filter(|pair| pair[0].shard == pair[1].shard)
    {
        let (first, second) = (pair[0].dir.display(), pair[1].dir.display());
        gaps.push(format!(
            "shard {} is given twice, as {first} and {second}",
            pair[0].shard
        ));
    }
    for Part { dir, shard, .. } in parts.iter().filter(|part| !part.finished) {
        gaps.push(format!(
            "shard {shard} in {} is unfinished (run it with --resume)",
            dir.display()
        ));
    }
    let count = parts.first().map_or(0, |part| part.shard.count);
    let is_missing = |number: &u32| {
        parts
            .binary_search_by_key(number, |part| part.shard.number)
            .is_err()
    };
    let mut missing = (1..=count)
        .filter(is_missing)
        .map(|number| Shard { number, count });
    gaps.extend(
        missing
            .by_ref()
            .take(NAMED_SHARDS)
            .map(|shard| format!("shard {shard} is missing")),
    );
    gaps.extend(
        missing
            .next()
            .map(|shard| format!("more are missing, from {shard} on")),
    );
    gaps
}
