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
const DRAIN_TIME: Duration = Duration::from_millis(200);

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

    let memory_limit = budget.memory_limit().map_or(u64::MAX, |bytes| bytes as u64);
    let mut interval = FIRST_POLL;
    let limit = loop {
        if group.ends_within(
            budget
                .time_left()
                .map_or(interval, |left| left.min(interval)),
        ) {
            break None;
        } else if let Err(limit) = budget.check() {
            break Some(limit);
        } else if group.measure_peak_bytes() > memory_limit {
            break Some(Limit::Memory);
        }
        interval = POLL_INTERVAL.min(interval * 2);
    };
    let ended = Instant::now();
    let (status, resources) = group.finish()?;
    let limit = limit.or((resources.peak_bytes > memory_limit).then_some(Limit::Memory));
    let deadline = Instant::now() + DRAIN_TIME;
    Ok(Watched {
        end: limit.map_or(Ok(status), Err),
        ended,
        resources,
        stdout: stdout.into_text(deadline),
        stderr: stderr.into_text(deadline),
    })
}

/// The last [`KEPT_BYTES`] of a pipe, which a thread keeps empty so that the program never blocks.
struct Tail {
    kept: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnects when the pipe closes.
    open: Receiver<()>,
}

impl Tail {
    fn follow(mut pipe: io::PipeReader) -> io::Result<Self> {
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

    fn into_text(self, deadline: Instant) -> String {
        self.open.recv_deadline(deadline).ok();
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        // Some programs colour their output even for a pipe.
        console::strip_ansi_codes(&String::from_utf8_lossy(kept.make_contiguous())).into_owned()
    }
}
