//! The puzzle as a problem for the generic searches.

mod explore;
mod groups;

use std::cmp::Reverse;

use super::puzzle::Puzzle;
use crate::family::{Goal, Outcome, Variant};
use crate::puzzles::generic::{self, Search, Searchable};
use crate::search::{self, Budget, BudgetedVec, Cost, Limit, Problem, Ranked};
pub(super) use explore::explore;
use groups::{Group, Groups};

/// Past this the bitmaps would take over a gigabyte, and a puzzle that ends in time has bans that
/// rule out most of their ranks.
const MAX_RANKS: u64 = 1 << 31;

const BY_MOVES: &[Goal] = &[Goal::Any, Goal::MinMoves];
const GOALS: &[Goal] = &[Goal::Any, Goal::MinMoves, Goal::MinCost];

pub(super) static VARIANTS: &[Variant<Puzzle>] = &[
    generic::astar(GOALS).into_auto("astar"),
    generic::bfs(BY_MOVES),
    generic::par_bfs(BY_MOVES),
    generic::memo_dfs(GOALS),
    generic::astar(GOALS),
    generic::greedy(GOALS),
];

impl Searchable for Puzzle {
    fn search(&self, search: Search) -> Result<Outcome, Limit> {
        let timed = search.request.goal == Goal::MinCost;
        let ferry = Ferry::new(self, timed, search.budget)?;
        if !ferry.groups.is_peaceful(ferry.groups.everyone) {
            return Ok(Outcome::Unsolvable("the start breaks a ban".to_owned()));
        }
        search.run_ranked(&ferry, |parties| ferry.notation(parties))
    }
}

/// For a small puzzle whose start breaks no ban.
pub(super) fn is_solvable(puzzle: &Puzzle) -> bool {
    let budget = Budget::default();
    let found =
        Ferry::new(puzzle, false, &budget).and_then(|ferry| search::greedy(&ferry, &budget));
    matches!(found, Ok(Some(_)))
}

/// The fewest crossings that take everybody over, from where `near` of each kind are on the near
/// bank. `None` if there are none.
pub(super) fn solve_from(
    puzzle: &Puzzle,
    near: &[u32],
    is_boat_far: bool,
    budget: &Budget,
) -> Result<Option<String>, Limit> {
    let mut ferry = Ferry::new(puzzle, false, budget)?;
    let waiting = near.iter().enumerate();
    let waiting = waiting.map(|(kind, &count)| ferry.groups.of(kind, count));
    ferry.start = waiting.sum::<Group>() | (Banks::from(is_boat_far) * BOAT_IS_FAR);
    Ok(search::astar(&ferry, budget)?.map(|path| ferry.notation(&path.moves)))
}

/// Each lawful boatload, as a crossing names it.
pub(super) fn parties(puzzle: &Puzzle) -> Vec<String> {
    let budget = Budget::default();
    let ferry = Ferry::new(puzzle, false, &budget).expect("nothing is limited");
    let name = |&(party, _): &(Group, Cost)| puzzle.names(ferry.groups.counts(party)).join("+");
    ferry.parties.iter().map(name).collect()
}

/// Who is on the near bank, with this bit set while the boat is at the far one.
type Banks = Group;
const BOAT_IS_FAR: Banks = 1 << 127;

struct Ferry<'a> {
    puzzle: &'a Puzzle,
    groups: Groups,
    start: Banks,
    /// Every lawful boatload with its price.
    parties: BudgetedVec<'a, (Group, Cost)>,
    /// Each kind with its price, the dearest first.
    prices: Vec<(usize, Cost)>,
}

impl<'a> Ferry<'a> {
    fn new(puzzle: &'a Puzzle, timed: bool, budget: &'a Budget) -> Result<Self, Limit> {
        let groups = Groups::new(puzzle);
        let price = |kind: usize| if timed { puzzle.kinds[kind].time } else { 1 };
        // A boatload, its seats, weight and price, and whether one of it rows.
        let mut loads = BudgetedVec::new(budget);
        loads.push((0, 0, 0, 0, false))?;
        let mut meter = budget.meter();
        for (at, kind) in puzzle.kinds.iter().enumerate() {
            for known in 0..loads.len() {
                let (group, seats, weight, dearest, rowed) = loads[known];
                let room = puzzle
                    .load
                    .map_or(u32::MAX, |load| (load - weight) / kind.weight);
                for count in 1..=kind.count.min(puzzle.seats - seats).min(room) {
                    let (group, weight) =
                        (group + groups.of(at, count), weight + count * kind.weight);
                    let (dearest, rowed) = (price(at).max(dearest), rowed || kind.rows);
                    loads.push((group, seats + count, weight, dearest, rowed))?;
                }
                meter.pulse()?;
            }
        }
        let mut parties = BudgetedVec::new(budget);
        for &(group, _, _, price, rowed) in loads.iter() {
            meter.pulse()?;
            if rowed && groups.is_peaceful(group) {
                parties.push((group, price))?;
            }
        }
        let mut prices: Vec<_> = (0..puzzle.kinds.len())
            .map(|kind| (kind, price(kind)))
            .collect();
        tiny_sort::stable::sort_by_key(&mut prices, |&(_, price)| Reverse(price));
        Ok(Self {
            puzzle,
            start: groups.everyone,
            groups,
            parties,
            prices,
        })
    }

