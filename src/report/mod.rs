//! Summaries, statistics, plots and the page.

use std::path::Path;

/// Sums up a run's folder, and returns the text for the terminal. `comparing` adds the files of
/// each pair of variants, the plots and the page.
pub(crate) fn conclude(_dir: &Path, _comparing: bool) -> anyhow::Result<String> {
    Ok(String::new())
}
