//! What the anytime search asks of an exact search.

use super::board::Push;
use crate::family::Outcome;
use crate::search::Resumable;

/// An exact search that can be paused. It reports its lower bound to the budget whenever that rises.
/// The length of its turn is the work of each thread that it uses.
pub(crate) type Prover<'a> = dyn Resumable<Task, End = Proof> + 'a;

/// What a prover and its caller exchange in each turn.
#[derive(Default)]
pub(crate) struct Task {
    /// The size of the best known solution. Only smaller ones are sought.
    pub(crate) upper_bound: Option<u64>,
    /// Whether the run's other threads are free to help.
    pub(crate) has_team: bool,
    /// Where a prover may leave, by mode, the first and the last pushes of a line that its bound still
    /// allows. They prove nothing, but make good ends for a solution. It fills only those that are empty.
    pub(crate) lines: Option<[Vec<Push>; 2]>,
    /// Where it may leave a solution that it has met but not proved the smallest, if `lines` are asked for.
    pub(crate) solution: Option<Vec<Push>>,
}

#[derive(Default)]
pub(crate) struct Proof {
    /// A smallest answer. `None` proves that no solution is smaller than the task's upper bound, and
    /// without such a bound that there is no solution.
    pub(crate) answer: Option<String>,
    /// What the `found_by` column calls the prover.
    pub(crate) found_by: &'static str,
}

/// The end of a complete search that found nothing.
pub(crate) fn exhausted() -> Outcome {
    Outcome::Unsolvable("every line of play ends in a deadlock".to_owned())
}
