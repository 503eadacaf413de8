//! The results folder: its rows, its manifest, and how they are written and read.

mod row;

pub(crate) use row::{Row, Status, Verdict};
