//! A puzzle of your own on the generic searches: the Towers of Hanoi with four pegs.
//!
//! `cargo run --release --example hanoi`

use std::time::Duration;

use puzzlemill::search::{self, Budget, Cost, Found, Limit, Problem, Ranked};

const PEGS: u32 = 4;

/// All discs start on the first peg and are to end on the last.
struct Hanoi {
    discs: u32,
}

/// Two bits for each disc, the smallest lowest, say which peg it is on.
type Pegs = u32;

fn peg(pegs: Pegs, disc: u32) -> u32 {
    pegs >> (2 * disc) & 3
}

impl Problem for Hanoi {
    type State = Pegs;
    /// From one peg to another.
    type Move = (u32, u32);

    fn start(&self) -> Pegs {
        0
    }

    fn is_goal(&self, pegs: &Pegs) -> bool {
        self.bound(pegs) == Some(0)
    }

    fn successors(&self, &pegs: &Pegs, mut emit: impl FnMut((u32, u32), Pegs, Cost)) {
        // The pegs that hold a smaller disc than the one in hand.
        let mut covered = [false; PEGS as usize];
        for disc in 0..self.discs {
            let from = peg(pegs, disc);
            if !std::mem::replace(&mut covered[from as usize], true) {
                for to in (0..PEGS).filter(|&to| !covered[to as usize]) {
                    emit((from, to), pegs ^ (from ^ to) << (2 * disc), 1);
                }
            }
        }
    }

    /// Optional: each disc that is not on the last peg must move.
    fn bound(&self, &pegs: &Pegs) -> Option<Cost> {
        let astray = (0..self.discs).filter(|&disc| peg(pegs, disc) != PEGS - 1);
        Some(astray.count() as Cost)
    }
}

/// Optional: a state is already a small number, so breadth-first search can use bitmaps.
impl Ranked for Hanoi {
    fn ranks(&self) -> Option<u64> {
        Some(u64::from(PEGS).pow(self.discs))
    }

    fn rank(&self, &pegs: &Pegs) -> u64 {
        pegs.into()
    }

    fn unrank(&self, rank: u64) -> Pegs {
        rank as Pegs
    }

    fn is_reversible(&self) -> bool {
        true
    }
}

fn main() -> Result<(), Limit> {
    type Search = fn(&Hanoi, &Budget) -> Found<(u32, u32)>;
    let searches: [(&str, Search); 6] = [
        ("bfs", search::bfs),
        ("par_bfs", search::par_bfs),
        ("ranked_bfs", search::ranked_bfs),
        ("astar", search::astar),
        ("greedy", search::greedy),
        ("memo_dfs", search::memo_dfs),
    ];
    let hanoi = Hanoi { discs: 10 };
    for (name, search) in searches {
        // A budget counts what one search uses, so each gets its own.
        let budget = Budget::default()
            .with_threads(2)
            .with_time_limit(Duration::from_secs(10))
            .with_memory_limit(256 << 20);
        let path = search(&hanoi, &budget)?.expect("the towers can be moved");
        let (moves, usage) = (path.moves.len(), budget.usage());
        let (expanded, kib) = (usage.expanded, usage.peak_bytes >> 10);
        println!("{name:<10} {moves:>6} moves {expanded:>8} expanded {kib:>6} KiB");
    }
    let layers = search::ranked_layers(&hanoi, &Budget::default())?;
    let (states, depth) = (layers.iter().sum::<u64>(), layers.len() - 1);
    println!("{states} states, the farthest {depth} moves from the start");
    Ok(())
}
