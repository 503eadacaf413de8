//! A parallel map over a stream that keeps its order, for commands whose output is a document.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossbeam::channel::{self, Receiver};
use parking_lot::Mutex;

use crate::runner::options::resources::start_workers;

/// The work that a batch aims at: enough to hide a thread's wake-up, little enough to share well.
const BATCH_TIME: Duration = Duration::from_micros(500);
const MAX_BATCH: usize = 1024;
/// The input after which a batch leaves however few items it has, so a huge one travels alone.
const BATCH_BYTES: u64 = 256 << 10;

/// Takes an item with the bytes that it was read from. `Break` asks for no more.
pub(crate) type Feed<'a, T> = dyn FnMut(T, u64) -> ControlFlow<()> + 'a;

/// Maps what `produce` feeds on `jobs` threads, and gives `consume` the results in order until it
/// fails. `map` must not panic.
pub(crate) fn map_in_order<T: Send, R: Send>(
    jobs: usize,
    produce: impl FnOnce(&mut Feed<T>),
    map: impl Fn(T) -> R + Sync,
    mut consume: impl FnMut(R) -> Result<()> + Send,
) -> Result<()> {
    if jobs == 1 {
        let mut result = Ok(());
        produce(&mut |item, _| {
            result = consume(map(item));
            if result.is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        return result;
    }
    let pool = start_workers(jobs)?;
    let (batch_size, abandoned) = (AtomicUsize::new(1), AtomicBool::new(false));
    let map_batch = |batch: Vec<T>| {
        let (started, items) = (Instant::now(), batch.len());
        let wanted = batch.into_iter().take_while(|_| !abandoned.load(Relaxed));
        let results: Vec<R> = wanted.map(&map).collect();
        let fitting = items as f64 * BATCH_TIME.div_duration_f64(started.elapsed());
        batch_size.store(
            (fitting as usize).clamp(1, MAX_BATCH.min(4 * items)),
            Relaxed,
        );
        results
    };
    // Batches leave their results in these slots in turn: one for each that is queued, the one that
    // is consumed, and the one that waits to be queued. The channels only say when, and so they are
    // compiled once for all types of result.
    let slots = Vec::from_iter((0..2 * jobs + 2).map(|_| Mutex::new(Vec::new())));
    let (promises, pending) = channel::bounded::<Receiver<()>>(2 * jobs);
    std::thread::scope(|threads| {
        let consumer = std::thread::Builder::new().spawn_scoped(threads, || {
            let mut batches = pending.into_iter().zip(slots.iter().cycle());
            let result = batches.try_for_each(|(promise, slot)| {
                // This returns once the batch's worker has dropped the other end.
                let _ = promise.recv();
                let results = std::mem::take(&mut *slot.lock());
                results.into_iter().try_for_each(&mut consume)
            });
            abandoned.store(true, Relaxed);
            result
        });
        let consumer = consumer.context("cannot start a thread")?;
        pool.in_place_scope_fifo(|workers| {
            let mut slots = slots.iter().cycle();
            let mut dispatch = |batch: Vec<T>| {
                let ((done, promise), map_batch) = (channel::bounded(1), &map_batch);
                let slot = slots.next().expect("a cycle has no end");
                workers.spawn_fifo(move |_| {
                    let results = map_batch(batch);
                    *slot.lock() = results;
                    drop(done);
                });
                promises
                    .send(promise)
                    .map_or(ControlFlow::Break(()), ControlFlow::Continue)
            };
            let (mut batch, mut batch_bytes) = (Vec::new(), 0);
            produce(&mut |item, bytes| {
                batch.push(item);
                batch_bytes += bytes;
                if batch.len() < batch_size.load(Relaxed) && batch_bytes < BATCH_BYTES {
                    return ControlFlow::Continue(());
                }
                batch_bytes = 0;
                dispatch(std::mem::take(&mut batch))
            });
            if !batch.is_empty() {
                let _ = dispatch(batch);
            }
            drop(promises);
        });
        consumer
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count_up(feed: &mut Feed<u32>) {
        let _ = (0..).try_for_each(|number| feed(number, 1));
    }

    #[test]
    fn results_keep_their_order_and_a_failure_stops_an_endless_stream() {
        for jobs in [1, 3] {
            let mut seen = Vec::new();
            let consume = |square| {
                seen.push(square);
                anyhow::ensure!(seen.len() < 5000, "enough");
                Ok(())
            };
            let result = map_in_order(jobs, count_up, |n| u64::from(n).pow(2), consume);
            assert_eq!(result.unwrap_err().to_string(), "enough");
            assert!(seen.into_iter().eq((0..5000).map(|n| n * n)));
        }
    }
}
