//! Judges answers that came from elsewhere: one at a time, or all that a corpus or a CSV file holds.
//!
//! The rules of play are each family's, behind `Instance::verify` and `Instance::game`. The command,
//! the Rust API and the Python package all come through a [`Grader`].

mod chat;
mod claim;
mod extract;
mod grade;
mod grader;
mod memory;
mod replay;
#[cfg(test)]
mod tests;

pub use grade::{Verification, VerifyOptions};
pub(crate) use grader::Grader;
pub(crate) use replay::{Replayed, Replayer};
