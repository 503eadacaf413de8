//! How the reports see rows while the runner writes them, without either knowing the other.

use crate::results::{Plan, Row};

/// Something that is computed from all the rows of a results folder, in the file's order.
pub(crate) trait Summary {
    /// The summary of no rows.
    fn start(plan: &Plan) -> Self;

    fn add(&mut self, row: &Row);
}

/// For a caller that wants no summary.
impl Summary for () {
    fn start(_: &Plan) {}

    fn add(&mut self, _: &Row) {}
}
