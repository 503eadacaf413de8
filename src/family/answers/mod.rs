//! Answers: what a solver claims, how steps are spelled, why a verifier refuses, and what the viewer shows.

pub(super) mod film;
pub(super) mod outcome;
pub(super) mod rejection;
pub(super) mod steps;
