//! Labels for learning: a state's exact distance to go, and every move that shortens it.

mod dataset;
mod forward;
mod groups;
mod labeller;
mod layers;
mod level_labeller;
mod move_bound;
mod proofs;
mod room;
mod table;
#[cfg(test)]
mod tests;

pub use self::dataset::{Dataset, DatasetOptions, dataset};
use self::groups::{Area, Group};
pub(super) use self::labeller::Question;
use self::labeller::{Labeller, Limits, labeller};
pub(crate) use self::level_labeller::LevelLabeller;
use self::room::FloorPlan;
use super::grids::Grids;
use super::level::{Level, Square};
use crate::family::{Cancel, Distance, Error, LabelOptions};
use crate::search::{Budget, Executor, Limit};

/// What is known of one state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// The distance to go.
    pub distance: Distance,
    /// For up, down, left and right: whether that move starts a shortest solution.
    pub best: [bool; 4],
}

impl Label {
    const DEAD: Self = Self::bare(Distance::Dead);
    const UNDECIDED: Self = Self::bare(Distance::Undecided);
    const ALIVE: Self = Self::bare(Distance::Alive);

    const fn bare(distance: Distance) -> Self {
        let best = [false; 4];
        Self { distance, best }
    }
}

/// Labels each grid. They may be of any mix of levels, and need not be reachable from any start.
///
/// The states of one level share a table that is searched backward from the solved board, as deep
/// as their number pays for. `progress` is told of each further number of finished states.
///
/// ```
/// use puzzlemill::Cancel;
/// use puzzlemill::sokoban::{Distance, Grids, LabelOptions, label};
///
/// let cells = [b"++++++", b"+*-@X+", b"++++++"].map(|row| *row).concat();
/// let grids = Grids::new("reasoning-gym", 3, 6, &cells)?;
/// let labels = label(&grids, &LabelOptions::default(), &Cancel::default(), &|_| {})?;
/// assert_eq!(labels[0].distance, Distance::Moves(2));
/// assert_eq!(labels[0].best, [false, false, false, true]);
/// # Ok::<(), puzzlemill::Error>(())
/// ```
pub fn label(
    grids: &Grids,
    options: &LabelOptions,
    cancel: &Cancel,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<Vec<Label>, Error> {
    let groups = groups::by_level(grids, cancel)?;
    let jobs = options.jobs_for(groups.len());
    let limits = Limits::new(options, jobs, cancel);
    in_rounds(&groups, &limits, progress, |found, limits, progress| {
        in_parallel(jobs, found, |number, labels| {
            label_group(
                &groups[number].areas(grids)?,
                None,
                labels,
                limits,
                progress,
            )
        })
    })
}

/// Does `work` on each item with its number, `jobs` at once, and stops at an error.
fn in_parallel<T: Send>(
    jobs: usize,
    items: &mut [T],
    work: impl Fn(usize, &mut T) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let mut tasks: Vec<_> = items.iter_mut().map(|item| (item, Ok(()))).collect();
    let _ = Executor::with_pool(&Budget::default().with_threads(jobs), |executor| {
        executor.each(&mut tasks, |(number, (item, ended))| {
            *ended = work(number, item);
            // Any limit will do to stop the other items. The error is the one in `ended`.
            ended.as_ref().map(drop).or(Err(Limit::Interrupted))
        })
    });
    tasks.into_iter().try_for_each(|(_, ended)| ended)
}

/// Has `round` decide what it can of the labels, which are by group, once for each of the limits'
/// [rounds](crate::family::SearchLimits::rounds). Returns them in the order of the batch.
fn in_rounds(
    groups: &[Group],
    limits: &Limits,
    progress: &(dyn Fn(usize) + Sync),
    mut round: impl FnMut(&mut [Vec<Label>], &Limits, &(dyn Fn(usize) + Sync)) -> Result<(), Error>,
) -> Result<Vec<Label>, Error> {
    let undecided = |group: &Group| vec![Label::UNDECIDED; group.positions.len()];
    let mut found: Vec<_> = groups.iter().map(undecided).collect();
    let states = found.iter().map(Vec::len).sum();
    let mut left = states;
    for (search, is_last) in limits.search.rounds() {
        let limits = Limits { search, ..*limits };
        if is_last {
            round(&mut found, &limits, progress)?;
            break;
        }
        round(&mut found, &limits, &|_| {})?;
        let open = found.iter().flatten().filter(|&&it| it == Label::UNDECIDED);
        progress(std::mem::replace(&mut left, open.count()) - left);
        if left == 0 {
            break;
        }
    }
    let mut labels = vec![Label::UNDECIDED; states];
    for (group, found) in groups.iter().zip(found) {
        for (&position, label) in group.positions.iter().zip(found) {
            labels[position] = label;
        }
    }
    Ok(labels)
}

/// Labels states of one level, and keeps the level's table from call to call.
pub struct Oracle {
    level: Level,
    plan: FloorPlan,
    labeller: Box<dyn Labeller>,
    options: LabelOptions,
    memory_is_default: bool,
}

impl Oracle {
    /// Builds the level's table if that takes only a moment. A larger one grows as it is used.
    pub fn new(level: &Level, options: &LabelOptions, cancel: &Cancel) -> Result<Self, Error> {
        let plan = FloorPlan::new(level);
        let (limits, mut options) = (Limits::new(options, 1, cancel), options.clone());
        // Asking the system takes longer than a look-up.
        options.memory_limit = Some(limits.search.memory as u64);
        let mut labeller = labeller(&plan);
        labeller.prepare(&limits).map_err(|_| Error::cancelled())?;
        Ok(Self {
            level: level.clone(),
            plan,
            labeller,
            options,
            memory_is_default: limits.search.memory_is_default,
        })
    }

    /// Whether the table holds every state that can be solved, so that no label needs a search.
    pub fn is_complete(&self) -> bool {
        self.labeller.is_complete()
    }

    /// As [`label()`]. Each grid must have the floor and goals of the oracle's level.
    pub fn label(
        &mut self,
        grids: &Grids,
        cancel: &Cancel,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Label>, Error> {
        let mut limits = Limits::new(&self.options, 1, cancel);
        limits.search.memory_is_default = self.memory_is_default;
        let groups = groups::by_level(grids, cancel)?;
        in_rounds(&groups, &limits, progress, |found, limits, progress| {
            for (group, labels) in groups.iter().zip(found) {
                let areas = group.areas(grids)?;
                if let Some(area) = areas.iter().find(|area| !self.covers(area)) {
                    let cause = "its walls or goals are not those of the oracle's level";
                    return Err(Grids::fault(area.first_position, cause));
                }
                label_group(&areas, Some(&mut *self), labels, limits, progress)?;
            }
            Ok(())
        })
    }

    /// Whether `area` is the level's own, wherever it lies in its grid, or a part of the same
    /// board that walls cut off from it.
    fn covers(&self, area: &Area) -> bool {
        let fixed = |square: &Square| (square.wall, square.goal);
        let (ours, theirs) = (&self.level, &area.level);
        area.plan == self.plan
            || ours.width == theirs.width
                && (ours.squares.iter().map(fixed)).eq(theirs.squares.iter().map(fixed))
    }
}

impl std::fmt::Debug for Oracle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Oracle");
        fields.field("level", &self.level).finish_non_exhaustive()
    }
}

/// Labels the undecided states of a group, with the oracle's table where that is the right one and
/// a new one elsewhere.
fn label_group(
    areas: &[Area],
    mut oracle: Option<&mut Oracle>,
    labels: &mut [Label],
    limits: &Limits,
    progress: &dyn Fn(usize),
) -> Result<(), Error> {
    for area in areas {
        let labeller = match &mut oracle {
            Some(oracle) if oracle.plan == area.plan => &mut oracle.labeller,
            _ => &mut labeller(&area.plan),
        };
        let labelled = area.label(labeller.as_mut(), labels, limits, progress);
        labelled.map_err(|_| Error::cancelled())?;
    }
    Ok(())
}
