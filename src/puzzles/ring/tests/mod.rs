//! The family as a whole: its files, its solvers against exhaustive search, and its generator.

mod files;
mod generator;
mod solvers;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::board::{Board, Kind};
use super::generate::{Ends, Recipe};
use super::{Ring, format};
use crate::family::{Goal, InputError, Instance, Outcome, Request, Rules, Source, read_blocks};
use crate::search::Budget;

/// The first board of a file.
fn read(text: &str) -> Result<Board, InputError> {
    let first = std::cell::OnceCell::new();
    let parse = |block: &_| {
        first
            .get_or_init(|| format::parse(block, &Rules::default()))
            .clone()
    };
    let mut sink = |_| std::ops::ControlFlow::Break(());
    read_blocks(
        &mut Source::from_text("a.ring", text),
        &["kind"],
        &mut sink,
        parse,
    )?;
    first
        .into_inner()
        .unwrap_or(Err(InputError::new(1, "no board")))
}

/// A board whose rows are separated by `/`.
fn board(kind: Kind, rows: &str) -> Board {
    read(&format!(
        "kind: {}\n{}",
        kind.name(),
        rows.replace('/', "\n")
    ))
    .unwrap()
}

fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

fn auto(board: &Board, goal: Goal) -> Outcome {
    board
        .solve(&Request::new("auto", goal), &Budget::default())
        .unwrap()
}

/// A recipe for each kind of line and of ends.
fn recipes(width: usize, height: usize, hole_percent: f64, unique: bool) -> [Recipe; 4] {
    let kinds = [
        (Kind::Cycle, Ends::Free),
        (Kind::Path, Ends::Free),
        (Kind::Path, Ends::Start),
        (Kind::Path, Ends::Both),
    ];
    kinds.map(|(kind, ends)| Recipe {
        grid: Board::full(kind, width, height),
        hole_percent,
        ends,
        unique,
    })
}

/// Counts solutions by trying every walk, with no pruning.
fn exhaustive_count(board: &Board) -> u64 {
    fn walks(board: &Board, left: &mut [bool], first: usize, head: usize, length: usize) -> u64 {
        left[head] = false;
        let mut found = 0;
        for next in board.neighbours(head) {
            if left[next] {
                found += walks(board, left, first, next, length + 1);
            }
        }
        found += u64::from(
            !left.contains(&true)
                && match board.kind {
                    Kind::Cycle => length > 2 && board.neighbours(head).any(|next| next == first),
                    Kind::Path if board.fixed_ends().next().is_none() => first <= head,
                    Kind::Path => board.end.is_none_or(|end| end == head),
                },
        );
        left[head] = true;
        found
    }
    let from = |first| walks(board, &mut board.open.clone(), first, first, 1);
    match (board.kind, board.start) {
        (Kind::Cycle, _) => board.open_cells().take(1).map(from).sum::<u64>() / 2,
        (Kind::Path, Some(start)) => from(start),
        (Kind::Path, None) => board.open_cells().map(from).sum(),
    }
}
