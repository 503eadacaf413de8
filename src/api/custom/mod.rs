//! The adapters for the variants and families of other crates.

pub(super) mod family;
pub(super) mod variant;
