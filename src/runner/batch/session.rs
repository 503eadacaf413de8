//! `run` from start to end: taking the folder, recalling what it holds, doing the rest.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use rayon::ThreadPool;

use super::Batch;
use super::carried::CarriedRows;
use super::pending::{PendingRuns, ReaderProgress};
use super::progress::ProgressDisplay;
use super::stored::Stored;
use crate::corpus::{Corpus, Item};
use crate::os::Interrupt;
use crate::results::{
    Folder, MANIFEST_FILE, Manifest, Plan, Row, RowEncoder, RunSet, Settings, Summary,
};
use crate::runner::{Experiment, Tally, Workers};

/// Where a run's results go, and what it says meanwhile.
#[derive(Clone, Copy, Default)]
pub(crate) struct Destination<'a> {
    /// `None` makes a new dated folder.
    pub(crate) out: Option<&'a Path>,
    pub(crate) resume: bool,
    pub(crate) show_progress: bool,
    /// Takes the warnings that are known before the runs start. Without it they join the others.
    pub(crate) warn: Option<fn(&str)>,
}

/// A run that has ended, and the folder that it still holds.
pub(crate) struct Session<S> {
    pub(crate) folder: Folder,
    pub(crate) manifest: Manifest,
    /// Of all the folder's rows, earlier ones too.
    pub(crate) tally: Tally,
    pub(crate) totals: S,
    pub(crate) warnings: Vec<String>,
}

impl<S: Summary> Session<S> {
    /// Does `experiment`, and shows `on_row` each row that it adds, before other variants have
    /// cross-checked it. A stop that comes while earlier rows are still being read changes
    /// nothing, and is the error [`Limit::Interrupted`](crate::search::Limit::Interrupted).
    pub(crate) fn run(
        experiment: Experiment,
        destination: &Destination,
        on_row: &mut dyn FnMut(&Row),
        interrupt: &Interrupt,
    ) -> Result<Self> {
        let started = Instant::now();
        ensure!(
            !experiment.corpus.files.is_empty(),
            no_instance(&experiment.corpus, 0)
        );
        let mut warnings = experiment.corpus.warnings.clone();
        let pinned = experiment.pinned_cores()?;
        let (folder, mut manifest) = take_folder(&experiment, destination, &mut warnings)?;
        let (path, plan) = (folder.path(), manifest.plan.clone());

        let is_resumed = path.join(MANIFEST_FILE).exists();
        let mut stored = Stored::<S>::read(path, is_resumed, &experiment, &plan, interrupt)?;
        let earlier = stored.totals.tally.rows;
        let was_finished = manifest.finished;
        manifest.finished &= stored.provisional == 0;
        if manifest.finished && earlier != manifest.rows {
            manifest.finished = false;
            warnings.push(format!(
                "{} was finished with {} rows and now has {earlier}; the runs without one are done again",
                path.display(),
                manifest.rows
            ));
        }
        // The plan is stored before any row, or a kill could leave rows that nothing explains.
        manifest.save(path)?;
        if !manifest.finished {
            stored.prepare(path, &experiment, on_row)?;
        }
        let Stored {
            mut journal,
            done,
            mut totals,
            mut carried,
            ..
        } = stored;
        let pending = pending_runs(&experiment, &plan, done, interrupt);
        let (mut batch, pool) = schedule(&experiment, pending, &pinned, path, &mut warnings)?;
        batch.carried = carried.clone();
        if earlier == 0 || manifest.settings == Settings::default() {
            manifest.settings = Settings {
                jobs: pool.current_num_threads(),
                threads: batch.limits.threads,
                memory_limit_bytes: batch.limits.memory,
            };
            manifest.save(path)?;
        }
        if let Some(warn) = destination.warn {
            warnings.drain(..).for_each(|warning| warn(&warning));
        }

        let corpus_bytes = experiment.corpus.files.iter().map(|file| file.bytes).sum();
        let progress =
            ProgressDisplay::new(destination.show_progress, corpus_bytes, totals.tally.rows);
        let mut on_row = |row: &Row| {
            carried.remove(row);
            on_row(row);
        };
        let scan = batch.run(pool, &mut journal, &mut totals, &mut on_row, &progress)?;
        let mut encoder = RowEncoder::default();
        for row in carried.rows() {
            journal.append(encoder.encode(row))?;
            totals.add(row);
        }
        CarriedRows::default().save(path)?;
        drop((journal, progress));
        let (tally, totals) = totals.finish(path, &plan)?;
        manifest.finished &= tally.rows == earlier;
        let changed = scan.as_ref().map(|scan| scan.changed_files.join(", "));
        let changed = changed.filter(|files| !files.is_empty());
        if let Some(scan) = scan.filter(|_| changed.is_none()) {
            if scan.instances == 0 && earlier == 0 && stored.provisional == 0 {
                folder.discard();
                match &experiment.indices {
                    Some(indices) => bail!("no instance found at --index {indices}"),
                    None if plan.solutions.is_some() => {
                        bail!("no instance found that --solutions names")
                    }
                    None => bail!(no_instance(&experiment.corpus, scan.skipped_files)),
                }
            }
            manifest.finished = true;
            manifest.rows = tally.rows;
            manifest.skipped_files = experiment.corpus.skipped + scan.skipped_files;
            manifest.skipped =
                [&experiment.corpus.skipped_labels[..], &scan.skipped_labels].concat();
            warnings.extend(scan.warnings);
        }
        if !was_finished || tally.rows > earlier {
            manifest.elapsed_seconds += started.elapsed().as_secs_f64();
        }
        manifest.save(path)?;
        if let Some(files) = changed {
            bail!(
                "{files} changed during the run, so {} is not finished; its rows are of the \
                 instances as they were, and --resume goes on once those are back",
                path.display()
            );
        }
        Ok(Self {
            folder,
            manifest,
            tally,
            totals,
            warnings,
        })
    }
}

