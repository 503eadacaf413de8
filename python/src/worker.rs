//! Runs the library on another thread, so that the caller's is free to notice Ctrl-C.
//!
//! Each Python thread keeps its worker between calls. Starting one would cost as much as solving
//! a small level, and would lose the tables that the solvers keep with their thread.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use puzzlemill::Cancel;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// How often a waiting caller looks for signals and reports progress.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// That of a main thread on Linux, whatever the platform and the Python thread have.
const STACK_BYTES: usize = 8 << 20;

type Job = Box<dyn FnOnce() + Send>;

thread_local! {
    static IDLE_WORKER: Cell<Option<Worker>> = const { Cell::new(None) };
}

/// A thread that does jobs until this is dropped.
struct Worker {
    jobs: Sender<Job>,
    thread: JoinHandle<()>,
}

impl Worker {
    fn start() -> std::io::Result<Self> {
        let (jobs, queue) = channel::<Job>();
        let thread = std::thread::Builder::new()
            .name("puzzlemill".into())
            .stack_size(STACK_BYTES)
            .spawn(move || queue.into_iter().for_each(|job| job()))?;
        Ok(Self { jobs, thread })
    }
}

/// Ends this thread's worker. It is called before `fork`, whose child would have no such thread.
#[pyfunction]
pub(crate) fn stop_worker() {
    if let Some(Worker { jobs, thread }) = IDLE_WORKER.take() {
        drop(jobs);
        // Jobs catch their own panics.
        let _ = thread.join();
    }
}

/// What a job shares with the caller that waits for it.
#[derive(Default)]
pub(crate) struct Call {
    pub(crate) cancel: Cancel,
    done: AtomicUsize,
}

impl Call {
    /// Counts finished items, for the caller's progress function.
    pub(crate) fn advance(&self, items: usize) {
        self.done.fetch_add(items, Relaxed);
    }

    /// Sets the count of finished items.
    pub(crate) fn reach(&self, items: usize) {
        self.done.store(items, Relaxed);
    }
}

/// How to wait for a job.
#[derive(Default)]
pub(crate) struct Wait<'py> {
    /// Is called now and then, and at the end, with the number of finished items.
    progress: Option<Bound<'py, PyAny>>,
    /// The job is awaited even after it was cancelled, because it writes files or has something to
    /// show. Any other is left to end by itself.
    is_awaited: bool,
}

impl<'py> Wait<'py> {
    pub(crate) fn reporting_to(progress: Option<Bound<'py, PyAny>>) -> Self {
        Self {
            progress,
            is_awaited: false,
        }
    }

    pub(crate) fn to_the_end(progress: Option<Bound<'py, PyAny>>) -> Self {
        Self {
            progress,
            is_awaited: true,
        }
    }

    /// Does `work` without the GIL. If a signal handler or the progress function raises, the work
    /// is cancelled. A panic becomes a `RuntimeError`.
    pub(crate) fn run<T: Send + 'static>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&Call) -> Result<T, puzzlemill::Error> + Send + 'static,
    ) -> PyResult<T> {
        let (value, stop) = self.run_or_stop(py, work)?;
        stop.map_or(Ok(value), Err)
    }

    /// As [`Self::run`], but awaited work that was cancelled and still has a value returns that, with
    /// the exception that stopped it.
    pub(crate) fn run_or_stop<T: Send + 'static>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&Call) -> Result<T, puzzlemill::Error> + Send + 'static,
    ) -> PyResult<(T, Option<PyErr>)> {
        let worker = IDLE_WORKER.take().map_or_else(Worker::start, Ok)?;
        let call = Arc::new(Call::default());
        let (sender, mut ending) = channel();
        let job = {
            let call = call.clone();
            // A caller that was interrupted no longer listens.
            move || drop(sender.send(catch_unwind(AssertUnwindSafe(|| work(&call)))))
        };
        let sent = worker.jobs.send(Box::new(job));
        sent.expect("a worker lives as long as its sender");

        let ended = match receive(py, &mut ending, || self.report(&call)) {
            Ok(ended) => ended,
            Err(stop) => {
                call.cancel.cancel();
                let ended = self.is_awaited.then(|| receive(py, &mut ending, || Ok(())));
                return match ended.transpose()? {
                    Some(Ok(Ok(value))) => Ok((value, Some(stop))),
                    _ => Err(stop),
                };
            }
        };
        IDLE_WORKER.set(Some(worker));
        let value = ended
            .map_err(|_| PyRuntimeError::new_err("a bug in puzzlemill; see standard error"))?
            .map_err(crate::convert::exception)?;
        self.report(&call)?;
        Ok((value, None))
    }

    fn report(&self, call: &Call) -> PyResult<()> {
        if let Some(progress) = &self.progress {
            progress.call1((call.done.load(Relaxed),))?;
        }
        Ok(())
    }
}

/// Waits for a message without the GIL, taking it now and then for signals and `meanwhile`.
fn receive<T: Send>(
    py: Python<'_>,
    receiver: &mut Receiver<T>,
    meanwhile: impl Fn() -> PyResult<()>,
) -> PyResult<T> {
    loop {
        let receiver = &mut *receiver;
        if let Ok(message) = py.detach(move || receiver.recv_timeout(POLL_INTERVAL)) {
            return Ok(message);
        }
        py.check_signals()?;
        meanwhile()?;
    }
}
