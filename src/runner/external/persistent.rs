//! A solver that stays loaded between instances, and exchanges one line of JSON each way for each.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, ExitStatus};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, RecvTimeoutError, Sender};
use serde::Serialize;
use serde_json::{Map, Value};
use tempfile::TempDir;

use super::answer::{KEPT_BYTES, last_words, quote};
use super::solver::{Counters, Ending};
use super::watch::{self, DRAIN_TIME, Tail};
use crate::family::{Instance, Outcome};
use crate::os::process::{Group, Resources};
use crate::search::{Budget, Limit};

/// How long programs get to end by themselves once their input is closed.
const EXIT_TIME: Duration = Duration::from_millis(300);

/// How long a second line is awaited after one that repeats the last instance's answer.
const ECHO_TIME: Duration = Duration::from_millis(50);

/// The line that a program reads for each instance.
#[derive(Serialize)]
pub(super) struct Question<'a> {
    pub(super) instance: &'a str,
    pub(super) goal: &'a str,
    pub(super) seconds: f64,
    pub(super) seed: u64,
}

/// The loaded programs of one variant that are between runs. There are never more of them than
/// runs that went at once.
#[derive(Default)]
pub(super) struct IdleProcesses(Mutex<Vec<Process>>);

impl IdleProcesses {
    fn lock(&self) -> MutexGuard<'_, Vec<Process>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// One that is fit for another instance. One that has died, or has printed a line that would
    /// be taken for its next reply, is dropped.
    pub(super) fn take(&self) -> Option<Process> {
        let next = || self.lock().pop();
        std::iter::from_fn(next).find_map(|mut process| process.is_quiet().then_some(process))
    }

    pub(super) fn put(&self, process: Process) {
        self.lock().push(process);
    }

    /// Closes the input of each, and kills those that do not end of that.
    pub(super) fn stop(&self) {
        let mut processes = std::mem::take(&mut *self.lock());
        (processes.iter_mut()).for_each(|process| process.input = None);
        let deadline = Instant::now() + EXIT_TIME;
        for group in processes.iter_mut().flat_map(|process| &mut process.group) {
            group.ends_within(deadline.saturating_duration_since(Instant::now()));
        }
    }
}

impl Drop for IdleProcesses {
    fn drop(&mut self) {
        self.stop();
    }
}

/// A running program. Dropping it kills the program with all that it started.
pub(super) struct Process {
    /// `None` once it has been killed.
    group: Option<Group>,
    /// A thread does the writing, so that a program that does not read cannot hold up the limit.
    input: Option<Sender<String>>,
    lines: Receiver<String>,
    stderr: Tail,
    /// Its last reply, if that was a right answer.
    last_solution: Option<String>,
    _folder: TempDir,
}

/// What came of one question.
pub(super) struct Exchange {
    pub(super) ending: Ending,
    pub(super) counters: Counters,
    pub(super) wall: Duration,
    pub(super) resources: Resources,
    /// What the program wrote to standard error meanwhile.
    pub(super) stderr: String,
}

impl Process {
    /// Starts `command`, whose working folder is `folder`.
    pub(super) fn spawn(mut command: Command, folder: TempDir) -> io::Result<Self> {
        let (stdin_reader, mut stdin) = io::pipe()?;
        let (stdout, stdout_writer) = io::pipe()?;
        let (stderr, stderr_writer) = io::pipe()?;
        let (input, questions) = channel::unbounded::<String>();
        thread::Builder::new().spawn(move || {
            (questions.iter()).try_for_each(|question| stdin.write_all(question.as_bytes()))
        })?;
        let (printed, lines) = channel::bounded(1);
        thread::Builder::new().spawn(move || pass_lines(stdout, &printed))?;
        let stderr = Tail::follow(stderr)?;
        command.stdin(stdin_reader);
        command.stdout(stdout_writer).stderr(stderr_writer);
        Ok(Self {
            group: Some(Group::spawn(command)?),
            input: Some(input),
            lines,
            stderr,
            last_solution: None,
            _folder: folder,
        })
    }

    /// Waits for `{"ready": true}`. Libraries print much while they load, so other lines are
    /// passed over. An error is how the run that started the program ends.
    pub(super) fn await_ready(&mut self, budget: &Budget) -> Result<(), Ending> {
        loop {
            match self.next_line(budget).map_err(Ending::Limit)? {
                Some(line)
                    if object(&line).is_some_and(|it| it.get("ready") == Some(&true.into())) =>
                {
                    return Ok(());
                }
                Some(_) => {}
                None => return Err(self.death("before it was ready")),
            }
        }
    }