    fn notation(&self, parties: &[Group]) -> String {
        let crossing = |(&party, arrow): (&Group, &str)| {
            arrow.to_owned() + &self.puzzle.names(self.groups.counts(party)).join("+")
        };
        let arrows = [">", "<"].into_iter().cycle();
        let crossings =
            (parties.iter()).zip(arrows.skip(usize::from(self.start & BOAT_IS_FAR != 0)));
        crossings.map(crossing).collect::<Vec<_>>().join(" ")
    }
}

impl Problem for Ferry<'_> {
    type State = Banks;
    type Move = Group;

    fn start(&self) -> Banks {
        self.start
    }

    fn is_goal(&self, &banks: &Banks) -> bool {
        banks == BOAT_IS_FAR
    }

    fn successors(&self, &banks: &Banks, mut emit: impl FnMut(Group, Banks, Cost)) {
        let (groups, near) = (&self.groups, banks & !BOAT_IS_FAR);
        let outward = banks == near;
        let here = if outward {
            near
        } else {
            groups.everyone - near
        };
        for &(party, price) in self.parties.iter() {
            if groups.includes(here, party) {
                let (left, across) = (here - party, groups.everyone - (here - party));
                if groups.is_peaceful(left) && groups.is_peaceful(across) {
                    emit(
                        party,
                        if outward { left | BOAT_IS_FAR } else { across },
                        price,
                    );
                }
            }
        }
    }

    /// A round trip leaves at most a boatload less its rower across, which bounds the crossings.
    /// At best the slowest go together, so with the travellers sorted, every boatload's first sets
    /// the price of a crossing. The other crossings cost at least the cheapest price.
    fn bound(&self, &banks: &Banks) -> Option<Cost> {
        let seats = u64::from(self.puzzle.seats);
        let (mut waiting, mut cost, mut cheapest) = (0u64, 0, 0);
        for &(kind, price) in &self.prices {
            let before = waiting.div_ceil(seats);
            waiting += u64::from(self.groups.count(banks, kind));
            cheapest = u64::from(price);
            cost += (waiting.div_ceil(seats) - before) * cheapest;
        }
        if waiting == 0 {
            return Some(0);
        }
        // If the boat is far, somebody has to bring it back first.
        let fetch = u64::from(banks & BOAT_IS_FAR != 0);
        let crossings = match (waiting + fetch).saturating_sub(seats) {
            0 => fetch + 1,
            _ if seats == 1 => return None,
            surplus => fetch + 1 + 2 * surplus.div_ceil(seats - 1),
        };
        cost += (crossings - waiting.div_ceil(seats)) * cheapest;
        Some(Cost::try_from(cost).unwrap_or(Cost::MAX))
    }
}

/// The boat and the counts on the near bank are the digits of a number.
impl Ranked for Ferry<'_> {
    fn ranks(&self) -> Option<u64> {
        let bases = self
            .puzzle
            .kinds
            .iter()
            .map(|kind| u64::from(kind.count) + 1);
        Some(2 * bases.product::<u64>()).filter(|&ranks| ranks <= MAX_RANKS)
    }

    fn rank(&self, &banks: &Banks) -> u64 {
        let digits = self.puzzle.kinds.iter().zip(self.groups.counts(banks));
        let boat = u32::from(banks & BOAT_IS_FAR != 0);
        digits
            .fold(boat, |rank, (kind, count)| rank * (kind.count + 1) + count)
            .into()
    }

    fn unrank(&self, rank: u64) -> Banks {
        let (mut near, mut rank) = (0, rank as u32);
        for (at, kind) in self.puzzle.kinds.iter().enumerate().rev() {
            near += self.groups.of(at, rank % (kind.count + 1));
            rank /= kind.count + 1;
        }
        near | (Banks::from(rank) * BOAT_IS_FAR)
    }

    fn is_reversible(&self) -> bool {
        true
    }
}