/// Locks the results folder, and returns it with its manifest, which is not yet saved.
fn take_folder(
    experiment: &Experiment,
    destination: &Destination,
    warnings: &mut Vec<String>,
) -> Result<(Folder, Manifest)> {
    let mut manifest = experiment.manifest(warnings)?;
    let path: PathBuf =
        (destination.out).map_or_else(Folder::create_dated, |out| Ok(out.into()))?;
    let folder = Folder::lock(&path)?;
    if !(destination.resume && path.join(MANIFEST_FILE).exists()) {
        Folder::ensure_unused(&path, ", or continue with --resume")?;
        return Ok((folder, manifest));
    }
    let stored = Manifest::load(&path)?;
    let changes = stored.setup_changes(&manifest).into_iter();
    warnings.extend(changes.map(|change| format!("since {} began, {change}", path.display())));
    warnings.extend(manifest.drop_files_unknown_to(&stored).warning());
    Ok((folder, stored.continued(manifest, &path)?))
}

impl Experiment {
    /// Shows `visit` each item that a run of `plan`, which is this experiment's, would have a row for.
    pub(crate) fn each_item(
        &self,
        plan: &Plan,
        interrupt: &Interrupt,
        mut visit: impl FnMut(Arc<Item>),
    ) {
        let pending = pending_runs(self, plan, RunSet::new(plan), interrupt);
        pending.stream(&ReaderProgress::default(), |task, _| {
            if task.series == 0 {
                visit(task.item);
            }
            ControlFlow::Continue(())
        });
    }
}

/// The runs of `experiment` that are not `done`.
fn pending_runs(
    experiment: &Experiment,
    plan: &Plan,
    done: RunSet,
    interrupt: &Interrupt,
) -> PendingRuns {
    let mut files = experiment.corpus.files.clone();
    files.retain(|file| plan.files.contains_key(&file.label));
    PendingRuns {
        files,
        digests: plan.files.clone(),
        rules: experiment.rules.clone(),
        variants: experiment.contenders.len(),
        repeats: experiment.repeats as usize,
        indices: experiment.indices.clone(),
        shard: experiment.shard,
        starts: experiment.starts.clone(),
        done,
        interrupt: interrupt.clone(),
    }
}

/// Starts the workers for the `pending` runs.
fn schedule(
    experiment: &Experiment,
    pending: PendingRuns,
    pinned: &[usize],
    out: &Path,
    warnings: &mut Vec<String>,
) -> Result<(Batch, ThreadPool)> {
    let count_runs = |most| pending.count_up_to(most);
    let Workers {
        pool,
        limits,
        cores,
    } = Workers::start(experiment, pinned, count_runs, &pending.interrupt, warnings)?;
    let batch = Batch {
        carried: CarriedRows::default(),
        pending,
        contenders: experiment.contenders.clone(),
        limits,
        seed: experiment.seed,
        out: out.to_owned(),
        keeps_logs: experiment.inputs.keep_logs,
        cores,
    };
    Ok((batch, pool))
}

fn no_instance(corpus: &Corpus, empty_files: u64) -> String {
    match (
        corpus.files.iter().find(|file| file.named),
        corpus.skipped + empty_files,
    ) {
        (Some(file), _) => format!("{}: no instance found", file.label),
        (None, 0) => "no instance found".into(),
        (None, skipped) => format!(
            "no instance found; files skipped: {skipped} (--family reads those of unknown extension)"
        ),
    }
}
