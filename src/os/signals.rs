//! Ctrl-C and SIGTERM as a flag that searches poll.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

/// A request to stop, from a signal or from the program itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interrupt {
    flag: Arc<AtomicBool>,
    signal: Arc<AtomicUsize>,
}

impl Interrupt {
    /// From now on the signals that ask a process to end set the flag instead.
    pub(crate) fn on_signals() -> io::Result<Self> {
        let interrupt = Self::default();
        for signal in super::system::stop_signals() {
            signal_hook::flag::register_usize(signal, interrupt.signal.clone(), signal as usize)?;
            signal_hook::flag::register(signal, interrupt.flag.clone())?;
        }
        Ok(interrupt)
    }

    pub(crate) fn set(&self) {
        self.flag.store(true, SeqCst);
    }

    pub(crate) fn is_set(&self) -> bool {
        self.flag.load(SeqCst)
    }

    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        self.flag.clone()
    }

    /// The exit status by which shells report the signal, if one came.
    pub(crate) fn exit_status(&self) -> Option<u8> {
        let signal = self.signal.load(SeqCst);
        (signal != 0).then(|| 128 + signal as u8)
    }
}
