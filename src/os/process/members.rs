//! The processes that a program has started, from `/proc`. Without `/proc` none is found.

use std::fs;
use std::time::Duration;

use libc::pid_t;
use rustc_hash::FxHashSet;

/// A process, as its `stat` file describes it.
pub(super) struct Process {
    pub(super) pid: pid_t,
    parent: pid_t,
    group: pid_t,
    /// With that of the children that it has reaped.
    pub(super) cpu: Duration,
    pub(super) resident_bytes: u64,
}

impl Process {
    fn read(pid: pid_t) -> Option<Self> {
        let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // The name, field 2, may hold spaces and brackets.
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks: u64 = (14..=17).map(field).sum::<Option<_>>()?;
        Some(Self {
            pid,
            parent: field(4)? as pid_t,
            group: field(5)? as pid_t,
            cpu: Duration::from_millis(ticks * 1000 / setting(libc::_SC_CLK_TCK)),
            resident_bytes: field(24)? * setting(libc::_SC_PAGESIZE),
        })
    }
}

fn setting(name: libc::c_int) -> u64 {
    // SAFETY: `sysconf` takes no pointer.
    unsafe { libc::sysconf(name) }.max(1) as u64
}

pub(super) fn own_resident_bytes() -> u64 {
    Process::read(std::process::id() as pid_t).map_or(0, |own| own.resident_bytes)
}

/// Follows a group and those of its descendants that leave it. A stranger's file is read at most
/// once, which keeps a look cheap on a busy machine.
pub(super) struct Members {
    ours: FxHashSet<pid_t>,
    strangers: FxHashSet<pid_t>,
}

impl Members {
    pub(super) fn before_spawn() -> Self {
        Self {
            ours: FxHashSet::default(),
            strangers: all_pids(),
        }
    }

    pub(super) fn list(&mut self, leader: pid_t) -> Vec<Process> {
        let mut alive = all_pids();
        let unsettled = alive.difference(&self.strangers);
        let mut others: Vec<_> = unsettled.filter_map(|&pid| Process::read(pid)).collect();
        self.ours.retain(|pid| alive.contains(pid));
        self.ours.insert(leader);
        let mut members = Vec::new();
        while let Some(at) = others.iter().position(|other| {
            other.group == leader
                || self.ours.contains(&other.pid)
                || self.ours.contains(&other.parent)
        }) {
            self.ours.insert(others[at].pid);
            members.push(others.swap_remove(at));
        }
        alive.retain(|pid| !self.ours.contains(pid));
        self.strangers = alive;
        members
    }
}

fn all_pids() -> FxHashSet<pid_t> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}
