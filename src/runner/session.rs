//! `run` from start to end: taking the folder, recalling what it holds, doing the rest.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::batch::Batch;
use super::done::Done;
use super::journal::Journal;
use super::ledger::Ledger;
use super::progress::Progress;
use super::work::Work;
use super::{Contender, Limits, Tally, Threads, default_memory_limit};
use crate::corpus::Corpus;
use crate::family::{Family, Rules};
use crate::os::{self, Interrupt};
use crate::report::Totals;
use crate::results::{Folder, MANIFEST_FILE, Manifest, Plan, Settings, Shard};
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

/// A run that has ended, and the folder that it still holds.
pub(crate) struct Session {
    pub(crate) folder: Folder,
    pub(crate) manifest: Manifest,
    /// Of all the folder's rows, earlier ones too.
    pub(crate) tally: Tally,
    pub(crate) totals: Totals,
    pub(crate) warnings: Vec<String>,
}

impl Session {
    /// Does `order` into `out`, or into a new dated folder. A stop that comes while earlier rows
    /// are still being read changes nothing, and is the error [`Limit::Interrupted`].
    pub(crate) fn run(
        order: Order,
        out: Option<&Path>,
        resume: bool,
        show_progress: bool,
        interrupt: &Interrupt,
    ) -> Result<Self> {
        let started = Instant::now();
        ensure!(
            !order.corpus.files.is_empty(),
            no_instance(&order.corpus, 0)
        );
        let mut manifest = Manifest::new(order.plan(), order.shard);
        let path: PathBuf = out.map_or_else(Folder::create_dated, |out| Ok(out.into()))?;
        let folder = Folder::lock(&path)?;
        let resumes = resume && path.join(MANIFEST_FILE).exists();
        if resumes {
            manifest = Manifest::load(&path)?.continued(manifest, &path)?;
        } else {
            ensure!(
                !Folder::holds_results(&path),
                "{} already holds results, which are never overwritten; choose another --out{}",
                path.display(),
                if resume {
                    ""
                } else {
                    ", or continue with --resume"
                }
            );
        }

        let (mut done, mut ledger) = (Done::new(&manifest.plan), Ledger::new(&manifest.plan));
        let length = Journal::recall(&path, |row| {
            ensure!(!interrupt.is_set(), Limit::Interrupted);
            done.add(row).map(|()| ledger.add(row))
        })?;
        let earlier = ledger.tally.rows;
        let batch = schedule(&order, done, interrupt);
        if earlier == 0 {
            manifest.settings = Settings {
                jobs: batch.jobs,
                threads: batch.limits.threads,
                memory_limit_bytes: batch.limits.memory,
            };
        }
        let was_finished = manifest.finished;
        manifest.finished &= earlier == manifest.rows;
        // The plan is stored before any row, or a kill could leave rows that nothing explains.
        manifest.save(&path)?;
        let mut journal = Journal::open(&path, length)?;

        let corpus_bytes = order.corpus.files.iter().map(|file| file.bytes).sum();
        let survey = batch.run(
            &mut journal,
            &mut ledger,
            &Progress::new(show_progress, corpus_bytes, earlier),
        )?;
        drop(journal);
        let (tally, totals) = ledger.settle(&path, &manifest.plan)?;
        let mut warnings = order.corpus.warnings.clone();
        if let Some(survey) = survey {
            if survey.instances == 0 {
                folder.discard();
                bail!(no_instance(&order.corpus, survey.skipped_files));
            }
            manifest.finished = true;
            manifest.rows = tally.rows;
            manifest.skipped_files = order.corpus.skipped + survey.skipped_files;
            warnings.extend(survey.warnings);
        }
        if !was_finished || tally.rows > earlier {
            manifest.elapsed_seconds += started.elapsed().as_secs_f64();
        }
        manifest.save(&path)?;
        Ok(Self {
            folder,
            manifest,
            tally,
            totals,
            warnings,
        })
    }
}

fn schedule(order: &Order, done: Done, interrupt: &Interrupt) -> Batch {
    let work = Work {
        files: order.corpus.files.clone(),
        rules: order.rules.clone(),
        variants: order.contenders.len(),
        repeats: order.repeats as usize,
        shard: order.shard,
        done,
        interrupt: interrupt.clone(),
    };
    let (jobs, threads) = order
        .threads
        .share(os::cores(), order.jobs, |most| work.count_up_to(most));
    let limits = Limits {
        time: order.time_limit,
        memory: order
            .memory_limit
            .unwrap_or_else(|| default_memory_limit(jobs)),
        nodes: order.node_limit,
        threads,
        interrupt: interrupt.clone(),
    };
    Batch {
        work,
        contenders: order.contenders.clone(),
        limits,
        jobs,
    }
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
