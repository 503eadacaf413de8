//! Which instances go on the page, and in what order they are given its room.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::privacy;
use crate::report::stats::runs::{InstanceId, RowNumber, Run, Runs, Standing};
use crate::report::stats::study::Study;
use crate::report::text::units::clip;
use crate::results::{Row, Status};

/// Up to this many rows, every repeat is kept. With more, only the telling ones of each instance.
const EVERY_REPEAT_ROWS: u64 = 12_000;
/// More rows than this could not fit the page, and more instances of one kind neither.
const MOST_ROWS: usize = 25_000;
const MOST_OF_A_GROUP: usize = 8000;
/// So many each of the slowest runs, the slowest answers, the runs that did a set-up, the instances
/// that only some variants solve, and the sample, are as sure of a place as the unsolved instances.
const NOTABLE: usize = 100;
/// Of one variant's failed repeats on one instance, where not all are kept.
const FAILED_REPEATS: usize = 5;
/// A longer answer would not fit the page. The second figure bounds the memory that is taken by
/// the answers of the listed instances, and again by those of the others.
const ANSWER_BYTES: usize = 1 << 20;
const ALL_ANSWER_BYTES: usize = 64 << 20;
const NAME_CHARS: usize = 100;
const DETAIL_CHARS: usize = 300;

/// Why an instance is listed with its board, worst first. It is in the first group that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Group {
    Wrong,
    Crashed,
    Invalid,
    Unsolved,
    Unsolvable,
    /// One variant solves it, and the others that tried do not.
    OnlyOne,
    /// Several variants, or some repeats, solve it, but not all.
    NotAll,
}

impl Group {
    pub(super) const ALL: [Self; 7] = [
        Self::Wrong,
        Self::Crashed,
        Self::Invalid,
        Self::Unsolved,
        Self::Unsolvable,
        Self::OnlyOne,
        Self::NotAll,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Wrong => "wrong",
            Self::Crashed => "crashed",
            Self::Invalid => "invalid",
            Self::Unsolved => "unsolved",
            Self::Unsolvable => "unsolvable",
            Self::OnlyOne => "solved by only one",
            Self::NotAll => "not always solved",
        }
    }

    /// Whether something is amiss with a solver or the input, and not merely hard.
    pub(super) fn is_problem(self) -> bool {
        self <= Self::Invalid
    }

    fn of(instance: &[Standing]) -> Option<Self> {
        let any_run = |test: fn(&Run) -> bool| instance.iter().flat_map(|it| it.0).any(test);
        let deciders = instance.iter().filter(|it| it.decides()).count();
        Some(match deciders {
            _ if any_run(|run| run.wrong) => Self::Wrong,
            _ if any_run(|run| run.status == Status::Crashed) => Self::Crashed,
            _ if !any_run(Run::is_answered) => Self::Unsolved,
            _ if any_run(|run| run.status == Status::Unsolvable) => Self::Unsolvable,
            1 if instance.len() > 1 => Self::OnlyOne,
            _ if any_run(|run| !run.is_answered()) => Self::NotAll,
            _ => return None,
        })
    }
}

/// Lower comes first. Within a tier the kinds of instance take turns, by their `turn`-th instance,
/// so that a flood of one kind cannot hide another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    tier: Tier,
    turn: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    First,
    OnlyOne,
    NotAll,
    Outlier,
    Sample,
    Unsupported,
}

impl Priority {
    fn new(tier: Tier, turn: usize) -> Self {
        let is_notable = turn < NOTABLE && tier != Tier::Unsupported;
        let tier = if is_notable { Tier::First } else { tier };
        Self { tier, turn }
    }
}

pub(super) struct Shown {
    pub(super) folder: usize,
    pub(super) series: usize,
    pub(super) row: Row,
    /// Whether it is the run that stands for its variant's repeats.
    pub(super) is_typical: bool,
}

/// An instance with those of its rows that are kept.
pub(super) struct Entry {
    pub(super) id: InstanceId,
    pub(super) group: Option<Group>,
    /// The series that decide it, and those that tried and do not.
    pub(super) decided_by: Vec<usize>,
    pub(super) missed_by: Vec<usize>,
    /// By series and repeat; never empty once the selection is finished.
    pub(super) rows: Vec<Shown>,
    priority: Priority,
}

impl Entry {
    /// The row that gives the instance's file and title.
    pub(super) fn first(&self) -> &Row {
        &self.rows[0].row
    }
}

