//! Tests that prove a position dead, one to a file, each opening with why it is sound.

mod corral;
mod detector;
mod freeze;
mod patterns;
mod pi_corral;
#[cfg(test)]
mod tests;
mod unmatched;
mod walled_in;

pub(crate) use detector::{Detector, LearntDeadlocks, Tests};
pub(crate) use freeze::{frozen, is_freeze_deadlock, is_held};
pub(crate) use pi_corral::boxes_to_push;

/// A cache keyed by frozen boxes is emptied at this size.
const CACHE_BYTES: usize = 2 << 20;
