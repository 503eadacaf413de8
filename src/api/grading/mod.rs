//! Calls that grade answers and label states.

pub(super) mod label;
pub(super) mod verify;
