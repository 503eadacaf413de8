//! A process group. Its leader is reaped last, so the group's id cannot pass to a stranger while
//! we may still signal it.

use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use crossbeam::channel::{self, Receiver, RecvTimeoutError};
use libc::pid_t;

use super::Resources;
use super::members::{self, Members};

/// The unit of `ru_maxrss`.
const MAXRSS_BYTES: u64 = if cfg!(target_vendor = "apple") {
    1
} else {
    1024
};

pub(crate) fn is_executable(path: &Path) -> bool {
    (path.metadata()).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

pub(crate) struct Group {
    leader: pid_t,
    members: Members,
    /// Disconnects when the leader ends.
    running: Receiver<()>,
    /// Linux starts a child's `ru_maxrss` at the size of the process that it was forked from, so
    /// a figure up to this one says nothing about the program.
    inherited_bytes: u64,
    peak_bytes: u64,
}

impl Group {
    pub(crate) fn spawn(mut command: Command) -> io::Result<Self> {
        command.process_group(0);
        #[cfg(target_os = "linux")]
        // SAFETY: between fork and exec the closure makes one system call, and allocates nothing.
        unsafe {
            // If we are killed outright, the program goes with us.
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
                Ok(())
            });
        }
        let members = Members::before_spawn();
        let own_bytes = members::own_resident_bytes();
        let (while_running, running) = channel::bounded(0);
        let (announce, started) = channel::bounded(1);
        // The parent whose death kills the program is the thread that started it (prctl(2)). That
        // has to be this one, because a persistent program outlives the worker that wanted it.
        std::thread::Builder::new().spawn(move || {
            let spawned = command.spawn().map(|child| child.id() as pid_t);
            // Our ends of the program's pipes close with the command.
            drop(command);
            let leader = spawned.as_ref().ok().copied();
            let _ = announce.send(spawned);
            if let Some(leader) = leader {
                await_end(leader);
            }
            drop(while_running);
        })?;
        Ok(Self {
            leader: started.recv().map_err(io::Error::other)??,
            members,
            running,
            inherited_bytes: own_bytes.max(members::own_resident_bytes()),
            peak_bytes: 0,
        })
    }

    pub(crate) fn ends_within(&mut self, time: Duration) -> bool {
        self.running.recv_timeout(time) == Err(RecvTimeoutError::Disconnected)
    }

    /// Looks at the group's memory, and returns the most that it has been seen to hold.
    pub(crate) fn measure_peak_bytes(&mut self) -> u64 {
        self.measure().peak_bytes
    }

    /// The processor time of the living members so far, and the most memory seen since the last
    /// call, for a program that does several runs.
    pub(crate) fn take_resources(&mut self) -> Resources {
        let resources = self.measure();
        self.peak_bytes = 0;
        resources
    }

    fn measure(&mut self) -> Resources {
        let members = self.members.list(self.leader);
        let held = members.iter().map(|member| member.resident_bytes).sum();
        self.peak_bytes = self.peak_bytes.max(held);
        Resources {
            cpu: members.iter().map(|member| member.cpu).sum(),
            peak_bytes: self.peak_bytes,
        }
    }

    /// Kills whatever still runs, and reaps the leader.
    pub(crate) fn finish(mut self) -> io::Result<(ExitStatus, Resources)> {
        // Stopped, the group can neither start processes nor reap any while they are counted.
        signal(-self.leader, libc::SIGSTOP);
        let members = self.members.list(self.leader);
        signal(-self.leader, libc::SIGKILL);
        signal(self.leader, libc::SIGKILL);
        let mut cpu = Duration::ZERO;
        for member in members.iter().filter(|member| member.pid != self.leader) {
            signal(member.pid, libc::SIGKILL);
            cpu += member.cpu;
        }
        self.running.recv().ok();
        let (status, usage) = reap(self.leader)?;
        for time in [usage.ru_utime, usage.ru_stime] {
            cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        }
        let reported = usage.ru_maxrss as u64 * MAXRSS_BYTES;
        let peak_bytes = if reported > self.inherited_bytes {
            self.peak_bytes.max(reported)
        } else {
            self.peak_bytes
        };
        Ok((status, Resources { cpu, peak_bytes }))
    }
}

/// A negative `target` is a group. One that has gone already is no error.
fn signal(target: pid_t, signal: libc::c_int) {
    // SAFETY: `kill` takes no pointer.
    unsafe { libc::kill(target, signal) };
}

/// Blocks until the child `pid` has ended, and leaves it unreaped.
fn await_end(pid: pid_t) {
    let mut info = std::mem::MaybeUninit::<libc::siginfo_t>::zeroed();
    let options = libc::WEXITED | libc::WNOWAIT;
    // SAFETY: `info` is valid for writing, and is never read.
    retry(|| unsafe { libc::waitid(libc::P_PID, pid as libc::id_t, info.as_mut_ptr(), options) })
        .ok();
}

fn reap(pid: pid_t) -> io::Result<(ExitStatus, libc::rusage)> {
    let mut status = 0;
    // SAFETY: `rusage` holds only integers, for which zero is a value.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are valid for writing.
    retry(|| unsafe { libc::wait4(pid, &raw mut status, 0, &raw mut usage) })?;
    Ok((ExitStatus::from_raw(status), usage))
}

/// Repeats a system call for as long as a signal interrupts it.
fn retry(mut call: impl FnMut() -> libc::c_int) -> io::Result<()> {
    while call() == -1 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(())
}
