//! Whether some waste is enough for all the penalties of a position, however they overlap.
//!
//! Each box wastes a whole number of pushes of its own, and the boxes of a group waste at least its
//! penalty between them. Groups that share no box simply add up. Those that overlap may need more than
//! any such sum shows: if each two of three boxes waste one push, the three waste two.
//!
//! The least total is a hitting-set problem, which a short branch and bound tries to settle.

/// Preparing this many demands costs about as much as a branch.
const DEMANDS_PER_BRANCH: u64 = 4;

/// What a group of boxes has yet to waste.
#[derive(Clone, Copy, Debug)]
pub(super) struct Demand {
    /// A bit for each box.
    pub(super) boxes: u64,
    pub(super) waste: u32,
}

#[derive(Default)]
pub(super) struct Cover {
    /// The demands, followed during a search by what is left of them at each depth.
    pub(super) demands: Vec<Demand>,
    /// The branches of all its searches so far.
    pub(super) effort: u64,
}

impl Cover {
    /// `true` if the demands cannot be met with `allowance`, and `branches` are enough to prove it.
    pub(super) fn is_impossible(&mut self, allowance: u32, branches: u64) -> bool {
        let demands = &mut self.demands;
        self.effort += demands.len() as u64 / DEMANDS_PER_BRANCH;
        tiny_sort::stable::sort_by_key(demands, |it| it.boxes.count_ones());
        let mut kept = 0;
        for at in 0..demands.len() {
            let next = demands[at];
            let implies = |it: &Demand| it.boxes & !next.boxes == 0 && it.waste >= next.waste;
            if next.waste > 0 && !demands[..kept].iter().any(implies) {
                demands[kept] = next;
                kept += 1;
            }
        }
        demands.truncate(kept);
        !self.may_meet(0, allowance, self.effort + branches)
    }

    /// Whether the demands from `first` on may be met. It says `true` once its effort is `until`.
    fn may_meet(&mut self, first: usize, allowance: u32, until: u64) -> bool {
        let end = self.demands.len();
        if first == end || self.effort >= until {
            return true;
        }
        self.effort += 1;
        let open = &mut self.demands[first..];
        tiny_sort::stable::sort_by_key(open, |it| it.boxes.count_ones() * 1024 / it.waste);
        let (mut used, mut sum) = (0, 0);
        for demand in &*open {
            if demand.boxes & used == 0 {
                (used, sum) = (used | demand.boxes, sum + demand.waste);
            }
            if sum.max(demand.waste) > allowance {
                return false;
            }
        }
        // Some box of the densest demand wastes one more. A box that has been tried wastes no more.
        let (mut choices, mut tried) = (open[0].boxes, 0);
        while choices != 0 {
            let open = &self.demands[first..end];
            let bits = (0..u64::BITS - choices.leading_zeros()).map(|at| 1 << at);
            let chosen = (bits.filter(|bit| choices & bit != 0))
                .max_by_key(|bit| open.iter().filter(|it| it.boxes & bit != 0).count())
                .expect("there are choices");
            for at in first..end {
                let Demand { boxes, waste } = self.demands[at];
                let (boxes, waste) = (boxes & !tried, waste - u32::from(boxes & chosen != 0));
                self.demands
                    .extend((waste > 0).then_some(Demand { boxes, waste }));
            }
            let may_meet = self.may_meet(end, allowance - 1, until);
            self.demands.truncate(end);
            if may_meet {
                return true;
            }
            (choices, tried) = (choices ^ chosen, tried | chosen);
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    const BOXES: u32 = 5;

    /// The least total, by trying every waste of 0 to 3 for every box.
    fn least(demands: &[Demand]) -> u32 {
        let sum = |wastes: u32, boxes: u64| -> u32 {
            let members = (0..BOXES).filter(|at| boxes >> at & 1 != 0);
            members.map(|at| wastes >> (2 * at) & 3).sum()
        };
        let meets = |&wastes: &u32| demands.iter().all(|it| sum(wastes, it.boxes) >= it.waste);
        let totals = (0..1 << (2 * BOXES)).filter(meets).map(|it| sum(it, !0));
        totals.min().unwrap()
    }

    #[test]
    fn it_finds_the_least_total_and_claims_no_more_when_cut_short() {
        let random = &mut ChaCha8Rng::seed_from_u64(0);
        for count in (0..10).cycle().take(200) {
            let demand = |_| Demand {
                boxes: random.random_range(1..1 << BOXES),
                waste: random.random_range(0..=3),
            };
            let demands = Vec::from_iter((0..count).map(demand));
            let is_impossible = |allowance, branches| {
                let demands = demands.clone();
                Cover { demands, effort: 0 }.is_impossible(allowance, branches)
            };
            let least = least(&demands);
            assert!(
                least == 0 || is_impossible(least - 1, 1 << 20),
                "{demands:?}"
            );
            for branches in [0, 2, 5, 1 << 20] {
                assert!(!is_impossible(least, branches), "{demands:?}");
            }
        }
    }
}
