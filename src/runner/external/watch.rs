//! Runs a program under a budget, and keeps the end of its output.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver};

use super::answer::KEPT_BYTES;
use crate::os::process::{Group, Resources};
use crate::search::{Budget, Limit};

/// The longest time between two looks at the program's memory. Shorter would catch a surge sooner
/// and take more processor time from the runs being measured.
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// The first look comes this early, so that a short run has its memory measured too.
const FIRST_POLL: Duration = Duration::from_micros(500);
/// How long a pipe may stay open once the program is dead. Only a daemon that it left holds one.
pub(super) const DRAIN_TIME: Duration = Duration::from_millis(200);

pub(super) struct Watched {
    pub(super) end: Result<ExitStatus, Limit>,
    pub(super) ended: Instant,
    pub(super) resources: Resources,
    pub(super) stdout: String,
    pub(super) stderr: String,
}

pub(super) fn run(mut command: Command, budget: &Budget) -> io::Result<Watched> {
    let (stdout, stdout_writer) = io::pipe()?;
    let (stderr, stderr_writer) = io::pipe()?;
    let (stdout, stderr) = (Tail::follow(stdout)?, Tail::follow(stderr)?);
    command.stdin(Stdio::null());
    command.stdout(stdout_writer).stderr(stderr_writer);
    let mut group = Group::spawn(command)?;

    let end = wait_under(budget, &mut group, |group, time| {
        group.ends_within(time).then_some(())
    });
    let ended = Instant::now();
    let (status, resources) = group.finish()?;
    let deadline = Instant::now() + DRAIN_TIME;
    Ok(Watched {
        end: end
            .and(check_memory(budget, resources.peak_bytes))
            .map(|()| status),
        ended,
        resources,
        stdout: stdout.take_text(deadline),
        stderr: stderr.take_text(deadline),
    })
}

/// Waits for an event of `group` for as long as the group stays within `budget`. `wait` returns the
/// event if it comes within the time that it is given.
pub(super) fn wait_under<T>(
    budget: &Budget,
    group: &mut Group,
    mut wait: impl FnMut(&mut Group, Duration) -> Option<T>,
) -> Result<T, Limit> {
    let mut interval = FIRST_POLL;
    loop {
        let event = wait(
            group,
            (budget.time_left()).map_or(interval, |left| left.min(interval)),
        );
        // The clock is read even after the event. While we are suspended, as by Ctrl-Z, the program
        // runs on, and an answer that we see only after the limit may have taken any time.
        budget.check()?;
        if let Some(event) = event {
            return Ok(event);
        }
        check_memory(budget, group.measure_peak_bytes())?;
        interval = POLL_INTERVAL.min(interval * 2);
    }
}

pub(super) fn check_memory(budget: &Budget, bytes: u64) -> Result<(), Limit> {
    match budget.memory_limit() {
        Some(limit) if bytes > limit as u64 => Err(Limit::Memory),
        _ => Ok(()),
    }
}

/// The last [`KEPT_BYTES`] of a pipe, which a thread keeps empty so that the program never blocks.
pub(super) struct Tail {
    kept: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnects when the pipe closes.
    open: Receiver<()>,
}

impl Tail {
    pub(super) fn follow(mut pipe: io::PipeReader) -> io::Result<Self> {
        let kept = Arc::new(Mutex::new(VecDeque::new()));
        let (while_open, open) = channel::bounded(0);
        let shared = Arc::clone(&kept);
        thread::Builder::new().spawn(move || {
            let _while_open = while_open;
            let mut chunk = [0; 16 << 10];
            loop {
                let length = match pipe.read(&mut chunk) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    Ok(0) | Err(_) => return,
                    Ok(length) => length,
                };
                let mut kept = shared.lock().unwrap_or_else(PoisonError::into_inner);
                let excess = (kept.len() + length).saturating_sub(KEPT_BYTES);
                kept.drain(..excess);
                kept.extend(&chunk[..length]);
            }
        })?;
        Ok(Self { kept, open })
    }

    /// Takes what has been kept, once the pipe has closed or `deadline` has passed.
    pub(super) fn take_text(&self, deadline: Instant) -> String {
        self.open.recv_deadline(deadline).ok();
        let mut kept =
            std::mem::take(&mut *self.kept.lock().unwrap_or_else(PoisonError::into_inner));
        // Some programs colour their output even for a pipe.
        console::strip_ansi_codes(&String::from_utf8_lossy(kept.make_contiguous())).into_owned()
    }
}
