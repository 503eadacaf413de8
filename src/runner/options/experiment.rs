//! A run's options once its files and variants have been found.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::corpus::Corpus;
use crate::family::{Family, Rules};
use crate::files::paths::label;
use crate::results::{Indices, Inputs, Manifest, Plan, Row, Shard};
use crate::runner::batch::earlier::EarlierRun;
use crate::runner::batch::pending::shard_hash;
use crate::runner::{Contender, Starts, Threads};

/// Every variant on every instance of a corpus, under the same limits.
pub(crate) struct Experiment {
    pub(crate) corpus: Corpus,
    pub(crate) family: Option<&'static dyn Family>,
    pub(crate) rules: Rules,
    /// At least one, all with the same goal.
    pub(crate) contenders: Vec<Contender>,
    /// Under `optimize`.
    pub(crate) starts: Option<Arc<Starts>>,
    pub(crate) repeats: u32,
    pub(crate) seed: Option<u64>,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) memory_limit: Option<u64>,
    pub(crate) node_limit: Option<u64>,
    pub(crate) threads: Threads,
    pub(crate) indices: Option<Indices>,
    pub(crate) shard: Option<Shard>,
    pub(crate) inputs: Inputs,
    /// Where the names of the corpus's files lead from, if not from the working directory.
    pub(crate) directory: Option<PathBuf>,
    /// The stored run that this one repeats or retries.
    pub(crate) earlier: Option<EarlierRun>,
}

impl Experiment {
    /// Runs each of `contenders` once on each instance, on one thread and with no limit but memory.
    pub(crate) fn new(corpus: Corpus, contenders: Vec<Contender>) -> Self {
        Self {
            corpus,
            family: None,
            rules: Rules::default(),
            contenders,
            starts: None,
            repeats: 1,
            seed: None,
            time_limit: None,
            memory_limit: None,
            node_limit: None,
            threads: Threads::Exactly(1),
            indices: None,
            shard: None,
            inputs: Inputs::default(),
            directory: None,
            earlier: None,
        }
    }

    /// The most threads that a variant is promised, by `--threads` or by its own parameter.
    pub(crate) fn most_threads(&self) -> usize {
        let offered = match self.threads {
            Threads::Exactly(threads) => threads,
            Threads::Auto => 1,
        };
        let each = (self.contenders.iter()).map(|it| it.own_threads.unwrap_or(offered));
        each.max().unwrap_or(offered)
    }

    /// Whether the instance of `row` is within `--shard` and `--index`.
    pub(crate) fn selects(&self, row: &Row) -> bool {
        let fingerprint = u128::from_str_radix(&row.fingerprint, 16).ok();
        (self.shard).is_none_or(|shard| shard.holds(shard_hash(fingerprint, row.index)))
            && (self.indices.as_ref()).is_none_or(|indices| indices.contains(row.index))
    }

    /// The manifest of this experiment if it starts now. It reads every file for its digest.
    pub(crate) fn manifest(&self, warnings: &mut Vec<String>) -> Result<Manifest> {
        let mut manifest = Manifest::new(self.plan(), self.shard, self.inputs.clone());
        if let Some(directory) = &self.directory {
            manifest.directory = label(directory);
        }
        if let Some(earlier) = &self.earlier {
            warnings.extend(earlier.compare(&manifest)?);
        }
        Ok(manifest)
    }

    fn plan(&self) -> Plan {
        let solvers = self
            .contenders
            .iter()
            .filter_map(|contender| Some((contender.label.clone(), contender.solver()?.digest())));
        Plan {
            algos: self
                .contenders
                .iter()
                .map(|contender| contender.label.clone())
                .collect(),
            goal: self.contenders[0].request.goal.name().into(),
            optimize: self.starts.is_some(),
            solutions: (self.starts.as_ref()).and_then(|starts| starts.digest()),
            repeats: self.repeats,
            seed: self.seed,
            index: self.indices.clone(),
            time_limit_seconds: self.time_limit.map(|limit| limit.as_secs_f64()),
            memory_limit_bytes: self.memory_limit,
            node_limit: self.node_limit,
            threads: self.threads.to_string(),
            family: self.family.map(|family| family.name().into()),
            column: self.corpus.columns.instance.clone(),
            title_column: self.corpus.columns.title.clone(),
            answer_column: self.corpus.columns.answer.clone(),
            built_in: self.corpus.is_built_in,
            extensions: Some(self.corpus.extensions.clone()),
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
