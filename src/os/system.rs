//! The calls that only Unix has, and what stands in for them elsewhere.

pub(super) use imp::stop_signals;
pub(crate) use imp::{address_space_limit, prepare_process};

#[cfg(unix)]
mod imp {
    /// Makes a write past `ulimit -f` an error like a full disk, not the end of the process.
    pub(crate) fn prepare_process() {
        // SAFETY: ignoring a signal installs no handler.
        unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    }

    /// The signals that ask for a clean stop. A hang-up is one unless `nohup` ignores it.
    pub(crate) fn stop_signals() -> Vec<i32> {
        // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only fills it.
        let hangup = unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action);
            action.sa_sigaction
        };
        let mut signals = vec![libc::SIGINT, libc::SIGTERM];
        signals.extend((hangup != libc::SIG_IGN).then_some(libc::SIGHUP));
        signals
    }

    /// `ulimit -v`.
    pub(crate) fn address_space_limit() -> Option<u64> {
        let mut limit = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: the pointer is to a live `rlimit`.
        let known = unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) } == 0;
        (known && limit.rlim_cur != libc::RLIM_INFINITY).then_some(limit.rlim_cur as _)
    }
}

#[cfg(not(unix))]
mod imp {
    pub(crate) fn prepare_process() {}

    pub(crate) fn stop_signals() -> Vec<i32> {
        vec![signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM]
    }

    pub(crate) fn address_space_limit() -> Option<u64> {
        None
    }
}
