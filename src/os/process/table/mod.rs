//! The system's table of processes.

use std::time::Duration;

use rustc_hash::FxHashSet;
use rustix::process::Pid;

#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(test, not(target_os = "linux")))]
mod portable;

#[cfg(target_os = "linux")]
pub(super) use linux::Table;
#[cfg(not(target_os = "linux"))]
pub(super) use portable::Table;

pub(crate) struct Process {
    pub(super) pid: Pid,
    pub(super) parent: Option<Pid>,
    pub(super) group: Option<Pid>,
    /// On Linux, with that of the children that it has reaped.
    pub(super) cpu: Duration,
    pub(super) resident_bytes: u64,
}

/// Without `/proc`, none is found.
#[cfg(not(target_os = "macos"))]
pub(super) fn all_pids() -> FxHashSet<Pid> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    entries
        .filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
        .collect()
}

/// sysinfo would list them only by reading each, which is too slow for a hundred looks a second.
#[cfg(target_os = "macos")]
pub(super) fn all_pids() -> FxHashSet<Pid> {
    /// Room for processes that start between the two calls.
    const SPARE: usize = 64;
    // SAFETY: without a buffer, the call only counts.
    let count = unsafe { libc::proc_listallpids(std::ptr::null_mut(), 0) };
    let mut pids: Vec<libc::pid_t> = vec![0; count.max(0) as usize + SPARE];
    let bytes = size_of_val(&pids[..]) as libc::c_int;
    // SAFETY: the buffer is valid for writing `bytes` bytes.
    unsafe { libc::proc_listallpids(pids.as_mut_ptr().cast(), bytes) };
    // What the call did not fill is zero, which is no `Pid`.
    pids.into_iter().filter_map(Pid::from_raw).collect()
}

#[cfg(test)]
mod tests {
    use std::io::Read;
    use std::process::{Command, Stdio};
    use std::time::Instant;

    use rustix::process::{getpgrp, getpid};

    use super::*;

    /// It is a child, since an emulator such as qemu makes up the entry of its own process.
    #[test]
    fn both_readers_describe_a_child_process() {
        let work = "i=0; while [ $i -lt 150000 ]; do i=$((i+1)); done; echo; read line";
        let (mut shell, started) = (Command::new("sh"), Instant::now());
        shell.args(["-c", work]).stdin(Stdio::piped());
        let mut child = shell.stdout(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let pid = Pid::from_child(&child);
        assert!(all_pids().contains(&pid));
        for found in [Table::new().read(pid), portable::Table::new().read(pid)] {
            let found = found.unwrap();
            assert_eq!(
                (found.pid, found.parent, found.group),
                (pid, Some(getpid()), Some(getpgrp()))
            );
            assert!(found.resident_bytes > 64 << 10);
            assert!(found.cpu >= Duration::from_millis(20));
            assert!(found.cpu <= started.elapsed() + Duration::from_millis(50));
        }
        child.wait().unwrap();
    }
}
