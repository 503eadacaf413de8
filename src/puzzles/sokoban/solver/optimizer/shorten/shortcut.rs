//! Jumps from a position of a solution to a later one that a move of one box reaches.

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::{Allowance, after, legs, runs};
use crate::bitboard::Bitboard;
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Push, Router};

/// The fewest pushes by way of the positions that `pushes` passes through between boxes.
pub(super) fn shortest<const N: usize>(
    board: &Board<N>,
    pushes: &[Push],
    allowance: &mut Allowance,
) -> Option<Vec<Push>> {
    let mut path = vec![board.position(board.boxes, board.player)];
    for run in runs(board, pushes) {
        allowance.spend(1)?;
        let (boxes, player) = after(board, &path[path.len() - 1].boxes, run);
        path.push(board.position(boxes, player));
    }
    let mut places: HashMap<Bitboard<N>, Vec<usize>, FxBuildHasher> = HashMap::default();
    for (at, position) in path.iter().enumerate() {
        places.entry(position.boxes).or_default().push(at);
    }
    // For each position, the fewest pushes that reach it and the position before it on that way.
    let mut best = vec![(usize::MAX, 0); path.len()];
    best[0].0 = 0;
    let mut router = Router::new(board);
    for (at, position) in path.iter().enumerate() {
        let (boxes, reach) = (
            position.boxes,
            board.reach(&position.boxes, position.player),
        );
        for from in boxes & board.beside(&reach) {
            let stops = router.routes_of(
                PlayMode::Push,
                &boxes,
                &reach,
                from,
                board.live(PlayMode::Push),
            );
            allowance.spend(1 + stops.len() / 6)?;
            for stop in stops {
                // On a large board, even a copy and a hash for each stop add up to a long time.
                if const { N > 8 } {
                    allowance.spend(0)?;
                }
                let moved = boxes.without(from).with(stop.cell);
                let cost = best[at].0.saturating_add(usize::from(stop.distance));
                for &later in places.get(&moved).into_iter().flatten() {
                    let is_same =
                        || board.position(moved, board.step(stop.cell, stop.side)) == path[later];
                    if later > at && cost < best[later].0 && is_same() {
                        best[later] = (cost, at);
                    }
                }
            }
        }
    }
    let back = std::iter::successors(Some(path.len() - 1), |&at| (at > 0).then_some(best[at].1));
    let mut kept: Vec<_> = back.map(|at| path[at]).collect();
    kept.reverse();
    if best[path.len() - 1].0 >= pushes.len() {
        return None;
    }
    let mut shorter = Vec::new();
    for leg in legs(board, &kept) {
        allowance.spend(0)?;
        shorter.extend(leg);
    }
    Some(shorter)
}
