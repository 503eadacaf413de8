//! What a search on bitmaps keeps in place of parents, to find its way back from a goal.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use crate::search::ranked::{place, ranks_in};
use crate::search::{Budget, BudgetedVec, Limit, Path, Ranked};

pub(crate) enum History<'a> {
    /// For each rank two bits: its depth modulo 3, plus 1. Where moves can be undone, the depths
    /// of neighbours differ by at most one, so this tells which of them are nearer the start. This is
    /// from Cooperman and Finkelstein, "New methods for using Cayley graphs in interconnection
    /// networks" (1992).
    Thirds(BudgetedVec<'a, [AtomicU64; 2]>),
    /// Every layer, in order, to be searched for a state that leads to the one in hand.
    Layers(Mutex<BudgetedVec<'a, Visited>>),
}

/// A word of states that were first reached at one depth.
pub(crate) struct Visited {
    depth: usize,
    word: usize,
    bits: u64,
}

/// The two bits that stand for `depth`.
fn third(depth: usize) -> [bool; 2] {
    [[true, false], [false, true], [true, true]][depth % 3]
}

impl<'a> History<'a> {
    pub(crate) fn new(
        problem: &impl Ranked,
        words: usize,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        Ok(if problem.is_reversible() {
            let atomic = |[low, high]: [u64; 2]| [AtomicU64::new(low), AtomicU64::new(high)];
            Self::Thirds(BudgetedVec::filled(budget, [0; 2], words)?.map(atomic))
        } else {
            Self::Layers(Mutex::new(BudgetedVec::new(budget)))
        })
    }

    /// Notes words of states at `depth`. No other thread may record the same words meanwhile.
    pub(crate) fn record(&self, depth: usize, words: &[(usize, u64)]) -> Result<(), Limit> {
        match self {
            Self::Thirds(planes) => {
                for &(word, bits) in words {
                    for (plane, _) in planes[word].iter().zip(third(depth)).filter(|pair| pair.1) {
                        plane.store(plane.load(Relaxed) | bits, Relaxed);
                    }
                }
            }
            Self::Layers(layers) => {
                let mut layers = layers.lock();
                for &(word, bits) in words {
                    layers.push(Visited { depth, word, bits })?;
                }
            }
        }
        Ok(())
    }

    /// The path to the rank `goal`, which lies at `depth`.
    pub(crate) fn trace<P: Ranked>(
        mut self,
        problem: &P,
        goal: u64,
        depth: usize,
        budget: &Budget,
    ) -> Result<Path<P::Move>, Limit> {
        let (mut path, mut state, mut meter) =
            (Path::empty(), problem.unrank(goal), budget.meter());
        for depth in (0..depth).rev() {
            let mut parent = None;
            match &mut self {
                Self::Thirds(planes) => problem.successors(&state, |_, neighbour, _| {
                    let (word, bit) = place(problem.rank(&neighbour));
                    let planes = planes[word].each_ref();
                    if planes.map(|plane| plane.load(Relaxed) & bit != 0) == third(depth) {
                        parent = Some(neighbour);
                    }
                }),
                Self::Layers(layers) => {
                    let layers = layers.get_mut();
                    while parent.is_none()
                        && let Some(visited) = layers.pop_owning(|_| 0)
                    {
                        meter.pulse()?;
                        let bits = if visited.depth == depth {
                            visited.bits
                        } else {
                            0
                        };
                        let mut states = ranks_in(visited.word, bits).map(|r| problem.unrank(r));
                        parent = states.find(|from| leads_to(problem, from, &state));
                    }
                }
            }
            let parent = parent.expect("each state has a parent in the layer before it");
            path.add(problem, budget, &parent, &state)?;
            state = parent;
        }
        path.moves.reverse();
        Ok(path)
    }
}

fn leads_to<P: Ranked>(problem: &P, from: &P::State, to: &P::State) -> bool {
    let mut leads = false;
    problem.successors(from, |_, next, _| leads |= next == *to);
    leads
}
