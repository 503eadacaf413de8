//! Pulls the boxes of a solved level far from their goals, for the generator.
//!
//! A beam search backward. What it reaches is solvable. The pushes needed are at least the matching
//! bound, and at least the depth up to which the beam dropped nothing.

use std::cmp::Reverse;

use hashbrown::HashSet;
use rand::Rng;
use rand::seq::{IteratorRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxBuildHasher;

use super::board::{Board, Layout, OnBoard, PlayMode, Position, Router, Sides};
use super::bounds::distances::Distances;
use super::bounds::matching::Matcher;
use crate::bitboard::{Cell, Direction};
use crate::puzzles::sokoban::level::Level;
use crate::search::Budget;

/// What leaving its goal is worth for a box, in pulls, so that few are left where they belong.
const OFF_GOAL_BONUS: u32 = 3;
/// The most positions in one attempt, which bounds the time that hopeless options take.
const MAX_POSITIONS: usize = 200_000;

/// `solved` with its boxes moved so that it needs `pushes` or more, if a beam of `width` finds a way.
pub(crate) fn scramble(
    solved: &Level,
    pushes: u32,
    width: usize,
    random: &mut ChaCha8Rng,
) -> Option<Level> {
    let layout = Layout::new(solved).ok().filter(Layout::fits::<32>)?;
    let floor = layout.floor.clone();
    let (boxes, player) = layout.dispatch(Beam {
        pushes,
        width,
        random,
    })?;
    // Both list the floor row by row.
    let mut level = solved.clone();
    for (cell, at) in floor.into_iter().zip(
        (0..)
            .zip(&solved.squares)
            .filter(|(_, square)| square.inside)
            .map(|(at, _)| at),
    ) {
        level.squares[at].has_box = boxes.contains(&cell);
        if cell == player {
            level.player = at;
        }
    }
    Some(level)
}

struct Beam<'a> {
    pushes: u32,
    width: usize,
    random: &'a mut ChaCha8Rng,
}

impl OnBoard for Beam<'_> {
    type Output = Option<(Vec<Cell>, Cell)>;
    /// The generator makes no larger board.
    const WIDTHS: &'static [usize] = &[4, 32];

    fn run<const N: usize>(self, board: &Board<N>) -> Self::Output {
        let mut merits = vec![0; board.cells()];
        let goals = board.goals.into_iter().map(|goal| (goal, Sides::ALL));
        for stop in Router::new(board)
            .routes(PlayMode::Pull, goals, &board.floor)
            .iter()
            .rev()
        {
            merits[stop.cell.index()] = if stop.distance == 0 {
                0
            } else {
                u32::from(stop.distance) + OFF_GOAL_BONUS
            };
        }
        let budget = Budget::default();
        let distances = Distances::new(board, PlayMode::Push, &board.goals, &budget).ok()?;
        let mut matcher = Matcher::new(&distances);

        let mut layer: Vec<_> = board
            .regions(board.floor - board.goals)
            .map(|region| Position::new(board.goals, &region))
            .collect();
        let mut seen: HashSet<_, FxBuildHasher> = layer.iter().copied().collect();
        let (mut found, mut proved, mut is_whole) = (None, 0, true);
        let enough = self.pushes + self.random.random_range(0..=self.pushes);
        for depth in 1..=4 * self.pushes {
            let mut next = Vec::new();
            for Position { boxes, player } in layer {
                let movable = board.movable_within(
                    PlayMode::Pull,
                    &boxes,
                    &board.reach(&boxes, player),
                    &(board.floor - boxes),
                );
                for direction in Direction::ALL {
                    for from in movable[direction.index()] {
                        let (to, player) = board.after(PlayMode::Pull, from, direction);
                        let pulled = board.position(boxes.without(from).with(to), player);
                        next.extend(seen.insert(pulled).then_some(pulled));
                    }
                }
            }
            proved = if is_whole { depth } else { proved };
            is_whole &= next.len() <= self.width;
            next.shuffle(self.random);
            next.sort_by_cached_key(|position| {
                Reverse(
                    position
                        .boxes
                        .into_iter()
                        .map(|cell| merits[cell.index()])
                        .sum::<u32>(),
                )
            });
            next.truncate(self.width);
            let Some(&best) = next.first() else { break };
            if depth >= self.pushes
                && best.boxes != board.goals
                && proved.max(matcher.load(&distances, &best.boxes)?) >= self.pushes
            {
                found = Some(best);
            }
            if (found.is_some() && depth >= enough) || seen.len() > MAX_POSITIONS {
                break;
            }
            layer = next;
        }
        let Position { boxes, player } = found?;
        Some((
            boxes.into_iter().collect(),
            board
                .reach(&boxes, player)
                .into_iter()
                .choose(self.random)?,
        ))
    }
}
