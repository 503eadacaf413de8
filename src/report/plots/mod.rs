//! The plots, as SVG: one file a kind.

mod cactus;
mod canvas;
mod scatter;
mod speedup;

use std::path::Path;

use anyhow::Result;

use super::output::write_file;
use super::pairs::Pair;
use super::runs::Runs;
use super::study::Study;

pub(super) struct Plot {
    /// The file's name, without `.svg`.
    pub(super) name: String,
    pub(super) svg: String,
    /// How to read it, and what it leaves out.
    pub(super) caption: String,
}

/// A plot that would be empty is not drawn.
pub(super) struct Plots {
    pub(super) cactus: Option<Plot>,
    pub(super) speedup: Option<Plot>,
    /// For the first pairs only.
    pub(super) scatters: Vec<Plot>,
}

pub(super) fn draw(study: &Study, runs: &Runs, pairs: &[Pair]) -> Result<Plots> {
    Ok(Plots {
        cactus: cactus::draw(study, runs)?,
        speedup: speedup::draw(study, pairs)?,
        scatters: scatter::draw(study, runs, pairs)?,
    })
}

impl Plots {
    pub(super) fn save(&self, out: &Path) -> Result<()> {
        let mut plots = self
            .cactus
            .iter()
            .chain(&self.speedup)
            .chain(&self.scatters);
        plots.try_for_each(|plot| {
            write_file(&out.join(format!("plots/{}.svg", plot.name)), &plot.svg)
        })
    }
}
