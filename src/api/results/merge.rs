//! Joining the shards of a run.

use std::path::{Path, PathBuf};

use crate::api::{Cancel, Error, RunSummary};
use crate::family::Registry;

impl Registry {
    /// Does what `puzzlemill merge` does, without printing: joins the results folders of all the
    /// `shards` of one run into the new folder `out`. Being cancelled spares it only the report.
    ///
    /// # Errors
    ///
    /// If a shard is missing, unfinished or of another plan, or if `out` holds results.
    pub fn merge(
        &self,
        shards: &[impl AsRef<Path>],
        out: impl AsRef<Path>,
        cancel: &Cancel,
    ) -> Result<RunSummary, Error> {
        let shards = Vec::from_iter(shards.iter().map(|shard| PathBuf::from(shard.as_ref())));
        if shards.is_empty() {
            return Err(Error::invalid("there is no shard to merge"));
        }
        let merged = crate::runner::merge(&shards, out.as_ref());
        let summary = merged.and_then(|session| RunSummary::conclude(self, session, &cancel.0));
        summary.map_err(Error::from_internal)
    }
}
