//! Counting the states at each depth from a puzzle's start.

mod farthest;
mod folder;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use parking_lot::Mutex;

use super::cancel::checked_threads;
use super::solving::solve::while_watching;
use super::{Cancel, Error, Puzzle, Snapshot};
use crate::family::{Explorable, Goal, Registry};
use crate::os;
use crate::runner::external::Solvers;
use crate::runner::{Contender, Limits, default_memory_limit};
use crate::search::explore::{MemoryNeed, Walk};
use crate::search::{Budget, Limit};
use folder::Folder;

/// What [`Registry::explore`] is to do. The fields are the command's flags.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExploreOptions {
    /// `auto` or `par-bfs`, which are the same and the default, or `bfs`, which uses one thread.
    pub algo: Option<String>,
    /// In Sokoban, `min-moves` counts depth in steps and any other goal in pushes.
    pub goal: Goal,
    /// The last layer to count. The default is to count them all.
    pub max_depth: Option<u64>,
    /// A folder in which to keep `layers.csv`, its plot and a checkpoint.
    pub out: Option<PathBuf>,
    /// Whether to go on from the checkpoint in `out`, if it has one.
    pub resume: bool,
    /// A file for the states of the last layer, as instances. It is not written at a limit.
    pub farthest: Option<PathBuf>,
    /// The wall time for this call. The default is no limit.
    pub time_limit: Option<Duration>,
    /// The bytes of the walk's tables. The default is a safe share of the machine's.
    pub memory_limit: Option<u64>,
    /// The expansions for this call. The default is no limit.
    pub node_limit: Option<u64>,
    /// The default is every core.
    pub threads: Option<usize>,
    /// Stops the walk from another thread, as a limit would.
    pub cancel: Cancel,
}

/// What a walk tells while it goes on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ExploreEvent {
    /// Comes first, if the whole space is asked for and its need for memory is known. Where that is
    /// above the limit, the walk still counts the layers that fit.
    Memory {
        /// What the whole walk takes.
        need: MemoryNeed,
        /// The memory limit in bytes.
        limit: u64,
    },
    /// A layer is whole. A resumed walk tells of the earlier ones too.
    Layer {
        /// Its distance from the start.
        depth: u64,
        /// Its size.
        states: u64,
    },
    /// Comes ten times a second, on another thread.
    Progress(Snapshot),
}

/// What a walk found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exploration {
    /// The number of states at each depth. Every one of these layers is whole.
    pub layers: Vec<u64>,
    /// Whether it is known that no state lies deeper.
    pub is_complete: bool,
    /// What stopped the walk before its end or its `max_depth`, if anything did.
    pub limit: Option<Limit>,
}

impl Registry {
    /// Walks the states of `puzzle` breadth first, goals or not, and counts those at each depth.
    ///
    /// # Errors
    ///
    /// If the puzzle has no state space, if an option is wrong, or if a file cannot be read or
    /// written. A limit is no error, and neither is being cancelled: the whole layers stand.
    pub fn explore(
        &self,
        puzzle: &Puzzle,
        options: &ExploreOptions,
        mut on_event: impl FnMut(&ExploreEvent) + Send,
    ) -> Result<Exploration, Error> {
        explore(self, puzzle, options, &mut on_event).map_err(Error::from_internal)
    }
}

/// The variant that `options` name, if it is one that `explore` can obey.
fn contender(registry: &Registry, options: &ExploreOptions) -> Result<Contender> {
    let algo = options.algo.as_deref().unwrap_or("auto");
    let refusal = format!(
        "`explore` always searches breadth first and prunes nothing, so its algorithm is one of \
         `auto`, `par-bfs` and `bfs`, not `{algo:.80}`"
    );
    let name = algo.trim().split(':').next();
    ensure!(matches!(name, Some("auto" | "par-bfs" | "bfs")), refusal);
    let mut all =
        Contender::parse_all(registry, &[algo.into()], options.goal, &Solvers::default())?;
    ensure!(
        all.len() == 1 && all[0].request.settings.is_empty(),
        refusal
    );
    Ok(all.remove(0))
}

