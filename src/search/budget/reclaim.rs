//! Makes freed memory leave the process, so that what is resident follows what is booked.
//!
//! Returning a gigabyte to the system takes longer than a run may outlast its time limit, and
//! dropping millions of states one by one takes seconds. So large tables are dropped on another
//! thread, the sweeper. Until it is done they are resident though no longer booked, and so is
//! whatever the allocator keeps for reuse. A [`Reclaimer`] counts both. When they and a run's
//! tables together would pass its limit, the run waits for the sweeper and trims the allocator.
//!
//! Each thread that does runs has a reclaimer, which lasts from run to run and which the other
//! threads of a run share. So no run waits for the tables of one that goes on beside it.

use std::cell::RefCell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crossbeam::channel::{Sender, unbounded};

use crate::search::Budget;

/// Less than this is freed at once. A search may end with a hundred such tables.
pub(crate) const INLINE_BYTES: usize = 1 << 20;
/// Unmapping blocks every other thread's large allocations, so it is done this much at a time.
const RELEASE_BYTES: usize = 16 << 20;
/// How far freed memory may take a run past its limit. Less would trim more often near the limit.
pub(crate) const SLACK_BYTES: usize = 4 << 20;
/// How long a thread sleeps between two looks at the sweeper.
const NAP: Duration = Duration::from_micros(200);

thread_local! {
    static CURRENT: RefCell<Option<Arc<Reclaimer>>> = const { RefCell::new(None) };
}

/// A table on its way to the sweeper. Fields drop in order, so the token outlives the table.
struct Garbage {
    _table: Box<dyn Send>,
    _token: Arc<()>,
}

/// What one thread's runs have freed that may still be resident.
pub(crate) struct Reclaimer {
    /// The process that made it. A forked child has the value but not the sweeper.
    process: u32,
    /// Started on first use. It holds `None` if the system had no thread to give.
    sweeper: OnceLock<Option<Sender<Garbage>>>,
    /// Each table that the sweeper has yet to drop holds a clone.
    token: Arc<()>,
    /// Bytes that were booked and returned since the allocator was last trimmed.
    freed: AtomicUsize,
}

impl Reclaimer {
    /// The calling thread's, or `None` while that thread ends.
    pub(crate) fn current() -> Option<Arc<Self>> {
        let process = std::process::id();
        let get = |current: &RefCell<Option<Arc<Self>>>| {
            let mut current = current.borrow_mut();
            // Dropping the parent's channel could wait on a lock that nobody is left to release.
            std::mem::forget(current.take_if(|old| old.process != process));
            current.get_or_insert_with(|| Self::new(process)).clone()
        };
        CURRENT.try_with(get).ok()
    }

    fn new(process: u32) -> Arc<Self> {
        Arc::new(Self {
            process,
            sweeper: OnceLock::new(),
            token: Arc::new(()),
            freed: AtomicUsize::new(0),
        })
    }

    /// Makes `reclaimer` that of the calling thread, which has just been started for a run.
    pub(crate) fn adopt(reclaimer: Option<Arc<Self>>) {
        CURRENT.set(reclaimer);
    }

    fn sweep(&self, table: Box<dyn Send>) {
        let sweeper = self.sweeper.get_or_init(|| {
            let (sender, tables) = unbounded::<Garbage>();
            let thread = std::thread::Builder::new().name("sweeper".into());
            let started = thread.spawn(move || tables.into_iter().for_each(drop));
            started.is_ok().then_some(sender)
        });
        // Without a sweeper the table is dropped here, which is only slower.
        if let Some(sweeper) = sweeper {
            drop(sweeper.send(Garbage {
                _table: table,
                _token: self.token.clone(),
            }));
        }
    }

    /// Waits until the sweeper is idle, and returns `false` if `is_late` ends the wait first.
    fn wait(&self, is_late: impl Fn() -> bool) -> bool {
        while Arc::strong_count(&self.token) > 1 {
            if is_late() {
                return false;
            }
            std::thread::sleep(NAP);
        }
        true
    }
}

