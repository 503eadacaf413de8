//! `explore`: the size of each layer of a state space.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;
use indicatif::{HumanBytes, HumanCount, ProgressBar, ProgressStyle};

use crate::api::{Cancel, ExploreEvent, ExploreOptions, Puzzle, Snapshot};
use crate::cli::flags::pick::Pick;
use crate::cli::output::{complain, print_or_closed};
use crate::corpus::catch_panic;
use crate::family::Registry;
use crate::search::MemoryNeed;

/// A smaller need for memory is not worth a note, unless it is above the limit.
const NOTABLE_BYTES: u64 = 1 << 30;
/// The seconds between two lines of progress, where standard error is no terminal.
const LOG_SECONDS: u64 = 30;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Stop after this layer
    #[arg(long, value_name = "N")]
    max_depth: Option<u64>,
    /// Keep layers.csv, its plot and a checkpoint in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Go on from the checkpoint in --out
    #[arg(long, requires = "out")]
    resume: bool,
    /// Write the states of the last layer to this file, as instances
    #[arg(long, value_name = "FILE")]
    farthest: Option<PathBuf>,
    #[command(flatten)]
    pick: Pick,
}

pub(crate) fn execute(registry: &Registry, arguments: Arguments) -> Result<u8> {
    let (search, limits) = (arguments.pick.search.options(), arguments.pick.limits()?);
    ensure!(search.algos.len() <= 1, "`explore` takes one algorithm");
    ensure!(
        search.solvers.is_none(),
        "`explore` takes no external solver"
    );
    let item = arguments.pick.item(registry)?;
    if let Err((status, why)) = item.instance() {
        complain(status.name(), why);
        return Ok(crate::cli::INVALID_INPUT);
    }
    let puzzle = Puzzle::from_item(item)?;
    let options = ExploreOptions {
        algo: search.algos.into_iter().next(),
        goal: search.goal.unwrap_or_default(),
        max_depth: arguments.max_depth,
        out: arguments.out,
        resume: arguments.resume,
        farthest: arguments.farthest,
        time_limit: limits.time,
        memory_limit: search.memory_limit,
        node_limit: limits.nodes,
        threads: Some(limits.threads),
        cancel: Cancel(limits.interrupt.clone()),
    };
    let mut screen = Screen {
        // It draws on standard error, and only if that is a terminal.
        line: ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{wide_msg}")?),
        rows: String::new(),
        layers: 0,
        states: 0,
        logged: 0,
        is_open: Ok(true),
    };
    let explored = catch_panic(|| {
        registry.explore(&puzzle, &options, |event| {
            screen.show(event);
            // Whoever read the layers has seen enough, and no file waits for the rest.
            let has_files = options.out.is_some() || options.farthest.is_some();
            if !screen
                .is_open
                .as_ref()
                .is_ok_and(|&is_open| is_open || has_files)
            {
                options.cancel.cancel();
            }
        })
    });
    screen.flush();
    screen.line.finish_and_clear();
    screen.is_open?;
    let explored = match (explored, limits.interrupt.exit_status()) {
        (Ok(_), Some(status)) => return Ok(status),
        (Ok(explored), None) => explored?,
        (Err(panic), _) => {
            complain("crashed", format_args!("the search {panic}"));
            return Ok(crate::cli::FAILED);
        }
    };
    let Some(limit) = explored.limit.filter(|_| !options.cancel.is_cancelled()) else {
        return Ok(0);
    };
    let resume = options.out.map_or("", |_| "; --resume goes on from there");
    let farthest = (options.farthest).map_or("", |_| "; the farthest states were not written");
    bail!(
        "{limit} before the walk was complete; the layers up to depth {} are whole{resume}{farthest}",
        explored.layers.len() - 1
    )
}

/// Prints a walk's events.
struct Screen {
    line: ProgressBar,
    /// Rows wait here for the next tenth of a second, since a walk may have millions of tiny layers.
    rows: String,
    layers: u64,
    states: u64,
    /// The lines of progress that were written to a file.
    logged: u64,
    /// Whether standard output is still read.
    is_open: Result<bool>,
}

impl Screen {
    fn show(&mut self, event: &ExploreEvent) {
        match *event {
            ExploreEvent::Memory { need, limit } => {
                if let Some(note) = memory_note(need, limit) {
                    complain("note", note);
                }
            }
            ExploreEvent::Layer { depth, states } => {
                self.rows.extend((depth == 0).then_some("depth,states\n"));
                self.rows += &format!("{depth},{states}\n");
                (self.layers, self.states) = (depth + 1, self.states + states);
            }
            ExploreEvent::Progress(ref now) => {
                self.flush();
                let (progress, due) = (self.progress(now), now.elapsed.as_secs() / LOG_SECONDS);
                if self.line.is_hidden() && std::mem::replace(&mut self.logged, due) < due {
                    complain("progress", &progress);
                }
                self.line.set_message(progress);
            }
        }
    }

    fn progress(&self, now: &Snapshot) -> String {
        format!(
            "{:.1} s, at depth {}, {} states counted, {} expanded, {}",
            now.elapsed.as_secs_f64(),
            self.layers,
            HumanCount(self.states),
            HumanCount(now.expanded),
            HumanBytes(now.peak_bytes)
        )
    }

    fn flush(&mut self) {
        if !self.rows.is_empty() && matches!(self.is_open, Ok(true)) {
            self.is_open = self.line.suspend(|| print_or_closed(&self.rows));
        }
        self.rows.clear();
    }
}

fn memory_note(need: MemoryNeed, limit: u64) -> Option<String> {
    let (word, bytes) = match need {
        MemoryNeed::About(bytes) => ("about", bytes),
        MemoryNeed::MoreThan(bytes) => ("more than", bytes),
    };
    let note = format!(
        "the whole walk needs {word} {} of memory",
        HumanBytes(bytes)
    );
    if bytes > limit {
        let limit = HumanBytes(limit);
        return Some(format!(
            "{note}, so it will end early at the limit of {limit}; see --memory-limit and --max-depth"
        ));
    }
    (bytes >= NOTABLE_BYTES).then_some(note)
}