fn explore(
    registry: &Registry,
    puzzle: &Puzzle,
    options: &ExploreOptions,
    on_event: &mut (dyn FnMut(&ExploreEvent) + Send),
) -> Result<Exploration> {
    let Contender {
        request,
        own_threads,
        ..
    } = contender(registry, options)?;
    ensure!(
        options.out.is_some() || !options.resume,
        "`resume` needs `out`, the folder with the checkpoint"
    );
    let threads = own_threads.or(options.threads).unwrap_or_else(os::cores);
    let limits = Limits {
        time: options.time_limit,
        memory: (options.memory_limit).unwrap_or_else(|| default_memory_limit(1)),
        memory_is_default: options.memory_limit.is_none(),
        nodes: options.node_limit,
        threads: checked_threads("threads", threads)?,
        interrupt: options.cancel.0.clone(),
    };
    let budget = &limits.budget(if request.algorithm == "bfs" {
        1
    } else {
        threads
    });
    let space = puzzle.instance().explore(&request, budget).ok_or_else(|| {
        let file = puzzle.file();
        anyhow!("{file}: this kind of instance has no state space to explore")
    })?;
    let space = &*space.context("the walk cannot start")?;
    if let Some(file) = &options.farthest {
        farthest::check(file, puzzle, space)?;
    }
    let open = |out: &PathBuf| Folder::open(out, puzzle, space, options.resume);
    let folder = options.out.as_ref().map(open).transpose()?;
    if let Some(need) = MemoryNeed::of(space).filter(|_| options.max_depth.is_none()) {
        let limit = limits.memory;
        on_event(&ExploreEvent::Memory { need, limit });
    }
    let (on_event, started) = (Mutex::new(on_event), Instant::now());
    let tell = |event| on_event.lock()(&event);
    let watch = || {
        tell(ExploreEvent::Progress(Snapshot::of(
            budget,
            started.elapsed(),
        )))
    };
    while_watching(watch, || {
        walk(puzzle, space, options, folder, budget, &tell)
    })
}

fn walk(
    puzzle: &Puzzle,
    space: &dyn Explorable,
    options: &ExploreOptions,
    mut folder: Option<Folder>,
    budget: &Budget,
    tell: &dyn Fn(ExploreEvent),
) -> Result<Exploration> {
    let mut walk = match &mut folder {
        Some(folder) => folder.walk(space, budget)?,
        None => Walk::new(space, budget).context("the walk cannot start")?,
    };
    let wanted = options
        .max_depth
        .map_or(u64::MAX, |it| it.saturating_add(1));
    let wanted = usize::try_from(wanted).unwrap_or(usize::MAX);
    ensure!(
        walk.sizes().len() <= wanted || options.farthest.is_none(),
        "the checkpoint is at depth {}, and no longer has the states of an earlier layer",
        walk.sizes().len() - 1
    );
    let (mut told, mut limit) = (0, None);
    loop {
        for &states in &walk.sizes()[told..walk.sizes().len().min(wanted)] {
            let depth = told as u64;
            tell(ExploreEvent::Layer { depth, states });
            told += 1;
        }
        let has_ended = walk.is_complete() || told == wanted || limit.is_some();
        if let Some(folder) = &mut folder {
            folder.keep(&walk, has_ended)?;
        }
        if has_ended {
            break;
        }
        limit = walk.advance().err();
    }
    if let Some(file) = options.farthest.as_ref().filter(|_| limit.is_none()) {
        farthest::write(file, puzzle, space, &walk, &options.cancel)?;
    }
    Ok(Exploration {
        layers: walk.sizes()[..told].to_vec(),
        is_complete: walk.is_complete() && told == walk.sizes().len(),
        limit,
    })
}
