//! The whole `puzzlemill` command, with one more family: pancake sorting. A move turns over the
//! top of a stack of pancakes, and the goal is the smallest on top and the rest in order.
//!
//! ```sh
//! cargo run --release --example own_family -- run examples/stacks.pancakes --goal min-moves --algo auto,bfs
//! ```

use std::process::ExitCode;

use puzzlemill::search::{Budget, Cost, Found, Limit, Problem, astar, bfs};
use puzzlemill::{Claim, CustomPuzzle, CustomVariant, Goal, Registry, Rejection, Request, Sizes};

const MAX_PANCAKES: usize = 100;

/// The sizes from the top down: each of 1 to n, once.
struct Stack(Vec<u8>);

impl CustomPuzzle for Stack {
    const FAMILY: &'static str = "pancakes";
    const EXTENSION: &'static str = "pancakes";

    fn parse(text: &str) -> Result<Self, String> {
        let words = text
            .split([',', ' ', '\t', '\n'])
            .filter(|word| !word.is_empty());
        let read = |word: &str| word.parse().map_err(|_| format!("`{word}` is no size"));
        let sizes: Vec<u8> = words.map(read).collect::<Result<_, _>>()?;
        if !(1..=MAX_PANCAKES).contains(&sizes.len()) {
            return Err(format!("a stack has 1 to {MAX_PANCAKES} pancakes"));
        }
        match (1..=sizes.len() as u8).find(|size| !sizes.contains(size)) {
            Some(missing) => Err(format!("there is no pancake of size {missing}")),
            None => Ok(Self(sizes)),
        }
    }

    fn plain(&self) -> String {
        spaced(&self.0)
    }

    /// An answer lists how many pancakes each move turns over.
    fn verify(&self, answer: &str) -> Result<Sizes, Rejection> {
        let (mut sizes, mut moves) = (self.0.clone(), 0);
        for word in answer.split_whitespace() {
            moves += 1;
            match word.parse() {
                Ok(count) if (2..=sizes.len()).contains(&count) => sizes[..count].reverse(),
                _ => return Err(format!("move {moves} cannot turn over `{word}`").into()),
            }
        }
        if sizes.is_sorted() {
            Ok(Sizes::moves(moves))
        } else {
            Err(Rejection::unfinished("the stack ends out of order"))
        }
    }
}

impl Problem for Stack {
    type State = Vec<u8>;
    type Move = u8;

    fn start(&self) -> Vec<u8> {
        self.0.clone()
    }

    fn is_goal(&self, sizes: &Vec<u8>) -> bool {
        sizes.is_sorted()
    }

    fn successors(&self, sizes: &Vec<u8>, mut emit: impl FnMut(u8, Vec<u8>, Cost)) {
        for count in 2..=sizes.len() {
            let mut next = sizes.clone();
            next[..count].reverse();
            emit(count as u8, next, 1);
        }
    }

    /// The gap heuristic (Helmert, "Landmark Heuristics for the Pancake Problem", 2010). Neighbours
    /// whose sizes are not adjacent have to be parted, and a move parts one pair. The plate counts
    /// as the largest pancake.
    fn bound(&self, sizes: &Vec<u8>) -> Option<Cost> {
        let below = sizes[1..].iter().copied().chain([sizes.len() as u8 + 1]);
        let gaps = sizes.iter().zip(below).filter(|(a, b)| a.abs_diff(*b) > 1);
        Some(gaps.count() as Cost)
    }

    /// Lets the memory limit count what a state owns.
    fn heap_bytes(&self, sizes: &Vec<u8>) -> usize {
        sizes.capacity()
    }
}

fn spaced(numbers: &[u8]) -> String {
    Vec::from_iter(numbers.iter().map(u8::to_string)).join(" ")
}

/// A variant that runs `search`, which has to find the fewest moves.
fn variant(name: &'static str, search: fn(&Stack, &Budget) -> Found<u8>) -> CustomVariant {
    let solve = move |stack: &Stack, request: &Request, budget: &Budget| -> Result<Claim, Limit> {
        Ok(match search(stack, budget)? {
            Some(path) if request.goal() == Goal::MinMoves => Claim::optimal(spaced(&path.moves)),
            Some(path) => Claim::solved(spaced(&path.moves)),
            None => Claim::unsolvable("no flips sort the stack"),
        })
    };
    CustomVariant::new(name, solve).goals(&[Goal::Any, Goal::MinMoves])
}

fn main() -> ExitCode {
    Registry::built_in()
        .with_family::<Stack>()
        .with_variant("pancakes", variant("auto", astar).about("A* by the gaps"))
        .with_variant(
            "pancakes",
            variant("bfs", bfs).about("breadth-first search"),
        )
        .main()
}
