//! What changed between two results folders.

use std::path::Path;

use crate::api::{Cancel, Error};
use crate::family::Registry;
use crate::report::{Diff, Noise};

/// Changes of each kind that are listed without `all`.
const LISTED: usize = 50;

/// The flags of `puzzlemill diff`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DiffOptions {
    /// How many percent slower is still noise. It is tripled for an instance with under three repeats.
    pub tolerance: u32,
    /// A smaller loss of time is noise, whatever its ratio.
    pub floor_ms: u32,
    /// List every change, and not only the first 50 of each kind.
    pub all: bool,
}

impl Default for DiffOptions {
    fn default() -> Self {
        Self {
            tolerance: 30,
            floor_ms: 50,
            all: false,
        }
    }
}

/// How a results folder differs from an older one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// Whether anything got worse, in which case the command exits with status 1.
    pub regressed: bool,
    /// The results that both folders have, each of one variant on one instance.
    pub compared: u64,
    /// How often each kind of change occurs, such as `lost` or `newly solved`, the worst first.
    pub counts: Vec<(&'static str, u64)>,
    /// The text that the command prints.
    pub summary: String,
}

impl Registry {
    /// Does what `puzzlemill diff` does, without printing.
    ///
    /// # Errors
    ///
    /// If a folder cannot be read, if the two have nothing in common, if the new one is unfinished
    /// and shows no regression so far, or if it is cancelled.
    pub fn diff(
        &self,
        old: impl AsRef<Path>,
        new: impl AsRef<Path>,
        options: &DiffOptions,
        cancel: &Cancel,
    ) -> Result<Changes, Error> {
        let noise = Noise {
            tolerance: f64::from(options.tolerance) / 100.0,
            floor_ms: options.floor_ms.into(),
        };
        let most = if options.all { usize::MAX } else { LISTED };
        let diff = Diff::new(old.as_ref(), new.as_ref(), noise, most, &cancel.0);
        let diff = diff.map_err(Error::from_internal)?;
        Ok(Changes {
            regressed: diff.regressed,
            compared: diff.compared,
            counts: diff.counts,
            summary: diff.text,
        })
    }
}
