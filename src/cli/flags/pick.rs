//! The one instance that `solve` and `explore` work on.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::{InputFlags, SearchFlags};
use crate::cli::output::complain;
use crate::corpus::{Corpus, Fault, Item, Reader};
use crate::family::Registry;
use crate::os::{self, Interrupt};
use crate::runner::{Limits, Threads, default_memory_limit};

#[derive(Args)]
pub(crate) struct Pick {
    /// A file of instances; `-` reads standard input, as Sokoban unless --family says otherwise
    file: PathBuf,
    /// The instance's position in the file, from 1
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    index: u64,
    #[command(flatten)]
    pub(crate) search: SearchFlags,
    #[command(flatten)]
    input: InputFlags,
}

impl Pick {
    pub(crate) fn item(&self, registry: &Registry) -> Result<Item> {
        let shown = self.file.display();
        ensure!(
            !self.file.is_dir(),
            "{shown} is a folder; `puzzlemill run` solves those"
        );
        let (scope, rules) = registry.scope_and_rules(&self.input.read_options())?;
        let corpus = Corpus::find(registry, std::slice::from_ref(&self.file), scope)?;
        let file = corpus
            .files
            .first()
            .with_context(|| format!("{shown}: no instance of that family found"))?;
        let mut last = None;
        let mut reader = Reader::new(&rules).with_expected();
        let _ = reader.read(file, &mut |item| {
            if item.file.family.is_none() {
                complain("warning", item.instance().err().unwrap_or_default().1);
            } else if last.insert(item).index == self.index {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        match last {
            None
            | Some(Item {
                instance: Err(Fault::Empty),
                ..
            }) => bail!("{shown}: no instance found"),
            Some(item) if item.index == self.index => Ok(item),
            Some(item) => bail!(
                "{shown} has no instance {}: its last is {}",
                self.index,
                item.index
            ),
        }
    }

    /// Every core and no time limit, unless the flags say otherwise.
    pub(crate) fn limits(&self) -> Result<Limits> {
        let threads = self.search.threads.unwrap_or(Threads::Auto);
        Ok(Limits {
            time: self.search.time_limit,
            memory: self
                .search
                .memory_limit
                .unwrap_or_else(|| default_memory_limit(1)),
            memory_is_default: self.search.memory_limit.is_none(),
            nodes: self.search.node_limit,
            threads: threads.share(os::cores(), Some(1), |_| 1).1,
            interrupt: Interrupt::on_signals()?,
        })
    }
}
