//! `run` from start to end: taking the folder, recalling what it holds, doing the rest.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use rayon::ThreadPool;

use super::batch::Batch;
use super::journal::Journal;
use super::pending::PendingRuns;
use super::progress::ProgressDisplay;
use super::resources::start_workers;
use super::totals::RunningTotals;
use super::{Contender, Limits, Tally, Threads, default_memory_limit};
use crate::corpus::Corpus;
use crate::family::{Family, Rules};
use crate::os::{self, Interrupt};
use crate::results::{
    Folder, MANIFEST_FILE, Manifest, Plan, Row, RunSet, Settings, Shard, Summary,
};
use crate::search::Limit;

/// What the command line asks for.
pub(crate) struct Order {
    pub(crate) corpus: Corpus,
    pub(crate) family: Option<&'static dyn Family>,
    pub(crate) rules: Rules,
    /// At least one, all with the same goal.
    pub(crate) contenders: Vec<Contender>,
    pub(crate) repeats: u32,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) memory_limit: Option<u64>,
    pub(crate) node_limit: Option<u64>,
    pub(crate) threads: Threads,
    pub(crate) jobs: Option<usize>,
    pub(crate) shard: Option<Shard>,
}

impl Order {
    /// Runs each of `contenders` once on each instance, on one thread and with no limit but memory.
    pub(crate) fn new(corpus: Corpus, contenders: Vec<Contender>) -> Self {
        Self {
            corpus,
            family: None,
            rules: Rules::default(),
            contenders,
            repeats: 1,
            time_limit: None,
            memory_limit: None,
            node_limit: None,
            threads: Threads::Exactly(1),
            jobs: None,
            shard: None,
        }
    }

    pub(crate) fn plan(&self) -> Plan {
        let solvers = self.contenders.iter().filter_map(|contender| {
            Some((contender.label.clone(), contender.solver()?.definition()))
        });
        Plan {
            algos: self
                .contenders
                .iter()
                .map(|contender| contender.label.clone())
                .collect(),
            goal: self.contenders[0].request.goal.name().into(),
            repeats: self.repeats,
            time_limit_seconds: self.time_limit.map(|limit| limit.as_secs_f64()),
            memory_limit_bytes: self.memory_limit,
            node_limit: self.node_limit,
            threads: self.threads.to_string(),
            family: self.family.map(|family| family.name().into()),
            built_in: self.corpus.is_built_in,
            rules: self
                .rules
                .iter()
                .map(|(key, value)| (key.into(), value.into()))
                .collect(),
            solvers: solvers.collect(),
            files: self.corpus.digests(&self.rules),
        }
    }
}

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
    /// Does `order`, and shows `on_row` each row that it adds, before other variants have
    /// cross-checked it. A stop that comes while earlier rows are still being read changes
    /// nothing, and is the error [`Limit::Interrupted`].
    pub(crate) fn run(
        order: Order,
        destination: &Destination,
        on_row: &mut dyn FnMut(&Row),
        interrupt: &Interrupt,
    ) -> Result<Self> {
        let started = Instant::now();
        ensure!(
            !order.corpus.files.is_empty(),
            no_instance(&order.corpus, 0)
        );
        let mut warnings = order.corpus.warnings.clone();
        let (folder, mut manifest) = take_folder(&order, destination, &mut warnings)?;
        let (path, plan) = (folder.path(), manifest.plan.clone());

        let (mut done, mut totals) = (RunSet::new(&plan), RunningTotals::new(&plan));
        let mut journal = Journal::read(path, |row| {
            ensure!(!interrupt.is_set(), Limit::Interrupted);
            plan.check_row(row)?;
            totals.add(row);
            done.insert_new(row)
        })?;
        let earlier = totals.tally.rows;
        let was_finished = manifest.finished;
        if was_finished && earlier != manifest.rows {
            manifest.finished = false;
            warnings.push(format!(
                "{} was finished with {} rows and now has {earlier}; the runs without one are done again",
                path.display(),
                manifest.rows
            ));
        }
        let (batch, pool) = schedule(&order, &plan, done, interrupt, &mut warnings)?;
        if earlier == 0 {
            manifest.settings = Settings {
                jobs: pool.current_num_threads(),
                threads: batch.limits.threads,
                memory_limit_bytes: batch.limits.memory,
            };
        }
        if let Some(warn) = destination.warn {
            warnings.drain(..).for_each(|warning| warn(&warning));
        }
        // The plan is stored before any row, or a kill could leave rows that nothing explains.
        manifest.save(path)?;
        if !manifest.finished {
            journal.prepare()?;
        }

        let corpus_bytes = order.corpus.files.iter().map(|file| file.bytes).sum();
        let progress = ProgressDisplay::new(destination.show_progress, corpus_bytes, earlier);
        let scan = batch.run(pool, &mut journal, &mut totals, on_row, &progress)?;
        drop((journal, progress));
        let (tally, totals) = totals.finish(path, &plan)?;
        manifest.finished &= tally.rows == earlier;
        let changed = scan.as_ref().map(|scan| scan.changed_files.join(", "));
        let changed = changed.filter(|files| !files.is_empty());
        if let Some(scan) = scan.filter(|_| changed.is_none()) {
            if scan.instances == 0 && earlier == 0 {
                folder.discard();
                bail!(no_instance(&order.corpus, scan.skipped_files));
            }
            manifest.finished = true;
            manifest.rows = tally.rows;
            manifest.skipped_files = order.corpus.skipped + scan.skipped_files;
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
    order: &Order,
    destination: &Destination,
    warnings: &mut Vec<String>,
) -> Result<(Folder, Manifest)> {
    let manifest = Manifest::new(order.plan(), order.shard);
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
    Ok((folder, stored.continued(manifest, &path)?))
}

/// Shares the machine among the runs that are not `done`, and starts their workers.
fn schedule(
    order: &Order,
    plan: &Plan,
    done: RunSet,
    interrupt: &Interrupt,
    warnings: &mut Vec<String>,
) -> Result<(Batch, ThreadPool)> {
    let pending = PendingRuns {
        files: order.corpus.files.clone(),
        digests: plan.files.clone(),
        rules: order.rules.clone(),
        variants: order.contenders.len(),
        repeats: order.repeats as usize,
        shard: order.shard,
        done,
        interrupt: interrupt.clone(),
    };
    let (wanted, threads) = order
        .threads
        .share(os::cores(), order.jobs, |most| pending.count_up_to(most));
    let pool = start_workers(wanted)?;
    let jobs = pool.current_num_threads();
    if jobs < wanted {
        warnings.push(format!(
            "the system has room for only {jobs} of {wanted} workers"
        ));
    }
    let limits = Limits {
        time: order.time_limit,
        memory: order
            .memory_limit
            .unwrap_or_else(|| default_memory_limit(jobs)),
        nodes: order.node_limit,
        threads,
        interrupt: interrupt.clone(),
    };
    let batch = Batch {
        pending,
        contenders: order.contenders.clone(),
        limits,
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