/// Reads the calling thread's reclaimer, if it has one, without the system call that notices a fork.
fn peek<R: Default>(read: impl FnOnce(&Reclaimer) -> R) -> R {
    let read = CURRENT.try_with(|current| current.borrow().as_deref().map(read));
    read.ok().flatten().unwrap_or_default()
}

/// Notes that `bytes` have been returned to a budget.
#[inline]
pub(crate) fn note_freed(bytes: usize) {
    peek(|reclaimer| reclaimer.freed.fetch_add(bytes, Relaxed));
}

/// Sees to it that freed memory fits, with the slack, into the `room` that `budget` has left.
pub(crate) fn fit_into(room: usize, budget: &Budget) {
    let freed = peek(|reclaimer| Some(reclaimer.freed.load(Relaxed)));
    if freed.is_some_and(|freed| freed.saturating_sub(SLACK_BYTES) <= room) {
        return;
    }
    if let Some(reclaimer) = Reclaimer::current()
        && reclaimer.wait(|| budget.check().is_err())
        && reclaimer.freed.swap(0, Relaxed) > 0
    {
        trim_allocator();
    }
}

/// Waits until the tables of this thread's earlier runs are gone, so that freeing them takes none
/// of the next run's time.
pub(crate) fn finish_freeing() {
    if peek(|reclaimer| Arc::strong_count(&reclaimer.token) > 1)
        && let Some(reclaimer) = Reclaimer::current()
    {
        reclaimer.wait(|| false);
    }
}

/// Hands the free pages of the heap back to the system. Other allocators do that by themselves.
fn trim_allocator() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes no pointer, and may be made from any thread at any time.
    unsafe {
        libc::malloc_trim(0)
    };
}

/// Drops `table`, which holds about `bytes`, without making the caller wait if that is much.
pub(crate) fn discard<T: Send + 'static>(table: T, bytes: usize) {
    if bytes > INLINE_BYTES {
        sweep(Box::new(table));
    }
}

/// The part of [`discard`] that is the same for every type.
#[inline(never)]
fn sweep(table: Box<dyn Send>) {
    if let Some(reclaimer) = Reclaimer::current() {
        reclaimer.sweep(table);
    }
}

/// [`discard`] for a vector, which can be unmapped in pieces. In one piece, it would keep the run's
/// other threads from ending meanwhile.
pub(crate) fn discard_vec<T: Send + 'static>(items: Vec<T>, bytes: usize) {
    discard(Gradual(items), bytes);
}

/// A vector that is freed from its end, a piece at a time.
struct Gradual<T>(Vec<T>);

impl<T> Drop for Gradual<T> {
    fn drop(&mut self) {
        let piece = RELEASE_BYTES.div_ceil(size_of::<T>().max(1));
        // Other allocators may copy a block to shrink it.
        while cfg!(target_os = "linux") && self.0.len() > piece {
            self.0.truncate(self.0.len() - piece);
            self.0.shrink_to_fit();
        }
    }
}

#[cfg(test)]
mod tests {
    use crossbeam::channel::Receiver;

    use super::*;

    /// A table whose drop lasts until the other end of its channel is dropped.
    struct Slow(Receiver<()>, Arc<()>);

    impl Drop for Slow {
        fn drop(&mut self) {
            assert!(self.0.recv().is_err() && Arc::strong_count(&self.1) > 0);
        }
    }

    #[test]
    fn a_run_waits_for_the_last_run_s_tables_only_when_it_needs_their_room() {
        let (limit, alive, (release, gate)) = (64 << 20, Arc::new(()), unbounded());
        let budget = Budget::default().with_memory_limit(limit);
        let mut memory = budget.account();
        memory.take(limit / 2).unwrap();
        discard(Slow(gate, alive.clone()), limit / 2);
        drop(memory);

        let budget = Budget::default().with_memory_limit(limit);
        let mut memory = budget.account();
        memory.take(limit / 2).unwrap();
        assert_eq!(Arc::strong_count(&alive), 2);
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(20));
            drop(release);
        });
        memory.take(limit / 2).unwrap();
        assert_eq!(Arc::strong_count(&alive), 1);
    }
}
