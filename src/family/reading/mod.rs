//! What the readers of all families share: their input, their output, and the common layouts.

pub(super) mod arrays;
pub(super) mod blocks;
pub(super) mod entry;
pub(super) mod markdown;
pub(super) mod rules;
pub(super) mod source;
pub(super) mod transcript;
pub(super) mod words;