pub(crate) struct Selection<'a> {
    study: &'a Study,
    entries: Vec<Entry>,
    /// For each wanted row: its entry, and whether it is typical.
    wanted: FxHashMap<RowNumber, (usize, bool)>,
    /// Rows of no attempt, which [`Runs`] does not hold.
    unsupported: Vec<Shown>,
    /// By a hash of each piece of invalid input: the folder that had it last, and its entry if any.
    invalid: FxHashMap<u64, (usize, Option<usize>)>,
    /// How many instances each group has, shown or not.
    pub(super) counts: [usize; Group::ALL.len()],
    next_id: InstanceId,
    /// Of the answers kept for unlisted instances, and for listed ones.
    answer_bytes: [usize; 2],
}

impl<'a> Selection<'a> {
    pub(in crate::report) fn new(study: &'a Study, runs: &Runs, outliers: &[InstanceId]) -> Self {
        let mut counts = [0; Group::ALL.len()];
        let priorities = priorities(runs, outliers, &mut counts);
        let keeps_all = study.row_count() <= EVERY_REPEAT_ROWS;
        let (mut chosen, mut next_id) = (Vec::new(), 0);
        runs.each_with_id(|id, instance| {
            next_id = id + 1;
            chosen.extend(priorities.get(&id).map(|&it| (it, id, instance.to_vec())));
        });
        chosen.sort_unstable_by_key(|&(priority, id, _)| (priority, id));

        let (mut entries, mut wanted) = (Vec::new(), FxHashMap::default());
        for (priority, id, instance) in chosen {
            if wanted.len() >= MOST_ROWS {
                break;
            }
            for standing in &instance {
                let kept = kept_runs(*standing, keeps_all);
                let place = |row| (row, (entries.len(), row == standing.typical().row));
                wanted.extend(kept.map(|run| place(run.row)));
            }
            let series = |decides: bool| {
                let these = instance.iter().filter(|it| it.decides() == decides);
                these.map(|it| it.series()).collect()
            };
            entries.push(Entry {
                id,
                group: Group::of(&instance),
                decided_by: series(true),
                missed_by: series(false),
                rows: Vec::new(),
                priority,
            });
        }
        Self {
            study,
            entries,
            wanted,
            unsupported: Vec::new(),
            invalid: FxHashMap::default(),
            counts,
            next_id,
            answer_bytes: [0; 2],
        }
    }

    pub(in crate::report) fn offer(&mut self, number: RowNumber, folder: usize, row: &Row) {
        if let Some(&(entry, is_typical)) = self.wanted.get(&number) {
            let shown = self.keep(folder, row, is_typical, self.entries[entry].group);
            self.entries[entry].rows.push(shown);
        } else if row.status == Status::Invalid {
            self.offer_invalid(folder, row);
        } else if row.status == Status::Unsupported && self.unsupported.len() < MOST_OF_A_GROUP {
            let shown = self.keep(folder, row, false, None);
            self.unsupported.push(shown);
        }
    }

    /// Invalid input has no fingerprint, so folders share it if its place and its fault are the same.
    fn offer_invalid(&mut self, folder: usize, row: &Row) {
        let name = row.file.rsplit(['/', '\\']).next().unwrap_or_default();
        let cause = row.detail.strip_prefix(&row.file).unwrap_or(&row.detail);
        let identity = format!("{name}\0{}\0{}\0{cause}", row.index, row.title);
        // Within one folder, files of one name in different places are different input.
        let mut keys = (0..).map(|copy| xxh3_64_with_seed(identity.as_bytes(), copy));
        let key = keys.find(|key| self.invalid.get(key).is_none_or(|it| it.0 != folder));
        let key = key.expect("there are more keys than rows");
        let turn = self.counts[Group::Invalid as usize];
        let new = (turn < MOST_OF_A_GROUP).then_some(self.entries.len());
        let known = self.invalid.get(&key).map(|&(_, entry)| entry);
        self.invalid.insert(key, (folder, known.unwrap_or(new)));
        self.counts[Group::Invalid as usize] += usize::from(known.is_none());
        if let Some(entry) = known.unwrap_or(new) {
            let shown = self.keep(folder, row, true, None);
            match known {
                Some(_) => self.entries[entry].rows.push(shown),
                None => self.add_entry(
                    Some(Group::Invalid),
                    Priority::new(Tier::First, turn),
                    shown,
                ),
            }
        }
    }

    fn keep(&mut self, folder: usize, row: &Row, is_typical: bool, group: Option<Group>) -> Shown {
        let mut row = row.clone();
        row.title = clip(&row.title, NAME_CHARS);
        row.detail = clip(&privacy::detail(self.study, &row), DETAIL_CHARS);
        row.found_by = clip(&row.found_by, NAME_CHARS);
        row.count = row.count.map(|count| clip(&count, NAME_CHARS));
        let held = &mut self.answer_bytes[usize::from(group.is_some())];
        if row.answer.len() > ANSWER_BYTES || *held > ALL_ANSWER_BYTES {
            row.answer = String::new();
        }
        *held += row.answer.len();
        let series = self.study.series_of(folder, &row.algo);
        Shown {
            folder,
            series: series.unwrap_or_default(),
            row,
            is_typical,
        }
    }

