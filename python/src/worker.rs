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
}

/// How to wait for a job.
#[derive(Default)]
pub(crate) struct Wait<'py> {
    /// Is called now and then, and at the end, with the number of finished items.
    pub(crate) progress: Option<Bound<'py, PyAny>>,
    /// The job writes files, so it is awaited even after it was cancelled. Any other is left to
    /// end by itself.
    pub(crate) writes_files: bool,
}

impl<'py> Wait<'py> {
    pub(crate) fn reporting_to(progress: Option<Bound<'py, PyAny>>) -> Self {
        Self {
            progress,
            writes_files: false,
        }
    }

    /// Does `work` without the GIL. If a signal handler or the progress function raises, the work
    /// is cancelled. A panic becomes a `RuntimeError`.
    pub(crate) fn run<T: Send + 'static>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&Call) -> Result<T, puzzlemill::Error> + Send + 'static,
    ) -> PyResult<T> {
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

        let ended = receive(py, &mut ending, || self.report(&call));
        if ended.is_err() {
            call.cancel.cancel();
            if self.writes_files {
                drop(receive(py, &mut ending, || Ok(()))?);
            }
        }
        let ended = ended?;
        IDLE_WORKER.set(Some(worker));
        let value = ended
            .map_err(|_| PyRuntimeError::new_err("a bug in puzzlemill; see standard error"))?
            .map_err(crate::convert::exception)?;
        self.report(&call)?;
        Ok(value)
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