    /// Asks for one instance. The program is killed unless it replies properly within the budget
    /// that `start` makes.
    pub(super) fn ask(
        &mut self,
        question: &Question,
        instance: &dyn Instance,
        start: impl FnOnce() -> Arc<Budget>,
    ) -> Exchange {
        let line = serde_json::to_string(question).expect("text and numbers are JSON") + "\n";
        let before = self.restart_measuring();
        let (budget, started) = (start(), Instant::now());
        // If the program has closed its input, it is found dead or silent below.
        let _ = self.input.as_ref().map(|input| input.send(line));
        let is_solution = |line: &str| match read_reply(line, instance) {
            Some((Outcome::Solved { answer, .. }, _)) => instance.verify(&answer).is_ok(),
            _ => false,
        };
        let (mut reply, mut may_be_behind) = (self.next_line(&budget), false);
        // A reply that was printed twice would otherwise be taken for this instance's, and so on.
        if let (Ok(Some(line)), Some(last)) = (&reply, self.last_solution.take())
            && *line == last
            && !is_solution(line)
        {
            match self.lines.recv_timeout(ECHO_TIME) {
                Ok(next) => reply = Ok(Some(next)),
                Err(_) => may_be_behind = true,
            }
        }
        let wall = started.elapsed();
        let mut resources = self.restart_measuring();
        self.last_solution = reply
            .clone()
            .ok()
            .flatten()
            .filter(|line| is_solution(line));
        resources.cpu = resources.cpu.saturating_sub(before.cpu);
        let within_memory = watch::check_memory(&budget, resources.peak_bytes);
        let read = match reply.and_then(|reply| within_memory.map(|()| reply)) {
            Ok(Some(line)) => read_reply(&line, instance).ok_or_else(|| {
                Ending::Crashed(format!(
                    "its reply is not the JSON expected: {}",
                    quote(&line)
                ))
            }),
            Ok(None) => Err(self.death("without a reply")),
            Err(limit) => Err(Ending::Limit(limit)),
        };
        let (ending, counters) = match read {
            Ok((outcome, counters)) => (Ending::Outcome(outcome), counters),
            Err(ending) => {
                self.kill();
                (ending, Counters::default())
            }
        };
        if may_be_behind {
            self.kill();
        }
        Exchange {
            ending,
            counters,
            wall,
            resources,
            stderr: self.stderr.take_text(Instant::now()),
        }
    }

    /// Whether the program is still running, and has printed nothing that is unread.
    pub(super) fn is_quiet(&mut self) -> bool {
        let is_running = |group: &mut Group| !group.ends_within(Duration::ZERO);
        self.group.as_mut().is_some_and(is_running) && self.lines.is_empty()
    }

    fn restart_measuring(&mut self) -> Resources {
        (self.group.as_mut()).map_or_else(Resources::default, Group::take_resources)
    }

    /// The program's next line; `None` if it has ended without one.
    fn next_line(&mut self, budget: &Budget) -> Result<Option<String>, Limit> {
        let (Some(group), lines) = (&mut self.group, &self.lines) else {
            return Ok(None);
        };
        watch::wait_under(budget, group, |group, time| {
            match lines.recv_timeout(time) {
                Ok(line) => Some(Some(line)),
                Err(RecvTimeoutError::Disconnected) => Some(None),
                // A child of a dead program may keep the pipe open.
                Err(RecvTimeoutError::Timeout) => {
                    (group.ends_within(Duration::ZERO)).then(|| lines.recv_timeout(DRAIN_TIME).ok())
                }
            }
        })
    }

    /// Describes a program whose output has ended `when` it should not have.
    fn death(&mut self, when: &str) -> Ending {
        // Its pipes close a moment before it can be reaped with its own exit status.
        if let Some(group) = &mut self.group {
            group.ends_within(DRAIN_TIME);
        }
        let status = self
            .kill()
            .map_or(String::new(), |status| format!(" ({status})"));
        let stderr = self.stderr.take_text(Instant::now() + DRAIN_TIME);
        Ending::Crashed(format!(
            "the program ended {when}{status}{}",
            last_words(&[&stderr])
        ))
    }

    fn kill(&mut self) -> Option<ExitStatus> {
        let (status, _) = self.group.take()?.finish().ok()?;
        Some(status)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Sends on each line of `pipe` that is not blank. A line longer than any answer goes in pieces.
fn pass_lines(pipe: io::PipeReader, printed: &Sender<String>) {
    let (mut pipe, mut bytes) = (BufReader::new(pipe), Vec::new());
    while let Ok(1..) = (&mut pipe)
        .take(KEPT_BYTES as u64)
        .read_until(b'\n', &mut bytes)
    {
        let line = String::from_utf8_lossy(bytes.trim_ascii()).into_owned();
        if !line.is_empty() && printed.send(line).is_err() {
            return;
        }
        bytes.clear();
    }
}

fn object(line: &str) -> Option<Map<String, Value>> {
    serde_json::from_str(line).ok()
}

/// What a reply claims; `None` if it is no reply. One that claims nothing has given up.
fn read_reply(line: &str, instance: &dyn Instance) -> Option<(Outcome, Counters)> {
    let mut reply = object(line)?;
    let mut count = |key| match reply.remove(key) {
        None | Some(Value::Null) => Some(None),
        Some(number) => Counters::read(&number.to_string()).map(Some),
    };
    let counters = Counters {
        expanded: count("expanded")?,
        generated: count("generated")?,
    };
    let gave_up = || Outcome::GaveUp("the program gave no answer".into());
    let outcome = match (reply.remove("answer"), reply.remove("unsolvable")) {
        (Some(Value::String(answer)), _) if !answer.is_empty() || instance.verify("").is_ok() => {
            Outcome::Solved {
                answer,
                optimal: false,
            }
        }
        (None | Some(Value::Null | Value::String(_)), unsolvable @ Some(Value::Bool(_))) => {
            match unsolvable == Some(true.into()) {
                true => Outcome::Unsolvable("the program says so".into()),
                false => gave_up(),
            }
        }
        (Some(Value::Null | Value::String(_)), None | Some(Value::Null)) => gave_up(),
        (None, None) if reply.is_empty() => gave_up(),
        _ => return None,
    };
    Some((outcome, counters))
}