    fn add_entry(&mut self, group: Option<Group>, priority: Priority, shown: Shown) {
        self.entries.push(Entry {
            id: self.next_id,
            group,
            decided_by: Vec::new(),
            missed_by: Vec::new(),
            rows: vec![shown],
            priority,
        });
        self.next_id += 1;
    }

    /// Takes the entries, those that most deserve the page's room first.
    pub(super) fn take_entries(&mut self) -> Vec<Entry> {
        // A running job's file may have been replaced between the two readings.
        self.entries.retain(|entry| !entry.rows.is_empty());
        let key = |row: &Row| (row.file.clone(), row.index, row.fingerprint.clone());
        let keys = self.entries.iter().map(|entry| key(entry.first()));
        let mut places: FxHashMap<_, _> = keys.zip(0..).collect();
        for shown in std::mem::take(&mut self.unsupported) {
            let new = self.entries.len();
            match *places.entry(key(&shown.row)).or_insert(new) {
                place if place == new => {
                    self.add_entry(None, Priority::new(Tier::Unsupported, new), shown)
                }
                place => self.entries[place].rows.push(shown),
            }
        }
        for entry in &mut self.entries {
            tiny_sort::stable::sort_by_key(&mut entry.rows, |it| (it.series, it.row.repeat));
        }
        tiny_sort::stable::sort_by_key(&mut self.entries, |entry| entry.priority);
        std::mem::take(&mut self.entries)
    }
}

/// Every repeat, or else the typical one, the slowest, and some that failed or did a set-up.
fn kept_runs(standing: Standing<'_>, keeps_all: bool) -> impl Iterator<Item = &Run> {
    let runs = standing.0.iter();
    let by_time = |a: &&Run, b: &&Run| a.wall_ms.total_cmp(&b.wall_ms);
    let slowest = [
        runs.clone().max_by(by_time),
        standing.answered().max_by(by_time),
    ];
    let unusual = [|run: &&Run| !run.is_answered(), |run: &&Run| run.paid_setup];
    let unusual = unusual.map(|test| runs.clone().filter(test).take(FAILED_REPEATS));
    (runs.filter(move |_| keeps_all))
        .chain([standing.typical()])
        .chain(slowest.into_iter().flatten())
        .chain(unusual.into_iter().flatten())
}

/// The best priority of each instance that has any. Adds up the groups in `counts`.
fn priorities(
    runs: &Runs,
    outliers: &[InstanceId],
    counts: &mut [usize; Group::ALL.len()],
) -> FxHashMap<InstanceId, Priority> {
    let mut priorities = FxHashMap::default();
    let mut want = |id, tier, turn| {
        let priority = Priority::new(tier, turn);
        let best = priorities.entry(id).or_insert(priority);
        *best = priority.min(*best);
    };
    // Of all runs, and of the answered ones. The top of each heap is the quickest that it holds.
    let (mut slowest, mut setups) = ([BinaryHeap::new(), BinaryHeap::new()], 0);
    runs.each_with_id(|id, instance| {
        if let Some(group) = Group::of(instance) {
            let tier = match group {
                Group::OnlyOne => Tier::OnlyOne,
                Group::NotAll => Tier::NotAll,
                _ => Tier::First,
            };
            if counts[group as usize] < MOST_OF_A_GROUP {
                want(id, tier, counts[group as usize]);
            }
            counts[group as usize] += 1;
        }
        // Ids follow a hash, so the first are a fair sample.
        if (id as usize) < MOST_ROWS {
            want(id, Tier::Sample, id as usize);
        }
        let runs = instance.iter().flat_map(|standing| standing.0);
        if setups < NOTABLE && runs.clone().any(|run| run.paid_setup) {
            want(id, Tier::First, setups);
            setups += 1;
        }
        for (heap, only_answered) in slowest.iter_mut().zip([false, true]) {
            let counted = runs
                .clone()
                .filter(|run| run.is_answered() || !only_answered);
            // Times are not negative, so their bits are in the same order.
            heap.extend(
                counted
                    .map(|run| Reverse((run.wall_ms.to_bits(), id)))
                    .min(),
            );
            if heap.len() > NOTABLE {
                heap.pop();
            }
        }
    });
    for heap in slowest {
        for (turn, Reverse((_, id))) in heap.into_sorted_vec().into_iter().enumerate() {
            want(id, Tier::First, turn);
        }
    }
    for (turn, &id) in outliers.iter().enumerate() {
        want(id, Tier::Outlier, turn);
    }
    priorities
}
