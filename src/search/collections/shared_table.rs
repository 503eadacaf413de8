//! Tables that are built once and then serve many runs, such as pattern databases.
//!
//! Building one is set-up: the clock of the run that asks is stopped meanwhile, and the time is
//! reported apart. Every run books the tables that it uses as if they were its own. So what a run
//! does never depends on which run came first, and neither does its row, but for `setup_ms`.
//!
//! A table that no run holds is kept only while it fits beside the run in hand.

use std::any::Any;
use std::ops::Deref;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::search::budget::reclaim::{SLACK_BYTES, note_freed};
use crate::search::{Account, Budget, Limit};

/// Past this many bytes in all, the tables that were used longest ago are dropped.
const KEPT_BYTES: usize = 1 << 30;

/// The entries, least recently used first, and the sum of their bytes.
static ENTRIES: Mutex<Vec<Arc<Entry>>> = Mutex::new(Vec::new());
static BYTES: AtomicUsize = AtomicUsize::new(0);

struct Entry {
    name: String,
    bytes: usize,
    /// Locked while the table is built, so that other runs wait for it.
    content: Mutex<Content>,
    /// The process that made it.
    process: u32,
}

#[derive(Default)]
struct Content {
    table: Option<Arc<dyn Any + Send + Sync>>,
    /// The series that have paid for it.
    paid: Vec<usize>,
}

/// What a run must know of a table before it exists.
pub(crate) struct TableSpec {
    /// Equal names stand for equal tables.
    pub(crate) name: String,
    /// Each series builds the table once, so that every variant and repeat pays for its own set-up.
    pub(crate) series: usize,
    pub(crate) bytes: usize,
    /// The most that building it takes beside that.
    pub(crate) scratch_bytes: usize,
}

/// One run's hold on a table.
pub(crate) struct SharedTable<'a, T> {
    table: Arc<T>,
    /// Keeps the entry from being dropped as idle.
    _entry: Arc<Entry>,
    _memory: Account<'a>,
}

impl<T> Deref for SharedTable<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.table
    }
}

/// No update leaves these values half made, so a panic elsewhere does not spoil them.
///
/// The locks are the standard library's because they outlive a `fork`, after which parking_lot might
/// hand one to a waiting thread that the child does not have.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Budget {
    /// The table that `spec` names. If need be `build` makes it, and books its scratch in the
    /// budget that it is given. The error is [`Limit::Memory`] whenever this run has no room to
    /// build the table, even if it exists.
    pub(crate) fn shared_table<T: Send + Sync + 'static>(
        &self,
        spec: TableSpec,
        build: impl FnOnce(&Budget) -> Result<T, Limit>,
    ) -> Result<SharedTable<'_, T>, Limit> {
        if spec.bytes.saturating_add(spec.scratch_bytes) > self.room() {
            return Err(Limit::Memory);
        }
        let (entry, mut memory) = (entry_of(&spec), self.account());
        memory.take(spec.bytes)?;
        let is_paid = |content: &Content| content.paid.contains(&spec.series);
        let table = self.off_the_clock(|| {
            let mut content = lock(&entry.content);
            if !is_paid(&content) {
                // The tables come out the same, so one copy is kept, unless a run holds the old.
                content.table.take_if(|old| Arc::strong_count(old) == 1);
                let paid = std::mem::take(&mut content.paid);
                let built = self.set_up(build)?;
                content.table.get_or_insert(Arc::new(built));
                content.paid = [&paid[..], &[spec.series]].concat();
            }
            Ok(content.table.clone().expect("a paid table exists"))
        })?;
        Ok(SharedTable {
            table: table.downcast().expect("one name stands for one type"),
            _entry: entry,
            _memory: memory,
        })
    }
}

/// Finds or makes the entry of `spec`, and marks it as the last that was used.
fn entry_of(spec: &TableSpec) -> Arc<Entry> {
    let (mut entries, process) = (lock(&ENTRIES), std::process::id());
    // A forked child lacks the thread that was building a table, and would wait for it for ever.
    let is_usable = |entry: &Entry| entry.process == process || entry.content.try_lock().is_ok();
    let entry = match entries
        .iter()
        .position(|it| it.name == spec.name && is_usable(it))
    {
        Some(at) => entries.remove(at),
        None => {
            drop_idle(&mut entries, KEPT_BYTES.saturating_sub(spec.bytes));
            BYTES.fetch_add(spec.bytes, Relaxed);
            Arc::new(Entry {
                name: spec.name.clone(),
                bytes: spec.bytes,
                content: Mutex::default(),
                process,
            })
        }
    };
    entries.push(entry.clone());
    entry
}

/// Drops the oldest entries that no run holds, until those that are left take at most `room`.
fn drop_idle(entries: &mut Vec<Arc<Entry>>, room: usize) {
    let is_idle = |entry: &Arc<Entry>| Arc::strong_count(entry) == 1;
    let idle = entries.iter().filter(|entry| is_idle(entry));
    let mut idle_bytes: usize = idle.map(|entry| entry.bytes).sum();
    entries.retain(|entry| {
        let goes = idle_bytes > room && is_idle(entry);
        if goes {
            idle_bytes = idle_bytes.saturating_sub(entry.bytes);
            BYTES.fetch_sub(entry.bytes, Relaxed);
            note_freed(entry.bytes);
        }
        !goes
    });
}

/// Sees to it that idle tables fit, with the slack, into the `room` that a run has left.
#[inline]
pub(crate) fn fit_into(room: usize) {
    let room = room.saturating_add(SLACK_BYTES);
    if BYTES.load(Relaxed) > room {
        drop_idle(&mut lock(&ENTRIES), room);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn spec(name: &str, series: usize, bytes: usize) -> TableSpec {
        TableSpec {
            name: name.to_owned(),
            series,
            bytes,
            scratch_bytes: 100,
        }
    }

    #[test]
    fn each_series_pays_once_and_every_run_books_the_same() {
        let paid = [0, 0, 1, 0, 1].map(|series| {
            let budget = Budget::default().with_memory_limit(1100);
            let table = budget.shared_table(spec("paid", series, 1000), |_| Ok(7));
            assert_eq!((*table.unwrap(), budget.usage().peak_bytes), (7, 1000));
            budget.setup().spent.is_some()
        });
        assert_eq!(paid, [true, false, true, false, false]);
        let budget = Budget::default().with_memory_limit(1099);
        let refused = budget.shared_table(spec("paid", 0, 1000), |_| Ok(7));
        assert_eq!(refused.err(), Some(Limit::Memory));
    }

    #[test]
    fn building_takes_none_of_the_run_s_time() {
        let (limit, nap) = (Duration::from_secs(60), Duration::from_millis(20));
        let budget = Budget::default().with_time_limit(limit);
        let build = |setup: &Budget| Ok((setup.time_left(), std::thread::sleep(nap)));
        let table = budget.shared_table(spec("slow", 0, 1), build).unwrap();
        assert_eq!(table.0, None);
        assert!(budget.setup().spent >= Some(nap) && budget.setup().wall >= nap);
    }

    #[test]
    fn an_idle_table_makes_way_for_a_run_that_needs_its_room() {
        let (bytes, alive) = (32 << 20, Arc::new(()));
        let owner = Budget::default();
        let table = owner.shared_table(spec("idle", 0, bytes), |_| Ok(alive.clone()));
        let fill = || (Budget::default().with_memory_limit(bytes).account()).take(bytes);
        assert_eq!((fill(), Arc::strong_count(&alive)), (Ok(()), 2));
        drop(table);
        assert_eq!((fill(), Arc::strong_count(&alive)), (Ok(()), 1));
    }
}
