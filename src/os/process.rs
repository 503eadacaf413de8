//! A program and all that it starts, measured and killed as one.

use std::time::Duration;

#[cfg(unix)]
mod members;
#[cfg(not(unix))]
mod portable;
#[cfg(unix)]
mod unix;

#[cfg(not(unix))]
pub(crate) use portable::{Group, is_executable};
#[cfg(unix)]
pub(crate) use unix::{Group, is_executable};

/// What a group of processes used.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Resources {
    pub(crate) cpu: Duration,
    /// Resident memory.
    pub(crate) peak_bytes: u64,
}
