//! The pipeline: a reader streams tasks to a pool of workers, which send rows to one writer.
//!
//! The writer is the calling thread and joins no other, so a stop never waits for a search that is
//! slow to notice it, or for a reader that is stuck on a file system.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use crossbeam::channel::{self, Receiver, Sender, TryRecvError};
use crossbeam::sync::{Parker, Unparker};

use super::journal::Journal;
use super::ledger::Ledger;
use super::progress::Progress;
use super::queue::{Consumer, queue};
use super::work::{Headway, Survey, Task, Work};
use super::{Contender, Limits, Run};
use crate::results::{Row, RowEncoder};

/// How long a finished row may wait for the disk. The writer sleeps meanwhile, and costs no core.
const WRITE_INTERVAL: Duration = Duration::from_millis(50);
/// The rows that may wait.
const WAITING_ROWS: usize = 2048;
/// Workers wake the writer early for this many, which leaves it little to do after the last run.
const WAKING_ROWS: usize = 128;
/// A line this long wakes the writer at once, and this much is written at a time.
const WRITE_BYTES: usize = 256 << 10;
/// How long runs get to notice a stop, and outside solvers to be killed.
const STOP_GRACE: Duration = Duration::from_millis(400);

/// As much as the main thread has, so that what works under `solve` works here.
const STACK_BYTES: usize = 8 << 20;

/// A row on its way to the writer.
struct Finished {
    line: Vec<u8>,
    row: Box<Row>,
}

pub(super) struct Batch {
    pub(super) work: Work,
    pub(super) contenders: Vec<Contender>,
    pub(super) limits: Limits,
    pub(super) jobs: usize,
}

impl Batch {
    /// Does the work. `None` if it was interrupted.
    pub(super) fn run(
        self,
        journal: &mut Journal,
        ledger: &mut Ledger,
        progress: &Progress,
    ) -> Result<Option<Survey>> {
        let (batch, headway) = (Arc::new(self), Arc::new(Headway::default()));
        let (producer, consumer) = queue(batch.jobs);
        let parker = Parker::new();
        let (sender, rows) = channel::bounded(WAITING_ROWS);
        let outbox = Outbox {
            rows: sender,
            writer: Alarm(parker.unparker().clone()),
        };
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(batch.jobs)
            .stack_size(STACK_BYTES)
            .thread_name(|n| format!("worker-{n}"));
        let pool = pool
            .build()
            .context("cannot start the workers; try fewer --jobs")?;
        let shared = Arc::new((batch.clone(), consumer, outbox));
        for shared in std::iter::repeat_n(shared, batch.jobs) {
            pool.spawn(move || shared.0.serve(&shared.1, &shared.2));
        }
        drop(pool);
        // Last, as it may take this thread's core for its first batch, while the others would idle.
        let reader = thread::Builder::new().name("reader".into()).spawn({
            let (batch, headway) = (batch.clone(), headway.clone());
            move || {
                batch
                    .work
                    .stream(&headway, |task, bytes| producer.push(task, bytes))
            }
        });
        let reader = reader.context("cannot start a thread")?;

        let interrupt = &batch.limits.interrupt;
        let (mut written, mut buffer, mut stopped) = (Ok(()), Vec::new(), None);
        loop {
            parker.park_timeout(WRITE_INTERVAL);
            let is_over = collect(&rows, &mut buffer, ledger);
            if buffer.len() >= WRITE_BYTES {
                parker.unparker().unpark();
            }
            // After a failed write the workers are still waited for, to end their outside solvers.
            written = written
                .and_then(|()| journal.append(&buffer))
                .inspect_err(|_| interrupt.set());
            buffer.clear();
            if is_over
                || interrupt.is_set()
                    && stopped.get_or_insert_with(Instant::now).elapsed() > STOP_GRACE
            {
                break;
            }
            progress.show(&ledger.tally, &headway, reader.is_finished());
        }
        written?;
        if interrupt.is_set() {
            return Ok(None);
        }
        reader
            .join()
            .map(Some)
            .map_err(|_| anyhow!("the reader panicked"))
    }

    /// A worker's whole life, so that the tables that solvers keep in the thread are used again.
    fn serve(&self, tasks: &Consumer<Task>, outbox: &Outbox) {
        let mut encoder = RowEncoder::default();
        let (mut contenders, limits) = (self.contenders.clone(), self.limits.clone());
        let variants = contenders.len();
        while let Some(Task { item, series }) = tasks.take() {
            let contender = &mut contenders[series % variants];
            contender.request.series = series;
            let run = Run {
                item: &item,
                contender,
                repeat: (series / variants) as u32 + 1,
                limits: &limits,
            };
            if limits.interrupt.is_set() {
                continue;
            }
            let Some(mut row) = run.execute().map(Box::new) else {
                continue;
            };
            // Bad input has one row, which counts against none of several variants.
            if item.instance.is_err() && variants > 1 {
                row.algo.clear();
            }
            drop(item);
            outbox.send(Finished {
                line: encoder.encode(&row).to_vec(),
                row,
            });
        }
    }
}

/// Moves waiting rows to `buffer`; `true` if there will be no more.
fn collect(rows: &Receiver<Finished>, buffer: &mut Vec<u8>, ledger: &mut Ledger) -> bool {
    while buffer.len() < WRITE_BYTES {
        let finished = match rows.try_recv() {
            Ok(finished) => finished,
            Err(error) => return error == TryRecvError::Disconnected,
        };
        buffer.extend_from_slice(&finished.line);
        ledger.add(&finished.row);
    }
    false
}

/// The workers' end of the channel. Its fields drop in order: it closes, then wakes the writer.
struct Outbox {
    rows: Sender<Finished>,
    writer: Alarm,
}

impl Outbox {
    fn send(&self, finished: Finished) {
        let is_long = finished.line.len() > WRITE_BYTES;
        // The writer is gone only after a stop, when the row is no longer wanted.
        let _ = self.rows.send(finished);
        if is_long || self.rows.len() >= WAKING_ROWS {
            self.writer.0.unpark();
        }
    }
}

struct Alarm(Unparker);

impl Drop for Alarm {
    fn drop(&mut self) {
        self.0.unpark();
    }
}
