//! Finds one box a shorter way through a solution, while the others do as before and in the same
//! order. The box may move whenever one of the others has come to rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashSet;
use rustc_hash::FxBuildHasher;

use super::{Allowance, after, runs};
use crate::bitboard::{Bitboard, Cell, Direction};
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Push, Router, Sides};

/// Where the box is once `turn` runs of the others are done.
#[derive(Clone, Copy, Debug)]
struct State {
    turn: usize,
    cell: Cell,
    player: Cell,
    pushes: usize,
    /// The state before, with the push of this box that led here, if it was one.
    before: Option<(usize, Option<Push>)>,
}

/// A solution with fewer pushes of the box that starts on `start`, if there is one.
pub(super) fn reroute<const N: usize>(
    board: &Board<N>,
    pushes: &[Push],
    start: Cell,
    allowance: &mut Allowance,
) -> Option<Vec<Push>> {
    allowance.spend(1 + (pushes.len() + board.layout.floor.len()) / 12)?;
    let (mut end, mut own, mut others) = (start, 0, Vec::new());
    for run in runs(board, pushes) {
        if run[0].from == end {
            let last = run[run.len() - 1];
            (end, own) = (board.step(last.from, last.direction), own + run.len());
        } else {
            others.push(run);
        }
    }
    let mut distances = vec![u16::MAX; board.cells()];
    for stop in Router::new(board)
        .routes(PlayMode::Pull, [(end, Sides::ALL)], &board.floor)
        .iter()
        .rev()
    {
        distances[stop.cell.index()] = stop.distance;
    }
    let mut boards = vec![board.boxes.without(start)];
    for run in &others {
        boards.push(after(board, &boards[boards.len() - 1], run).0);
    }

    let mut states = Vec::new();
    let mut open = BinaryHeap::new();
    let mut seen: HashSet<(usize, Cell, Option<Cell>), FxBuildHasher> = HashSet::default();
    let mut offered = vec![State {
        turn: 0,
        cell: start,
        player: board.player,
        pushes: 0,
        before: None,
    }];
    loop {
        for state in offered.drain(..) {
            let least = state.pushes + usize::from(distances[state.cell.index()]);
            if least < own {
                open.push((Reverse(least), state.turn, states.len()));
                states.push(state);
            }
        }
        let (_, _, at) = open.pop()?;
        let state @ State { turn, cell, .. } = states[at];
        if turn == others.len() && cell == end {
            return Some(replay(&states, at, &others));
        }
        allowance.spend(2)?;
        let boxes = boards[turn].with(cell);
        let reach = board.reach(&boxes, state.player);
        if !seen.insert((turn, cell, reach.first())) {
            continue;
        }
        for direction in Direction::ALL {
            let to = board.step(cell, direction);
            if reach.contains(board.step(cell, direction.opposite()))
                && board.floor.contains(to)
                && !boxes.contains(to)
            {
                let before = Some((
                    at,
                    Some(Push {
                        from: cell,
                        direction,
                    }),
                ));
                offered.push(State {
                    turn,
                    cell: to,
                    player: cell,
                    pushes: state.pushes + 1,
                    before,
                });
            }
        }
        if let Some(run) = others.get(turn) {
            allowance.spend(run.len() / 4)?;
            if can_play(board, boxes, reach, run, allowance) {
                offered.push(State {
                    turn: turn + 1,
                    player: run[run.len() - 1].from,
                    before: Some((at, None)),
                    ..state
                });
            }
        }
    }
}

fn can_play<const N: usize>(
    board: &Board<N>,
    mut boxes: Bitboard<N>,
    reach: Bitboard<N>,
    run: &[Push],
    allowance: &mut Allowance,
) -> bool {
    let mut player = None;
    run.iter().all(|&Push { from, direction }| {
        let (behind, to) = (
            board.step(from, direction.opposite()),
            board.step(from, direction),
        );
        let is_legal = !boxes.contains(to)
            && match player {
                None => reach.contains(behind),
                Some(player) => {
                    player == behind
                        || (allowance.spend(0).is_some()
                            && board.reach(&boxes, player).contains(behind))
                }
            };
        (boxes, player) = (boxes.without(from).with(to), Some(from));
        is_legal
    })
}

fn replay(states: &[State], mut at: usize, others: &[&[Push]]) -> Vec<Push> {
    let mut pushes = Vec::new();
    while let Some((before, push)) = states[at].before {
        match push {
            Some(push) => pushes.push(push),
            None => pushes.extend(others[states[before].turn].iter().rev()),
        }
        at = before;
    }
    pushes.reverse();
    pushes
}
